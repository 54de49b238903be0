package trace

import (
	"slices"
	"time"

	"frametop/stats/coll"
	"frametop/stats/internal/span"
)

// A rest is a time in which an app asked for no frame, since nothing on the screen changed. It is no frame time.
// All here needs ownFrames.

// idleBefore is the time from the app's last work until it asked for the frame that ends an interval. From is 0 if that is not known.
func (l *followed) idleBefore(i int) span.Span {
	return span.Of(l.presented[i-1].frame.End, l.presented[i].frame.requested())
}

// usualFrame is what an app's frames are usually like.
type usualFrame struct {
	interval time.Duration
	latency  *time.Duration // from being asked for to being shown; nil if no frame was on time
}

func (l *followed) usualFrame() usualFrame {
	var intervals, latencies []time.Duration
	for i := 1; i < len(l.presented); i++ {
		intervals = append(intervals, l.interval(i).Length())
		if p := l.presented[i]; p.frame.Jank == jankNone {
			latencies = append(latencies, p.at-p.frame.requested())
		}
	}
	usual := usualFrame{interval: coll.MedianInPlace(intervals)}
	if len(latencies) > 0 {
		usual.latency = new(coll.MedianInPlace(latencies))
	}
	return usual
}

// findRests marks the intervals in which the app sat idle.
func (l *followed) findRests() {
	var droppedStarts []time.Duration
	for _, f := range l.frames {
		if f.Present == presentDropped {
			droppedStarts = append(droppedStarts, f.Start)
		}
	}
	slices.Sort(droppedStarts)

	usual := l.usualFrame()
	for i := 1; i < len(l.presented); i++ {
		// A dropped frame is work too, though nothing shows for it.
		next, _ := slices.BinarySearch(droppedStarts, l.presented[i-1].frame.Start)
		droppedOne := next < len(droppedStarts) && droppedStarts[next] < l.presented[i].frame.Start
		if !droppedOne && l.satIdle(i, usual) {
			l.presented[i].rest = l.restIn(i, usual)
		}
	}
}

// satIdle reports whether the app chose to wait before the frame that ends an interval.
func (l *followed) satIdle(i int, usual usualFrame) bool {
	const surelyIdle = 200 * time.Millisecond
	idle, period := l.idleBefore(i), l.period(i)
	if idle.From == 0 || idle.Length() <= period {
		return false
	}
	f := l.presented[i].frame
	// A quick frame that Android blames on the app must have started late, though the trace does not say when it was due.
	quickButBlamed := f.Due == 0 && f.Jank.blamesApp() && f.End-f.Start <= period
	startedLate := f.Expired || quickButBlamed
	steadyLowRate := idle.Length() < surelyIdle && l.interval(i).Length() < usual.interval*3/2
	return !startedLate && !steadyLowRate
}

// restIn is the rest in an interval in which the app sat idle. If the frame after it was late, that much stays a frame.
func (l *followed) restIn(i int, usual usualFrame) time.Duration {
	p := l.presented[i]
	length := l.interval(i).Length()
	period := l.period(i)
	if !p.frame.Jank.janky() {
		return length
	}
	usualLatency := 2 * period
	if usual.latency != nil {
		usualLatency = *usual.latency
	}
	late := max(p.at-p.frame.requested()-usualLatency, 0).Round(period)
	if rest := length - period - late; rest >= period/2 {
		return rest
	}
	return 0
}

// checkRests takes back a rest in which the app was too busy to ask for a frame. That takes a pass over the slices.
func (a *analysis) checkRests() error {
	const noticeable = 50 * time.Millisecond
	l := a.layer
	rests := l.longest(func(i int) time.Duration { return l.presented[i].rest - noticeable })
	if len(rests) == 0 || len(a.pids) == 0 {
		return nil
	}
	mainThread := a.pids[0]
	idle := coll.Map(rests, l.idleBefore)
	tree := newSliceTree(nil, idle)
	if err := a.read.Slices(mainThread, tree); err != nil {
		return err
	}
	// A game that draws into a TextureView has surface frames, but no rests at all.
	if a.hasEngine() {
		for i := range l.presented {
			l.presented[i].rest = 0
		}
	}
	for n, i := range rests {
		for _, slice := range tree.longestIn(n) {
			if slice.thread == mainThread && slice.outer > idle[n].Length()/2 {
				l.presented[i].rest = 0
			}
		}
	}
	return nil
}
