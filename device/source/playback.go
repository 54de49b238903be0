package source

import (
	"cmp"
	"errors"
	"io"
	"math"
	"slices"
	"time"

	"frametop/device/recording"
	"frametop/stats"
)

// Playback feeds a recording into a session, as far as it is asked to.
type Playback struct {
	*stats.Session
	reader   *recording.Reader
	refilter bool // the recorded user's choices of layer no longer count
	ahead    *stats.Sample
	at       time.Duration
}

// Play starts at the beginning of a recording. What opts set replaces the recorded choice.
func Play(file io.Reader, opts stats.Options) (*Playback, error) { return play(decoded(file), opts) }

func play(text io.Reader, opts stats.Options) (*Playback, error) {
	r, err := recording.NewReader(text)
	if err != nil {
		return nil, err
	}
	o := r.Options
	o.Filter, o.TargetFPS, o.Label = cmp.Or(opts.Filter, o.Filter), cmp.Or(opts.TargetFPS, o.TargetFPS), cmp.Or(opts.Label, o.Label)
	return &Playback{Session: stats.NewSession(o), reader: r, refilter: opts.Filter != stats.Filter{}}, nil
}

// End is a time that no recording reaches.
const End = time.Duration(math.MaxInt64)

// AdvanceTo adds the samples up to that time, and returns the time of the last one added so far.
func (p *Playback) AdvanceTo(until time.Duration) (time.Duration, error) {
	for {
		if p.ahead == nil {
			s, err := p.reader.Next()
			if errors.Is(err, io.EOF) {
				return p.at, nil
			} else if err != nil {
				return p.at, err
			}
			p.ahead = &s
		}
		s := *p.ahead
		if s.At > until {
			return p.at, nil
		}
		if p.refilter {
			s.Events = slices.DeleteFunc(s.Events, func(e stats.Event) bool { return e.Kind == stats.EventFollow })
		}
		p.Add(s)
		p.ahead, p.at = nil, max(p.at, s.At)
	}
}

func loadRecording(text io.Reader, opts stats.Options) (stats.Run, error) {
	p, err := play(text, opts)
	if err != nil {
		return stats.Run{}, err
	}
	if _, err := p.AdvanceTo(End); err != nil {
		return stats.Run{}, err
	}
	return p.Report()
}
