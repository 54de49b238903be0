package source

import (
	"bytes"
	"errors"
	"io"
	"sort"
	"time"

	"github.com/klauspost/compress/s2"

	"frametop/stats/sample"
	"frametop/stats/session"
)

// chunkSize is how much of a recording's text lies between two checkpoints. It plays in some 20 ms.
const chunkSize = 512 << 10

// Index reaches any time in a recording without playing it from the start.
// It holds the text, compressed, and a copy of the playback before each chunk of it.
type Index struct {
	// Length is the time of the last sample.
	Length      time.Duration
	checkpoints []checkpoint
}

type checkpoint struct {
	*Playback
	chunk []byte // the text from here to the next checkpoint
}

// NewIndex plays a recording through. It fails if the recording is damaged or has no frames.
func NewIndex(file io.Reader, opts sample.Options) (*Index, error) {
	p, err := Play(file, opts)
	if err != nil {
		return nil, err
	}
	x := &Index{}
	var text []byte
	p.reader.Copy = func(line []byte) { text = append(append(text, line...), '\n') }
	for err == nil {
		p.Snapshot() // it finds the causes so far, which a seek would otherwise look for from the start
		start := p.resume(nil)
		for text = text[:0]; err == nil && len(text) < chunkSize; {
			var s sample.Sample
			s, err = p.reader.Next()
			if err == nil {
				p.add(s)
			}
		}
		x.checkpoints = append(x.checkpoints, checkpoint{start, bytes.Clone(s2.Encode(nil, text))})
	}
	if err := unlessEOF(err); err != nil {
		return nil, err
	}
	if _, err := p.Report(); err != nil && !errors.Is(err, session.ErrWarmingUp) {
		return nil, err
	}
	x.Length = p.at
	return x, nil
}

// resume returns a copy of p that reads on in rest.
func (p *Playback) resume(rest io.Reader) *Playback {
	c := *p
	c.Session = p.Clone()
	c.reader = p.reader.Resume(rest)
	return &c
}

// Seek returns a playback that stands at a time. That is from, which may be nil, if playing on is the shortest way.
func (x *Index) Seek(from *Playback, at time.Duration) (*Playback, error) {
	i := max(0, sort.Search(len(x.checkpoints), func(i int) bool { return x.checkpoints[i].at > at })-1)
	if start := x.checkpoints[i]; from == nil || from.at > at || from.at < start.at-time.Second {
		from = start.resume(&chunks{rest: x.checkpoints[i:]})
	}
	return from, from.AdvanceTo(at)
}

// chunks reads the text of checkpoints, one after another.
type chunks struct {
	rest []checkpoint
	text []byte
}

func (c *chunks) Read(p []byte) (_ int, err error) {
	for len(c.text) == 0 {
		if len(c.rest) == 0 {
			return 0, io.EOF
		}
		c.text, err = s2.Decode(nil, c.rest[0].chunk)
		if err != nil {
			return 0, err
		}
		c.rest = c.rest[1:]
	}
	n := copy(p, c.text)
	c.text = c.text[n:]
	return n, nil
}
