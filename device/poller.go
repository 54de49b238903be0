package device

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"frametop/stats"
)

const (
	replyTimeout = 3 * time.Second
	// After a stop, reading gets finishGrace and the clean-up gets what is left of stopGrace.
	finishGrace = 900 * time.Millisecond
	stopGrace   = 1300 * time.Millisecond
	retryEvery  = 500 * time.Millisecond
)

// Config is what to measure.
type Config struct {
	Interval       time.Duration
	Warmup         time.Duration
	Duration       time.Duration // after the warm-up; 0 runs until the context ends
	HistogramsOnly bool
	KeepStats      bool
	Wait           bool // for a phone, if there is none at the start
	Clock          Clock
}

// Sink takes a Poller's results. All calls come from the goroutine of Run.
type Sink interface {
	Add(stats.Sample)
	Watch() stats.Watch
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
	phone  Phone
	cfg    Config
	sink   Sink
	events chan stats.Event
	stages atomic.Bool

	zero   time.Time
	shell  Shell
	warmed bool
	reader
}

// NewPoller prepares a run.
func NewPoller(phone Phone, cfg Config, sink Sink) *Poller {
	p := &Poller{phone: phone, cfg: cfg, sink: sink, events: make(chan stats.Event, 256), warmed: cfg.Warmup == 0}
	p.warned, p.rowless = map[string]bool{}, map[string]*rowless{}
	return p
}

// Send adds a user's event to the stream, right after a poll that it brings forward,
// so that both resolutions split at the same frame. Any goroutine may call it.
func (p *Poller) Send(e stats.Event) {
	select {
	case p.events <- e:
	default: // a key held down while the phone hangs
	}
}

// EnableStages starts reading gfxinfo. Any goroutine may call it.
func (p *Poller) EnableStages() { p.stages.Store(true) }

func (p *Poller) started() bool { return !p.zero.IsZero() }

// now is the run time, at the resolution of a recording.
func (p *Poller) now() time.Duration {
	if !p.started() {
		return 0
	}
	return p.cfg.Clock.Now().Sub(p.zero).Round(time.Microsecond)
}

const never = time.Duration(1 << 62)

func (p *Poller) end() time.Duration {
	if p.cfg.Duration == 0 || !p.started() {
		return never
	}
	return p.cfg.Warmup + p.cfg.Duration
}

// outlast returns a context that ends grace after ctx does.
func outlast(ctx context.Context, grace time.Duration) (context.Context, context.CancelFunc) {
	late, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	return late, func() { stop(); cancel() }
}

// Run measures until ctx ends or the duration is over. Once the phone has been reached,
// no fault ends it early: it reconnects, and records the gap.
func (p *Poller) Run(ctx context.Context) error {
	work, cancelWork := outlast(ctx, finishGrace)
	defer cancelWork()
	cleanup, cancelCleanup := outlast(ctx, stopGrace)
	defer cancelCleanup()
	defer p.finish(cleanup)

	var event *stats.Event
	for {
		last := ctx.Err() != nil || p.now() >= p.end()
		if last && p.shell == nil {
			p.emit(event)
			return nil
		}
		trouble := p.round(work, last || event != nil)
		if errors.Is(trouble, errTooOld) || trouble != nil && !p.started() && !p.cfg.Wait && ctx.Err() == nil {
			return trouble
		}
		if !p.warmed && p.now() >= p.cfg.Warmup && (trouble != nil || p.polledAt >= p.cfg.Warmup) {
			p.warmed = true
			p.emit(&stats.Event{Kind: stats.EventReset})
		}
		p.emit(event)
		p.sink.Settled(Status{p.started(), trouble})
		if last {
			return nil
		}
		event = p.sleep(ctx, trouble != nil)
	}
}

func (p *Poller) emit(e *stats.Event) {
	if e != nil && p.started() {
		p.sink.Add(stats.Sample{At: p.now(), Events: []stats.Event{*e}})
	}
}

// sleep waits for the next round, or returns the event that brings it forward.
func (p *Poller) sleep(ctx context.Context, troubled bool) *stats.Event {
	wake := min(p.nextPoll, p.nextTimestamps())
	if troubled {
		wake = p.now() + retryEvery
	}
	if !p.warmed && p.started() {
		wake = min(wake, p.cfg.Warmup)
	}
	select {
	case e := <-p.events:
		return &e
	default:
	}
	select {
	case e := <-p.events:
		return &e
	case <-ctx.Done():
	case <-p.cfg.Clock.After(min(wake, p.end()) - p.now()):
	}
	return nil
}

// round does the reads that are due, and returns what kept it from them.
func (p *Poller) round(ctx context.Context, pollNow bool) error {
	err := p.connect(ctx)
	if err == nil {
		err = p.read(ctx, pollNow || !p.warmed && p.now() >= p.cfg.Warmup)
	}
	if err != nil && p.started() {
		p.outage = cmp.Or(p.outage, err)
	}
	return err
}

func (p *Poller) connect(ctx context.Context) error {
	if p.shell != nil {
		return nil
	}
	// The first call may have to start adb's server.
	ctx, cancel := context.WithTimeout(ctx, p.patience(5*replyTimeout))
	defer cancel()
	shell, err := p.phone.Connect(ctx)
	if err != nil {
		return err
	}
	if !p.cfg.KeepStats {
		if err := shell.AtExit(ctx, timestats("-disable")); err != nil {
			shell.Close()
			return err
		}
	}
	p.shell, p.counting = shell, false
	if !p.started() {
		p.zero = p.cfg.Clock.Now()
		p.sink.Add(stats.Sample{Started: p.zero.Round(0)})
	}
	return nil
}

// patience shortens a timeout so that a hung phone cannot hold up the end of the run.
func (p *Poller) patience(timeout time.Duration) time.Duration {
	return min(timeout, p.end()+finishGrace-p.now())
}

// run returns a command's output, which is valid until the next. It closes a shell that has failed.
func (p *Poller) run(ctx context.Context, cmd Command) ([]byte, error) {
	if p.shell == nil {
		return nil, ErrNoAnswer
	}
	ctx, cancel := context.WithTimeout(ctx, p.patience(replyTimeout))
	defer cancel()
	reply, err := p.shell.Run(ctx, cmd)
	if err != nil {
		p.shell.Close()
		p.shell = nil
		return nil, err
	}
	return reply.Output, reply.failure(cmd)
}

// finish also runs after a panic. If the phone does not answer, closing the shell sets off its trap.
func (p *Poller) finish(ctx context.Context) {
	if p.shell != nil {
		ctx, cancel := context.WithTimeout(ctx, stopGrace-finishGrace)
		defer cancel()
		if !p.cfg.KeepStats {
			if _, err := p.shell.Run(ctx, timestats("-disable")); err == nil {
				_ = p.shell.AtExit(ctx) // failing that, timestats is disabled twice
			}
		}
		p.shell.Close()
	}
	if gap := p.takeGap(); gap != nil {
		p.sink.Add(stats.Sample{At: p.now(), Events: gap})
	}
	for len(p.events) > 0 {
		p.emit(new(<-p.events))
	}
}
