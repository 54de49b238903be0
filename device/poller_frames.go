package device

import (
	"context"
	"slices"

	"frametop/device/internal/stitch"
	"frametop/stats/sample"
)

// round does the reads of frames that are due, and returns what kept it from them.
// Between polls of timestats it reads only the timestamps, often enough that the phone overwrites none.
func (p *Poller) round(ctx context.Context, last, hasEvent bool) error {
	if !p.conn.IsOpen() {
		if err := p.connect(ctx); err != nil {
			return err
		}
	}
	now := p.clock.Elapsed()
	warmupEnds := !p.warmedUp && now >= p.cfg.Warmup
	boundary := last || hasEvent || warmupEnds
	resuming := !p.timestats.enabled || p.outage != nil
	var alreadyRead []string
	switch {
	case boundary || resuming || now >= p.nextPoll():
		alreadyRead = p.watched()
		if err := p.poll(ctx, alreadyRead, last, boundary); err != nil {
			return err
		}
		if !last && p.conn.RunIsOver() {
			return nil
		}
	case now < p.nextTimestamps():
		return nil // Only the readings or the game's life are due.
	}

	// A poll may have changed the choice of layer.
	surfaces := slices.DeleteFunc(p.watched(), func(name string) bool { return slices.Contains(alreadyRead, name) })
	var s sample.Sample
	err := p.timestamps.read(ctx, &s, surfaces, lastPoll{at: p.polledAt, counted: p.timestats.counted})
	s.At = p.clock.Elapsed()
	s.Events = p.warnings.take()
	p.add(s)
	if err == nil && len(surfaces) > 0 {
		p.steadiness.observe(&s, p.sink.Watch())
	}
	return err
}

func (p *Poller) watched() []string {
	if p.cfg.HistogramsOnly {
		return nil
	}
	return p.sink.Watch().Surfaces
}

// poll reads timestats and then the timestamps, so that the two can be checked against each other.
// boundary says that the run or a part of it ends here.
func (p *Poller) poll(ctx context.Context, watched []string, last, boundary bool) error {
	asked := p.clock.Elapsed()
	periodBefore := p.timestamps.periods.Current()
	grown, err := p.timestats.read(ctx)
	if err != nil {
		return err
	}
	s := sample.Sample{At: asked, Poll: &sample.Poll{Display: grown.display, Took: p.clock.Elapsed() - asked}}
	s.Events = p.endOutage()
	p.polledAt = asked
	if grown.newBaseline {
		p.timestamps.stitcher = stitch.New(p.clock.Elapsed())
	}
	// Once the run is over, the time that is left goes to its last poll.
	if last || !p.conn.RunIsOver() {
		polled := lastPoll{at: asked, counted: p.timestats.counted}
		if boundary {
			polled.cut = &stitch.Cut{Asked: asked, Replied: p.clock.Elapsed()}
		}
		err = p.timestamps.read(ctx, &s, watched, polled)
	}
	if err == nil && !p.conn.RunIsOver() {
		err = p.timestamps.readPeriod(ctx, &s, grown.blocks)
	}
	s.Poll.Layers = assignPeriods(grown.blocks, &p.timestamps.periods, periodBefore)
	s.Events = append(s.Events, p.warnings.take()...)
	p.add(s)
	p.steadiness.observe(&s, p.sink.Watch())
	return err
}
