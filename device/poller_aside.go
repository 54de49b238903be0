package device

import (
	"cmp"
	"context"
	"time"

	"frametop/stats/frames"
)

// readAside starts a round on the second shell, if one is due and none is under way.
func (p *Poller) readAside(ctx context.Context, last bool) {
	if last {
		p.awaitAside()
	}
	req := sideRequest{
		at: p.clock.now(), watch: p.sink.Watch(), period: cmp.Or(p.stamps.rates.current, frames.DefaultPeriod), interval: p.cfg.Interval,
		stages: p.stages.Load(), last: last, resets: p.resets,
	}
	if !p.side.busy && p.link.up() && (req.at >= p.side.next || (req.stages || last) && p.side.link.up()) {
		p.side.start(ctx, req)
	}
	select {
	case r := <-p.side.done:
		p.takeAside(r)
	default:
	}
}

// takeAside dates the sample like the last one: its readings have times of their own, and say nothing of frames.
func (p *Poller) takeAside(o outcome[sideResult]) {
	r := p.side.take(o)
	sample := r.sample
	p.side.next = r.next
	if sample.Phone != nil {
		p.counts.sdk, p.fatal = sample.Phone.SDK, checkVersion(sample.Phone)
	}
	sample.At = p.latest
	p.add(sample)
}

// awaitAside gives a round that is under way a moment to end.
func (p *Poller) awaitAside() {
	if !p.side.busy {
		return
	}
	select {
	case r := <-p.side.done:
		p.takeAside(r)
	case <-time.After(lastReply / 5):
	}
}

// finishAside cuts the last round and the last picture short if they take long.
func (p *Poller) finishAside(stop context.CancelFunc) {
	defer p.side.close()
	defer stop()
	patience := lastReply / 2
	if !p.link.up() {
		patience = 0
	}
	defer time.AfterFunc(patience, stop).Stop()
	if p.side.busy {
		p.takeAside(<-p.side.done)
	}
	if p.camera.busy {
		p.takePicture(<-p.camera.done)
	}
}
