package report

import (
	"cmp"
	"fmt"
	"math"

	"frametop/stats/coll"
	"frametop/stats/maybe"
	"frametop/stats/series"
	"frametop/stats/summary"
	"frametop/stats/words"
	"frametop/ui/plain"
)

func soakSection(s *summary.Summary) section {
	out, soak := section{title: "Soak"}, s.Soak
	if soak == nil {
		return out
	}
	row := func(name, format string, v *float64, otherwise string) {
		if v != nil {
			otherwise = fmt.Sprintf(format, *v)
		}
		out.table.add(name, otherwise)
	}
	lacking := func(name series.Name, otherwise string) string {
		return "not measured: " + cmp.Or(s.SeriesNotMeasured[name], otherwise)
	}
	throttled := "none was seen"
	if soak.ThrottledAfterS != nil {
		throttled = "after " + words.At(*soak.ThrottledAfterS)
	} else if !s.NeverThrottled() {
		throttled = lacking(series.CPULimit, "the phone hides a clock limit")
	}
	out.table.add("Throttling", throttled)
	row("Sustained rate", "%.1f FPS in the last third", soak.SustainedFPS, "no frames in the last third")
	growth := lacking(series.RSS, "it was read for too short a time")
	if soak.MemoryGrowth != nil {
		growth = plain.Signed(soak.MemoryGrowth, 1, " MB a minute")
	}
	out.table.add("Memory growth", growth)
	drain := "the charge did not fall by two steps"
	if maybe.Value(s.Conditions.Charging) {
		drain = "the phone was plugged in"
	}
	row("Battery", "%.1f%% an hour", soak.BatteryPerHour, lacking(series.BatteryPercent, drain))
	row("A full charge", "lasts %.1f hours", soak.BatteryHours, lacking(series.Power, "the phone has no charge counter"))
	row("Energy", "%.1f mJ a frame, for the whole phone", soak.EnergyPerFrameMJ, lacking(series.Power, "power was read for too short a time"))
	out.table.wraps = true
	return out
}

// minutesSection joins minutes where there are many.
func minutesSection(s *summary.Summary) section {
	const mostRows = 30
	out := section{title: "By the minute"}
	if s.Soak == nil {
		return out
	}
	minutes, fastest := s.Soak.Minutes, *cmp.Or(s.TargetFPS, new(1.0))
	for _, m := range minutes {
		fastest = max(fastest, *cmp.Or(m.FPS, &fastest))
	}
	t, each := table{head: []string{"From", "FPS", "", "Skin", "Battery", "Thermal status"}}, (len(minutes)+mostRows-1)/mostRows
	for from := 0; from < len(minutes); from += each {
		mean := func(get func(summary.Minute) *float64) *float64 {
			part := coll.Without(minutes[from:min(from+each, len(minutes))], func(m summary.Minute) bool { return get(m) == nil })
			if len(part) == 0 {
				return nil
			}
			var sum float64
			for _, m := range part {
				sum += *get(m)
			}
			return new(sum / float64(len(part)))
		}
		degrees := func(get func(summary.Minute) *float64) string { return plain.Join(plain.Or("%.1f °C", mean(get))) }
		fps, status := mean(func(m summary.Minute) *float64 { return m.FPS }), ""
		if level := mean(func(m summary.Minute) *float64 { return m.ThermalStatus }); level != nil {
			status = summary.ThermalName(int(math.Round(*level)))
		}
		t.add(words.At(float64(60*from)), plain.Or("%.1f", fps), textBar(maybe.Value(fps)/fastest, 20),
			degrees(func(m summary.Minute) *float64 { return m.SkinC }), degrees(func(m summary.Minute) *float64 { return m.BatteryC }), status)
		t.times = append(t.times, [2]float64{float64(60 * from), float64(60 * (from + each))})
	}
	if each > 1 {
		out.notes = []string{fmt.Sprintf("Each row is the mean of %d minutes; the JSON summary has each one.", each)}
	}
	out.table = t.withoutEmptyColumn(5).withoutEmptyColumn(4).withoutEmptyColumn(3)
	return out
}
