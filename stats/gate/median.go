package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"frametop/stats/coll"
	"frametop/stats/figure"
	"frametop/stats/summary"
)

// This file holds a phone's runs to a condition together, so that one odd run does not fail it.

// vote is a run's say in the median. A verdict without one stands by itself.
type vote struct {
	isCast bool
	// shortfall is by how much the run misses the condition. It is negative where there is room to spare.
	shortfall float64
}

// absenceFigures count the times without frames. Like the implied figures, they are about faults, of which one is too many.
var absenceFigures = []string{"pauses", "open_frames", "gaps"}

func (r Requirement) isAboutFaults() bool {
	for _, c := range implied {
		if c.figure == r.field.Name {
			return true
		}
	}
	return slices.Contains(absenceFigures, r.field.Name)
}

// voteOf gives a run no vote if the figure is missing, if it counts faults, or if the run failed and may have hung.
// Other runs must not outvote those.
func (r Requirement) voteOf(v Verdict, s *summary.Summary, allowances figure.Allowances) vote {
	got, measured := r.field.Check(figure.Best(s), allowances)
	frozen, _ := figure.MustLookup("frozen_frames").Check(figure.Best(s), allowances)
	mayHaveHung := frozen.Value > 0 || got.Hangs != figure.Hangs{} || got.AtLeast
	failedByHang := mayHaveHung && !v.Passed
	if !measured || r.isAboutFaults() || failedByHang {
		return vote{}
	}
	if strings.HasPrefix(r.op, ">") {
		return vote{isCast: true, shortfall: r.limit - got.Value}
	}
	return vote{isCast: true, shortfall: got.Value - r.limit}
}

// Judged is one run's verdicts.
type Judged struct {
	Run      string
	Verdicts []Verdict
}

// Together joins the verdicts of one phone's runs. Under MedianRun, those that have a vote become one for each condition and scene.
func (b Budget) Together(runs []Judged) (out []Verdict) {
	type question struct{ condition, scene string }
	var asked []question
	votes := map[question][]Verdict{}
	byMedian := b.Judge == MedianRun && len(runs) > 1
	for _, run := range runs {
		for i, v := range run.Verdicts {
			q := question{v.Condition, v.Scene}
			switch {
			case !byMedian || !v.vote.isCast:
				out = append(out, InRun(run.Run, []Verdict{v})...)
			case slices.Contains(run.Verdicts[:i], v):
				// A condition that is given twice has one vote.
			default:
				if votes[q] == nil {
					asked = append(asked, q)
				}
				votes[q] = append(votes[q], v)
			}
		}
	}
	for _, q := range asked {
		out = append(out, medianOf(votes[q]))
	}
	return out
}

// medianOf returns the verdict of the middle run, or of the worse of two. So it passes only if most runs do.
func medianOf(votes []Verdict) Verdict {
	slices.SortStableFunc(votes, func(a, b Verdict) int {
		return cmp.Or(cmp.Compare(a.Outcome().Gravity(), b.Outcome().Gravity()), cmp.Compare(a.vote.shortfall, b.vote.shortfall))
	})
	median := votes[len(votes)/2]
	median.Of = strings.TrimSpace("median run " + median.Of)
	median.Detail += fmt.Sprintf(", in the median of %d runs", len(votes))
	if missed := coll.Without(votes, func(v Verdict) bool { return v.Outcome() != Fail }); len(missed) > 0 {
		median.Detail += fmt.Sprintf(", of which %d missed it", len(missed))
	}
	return median
}
