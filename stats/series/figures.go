package series

import (
	"cmp"
	"maps"
	"time"
)

// Figures sum up a series over a run or a part of one.
type Figures struct {
	Unit  string  `json:"unit"`
	Mean  float64 `json:"mean"` // over time
	Min   float64 `json:"min"`
	Max   float64 `json:"max"`
	Start float64 `json:"start"`
	End   float64 `json:"end"`
}

// Stat names one of the Figures.
type Stat string

// The stats.
const (
	Mean  Stat = "mean"
	Min   Stat = "min"
	Max   Stat = "max"
	Start Stat = "start"
	End   Stat = "end"
)

// Stats lists every Stat.
var Stats = [...]Stat{Mean, Min, Max, Start, End}

// Title is the stat's name in a sentence.
func (s Stat) Title() string {
	switch s {
	case Min:
		return "lowest"
	case Max:
		return "highest"
	default:
		return string(s)
	}
}

// Get returns one of the figures. It returns nil if f is nil.
func (f *Figures) Get(s Stat) *float64 {
	if f == nil {
		return nil
	}
	switch s {
	case Mean:
		return &f.Mean
	case Min:
		return &f.Min
	case Max:
		return &f.Max
	case Start:
		return &f.Start
	case End:
		return &f.End
	}
	return nil
}

// Figures sums up the track between two times. It returns nil if the track has no value there.
func (t *Track) Figures(from, to time.Duration) (f *Figures) {
	var sum, seconds float64
	for s := range t.Within(from, to) {
		if f == nil {
			f = &Figures{Unit: t.Unit, Mean: s.Value, Min: s.Value, Max: s.Value, Start: s.Value}
		}
		f.Min = min(f.Min, s.Value)
		f.Max = max(f.Max, s.Value)
		f.End = s.Value
		sum += s.Value * s.seconds()
		seconds += s.seconds()
	}
	if seconds > 0 {
		f.Mean = t.roundMean(sum / seconds)
	}
	return f
}

// Set holds the figures of every series, and nil for one that was not measured.
type Set map[Name]*Figures

// Figures sums up every series between two times.
func (s *Store) Figures(from, to time.Duration) Set {
	set := Set{}
	for _, def := range s.Defs() {
		set[def.Name] = s.Track(def.Name).Figures(from, to)
	}
	return set
}

// Reasons says why each series of the set that is nil was not measured. otherwise is for one that was never tried.
func (s *Store) Reasons(set Set, otherwise string) map[Name]string {
	reasons := map[Name]string{}
	for name, figures := range set {
		if figures == nil {
			reasons[name] = cmp.Or(s.Track(name).reason, otherwise)
		}
	}
	return reasons
}

// Joined returns the figures of two parts of a run together, given their lengths.
func (s Set) Joined(seconds float64, later Set, laterSeconds float64) Set {
	out := Set{}
	maps.Copy(out, s)
	for name, second := range later {
		first := s[name]
		out[name] = cmp.Or(first, second)
		if first == nil || second == nil || seconds+laterSeconds <= 0 {
			continue
		}
		def, _ := Lookup(name)
		mean := (first.Mean*seconds + second.Mean*laterSeconds) / (seconds + laterSeconds)
		out[name] = &Figures{
			Unit:  first.Unit,
			Mean:  def.roundMean(mean),
			Min:   min(first.Min, second.Min),
			Max:   max(first.Max, second.Max),
			Start: first.Start,
			End:   second.End,
		}
	}
	return out
}
