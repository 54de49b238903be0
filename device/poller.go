// Package device polls a phone, and turns its replies into a stream of sample.Sample.
//
// Frames come from two sources, which are read through one shell: timestats' histograms, and the timestamps of --latency.
// The readings have a second shell, and the game's life has a third, so that none can hold up another.
package device

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"frametop/device/camera"
	"frametop/device/internal/task"
	"frametop/device/life"
	"frametop/device/link"
	"frametop/stats/sample"
)

const (
	// After a stop, reading gets finishGrace and the clean-up gets what is left of stopGrace.
	finishGrace = 1650 * time.Millisecond
	stopGrace   = 1750 * time.Millisecond
	retryEvery  = 500 * time.Millisecond
)

// Poller reads one phone for the length of one run.
type Poller struct {
	cfg    Config
	sink   Sink
	events chan sample.Event
	stages atomic.Bool

	clock      *link.RunClock
	conn       *link.Conn
	warnings   warningQueue
	timestats  timestatsReader
	timestamps timestampReader
	steadiness steadiness
	camera     *camera.Camera

	background     *backgroundReader
	backgroundTask task.Task[backgroundResult]
	backgroundDue  time.Duration

	life     *life.Watcher
	lifeConn *link.Conn
	lifeTask task.Task[struct{}]
	lifeDue  time.Duration

	closing sync.WaitGroup // On a slow link each shell takes a while to close, so they do that side by side.

	resets   int
	warmedUp bool
	polledAt time.Duration
	latest   time.Duration // the time of the newest sample
	endedAt  time.Duration // when the last round did, or 0
	outage   error         // the first fault since the last good poll
	fatal    error         // why this phone cannot be measured at all
}

// NewPoller prepares a run.
func NewPoller(phone link.Phone, cfg Config, sink Sink) *Poller {
	clock := link.NewRunClock(cfg.Clock)
	p := &Poller{
		cfg:      cfg,
		sink:     sink,
		events:   make(chan sample.Event, 256),
		clock:    clock,
		conn:     link.NewConn(phone, clock),
		camera:   camera.New(phone, clock, cfg.Screenshots),
		warmedUp: cfg.Warmup == 0,
	}
	p.prepareLife(phone)
	p.background = newBackgroundReader(phone, clock, cfg, p.life)
	p.timestats = timestatsReader{conn: p.conn, warnings: &p.warnings, keepStats: cfg.KeepStats}
	p.timestamps = timestampReader{
		conn:      p.conn,
		warnings:  &p.warnings,
		interval:  cfg.Interval,
		slowEvery: cfg.slowEvery(),
		empty:     map[string]*emptyReplies{},
	}
	return p
}

// Send adds a user's event to the stream, right after a poll that it brings forward,
// so that both frame sources split at the same frame. Any goroutine may call it.
func (p *Poller) Send(e sample.Event) {
	select {
	case p.events <- e:
	default: // The queue is full, as when a key is held down while the phone hangs. Drop the event.
	}
}

// EnableStages starts reading gfxinfo. Any goroutine may call it.
func (p *Poller) EnableStages() { p.stages.Store(true) }

// Run measures until ctx ends or the duration is over. Once the phone has been reached,
// no fault ends it early: it reconnects, and records the gap.
func (p *Poller) Run(ctx context.Context) error {
	p.conn.StopWith(ctx)
	p.background.conn.StopWith(ctx)
	workCtx, cancelWork := withGrace(ctx, finishGrace)
	defer cancelWork()
	cleanupCtx, cancelCleanup := withGrace(ctx, stopGrace)
	defer cancelCleanup()
	defer p.closing.Wait()
	defer p.finish(cleanupCtx)
	lifeCtx, cancelLife := withGrace(ctx, lifeGrace)
	defer p.finishLife(cancelLife)
	backgroundCtx, cancelBackground := context.WithCancel(workCtx)
	defer p.finishBackground(cancelBackground)

	var event *sample.Event
	for p.fatal == nil {
		// The picture comes first, so that the camera can tell whether it caused this round's hitches.
		if picture, ok := p.camera.Collect(); ok {
			p.addUndated(picture)
		}
		last := p.conn.RunIsOver()
		if last {
			p.life.End()
			p.tendLife(lifeCtx)
		}
		if last && !p.conn.IsOpen() {
			p.endWarmup(p.outage)
			p.addEvent(event, p.clock.Elapsed())
			break
		}
		trouble := p.round(workCtx, last, event != nil)
		mustConnectAtOnce := !p.clock.Started() && !p.cfg.Wait
		switch {
		case trouble != nil && mustConnectAtOnce && ctx.Err() == nil:
			return trouble
		case workCtx.Err() != nil:
			trouble = nil // We gave up on the reply, which is no fault of the phone.
		case p.clock.Started():
			p.outage = cmp.Or(p.outage, trouble)
		}
		p.endWarmup(trouble)
		p.addEvent(event, p.clock.Elapsed())
		p.tendLife(lifeCtx)
		if trouble == nil {
			p.startBackgroundRound(backgroundCtx, last)
			if !last && p.warmedUp {
				p.camera.StartIfDue(backgroundCtx)
			}
		}
		p.sink.Settled(Status{Started: p.clock.Started(), Trouble: trouble})
		if last {
			break
		}
		event = p.sleep(ctx, trouble != nil)
	}
	p.endedAt = p.clock.Elapsed()
	defer time.AfterFunc(lastRoundGrace, cancelBackground).Stop()
	p.awaitLife(workCtx, lifeCtx)
	return p.fatal
}

// withGrace returns a context that ends grace after ctx does.
func withGrace(ctx context.Context, grace time.Duration) (context.Context, context.CancelFunc) {
	late, cancel := context.WithCancel(context.WithoutCancel(ctx))
	unwatch := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	return late, func() {
		unwatch()
		cancel()
	}
}

// endWarmup resets the figures after the first poll that follows the warm-up. In an outage it does so
// on time, so that the rest of the outage is missing from the result.
func (p *Poller) endWarmup(trouble error) {
	if p.warmedUp || p.clock.Elapsed() < p.cfg.Warmup {
		return
	}
	at := p.cfg.Warmup
	if trouble == nil {
		if p.polledAt < p.cfg.Warmup {
			return
		}
		at = max(p.polledAt, p.latest)
	}
	p.warmedUp = true
	p.addEvent(&sample.Event{Kind: sample.EventReset}, at)
}

// addEvent does nothing if e is nil, or the run has not started.
func (p *Poller) addEvent(e *sample.Event, at time.Duration) {
	if e == nil || !p.clock.Started() {
		return
	}
	if e.Kind == sample.EventReset {
		p.resets++
		p.warnings = warningQueue{} // A reset drops the warnings, and those that still hold must come again.
	}
	p.add(sample.Sample{At: at, Events: []sample.Event{*e}})
}

// sleep waits for the next round, or returns the event that brings it forward.
func (p *Poller) sleep(ctx context.Context, troubled bool) *sample.Event {
	wake := min(p.nextPoll(), p.nextTimestamps(), p.backgroundDue, p.lifeDue)
	if troubled {
		wake = p.clock.Elapsed() + retryEvery
	}
	if !p.warmedUp && p.clock.Started() {
		wake = min(wake, p.cfg.Warmup)
	}
	select {
	case e := <-p.events:
		return &e
	default:
	}
	due := p.clock.After(min(wake, p.clock.End) - p.clock.Elapsed())
	for {
		select {
		case e := <-p.events:
			return &e
		case outcome := <-p.backgroundTask.Done():
			p.addBackgroundRound(outcome)
			dueSooner := !troubled && p.backgroundDue < wake
			if p.fatal != nil || dueSooner {
				return nil
			}
		case outcome := <-p.lifeTask.Done():
			p.lifeTask.Finish(outcome)
			p.collectLife()
		case <-ctx.Done():
			return nil
		case <-due:
			return nil
		}
	}
}

func (p *Poller) connect(ctx context.Context) error {
	var atExit []link.Command
	if !p.cfg.KeepStats {
		atExit = append(atExit, timestatsCommand("-disable"))
	}
	if err := p.conn.Open(ctx, atExit...); err != nil {
		return err
	}
	p.timestats.enabled = false
	if !p.clock.Started() {
		p.clock.Start = p.clock.Now()
		if p.cfg.Duration > 0 {
			p.clock.End = p.cfg.Warmup + p.cfg.Duration
		}
		p.sink.Add(sample.Sample{Started: p.clock.Start.Round(0)})
	}
	return nil
}

// add passes on a sample, unless it says nothing.
func (p *Poller) add(s sample.Sample) {
	if isEmpty(&s) {
		return
	}
	p.latest = max(p.latest, s.At)
	p.sink.Add(s)
	p.camera.Observe(&s, func() []string { return p.sink.Watch().Surfaces })
}

func isEmpty(s *sample.Sample) bool {
	hasFrames := s.Poll != nil || s.Period != 0 || len(s.Presents) > 0 || s.Render != nil
	hasFacts := s.Phone != nil || s.App != nil || len(s.Owners) > 0
	hasReadings := s.Load != nil || s.Picture != nil || len(s.Series) > 0
	hasEvents := len(s.Events) > 0 || len(s.Deaths) > 0 || len(s.Works) > 0
	return !hasFrames && !hasFacts && !hasReadings && !hasEvents
}

// endOutage returns the gap that an outage has left, if there was one. The counters may have run on through it, but that is not certain.
func (p *Poller) endOutage() []sample.Event {
	if p.outage == nil {
		return nil
	}
	gap := sample.Event{Kind: sample.EventGap, Since: p.polledAt, Text: p.outage.Error()}
	p.outage = nil
	return []sample.Event{gap}
}

// finish also runs after a panic. If the phone does not answer, it disables timestats by itself when the shell closes.
func (p *Poller) finish(ctx context.Context) {
	at := cmp.Or(p.endedAt, p.clock.Elapsed())
	if !p.cfg.KeepStats {
		_, err := p.conn.Run(ctx, timestatsCommand("-disable"))
		if err == nil {
			_ = p.conn.ClearAtExit(ctx) // If this fails, timestats is only disabled once more.
		}
	}
	p.conn.Close()
	if gap := p.endOutage(); gap != nil {
		p.sink.Add(sample.Sample{At: at, Events: gap})
	}
	for len(p.events) > 0 {
		event := <-p.events
		p.addEvent(&event, at)
	}
}

// Elapsed is the time by which samples are dated. Any goroutine may ask, once a Status has said that the run has started.
func (p *Poller) Elapsed() time.Duration { return p.clock.Elapsed() }
