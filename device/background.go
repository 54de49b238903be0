package device

import (
	"context"
	"time"

	"frametop/device/life"
	"frametop/device/link"
	"frametop/device/probe"
	"frametop/stats/sample"
	"frametop/stats/units"
)

const (
	// dueStep is what due times are rounded down to, so that reads fall together with the polls and with each other.
	dueStep = time.Second / 2
	// describeEvery is how often the describer may find something new to ask, unless the phone is to be left alone.
	describeEvery = time.Second
	// reconnectAfter is the wait before a new shell tries what a broken one left unread.
	reconnectAfter = time.Second
	// hangPenalty is added to a probe's wait for each time in a row that it has hung, since that holds up the other probes.
	hangPenalty = 10 * time.Second
)

// backgroundReader takes the readings beside the frames. It has a shell of its own, so that a slow reply never costs a frame.
// The poller starts each of its rounds as a task, and does not touch it until that has finished.
type backgroundReader struct {
	conn       *link.Conn
	warnings   warningQueue
	probes     []timedProbe
	describer  describer
	front      frontReader
	render     renderReader
	life       *life.Watcher // the probes tell it of the game's processes
	sparing    bool          // the phone is to be left alone
	readsFront bool
	resets     int // as of the last round
}

type timedProbe struct {
	probe.Probe
	due   time.Duration
	hangs int // in a row
}

// backgroundRequest is what the poller knows at the start of a round.
type backgroundRequest struct {
	at       time.Duration
	watch    sample.Watch
	period   time.Duration // of the display's refresh
	interval time.Duration // between polls
	stages   bool          // render stages are wanted
	last     bool          // the run ends with this round
	resets   int           // how often the figures have been reset
}

type backgroundResult struct {
	sample  sample.Sample
	nextDue time.Duration
}

func newBackgroundReader(phone link.Phone, clock *link.RunClock, cfg Config, watcher *life.Watcher) *backgroundReader {
	b := &backgroundReader{conn: link.NewConn(phone, clock), describer: newDescriber(), life: watcher, sparing: !cfg.followsLog()}
	b.readsFront = !b.sparing || cfg.ReadFront
	b.render = renderReader{conn: b.conn, warnings: &b.warnings}
	options := probe.Options{SlowEvery: cfg.slowEvery(), FramesOnly: cfg.FramesOnly || cfg.HistogramsOnly}
	for _, p := range probe.All(options) {
		b.probes = append(b.probes, timedProbe{Probe: p})
	}
	return b
}

// round does the reads that are due. It ends at the first reply that does not come.
func (b *backgroundReader) round(ctx context.Context, req backgroundRequest) backgroundResult {
	// A reset drops the warnings, and those that still hold must come again.
	if b.resets != req.resets {
		b.resets = req.resets
		b.warnings = warningQueue{}
	}
	result := backgroundResult{nextDue: link.Never}
	err := b.read(ctx, req, &result.sample)
	result.sample.Events = append(result.sample.Events, b.warnings.take()...)
	if !b.sparing {
		result.nextDue = req.at.Truncate(dueStep) + describeEvery
	}
	for _, p := range b.probes {
		result.nextDue = min(result.nextDue, p.due)
	}
	if err != nil {
		result.nextDue = max(result.nextDue, b.conn.Now()+reconnectAfter)
	}
	return result
}

func (b *backgroundReader) read(ctx context.Context, req backgroundRequest, into *sample.Sample) error {
	if !b.conn.IsOpen() {
		if err := b.conn.Open(ctx); err != nil {
			return err
		}
	}
	if b.wantsFront(req) {
		if err := b.front.read(ctx, b.conn, into); err != nil {
			return err
		}
	}
	if err := b.describer.read(ctx, b.conn, into, req.watch); err != nil {
		return err
	}
	if err := b.readProbes(ctx, req, into); err != nil {
		return err
	}
	if !req.stages {
		return nil
	}
	var err error
	request := renderRequest{pkg: req.watch.Package, at: req.at, period: req.period, interval: req.interval}
	into.Render, err = b.render.read(ctx, request)
	return err
}

func (b *backgroundReader) wantsFront(req backgroundRequest) bool {
	return b.readsFront && b.front.isDue(req)
}

func (b *backgroundReader) readProbes(ctx context.Context, req backgroundRequest, into *sample.Sample) error {
	game := probe.Game{Package: req.watch.Package, Surface: req.watch.Newest, UID: req.watch.UID, FPS: req.watch.FPS}
	game.Hz = units.Hertz(req.period)
	game.Starts = b.life.Starts()
	for i := range b.probes {
		p := &b.probes[i]
		if !p.isDue(req) {
			continue
		}
		got, err := p.Read(ctx, probeShell{conn: b.conn}, game)
		if got.Load != nil {
			into.Load = got.Load
			into.Load.Package = game.Package
		}
		b.life.Found(got.PIDs, got.Gone)
		if len(got.Points) > 0 || len(got.Absent) > 0 {
			into.Series = append(into.Series, got.Reading)
		}
		p.due = req.at.Truncate(dueStep) + p.Every()
		if err != nil {
			p.due += time.Duration(p.hangs) * hangPenalty
			p.hangs++
			return err
		}
		p.hangs = 0
	}
	return nil
}

// isDue reports whether to read the probe in this round. The last round reads every frequent probe, to cover the run to its end.
func (p *timedProbe) isDue(req backgroundRequest) bool {
	frequent := p.Every() <= time.Second
	return req.at >= p.due || req.last && frequent
}

// probeShell adapts a connection to probe.Shell.
type probeShell struct{ conn *link.Conn }

func (s probeShell) Now() time.Duration { return s.conn.Now() }

func (s probeShell) Run(ctx context.Context, args ...string) ([]byte, error) {
	reply, err := s.conn.Run(ctx, link.NewCommand(args...))
	return reply.Output, err
}

func (s probeShell) Cat(ctx context.Context, paths ...string) ([]byte, error) {
	reply, err := s.conn.Run(ctx, probe.CatCommand(paths...))
	return reply.Output, err
}
