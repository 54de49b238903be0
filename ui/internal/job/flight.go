package job

import (
	"context"
	"slices"
	"sync"
	"time"

	"frametop/device/link"
	"frametop/stats/cause"
	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/stats/units"
	"frametop/ui/internal/guard"
	"frametop/ui/live"
)

// This file runs the flight recorder beside a run.
// flight_rings.go keeps Perfetto going, flight_save.go saves its excerpts, and flight_folder.go holds their files.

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

// shortest is half a millisecond under Over, so that three refreshes at 60 Hz count as 50 ms when they take 49.98.
func (r Ring) shortest() time.Duration { return r.Over - time.Millisecond/2 }

// Setup is what a summary says of the recorder. It is nil for none.
func (r Ring) Setup() *sample.Ring {
	if !r.isOn() {
		return nil
	}
	return &sample.Ring{OverMs: units.Millis(r.Over), Stacks: r.Stacks}
}

// flightRecorder takes a step after each round of polling, in a goroutine and with shells of its own.
// Its times count from the first poll, so a warm-up or a reset does not move them.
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

// hadNothingToSave holds for a run in which no hitch was long enough.
func (r Ring) hadNothingToSave(run *summary.Summary) bool {
	return r.isOn() && !slices.ContainsFunc(run.Hitches, func(h cause.Hitch) bool {
		return h.Length() >= r.shortest() && run.LeftOutBetween(h.Span().From, h.Span().To) == nil
	})
}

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
		f.run.AddEvent(sample.Warning(text))
	}
}

// noteReset makes up for a warm-up or a reset, which drops the run's warnings and hitches.
func (f *flightRecorder) noteReset(origin time.Duration) {
	if origin == f.origin {
		return
	}
	f.origin = origin
	clear(f.warned)
	f.folder.kept = nil // They are of the run before the reset, and take none of this one's room.
	if f.whyOff != "" {
		f.warn(f.whyOff)
	}
}

// step replaces the ring when a hitch waits in it, or when it no longer serves.
// The next ring begins before the old one ends, unless Perfetto refuses a second session.
func (f *flightRecorder) step() {
	if !f.run.Health().Started {
		return
	}
	defer func() { f.run.SetRing(live.Ring{Running: f.current != nil}) }()
	run := f.run.ForExcerpt()
	f.noteReset(run.Origin)
	f.noteRestart(&run)
	f.checkRings()
	if cannotTrace := run.Trouble != nil || f.phoneTooOld; cannotTrace {
		return
	}
	waiting := f.waitingHitches(&run)
	wantsSave := len(waiting) > 0 && f.maySave(f.run.Elapsed())
	mayRetire := len(waiting) == 0 || wantsSave
	wantsNewRing := f.current == nil || wantsSave || f.isStale(&run)
	switch {
	case f.next != nil:
		if mayRetire && f.nextHasTakenOver(&run) {
			f.retire(waiting)
		}
	case wantsNewRing:
		if noRoomForTwo := f.current != nil && f.lastStartFailed; noRoomForTwo && mayRetire {
			f.retire(waiting) // A moment goes untraced.
		}
		f.startNext(&run)
	}
}
