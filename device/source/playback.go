package source

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"time"

	"frametop/device/recording"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/stats/session"
)

// Playback feeds a recording into a session, as far as it is asked to.
type Playback struct {
	*session.Session
	reader   *recording.Reader
	refilter bool // the recorded user's choices of layer no longer count
	retarget bool // nor do the recorded changes of the target
	messages bool // backtraces keep their messages
	ahead    *sample.Sample
	at       time.Duration
}

// Play starts at the beginning of a recording. What opts set replaces the recorded choice.
func Play(file io.Reader, opts sample.Options) (*Playback, error) { return play(AsText(file), opts) }

func play(text io.Reader, opts sample.Options) (*Playback, error) {
	r, err := recording.NewReader(text)
	if err != nil {
		return nil, err
	}
	o := r.Options
	o.Filter = cmp.Or(opts.Filter, o.Filter)
	o.TargetFPS = cmp.Or(opts.TargetFPS, o.TargetFPS)
	o.Label = cmp.Or(opts.Label, o.Label)
	o.IdleOver = cmp.Or(opts.IdleOver, o.IdleOver)
	o.Setup = o.Setup.With(opts.Setup.Tags)
	return &Playback{
		Session:  session.New(o),
		reader:   r,
		refilter: opts.Filter != sample.Filter{},
		retarget: opts.TargetFPS != 0,
		messages: opts.CrashMessages,
	}, nil
}

// overrules reports whether the options replace a choice that was made during the run.
func (p *Playback) overrules(e sample.Event) bool {
	choosesLayer := e.Kind == sample.EventFollow || e.Kind == sample.EventChosen || e.Kind == sample.EventHandover
	return p.refilter && choosesLayer || p.retarget && e.Kind == sample.EventTarget
}

func (p *Playback) add(s sample.Sample) {
	s.Events = slices.DeleteFunc(s.Events, p.overrules)
	if !p.messages {
		for i := range s.Deaths {
			s.Deaths[i].Backtrace = sample.WithoutMessages(s.Deaths[i].Backtrace)
		}
	}
	p.Add(s)
	p.at = max(p.at, s.At)
}

// AdvanceTo adds the samples up to that time.
func (p *Playback) AdvanceTo(until time.Duration) error {
	for {
		if p.ahead == nil {
			s, err := p.reader.Next()
			if err != nil {
				return unlessEOF(err)
			}
			p.ahead = &s
		}
		if p.ahead.At > until {
			return nil
		}
		p.add(*p.ahead)
		p.ahead = nil
	}
}

func unlessEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// PlayAll adds every sample of a new Playback, and returns the recording's length.
// Decoding takes as long as counting, so the two run side by side.
func (p *Playback) PlayAll() (time.Duration, error) {
	const batchSize = 64 // samples, and fewer where their polls are large
	batches := make(chan []sample.Sample, 2)
	var err error
	go func() {
		defer close(batches)
		for err == nil {
			batch := make([]sample.Sample, 0, batchSize)
			for size := 0; size < batchSize; size++ {
				var s sample.Sample
				s, err = p.reader.Next()
				if err != nil {
					break
				}
				batch = append(batch, s)
				if s.Poll != nil {
					size += len(s.Poll.Layers) / 4
				}
			}
			batches <- batch
		}
	}()
	found := p.at
	for batch := range batches {
		for _, s := range batch {
			p.add(s)
		}
		// A snapshot finds the causes so far, which is best done while the reader is still at work.
		if p.at-found > 10*time.Minute {
			found = p.at
			p.Snapshot()
		}
	}
	return p.at, unlessEOF(err)
}

func loadRecording(text io.Reader, opts sample.Options) (result.Summarized, error) {
	p, err := play(text, opts)
	if err != nil {
		return result.Summarized{}, err
	}
	if _, err := p.PlayAll(); err != nil {
		return result.Summarized{}, err
	}
	return p.Report()
}
