package stats

import (
	"slices"
	"time"
)

// layer is what the user follows: a surface, and those that replaced it one after another.
type layer struct{ surfaces []*surface }

func (l *layer) newest() *surface { return l.surfaces[len(l.surfaces)-1] }

func (l *layer) everFrames() (n int) {
	for _, s := range l.surfaces {
		n += s.everFrames
	}
	return n
}

func (l *layer) matches(f Filter) bool {
	return slices.ContainsFunc(l.surfaces, func(s *surface) bool { return f.matches(s.identity) })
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
	var layers []*layer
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
			s.layer = &layer{}
			layers = append(layers, s.layer)
		}
		s.layer.surfaces = append(s.layer.surfaces, s)
	}
}

// LayerInfo is a row in a list of layers.
type LayerInfo struct {
	Name    string    `json:"name"` // of its newest surface
	Package *string   `json:"package"`
	Kind    LayerKind `json:"kind"`
	Frames  int       `json:"frames"`
	AvgFPS  *float64  `json:"avg_fps"`
	// Followed marks the layer that the summary is about.
	Followed bool `json:"followed"`
	// LiveFPS is the rate of the last two seconds, or 0 if the layer is idle.
	LiveFPS float64 `json:"-"`
}

func (l *layer) info() LayerInfo {
	id := l.newest().identity
	info := LayerInfo{Name: id.name, Package: optional(id.pkg), Kind: id.kind}
	var elapsed time.Duration
	for _, s := range l.surfaces {
		info.Frames, elapsed = info.Frames+s.frames, elapsed+s.elapsed
	}
	if elapsed > 0 {
		info.AvgFPS = new(round(float64(info.Frames)/elapsed.Seconds(), 3))
	}
	return info
}

// polled sums the frames of the polls that end within the stretch, and the spikes among them.
func (l *layer) polled(within stretch) (all, spikes frameSum) {
	for _, s := range l.surfaces {
		polls := endingAfter(s.history.polls, within.from)
		for i := 0; i < len(polls) && polls[i].to <= within.to; i++ {
			all.merge(frameSum{int(polls[i].frames), Millis(polls[i].elapsed)})
			spikes.merge(frameSum{int(polls[i].spikes), Millis(polls[i].spiked)})
		}
	}
	return all, spikes
}

// optional turns a zero value into nil, which JSON writes as null.
func optional[T comparable](v T) *T {
	var zero T
	if v == zero {
		return nil
	}
	return &v
}
