package perfetto

import (
	"bytes"
	"io"
	"slices"
	"strconv"
	"sync"
	"time"

	"frametop/stats/trace"
)

const (
	// A thread moves between CPUs, whose events are written in separate bundles, seconds apart at most.
	// So events are sorted in a window of this many, of which the older three quarters are passed on.
	reorderWindow = 1 << 19
	maxNames      = 100_000
	maxNameLength = 120
)

// sliceEvent begins a slice or, with a name of -1, ends one.
type sliceEvent struct {
	at           time.Duration
	thread, name int32
}

type sliceReader struct {
	*File
	into    *trace.SliceTree
	pid     []byte // "123|"
	events  []sliceEvent
	spare   []sliceEvent
	passed  []sliceEvent // belongs to the ranking goroutine while it runs
	ranking sync.WaitGroup
	names   []string
	nameIDs map[string]int32
	scratch []byte
}

// ReadSlices makes the second pass, over the atrace slices of one process. It also learns the names of threads.
func (f *File) ReadSlices(r io.Reader, pid int32, into *trace.SliceTree) error {
	s := &sliceReader{
		File: f, into: into, pid: append(strconv.AppendInt(nil, int64(pid), 10), '|'),
		names: []string{"(other)"}, nameIDs: map[string]int32{},
	}
	_, err := readPackets(r, func(p *packet) error {
		for m := fieldsOf(p.ftrace); m.next(); {
			switch m.field {
			case bundleEvent:
				s.addEvent(m.data)
			case bundleCompact:
				f.Scheduled = true
				f.nameSwitched(m.data)
			}
		}
		if len(s.events) >= reorderWindow {
			s.flush(len(s.events) * 3 / 4)
		}
		return nil
	})
	s.flush(len(s.events))
	s.ranking.Wait()
	return err
}

func (s *sliceReader) addEvent(data []byte) {
	e := sliceEvent{name: -1}
	var text []byte
	for m := fieldsOf(data); m.next(); {
		switch m.field {
		case eventTime:
			e.at = time.Duration(m.number)
		case eventThread:
			e.thread = m.id()
		case eventSwitch:
			s.Scheduled = true
			s.nameThread(idIn(m.data, switchThread), nested(m.data, switchName))
		case eventPrint:
			for body := fieldsOf(m.data); body.next(); {
				if body.field == printText {
					text = body.data
				}
			}
		}
	}
	for len(text) > 0 && (text[len(text)-1] == '\n' || text[len(text)-1] == 0) {
		text = text[:len(text)-1]
	}
	if len(text) == 0 || e.at < s.ftraceFrom || len(text) > 1 && text[1] != '|' {
		return
	}
	owner := text[min(2, len(text)):]
	switch text[0] {
	case 'B':
		name, ours := bytes.CutPrefix(owner, s.pid)
		if !ours {
			return
		}
		e.name = s.nameID(name)
	case 'E':
		// A bare E names no process. If it is another's, its thread has no open slice and it does nothing.
		if pid := s.pid[:len(s.pid)-1]; len(owner) > 0 && !bytes.Equal(owner, pid) && !bytes.HasPrefix(owner, s.pid) {
			return
		}
	default:
		return
	}
	s.events = append(s.events, e)
}

// flush passes on the n earliest events, which are ranked while reading goes on.
func (s *sliceReader) flush(n int) {
	s.spare = slices.Grow(s.spare[:0], len(s.events))
	sortEvents(s.events, s.spare)
	s.ranking.Wait()
	s.passed = append(s.passed[:0], s.events[:n]...)
	names := s.names
	s.ranking.Go(func() {
		for _, e := range s.passed {
			if e.name < 0 {
				s.into.End(e.thread, e.at)
			} else {
				s.into.Begin(e.thread, e.at, names[e.name])
			}
		}
	})
	s.events = append(s.events[:0], s.events[n:]...)
}

// sortEvents is a stable merge sort that costs next to nothing where events are in order already,
// as most are. With the library's sorts, sorting was a third of the time to read a trace.
func sortEvents(events, spare []sliceEvent) {
	if len(events) < 2 {
		return
	}
	mid := len(events) / 2
	sortEvents(events[:mid], spare)
	sortEvents(events[mid:], spare)
	from := mid
	for from > 0 && events[from-1].at > events[mid].at {
		from--
	}
	left := spare[:mid-from]
	copy(left, events[from:mid])
	for to, right := from, mid; len(left) > 0; to++ {
		if right < len(events) && events[right].at < left[0].at {
			events[to] = events[right]
			right++
		} else {
			events[to] = left[0]
			left = left[1:]
		}
	}
}

func (s *sliceReader) nameID(name []byte) int32 {
	s.scratch = appendWithoutNumbers(s.scratch[:0], name[:min(len(name), maxNameLength)])
	id, known := s.nameIDs[string(s.scratch)]
	if !known && len(s.names) < maxNames {
		id = int32(len(s.names)) //nolint:gosec // bounded just above
		s.names = append(s.names, string(bytes.ToValidUTF8(s.scratch, nil)))
		s.nameIDs[string(s.scratch)] = id
	}
	return id
}

// appendWithoutNumbers makes one name of "DrawFrames 17" and "DrawFrames 18". A number that stands
// by itself is dropped at the end, and becomes N elsewhere. Digits within a word, as in "Texture2D", stay.
func appendWithoutNumbers(out, name []byte) []byte {
	isDigit := func(c byte) bool { return c-'0' <= 9 }
	isLetter := func(c byte) bool { return c|0x20-'a' <= 'z'-'a' } // 0x20 makes a capital lower case.
	inWord := false
	for i := 0; i < len(name); i++ {
		c := name[i]
		if !isDigit(c) || inWord {
			out = append(out, c)
			inWord = isDigit(c) || isLetter(c)
			continue
		}
		for i+1 < len(name) && (isDigit(name[i+1]) || name[i+1] == '.') {
			i++
		}
		if i+1 == len(name) && len(out) > 1 && out[len(out)-1] == ' ' {
			return out[:len(out)-1]
		}
		out = append(out, 'N')
	}
	return out
}
