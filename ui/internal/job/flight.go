package job

import (
	"context"
	"sync"
	"time"

	"frametop/device/link"
	"frametop/stats/sample"
	"frametop/stats/units"
	"frametop/ui/internal/guard"
	"frametop/ui/live"
)

// This file runs the flight recorder beside a run. flight_rings.go keeps Perfetto going, and flight_save.go saves its excerpts.

// lastSavePatience is how long the end of a run waits for the phone to hand over its last excerpt.
const lastSavePatience = 30 * time.Second

// Ring sets the flight recorder, which keeps a trace of each long hitch. The zero value is for none.
type Ring struct {
	Over   time.Duration // the length from which a hitch is saved
	Stacks bool
	Dir    string // empty for a folder named after the summary
	// MostBytes is what the excerpts may take together. 0 is 500 MB.
	MostBytes int64
}

func (r Ring) isOn() bool { return r.Over > 0 }

// shortest lets in a frame whose length is shown as Over. At 60 Hz, three refreshes take 49.98 ms as often as 50.02.
func (r Ring) shortest() time.Duration { return r.Over - time.Millisecond/2 }

// Note is what a summary says of the recorder. It is nil for none.
func (r Ring) Note() *sample.Ring {
	if !r.isOn() {
		return nil
	}
	return &sample.Ring{OverMs: units.Millis(r.Over), Stacks: r.Stacks}
}

// flightRecorder takes a step after each round of polling, in a goroutine and with shells of its own.
// Its times are as samples give them, so a warm-up or a reset does not move them.
type flightRecorder struct {
	Ring
	run         *live.Monitor
	phone       link.Phone
	clock       link.Clock
	opts        sample.Options
	awaitsPhone bool
	folder      excerptFolder

	ctx     context.Context //nolint:containedctx // it outlives the run's, for the last save
	cancel  context.CancelFunc
	woken   chan struct{}
	working sync.WaitGroup
	broken  bool // a step has panicked
	warned  map[string]bool
	origin  time.Duration // of the run that has those warnings

	rings
	saves
}

func newFlightRecorder(p *Plan, run *live.Monitor) *flightRecorder {
	run.SetRing(live.Ring{})
	return &flightRecorder{
		Ring: p.Ring, run: run, phone: p.Phone, clock: p.Poll.Clock, opts: p.Options, awaitsPhone: p.Poll.Wait,
		folder: newExcerptFolder(p), woken: make(chan struct{}, 1), warned: map[string]bool{},
	}
}

// begin comes before the first poll, and end must follow.
func (f *flightRecorder) begin(ctx context.Context) {
	f.ctx, f.cancel = context.WithCancel(context.WithoutCancel(ctx))
	if !f.awaitsPhone {
		f.guarded(func() { f.startEarly(ctx) })
	}
	f.working.Go(func() {
		for range f.woken {
			f.guarded(f.step)
		}
	})
}

// wake never waits, except on a simulated clock: that serves only one goroutine.
func (f *flightRecorder) wake() {
	if _, isSimulated := f.clock.(interface{ Instant() }); isSimulated {
		f.guarded(f.step)
		return
	}
	select {
	case f.woken <- struct{}{}:
	default:
	}
}

// end saves the hitches that still wait, and leaves nothing on the phone.
func (f *flightRecorder) end() {
	defer f.cancel()
	defer time.AfterFunc(lastSavePatience, f.cancel).Stop()
	if f.run.Health().Trouble != nil {
		f.cancel()
	}
	close(f.woken)
	f.working.Wait()
	f.guarded(f.saveLast)
	f.closeRings()
}

// hadNothingToSave holds after a run in which tracing worked, and no hitch was long enough.
func (f *flightRecorder) hadNothingToSave() bool { return f.last == nil && f.whyOff == "" && !f.broken }

// guarded lets a bug in the recorder cost only the traces.
func (f *flightRecorder) guarded(work func()) {
	if f.broken {
		return
	}
	if err := guard.Call(func() error { work(); return nil }); err != nil {
		f.broken = true
		f.warn("Hitches are no longer traced: " + err.Error())
		f.closeRings()
	}
}

// warn says each thing once.
func (f *flightRecorder) warn(text string) {
	if !f.warned[text] {
		f.warned[text] = true
		f.run.Note(sample.Warning(text))
	}
}

// warnAgainAfterReset makes up for a warm-up or a reset, which drops the run's warnings.
func (f *flightRecorder) warnAgainAfterReset(origin time.Duration) {
	if origin == f.origin {
		return
	}
	f.origin = origin
	clear(f.warned)
	if f.whyOff != "" {
		f.warn(f.whyOff)
	}
}

// step replaces the ring when a hitch waits in it, or when it no longer serves. The next ring always begins before the old one ends.
func (f *flightRecorder) step() {
	if !f.run.Health().Started {
		return
	}
	run := f.run.ForExcerpt()
	f.warnAgainAfterReset(run.Origin)
	f.checkRings()
	waiting := f.waitingHitches(&run)
	wantsSave := len(waiting) > 0 && f.maySave(f.run.Elapsed())
	switch {
	case run.Trouble != nil || f.impossible:
	case f.next != nil:
		if f.nextHasTakenOver(&run) && (len(waiting) == 0 || wantsSave) {
			f.retire(waiting)
		}
	case wantsSave && f.refused:
		f.retire(waiting) // There is no room for a second ring, so a moment goes untraced.
		f.startNext(&run)
	case f.current == nil || wantsSave || f.isStale(&run):
		f.startNext(&run)
	}
	f.run.SetRing(live.Ring{Running: f.current != nil})
}
