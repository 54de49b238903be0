package compare

import (
	"math"
	"slices"

	"frametop/stats/figure"
)

// OddRun is a run that lies far from the others of its side. Medians and trimmed means pass over it, so a result names it.
type OddRun struct {
	Name   string
	Figure *figure.Figure
	Value  float64
	Usual  float64 // the median of its side
}

// Outliers returns the median of some values, and the indexes of those that lie far from it.
// minDistance gives the smallest distance from that median which counts.
func Outliers(values []float64, minDistance func(usual float64) float64) (usual float64, indexes []int) {
	const timesScatter = 5 // a few runs give only a rough estimate of their scatter

	if len(values) < fewestRuns { // of two runs, either may be the odd one
		return 0, nil
	}
	usual, scatter := MedianAndScatter(values)
	tolerance := max(minDistance(usual), timesScatter*scatter)
	for i, v := range values {
		if math.Abs(v-usual) > tolerance {
			indexes = append(indexes, i)
		}
	}
	return usual, indexes
}

// oddRuns goes by the frame rate and by each figure that has a limit. It names a run once.
func (c *Cohort) oddRuns(runs []Entry) (out []OddRun) {
	figures := []*figure.Figure{figure.MustLookup("avg_fps")}
	for _, l := range c.rule.Limits {
		figures = append(figures, l.Figure)
	}
	var named []int
	for _, f := range figures {
		all := values(c.Subjects(runs), f.Of)
		usual, odd := Outliers(all, func(usual float64) float64 { return largeAbove(f, usual, usual) })
		for _, i := range odd {
			if !slices.Contains(named, i) {
				named = append(named, i)
				out = append(out, OddRun{Name: runs[i].Name, Figure: f, Value: all[i], Usual: usual})
			}
		}
	}
	return out
}
