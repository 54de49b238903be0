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
}

// reading is a sample.Load, kept small since a long run has one for each second.
type reading struct {
	from, to           time.Duration
	doubtMs, elapsedMs float32
	cpuMs, faults      float32
	threads            []threadUse
	watched            *watchedThreads // shared with the previous reading while the threads stay the same
	steps              sample.Steps
	stepsFrom          time.Duration
}

// watchedThreads are the two threads that are sampled in steps. They may be one thread.
type watchedThreads struct{ main, render sample.WatchedThread }

// threadUse is a sample.ThreadLoad, kept small.
type threadUse struct {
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

func (t *thread) label() string { return cause.ThreadLabel(t.name, t.tid) }

// clockPercent is the clock of the thread's core, in percent of its limit. An unknown clock counts as at the limit.
func (u threadUse) clockPercent() float64 { return float64(cmp.Or(u.clock, 100)) }

// share is the part of one core that a thread took. The kernel's ticks are coarse, and can add up to a little over 1.
func (r *reading) share(u threadUse) float64 {
	return min(1, float64(u.ranMs)/float64(r.elapsedMs))
}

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

// shareOf is like share, but goes by a thread's id, and may be a little over 1.
func (r *reading) shareOf(tid int32) float64 { return r.ranMs(tid) / float64(r.elapsedMs) }

// hasEngine reports whether one of the threads is known to make a game's frames.
func (r *reading) hasEngine() bool {
	return slices.ContainsFunc(r.threads, func(u threadUse) bool { return u.role.MakesGameFrames() })
}

// Add takes a Load whose times count from origin.
func (l *Log) Add(load *sample.Load, origin time.Duration) {
	next := reading{
		from:      load.From - origin,
		to:        load.To - origin,
		doubtMs:   float32(units.Millis(load.Doubt)),
		elapsedMs: float32(units.Millis(load.Elapsed)),
		cpuMs:     float32(units.Millis(load.CPU)),
		faults:    float32(load.Faults),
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
		next.threads[i] = compactUse(load.Threads[i], &previous)
	}
	if w := load.Watched; w != nil {
		next.steps = w.Steps
		next.stepsFrom = w.From - origin
		next.watched = previous.watched
		if threads := (watchedThreads{main: w.Main, render: w.Render}); next.watched == nil || *next.watched != threads {
			next.watched = new(threads)
		}
	}
	l.readings = append(l.readings, next)
}

// compactUse shares the thread's name and role with the previous reading.
//
//nolint:gosec // each number is bounded as it is converted
func compactUse(t sample.ThreadLoad, previous *reading) threadUse {
	u := threadUse{
		ranMs:    uint16(min(t.CPU.Milliseconds(), math.MaxUint16)),
		waitedMs: -1,
		clock:    t.Clock,
		cluster:  t.Cluster,
		limit:    t.Limit,
	}
	if t.HasWaited {
		u.waitedMs = int16(min(t.Waited.Milliseconds(), math.MaxInt16))
	}
	if earlier, found := previous.find(t.TID); found && earlier.name == t.Name {
		u.thread = earlier.thread
	} else {
		u.thread = &thread{tid: t.TID, name: t.Name, role: engine.RoleOf(t.Name)}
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
func (l Log) Clone() Log { return Log{readings: slices.Clip(l.readings), works: slices.Clip(l.works)} }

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

// Busiest returns up to n threads by their mean between two times, or nil if none were read then.
func (l Log) Busiest(from, to time.Duration, n int) []cause.Thread {
	type identity struct {
		name string
		tid  int32
	}
	var threads []cause.Thread
	var elapsedMs float64
	indexOf := map[identity]int{}
	for i := l.indexAfter(from); i < len(l.readings) && l.readings[i].from <= to; i++ {
		r := &l.readings[i]
		elapsedMs += float64(r.elapsedMs)
		for _, u := range r.threads {
			id := identity{name: u.name, tid: u.tid}
			index, known := indexOf[id]
			if !known {
				index = len(threads)
				indexOf[id] = index
				threads = append(threads, cause.Thread{Name: u.name, TID: u.tid})
			}
			percent := 100 * r.share(u)
			t := &threads[index]
			t.MeanPercent += percent * float64(r.elapsedMs) // a weighted sum, until it is divided below
			t.MaxPercent = max(t.MaxPercent, percent)
		}
	}
	slices.SortStableFunc(threads, func(a, b cause.Thread) int { return cmp.Compare(b.MeanPercent, a.MeanPercent) })
	threads = slices.Clone(threads[:min(len(threads), n)])
	for i := range threads {
		t := &threads[i]
		t.MeanPercent = units.Round(t.MeanPercent/elapsedMs, 1)
		t.MaxPercent = units.Round(t.MaxPercent, 1)
	}
	return threads
}

// BusiestAt is Busiest for the one reading that holds a time, or for the last reading if the time is just after it.
func (l Log) BusiestAt(at time.Duration, n int) []cause.Thread {
	const staleAfter = 3 * time.Second
	if !l.Empty() {
		end := l.readings[len(l.readings)-1].to
		if at >= end && at < end+staleAfter {
			at = end - 1
		}
	}
	return l.Busiest(at, at, n)
}

// BusiestInScene is Busiest for a scene. It leaves out the readings at its edges, which lie mostly in another scene.
func (l Log) BusiestInScene(from, to time.Duration, n int) []cause.Thread {
	const mostOfAReading = 800 * time.Millisecond
	margin := min(mostOfAReading, (to-from)/2)
	return l.Busiest(from+margin, to-margin, n)
}
