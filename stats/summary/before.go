package summary

import (
	"slices"

	"frametop/stats/units"
)

// SceneBefore is the time that a scene took before the run began: during the launch or the warm-up, or before a reset.
// It is no part of the run, but it is part of the scene's length.
type SceneBefore struct {
	Name      string  `json:"name"`
	DurationS float64 `json:"duration_s"`
	AtLeast   bool    `json:"at_least"` // the scene's start is not known
}

// ScenesBefore has one entry for each name, in the order of their first appearance.
type ScenesBefore []SceneBefore

// Index returns the place of a scene, or -1.
func (all ScenesBefore) Index(name string) int {
	return slices.IndexFunc(all, func(s SceneBefore) bool { return s.Name == name })
}

// For keeps what a part of the run has of them.
func (all ScenesBefore) For(part *Excerpt) ScenesBefore {
	switch {
	case !part.Picks():
		return all
	case part.Segment != nil && part.FromS == nil:
		if i := all.Index(*part.Segment); i >= 0 {
			return ScenesBefore{all[i]}
		}
	}
	return ScenesBefore{}
}

// LengthS is DurationS. For a summary of one scene it adds the time before the run, and may then be only a lower bound.
func (s *Summary) LengthS() (seconds *float64, atLeast bool) {
	if s.DurationS == nil || s.Part == nil || s.Part.Segment == nil {
		return s.DurationS, false
	}
	i := s.BeforeRun.Index(*s.Part.Segment)
	if i < 0 {
		return s.DurationS, false
	}
	return new(units.Round(*s.DurationS+s.BeforeRun[i].DurationS, 3)), s.BeforeRun[i].AtLeast
}
