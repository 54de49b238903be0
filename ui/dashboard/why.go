package dashboard

import (
	"fmt"
	"slices"
	"sort"
	"time"

	"frametop/stats/cause"
	"frametop/stats/frames"
	"frametop/stats/units"
	"frametop/stats/words"
	"frametop/ui/grid"
	"frametop/ui/plain"
	"frametop/ui/plot"
)

func causeStyle(c cause.Cause) grid.Style {
	return [...]grid.Style{cause.Nowhere: grid.Dim, cause.InThread: grid.Orange, cause.InGPU: grid.Teal, cause.InWait: grid.Violet}[c.Account(nil).Part]
}

// stretchesAfter returns the slow stretches that end after a time.
func (m *model) stretchesAfter(at time.Duration) []cause.SlowStretch {
	all := m.state.Summary.SlowStretches
	return all[sort.Search(len(all), func(i int) bool { return units.FromSeconds(all[i].StartS+all[i].DurationS) >= at }):]
}

// drawWhy is a strip with the slow stretches by name, and a mark for each spike. A column of several shows what held longest.
func (m *model) drawWhy(a grid.Area, gutter int, b *bars) {
	a.Text(0, 0, "why", grid.Dim)
	strip, longest := a.Sub(gutter, 0, len(b.ends), 1), make([]float64, len(b.ends))
	for _, s := range m.stretchesAfter(b.from) {
		first, last := max(b.column(units.FromSeconds(s.StartS)+b.step/2), 0), min(b.column(units.FromSeconds(s.StartS+s.DurationS)-b.step/2), strip.W-1)
		if first >= strip.W {
			break
		}
		if last <= first && s.DurationS <= longest[first] {
			continue
		}
		longest[first] = s.DurationS
		own := strip.Sub(first, 0, max(last-first+1, 1), 1)
		own.Fill('━', causeStyle(s.Bound))
		own.Text(0, 0, firstThatFits(own.W, append(s.Labels(), "")...), causeStyle(s.Bound))
	}
	for x, f := range b.frames {
		if r := strip.At(x, 0); isSpike(f) && b.column(f.At) == x && (r == ' ' || r == '━') {
			strip.Set(x, 0, '▲', shadeStyle(plot.FrameShade(f)))
		}
	}
}

// explanation says what happened at one time. Its first words are a heading.
type explanation struct {
	heading, rest string
	style         grid.Style
}

func explainStretch(s cause.SlowStretch) explanation {
	heading := s.Bound.Account(nil).Heading
	return explanation{heading, fmt.Sprintf(" for %s at %s%s: %s", words.Lasting(s.DurationS), words.Clock(units.FromSeconds(s.StartS)), inSegment(s.Segment), s.Evidence), causeStyle(s.Bound)}
}

func explainHitch(h cause.Hitch) explanation {
	rest := fmt.Sprintf(" at %s%s. %s %s", plain.Tenths(h.AtS), inSegment(h.Segment), h.Why(), h.Advice())
	return explanation{fmt.Sprintf("%.0f ms", h.Ms), rest, grid.Red}
}

func inSegment(name *string) string {
	if name == nil {
		return ""
	}
	return ` in "` + *name + `"`
}

// explainCursor prefers a hitch to the stretch that it lies in.
func (m *model) explainCursor(b *bars) explanation {
	f, at := b.frames[b.cursor], *m.window.cursor
	hitch, janky := m.state.Timeline.Explain(f)
	if later := m.stretchesAfter(at); len(later) > 0 && units.FromSeconds(later[0].StartS) <= at && !janky {
		return explainStretch(later[0])
	}
	switch {
	case janky:
		e := explainHitch(hitch)
		e.style = shadeStyle(plot.FrameShade(f))
		return e
	case f.Time == 0:
		return explanation{"No frames", " at " + plain.Tenths(at.Seconds()) + ".", grid.Dim}
	case plot.FrameShade(f) != plot.Shade(frames.OnPace):
		return explanation{"Below the target", " at " + plain.Tenths(at.Seconds()) + ", too briefly to name a cause.", grid.Violet}
	}
	return explanation{"On pace", " at " + plain.Tenths(at.Seconds()) + ".", grid.Good}
}

// explainView is of the cursor, or else of the latest slow stretch or spike in view.
func (m *model) explainView(b *bars) explanation {
	if b.cursor >= 0 {
		return m.explainCursor(b)
	}
	e, latest := explanation{"", "No slow stretch or spike in view. ← moves the cursor, and w lists the worst hitches.", grid.Dim}, b.from
	if all := m.stretchesAfter(b.from); len(all) > 0 {
		last := all[len(all)-1]
		e, latest = explainStretch(last), units.FromSeconds(last.StartS+last.DurationS)
	}
	for _, f := range slices.Backward(b.frames) {
		if f.At > latest && isSpike(f) {
			if h, janky := m.state.Timeline.Explain(f); janky {
				return explainHitch(h)
			}
		}
	}
	return e
}

// draw takes the rows that it needs from the bottom of the area, at least two, and returns the rest.
func (e explanation) draw(a grid.Area) grid.Area {
	lines := wrapped(e.heading+e.rest, a.W-2)
	rest, own := a.SplitY(a.H - min(max(len(lines), 2), 4))
	for y, line := range lines {
		own.Text(1, y, line, map[bool]grid.Style{true: grid.Dim}[e.heading == ""])
	}
	own.Text(1, 0, e.heading, e.style)
	return rest
}
