// Package explain says why frames were slow, from the threads, the GPU and the clocks at the time.
// A wrong cause is worse than none, so each rule leaves room for "unknown". docs/causes.md gives the reasoning.
package explain

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"time"

	"frametop/stats/cause"
	"frametop/stats/engine"
	"frametop/stats/sample"
	"frametop/stats/series"
	"frametop/stats/units"
)

// Log holds a run's Loads compactly. It only ever grows at its end, so a copy never changes. The zero value is empty.
type Log struct {
	samples []reading
	works   []sample.Work
}

type reading struct {
	from, to           time.Duration
	doubtMs, elapsedMs float32
	cpuMs, faults      float32
	threads            []use
	watched            *watched // it is shared while the threads stay the same
	steps              sample.Steps
	stepsFrom          time.Duration
}

type watched struct {
	tids  [2]int32
	names [2]string
}

// use is kept small, since a long run has several for each second.
type use struct {
	*thread
	ranMs                 uint16
	waitedMs              int16 // -1 if it was not read
	clock, cluster, limit uint8
}

type thread struct {
	tid  int32
	name string
	role engine.Role
}

// share is of one core. Ticks are coarse, and can add up to a little more.
func (s *reading) share(u use) float64 {
	return min(1, float64(u.ranMs)/float64(s.elapsedMs))
}

// Add takes a Load whose times count from origin.
func (l *Log) Add(load *sample.Load, origin time.Duration) {
	s := reading{
		from: load.From - origin, to: load.To - origin, doubtMs: float32(units.Millis(load.Doubt)), elapsedMs: float32(units.Millis(load.Elapsed)),
		cpuMs: float32(units.Millis(load.CPU)), faults: float32(load.Faults), threads: make([]use, min(len(load.Threads), sample.MaxThreads)),
	}
	if n := len(l.samples); n > 0 {
		s.from = max(s.from, l.samples[n-1].to)
	}
	if s.to <= max(s.from, 0) || s.elapsedMs <= 0 {
		return
	}
	for i := range s.threads {
		t := load.Threads[i]
		s.threads[i] = use{l.thread(t.TID, t.Name), uint16(min(t.CPU.Milliseconds(), math.MaxUint16)), -1, t.Clock, t.Cluster, t.Limit} //nolint:gosec // it is bounded right here
		if t.HasWaited {
			s.threads[i].waitedMs = int16(min(t.Waited.Milliseconds(), math.MaxInt16)) //nolint:gosec // likewise
		}
	}
	if w := load.Watched; w != nil {
		s.watched, s.steps, s.stepsFrom = &watched{[2]int32{w.Main.TID, w.Render.TID}, [2]string{w.Main.Name, w.Render.Name}}, w.Steps, w.From-origin
		if n := len(l.samples); n > 0 && l.samples[n-1].watched != nil && *l.samples[n-1].watched == *s.watched {
			s.watched = l.samples[n-1].watched
		}
	}
	l.samples = append(l.samples, s)
}

// thread shares a thread with the previous reading.
func (l *Log) thread(tid int32, name string) *thread {
	if n := len(l.samples); n > 0 {
		for _, u := range l.samples[n-1].threads {
			if u.tid == tid && u.name == name {
				return u.thread
			}
		}
	}
	return &thread{tid, name, engine.RoleOf(name)}
}

// AddWork takes a line of the game's log, whose time counts from origin.
func (l *Log) AddWork(w sample.Work, origin time.Duration) {
	const most = 100_000
	if w.End -= origin; w.End > 0 && len(l.works) < most {
		if n := len(l.works); n > 0 {
			w.End = max(w.End, l.works[n-1].End)
		}
		l.works = append(l.works, w)
	}
}

// Clone returns a log that further Loads of either leave alone.
func (l Log) Clone() Log { return Log{slices.Clip(l.samples), slices.Clip(l.works)} }

// Empty reports whether the game's threads were never read.
func (l Log) Empty() bool { return len(l.samples) == 0 }

// after is the index of the first sample that ends after a time.
func (l Log) after(at time.Duration) int {
	return sort.Search(len(l.samples), func(i int) bool { return l.samples[i].to > at })
}

// Busiest returns up to n threads by their mean between two times, or nil if none were read then.
func (l Log) Busiest(from, to time.Duration, n int) (out []cause.Thread) {
	type key struct {
		name string
		tid  int32
	}
	index, elapsed := map[key]int{}, 0.0
	for i := l.after(from); i < len(l.samples) && l.samples[i].from <= to; i++ {
		s := &l.samples[i]
		elapsed += float64(s.elapsedMs)
		for _, u := range s.threads {
			at, known := index[key{u.name, u.tid}]
			if !known {
				at, index[key{u.name, u.tid}] = len(out), len(out)
				out = append(out, cause.Thread{Name: u.name, TID: u.tid})
			}
			t, percent := &out[at], 100*s.share(u)
			t.MeanPercent, t.MaxPercent = t.MeanPercent+percent*float64(s.elapsedMs), max(t.MaxPercent, percent)
		}
	}
	slices.SortStableFunc(out, func(a, b cause.Thread) int { return cmp.Compare(b.MeanPercent, a.MeanPercent) })
	out = slices.Clone(out[:min(len(out), n)])
	for i := range out {
		out[i].MeanPercent, out[i].MaxPercent = units.Round(out[i].MeanPercent/elapsed, 1), units.Round(out[i].MaxPercent, 1)
	}
	return out
}

// BusiestAt is Busiest for the one reading that holds a time, or the last if the time is just after it.
func (l Log) BusiestAt(at time.Duration, n int) []cause.Thread {
	const lately = 3 * time.Second
	if last := len(l.samples) - 1; last >= 0 && at >= l.samples[last].to && at < l.samples[last].to+lately {
		at = l.samples[last].to - 1
	}
	return l.Busiest(at, at, n)
}

// FrameSum sums up the frames that end within a time.
type FrameSum struct {
	Count, Ms       float64 // a poll counts by its share of the time
	Spikes, SpikeMs float64 // those among them
	UsualMs         float64
	Period          time.Duration // of the display
}

// Fences says how long after being queued the GPU had finished frames: timestats' post2acquire.
type Fences struct{ MeanMs, WorstMs float64 }

// Inputs are all that the rules go by.
type Inputs struct {
	Log       Log
	Readings  *series.Store
	TargetFPS float64
	Frames    func(from, to time.Duration) FrameSum
	// Scene is when the scene of a time began.
	Scene func(at time.Duration) time.Duration
	// LongFrames are the frames between two times that are longer than a limit.
	LongFrames func(from, to, over time.Duration) []LongFrame
	NextFrame  func(after time.Duration) time.Duration // no later than the next frame
	// Fences is of the polls that overlap a time and have a frame of at least that length. It is nil without any.
	Fences func(from, to, withFrameOf time.Duration) *Fences
}

// BusiestInScene is Busiest for a scene. It leaves out the readings that lie much in another.
func (l Log) BusiestInScene(from, to time.Duration, n int) []cause.Thread {
	margin := min(800*time.Millisecond, (to-from)/2)
	return l.Busiest(from+margin, to-margin, n)
}
