// Package pftrace writes the Perfetto packets that frametop reads, for the simulated phone and for tests.
package pftrace

import (
	"fmt"
	"slices"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
)

// Int encodes a varint field.
func Int[T ~int | ~int32 | ~int64](field protowire.Number, v T) []byte {
	return protowire.AppendVarint(protowire.AppendTag(nil, field, protowire.VarintType), uint64(v))
}

// Nested encodes a field that holds bytes or further fields.
func Nested(field protowire.Number, parts ...[]byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, field, protowire.BytesType), slices.Concat(parts...))
}

// Packet encodes a TracePacket. A trace is packets one after another.
func Packet(fields ...[]byte) []byte { return Nested(1, fields...) }

// Process encodes a process list of one.
func Process(pid int, name string) []byte {
	return Packet(Nested(2, Nested(1, Int(1, pid), Nested(3, []byte(name)))))
}

// Frame is an actual FrameTimeline frame. An End of 0 leaves it unfinished.
type Frame struct {
	Cookie, Token int64 // Token is the display frame's
	PID           int
	Start, End    time.Duration
	Jank, Present int
	Clock         int // 0: the trace's own
}

func (f Frame) packets(start []byte) []byte {
	var clock []byte
	if f.Clock != 0 {
		clock = Int(58, f.Clock)
	}
	out := Packet(Int(8, f.Start), clock, Nested(76, start))
	if f.End == 0 {
		return out
	}
	return append(out, Packet(Int(8, f.End), clock, Nested(76, Nested(5, Int(1, f.Cookie))))...)
}

// DisplayFrame encodes the start and the end of a display frame.
func DisplayFrame(f Frame) []byte {
	return f.packets(Nested(2, Int(1, f.Cookie), Int(2, f.Token), Int(3, f.PID), Int(4, f.Present), Int(7, f.Jank)))
}

// SurfaceFrame encodes the start and the end of a layer's frame.
func SurfaceFrame(layer string, f Frame) []byte {
	return f.packets(Nested(4, Int(1, f.Cookie), Int(2, f.Token), Int(3, f.Token), Int(4, f.PID),
		Nested(5, []byte(layer)), Int(6, f.Present), Int(9, f.Jank)))
}

// Bundle encodes one CPU's ftrace events.
func Bundle(cpu int, events ...[]byte) []byte {
	return Packet(Nested(1, Int(1, cpu), slices.Concat(events...)))
}

func printEvent(at time.Duration, thread int, text string) []byte {
	return Nested(2, Int(1, at), Int(2, thread), Nested(3, Nested(2, []byte(text+"\n"))))
}

// Begin encodes the ftrace event that opens an atrace slice.
func Begin(at time.Duration, pid, thread int, name string) []byte {
	return printEvent(at, thread, fmt.Sprintf("B|%d|%s", pid, name))
}

// End encodes the ftrace event that closes one.
func End(at time.Duration, thread int) []byte { return printEvent(at, thread, "E") }

// Thread encodes a process list that names one thread.
func Thread(pid, id int, name string) []byte {
	return Packet(Nested(2, Nested(2, Int(1, id), Nested(2, []byte(name)), Int(3, pid))))
}

// Due encodes when the app's frame of a token was meant to start.
func Due(f Frame) []byte {
	return f.packets(Nested(3, Int(1, f.Cookie), Int(2, f.Token), Int(3, f.Token), Int(4, f.PID)))
}

// Span encodes the events that tracing started and stopped.
func Span(began, ended time.Duration) []byte { return slices.Concat(Started(began), Stopped(ended)) }

// Started encodes the event that tracing started.
func Started(at time.Duration) []byte { return Packet(Int(8, at), Nested(69, Int(2, 1))) }

// Stopped encodes the event that tracing stopped.
func Stopped(at time.Duration) []byte { return Packet(Int(8, at), Nested(69, Int(5, 1))) }

// Clocks encodes what the monotonic and the boot clock showed at one moment.
func Clocks(monotonic, boot time.Duration) []byte {
	return Packet(Nested(6, Nested(1, Int(1, 3), Int(2, monotonic)), Nested(1, Int(1, 6), Int(2, boot))))
}

// Config encodes a trace's configuration, with a buffer for each source in turn.
func Config(session string, sources ...string) []byte {
	config := Nested(22, []byte(session))
	for i, name := range sources {
		config = append(config, Nested(2, Nested(1, Nested(1, []byte(name)), Int(2, i)))...)
	}
	return Packet(Nested(33, config))
}

// Overwritten encodes how many chunks each buffer lost.
func Overwritten(chunks ...int) []byte {
	var buffers []byte
	for _, n := range chunks {
		buffers = append(buffers, Nested(1, Int(3, n))...)
	}
	return Packet(Nested(35, buffers))
}

// Package encodes a package list of one.
func Package(name string, profileable bool) []byte {
	flag := 0
	if profileable {
		flag = 1
	}
	return Packet(Nested(47, Nested(1, Nested(1, []byte(name)), Int(4, flag))))
}

// Switch encodes the event in which a CPU goes from one thread, which it leaves in a state, to another.
func Switch(at time.Duration, from, state, to int) []byte {
	return Nested(2, Int(1, at), Int(2, from), Nested(4, Int(2, from), Int(4, state), Int(6, to)))
}

// Waking encodes the event in which whoever has the CPU wakes a thread.
func Waking(at time.Duration, thread int) []byte {
	return Nested(2, Int(1, at), Nested(20, Int(2, thread)))
}

// OnStorage encodes the event which says that a thread was blocked for I/O.
func OnStorage(at time.Duration, thread int) []byte {
	return Nested(2, Int(1, at), Nested(18, Int(1, thread), Int(3, 1)))
}
