package dashboard

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"
	"time"

	"frametop/stats/cost"
	"frametop/stats/frames"
	"frametop/stats/result"
	"frametop/stats/series"
	"frametop/stats/summary"
	"frametop/stats/timeline"
	"frametop/ui/grid"
	"frametop/ui/plain"
	"frametop/ui/plot"
)

// segment is a part of the run between two markers, or the whole of it.
type segment struct {
	name      string
	from, to  time.Duration
	settled   bool // all its frames were in when it was counted
	key       cacheKey
	metrics   *frames.Metrics // nil without frames
	basis     frames.Basis
	extra     plot.Extra
	isLeftOut bool

	// These are for the line on what changed.
	hitches int
	cost    *cost.Frame
	powerW  *float64
}

// shownSegments returns the segment of the cursor or of now, and the one before it that is play.
// Without markers, shown is the whole run and has no name.
func (m *model) shownSegments() (shown, before segment) {
	markers := m.state.Timeline.Markers
	if m.wholeRun || len(markers) == 0 {
		shown.metrics, shown.basis = m.state.Summary.Best()
		shown.extra = plot.ExtraIn(&m.state.Summary)
		return shown, before
	}
	at := m.cursorOrNow()
	current := sort.Search(len(markers), func(i int) bool { return markers[i].From > at })
	m.shownSegment = m.countSegment(current, m.shownSegment)
	m.shownSegment.extra = plot.ExtraBetween(&m.state.Summary, m.shownSegment.from, m.shownSegment.to)
	if m.isLeftOut(current) {
		m.shownSegment.isLeftOut = true
		return m.shownSegment, before
	}
	previous := current - 1
	for m.isLeftOut(previous) {
		previous--
	}
	m.segmentBefore = m.countSegment(previous, m.segmentBefore)
	// A short advert is one very long frame, which would pass for a change in the game.
	extraBefore := plot.ExtraBetween(&m.state.Summary, m.segmentBefore.from, m.segmentBefore.to)
	if m.shownSegment.extra == plot.WithAway || extraBefore == plot.WithAway {
		return m.shownSegment, before
	}
	return m.shownSegment, m.segmentBefore
}

// isLeftOut reports whether segment n is a scene that is not play, such as a load.
func (m *model) isLeftOut(n int) bool {
	if n < 1 {
		return false
	}
	name := m.state.Timeline.Markers[n-1].Text
	return slices.ContainsFunc(m.state.Summary.LeftOut(), func(l summary.LeftOut) bool { return l.Name == name })
}

// countSegment returns segment n, where 0 is the time before the first marker. It reuses the previous count if that is still good.
func (m *model) countSegment(n int, previous segment) segment {
	if n < 0 {
		return segment{}
	}
	t := &m.state.Timeline
	s := segment{name: timeline.FirstSegment, to: t.Latest(), key: m.cacheKey(0)}
	if n > 0 {
		s.name = t.Markers[n-1].Text
		s.from = t.Markers[n-1].From
	}
	if n < len(t.Markers) {
		s.to = t.Markers[n].From
	}
	if s.to <= 0 {
		return segment{}
	}

	// A long segment is counted again only once it has grown by a hundredth, so that a redraw costs the same all night.
	length := s.to - s.from
	isSame := previous.from == s.from && previous.key == s.key
	barelyGrew := (s.to - previous.to).Abs() < length/100
	isFinal := previous.settled && s.to == previous.to
	if isSame && (isFinal || length > cachedFrom && barelyGrew) {
		previous.name = s.name
		previous.isLeftOut = false
		return previous
	}
	s.settled = s.to < t.Latest()-result.SettleTime
	s.metrics, s.basis = t.FiguresBetween(s.from, s.to).Best()
	if m.showsChange() {
		s.hitches = t.FeltBetween(s.from, s.to)
		s.cost = t.Threads.FrameCostBetween(s.from, s.to, t.HeadroomFPS())
		s.powerW = t.Readings.Track(series.Power).Mean(s.from, s.to)
	}
	return s
}

// card is a small box with one figure of the frame times.
type card struct {
	title      string
	percentile bool
	of         func(*frames.Metrics) (ms, fps *float64)
}

var (
	averageCard = card{title: "Average", of: func(m *frames.Metrics) (ms, fps *float64) { return &m.AvgMs, &m.AvgFPS }}
	p90Card     = card{title: "P90", percentile: true, of: func(m *frames.Metrics) (ms, fps *float64) { return m.P90Ms, m.P90FPS }}
	p99Card     = card{title: "P99", percentile: true, of: func(m *frames.Metrics) (ms, fps *float64) { return m.P99Ms, m.P99FPS }}
)

// cardsThatFit says which cards are shown if there is room for so many.
var cardsThatFit = [...][]card{
	1: {p99Card},
	2: {averageCard, p99Card},
	3: {averageCard, p90Card, p99Card},
}

// firstThatFits returns the first text that fits into a width, or else the last.
func firstThatFits(width int, texts ...string) (text string) {
	for _, text = range texts {
		if grid.Width(text) <= width {
			break
		}
	}
	return text
}

// read words a card's figure as a rate and as a frame time.
func (m *model) read(f card, s segment) (rate, length string, style grid.Style) {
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
	sum := &m.state.Summary
	shade := plot.FigureShade(sum, s.extra, plot.TimeShade(sum, s.metrics, *ms))
	if s.isLeftOut {
		shade = plot.LeftOut
	}
	return plain.Or("%.1f FPS", fps), plain.FrameTime(ms, s.basis, 1), shadeStyle(shade)
}

// change says how the frame time moved from one segment to the next, so ▲ is worse.
func (f card) change(now, before segment) (string, grid.Style) {
	if now.metrics == nil || before.metrics == nil || f.percentile && now.basis != before.basis {
		return "", grid.Dim
	}
	to, _ := f.of(now.metrics)
	from, _ := f.of(before.metrics)
	switch {
	case to == nil || from == nil || isSameTime(*from, *to):
		return "", grid.Dim
	case *to > *from:
		return fmt.Sprintf("▲ %.1f ms", *to-*from), grid.Red
	}
	return fmt.Sprintf("▼ %.1f ms", *from-*to), grid.Good
}

func isSameTime(fromMs, toMs float64) bool {
	const sameWithinShare = 0.02
	return math.Abs(toMs-fromMs) < sameWithinShare*fromMs
}

// These shorten a bucket's range for a narrow card.
var (
	shortWords = strings.NewReplacer("about ", "~", " to ", "–", " or more", "+")
	noSpaces   = strings.NewReplacer(" to ", "–", " ms", "ms")
)

// drawFigures draws a number of cards side by side.
func (m *model) drawFigures(a grid.Area, cards int) {
	shown, before := m.shownSegments()
	for i, f := range cardsThatFit[cards] {
		inside := a.Sub(i*a.W/cards, 0, a.W/cards, a.H).Box(f.title)
		inside.W++ // the narrowest need their right margin
		rate, length, style := m.read(f, shown)
		pitch := (inside.H + 1) / 3
		inside.Text(0, 0, rate, style)
		inside.Text(0, pitch, firstThatFits(inside.W, length, shortWords.Replace(length), noSpaces.Replace(length)), grid.Normal)
		change, style := f.change(shown, before)
		inside.Text(0, 2*pitch, firstThatFits(inside.W, change, strings.TrimSuffix(change, " ms")), style)
	}
	if cards > 0 {
		a.Sub(1, a.H-1, a.W-2, 1).Text(0, 0, " "+firstThatFits(a.W-4, figuresCaptions(shown, before)...)+" ", grid.Dim)
	}
}

// figuresCaptions say what the cards are of, ever more briefly.
func figuresCaptions(shown, before segment) []string {
	extra := string(shown.extra)
	against := shown.name + " against " + before.name
	switch {
	case shown.isLeftOut:
		return []string{plain.Join(shown.name, "not play", "a: whole run"), plain.Join(shown.name, "not play"), "not play"}
	case shown.name == "" && extra != "":
		return []string{plain.Join("whole run", extra), extra}
	case shown.name == "":
		return []string{plain.Join("whole run", string(shown.basis)), "whole run", "all"}
	case extra != "" && before.name != "":
		return []string{plain.Join(against, extra), plain.Join(shown.name, extra), extra}
	case extra != "":
		return []string{plain.Join(shown.name, extra), extra}
	case before.name != "":
		return []string{against + " · a: whole run", against + " · a: all", against, shown.name}
	}
	return []string{shown.name + " · a: whole run", shown.name}
}
