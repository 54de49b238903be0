package layer

import (
	"cmp"
	"slices"
	"time"

	"frametop/stats/internal/coll"
	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/stats/units"
)

// How long the automatic choice waits, so that it moves on without flapping.
const (
	promoteAfter  = time.Second      // a likelier kind of layer has drawn steadily
	abandonAfter  = 3 * time.Second  // the followed layer has been silent
	takeOverAfter = 10 * time.Second // an equal has drawn steadily, though it has fewer frames so far
	// A SurfaceView with fewer frames than this is no likelier to be the game than a window.
	minGameFrames = 10
)

// Follower chooses the layer to report on.
type Follower struct {
	Filter     sample.Filter
	Chosen     *Surface // stands for its layer, which changes as surfaces are regrouped
	Pinned     bool     // the user chose it
	challenger *Surface // may take over soon
	choices    []choice // the automatic ones since the last reset, in order
}

type choice struct {
	*Surface
	at time.Duration
}

func (f *Follower) choose(s *Surface, now time.Duration) {
	f.Chosen, f.choices = s, append(f.choices, choice{s, now})
}

// Pin follows the user's choice. nil returns to the automatic one.
func (f *Follower) Pin(s *Surface) {
	f.Pinned = s != nil
	if f.Pinned {
		f.Chosen, f.challenger, f.choices = s, nil, nil
	}
}

// Forget drops the earlier choices at a reset. A game that gave way to another app during
// the warm-up is remembered: it may have died, and the other app must not pass for it.
func (f *Follower) Forget(warmup bool) {
	f.choices = slices.DeleteFunc(f.choices, func(c choice) bool {
		return !warmup || c.Kind != sample.SurfaceView || c.Package == f.Chosen.Package
	})
	for i := range f.choices {
		f.choices[i].at = 0
	}
	if f.Chosen != nil && !f.Pinned {
		f.choose(f.Chosen, 0)
	}
}

// Handover tells of the first layer that was followed before the present one, and was as likely to be the game.
func (f *Follower) Handover() *summary.Handover {
	taken := slices.IndexFunc(f.choices, func(c choice) bool { return c.layer == f.Layer() })
	for _, c := range f.choices[:max(taken, 0)] {
		if frames := c.layer.everFrames(); frames >= minGameFrames && c.Kind.Rank() >= f.Chosen.Kind.Rank() {
			return &summary.Handover{AtS: units.Seconds(f.choices[taken].at), From: c.layer.Newest().Name, OtherApp: c.Package != f.Chosen.Package}
		}
	}
	return nil
}

func (f *Follower) Layer() *Layer {
	if f.Chosen == nil {
		return nil
	}
	return f.Chosen.layer
}

func likelihood(kind sample.LayerKind, frames int) int {
	if kind == sample.SurfaceView && frames < minGameFrames {
		return sample.Window.Rank()
	}
	return kind.Rank()
}

// compareCandidates orders layers by how likely they are to be the game.
func compareCandidates(aKind sample.LayerKind, aFrames int, bKind sample.LayerKind, bFrames int) int {
	return cmp.Or(cmp.Compare(likelihood(aKind, aFrames), likelihood(bKind, bFrames)), cmp.Compare(aFrames, bFrames))
}

// update weighs the surfaces that drew in the poll at now.
func (f *Follower) update(drew []*Surface, now time.Duration) {
	f.challenger = nil
	if f.Pinned {
		return
	}
	var best *Surface
	for _, s := range drew {
		if s.layer != f.Layer() && s.layer.matches(f.Filter) &&
			(best == nil || compareCandidates(s.Kind, s.layer.everFrames(), best.Kind, best.layer.everFrames()) > 0) {
			best = s
		}
	}
	if best == nil {
		return
	}
	if f.Chosen == nil {
		f.choose(best, now)
		return
	}
	switch win, contend := f.challenge(best, now); {
	case win:
		f.choose(best, now)
	case contend:
		f.challenger = best
	}
}

// challenge says whether s takes over now, and whether it is on its way to.
func (f *Follower) challenge(s *Surface, now time.Duration) (win, contend bool) {
	current := f.Layer().Newest()
	frames, currentFrames := s.layer.everFrames(), f.Layer().everFrames()
	steady, silent := now-s.steadySince, now-current.lastFrame
	abandoned := silent >= abandonAfter
	switch rank := s.Kind.Rank() - current.Kind.Rank(); {
	case rank > 0:
		return current.Kind.Rank() <= sample.Splash.Rank() || frames >= minGameFrames && (steady >= promoteAfter || frames > currentFrames), true
	case rank == 0:
		return frames > 2*currentFrames && steady >= promoteAfter || abandoned && (frames > currentFrames || steady >= takeOverAfter),
			silent >= promoteAfter
	default:
		// A pause menu or another app must outdraw the game before the summary is about it.
		return abandoned && s.Kind != sample.Splash && frames > currentFrames && steady >= promoteAfter,
			silent >= promoteAfter && s.Package == current.Package
	}
}

func (f Follower) clone(twinOf func(*Surface) *Surface) Follower {
	f.Chosen, f.challenger = twinOf(f.Chosen), twinOf(f.challenger)
	f.choices = coll.Map(f.choices, func(c choice) choice { return choice{twinOf(c.Surface), c.at} })
	return f
}
