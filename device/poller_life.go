package device

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"frametop/device/life"
	"frametop/device/link"
	"frametop/stats/frames"
	"frametop/stats/sample"
)

const (
	// lifeEvery is the longest that the log's lines wait to be taken.
	lifeEvery = time.Second
	// lifeGrace is the time after a stop in which the phone may still tell of a crash. It leaves the clean-up a round trip.
	lifeGrace = 1400 * time.Millisecond
	// lookEvery is the wait between two looks for a frame after the run. By then timestats has counted all that came before.
	lookEvery = frames.CountingLag
)

func (p *Poller) prepareLife(phone link.Phone) {
	// The last questions come after the end of the run, so this connection has a clock without one.
	p.lifeConn = link.NewConn(phone, link.NewRunClock(p.cfg.Clock))
	p.lifeDue = link.Never
	p.life = life.NewWatcher(lifePhone{conn: p.lifeConn}, p.clock, life.Options{
		FollowLog:     p.cfg.followsLog(),
		Scenes:        p.cfg.LogMarkers,
		CrashMessages: p.cfg.CrashMessages,
		Launched:      p.cfg.Launched,
	})
}

func (p *Poller) watchesLife() bool { return p.clock.Started() && !p.cfg.IgnoreLife }

// tendLife passes on what is new of the game's life, and has the questions asked that are due. It never waits for the phone.
func (p *Poller) tendLife(ctx context.Context) {
	if !p.watchesLife() {
		return
	}
	if p.cfg.followsLog() {
		p.lifeDue = p.clock.Elapsed().Truncate(dueStep) + lifeEvery
	}
	if p.outage != nil {
		p.life.Lost(p.steadiness.readAt)
	}
	p.collectLife()
	select {
	case outcome := <-p.lifeTask.Done():
		p.lifeTask.Finish(outcome)
	default:
	}
	mayAnswer := p.conn.IsOpen() || p.conn.RunIsOver()
	if !mayAnswer || p.lifeTask.Busy() || !p.life.HasQuestion() {
		return
	}
	p.lifeTask.Start(p.cfg.Clock, func() struct{} {
		p.life.Ask(ctx)
		return struct{}{}
	})
}

func (p *Poller) collectLife() {
	var s sample.Sample
	p.life.Collect(p.sink.Watch(), &s)
	if why := p.life.Trouble(); why != "" {
		p.warnings.addOnce(fmt.Sprintf("Scenes and some crashes may be missing, since the log cannot be read: %.200q.", why))
	}
	s.Events = append(s.Events, p.warnings.take()...)
	p.addUndated(s)
}

// awaitLife waits after the last poll until it is known whether the game lived to the end.
// A frame after that poll shows that it did. Otherwise the phone may need a few seconds to report a crash.
func (p *Poller) awaitLife(workCtx, lifeCtx context.Context) {
	if !p.watchesLife() || p.fatal != nil {
		return
	}
	game := p.sink.Watch()
	// After a poll that failed, the next one also has frames from before the end.
	upToDate := p.outage == nil
	if upToDate {
		p.life.Polled()
	}
	looking := game.Newest != ""
	for {
		p.tendLife(lifeCtx)
		if lifeCtx.Err() != nil || p.life.Settled() {
			return
		}
		select {
		case <-lifeCtx.Done():
			return
		case <-p.clock.After(lookEvery):
		}
		if !looking {
			continue
		}
		drew, err := p.hasDrawn(workCtx, game)
		if err == nil && upToDate {
			p.life.Looked(drew)
			looking = !drew
		}
		upToDate = upToDate || err == nil
	}
}

// hasDrawn reports whether the game has new frames in timestats. They are no part of the run.
func (p *Poller) hasDrawn(ctx context.Context, game sample.Watch) (bool, error) {
	grown, err := p.timestats.read(ctx)
	p.warnings.take() // They too are of the time after the run.
	return slices.ContainsFunc(grown.blocks, func(b ratedCounts) bool {
		return b.Surface == game.Newest && b.Intervals.Total() > 0
	}), err
}

// finishLife passes on all that is known, without waiting for more. It also runs after a panic.
func (p *Poller) finishLife(cancel context.CancelFunc) {
	cancel()
	defer p.closing.Go(p.life.Close)
	defer p.closing.Go(p.lifeConn.Close)
	if p.lifeTask.Busy() {
		p.lifeTask.Finish(<-p.lifeTask.Done())
	}
	if p.watchesLife() {
		var s sample.Sample
		p.life.Finish(p.sink.Watch(), &s)
		p.addUndated(s)
	}
}

// lifePhone adapts a connection to life.Phone.
type lifePhone struct{ conn *link.Conn }

// Run tries a new shell if the old one has gone since the last command, which may be long ago.
func (l lifePhone) Run(ctx context.Context, cmd link.Command) (link.Reply, error) {
	if l.conn.IsOpen() {
		reply, err := l.conn.Run(ctx, cmd)
		if err == nil || errors.Is(err, link.ErrNoAnswer) {
			return reply, err
		}
	}
	if err := l.conn.Open(ctx); err != nil {
		return link.Reply{}, err
	}
	return l.conn.Run(ctx, cmd)
}

func (l lifePhone) Stream(cmd link.Command) (link.Stream, error) { return l.conn.Phone().Stream(cmd) }
