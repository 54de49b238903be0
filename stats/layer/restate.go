package layer

import (
	"slices"
	"time"

	"frametop/stats/coll"
)

// This file is for a recording without other apps' layers. Those had a part in the automatic choice, so it states the outcome.

// SurfacesOf names all surfaces of the layer that has a surface of that name.
func (s *Set) SurfacesOf(name string) []string {
	if s.surfaces[name] == nil {
		return nil
	}
	return coll.Map(s.surfaces[name].layer.surfaces, func(sf *surface) string { return sf.Name })
}

// RestateChoice makes a surface the only automatic choice that there has been. The user's choice stays.
func (s *Set) RestateChoice(name string, since time.Duration) {
	if sf := s.surfaces[name]; sf != nil && !s.follow.pinned {
		s.follow.choices = nil
		s.follow.choose(sf, since)
	}
}

// RestateHandover puts an earlier automatic choice before the one that was restated.
func (s *Set) RestateHandover(name string) {
	if sf := s.surfaces[name]; sf != nil && !s.follow.pinned && len(s.follow.choices) == 1 {
		s.follow.choices = slices.Concat([]choice{{surface: sf}}, s.follow.choices)
	}
}
