package layer

import (
	"cmp"
	"slices"
	"time"

	"frametop/stats/coll"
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

// follower chooses the layer to report on.
type follower struct {
	filter     sample.Filter
	chosen     *surface // stands for its layer, which changes as surfaces are regrouped
	pinned     bool     // the user chose it
	left       *surface // the automatic choice before that, to which the user is likely to return
	challenger *surface // may take over soon
	choices    []choice // the automatic ones since the last reset, in order
}

type choice struct {
	*surface
	at time.Duration
}

func (f *follower) choose(s *surface, now time.Duration) {
	f.chosen, f.choices = s, append(f.choices, choice{s, now})
}

// pin follows the user's choice. nil returns to the automatic one.
func (f *follower) pin(s *surface) {
	if !f.pinned && f.chosen != nil && (f.left == nil || f.chosen.Kind.Rank() >= f.left.Kind.Rank()) {
		f.left = f.chosen
	}
	f.pinned = s != nil
	if f.pinned {
		f.chosen, f.challenger, f.choices = s, nil, nil
	}
}

// forget drops the earlier choices at a reset. A game that gave way to another app during
// the warm-up is remembered: it may have died, and the other app must not pass for it.
func (f *follower) forget(warmup bool) {
	f.choices = slices.DeleteFunc(f.choices, func(c choice) bool {
		return !warmup || c.Kind != sample.SurfaceView || c.Package == f.chosen.Package
	})
	for i := range f.choices {
		f.choices[i].at = 0
	}
	if f.chosen != nil && !f.pinned {
		f.choose(f.chosen, 0)
	}
}

// handover tells of the first layer that was followed before the present one, and was as likely to be the game.
func (f *follower) handover() *summary.Handover {
	taken := slices.IndexFunc(f.choices, func(c choice) bool { return c.layer == f.layer() })
	for _, c := range f.choices[:max(taken, 0)] {
		if frames := c.layer.everFrames(); frames >= minGameFrames && c.Kind.Rank() >= f.chosen.Kind.Rank() {
			return &summary.Handover{AtS: units.Seconds(f.choices[taken].at), From: c.layer.newest().Name, OtherApp: c.Package != f.chosen.Package}
		}
	}
	return nil
}

func (f *follower) layer() *chain {
	if f.chosen == nil {
		return nil
	}
	return f.chosen.layer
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
func (f *follower) update(drew []*surface, now time.Duration) {
	f.challenger = nil
	if f.pinned {
		return
	}
	var best *surface
	for _, s := range drew {
		if s.layer != f.layer() && s.layer.matches(f.filter) &&
			(best == nil || compareCandidates(s.Kind, s.layer.everFrames(), best.Kind, best.layer.everFrames()) > 0) {
			best = s
		}
	}
	if best == nil {
		return
	}
	if f.chosen == nil {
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
func (f *follower) challenge(s *surface, now time.Duration) (win, contend bool) {
	current := f.layer().newest()
	frames, currentFrames := s.layer.everFrames(), f.layer().everFrames()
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

func (f follower) clone(twinOf func(*surface) *surface) follower {
	f.chosen, f.challenger, f.left = twinOf(f.chosen), twinOf(f.challenger), twinOf(f.left)
	f.choices = coll.Map(f.choices, func(c choice) choice { return choice{twinOf(c.surface), c.at} })
	return f
}
