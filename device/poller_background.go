package device

import (
	"cmp"
	"context"
	"time"

	"frametop/device/internal/task"
	"frametop/device/link"
	"frametop/stats/frames"
	"frametop/stats/sample"
)

// At the end of a run, background work gets only a part of the time that the last poll gets.
const (
	// previousRoundGrace is the wait for a round that is still under way when the last one should start.
	previousRoundGrace = link.LastReplyTimeout / 5
	// lastRoundGrace is the wait for the last round and the last picture.
	lastRoundGrace = link.LastReplyTimeout / 2
)

// startBackgroundRound starts a round on the second shell, if one is due and none is under way.
func (p *Poller) startBackgroundRound(ctx context.Context, last bool) {
	if last {
		p.awaitBackgroundRound()
	}
	req := backgroundRequest{
		at:       p.clock.Elapsed(),
		watch:    p.sink.Watch(),
		period:   cmp.Or(p.timestamps.periods.Current(), frames.DefaultPeriod),
		interval: p.cfg.Interval,
		stages:   p.stages.Load(),
		last:     last,
		resets:   p.resets,
	}
	if p.shouldStartBackgroundRound(req) {
		p.backgroundDue = link.Never
		p.backgroundTask.Start(p.cfg.Clock, func() backgroundResult { return p.background.round(ctx, req) })
	}
	select {
	case outcome := <-p.backgroundTask.Done():
		p.addBackgroundRound(outcome)
	default:
	}
}

func (p *Poller) shouldStartBackgroundRound(req backgroundRequest) bool {
	if p.backgroundTask.Busy() || !p.conn.IsOpen() {
		return false
	}
	if req.at >= p.backgroundDue {
		return true
	}
	// These do not wait until the round is due, unless the second shell has broken.
	urgent := req.stages || req.last || p.background.wantsFront(req)
	return urgent && p.background.conn.IsOpen()
}

func (p *Poller) addBackgroundRound(outcome task.Outcome[backgroundResult]) {
	result := p.backgroundTask.Finish(outcome)
	p.backgroundDue = result.nextDue
	if phone := result.sample.Phone; phone != nil {
		p.timestats.sdk = phone.SDK
		p.fatal = link.CheckVersion(*phone)
	}
	p.addUndated(result.sample)
}

// addUndated gives a sample the time of the one before it. Readings and pictures have times of their own, and say nothing of frames.
func (p *Poller) addUndated(s sample.Sample) {
	s.At = p.latest
	p.add(s)
}

// awaitBackgroundRound gives a round that is under way a moment to end.
func (p *Poller) awaitBackgroundRound() {
	if !p.backgroundTask.Busy() {
		return
	}
	select {
	case outcome := <-p.backgroundTask.Done():
		p.addBackgroundRound(outcome)
	case <-time.After(previousRoundGrace):
	}
}

// finishBackground waits for the last round and the last picture, and cancels them if they take long.
func (p *Poller) finishBackground(cancel context.CancelFunc) {
	defer p.closing.Go(p.background.conn.Close)
	defer cancel()
	grace := lastRoundGrace
	if !p.conn.IsOpen() {
		grace = 0
	}
	timer := time.AfterFunc(grace, cancel)
	defer timer.Stop()
	if p.backgroundTask.Busy() {
		p.addBackgroundRound(<-p.backgroundTask.Done())
	}
	if picture, ok := p.camera.Wait(); ok {
		p.addUndated(picture)
	}
}
