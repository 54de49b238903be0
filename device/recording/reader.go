package recording

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/segmentio/encoding/json" // encoding/json takes twice as long over a day's recording

	"frametop/stats"
)

const (
	maxLine = 16 << 20
	// The decoder recurses without a limit of its own. A real line opens a few thousand lists and objects at most.
	maxOpenings = 100_000
)

func unmarshal[T header | line](text []byte, into *T) error {
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > maxOpenings {
		return fmt.Errorf("it is over the limit of %d lists and objects", maxOpenings)
	}
	return json.Unmarshal(text, into)
}

// Reader streams a recording's samples.
type Reader struct {
	// Options are those of the recorded run.
	Options stats.Options

	in     *bufio.Scanner
	number int
	names  []string
	last   time.Duration
	done   bool
}

// NewReader reads the header, passing over any text above it. r gives UTF-8.
func NewReader(r io.Reader) (*Reader, error) {
	rd := &Reader{in: bufio.NewScanner(r)}
	rd.in.Buffer(make([]byte, 64<<10), maxLine)
	for text := rd.scan(); text != nil; text = rd.scan() {
		if text[0] == '{' && bytes.Contains(text, []byte(Magic)) {
			return rd, rd.readHeader(text)
		}
	}
	return nil, errors.Join(errors.New("the recording has no header line"), rd.in.Err())
}

func (r *Reader) readHeader(text []byte) error {
	var h header
	// A newer header may not fit this one's types, so its version is looked at before any error.
	err := unmarshal(text, &h)
	switch {
	case h.Version > version:
		return fmt.Errorf("the recording has format version %d, and this frametop reads up to version %d; get a newer frametop", h.Version, version)
	case err != nil:
		return fmt.Errorf("line %d: the recording's header is damaged: %w", r.number, err)
	case h.Version < 1, h.Source != stats.FromPhone && h.Source != stats.FromSimulator, stats.CheckTarget(h.TargetFPS) != nil:
		return fmt.Errorf("line %d: the recording's header has an impossible version, source or target", r.number)
	}
	var d decoder
	r.Options = stats.Options{
		Source: h.Source, Label: h.Label, Filter: stats.Filter{Package: h.Package, Layer: h.Layer}, TargetFPS: h.TargetFPS,
		Warmup: d.time(h.WarmupUs, 0), Duration: d.time(h.DurationUs, 0), IdleOver: d.time(h.IdleOverUs, 0),
	}
	if d.err != nil {
		return fmt.Errorf("line %d: %w", r.number, d.err)
	}
	return nil
}

// scan returns the next line that is not blank, or nil. After a power cut a file can end in zero bytes.
func (r *Reader) scan() []byte {
	for r.in.Scan() {
		r.number++
		if text := bytes.TrimSpace(bytes.TrimRight(r.in.Bytes(), "\x00")); len(text) > 0 {
			return text
		}
	}
	return nil
}

// Next returns io.EOF after the last sample. If the recording was not finished, that sample holds a warning.
func (r *Reader) Next() (stats.Sample, error) {
	if r.done {
		return stats.Sample{}, io.EOF
	}
	text := r.scan()
	if text == nil {
		return r.stop("The recording has no end mark: its run was killed or is still going. It was read as far as it goes.")
	}
	var l line
	if err := unmarshal(text, &l); err != nil {
		torn := r.number
		if r.scan() != nil {
			return stats.Sample{}, fmt.Errorf("line %d is damaged, and is not the last: %w", torn, err)
		}
		return r.stop(fmt.Sprintf("The recording is torn at line %d. It was read up to the tear.", torn))
	}
	if l.End {
		if more := r.scan(); bytes.HasPrefix(more, []byte("{")) {
			return stats.Sample{}, fmt.Errorf("line %d: more follows the end of the recording; keep each run in a file of its own", r.number)
		}
		r.done = true
		return stats.Sample{}, io.EOF
	}
	r.names = append(r.names, l.Names...)
	d := decoder{names: r.names}
	s := d.sample(&l)
	if d.err != nil {
		return stats.Sample{}, fmt.Errorf("line %d: %w", r.number, d.err)
	}
	r.last = s.At
	return s, nil
}

func (r *Reader) stop(warning string) (stats.Sample, error) {
	r.done = true
	if err := r.in.Err(); errors.Is(err, bufio.ErrTooLong) {
		return stats.Sample{}, fmt.Errorf("line %d is longer than the limit of %d MiB", r.number+1, maxLine>>20)
	} else if err != nil {
		return stats.Sample{}, err
	}
	return stats.Sample{At: r.last, Events: []stats.Event{stats.Warning(warning)}}, nil
}
