package trace

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"sort"
	"time"

	"frametop/stats/coll"
	"frametop/stats/internal/span"
	"frametop/stats/maybe"
)

// State is what a thread is doing.
type State uint8

// The states. A thread's is not known before its first event.
const (
	Running State = iota + 1
	Ready         // it could run, but has no core
	Asleep
	Blocked // in the kernel, and not to be interrupted
)

// SchedKind says what a SchedEvent is.
type SchedKind uint8

// The kinds of SchedEvent.
const (
	Switch    SchedKind = iota + 1 // Thread gets the CPU, and the one that had it is Left in a state
	Waking                         // whoever has the CPU wakes Thread
	OnStorage                      // Thread's latest block was for I/O
	EventsLost
)

// SchedEvent is one of the scheduler's.
type SchedEvent struct {
	At          time.Duration
	CPU, Thread int32
	Leaving     int32 // 0 if the event does not say
	Kind        SchedKind
	Left        State
	Interrupt   bool // so the thread that has the CPU is not the waker
}

// stateSpan is a time that a thread spent in one state.
type stateSpan struct {
	span.Span
	state     State // 0 if it is not known
	onStorage bool
	cpu       int32 // that the thread ran on or waited for, or unknownCPU
	other     int32 // the thread that ended a sleep, or 0; in a CPU's list, the thread that ran
}

// mostThreads bounds what a damaged trace can make a Schedule hold.
const mostThreads = 200_000

// unknownCPU is the CPU of a thread that was woken, until it gets one.
const unknownCPU = -1

// Schedule keeps what every thread did in some spans of time. Events must come in order.
type Schedule struct {
	wanted     spanIndex
	began, now time.Duration // the times of the first event and of the latest
	// What holds now: each thread's state, and the thread that each CPU runs.
	open    map[int32]*stateSpan
	running map[int32]int32
	// What is kept, by thread and by CPU.
	threads, cpus map[int32][]stateSpan
	kept          int
	// Of the whole trace: each thread's turns on a CPU, and their time.
	turns map[int32]recurrence
	ran   map[int32]time.Duration
}

func newSchedule(wanted []span.Span) *Schedule {
	return &Schedule{
		wanted:  newSpanIndex(span.Union(wanted)),
		open:    map[int32]*stateSpan{},
		running: map[int32]int32{},
		threads: map[int32][]stateSpan{},
		cpus:    map[int32][]stateSpan{},
		turns:   map[int32]recurrence{},
		ran:     map[int32]time.Duration{},
	}
}

// Add takes the next event.
func (s *Schedule) Add(e SchedEvent) {
	s.began = cmp.Or(s.began, e.At)
	s.now = max(s.now, e.At)
	was := maybe.Value(s.open[e.Thread])
	switch e.Kind {
	case Switch:
		leaving := cmp.Or(e.Leaving, s.running[e.CPU])
		s.enter(leaving, stateSpan{state: e.Left, cpu: e.CPU})
		if was.state == Ready && was.cpu == unknownCPU {
			s.open[e.Thread].cpu = e.CPU
		}
		s.enter(e.Thread, stateSpan{state: Running, cpu: e.CPU})
		s.running[e.CPU] = e.Thread
		if len(s.turns) < mostThreads {
			s.turns[e.Thread] = s.turns[e.Thread].plus(e.At)
		}
	case Waking:
		if was.state == Running || was.state == Ready {
			return
		}
		if was.state != 0 && !e.Interrupt {
			s.open[e.Thread].other = s.running[e.CPU]
		}
		s.enter(e.Thread, stateSpan{state: Ready, cpu: unknownCPU})
	case OnStorage:
		s.markStorage(e.Thread, was)
	case EventsLost:
		clear(s.open)
		clear(s.running)
	}
}

// markStorage marks a thread's latest block as one for I/O. The event that says so may come just before the block ends, or just after.
func (s *Schedule) markStorage(thread int32, current stateSpan) {
	if current.state == Blocked {
		s.open[thread].onStorage = true
		return
	}
	if kept := s.threads[thread]; len(kept) > 0 {
		if last := &kept[len(kept)-1]; last.state == Blocked && last.To == current.From {
			last.onStorage = true
		}
	}
}

// enter ends a thread's state, and begins the next.
func (s *Schedule) enter(thread int32, next stateSpan) {
	const idleThread = 0
	if thread == idleThread {
		return
	}
	if s.open[thread] == nil && len(s.open) >= mostThreads {
		return
	}
	open := coll.Entry(&s.open, thread)
	open.To = s.now
	if open.state == Running {
		s.ran[thread] += open.Length()
	}
	s.keepIfWanted(thread, open)
	*open = next
	open.From = s.now
}

func (s *Schedule) keepIfWanted(thread int32, ended *stateSpan) {
	const mostKept = 2_000_000
	if ended.state == 0 || s.kept >= mostKept || !s.wanted.touches(ended.Span) {
		return
	}
	s.kept++
	s.threads[thread] = append(s.threads[thread], *ended)
	if ended.state == Running {
		s.cpus[ended.cpu] = append(s.cpus[ended.cpu], stateSpan{Span: ended.Span, other: thread})
	}
}

// finish ends every thread's state at the last event.
func (s *Schedule) finish() {
	for _, thread := range slices.Sorted(maps.Keys(s.open)) {
		s.enter(thread, stateSpan{})
	}
}

// clipped yields the states that overlap a time, cut to that time.
func clipped(all []stateSpan, to span.Span) iter.Seq[stateSpan] {
	return func(yield func(stateSpan) bool) {
		first := sort.Search(len(all), func(i int) bool { return all[i].To > to.From })
		for _, part := range all[first:] {
			if part.From >= to.To {
				return
			}
			part.Span = to.Clip(part.Span)
			if !yield(part) {
				return
			}
		}
	}
}

// stateTimes is a thread's time in each state.
type stateTimes struct{ running, ready, asleep, blocked time.Duration }

// covers reports whether the thread's state is known for all of a time.
func (t stateTimes) covers(during span.Span) bool {
	const slack = 100 * time.Microsecond
	return t.running+t.ready+t.asleep+t.blocked >= during.Length()-slack
}

func (s *Schedule) timeIn(thread int32, during span.Span) stateTimes {
	var spent stateTimes
	for part := range clipped(s.threads[thread], during) {
		switch part.state {
		case Running:
			spent.running += part.Length()
		case Ready:
			spent.ready += part.Length()
		case Asleep:
			spent.asleep += part.Length()
		case Blocked:
			spent.blocked += part.Length()
		}
	}
	return spent
}
