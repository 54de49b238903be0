package perfetto

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protowire"

	"frametop/stats/cause"
	"frametop/stats/maybe"
	"frametop/stats/result"
	"frametop/stats/summary"
	"frametop/stats/timeline"
	"frametop/stats/units"
	"frametop/stats/words"
)

// exportName is the first track of an export, by which it is told from a phone's trace.
const exportName = "frametop export"

// IsExport looks at the start of a file.
func IsExport(head []byte) bool {
	return IsTrace(head) && bytes.Contains(head[:min(len(head), 64)], []byte(exportName))
}

// The field numbers and enum values of Perfetto's protobuf messages that only an export uses.
const (
	// Trace
	packetOfTrace = 1

	// TracePacket
	putEvent = 11
	putTrack = 60

	// TrackDescriptor
	trackID       = 1
	trackTitle    = 2
	trackParent   = 5
	trackCounter  = 8
	trackOrdering = 11
	trackRank     = 12
	byRank        = 3 // a value of trackOrdering

	// CounterDescriptor
	counterUnit = 6

	// TrackEvent
	eventNote    = 4
	eventKind    = 9
	eventOnTrack = 11
	eventTitle   = 23
	eventValue   = 44

	// The values of eventKind
	kindBegin   = 1
	kindEnd     = 2
	kindInstant = 3
	kindCounter = 4

	// DebugAnnotation
	noteText = 6
	noteName = 10
)

func putNumber(out []byte, field protowire.Number, v uint64) []byte {
	return protowire.AppendVarint(protowire.AppendTag(out, field, protowire.VarintType), v)
}

func putBytes(out []byte, field protowire.Number, inner []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(out, field, protowire.BytesType), inner)
}

// exporter keeps the first error. Slices of one track must nest, so each kind has its own, and none begins before the last has ended.
type exporter struct {
	to     io.Writer
	err    error
	tracks uint64
	clock  timeline.PhoneClock // All times go through it, so that frames keep their lengths and the rest stays beside them.
}

// track is declared with its first event, so that a viewer lists no empty ones.
type track struct {
	*exporter
	id         uint64
	descriptor []byte // nil once it is written
	free       time.Duration
}

func (e *exporter) packet(fields []byte) {
	const sequence = 2 // any but 0
	if e.err == nil {
		_, e.err = e.to.Write(putBytes(nil, packetOfTrace, putNumber(fields, packetSequence, sequence)))
	}
}

// track makes a new track. With a unit, which may be empty, it is a counter's track.
func (e *exporter) track(name string, unit *string) *track {
	const root = 1
	e.tracks++
	d := putBytes(putNumber(nil, trackID, e.tracks), trackTitle, []byte(name))
	if e.tracks == root {
		d = putNumber(d, trackOrdering, byRank)
	} else {
		d = putNumber(putNumber(d, trackParent, root), trackRank, e.tracks)
	}
	if unit != nil {
		d = putBytes(d, trackCounter, putBytes(nil, counterUnit, []byte(*unit)))
	}
	return &track{exporter: e, id: e.tracks, descriptor: d}
}

func (t *track) declare() {
	if t.descriptor != nil {
		t.packet(putBytes(nil, putTrack, t.descriptor))
		t.descriptor = nil
	}
}

func (t *track) event(at time.Duration, kind uint64, fields []byte) {
	t.declare()
	fields = putNumber(fields, eventKind, kind)
	fields = putNumber(fields, eventOnTrack, t.id)
	packet := putNumber(nil, packetTime, uint64(max(at, 0)))
	t.packet(putBytes(packet, putEvent, fields))
}

func named(name, detail string) []byte {
	out := putBytes(nil, eventTitle, []byte(name))
	if detail != "" {
		out = putBytes(out, eventNote, putBytes(putBytes(nil, noteName, []byte("detail")), noteText, []byte(detail)))
	}
	return out
}

// slice takes times that have been through the clock.
func (t *track) slice(from, to time.Duration, name, detail string) {
	from = max(from, t.free)
	t.free = max(to, from)
	t.event(from, kindBegin, named(name, detail))
	t.event(t.free, kindEnd, nil)
}

func (t *track) seconds(start, length float64, name, detail string) {
	t.slice(t.clock.SinceStart(units.FromSeconds(start)), t.clock.SinceStart(units.FromSeconds(start+length)), name, detail)
}

// hitch lies exactly over its frame, but for the rounding of a summary's times.
func (t *track) hitch(h cause.Hitch) {
	const rounding = time.Millisecond // without this, an end that was rounded up might count as in the next frame
	length := units.FromMillis(h.Ms)
	end := t.clock.SinceStart(units.FromSeconds(h.AtS)+length-rounding) + rounding
	t.slice(end-length, end, h.Brief(), h.Why())
}

func (t *track) count(at time.Duration, v float64) {
	value := protowire.AppendFixed64(protowire.AppendTag(nil, eventValue, protowire.Fixed64Type), math.Float64bits(v))
	t.event(t.clock.SinceStart(at), kindCounter, value)
}

// Export writes a run as a trace for Perfetto's viewer. From a summary it has no frames, and the overview's readings.
func Export(to io.Writer, run *result.Summarized) error {
	e := &exporter{to: to, clock: run.Timeline.PhoneClock()}
	s := &run.Summary
	e.track(strings.TrimSpace(exportName+" "+maybe.Value(s.Layer.Package)), nil).declare()
	scenes := e.track("Scenes", nil)
	for _, seg := range s.Segments {
		scenes.seconds(seg.StartS, seg.DurationS, seg.Name, "")
	}
	e.leftOut(s.LeftOut())
	for _, episode := range maybe.Value(s.Verdict).Episodes { // they overlap, so each has a track
		if episode.StartS == nil {
			continue
		}
		name := cmp.Or(episode.Brief, string(episode.Kind))
		own := e.track(words.At(*episode.StartS)+" "+name, nil)
		if length := maybe.Value(episode.DurationS); length > 0 {
			own.seconds(*episode.StartS, length, name, episode.Text)
		} else {
			own.event(e.clock.SinceStart(units.FromSeconds(*episode.StartS)), kindInstant, named(name, episode.Text))
		}
	}
	notes := e.track("Notes", nil)
	for _, note := range s.Notes {
		notes.event(e.clock.SinceStart(units.FromSeconds(note.AtS)), kindInstant, named(note.Text, ""))
	}
	stretches := e.track("Slow stretches", nil)
	hitches := e.track("Worst hitches", nil)
	for _, st := range s.SlowAndCapped() {
		stretches.seconds(st.StartS, st.DurationS, st.Brief(), st.Why())
	}
	for _, h := range slices.SortedFunc(slices.Values(s.HitchesInPlay()), func(a, b cause.Hitch) int { return cmp.Compare(a.AtS, b.AtS) }) {
		hitches.hitch(h)
	}
	e.frames(&run.Timeline)
	e.counters(run)
	return e.err
}

// leftOut has a track for each kind that the run has, since an advert may come during a load.
func (e *exporter) leftOut(all []summary.LeftOut) {
	tracks := map[summary.LeftOutKind]*track{}
	for _, l := range all {
		if tracks[l.Kind] == nil {
			tracks[l.Kind] = e.track("Not play: "+l.Kind.Doing(), nil)
		}
		tracks[l.Kind].seconds(l.StartS, l.DurationS, l.Labels()[0], l.Why())
	}
}

func (e *exporter) frames(t *timeline.Timeline) {
	all := e.track("Frames", nil)
	for f := range t.All() {
		end := e.clock.SinceStart(f.At)
		switch {
		case f.PollFrames > 0:
			detail := fmt.Sprintf("without timestamps; the longest took about %.0f ms", units.Millis(f.Time))
			all.slice(end-f.PollTime, end, words.Plural(f.PollFrames, "frame"), detail)
		case t.IsLeftOut(f):
			all.slice(end-f.Time, end, "not play", "")
		default:
			all.slice(end-f.Time, end, f.Band.String(), "")
		}
	}
}
