package pftrace

import (
	"slices"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
)

// Call is a level of a call stack. Function is mangled, or empty in a stripped library.
type Call struct {
	Function, Library, BuildID string
	Offset                     int
}

// Sampler writes call stack samples as Perfetto does: on a clock of their own, and naming each text, call and stack only once.
type Sampler struct {
	Hz  int
	ids map[string]int
	new []byte
}

const (
	samplerSequence = 7
	rawClock        = 5
	rawClockLag     = 700 * time.Millisecond
)

// Restart forgets the ids, which begin again. It must come first, with a time on the trace's clock.
func (s *Sampler) Restart(at time.Duration) []byte {
	s.ids = map[string]int{}
	return slices.Concat(
		Packet(Nested(6, Nested(1, Int(1, rawClock), Int(2, at-rawClockLag)), Nested(1, Int(1, 6), Int(2, at)))),
		Packet(Int(10, samplerSequence), Int(13, 1), Nested(59, Int(58, rawClock), Nested(12, Nested(1, Int(2, s.Hz))))))
}

func (s *Sampler) intern(kind protowire.Number, fields ...[]byte) int {
	key := string(Nested(kind, fields...))
	if s.ids[key] == 0 {
		s.ids[key] = len(s.ids) + 1
		s.new = append(s.new, Nested(kind, Int(1, s.ids[key]), slices.Concat(fields...))...)
	}
	return s.ids[key]
}

// Sample takes the calls outermost first. With none, it is a sample whose stack could not be read.
func (s *Sampler) Sample(at time.Duration, pid, thread int, calls ...Call) []byte {
	text := func(kind protowire.Number, text string) int { return s.intern(kind, Nested(2, []byte(text))) }
	var frames []byte
	for _, c := range calls {
		mapping := s.intern(19, Int(2, text(16, c.BuildID)), Int(7, text(17, "lib")), Int(7, text(17, c.Library)))
		frames = append(frames, Int(2, s.intern(6, Int(2, text(5, c.Function)), Int(3, mapping), Int(4, c.Offset)))...)
	}
	stack := Int(18, 1)
	if len(calls) > 0 {
		stack = Int(4, s.intern(7, frames))
	}
	interned := Nested(12, s.new)
	s.new = nil
	return Packet(Int(8, at-rawClockLag), Int(10, samplerSequence), Int(13, 2), interned, Nested(66, Int(2, pid), Int(3, thread), stack))
}
