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
	"frametop/stats/units"
)

// Log holds the readings of a game's threads, and the work that the game logged. The zero value is empty.
// It only ever grows at its end, so a copy never changes.
type Log struct {
	readings []reading
	works    []sample.Work
	roles    roleHistory
	costs    costWindows
}

// reading is a sample.Load, kept small since a long run has one for each second.
type reading struct {
	from, to           time.Duration
	doubtMs, elapsedMs float32
	cpuMs, unlistedMs  float32
	faults             float32
	threads            []threadUse
	watched            *watchedThreads // shared with the previous reading while the threads stay the same
	steps              sample.Steps
	stepsFrom          time.Duration
}

// watchedThreads are the two threads that are sampled in steps. They may be one thread.
type watchedThreads struct{ main, render sample.WatchedThread }

// has is false for a nil pair.
func (w *watchedThreads) has(tid int32) bool {
	return w != nil && (tid == w.main.TID || tid == w.render.TID)
}

// threadUse is a sample.ThreadLoad, kept small.
type threadUse struct {
	*thread
	ranMs, wakings        uint16
	waitedMs              int16 // -1 if it was not read
	clock, cluster, limit uint8
	swing                 uint8
	young                 bool
}

type thread struct {
	tid  int32
	name string
	hint engine.Hint
}

func (t *thread) label() string { return cause.ThreadLabel(t.name, t.tid) }

// clockPercent is the clock of the thread's core, in percent of its limit. An unknown clock counts as at the limit.
func (u threadUse) clockPercent() float64 { return float64(cmp.Or(u.clock, 100)) }

// neededMs is what the thread would have run for at its clock's limit.
// A capped game is given a slower clock, and then seems to need more time than it does.
func (u threadUse) neededMs(ranMs float64) float64 { return ranMs * u.clockPercent() / 100 }

// share is the part of one core that a thread took. The kernel's ticks are coarse, and can add up to a little over 1.
func (r *reading) share(u threadUse) float64 {
	return min(1, float64(u.ranMs)/float64(r.elapsedMs))
}

func (r *reading) middle() time.Duration { return (r.from + r.to) / 2 }

// find is false for a thread that ran too little to be listed.
func (r *reading) find(tid int32) (threadUse, bool) {
	for _, u := range r.threads {
		if u.tid == tid {
			return u, true
		}
	}
	return threadUse{}, false
}

func (r *reading) ranMs(tid int32) float64 {
	u, _ := r.find(tid)
	return float64(u.ranMs)
}

func (r *reading) waitedMs(tid int32) float64 {
	u, _ := r.find(tid)
	return float64(max(u.waitedMs, 0))
}

// shareOf is like share, but goes by a thread's id, and may be a little over 1.
func (r *reading) shareOf(tid int32) float64 { return r.ranMs(tid) / float64(r.elapsedMs) }

// unreadMs is the process's time that no thread accounts for. Threads that began and ended between two readings have it.
func (r *reading) unreadMs() float64 {
	unread := float64(r.cpuMs - r.unlistedMs)
	for _, u := range r.threads {
		unread -= float64(u.ranMs)
	}
	return max(unread, 0)
}

// Add takes a Load whose times count from origin.
func (l *Log) Add(load *sample.Load, origin time.Duration) {
	next := reading{
		from:       load.From - origin,
		to:         load.To - origin,
		doubtMs:    float32(units.Millis(load.Doubt)),
		elapsedMs:  float32(units.Millis(load.Elapsed)),
		cpuMs:      float32(units.Millis(load.CPU)),
		unlistedMs: float32(units.Millis(load.Unlisted)),
		faults:     float32(load.Faults),
	}
	var previous reading
	if n := len(l.readings); n > 0 {
		previous = l.readings[n-1]
		next.from = max(next.from, previous.to)
	}
	if next.to <= max(next.from, 0) || next.elapsedMs <= 0 {
		return
	}
	next.threads = make([]threadUse, min(len(load.Threads), sample.MaxThreads))
	for i := range next.threads {
		next.threads[i] = compactUse(load, load.Threads[i], &previous)
	}
	if w := load.Watched; w != nil {
		next.noteFirstThread(w.Main)
		next.steps = w.Steps
		next.stepsFrom = w.From - origin
		next.watched = previous.watched
		if threads := (watchedThreads{main: w.Main, render: w.Render}); next.watched == nil || *next.watched != threads {
			next.watched = new(threads)
		}
	}
	l.readings = append(l.readings, next)
}

// noteFirstThread gives the process's first thread the hint that it has as such. Only the name that it is watched under tells which it is.
func (r *reading) noteFirstThread(watched sample.WatchedThread) {
	for i := range r.threads {
		if u := &r.threads[i]; u.tid == watched.TID && watched.Name == engine.MainThread && !u.hint.MakesFrames {
			u.thread = &thread{tid: u.tid, name: u.name, hint: engine.HintOf(engine.MainThread)}
		}
	}
}

// compactUse shares the thread's name and hint with the previous reading.
//
//nolint:gosec // each number is bounded as it is converted
func compactUse(load *sample.Load, t sample.ThreadLoad, previous *reading) threadUse {
	u := threadUse{
		ranMs:    uint16(min(t.CPU.Milliseconds(), math.MaxUint16)),
		wakings:  uint16(min(t.Wakings, math.MaxUint16)),
		young:    t.Young,
		waitedMs: -1,
		clock:    t.Clock,
		cluster:  t.Cluster,
		swing:    t.Swing,
		limit:    t.Limit,
	}
	if t.HasWaited {
		u.waitedMs = int16(min(t.Waited.Milliseconds(), math.MaxInt16))
	}
	if earlier, found := previous.find(t.TID); found && earlier.name == t.Name {
		u.thread = earlier.thread
	} else {
		u.thread = &thread{tid: t.TID, name: t.Name, hint: load.HintOf(t, t.Name)}
	}
	return u
}

// AddWork takes a line of the game's log, whose time counts from origin.
func (l *Log) AddWork(w sample.Work, origin time.Duration) {
	const mostKept = 100_000
	w.End -= origin
	if w.End <= 0 || len(l.works) >= mostKept {
		return
	}
	if n := len(l.works); n > 0 {
		w.End = max(w.End, l.works[n-1].End) // keeps the list in order
	}
	l.works = append(l.works, w)
}

// Clone returns a log that can grow by itself.
func (l Log) Clone() Log {
	l.readings = slices.Clip(l.readings)
	l.works = slices.Clip(l.works)
	return l
}

// WithRates returns a log that knows what a RateFinder found out. Without that, the rules go by the threads' names, and no frame has a cost.
func (l Log) WithRates(rates Rates) Log {
	l.roles = rates.roles
	l.costs = rates.costs
	return l
}

// Empty reports whether the game's threads were never read.
func (l Log) Empty() bool { return len(l.readings) == 0 }

// indexAfter is the index of the first reading that ends after a time.
func (l Log) indexAfter(at time.Duration) int {
	return sort.Search(len(l.readings), func(i int) bool { return l.readings[i].to > at })
}

// endingIn returns the readings that end after one time, and no later than another.
func (l Log) endingIn(from, to time.Duration) []reading {
	return l.readings[l.indexAfter(from):l.indexAfter(to)]
}
