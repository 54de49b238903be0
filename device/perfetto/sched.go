package perfetto

import (
	"cmp"
	"io"
	"slices"
	"time"

	"frametop/stats/trace"
)

// ReadSchedule makes a pass over the scheduler's events, in either of their encodings.
func (f *File) ReadSchedule(r io.Reader, into *trace.Schedule) error {
	var events []trace.SchedEvent
	flush := func(n int) {
		slices.SortStableFunc(events, func(a, b trace.SchedEvent) int { return cmp.Compare(a.At, b.At) })
		for _, e := range events[:n] {
			if e.At >= f.ftraceFrom {
				into.Add(e)
			}
		}
		events = append(events[:0], events[n:]...)
	}
	seen := map[int32]bool{}
	_, err := readPackets(r, func(p *packet) error {
		if p.ftrace == nil {
			return nil
		}
		cpu := idIn(p.ftrace, bundleCPU)
		first := len(events)
		for m := fieldsOf(p.ftrace); m.next(); {
			switch m.field {
			case bundleEvent:
				events = appendSingle(events, cpu, m.data)
			case bundleCompact:
				events = appendCompact(events, cpu, m.data)
			}
		}
		if own := events[first:]; seen[cpu] && numberIn(p.ftrace, bundleLostEvents) != 0 && len(own) > 0 {
			began := slices.MinFunc(own, func(a, b trace.SchedEvent) int { return cmp.Compare(a.At, b.At) }).At
			events = append(events, trace.SchedEvent{At: began - 1, Kind: trace.EventsLost, CPU: cpu})
		}
		if len(seen) < maxNames {
			seen[cpu] = true
		}
		if len(events) >= reorderWindow {
			flush(len(events) * 3 / 4)
		}
		return nil
	})
	flush(len(events))
	return err
}

func appendSingle(out []trace.SchedEvent, cpu int32, data []byte) []trace.SchedEvent {
	e := trace.SchedEvent{CPU: cpu}
	for m := fieldsOf(data); m.next(); {
		switch m.field {
		case eventTime:
			e.At = time.Duration(m.number)
		case eventFlags:
			e.Interrupt = m.number&flagsOfInterrupt != 0
		case eventSwitch:
			e.Kind = trace.Switch
			e.Thread = idIn(m.data, switchThread)
			e.Leaving = idIn(m.data, switchLeaving)
			e.Left = stateOf(numberIn(m.data, switchState))
		case eventWaking:
			e.Kind = trace.Waking
			e.Thread = idIn(m.data, wakingThread)
		case eventBlocked:
			if numberIn(m.data, blockedOnIO) == 1 {
				e.Kind = trace.OnStorage
				e.Thread = idIn(m.data, blockedThread)
			}
		}
	}
	if e.Kind == 0 {
		return out
	}
	return append(out, e)
}

// appendCompact reads parallel lists, in which each time but the first is a difference.
//
//nolint:gosec // ids are 32 bits wide
func appendCompact(out []trace.SchedEvent, cpu int32, data []byte) []trace.SchedEvent {
	var at time.Duration
	times := numbersIn(data, compactTime)
	states := numbersIn(data, compactState)
	threads := numbersIn(data, compactThread)
	for i := range min(len(times), len(states), len(threads)) {
		at += time.Duration(times[i])
		out = append(out, trace.SchedEvent{At: at, Kind: trace.Switch, CPU: cpu, Thread: int32(threads[i]), Left: stateOf(states[i])})
	}
	at = 0
	times = numbersIn(data, compactWakeTime)
	threads = numbersIn(data, compactWoken)
	flags := numbersIn(data, compactWakeFlags)
	for i := range min(len(times), len(threads)) {
		at += time.Duration(times[i])
		interrupt := i < len(flags) && flags[i]&flagsOfInterrupt != 0
		out = append(out, trace.SchedEvent{At: at, Kind: trace.Waking, CPU: cpu, Thread: int32(threads[i]), Interrupt: interrupt})
	}
	return out
}

// stateOf goes by the bits that mean the same on every kernel.
func stateOf(bits int64) trace.State {
	switch {
	case bits&0xff == 0:
		return trace.Ready
	case bits&2 != 0:
		return trace.Blocked
	}
	return trace.Asleep
}
