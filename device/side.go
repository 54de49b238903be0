package device

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"frametop/device/life"
	"frametop/device/probe"
	"frametop/stats/sample"
)

// sideReader reads all that is no frame, through a second shell, so that a slow reply never costs a frame.
// The poller says when. While a round is under way its goroutine owns all but the errand and next.
type sideReader struct {
	link     link
	notes    notes
	probes   []timedProbe
	about    describer
	render   renderReader
	life     *life.Watcher // nil unless it is watched
	launched time.Time
	resets   int

	errand[sideResult]
	next time.Duration // when something is due
}

type timedProbe struct {
	probe.Probe
	due   time.Duration
	hangs int // in a row; each one holds up the other probes, so it is asked ever less often
}

// sideRequest is what the poller knows at the start of a round.
type sideRequest struct {
	at               time.Duration
	watch            sample.Watch
	period, interval time.Duration
	stages           bool
	last             bool // the run ends
	resets           int  // of the figures so far
}

type sideResult struct {
	sample sample.Sample
	next   time.Duration
}

func (s *sideReader) start(ctx context.Context, req sideRequest) {
	s.next = never
	s.send(s.link.clock.Clock, func() sideResult { return s.round(ctx, req) })
}

func (s *sideReader) close() {
	if s.life != nil {
		s.life.Close()
	}
	s.link.close()
}

// round ends at the first reply that does not come. What that left unread is tried through a new shell a second later.
func (s *sideReader) round(ctx context.Context, req sideRequest) (r sideResult) {
	if s.resets != req.resets { // a reset drops the warnings, and those that still hold must come again
		s.resets, s.notes = req.resets, notes{}
	}
	err := s.read(ctx, req, &r.sample)
	r.sample.Events = append(r.sample.Events, s.notes.take()...)
	r.next = never
	if s.life != nil {
		r.next = req.at.Truncate(time.Second/2) + time.Second
	}
	for _, p := range s.probes {
		r.next = min(r.next, p.due)
	}
	if err != nil {
		r.next = max(r.next, s.link.clock.now()+time.Second)
	}
	return r
}

func (s *sideReader) read(ctx context.Context, req sideRequest, into *sample.Sample) (err error) {
	if !s.link.up() {
		if err := s.link.open(ctx); err != nil {
			return err
		}
	}
	if err := s.about.read(ctx, &s.link, into, req.watch); err != nil {
		return err
	}
	game := probe.Game{Package: req.watch.Package, Surface: req.watch.Newest, UID: req.watch.UID, FPS: req.watch.FPS}
	// A crash in the run's last second must not go unnoticed, and a probe that hangs must not hide one.
	if err := s.watch(ctx, req, into); err != nil {
		return err
	}
	if s.life != nil {
		game.Starts = s.life.Starts
	}
	for i := range s.probes {
		p := &s.probes[i]
		if req.at < p.due && (!req.last || p.Every() > time.Second) {
			continue
		}
		got, err := p.Read(ctx, probeShell{&s.link}, game)
		if into.Load = cmp.Or(got.Load, into.Load); s.life != nil {
			s.life.Found(got.PIDs, got.Gone)
		}
		if len(got.Points)+len(got.Absent) > 0 {
			into.Series = append(into.Series, got.Reading)
		}
		p.due = req.at.Truncate(time.Second/2) + p.Every()
		if err != nil {
			p.due += time.Duration(p.hangs) * 10 * time.Second
			p.hangs++
			return err
		}
		p.hangs = 0
	}
	if req.stages {
		into.Render, err = s.render.read(ctx, &s.link, &s.notes, renderRequest{req.watch.Package, req.at, req.period, req.interval})
	}
	return err
}

func (s *sideReader) watch(ctx context.Context, req sideRequest, into *sample.Sample) error {
	if s.life == nil {
		return nil
	}
	if !s.launched.IsZero() {
		s.life.From = s.launched.Sub(s.link.clock.zero)
	}
	err := s.life.Read(ctx, probeShell{&s.link}, req.watch, req.last, into)
	if why := s.life.Trouble(); why != "" {
		s.notes.warnOnce(fmt.Sprintf("Scenes and some crashes may be missing, since the log cannot be read: %.200q.", why))
	}
	return err
}

// probeShell is a link as a probe or the watcher sees it.
type probeShell struct{ *link }

func (s probeShell) Now() time.Duration { return s.clock.now() }

func (s probeShell) Run(ctx context.Context, args ...string) ([]byte, error) {
	reply, err := s.reply(ctx, command(args...))
	return reply.Output, err
}

func (s probeShell) Cat(ctx context.Context, paths ...string) ([]byte, error) {
	reply, err := s.reply(ctx, ReadFiles(paths...))
	return reply.Output, err
}

func (s probeShell) Stream(args ...string) (life.Stream, error) {
	return s.phone.Stream(command(args...))
}

var fileReader = probe.Reader()

// ReadFiles is the command behind probe.Shell's Cat.
func ReadFiles(paths ...string) Command {
	return Command{Args: append([]string{"frametop_read"}, paths...), Functions: fileReader}
}
