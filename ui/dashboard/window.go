package dashboard

import (
	"math"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"frametop/stats/timeline"
	"frametop/ui/grid"
	"frametop/ui/plain"
)

// zoom is an index into spans. The first shows single frames, and the one past the last shows the whole run.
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
	held   *time.Duration // after a click: the end of the view, which must not slip from under the mouse
	shows  measure
}

// measure is what the timeline draws.
type measure int

const (
	byZoom measure = iota
	worstFrames
	frameRate
)

// showsFPS reports whether the timeline draws the rate. By default it does once columns are so long that nearly each has a bad frame.
func (w window) showsFPS(b *bars) bool {
	return w.shows == frameRate || w.shows == byZoom && b.step >= 3*time.Second
}

// bars is a window cut into columns.
type bars struct {
	frames []timeline.Frame
	ends   []time.Duration // when each column ends; ascending
	from   time.Duration
	step   time.Duration // 0 for single frames
	cursor int           // -1 without one
}

// column returns the column that holds a time, which may lie outside the window.
func (b *bars) column(at time.Duration) int {
	if at <= b.from {
		return -1
	}
	i, _ := slices.BinarySearch(b.ends, at)
	return i
}

// start is the time at which a column begins.
func (b *bars) start(column int) time.Duration {
	if column == 0 {
		return b.from
	}
	return b.ends[column-1]
}

// step is the length of each of n columns.
func (w window) step(t *timeline.Timeline, n int) time.Duration {
	span := max(t.Latest()*51/50, spans[1])
	if w.zoom != wholeRun {
		span = spans[w.zoom]
	} else if span > cachedFrom { // It grows in jumps of 1%, so that cached columns stay valid between them.
		span = time.Duration(math.Pow(1.01, math.Ceil(math.Log(float64(span))/math.Log(1.01))))
	}
	return span/time.Duration(n) + 1
}

// cursorOrNow is the cursor's time, or the end of the run if there is no cursor.
func (m *model) cursorOrNow() time.Duration {
	if m.window.cursor != nil {
		return *m.window.cursor
	}
	return m.state.Timeline.Latest()
}

// cut divides the window into the columns of the open tab's chart.
func (m *model) cut() (b bars) {
	n := m.columns()
	if m.window.zoom == singleFrames {
		b = m.cutIntoFrames(n)
	} else {
		b = m.cutIntoSteps(n)
	}
	b.cursor = -1
	if m.window.cursor != nil {
		b.cursor = min(max(b.column(*m.window.cursor), 0), n-1)
	}
	return b
}

// cutIntoFrames gives each of n columns one frame, with the cursor in the middle where it can be.
func (m *model) cutIntoFrames(n int) bars {
	before, after := m.state.Timeline.Around(m.cursorOrNow(), n)
	roomAfter := max(n/2, n-len(before))
	after = after[:min(len(after), roomAfter)]
	before = before[max(0, len(before)+len(after)-n):]
	shown := append(before, after...) //nolint:gocritic // before is not used again

	b := bars{frames: make([]timeline.Frame, n), ends: make([]time.Duration, n)}
	if len(shown) > 0 {
		b.from = shown[0].Span().From
	}
	copy(b.frames[n-len(shown):], shown)
	for i, f := range b.frames {
		b.ends[i] = max(f.At, b.from)
	}
	return b
}

// cutIntoSteps gives each of n columns the same length of time.
func (m *model) cutIntoSteps(n int) bars {
	t := &m.state.Timeline
	step := m.window.step(t, n)
	// Columns keep to a fixed grid in time, so that bars scroll rather than shimmer.
	end := (m.window.end(t.Latest(), step, n) + step - 1).Truncate(step)

	b := bars{from: end - time.Duration(n)*step, step: step, ends: make([]time.Duration, n)}
	for i := range b.ends {
		b.ends[i] = b.from + time.Duration(i+1)*step
	}
	b.frames = m.columnCache.frames.get(m.cacheKey(step), &b, t.Latest(), t.PlayColumns)
	return b
}

// end is the time at the right edge of n columns. It keeps the cursor in the middle, as far as the run's start and end allow.
func (w window) end(latest, step time.Duration, n int) time.Duration {
	switch {
	case w.cursor == nil || w.zoom == wholeRun:
		return latest
	case w.held != nil:
		return *w.held
	}
	centred := *w.cursor + step*time.Duration(n/2)
	return min(max(centred, step*time.Duration(n)), latest)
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

// zoom moves one step in or out. Beyond the default, it skips the spans that are longer than the run.
func (m *model) zoom(pressed string) {
	useful := func(z zoom) bool { return z <= defaultZoom || z == wholeRun || spans[z] < m.state.Timeline.End }
	step := zoom(towards(pressed, "+", "=", "up"))
	if w := &m.window; w.cursor != nil { // stay on the frame that the cursor reads out
		b := m.cut()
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
func (w *window) point(f timeline.Frame, otherwise time.Duration) {
	w.held = nil
	w.cursor = &otherwise
	if f.Time > 0 {
		w.cursor = &f.At
	}
}

// pan moves the cursor by columns. The window follows once the cursor is past its middle.
func (m *model) pan(by int) {
	t := &m.state.Timeline
	w := &m.window
	end := t.Latest()
	w.held = nil
	if w.cursor == nil {
		if by > 0 {
			return
		}
		// The first step to the left only brings up the cursor.
		w.cursor = &end
		by++
	}
	if w.zoom != singleFrames {
		moved := *w.cursor + time.Duration(by)*w.step(t, m.columns())
		w.cursor = new(min(max(moved, 1), end))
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
	dir := towards(pressed, "N")
	starts := []time.Duration{-beyond * time.Duration(dir)}
	if m.window.cursor != nil {
		// A column shows only its worst frame, so another hitch in the same one would look like no move.
		b := m.cut()
		edge := b.ends[b.cursor]
		if dir == timeline.Earlier {
			edge = b.start(b.cursor) + 1
		}
		starts = append([]time.Duration{edge}, starts...)
	}
	for _, from := range starts {
		if f, found := m.state.Timeline.NextHitch(from, dir); found {
			m.showFrame(f)
			return nil
		}
	}
	return m.say("No hitch so far.", grid.Good)
}

// showFrame puts the cursor on a frame, in a tab that has one.
func (m *model) showFrame(f timeline.Frame) {
	m.window.point(f, f.At)
	if !m.tab.hasCursor() {
		m.tab = timelineTab
	}
}

func (m *model) switchMeasure(string) {
	if m.window.showsFPS(new(m.cut())) {
		m.window.shows = worstFrames
	} else {
		m.window.shows = frameRate
	}
	if m.tab != overviewTab {
		m.tab = timelineTab
	}
}
