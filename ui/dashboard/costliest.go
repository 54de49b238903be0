package dashboard

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"frametop/stats/cause"
	"frametop/ui/grid"
	"frametop/ui/plain"
)

// This file is the Causes tab's list of slow stretches and hitches.

// episodeRow is a slow stretch or a hitch of the play. One of its pointers is set.
type episodeRow struct {
	stretch           *cause.SlowStretch
	hitch             *cause.Hitch
	startS, durationS float64
	lostS             float64
}

func (m *model) episodeRows() []episodeRow {
	target := m.state.Summary.VerdictTarget()
	hitches := m.state.Summary.HitchesInPlay()
	rows := make([]episodeRow, 0, len(m.stretches)+len(hitches))
	for i := range m.stretches {
		s := &m.stretches[i]
		rows = append(rows, episodeRow{stretch: s, startS: s.StartS, durationS: s.DurationS, lostS: s.LostS(target)})
	}
	for i := range hitches {
		if h := &hitches[i]; !h.TooShort {
			rows = append(rows, episodeRow{hitch: h, startS: h.AtS, durationS: h.Ms / 1000, lostS: h.Ms/1000 - 1/target})
		}
	}
	return rows
}

func (m *model) isUnderCursor(row episodeRow) bool {
	const roundingS = 0.01
	if m.window.cursor == nil {
		return false
	}
	atS := m.window.cursor.Seconds()
	return atS >= row.startS && atS <= row.startS+row.durationS+roundingS
}

// costliest keeps the rows under the cursor, and then those that cost most, up to n. It puts them in order of time.
func (m *model) costliest(rows []episodeRow, n int) (kept []episodeRow) {
	weight := func(row episodeRow) float64 {
		if m.isUnderCursor(row) {
			return math.Inf(1)
		}
		return row.lostS
	}
	for _, row := range rows {
		place := sort.Search(len(kept), func(i int) bool { return weight(kept[i]) < weight(row) })
		if place < n {
			kept = slices.Insert(kept[:min(len(kept), n-1)], place, row)
		}
	}
	slices.SortStableFunc(kept, func(a, b episodeRow) int { return cmp.Compare(a.startS, b.startS) })
	return kept
}

func (m *model) drawEpisodes(a grid.Area) {
	inside := a.Box("Slow stretches and long hitches")
	rows := m.episodeRows()
	if len(rows) == 0 {
		pkg := cmp.Or(m.state.Summary.Layer.Package, new("PACKAGE"))
		message(inside, "None so far. For shorter hitches, record a trace:\nframetop trace --package "+*pkg, grid.Dim)
	}
	if len(rows) > inside.H {
		a.Caption(a.H-1, "those that cost most", grid.Dim)
	}
	saidUnknown := false
	for y, row := range m.costliest(rows, inside.H) {
		if m.isUnderCursor(row) {
			inside.Set(0, y, '▸', grid.Accent)
		}
		row.draw(inside.Sub(2, y, inside.W, 1), saidUnknown)
		saidUnknown = saidUnknown || row.isUnknown()
	}
}

func (r episodeRow) isUnknown() bool {
	if r.stretch != nil {
		return r.stretch.Bound == cause.Unknown && !r.stretch.IsCap
	}
	return r.hitch.Cause == cause.Unknown
}

// draw leaves out that the cause is not known, if a row above has said that.
func (r episodeRow) draw(a grid.Area, saidUnknown bool) {
	var length string
	var whys []string
	style := grid.Red
	if s := r.stretch; s != nil {
		rate := fmt.Sprintf("%.0f FPS, ", s.AvgFPS)
		length = fmt.Sprintf("%.1f s", s.DurationS)
		whys = []string{rate + s.Why(), rate + s.Labels()[0], s.Labels()[0]}
		if saidUnknown && s.Gist() != "" {
			whys[0] = rate + s.Gist()
		}
		style = causeStyle(s.Part())
	} else {
		length = fmt.Sprintf("%.0f ms", r.hitch.Ms)
		whys = []string{r.hitch.Why(), r.hitch.Brief()}
		if saidUnknown {
			whys[0] = cmp.Or(r.hitch.Gist(), r.hitch.Brief())
		}
	}
	x := a.Text(0, 0, plain.Tenths(r.startS), grid.Dim)
	x = a.Text(x, 0, fmt.Sprintf("%8s  ", length), style)
	a.Text(x, 0, firstThatFits(a.W-x, whys...), grid.Normal)
}
