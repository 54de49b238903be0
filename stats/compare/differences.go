package compare

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"frametop/stats/maybe"
	"frametop/stats/sample"
	"frametop/stats/summary"
)

// Beyond these, runs are not of the same test.
const (
	lengthRatio     = 1.2
	temperatureStep = 5 // degrees Celsius
)

// conditions should be the same in all runs of a comparison. A value is nil if the run does not say.
var conditions = []struct {
	name    string
	valueIn func(*summary.Summary) *string
}{
	{name: "phone", valueIn: func(s *summary.Summary) *string { return s.Device.Model }},
	{name: "serial", valueIn: serial},
	{name: "chipset", valueIn: chipset},
	{name: "Android version", valueIn: func(s *summary.Summary) *string { return s.Device.Android }},
	{name: "resolution", valueIn: func(s *summary.Summary) *string { return s.Device.Resolution }},
	{name: "app", valueIn: func(s *summary.Summary) *string { return s.Layer.Package }},
	{name: "refresh rate", valueIn: refreshRate},
	{name: "heat (highest thermal status)", valueIn: highestThermalStatus},
}

func refreshRate(s *summary.Summary) *string {
	if s.Device.RefreshHz == nil {
		return nil
	}
	return new(fmt.Sprintf("%.0f Hz", *s.Device.RefreshHz))
}

func highestThermalStatus(s *summary.Summary) *string {
	if s.Conditions.ThermalStatus == nil {
		return nil
	}
	return new(summary.ThermalName(int(s.Conditions.ThermalStatus.Max)))
}

func highestBatteryC(s *summary.Summary) *float64 {
	if s.Conditions.BatteryC == nil {
		return nil
	}
	return &s.Conditions.BatteryC.Max
}

// differences warns of conditions that could explain a change by themselves. What is unknown is not compared.
func differences(base, next []Entry) (out []string) {
	for _, c := range conditions {
		inBase := known(base, c.valueIn)
		inNew := known(next, c.valueIn)
		bothKnown := len(inBase) > 0 && len(inNew) > 0
		allSame := len(inBase) == 1 && slices.Equal(inBase, inNew)
		if bothKnown && !allSame {
			out = append(out, fmt.Sprintf("The runs differ in %s: %s against %s.",
				c.name, strings.Join(inBase, " and "), strings.Join(inNew, " and ")))
		}
	}

	all := slices.Concat(base, next)
	if lo, hi := extremes(known(all, highestBatteryC)); hi-lo >= temperatureStep {
		out = append(out, fmt.Sprintf("The runs differ in heat: the battery reached from %.1f to %.1f °C.", lo, hi))
	}
	lengths := known(all, func(s *summary.Summary) *float64 { return s.DurationS })
	if lo, hi := extremes(lengths); hi > lengthRatio*lo {
		out = append(out, fmt.Sprintf("The runs differ in length: from %.1f to %.1f s.", lo, hi))
	}
	return slices.Concat(out, WarnOfTracing(all), WarnOfSimulated(all))
}

// WarnOfTracing returns a warning if the flight recorder cost some runs more than others.
func WarnOfTracing(runs []Entry) []string {
	kinds := known(runs, tracing)
	if len(kinds) < 2 {
		return nil
	}
	return []string{"The runs differ in tracing, which costs the game something: " + strings.Join(kinds, ", ") + "."}
}

func tracing(s *summary.Summary) *string {
	switch {
	case s.Ring == nil:
		return new("some were made without --trace-over")
	case s.Ring.Stacks:
		return new("some were made with --trace-over and --stacks")
	}
	return new("some were made with --trace-over")
}

// WarnOfSimulated returns a warning if any run is of the simulated phone.
func WarnOfSimulated(runs []Entry) []string {
	if slices.ContainsFunc(runs, func(r Entry) bool { return r.Summary.Source == sample.FromSimulator }) {
		return []string{"Simulated runs are among these; they say nothing of a real phone."}
	}
	return nil
}

func serial(s *summary.Summary) *string  { return s.Device.Serial }
func chipset(s *summary.Summary) *string { return s.Device.SoC }

// Difference is a part of the runs' identity that is not the same in all. A side lists the values that it has.
type Difference struct {
	What string   `json:"what"`
	Base []string `json:"base"`
	New  []string `json:"new"`
}

// identities lists the serials, chipsets, versions and tags that are not the same in all runs.
func identities(base, next []Entry) []Difference {
	out := []Difference{}
	all := slices.Concat(base, next)
	// With evenIfLacking, a value that only one side has is a difference too.
	add := func(what string, get func(*summary.Summary) *string, evenIfLacking bool) {
		d := Difference{
			What: what,
			Base: append([]string{}, known(base, get)...),
			New:  append([]string{}, known(next, get)...),
		}
		if len(known(all, get)) > 1 || evenIfLacking && !slices.Equal(d.Base, d.New) {
			out = append(out, d)
		}
	}
	add("serial", serial, false)
	add("chipset", chipset, false)
	add("app version", func(s *summary.Summary) *string { return s.App.Version() }, false)
	var keys []string
	for _, r := range all {
		keys = slices.AppendSeq(keys, maps.Keys(r.Summary.Tags))
	}
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		add("tag "+key, func(s *summary.Summary) *string {
			if value, has := s.Tags[key]; has {
				return &value
			}
			return nil
		}, true)
	}
	return out
}

func differentTargets(runs []Entry, judgedBy float64) []string {
	var targets []float64
	for _, r := range runs {
		if r.ownTargetFPS != 0 {
			targets = append(targets, r.ownTargetFPS)
		}
	}
	slices.Sort(targets)
	if lo, hi := extremes(targets); lo < hi {
		return []string{fmt.Sprintf("The runs differ in target, from %.4g to %.4g FPS. All are judged against %.4g.", lo, hi, judgedBy)}
	}
	return nil
}

// ownWarnings repeats what each run says is missing or doubtful.
func ownWarnings(runs []Entry) (out []Warning) {
	for _, r := range runs {
		if worst, found := r.Summary.WorstMissing(); found {
			text := fmt.Sprintf("%.1f%% of the run has no frames; %s.", maybe.Value(r.Summary.MissingPercent), worst)
			out = append(out, Warning{Run: r.Name, text: text})
		}
		for _, w := range r.Summary.Warnings {
			out = append(out, Warning{Run: r.Name, text: w.String()})
		}
	}
	return out
}

// known returns the distinct values that the runs have, in ascending order.
func known[T string | float64](runs []Entry, get func(*summary.Summary) *T) (out []T) {
	for i := range runs {
		if v := get(&runs[i].Summary); v != nil {
			out = append(out, *v)
		}
	}
	slices.Sort(out)
	return slices.Compact(out)
}

// extremes returns NaN for an empty list, so that any comparison of the two is false.
func extremes(sorted []float64) (lo, hi float64) {
	if len(sorted) == 0 {
		return math.NaN(), math.NaN()
	}
	return sorted[0], sorted[len(sorted)-1]
}
