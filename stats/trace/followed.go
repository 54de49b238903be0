package trace

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"frametop/stats/internal/span"
	"frametop/stats/sample"
)

// followed is what a trace has of the layer that is followed. All its times are on the trace's clock.
type followed struct {
	*Trace
	name   string
	frames []Frame // the layer's, or the display's
	// presented are the frames that reached the display. Interval i is the time from presented[i-1] to presented[i].
	presented []presentation
	// ownFrames is false where the display's frames, or those of a live run, stand in for the app's.
	ownFrames bool

	displayTimes []time.Duration // when the display presented a frame
	periods      []periodIndex   // at each of those

	start, end time.Duration  // of the run
	events     []sample.Event // the warnings and failures for its session
}

// presentation is a frame that reached the display.
type presentation struct {
	at    time.Duration
	frame *Frame // the app's, or nil without ownFrames
	// rest is the part of the interval before it in which the app sat idle.
	rest time.Duration
	// drift is by how much a live run placed it later than the run's start suggests.
	drift time.Duration
}

// displayName stands for the layer's name where the frames are the whole display's.
const displayName = "display"

// traceSlack is how far a trace's frames may lie from its own start and end without that meaning anything.
const traceSlack = time.Second

// follow takes the chosen layer, which may be nil, and the times at which the display presented.
func (t *Trace) follow(chosen *Layer, displayTimes []time.Duration) *followed {
	l := &followed{Trace: t, name: displayName, frames: t.Display, displayTimes: displayTimes, periods: inferPeriods(displayTimes)}
	for _, text := range t.Warnings {
		l.warn(text)
	}
	for _, text := range t.Failures {
		l.fail(text)
	}
	l.start, l.end = t.runBounds(displayTimes)
	if chosen != nil {
		l.name = chosen.Name
		l.frames = chosen.Frames
		l.presented = l.presentationsOf(chosen.Frames)
	}
	l.ownFrames = len(l.presented) >= 2
	if l.ownFrames {
		l.findRests()
		return l
	}
	l.presented = l.presentationsOf(t.Display)
	for i := range l.presented {
		l.presented[i].frame = nil
	}
	return l
}

// runBounds goes by the display's first and last frame, unless the trace is known to reach further.
func (t *Trace) runBounds(displayTimes []time.Duration) (start, end time.Duration) {
	last := len(displayTimes) - 1
	// SurfaceFlinger hands over its last frames when tracing starts, however old they are.
	first, _ := slices.BinarySearch(displayTimes, t.Began-traceSlack)
	start = displayTimes[min(first, last)]
	if t.Began > 0 && start > t.Began+traceSlack {
		start = t.Began
	}
	end = displayTimes[last]
	if t.Ended > end+traceSlack {
		end = t.Ended
	}
	for _, h := range t.Holes {
		start = min(start, h.From)
		end = max(end, h.To)
	}
	// A saved trace of a ring buffer may have lost the start of the live run, and then keeps its own.
	holdsLiveStart := t.RunBegan > max(start-traceSlack, 0) && t.RunBegan < end
	if t.Beside != nil || holdsLiveStart {
		start = t.RunBegan
	}
	return start, end
}

func (l *followed) warn(text string) { l.events = append(l.events, sample.Warning(text)) }

func (l *followed) fail(text string) {
	l.events = append(l.events, sample.Event{Kind: sample.EventFailure, Text: text})
}

// presentationsOf returns those of the frames that were shown in the run, in order of time, and one for each time.
func (l *followed) presentationsOf(frames []Frame) []presentation {
	list := make([]presentation, 0, len(frames))
	for n := range frames {
		f := &frames[n]
		i, found := l.displayFrame(f.Token)
		if !found || f.Present == presentDropped {
			continue
		}
		if display := &l.Display[i]; display.ended() && display.End >= l.start {
			list = append(list, presentation{at: display.End, frame: f})
		}
	}
	slices.SortStableFunc(list, func(a, b presentation) int { return cmp.Compare(a.at, b.at) })
	return slices.CompactFunc(list, func(a, b presentation) bool { return a.at == b.at })
}

func (l *followed) interval(i int) span.Span { return span.Of(l.presented[i-1].at, l.presented[i].at) }

// frameTime is the length of an interval without its rest.
func (l *followed) frameTime(i int) time.Duration {
	return l.interval(i).Length() - l.presented[i].rest
}

// runTime is the end of an interval on the run's clock.
func (l *followed) runTime(i int) time.Duration {
	return l.presented[i].at - l.start + l.presented[i].drift
}

// period is the display's refresh period at the end of an interval.
func (l *followed) period(i int) time.Duration { return l.periodAt(l.presented[i].at) }

func (l *followed) periodAt(at time.Duration) time.Duration {
	i, _ := slices.BinarySearch(l.displayTimes, at)
	return usualPeriods[l.periods[min(i, len(l.periods)-1)]]
}

// inHole reports whether Perfetto lost frames during an interval.
func (l *followed) inHole(i int) bool {
	interval := l.interval(i)
	next := sort.Search(len(l.Holes), func(n int) bool { return l.Holes[n].To > interval.From })
	return next < len(l.Holes) && l.Holes[next].From < interval.To
}

// mostSearched bounds the hitches, and the rests, that a trace is searched for.
const mostSearched = 200

// longest returns the intervals with the greatest lengths, in order of time. It leaves out those whose length is not above 0.
func (l *followed) longest(length func(i int) time.Duration) []int {
	var intervals []int
	for i := 1; i < len(l.presented); i++ {
		if length(i) > 0 && !l.inHole(i) {
			intervals = append(intervals, i)
		}
	}
	slices.SortStableFunc(intervals, func(a, b int) int { return cmp.Compare(length(b), length(a)) })
	intervals = intervals[:min(len(intervals), mostSearched)]
	slices.Sort(intervals)
	return intervals
}

// workTime is when the app worked on the frame that ends an interval.
func (l *followed) workTime(i int) span.Span {
	const workAhead = 2 // refreshes: without its own frames, a game's work is known only to begin a little before the interval
	interval := l.interval(i)
	if !l.ownFrames {
		return span.Of(interval.From-workAhead*l.period(i), interval.To)
	}
	done := cmp.Or(l.presented[i].frame.End, interval.To)
	idle := l.idleBefore(i)
	if l.presented[i].rest > 0 || idle.From == 0 {
		return span.Of(idle.To, done)
	}
	return span.Of(idle.From, max(idle.From, done))
}
