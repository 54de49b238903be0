package stats

import (
	"cmp"
	"slices"
	"time"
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
	filter     Filter
	chosen     *surface // stands for its layer, which changes as surfaces are regrouped
	pinned     bool     // the user chose it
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
	f.pinned = s != nil
	if f.pinned {
		f.chosen, f.challenger, f.choices = s, nil, nil
	}
}

// forget drops the earlier choices at a reset. A game that gave way to another app during
// the warm-up is remembered: it may have died, and the other app must not pass for it.
func (f *follower) forget(warmup bool) {
	f.choices = slices.DeleteFunc(f.choices, func(c choice) bool {
		return !warmup || c.kind != SurfaceView || c.pkg == f.chosen.pkg
	})
	for i := range f.choices {
		f.choices[i].at = 0
	}
	if f.chosen != nil && !f.pinned {
		f.choose(f.chosen, 0)
	}
}

// handover tells of the first layer that was followed before the present one, and was as likely to be the game.
func (f *follower) handover() *Handover {
	taken := slices.IndexFunc(f.choices, func(c choice) bool { return c.layer == f.layer() })
	for _, c := range f.choices[:max(taken, 0)] {
		if frames := c.layer.everFrames(); frames >= minGameFrames && c.kind.rank() >= f.chosen.kind.rank() {
			return &Handover{seconds(f.choices[taken].at), c.layer.newest().name, c.pkg != f.chosen.pkg}
		}
	}
	return nil
}

// Handover says that the automatic choice left a layer which may have been the game.
type Handover struct {
	AtS      float64 `json:"at_s"`
	From     string  `json:"from"`
	OtherApp bool    `json:"other_app"`
}

func (f *follower) layer() *layer {
	if f.chosen == nil {
		return nil
	}
	return f.chosen.layer
}

func likelihood(kind LayerKind, frames int) int {
	if kind == SurfaceView && frames < minGameFrames {
		return Window.rank()
	}
	return kind.rank()
}

// compareCandidates orders layers by how likely they are to be the game.
func compareCandidates(aKind LayerKind, aFrames int, bKind LayerKind, bFrames int) int {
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
			(best == nil || compareCandidates(s.kind, s.layer.everFrames(), best.kind, best.layer.everFrames()) > 0) {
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
	switch rank := s.kind.rank() - current.kind.rank(); {
	case rank > 0:
		return current.kind.rank() <= Splash.rank() || frames >= minGameFrames && (steady >= promoteAfter || frames > currentFrames), true
	case rank == 0:
		return frames > 2*currentFrames && steady >= promoteAfter || abandoned && (frames > currentFrames || steady >= takeOverAfter),
			silent >= promoteAfter
	default:
		// A pause menu or another app must outdraw the game before the summary is about it.
		return abandoned && s.kind != Splash && frames > currentFrames && steady >= promoteAfter,
			silent >= promoteAfter && s.pkg == current.pkg
	}
}

// Watch is what a Session wants to be read in detail.
type Watch struct {
	Surfaces []string // those whose timestamps matter, the most important first
	Package  string   // of the followed layer
	Newest   string   // its newest surface
	// UnknownUIDs are those of surfaces that name no app. Sample.Owners can tell whose they are.
	UnknownUIDs []int
}

// Watch includes surfaces that may soon be followed: the phone's ring of timestamps will not wait for the choice.
func (s *Session) Watch() (w Watch) {
	w.UnknownUIDs = s.owners.unknown()
	l := s.follow.layer()
	if l == nil {
		return w
	}
	current, challenger := l.newest(), s.follow.challenger
	w.Package, w.Newest = current.pkg, current.name
	if challenger == nil || current.lastPoll == s.polls {
		w.Surfaces = append(w.Surfaces, current.name)
	}
	if challenger != nil {
		w.Surfaces = append(w.Surfaces, challenger.name)
	}
	family := s.families[current.family]
	heir := family[len(family)-1]
	if (heir.firstPoll == s.polls || heir.isNew(s.previousPoll)) && !slices.Contains(w.Surfaces, heir.name) {
		w.Surfaces = append(w.Surfaces, heir.name)
	}
	return w
}
