package layer

import (
	"slices"
	"time"

	"frametop/stats/maybe"
	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/stats/units"
)

// chain is what the user follows: a surface, and those that replaced it one after another.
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

// maxOverlap is how long an old surface may draw on beside the one that replaces it: a second, and the doubt of a poll.
const maxOverlap = 1600 * time.Millisecond

// isNew reports whether the surface may still turn out to replace one that is drawing.
func (s *surface) isNew(now time.Duration) bool {
	return s.ledger.open && now-s.ledger.first <= maxOverlap
}

// replaces reports whether old stopped about when s began.
func (s *surface) replaces(old *surface) bool {
	return old.firstPoll < s.firstPoll && old.lastPoll < s.lastPoll && (old.lastPoll <= s.firstPoll || s.isNew(old.lastFrame))
}

// regroupedSurfaces is how many of a family's newest surfaces can still change their layer.
const regroupedSurfaces = 32

// regroup chains the surfaces of one family, given in order of appearance, into layers.
// Counts stay with their surface, so a chain comes apart again if an old surface resumes.
func regroup(family []*surface) {
	fixed := max(0, len(family)-regroupedSurfaces)
	for _, s := range slices.Backward(family[fixed:]) {
		s.layer.surfaces = s.layer.surfaces[:len(s.layer.surfaces)-1]
	}
	var layers []*chain
	for _, s := range family[max(0, fixed-regroupedSurfaces):fixed] {
		if s == s.layer.newest() {
			layers = append(layers, s.layer)
		}
	}
	for _, s := range family[fixed:] {
		s.layer = nil
		for _, l := range layers {
			if s.replaces(l.newest()) && (s.layer == nil || l.newest().lastPoll > s.layer.newest().lastPoll) {
				s.layer = l
			}
		}
		if s.layer == nil {
			s.layer = &chain{}
			layers = append(layers, s.layer)
		}
		s.layer.surfaces = append(s.layer.surfaces, s)
	}
}

func (l *chain) info() summary.LayerInfo {
	id := l.newest().Identity
	info := summary.LayerInfo{Name: id.Name, Package: maybe.Of(id.Package), Kind: id.Kind}
	var elapsed time.Duration
	for _, s := range l.surfaces {
		info.Frames, elapsed = info.Frames+s.frames, elapsed+s.elapsed
	}
	if elapsed > 0 {
		info.AvgFPS = new(units.Round(float64(info.Frames)/elapsed.Seconds(), 3))
	}
	return info
}
