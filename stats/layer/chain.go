package layer

import (
	"slices"
	"time"

	"frametop/stats/maybe"
	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/stats/units"
)

// Layer is what the user follows: a surface, and those that replaced it one after another.
type Layer struct{ Surfaces []*Surface }

func (l *Layer) Newest() *Surface { return l.Surfaces[len(l.Surfaces)-1] }

func (l *Layer) everFrames() (n int) {
	for _, s := range l.Surfaces {
		n += s.everFrames
	}
	return n
}

func (l *Layer) matches(f sample.Filter) bool {
	return slices.ContainsFunc(l.Surfaces, func(s *Surface) bool { return f.Matches(s.Identity) })
}

// maxOverlap is how long an old surface may draw on beside the one that replaces it: a second, and the doubt of a poll.
const maxOverlap = 1600 * time.Millisecond

// isNew reports whether the surface may still turn out to replace one that is drawing.
func (s *Surface) isNew(now time.Duration) bool {
	return s.ledger.open && now-s.ledger.first <= maxOverlap
}

// replaces reports whether old stopped about when s began.
func (s *Surface) replaces(old *Surface) bool {
	return old.firstPoll < s.firstPoll && old.lastPoll < s.lastPoll && (old.lastPoll <= s.firstPoll || s.isNew(old.lastFrame))
}

// regroupedSurfaces is how many of a family's newest surfaces can still change their layer.
const regroupedSurfaces = 32

// regroup chains the surfaces of one family, given in order of appearance, into layers.
// Counts stay with their surface, so a chain comes apart again if an old surface resumes.
func regroup(family []*Surface) {
	fixed := max(0, len(family)-regroupedSurfaces)
	for _, s := range slices.Backward(family[fixed:]) {
		s.layer.Surfaces = s.layer.Surfaces[:len(s.layer.Surfaces)-1]
	}
	var layers []*Layer
	for _, s := range family[max(0, fixed-regroupedSurfaces):fixed] {
		if s == s.layer.Newest() {
			layers = append(layers, s.layer)
		}
	}
	for _, s := range family[fixed:] {
		s.layer = nil
		for _, l := range layers {
			if s.replaces(l.Newest()) && (s.layer == nil || l.Newest().lastPoll > s.layer.Newest().lastPoll) {
				s.layer = l
			}
		}
		if s.layer == nil {
			s.layer = &Layer{}
			layers = append(layers, s.layer)
		}
		s.layer.Surfaces = append(s.layer.Surfaces, s)
	}
}

func (l *Layer) info() summary.LayerInfo {
	id := l.Newest().Identity
	info := summary.LayerInfo{Name: id.Name, Package: maybe.Of(id.Package), Kind: id.Kind}
	var elapsed time.Duration
	for _, s := range l.Surfaces {
		info.Frames, elapsed = info.Frames+s.frames, elapsed+s.elapsed
	}
	if elapsed > 0 {
		info.AvgFPS = new(units.Round(float64(info.Frames)/elapsed.Seconds(), 3))
	}
	return info
}
