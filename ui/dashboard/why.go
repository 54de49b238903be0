package dashboard

import (
	"fmt"
	"slices"
	"sort"
	"strings"
	"time"
	"unicode"

	"frametop/stats/cause"
	"frametop/stats/frames"
	"frametop/stats/summary"
	"frametop/stats/timeline"
	"frametop/stats/units"
	"frametop/stats/words"
	"frametop/ui/grid"
	"frametop/ui/plain"
	"frametop/ui/plot"
)

func causeStyle(part cause.Part) grid.Style {
	switch part {
	case cause.InThread:
		return grid.Orange
	case cause.InGPU:
		return grid.Teal
	case cause.InWait:
		return grid.Violet
	default:
		return grid.Dim
	}
}

// stretchesAfter returns the slow stretches that end after a time.
func (m *model) stretchesAfter(at time.Duration) []cause.SlowStretch {
	all := m.stretches
	return all[sort.Search(len(all), func(i int) bool { return units.FromSeconds(all[i].StartS+all[i].DurationS) >= at }):]
}

// drawWhy is a strip with the slow stretches by name, and a mark for each spike.
// If several stretches share a column, it shows the one that cost most.
func (m *model) drawWhy(a grid.Area, gutter int, b *bars) {
	a.Text(0, 0, "why", grid.Dim)
	strip := a.Sub(gutter, 0, len(b.ends), 1)
	target := m.state.Summary.VerdictTarget()
	mostLostS := make([]float64, len(b.ends))
	for _, s := range m.stretchesAfter(b.from) {
		first := max(b.column(units.FromSeconds(s.StartS)+b.step/2), 0)
		last := min(b.column(units.FromSeconds(s.StartS+s.DurationS)-b.step/2), strip.W-1)
		if first >= strip.W {
			break
		}
		if last <= first && s.LostS(target) <= mostLostS[first] && strip.At(first, 0) != ' ' {
			continue
		}
		mostLostS[first] = s.LostS(target)
		own := strip.Sub(first, 0, max(last-first+1, 1), 1)
		own.Fill('━', causeStyle(s.Part()))
		if own.W > 1 { // no label is shorter, and a view of hours has many such stretches
			own.Text(0, 0, firstThatFits(own.W, append(s.Labels(), "")...), causeStyle(s.Part()))
		}
	}
	m.markSpikes(strip, b)
}

func (m *model) markSpikes(strip grid.Area, b *bars) {
	for x, f := range b.frames {
		if r := strip.At(x, 0); m.isSpike(f) && b.column(f.At) == x && !unicode.IsLetter(r) {
			strip.Set(x, 0, '▲', shadeStyle(m.frameShade(f)))
		}
	}
}

// explanation says what happened at one time. Its first words are a heading.
type explanation struct {
	heading, rest string
	style         grid.Style
	hasNote       bool // so it may take more rows
}

func explainStretch(s cause.SlowStretch) explanation {
	when := fmt.Sprintf(" for %s at %s%s", words.Lasting(s.DurationS), words.At(s.StartS), inSegment(s.Segment))
	if s.IsCap {
		return explanation{heading: fmt.Sprintf("%.0f FPS", s.AvgFPS), rest: when + ". " + s.Why(), style: grid.Bold}
	}
	return explanation{heading: s.Bound.Account(nil).Heading, rest: when + ": " + s.Evidence, style: causeStyle(s.Part())}
}

func explainLeftOut(l *summary.LeftOut) explanation {
	rest := fmt.Sprintf(" for %s at %s. %s", words.Lasting(l.DurationS), words.At(l.StartS), l.Why())
	return explanation{heading: words.Capital(l.Kind.Doing()), rest: rest, style: grid.Bold}
}

func (m *model) explainHitch(h cause.Hitch) explanation {
	advice := h.Advice()
	if h.Cause == cause.Unknown {
		advice = m.state.Summary.Source.WhatWouldTell()
	}
	rest := fmt.Sprintf(" at %s%s. %s %s", plain.Tenths(h.AtS), inSegment(h.Segment), h.Why(), advice)
	return explanation{heading: fmt.Sprintf("%.0f ms", h.Ms), rest: rest, style: grid.Red}
}

func (m *model) explainTrouble() explanation {
	return explanation{heading: m.state.TroubleLine(), style: grid.Red}
}

func inSegment(name *string) string {
	if name == nil {
		return ""
	}
	return ` in "` + *name + `"`
}

// explainCursor starts with the notes in the cursor's column.
func (m *model) explainCursor(b *bars) explanation {
	e := m.explainColumn(b)
	for _, mark := range slices.Backward(m.marksIn(b).marks) {
		if mark.Kind == timeline.MarkNote && mark.first == b.cursor {
			rest := fmt.Sprintf(` at %s: "%s" %s%s`, plain.Tenths(mark.From.Seconds()), plain.Safe(mark.Text), e.heading, e.rest)
			e = explanation{heading: "Note", rest: rest, style: grid.Title, hasNote: true}
		}
	}
	return e
}

// explainColumn prefers a hitch to the stretch that it lies in.
func (m *model) explainColumn(b *bars) explanation {
	f := b.frames[b.cursor]
	at := *m.window.cursor
	if l := m.leftOutAt(f, at); l != nil {
		return explainLeftOut(l)
	}
	hitch, isHitch := m.state.Timeline.Explain(f)
	if later := m.stretchesAfter(at); len(later) > 0 && units.FromSeconds(later[0].StartS) <= at && !isHitch {
		return explainStretch(later[0])
	}
	when := " at " + plain.Tenths(at.Seconds())
	switch {
	case isHitch:
		e := m.explainHitch(hitch)
		e.style = shadeStyle(m.frameShade(f))
		return e
	case f.Time == 0:
		return explanation{heading: "No frames", rest: when + ".", style: grid.Dim}
	case m.frameShade(f) != plot.Shade(frames.OnPace):
		return explanation{heading: "Below the target", rest: when + ", too briefly to name a cause.", style: grid.Violet}
	}
	return explanation{heading: "On pace", rest: when + ".", style: grid.Good}
}

// explainView explains the cursor's time, or else the latest slow stretch or spike in view.
func (m *model) explainView(b *bars) explanation {
	if m.state.Trouble != nil {
		return m.explainTrouble()
	}
	if b.cursor >= 0 {
		return m.explainCursor(b)
	}
	e := explanation{rest: "No slow stretch or long hitch in view. ← moves the cursor, and w lists the worst hitches.", style: grid.Dim}
	latest := b.from
	if all := m.stretchesAfter(b.from); len(all) > 0 {
		last := all[len(all)-1]
		e = explainStretch(last)
		latest = units.FromSeconds(last.StartS + last.DurationS)
	}
	for _, f := range slices.Backward(b.frames) {
		if f.At > latest && m.isSpike(f) {
			if h, isHitch := m.state.Timeline.Explain(f); isHitch {
				return m.explainHitch(h)
			}
		}
	}
	return e
}

// draw takes three rows from the bottom of the area, or up to half of it for a note. It returns the rest.
func (e explanation) draw(a grid.Area) grid.Area {
	rows := 3
	if e.hasNote {
		needed := len(wrapped(e.heading+e.rest, a.W-2))
		rows = max(rows, min(needed, a.H/2))
	}
	rest, own := a.SplitY(a.H - rows)
	e.write(own.Sub(1, 0, own.W-2, own.H))
	return rest
}

// write ends in an ellipsis where the area is too small. It returns the number of rows that it took.
func (e explanation) write(a grid.Area) int {
	lines := wrapped(e.heading+e.rest, a.W)
	style := grid.Normal
	if e.heading == "" || e.rest == "" {
		style = e.style
	}
	for y := range min(len(lines), a.H) {
		if y == a.H-1 {
			lines[y] = strings.Join(lines[y:], " ")
		}
		a.Text(0, y, lines[y], style)
	}
	if e.rest != "" {
		a.Text(0, 0, e.heading, e.style)
	}
	return min(len(lines), a.H)
}
