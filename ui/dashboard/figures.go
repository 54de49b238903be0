package dashboard

import (
	"cmp"
	"fmt"
	"math"
	"sort"
	"strings"
	"time"

	"frametop/stats/frames"
	"frametop/stats/timeline"
	"frametop/ui/grid"
	"frametop/ui/plain"
	"frametop/ui/plot"
)

// segment is a part of the run between two markers, or the whole of it.
type segment struct {
	name     string
	from, to time.Duration
	key      cacheKey
	metrics  *frames.Metrics // nil without frames
	basis    frames.Basis
}

// shownSegments returns the segment of the cursor or of now, and the one before. Without markers the first is the whole run, and has no name.
func (m *model) shownSegments() (shown, before segment) {
	t := &m.state.Timeline
	starts := t.Markers
	if m.wholeRun || len(starts) == 0 {
		shown.metrics, shown.basis = m.state.Summary.Best()
		return shown, before
	}
	at := *cmp.Or(m.window.cursor, new(t.Latest()))
	current := sort.Search(len(starts), func(i int) bool { return starts[i].From > at }) - 1
	for slot, i := range []int{current, current - 1} {
		s := segment{name: timeline.FirstSegment, to: t.Latest(), key: m.cacheKey(0)}
		if i >= 0 {
			s.name, s.from = starts[i].Text, starts[i].From
		}
		if i+1 >= 0 && i+1 < len(starts) {
			s.to = starts[i+1].From
		}
		if i < -1 || s.to <= 0 {
			m.segments[slot] = segment{}
			continue
		}
		// A long segment is counted again only once it has grown by a hundredth, so that a redraw costs the same all night.
		if old := m.segments[slot]; s.to-s.from > cachedFrom && old.from == s.from && old.key == s.key && (s.to-old.to).Abs() < (s.to-s.from)/100 {
			m.segments[slot].name = s.name
			continue
		}
		counted := t.FiguresBetween(s.from, s.to)
		s.metrics, s.basis = counted.Best()
		m.segments[slot] = s
	}
	return m.segments[0], m.segments[1]
}

type figure struct {
	title      string
	percentile bool
	of         func(*frames.Metrics) (ms, fps *float64)
}

var figures = [...]figure{
	{"Average", false, func(m *frames.Metrics) (ms, fps *float64) { return &m.AvgMs, &m.AvgFPS }},
	{"P90", true, func(m *frames.Metrics) (ms, fps *float64) { return m.P90Ms, m.P90FPS }},
	{"P99", true, func(m *frames.Metrics) (ms, fps *float64) { return m.P99Ms, m.P99FPS }},
}

// firstThatFits returns the last text if none does.
func firstThatFits(width int, texts ...string) (text string) {
	for _, text = range texts {
		if grid.Width(text) <= width {
			break
		}
	}
	return text
}

func (m *model) figureStyle(s plot.Shade) grid.Style {
	return shadeStyle(plot.FigureShade(&m.state.Summary, s))
}

func (m *model) read(f figure, s segment) (rate, length string, style grid.Style) {
	if s.metrics == nil {
		return plain.Unknown, "", grid.Dim
	}
	ms, fps := f.of(s.metrics)
	if ms == nil {
		return plain.Unknown, "too few", grid.Dim
	}
	if !f.percentile {
		s.basis = frames.Exact // an average is a time, whatever it was taken from
	}
	return plain.Or("%.1f FPS", fps), plain.FrameTime(ms, s.basis, 1), m.figureStyle(plot.TimeShade(&m.state.Summary, s.metrics, *ms))
}

// change is that of the frame time, so ▲ is worse.
func (f figure) change(now, before segment) (string, grid.Style) {
	if now.metrics == nil || before.metrics == nil || f.percentile && now.basis != before.basis {
		return "", grid.Dim
	}
	to, _ := f.of(now.metrics)
	from, _ := f.of(before.metrics)
	switch {
	case to == nil || from == nil:
		return "", grid.Dim
	case math.Abs(*to-*from) < *from/50:
		return "the same", grid.Dim
	case *to > *from:
		return fmt.Sprintf("▲ %.1f ms", *to-*from), grid.Red
	}
	return fmt.Sprintf("▼ %.1f ms", *from-*to), grid.Good
}

// drawFigures keeps P99 longest, then the average.
func (m *model) drawFigures(a grid.Area, cards int) {
	shown, before := m.shownSegments()
	for i, which := range [][]int{{}, {2}, {0, 2}, {0, 1, 2}}[cards] {
		f := figures[which]
		inside := a.Sub(i*a.W/cards, 0, a.W/cards, a.H).Box(f.title)
		inside.W++ // the narrowest need their right margin
		rate, length, style := m.read(f, shown)
		pitch := (inside.H + 1) / 3
		inside.Text(0, 0, rate, style)
		inside.Text(0, pitch, firstThatFits(inside.W, length, strings.NewReplacer("about ", "~", " to ", "–", " or more", "+").Replace(length),
			strings.NewReplacer(" to ", "–", " ms", "ms").Replace(length)), grid.Normal)
		change, style := f.change(shown, before)
		inside.Text(0, 2*pitch, firstThatFits(inside.W, change, strings.TrimSuffix(change, " ms")), style)
	}
	what := []string{plain.Join("whole run", string(shown.basis)), "whole run", "all"}
	if shown.name != "" {
		what = []string{shown.name + " · a: whole run", shown.name}
	}
	if before.name != "" {
		against := shown.name + " against " + before.name
		what = []string{against + " · a: whole run", against + " · a: all", against, shown.name}
	}
	if cards > 0 {
		a.Sub(1, a.H-1, a.W-2, 1).Text(0, 0, " "+firstThatFits(a.W-4, what...)+" ", grid.Dim)
	}
}
