package perfetto

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/ianlancetaylor/demangle"
	"google.golang.org/protobuf/encoding/protowire"

	"frametop/stats/stack"
)

const (
	maxInternedBytes = 512 << 20
	entryOverhead    = 64
	maxCallDepth     = 512
	// maxCalls bounds the calls in all the stacks that are worked out.
	maxCalls = 10_000_000
)

// Namer gives the function at an offset in a stripped library, or nothing. The build ID is in hex.
type Namer func(file, buildID string, offset uint64) string

type entryKey struct {
	kind protowire.Number
	id   int64
}

// sequence is one writer's state. A sample names its stack by an id, which an earlier packet of the sequence has defined.
type sequence struct {
	clock   clockID
	period  time.Duration
	entries map[entryKey][]byte
	bytes   int
	stacks  map[int64][]stack.Call
}

type sampleReader struct {
	name      Namer
	sequences map[int32]*sequence
	demangled map[string]string
	bytes     int
	calls     int
}

// ReadSamples makes a pass over the call stack samples of some processes, as trace.Sampler.Read describes it.
func (f *File) ReadSamples(r io.Reader, name Namer, pids []int32, wanted func(time.Duration) bool, visit func(stack.Sample, bool)) error {
	s := &sampleReader{name: name, sequences: map[int32]*sequence{}, demangled: map[string]string{}}
	_, err := readPackets(r, func(p *packet) error {
		if p.sample == nil && p.interned == nil && p.defaults == nil && !p.cleared {
			return nil
		}
		seq := s.update(p)
		if s.bytes > maxInternedBytes || s.calls > maxCalls {
			return fmt.Errorf("the trace's call stacks are over the limit of %d MiB or %d calls", maxInternedBytes>>20, maxCalls)
		}
		if p.sample == nil || !slices.Contains(pids, idIn(p.sample, samplePID)) {
			return nil
		}
		// Where a ring has overwritten a sequence's defaults, its samples still have the sampler's usual clock.
		clock := cmp.Or(p.clock, seq.clock, f.defaultClock[p.sequence])
		sample := stack.Sample{At: f.clocks.toBoot(clock, p.time), Period: seq.period, Thread: idIn(p.sample, sampleThread)}
		id := numberIn(p.sample, sampleStack)
		known := seq.entry(internedStack, id) != nil
		if known && wanted(sample.At) {
			sample.Calls = s.resolve(seq, id)
		}
		visit(sample, known)
		return nil
	})
	return err
}

func (s *sampleReader) update(p *packet) *sequence {
	seq := s.sequences[p.sequence]
	if seq == nil {
		seq = &sequence{}
		s.bytes += 4 * entryOverhead
		s.sequences[p.sequence] = seq
	}
	if seq.entries == nil || p.cleared {
		s.bytes -= seq.bytes
		seq.entries = map[entryKey][]byte{}
		seq.stacks = map[int64][]stack.Call{}
		seq.bytes = 0
	}
	if p.defaults != nil {
		seq.clock = clockID(idIn(p.defaults, packetClockID))
		if hz := numberIn(nested(p.defaults, defaultsSample, defaultsTimebase), timebaseFrequency); hz > 0 {
			seq.period = time.Second / time.Duration(hz)
		}
	}
	for m := fieldsOf(p.interned); m.next(); {
		switch m.field {
		case internedFunction, internedFrame, internedStack, internedBuildID, internedPathPart, internedMapping:
			seq.entries[entryKey{kind: m.field, id: numberIn(m.data, entryID)}] = slices.Clone(m.data)
			size := len(m.data) + entryOverhead
			seq.bytes += size
			s.bytes += size
		}
	}
	return seq
}

func (q *sequence) entry(kind protowire.Number, id int64) []byte {
	return q.entries[entryKey{kind: kind, id: id}]
}

func (q *sequence) text(kind protowire.Number, id int64) []byte {
	return nested(q.entry(kind, id), entryText)
}

func (s *sampleReader) resolve(seq *sequence, id int64) []stack.Call {
	if calls, done := seq.stacks[id]; done {
		return calls
	}
	frames := numbersIn(seq.entry(internedStack, id), stackFrame)
	slices.Reverse(frames)
	calls := make([]stack.Call, min(len(frames), maxCallDepth))
	for i := range calls {
		calls[i] = s.call(seq, seq.entry(internedFrame, frames[i]))
	}
	seq.stacks[id] = calls
	s.calls += len(calls)
	return calls
}

func (s *sampleReader) call(seq *sequence, frame []byte) stack.Call {
	c := stack.Call{Offset: uint64(numberIn(frame, frameOffset))} //nolint:gosec // it was written unsigned
	mapping := seq.entry(internedMapping, numberIn(frame, frameMapping))
	if parts := numbersIn(mapping, mappingPath); len(parts) > 0 {
		// A library that is loaded straight from the app's archive is named as in base.apk!libunity.so.
		path := string(seq.text(internedPathPart, parts[len(parts)-1]))
		c.File = s.readable(path[strings.LastIndexAny(path, "!/")+1:])
	}
	name := string(seq.text(internedFunction, numberIn(frame, frameFunction)))
	if name == "" && s.name != nil {
		name = s.name(c.File, buildID(seq.text(internedBuildID, numberIn(mapping, mappingBuildID))), c.Offset)
	}
	c.Function = s.readable(name)
	return c
}

// buildID takes the bytes themselves, or the hex that a few versions of Perfetto write.
func buildID(raw []byte) string {
	if _, err := hex.DecodeString(string(raw)); err == nil && len(raw) >= 16 {
		return strings.ToLower(string(raw))
	}
	return hex.EncodeToString(raw)
}

// readable demangles a name, and keeps one copy of each.
func (s *sampleReader) readable(name string) string {
	const (
		longestMangled = 4096
		longestLog2    = 8 // of the result
	)
	out, done := s.demangled[name]
	if !done {
		out = demangle.Filter(name[:min(len(name), longestMangled)], demangle.NoParams, demangle.NoClones, demangle.MaxLength(longestLog2))
		out = strings.ToValidUTF8(out[:min(len(out), 1<<longestLog2)], "")
		s.demangled[name] = out
		s.bytes += len(name) + entryOverhead
	}
	return out
}
