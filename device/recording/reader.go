package recording

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/segmentio/encoding/json" // encoding/json takes twice as long over a day's recording

	"frametop/device/dumpsys"
	"frametop/stats/frames"
	"frametop/stats/maybe"
	"frametop/stats/sample"
)

const (
	maxLine = 16 << 20
	// The decoder recurses without a limit of its own. A real line opens a few thousand lists and objects at most.
	maxOpenings = 100_000
)

var (
	errOverLimit = fmt.Errorf("it is over the limit of %d lists and objects", maxOpenings)
	// No string can hold this, since a quote in one is escaped.
	headerKey = []byte(Magic + ":")
)

func unmarshal[T header | line](text []byte, into *T) error {
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > maxOpenings {
		return errOverLimit
	}
	return json.Unmarshal(text, into)
}

// Reader streams a recording's samples.
type Reader struct {
	// Options are those of the recorded run.
	Options sample.Options
	// Copy, if set, is given each line that is read. Resume can read such lines again.
	Copy func(line []byte)

	in      *bufio.Scanner
	number  int
	decoder decoder
	spare   *lists
	last    time.Duration
	done    bool
}

// NewReader reads the header, passing over any text above it. r gives UTF-8.
func NewReader(r io.Reader) (*Reader, error) {
	rd := (&Reader{decoder: decoder{uids: map[int]int{}}}).Resume(r)
	rd.in.Buffer(make([]byte, 64<<10), maxLine)
	for text := rd.scan(); text != nil; text = rd.scan() {
		if text[0] == '{' && bytes.Contains(text, []byte(Magic)) {
			return rd, rd.readHeader(text)
		}
	}
	return nil, errors.Join(errors.New("the recording has no header line"), rd.in.Err())
}

// Resume returns a Reader that goes on from where r stands, with the lines of rest.
func (r *Reader) Resume(rest io.Reader) *Reader {
	c := *r
	c.Copy = nil
	c.in = bufio.NewScanner(rest)
	c.spare = nil
	c.in.Buffer(nil, maxLine)
	c.decoder.names = slices.Clip(c.decoder.names)
	c.decoder.periods = slices.Clip(c.decoder.periods)
	c.decoder.keys = slices.Clip(c.decoder.keys)
	c.decoder.calls = slices.Clip(c.decoder.calls)
	c.decoder.threads = maps.Clone(c.decoder.threads)
	c.decoder.uids = maps.Clone(c.decoder.uids)
	return &c
}

func (r *Reader) readHeader(text []byte) error {
	var h header
	// A newer header may not fit this one's types, so its version is looked at before any error.
	err := unmarshal(text, &h)
	switch {
	case h.Version > version:
		return fmt.Errorf("the recording has format version %d, and this frametop reads up to version %d; get a newer frametop",
			h.Version, version)
	case err != nil:
		return fmt.Errorf("line %d: the recording's header is damaged: %w", r.number, err)
	case h.Version < 1, h.Source != sample.FromPhone && h.Source != sample.FromSimulator, frames.CheckTarget(h.TargetFPS) != nil:
		return fmt.Errorf("line %d: the recording's header has an impossible version, source or target", r.number)
	}
	var d decoder
	r.Options = sample.Options{
		Source:    h.Source,
		Label:     h.Label,
		Filter:    sample.Filter{Package: h.Package, Layer: h.Layer},
		TargetFPS: h.TargetFPS,
		Warmup:    d.time(h.WarmupUs, 0),
		Duration:  d.time(h.DurationUs, 0),
		IdleOver:  d.time(h.IdleOverUs, 0),
		Setup:     maybe.Value(h.Setup),
	}
	checkRange(&d, "launch time", r.Options.Setup.LaunchMs, 0, math.MaxInt32)
	if d.err != nil {
		return fmt.Errorf("line %d: %w", r.number, d.err)
	}
	return nil
}

// scan returns the next line that is not blank, or nil. After a power cut a file can end in zero bytes.
func (r *Reader) scan() []byte {
	for r.in.Scan() {
		r.number++
		if r.Copy != nil {
			r.Copy(r.in.Bytes())
		}
		if text := bytes.TrimSpace(bytes.TrimRight(r.in.Bytes(), "\x00")); len(text) > 0 {
			return text
		}
	}
	return nil
}

// Next returns io.EOF after the last sample. If the recording was not finished, that sample holds a warning.
func (r *Reader) Next() (sample.Sample, error) {
	if r.done {
		return sample.Sample{}, io.EOF
	}
	text := r.scan()
	if text == nil {
		return r.stop("The recording has no end mark: its run was killed or is still going. It was read as far as it goes.")
	}
	if bytes.Contains(text, headerKey) {
		return sample.Sample{}, fmt.Errorf("line %d: a second recording starts here; keep each run in a file of its own", r.number)
	}
	l := r.blankLine(text)
	if err := unmarshal(text, &l); err != nil {
		torn := r.number
		if more := r.scan(); bytes.Contains(more, headerKey) {
			return sample.Sample{}, fmt.Errorf("line %d: a second recording starts here; keep each run in a file of its own", r.number)
		} else if more != nil {
			return sample.Sample{}, fmt.Errorf("line %d is damaged, and is not the last: %w", torn, err)
		}
		if errors.Is(err, errOverLimit) {
			return sample.Sample{}, fmt.Errorf("line %d: %w", torn, err)
		}
		return r.stop(fmt.Sprintf("The recording is torn at line %d. It was read up to the tear.", torn))
	}
	if l.End {
		r.done = true
		return sample.Sample{}, cmp.Or(r.checkRest(), io.EOF)
	}
	r.decoder.names = append(r.decoder.names, l.Names...)
	s := r.decoder.sample(&l)
	if r.decoder.err != nil {
		return sample.Sample{}, fmt.Errorf("line %d: %w", r.number, r.decoder.err)
	}
	r.last = s.At
	return s, nil
}

// lists is room for the lists of a usual line. Left to itself, the decoder would allocate more for them than for all else.
type lists struct {
	poll   poll
	layers [8]counts
	frames [2]presents
	series [4]seriesReading
}

func (r *Reader) blankLine(text []byte) line {
	if r.spare == nil {
		r.spare = &lists{}
	}
	room := r.spare
	*room = lists{}
	l := line{Frames: room.frames[:0], Series: room.series[:0]}
	if bytes.Contains(text[:min(len(text), 64)], []byte(`,"poll":{`)) {
		l.Poll = &room.poll
		room.poll.Layers = room.layers[:0]
	}
	return l
}

// checkRest lets notes follow the end of the recording, but nothing that would go unread.
func (r *Reader) checkRest() error {
	for more := r.scan(); more != nil; more = r.scan() {
		// Joining files puts the second one's byte order mark in front of its header.
		if more[0] == '{' || bytes.Contains(more, headerKey) || dumpsys.Joined(more, dumpsys.Unknown) != nil {
			return fmt.Errorf("line %d: more follows the end of the recording; keep each run in a file of its own", r.number)
		}
	}
	return r.in.Err()
}

func (r *Reader) stop(warning string) (sample.Sample, error) {
	r.done = true
	if err := r.in.Err(); errors.Is(err, bufio.ErrTooLong) {
		return sample.Sample{}, fmt.Errorf("line %d is longer than the limit of %d MiB", r.number+1, maxLine>>20)
	} else if err != nil {
		return sample.Sample{}, err
	}
	return sample.Sample{At: r.last, Events: []sample.Event{sample.Warning(warning), {Kind: sample.EventUnfinished}}}, nil
}
