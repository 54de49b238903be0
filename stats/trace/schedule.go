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
	Ready         // it has no core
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

// spell is a time that a thread spent in one state.
type spell struct {
	span.Span
	state   State
	storage bool
	cpu     int32 // that it ran on, or waited for; -1 if that is not known yet
	other   int32 // the thread that ended a sleep, or 0; in a CPU's list, the one that ran
}

// Schedule keeps what every thread did in some windows of time. Events must come in order.
type Schedule struct {
	windows       windows
	open          map[int32]*spell
	current       map[int32]int32 // by CPU
	threads, cpus map[int32][]spell
	kept          int
	now           time.Duration
}

func newSchedule(of []span.Span) *Schedule {
	return &Schedule{windows: newWindows(span.Union(of)), open: map[int32]*spell{}, current: map[int32]int32{}, threads: map[int32][]spell{}, cpus: map[int32][]spell{}}
}

// Add takes the next event.
func (s *Schedule) Add(e SchedEvent) {
	s.now = max(s.now, e.At)
	switch was := maybe.Value(s.open[e.Thread]); e.Kind {
	case Switch:
		s.enter(cmp.Or(e.Leaving, s.current[e.CPU]), spell{state: e.Left, cpu: e.CPU})
		if was.state == Ready && was.cpu < 0 {
			s.open[e.Thread].cpu = e.CPU
		}
		s.enter(e.Thread, spell{state: Running, cpu: e.CPU})
		s.current[e.CPU] = e.Thread
	case Waking:
		if was.state == Running || was.state == Ready {
			return
		}
		if was.state != 0 && !e.Interrupt {
			s.open[e.Thread].other = s.current[e.CPU]
		}
		s.enter(e.Thread, spell{state: Ready, cpu: -1})
	case OnStorage: // it comes about when the block ends
		if list := s.threads[e.Thread]; was.state == Blocked {
			s.open[e.Thread].storage = true
		} else if n := len(list); n > 0 && list[n-1].state == Blocked && list[n-1].To == was.From {
			list[n-1].storage = true
		}
	case EventsLost:
		clear(s.open)
		clear(s.current)
	}
}

func (s *Schedule) enter(thread int32, next spell) {
	const mostKept, mostThreads = 2_000_000, 200_000
	if thread == 0 || s.open[thread] == nil && len(s.open) >= mostThreads { // 0 is an idle CPU
		return
	}
	open := coll.Entry(&s.open, thread)
	wanted := false
	if open.To = s.now; open.state != 0 && s.kept < mostKept {
		s.windows.overlaps(open.Span, func(int, time.Duration) { wanted = true })
	}
	if wanted {
		if s.threads[thread], s.kept = append(s.threads[thread], *open), s.kept+1; open.state == Running {
			s.cpus[open.cpu] = append(s.cpus[open.cpu], spell{Span: open.Span, other: thread})
		}
	}
	*open = next
	open.From = s.now
}

// finish ends every spell with the last event.
func (s *Schedule) finish() {
	for _, thread := range slices.Sorted(maps.Keys(s.open)) {
		s.enter(thread, spell{})
	}
}

// within yields spells, cut to a span.
func within(all []spell, to span.Span) iter.Seq[spell] {
	return func(yield func(spell) bool) {
		for i := sort.Search(len(all), func(i int) bool { return all[i].To > to.From }); i < len(all) && all[i].From < to.To; i++ {
			part := all[i]
			if part.Span = to.Clip(part.Span); !yield(part) {
				return
			}
		}
	}
}

// timeIn is a thread's time in each state. whole says that none of it is unknown.
func (s *Schedule) timeIn(thread int32, during span.Span) (in [Blocked + 1]time.Duration, whole bool) {
	var sum time.Duration
	for part := range within(s.threads[thread], during) {
		in[part.state], sum = in[part.state]+part.Length(), sum+part.Length()
	}
	return in, sum >= during.Length()-100*time.Microsecond
}

// step is a thread in a state, on the way to a frame.
type step struct {
	thread  int32
	state   State
	storage bool
}

// path is the time that a thread, and those that it waited for, spent in each state.
type path struct {
	time    map[step]time.Duration
	holders map[int32]time.Duration // who had the core that one of them waited for
	wakers  map[int32]time.Duration // of the first thread
}

// pathOf follows each sleep to the thread that ended it, as long as that is one of ours.
func (s *Schedule) pathOf(thread int32, during span.Span, ours func(int32) bool) path {
	p := path{map[step]time.Duration{}, map[int32]time.Duration{}, map[int32]time.Duration{}}
	var follow func(chain []int32, during span.Span)
	follow = func(chain []int32, during span.Span) {
		const deepest = 4
		thread := chain[len(chain)-1]
		for part := range within(s.threads[thread], during) {
			if part.state == Asleep && part.other != 0 && len(chain) == 1 {
				p.wakers[part.other] += part.Length()
			}
			if part.state == Asleep && ours(part.other) && len(chain) < deepest && !slices.Contains(chain, part.other) {
				follow(append(chain, part.other), part.Span)
				continue
			}
			if p.time[step{thread, part.state, part.storage}] += part.Length(); part.state == Ready {
				for held := range within(s.cpus[part.cpu], part.Span) {
					p.holders[held.other] += held.Length()
				}
			}
		}
	}
	follow([]int32{thread}, during)
	return p
}

// most returns the largest of some times, and of equals the one with the lowest id.
func most(of map[int32]time.Duration) (id int32, d time.Duration) {
	for _, other := range slices.Sorted(maps.Keys(of)) {
		if of[other] > d {
			id, d = other, of[other]
		}
	}
	return id, d
}

// in sums up a state by thread, and in all.
func (p path) in(state State) (byThread map[int32]time.Duration, sum, onStorage time.Duration) {
	byThread = map[int32]time.Duration{}
	for s, d := range p.time {
		if s.state == state {
			if byThread[s.thread], sum = byThread[s.thread]+d, sum+d; s.storage {
				onStorage += d
			}
		}
	}
	return byThread, sum, onStorage
}
