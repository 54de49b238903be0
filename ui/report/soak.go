package report

import (
	"cmp"
	"fmt"
	"math"

	"frametop/stats/maybe"
	"frametop/stats/series"
	"frametop/stats/summary"
	"frametop/stats/words"
	"frametop/ui/plain"
)

func soakSection(s *summary.Summary) section {
	out := section{title: "Soak"}
	soak := s.Soak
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
	row("Energy", "%.1f mJ a frame, for the whole phone", soak.EnergyPerFrameMJ,
		lacking(series.Power, "power was read for too short a time"))
	out.table.wraps = true
	return out
}

// minutesSection has a row for each minute of a long run, or for several minutes if there are many.
func minutesSection(s *summary.Summary) section {
	const mostRows = 30
	out := section{title: "By the minute"}
	if s.Soak == nil {
		return out
	}
	minutes := s.Soak.Minutes
	fastest := s.VerdictTarget()
	for _, m := range minutes {
		if m.FPS != nil {
			fastest = max(fastest, *m.FPS)
		}
	}
	degrees := func(celsius *float64) string {
		if celsius == nil {
			return ""
		}
		return fmt.Sprintf("%.1f °C", *celsius)
	}
	t := table{head: []string{"From", "FPS", "", "Skin", "Battery", "Thermal status"}}
	perRow := (len(minutes) + mostRows - 1) / mostRows
	for from := 0; from < len(minutes); from += perRow {
		part := minutes[from:min(from+perRow, len(minutes))]
		fps := meanOf(part, func(m summary.Minute) *float64 { return m.FPS })
		skin := meanOf(part, func(m summary.Minute) *float64 { return m.SkinC })
		battery := meanOf(part, func(m summary.Minute) *float64 { return m.BatteryC })
		status := ""
		if level := meanOf(part, func(m summary.Minute) *float64 { return m.ThermalStatus }); level != nil {
			status = summary.ThermalName(int(math.Round(*level)))
		}
		place := timeRange{FromS: float64(60 * from), ToS: float64(60 * (from + perRow))}
		t.add(words.At(place.FromS), plain.Or("%.1f", fps), textBar(maybe.Value(fps)/fastest, 20), degrees(skin), degrees(battery), status)
		t.times = append(t.times, place)
	}
	if perRow > 1 {
		out.notes = []string{fmt.Sprintf("Each row is the mean of %d minutes; the JSON summary has each one.", perRow)}
	}
	out.table = t.withoutEmptyColumn(5).withoutEmptyColumn(4).withoutEmptyColumn(3)
	return out
}

// meanOf returns the mean of a value over the minutes that have it, or nil if none has.
func meanOf(minutes []summary.Minute, get func(summary.Minute) *float64) *float64 {
	var sum, count float64
	for _, m := range minutes {
		if v := get(m); v != nil {
			sum += *v
			count++
		}
	}
	if count == 0 {
		return nil
	}
	return new(sum / count)
}
