package compare

import (
	"slices"

	"frametop/stats"
	"frametop/stats/series"
)

// What it takes to set runs side by side, here and in a benchmark or a trend.

// Spoiled says why a run of a benchmark is no evidence, or is empty. Any other run was picked by the user, and counts.
func (o Options) Spoiled(s *stats.Summary) string {
	if m, _ := s.Best(); s.Bench == nil && m != nil {
		return ""
	}
	return o.Required.Spoiled(s)
}

// Sound returns the runs that are not spoiled.
func (o Options) Sound(runs []Run) []Run {
	return slices.DeleteFunc(slices.Clone(runs), func(r Run) bool { return o.Spoiled(&r.Summary) != "" })
}

// JudgeAlike is stats.JudgeAlike for runs, which it changes.
func JudgeAlike(targetFPS float64, runs []Run) (judgedBy float64) {
	summaries := make([]*stats.Summary, len(runs))
	for i := range runs {
		summaries[i] = &runs[i].Summary
	}
	return stats.JudgeAlike(targetFPS, summaries...)
}

// BasisOf is exact only if every run goes by exact figures.
func BasisOf(runs []Run) stats.Basis {
	for i := range runs {
		if _, basis := runs[i].Summary.Best(); basis != stats.Exact {
			return stats.Timestats
		}
	}
	return stats.Exact
}

// In returns a run's figures in the BasisOf some runs that include it.
func (r *Run) In(basis stats.Basis) *stats.Metrics {
	if m := r.Summary.In(basis); m != nil {
		return m
	}
	return r.Summary.ExactInBuckets()
}

// Over sums up a figure of some runs. It is nil unless all of them have it.
func Over(runs []Run, basis stats.Basis, field stats.Field) *Side {
	return sideOf(values(runs, func(r *Run) *float64 { return field.In(&r.Summary, r.In(basis)) }))
}

// Fields looks up names that are known to exist.
func Fields(names ...string) (out []stats.Field) {
	for _, name := range names {
		field, err := stats.FieldNamed(name)
		if err != nil {
			panic(err)
		}
		out = append(out, field)
	}
	return out
}

// Readings are the figures beside the frame times that are compared where the runs have them.
func Readings() []stats.Field {
	names := []string{"launch_ms"}
	for def := range series.All() {
		if def.Compared != "" {
			names = append(names, string(def.Name)+"."+string(def.Compared))
		}
	}
	return Fields(names...)
}

// SegmentNames lists the names that the runs' segments have, in the order of their first appearance.
func SegmentNames(runs []Run) (names []string) {
	seen := map[string]bool{}
	for i := range runs {
		for _, seg := range runs[i].Summary.Segments {
			if !seen[seg.Name] {
				names, seen[seg.Name] = append(names, seg.Name), true
			}
		}
	}
	return names
}

// InSegment cuts the runs down to a segment, and leaves out those that have no frame in it.
func InSegment(runs []Run, name string) (out []Run) {
	for _, r := range runs {
		r.Summary.Overview = nil // it is not drawn, and is most of the work
		if part, err := (&stats.Run{Summary: r.Summary}).Cut(stats.Part{Segment: name}); err == nil {
			out = append(out, Run{r.Name, part.Summary})
		}
	}
	return out
}
