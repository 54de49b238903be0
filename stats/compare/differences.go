package compare

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"frametop/stats/coll"
	"frametop/stats/maybe"
	"frametop/stats/sample"
	"frametop/stats/summary"
)

// Beyond these, runs are not of the same test.
const (
	lengthRatio     = 1.2
	temperatureStep = 5 // degrees Celsius
)

// differences warns of conditions that could explain a change by themselves. What is unknown is not compared.
func differences(base, next []Entry) (out []string) {
	type condition struct {
		name     string
		describe func(*summary.Summary) *string
	}
	for _, c := range []condition{
		{"phone", func(s *summary.Summary) *string { return s.Device.Model }},
		{"serial", serial}, {"chipset", chipset},
		{"Android version", func(s *summary.Summary) *string { return s.Device.Android }},
		{"resolution", func(s *summary.Summary) *string { return s.Device.Resolution }},
		{"app", func(s *summary.Summary) *string { return s.Layer.Package }},
		{"refresh rate", func(s *summary.Summary) *string {
			if s.Device.RefreshHz == nil {
				return nil
			}
			return new(fmt.Sprintf("%.0f Hz", *s.Device.RefreshHz))
		}},
		{"heat (highest thermal status)", func(s *summary.Summary) *string {
			if s.Conditions.ThermalStatus == nil {
				return nil
			}
			return new(summary.ThermalName(int(s.Conditions.ThermalStatus.Max)))
		}},
	} {
		a, b := known(base, c.describe), known(next, c.describe)
		if len(a) > 0 && len(b) > 0 && (len(a) > 1 || !slices.Equal(a, b)) {
			out = append(out, fmt.Sprintf("The runs differ in %s: %s against %s.", c.name, strings.Join(a, " and "), strings.Join(b, " and ")))
		}
	}

	all := slices.Concat(base, next)
	temperatures := known(all, func(s *summary.Summary) *float64 {
		if s.Conditions.BatteryC == nil {
			return nil
		}
		return &s.Conditions.BatteryC.Max
	})
	if lo, hi := extremes(temperatures); hi-lo >= temperatureStep {
		out = append(out, fmt.Sprintf("The runs differ in heat: the battery reached from %.1f to %.1f °C.", lo, hi))
	}
	if lo, hi := extremes(known(all, func(s *summary.Summary) *float64 { return s.DurationS })); hi > lengthRatio*lo {
		out = append(out, fmt.Sprintf("The runs differ in length: from %.1f to %.1f s.", lo, hi))
	}
	return append(out, WarnOfSimulated(all)...)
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

func identities(base, next []Entry) []Difference {
	out, all := []Difference{}, slices.Concat(base, next)
	add := func(what string, get func(*summary.Summary) *string, evenIfLacking bool) {
		a, b := append([]string{}, known(base, get)...), append([]string{}, known(next, get)...)
		if len(known(all, get)) > 1 || evenIfLacking && !slices.Equal(a, b) {
			out = append(out, Difference{what, a, b})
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
	targets := slices.DeleteFunc(coll.Map(runs, func(r Entry) float64 { return r.ownTargetFPS }), func(fps float64) bool { return fps == 0 })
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
			out = append(out, Warning{r.Name, fmt.Sprintf(": %.1f%% of the run has no frames; %s.", maybe.Value(r.Summary.MissingPercent), worst)})
		}
		for _, w := range r.Summary.Warnings {
			out = append(out, Warning{r.Name, ": " + w.String()})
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

func extremes(sorted []float64) (lo, hi float64) {
	if len(sorted) == 0 {
		return math.NaN(), math.NaN()
	}
	return sorted[0], sorted[len(sorted)-1]
}
