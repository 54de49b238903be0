package dashboard

import (
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"frametop/stats"
	"frametop/ui/grid"
	"frametop/ui/plain"
)

// zoom is an index into spans, with one step more at each end.
type zoom int

var spans = [...]time.Duration{
	0, 5 * time.Second, 10 * time.Second, 30 * time.Second, time.Minute, 2 * time.Minute, 5 * time.Minute,
	15 * time.Minute, 30 * time.Minute, time.Hour, 2 * time.Hour, 4 * time.Hour,
}

const (
	singleFrames zoom = 0
	defaultZoom  zoom = 3
	wholeRun          = zoom(len(spans))
)

// window is the part of the timeline that is shown: the end of the run, or the frames around the cursor.
type window struct {
	zoom   zoom
	cursor *time.Duration
}

// bars is a window cut into columns.
type bars struct {
	frames []stats.Frame
	ends   []time.Duration // when each column ends; ascending
	from   time.Duration
	cursor int // -1 without one
}

// column returns the column that holds a time, which may lie outside the window.
func (b *bars) column(at time.Duration) int {
	if at <= b.from {
		return -1
	}
	for i, end := range b.ends {
		if at <= end {
			return i
		}
	}
	return len(b.ends)
}

func (w window) step(t *stats.Timeline, n int) time.Duration {
	span := max(t.Latest()*51/50, spans[1])
	if w.zoom != wholeRun {
		span = spans[w.zoom]
	}
	return span/time.Duration(n) + 1
}

func (w window) cut(t *stats.Timeline, n int) bars {
	b := bars{frames: make([]stats.Frame, n), ends: make([]time.Duration, n), cursor: -1}
	end := t.Latest()
	if w.zoom == singleFrames {
		at := end
		if w.cursor != nil {
			at = *w.cursor
		}
		before, after := t.Around(at, n)
		after = after[:min(len(after), max(n/2, n-len(before)))]
		shown := append(before[max(0, len(before)+len(after)-n):], after...) //nolint:gocritic // before is not used again
		if len(shown) > 0 {
			b.from = shown[0].At - max(shown[0].Time, shown[0].PollTime)
		}
		copy(b.frames[n-len(shown):], shown)
		for i, f := range b.frames {
			b.ends[i] = max(f.At, b.from)
		}
	} else {
		// Columns keep to a fixed grid in time, so that bars scroll rather than shimmer.
		step := w.step(t, n)
		if w.cursor != nil && w.zoom != wholeRun {
			end = min(end, max(*w.cursor+step*time.Duration(n/2), step*time.Duration(n)))
		}
		b.from = ((end+step-1)/step - time.Duration(n)) * step
		b.frames = t.Columns(b.from, step, n)
		for i := range b.ends {
			b.ends[i] = b.from + time.Duration(i+1)*step
		}
	}
	if w.cursor != nil {
		b.cursor = min(max(b.column(*w.cursor), 0), n-1)
	}
	return b
}

func (w window) describe() string {
	switch {
	case w.zoom == singleFrames:
		return "single frames"
	case w.zoom == wholeRun:
		return "whole run"
	case w.cursor != nil:
		return plain.Span(spans[w.zoom])
	}
	return "last " + plain.Span(spans[w.zoom])
}

// zoom passes over the spans that are longer than the run, but for the default one.
func (m *model) zoom(pressed string) {
	useful := func(z zoom) bool { return z <= defaultZoom || z == wholeRun || spans[z] < m.state.Timeline.End }
	step := zoom(towards(pressed, "+", "="))
	if w := &m.window; w.cursor != nil { // stay on the frame that the cursor reads out
		b := w.cut(&m.state.Timeline, m.columns())
		w.point(b.frames[b.cursor], *w.cursor)
	}
	for z := m.window.zoom + step; z >= singleFrames && z <= wholeRun; z += step {
		if useful(z) {
			m.window.zoom = z
			return
		}
	}
}

// point puts the cursor on a frame, or at the given time if there is none.
func (w *window) point(f stats.Frame, otherwise time.Duration) {
	w.cursor = &otherwise
	if f.Time > 0 {
		w.cursor = &f.At
	}
}

// pan moves the cursor by columns. The window follows once the cursor is past its middle.
func (m *model) pan(by int) {
	t, w := &m.state.Timeline, &m.window
	end := t.Latest()
	if w.cursor == nil {
		if by > 0 {
			return
		}
		w.cursor, by = &end, by+1
	}
	if w.zoom != singleFrames {
		w.cursor = new(min(max(*w.cursor+time.Duration(by)*w.step(t, m.columns()), 1), end))
		return
	}
	before, after := t.Around(*w.cursor, max(by, 1-by))
	if by > 0 && len(after) > 0 {
		w.cursor = &after[len(after)-1].At
	} else if by <= 0 && len(before) > 0 {
		w.cursor = &before[0].At
	}
}

// jumpToHitch starts from the first hitch for n and from the last for N, and wraps round.
func (m *model) jumpToHitch(pressed string) tea.Cmd {
	const beyond = 1000 * time.Hour
	t, dir := &m.state.Timeline, towards(pressed, "N")
	starts := []time.Duration{-beyond * time.Duration(dir)}
	if m.window.cursor != nil {
		starts = append([]time.Duration{*m.window.cursor}, starts...)
	}
	for _, from := range starts {
		if f, found := t.NextHitch(from, dir); found {
			m.window.cursor = &f.At
			if m.tab != overviewTab {
				m.tab = timelineTab
			}
			return nil
		}
	}
	return m.say("No hitch so far.", grid.Good)
}
