package device

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"
	"time"

	"frametop/device/internal/retry"
	"frametop/device/life"
	"frametop/device/probe"
	"frametop/stats/maybe"
	"frametop/stats/sample"
)

const (
	// After a stop, reading gets finishGrace and the clean-up gets what is left of stopGrace.
	finishGrace = 1650 * time.Millisecond
	stopGrace   = 1750 * time.Millisecond
	retryEvery  = 500 * time.Millisecond
)

// Config is what to measure.
type Config struct {
	Interval       time.Duration
	Warmup         time.Duration
	Duration       time.Duration // after the warm-up; 0 runs until the context ends
	HistogramsOnly bool          // nor is the game's life watched, unless the log is read for markers
	FramesOnly     bool          // of the other readings only heat and battery; HistogramsOnly implies it
	KeepStats      bool
	Screenshots    time.Duration // how often; 0 for none
	Wait           bool          // for a phone, if there is none at the start
	Clock          Clock
	LogMarkers     bool      // start a segment at each "frametop: NAME" in the phone's log
	Launched       time.Time // if set, markers and crashes count from here, and not only from the start of the run
}

// Sink takes a Poller's results. All calls come from the goroutine of Run.
type Sink interface {
	Add(sample.Sample)
	Watch() sample.Watch
	// Settled is called when the samples of one round are in, or a round has failed.
	Settled(Status)
}

// Status is the state of the connection.
type Status struct {
	Started bool  // the phone has been reached at least once
	Trouble error // why nothing can be read just now
}

// Poller reads one phone for the length of one run.
type Poller struct {
	cfg    Config
	sink   Sink
	events chan sample.Event
	stages atomic.Bool

	clock  runClock
	link   link
	notes  notes
	counts timestatsReader
	stamps timestampReader
	side   sideReader
	camera camera

	resets             int
	warmed             bool
	outage             error // the first fault since the last good poll
	polledAt, nextPoll time.Duration
	latest             time.Duration // of the newest sample
	fatal              error         // why this phone cannot be measured at all
}

// NewPoller prepares a run.
func NewPoller(phone Phone, cfg Config, sink Sink) *Poller {
	p := &Poller{cfg: cfg, sink: sink, events: make(chan sample.Event, 256), warmed: cfg.Warmup == 0}
	p.clock = runClock{Clock: cfg.Clock, end: never}
	p.link = link{phone: phone, clock: &p.clock}
	p.camera = camera{phone: phone, clock: &p.clock, every: cfg.Screenshots}
	p.counts = timestatsReader{link: &p.link, notes: &p.notes, keepStats: cfg.KeepStats}
	p.stamps = timestampReader{link: &p.link, notes: &p.notes, interval: cfg.Interval, slowEvery: cfg.slowEvery(), rowless: map[string]*rowless{}}
	p.side = sideReader{link: p.link, about: describer{uids: map[int]*retry.Backoff{}, apps: map[string]*retry.Backoff{}}}
	if cfg.LogMarkers || !cfg.HistogramsOnly {
		p.side.life, p.side.launched = &life.Watcher{Scenes: cfg.LogMarkers}, cfg.Launched
	}
	for _, pr := range probe.All(probe.Options{SlowEvery: cfg.slowEvery(), FramesOnly: cfg.FramesOnly || cfg.HistogramsOnly}) {
		p.side.probes = append(p.side.probes, timedProbe{Probe: pr})
	}
	return p
}

// slowEvery paces the reads of what changes slowly, or has been giving nothing.
func (c Config) slowEvery() time.Duration {
	if c.HistogramsOnly { // the mode that is there to leave the phone alone
		return 10 * time.Second
	}
	return 5 * time.Second
}

// Send adds a user's event to the stream, right after a poll that it brings forward,
// so that both resolutions split at the same frame. Any goroutine may call it.
func (p *Poller) Send(e sample.Event) {
	select {
	case p.events <- e:
	default: // the queue is full, as when a key is held down while the phone hangs; drop the event
	}
}

// EnableStages starts reading gfxinfo. Any goroutine may call it.
func (p *Poller) EnableStages() { p.stages.Store(true) }

// Run measures until ctx ends or the duration is over. Once the phone has been reached,
// no fault ends it early: it reconnects, and records the gap.
func (p *Poller) Run(ctx context.Context) error {
	p.link.stop, p.side.link.stop = ctx, ctx
	work, cancelWork := outlast(ctx, finishGrace)
	defer cancelWork()
	cleanup, cancelCleanup := outlast(ctx, stopGrace)
	defer cancelCleanup()
	defer p.finish(cleanup)
	aside, stopAside := context.WithCancel(work)
	defer p.finishAside(stopAside)

	var event *sample.Event
	for p.fatal == nil {
		p.collectPicture()
		last := p.link.over()
		if last && !p.link.up() {
			p.endWarmup(p.outage)
			p.emit(event, p.clock.now())
			break
		}
		trouble := p.round(work, last, event != nil)
		switch {
		case trouble != nil && !p.clock.started() && !p.cfg.Wait && ctx.Err() == nil:
			return trouble
		case work.Err() != nil:
			trouble = nil // we gave up on the reply, which is no fault of the phone
		case p.clock.started():
			p.outage = cmp.Or(p.outage, trouble)
		}
		p.endWarmup(trouble)
		p.emit(event, p.clock.now())
		if trouble == nil {
			p.readAside(aside, last)
			if !last && p.warmed {
				p.camera.start(aside)
			}
		}
		p.sink.Settled(Status{p.clock.started(), trouble})
		if last {
			break
		}
		event = p.sleep(ctx, trouble != nil)
	}
	return p.fatal
}

// endWarmup resets the figures after the first poll that follows the warm-up. In an outage it does so
// on time, so that the rest of the outage is missing from the result.
func (p *Poller) endWarmup(trouble error) {
	at := p.clock.now()
	if p.warmed || at < p.cfg.Warmup || trouble == nil && p.polledAt < p.cfg.Warmup {
		return
	}
	if at = max(p.polledAt, p.latest); trouble != nil {
		at = p.cfg.Warmup
	}
	p.warmed = true
	p.emit(&sample.Event{Kind: sample.EventReset}, at)
}

func (p *Poller) emit(e *sample.Event, at time.Duration) {
	if e == nil || !p.clock.started() {
		return
	}
	if e.Kind == sample.EventReset {
		p.notes, p.resets = notes{}, p.resets+1 // the reset drops the warnings, and those that still hold must come again
	}
	p.add(sample.Sample{At: at, Events: []sample.Event{*e}})
}

// sleep waits for the next round, or returns the event that brings it forward.
func (p *Poller) sleep(ctx context.Context, troubled bool) *sample.Event {
	wake := min(p.nextPoll, p.stamps.next(), p.side.next)
	if troubled {
		wake = p.clock.now() + retryEvery
	}
	if !p.warmed && p.clock.started() {
		wake = min(wake, p.cfg.Warmup)
	}
	select {
	case e := <-p.events:
		return &e
	default:
	}
	due := p.clock.After(min(wake, p.clock.end) - p.clock.now())
	for {
		select {
		case e := <-p.events:
			return &e
		case r := <-p.side.done:
			p.takeAside(r)
			if p.fatal != nil || !troubled && p.side.next < wake {
				return nil
			}
		case <-ctx.Done():
			return nil
		case <-due:
			return nil
		}
	}
}

func (p *Poller) connect(ctx context.Context) error {
	var atExit []Command
	if !p.cfg.KeepStats {
		atExit = append(atExit, timestats("-disable"))
	}
	if err := p.link.open(ctx, atExit...); err != nil {
		return err
	}
	p.counts.counting = false
	if !p.clock.started() {
		p.clock.zero = p.clock.Now()
		if p.cfg.Duration > 0 {
			p.clock.end = p.cfg.Warmup + p.cfg.Duration
		}
		p.sink.Add(sample.Sample{Started: p.clock.zero.Round(0)})
	}
	return nil
}

// round does the reads that are due, and returns what kept it from them.
// Between polls of timestats, that is only what keeps up with the ring of timestamps.
func (p *Poller) round(ctx context.Context, last, pollNow bool) error {
	if !p.link.up() {
		if err := p.connect(ctx); err != nil {
			return err
		}
	}
	now := p.clock.now()
	warmupOver := !p.warmed && now >= p.cfg.Warmup
	var done []string
	switch {
	case last || pollNow || warmupOver || now >= p.nextPoll || !p.counts.counting || p.outage != nil:
		done = p.watched()
		if err := p.poll(ctx, done, last, last || pollNow || warmupOver); err != nil || !last && p.link.over() {
			return err
		}
	case now < p.stamps.next():
		return nil // it is the second shell's turn
	}

	// A poll may have changed the choice of layer.
	var sample sample.Sample
	others := slices.DeleteFunc(p.watched(), func(name string) bool { return slices.Contains(done, name) })
	err := p.stamps.read(ctx, &sample, others, p.counts.counted, p.polledAt, nil)
	sample.At, sample.Events = p.clock.now(), p.notes.take()
	p.add(sample)
	return err
}

func (p *Poller) watched() []string {
	if p.cfg.HistogramsOnly {
		return nil
	}
	return p.sink.Watch().Surfaces
}

// poll reads timestats and then the timestamps, so that the two can be checked against each other.
// cuts says that the run or a part of it ends here.
func (p *Poller) poll(ctx context.Context, watched []string, last, cuts bool) error {
	asked, periodBefore := p.clock.now(), p.stamps.rates.current
	grown, err := p.counts.read(ctx)
	if err != nil {
		return err
	}
	sample := sample.Sample{At: asked, Events: p.takeGap(), Poll: &sample.Poll{Display: grown.display, Took: p.clock.now() - asked}}
	every := p.cfg.Interval
	if p.stages.Load() && p.stamps.watching && every < time.Second {
		every *= 2 // pays for gfxinfo's process starts; the timestamps are read as often as before
	}
	p.polledAt, p.nextPoll = asked, (asked/every+1)*every
	if grown.baseline {
		p.stamps.stitch = stitcher{since: p.clock.now()}
	}
	// Once the run is over, the time that is left goes to its last poll.
	if last || !p.link.over() {
		end := maybe.If(cuts, &cut{asked, p.clock.now()})
		err = p.stamps.read(ctx, &sample, watched, p.counts.counted, asked, end)
	}
	if err == nil && !p.link.over() {
		err = p.stamps.readPeriod(ctx, &sample, grown.blocks)
	}
	sample.Poll.Layers = p.stamps.rates.assign(grown.blocks, periodBefore)
	sample.Events = append(sample.Events, p.notes.take()...)
	p.add(sample)
	return err
}

// add passes on a sample, unless it says nothing.
func (p *Poller) add(s sample.Sample) {
	if s.Poll != nil || s.Period != 0 || s.Phone != nil || s.App != nil || s.Render != nil || s.Load != nil || s.Picture != nil || len(s.Deaths)+len(s.Works)+len(s.Presents)+len(s.Events)+len(s.Owners)+len(s.Series) > 0 {
		p.latest = max(p.latest, s.At)
		p.sink.Add(s)
		p.camera.watch(&s, func() []string { return p.sink.Watch().Surfaces })
	}
}

// takeGap ends an outage. The counters may have run on through it, but that is not certain.
func (p *Poller) takeGap() []sample.Event {
	if p.outage == nil {
		return nil
	}
	gap := sample.Event{Kind: sample.EventGap, Since: p.polledAt, Text: p.outage.Error()}
	p.outage = nil
	return []sample.Event{gap}
}

// finish also runs after a panic. If the phone does not answer, closing the shell sets off its trap.
func (p *Poller) finish(ctx context.Context) {
	at := p.clock.now()
	if !p.cfg.KeepStats {
		if _, err := p.link.reply(ctx, timestats("-disable")); err == nil {
			ctx, cancel := p.link.patience(ctx, lastReply)
			defer cancel()
			_ = p.link.shell.AtExit(ctx) // removes the trap; if that fails, timestats is only disabled once more
		}
	}
	p.link.close()
	if gap := p.takeGap(); gap != nil {
		p.sink.Add(sample.Sample{At: at, Events: gap})
	}
	for len(p.events) > 0 {
		p.emit(new(<-p.events), at)
	}
}
