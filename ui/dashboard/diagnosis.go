package dashboard

import (
	"cmp"

	"frametop/stats/summary"
	"frametop/stats/verdict"
	"frametop/ui/grid"
)

var diagnosisStyles = map[summary.Diagnosis]grid.Style{
	verdict.Incomplete: grid.Red, verdict.Crashed: grid.Red, verdict.Throttling: grid.Red, verdict.Stutter: grid.Yellow, verdict.Uneven: grid.Yellow,
	verdict.Locked: grid.Orange, verdict.LoadBound: grid.Orange, verdict.Freezes: grid.Magenta, verdict.Smooth: grid.Good,
}

// verdictLine is a line of the diagnosis, and the diagnosis whose heading begins it, if any.
type verdictLine struct {
	text  string
	style grid.Style
	opens summary.Diagnosis
}

// verdictLines puts a fault of the phone or the disk before the findings. Only the first advised of those keep their advice.
func (m *model) verdictLines(width, advised int) (out []verdictLine) {
	add := func(text string, style grid.Style, opens summary.Diagnosis) {
		for _, line := range wrapped(text, width) {
			out, opens = append(out, verdictLine{line, style, opens}), ""
		}
	}
	if fault := cmp.Or(m.state.TroubleLine(), m.state.DiskLine()); fault != "" {
		add(fault, grid.Red, "")
		return out
	}
	for i, f := range m.state.Findings {
		text := f.String()
		if i >= advised {
			text, _ = f.Words()
		}
		style := grid.Normal
		if f.Diagnosis == "" {
			style = grid.Dim
		}
		add(text, style, f.Diagnosis)
	}
	return out
}

// drawDiagnosis takes the rows that it needs from the bottom of the area, and returns the rest, which has at least keep.
// Where even that is too few it leaves out advice, which the Details tab has.
func (m *model) drawDiagnosis(a grid.Area, keep int) grid.Area {
	advised := len(m.state.Findings)
	lines := m.verdictLines(a.W-2, advised)
	for len(lines) > a.H-keep && advised > 0 {
		advised--
		lines = m.verdictLines(a.W-2, advised)
	}
	rest, own := a.SplitY(max(a.H-max(len(lines), 2), keep))
	for y, line := range lines {
		own.Text(1, y, line.text, line.style)
		style := diagnosisStyles[line.opens]
		if line.opens == verdict.Smooth && len(m.state.Summary.Missing) > 0 {
			style = grid.Yellow
		}
		own.Text(1, y, verdict.Heading(line.opens), style)
	}
	return rest
}
