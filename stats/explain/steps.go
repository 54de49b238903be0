package explain

import (
	"math"
	"sort"
	"time"

	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/internal/span"
	"frametop/stats/sample"
	"frametop/stats/units"
)

// The phone samples the counters of the main and the render thread every few frames. This file finds how far they rose in a hitch.

// stepPoint is one such sample: how long the two threads have run and waited so far.
type stepPoint struct {
	at           time.Duration
	main, render sample.ThreadTimes
}

func (p stepPoint) after(step sample.Step) stepPoint {
	p.at += step.Length
	p.main.Ran += step.Main.Ran
	p.main.Waited += step.Main.Waited
	p.render.Ran += step.Render.Ran
	p.render.Waited += step.Render.Waited
	return p
}

// stepPoints returns the unbroken series of samples that holds a time, up to reach on either side, and whose samples they are.
// It returns nil if there is no such series.
func (l Log) stepPoints(held span.Span, reach time.Duration) ([]stepPoint, *watchedThreads) {
	var points []stepPoint
	var threads *watchedThreads
	for i := l.indexAfter(held.From - reach); i < len(l.readings) && l.readings[i].from < held.To+reach; i++ {
		r := &l.readings[i]
		if len(points) > 0 {
			end := points[len(points)-1].at
			broken := r.watched == nil || *r.watched != *threads || r.stepsFrom != end
			if broken && end >= held.To {
				break
			}
			if broken {
				points = points[:0]
			}
		}
		if r.watched == nil {
			continue
		}
		if len(points) == 0 {
			points = append(points, stepPoint{at: r.stepsFrom})
			threads = r.watched
		}
		for step := range r.steps.All() {
			points = append(points, points[len(points)-1].after(step))
		}
	}
	if len(points) == 0 || points[0].at > held.From || points[len(points)-1].at < held.To {
		return nil, nil
	}
	return points, threads
}

// stepInterval is the time between two samples.
type stepInterval struct{ first, last *stepPoint }

func (i stepInterval) span() span.Span { return span.Of(i.first.at, i.last.at) }

// intervalAround is the shortest interval that holds a time. The points must reach that far.
func intervalAround(points []stepPoint, held span.Span) stepInterval {
	first := sort.Search(len(points), func(i int) bool { return points[i].at > held.From }) - 1
	last := sort.Search(len(points), func(i int) bool { return points[i].at >= held.To })
	return stepInterval{first: &points[first], last: &points[last]}
}

// calmIntervals cuts the points into intervals of up to a length, and returns those that touch no hitch.
func calmIntervals(points []stepPoint, length time.Duration, hitches span.Set) []stepInterval {
	calm := make([]stepInterval, 0, len(points))
	for first := 0; first+1 < len(points); {
		last := first + 1
		for last+1 < len(points) && points[last+1].at-points[first].at <= length {
			last++
		}
		interval := stepInterval{first: &points[first], last: &points[last]}
		if len(hitches.Touching(interval.span())) == 0 {
			calm = append(calm, interval)
		}
		first = last
	}
	return calm
}

// rise is how one counter moved during a hitch.
type rise struct {
	extra    time.Duration // beyond the usual
	noise    time.Duration // how large extra may be by chance
	perFrame time.Duration // what is usual for one frame
}

// threadRises is how the counters of one thread moved.
type threadRises struct {
	tid         int32
	name        string
	ran, waited rise
}

// stepComparison sets the interval that holds a hitch against calm ones.
type stepComparison struct {
	hitch stepInterval
	calm  []stepInterval
	// onPace is the part of the hitch's interval in which frames came at their pace. The calm intervals are scaled to it.
	onPace time.Duration
	pace   time.Duration
}

// within keeps the calm intervals that are at most so far from the hitch's.
func (c stepComparison) within(reach time.Duration) stepComparison {
	c.calm = coll.Without(c.calm, func(i stepInterval) bool {
		return i.last.at < c.hitch.first.at-reach || i.first.at > c.hitch.last.at+reach
	})
	return c
}

// risesOfBoth has the main thread first.
func (c stepComparison) risesOfBoth(watched *watchedThreads) []threadRises {
	rises := []threadRises{c.risesOf(watched.main, func(p *stepPoint) sample.ThreadTimes { return p.main })}
	if watched.render.TID != watched.main.TID {
		rises = append(rises, c.risesOf(watched.render, func(p *stepPoint) sample.ThreadTimes { return p.render }))
	}
	return rises
}

// risesOf compares the counters of the thread that times picks from a sample.
func (c stepComparison) risesOf(thread sample.WatchedThread, times func(*stepPoint) sample.ThreadTimes) threadRises {
	return threadRises{
		tid:    thread.TID,
		name:   cause.ThreadLabel(thread.Name, thread.TID),
		ran:    c.riseOf(func(p *stepPoint) time.Duration { return times(p).Ran }),
		waited: c.riseOf(func(p *stepPoint) time.Duration { return times(p).Waited }),
	}
}

func (c stepComparison) riseOf(counter func(*stepPoint) time.Duration) rise {
	const (
		deviations = 3                    // so many times the median deviation is no chance
		leastNoise = 3 * time.Millisecond // the counters move only at the kernel's ticks
	)
	values := make([]time.Duration, len(c.calm))
	for i, calm := range c.calm {
		values[i] = scaled(counter(calm.last)-counter(calm.first), c.onPace, calm.span().Length())
	}
	usual := coll.MedianInPlace(values)
	for i := range values {
		values[i] = (values[i] - usual).Abs()
	}
	return rise{
		extra:    counter(c.hitch.last) - counter(c.hitch.first) - usual,
		noise:    max(deviations*coll.MedianInPlace(values), leastNoise),
		perFrame: scaled(usual, c.pace, c.onPace),
	}
}

// scaled is d*to/from, which would overflow in whole nanoseconds.
func scaled(d, to, from time.Duration) time.Duration {
	return time.Duration(math.Round(float64(d) * float64(to) / float64(from)))
}

// states estimates how the thread spent a frame of that length.
func (t threadRises) states(length time.Duration) cause.StateTimes {
	lengthMs := units.Millis(length)
	runningMs := min(max(units.Millis(t.ran.extra+t.ran.perFrame), 0), lengthMs)
	readyMs := min(max(units.Millis(t.waited.extra+t.waited.perFrame), 0), lengthMs-runningMs)
	return cause.StateTimes{
		Name:      t.name,
		RunningMs: units.Round(runningMs, 1),
		ReadyMs:   units.Round(readyMs, 1),
		AsleepMs:  units.Round(lengthMs-runningMs-readyMs, 1),
	}
}
