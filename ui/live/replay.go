package live

import (
	"context"
	"io"
	"sync"
	"time"

	"frametop/device/link"
	"frametop/device/source"
	"frametop/stats/cause"
	"frametop/stats/result"
	"frametop/stats/sample"
)

const (
	replayTick         = 250 * time.Millisecond
	slowest, fastest   = 0.25, 64
	replayStartAdvance = time.Second // so that the first screen is not empty
)

// Replay plays a recording. Its methods are safe for concurrent use.
type Replay struct {
	index   *source.Index
	changed signal

	mu       sync.Mutex
	playback *source.Playback
	position Position
	pinned   *string  // the viewer's choice of layer, which outweighs the recorded ones
	target   *float64 // likewise of the target
	err      error
}

// NewReplay reads the recording through once, for its length and its faults.
func NewReplay(file io.ReadSeeker, opts sample.Options) (*Replay, error) {
	index, err := source.NewIndex(file, opts)
	if err != nil {
		return nil, err
	}
	r := &Replay{index: index, changed: newSignal(), position: Position{Length: index.Length, Speed: 1}}
	r.moveTo(replayStartAdvance)
	return r, r.err
}

func (r *Replay) moveTo(at time.Duration) {
	r.position.At = min(max(at, 0), r.position.Length)
	r.playback, r.err = r.index.Seek(r.playback, r.position.At)
	r.applyChoices(r.playback)
	r.changed.raise()
}

// Play advances the replay until ctx ends.
func (r *Replay) Play(ctx context.Context, clock link.Clock) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-clock.After(replayTick):
			r.update(func(p *Position) {
				if !p.Paused && p.At < p.Length {
					r.moveTo(p.At + time.Duration(p.Speed*float64(replayTick)))
				}
			})
		}
	}
}

func (r *Replay) update(change func(*Position)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.position)
}

// Skip moves by d, within the recording.
func (r *Replay) Skip(d time.Duration) { r.update(func(p *Position) { r.moveTo(p.At + d) }) }

// TogglePause pauses or resumes.
func (r *Replay) TogglePause() { r.update(func(p *Position) { p.Paused = !p.Paused }) }

// ScaleSpeed multiplies the speed.
func (r *Replay) ScaleSpeed(by float64) {
	r.update(func(p *Position) { p.Speed = min(max(p.Speed*by, slowest), fastest) })
}

// Follow pins a layer by one of its names. An empty name returns to the automatic choice.
func (r *Replay) Follow(name string) {
	r.update(func(p *Position) {
		r.pinned = &name
		r.moveTo(p.At)
	})
}

// SetTarget judges the run against a frame rate. 0 returns to the automatic target.
func (r *Replay) SetTarget(fps float64) {
	r.update(func(p *Position) {
		r.target = &fps
		r.moveTo(p.At)
	})
}

// Changed is signalled when State has something new.
func (r *Replay) Changed() <-chan struct{} { return r.changed }

// State returns the run as it stood at the current position.
func (r *Replay) State(withSegments bool) State {
	r.mu.Lock()
	defer r.mu.Unlock()
	return State{Snapshot: snapshot(r.playback.Session, withSegments), Started: true, Trouble: r.err, Replay: new(r.position)}
}

// Report returns the result up to the current position.
func (r *Replay) Report() (result.Summarized, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.playback.Report()
}

// GoTo moves to a time, within the recording.
func (r *Replay) GoTo(at time.Duration) { r.update(func(*Position) { r.moveTo(at) }) }

// Hitches are the worst of all the recording's play, wherever the replay stands.
func (r *Replay) Hitches() []cause.Hitch {
	r.mu.Lock()
	defer r.mu.Unlock()
	end, _ := r.index.Seek(nil, r.position.Length) // NewIndex has found any fault
	r.applyChoices(end)
	snap := end.Snapshot()
	return snap.Summary.HitchesInPlay()
}

// applyChoices lays the viewer's choices over those that the recording has made so far.
func (r *Replay) applyChoices(p *source.Playback) {
	if r.pinned != nil {
		p.Add(sample.Sample{Events: []sample.Event{{Kind: sample.EventFollow, Text: *r.pinned}}})
	}
	if r.target != nil {
		p.Add(sample.Sample{Events: []sample.Event{{Kind: sample.EventTarget, FPS: *r.target}}})
	}
}
