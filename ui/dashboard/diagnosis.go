package dashboard

import (
	"cmp"
	"fmt"

	"frametop/stats/maybe"
	"frametop/stats/summary"
	"frametop/ui/grid"
	"frametop/ui/plain"
)

var gradeStyles = map[summary.Grade]grid.Style{summary.Good: grid.Good, summary.MostlyGood: grid.Yellow, summary.NeedsWork: grid.Orange, summary.NoGrade: grid.Dim}

// drawDiagnosis takes three rows from the bottom of the area for the verdict, or for a fault of the phone or the disk, and returns the rest.
func (m *model) drawDiagnosis(a grid.Area) grid.Area {
	rest, own := a.SplitY(a.H - 3)
	if fault := cmp.Or(m.state.TroubleLine(), m.state.DiskLine()); fault != "" {
		for y, line := range wrapped(fault, a.W-2) {
			own.Text(1, y, line, grid.Red)
		}
		return rest
	}
	v := maybe.Value(m.state.Summary.Verdict)
	own.Text(1, 0, v.Headline, gradeStyles[v.Grade])
	for y, e := range v.Episodes[:min(len(v.Episodes), 2)] {
		own.Text(1, 1+y, fmt.Sprintf("%6s  %s", plain.Lost(e.LostS), e.Brief), grid.Normal)
	}
	return rest
}
