package layer

import (
	"slices"
	"time"

	"frametop/stats/maybe"
	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/stats/units"
)

// chain is a layer. Android gives a game a new surface whenever its window is re-created, as after a rotation.
// A chain holds the first surface, and those that replaced it one after another.
type chain struct{ surfaces []*surface }

func (l *chain) newest() *surface { return l.surfaces[len(l.surfaces)-1] }

func (l *chain) everFrames() (n int) {
	for _, s := range l.surfaces {
		n += s.everFrames
	}
	return n
}

func (l *chain) matches(f sample.Filter) bool {
	return slices.ContainsFunc(l.surfaces, func(s *surface) bool { return f.Matches(s.Identity) })
}

// maxOverlap is how long an old surface may draw on beside the one that replaces it: a second, and the time between polls.
const maxOverlap = 1600 * time.Millisecond

// isNew reports whether the surface may still turn out to replace one that is drawing.
func (s *surface) isNew(now time.Duration) bool {
	return s.ledger.started && now-s.ledger.first <= maxOverlap
}

// replaces reports whether old stopped about when s began.
func (s *surface) replaces(old *surface) bool {
	beganLater := old.firstPoll < s.firstPoll
	drewLater := old.lastPoll < s.lastPoll
	barelyOverlapped := old.lastPoll <= s.firstPoll || s.isNew(old.lastFrame)
	return beganLater && drewLater && barelyOverlapped
}

// regroupedSurfaces is how many of a family's newest surfaces can still change their layer.
const regroupedSurfaces = 32

// regroup chains the surfaces of one family, given in order of appearance, into layers.
// Counts stay with their surface, so a chain comes apart again if an old surface resumes.
func regroup(family []*surface) {
	firstLoose := max(0, len(family)-regroupedSurfaces)
	loose := family[firstLoose:]
	for _, s := range slices.Backward(loose) {
		s.layer.surfaces = s.layer.surfaces[:len(s.layer.surfaces)-1]
	}

	// The loose surfaces may continue the layers that end shortly before them.
	var layers []*chain
	for _, s := range family[max(0, firstLoose-regroupedSurfaces):firstLoose] {
		if s == s.layer.newest() {
			layers = append(layers, s.layer)
		}
	}
	for _, s := range loose {
		s.layer = continuedBy(s, layers)
		if s.layer == nil {
			s.layer = &chain{}
			layers = append(layers, s.layer)
		}
		s.layer.surfaces = append(s.layer.surfaces, s)
	}
}

// continuedBy returns the layer whose newest surface s replaces, or nil. Of several, it takes the one that drew last.
func continuedBy(s *surface, layers []*chain) (found *chain) {
	for _, l := range layers {
		if !s.replaces(l.newest()) {
			continue
		}
		if found == nil || l.newest().lastPoll > found.newest().lastPoll {
			found = l
		}
	}
	return found
}

func (l *chain) info() summary.LayerInfo {
	id := l.newest().Identity
	info := summary.LayerInfo{Name: id.Name, Package: maybe.Of(id.Package), Kind: id.Kind}
	var elapsed time.Duration
	for _, s := range l.surfaces {
		info.Frames += s.frames
		elapsed += s.elapsed
	}
	if elapsed > 0 {
		info.AvgFPS = new(units.Round(float64(info.Frames)/elapsed.Seconds(), 3))
	}
	return info
}
