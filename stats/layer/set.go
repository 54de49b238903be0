// Package layer counts the frames of every surface, chains the surfaces into layers, and chooses the layer to follow.
package layer

import (
	"fmt"
	"slices"
	"time"

	"frametop/stats/coll"
	"frametop/stats/internal/span"
	"frametop/stats/sample"
)

// Set holds every surface of a run.
type Set struct {
	opts     sample.Options
	surfaces map[string]*surface
	families map[string][]*surface
	ordered  []*surface // by first appearance
	follow   follower
	owners   owners

	polls                    int
	previousPoll, pollLength time.Duration
}

// NewSet starts an empty set.
func NewSet(opts sample.Options) *Set {
	return &Set{opts: opts, surfaces: map[string]*surface{}, families: map[string][]*surface{}, follow: follower{filter: opts.Filter}}
}

// Added says what a sample did to a Set.
type Added struct {
	From    time.Duration // the start of the earliest frame that may be the followed layer's
	Refused int           // blocks of surfaces past sample.MaxLayers
}

// Add takes a sample's frames.
func (s *Set) Add(next *sample.Sample, at Moment) Added {
	added := Added{From: span.All.To}
	for _, o := range next.Owners {
		s.owners.learn(o)
	}
	if next.Poll != nil {
		s.addPoll(next.Poll, at, &added)
	}
	for _, p := range next.Presents {
		if sf := s.surface(p.Surface, 0, &added); sf != nil {
			sf.addPresents(p, p.Start-at.Origin, s.moment(at))
			added.From = min(added.From, p.Start-at.Origin)
			if s.polls == 0 && s.follow.chosen == nil { // a file of timestamps holds one layer
				s.follow.chosen = sf
			}
		}
	}
	return added
}

func (s *Set) moment(at Moment) moment {
	return moment{Moment: at, previousPoll: s.previousPoll, idleOver: s.opts.IdleOver, poll: s.polls, timed: s.opts.Source.Traits().Live}
}

func (s *Set) addPoll(p *sample.Poll, at Moment, added *Added) {
	s.polls++
	var drew []*surface
	blocks := map[*surface][]*sample.Counts{}
	for i := range p.Layers {
		c := &p.Layers[i]
		if c.Intervals.Total() == 0 && s.surfaces[c.Surface] == nil {
			continue
		}
		if sf := s.surface(c.Surface, c.UID, added); sf != nil {
			if blocks[sf] == nil {
				drew = append(drew, sf)
			}
			blocks[sf] = append(blocks[sf], c)
		}
	}
	now := s.moment(at)
	now.took = p.Took
	unsettled := map[string]bool{}
	for _, sf := range drew {
		sf.addPoll(blocks[sf], now)
		if polls := sf.history.Polls; len(polls) > 0 && sf.layer == s.follow.layer() && sf.lastPoll == s.polls {
			added.From = min(added.From, polls[len(polls)-1].From)
		}
		// Only a new surface can join a chain, and only an old one's return can break it.
		if sf.activePolls <= 2 || sf.isNew(s.previousPoll) || sf != sf.layer.newest() {
			unsettled[sf.Family] = true
		}
	}
	for family := range unsettled {
		regroup(s.families[family])
	}
	s.follow.update(slices.DeleteFunc(drew, func(sf *surface) bool { return sf.lastPoll != s.polls }), at.At)
	s.pollLength, s.previousPoll = at.At-max(s.previousPoll, at.GapEnd), at.At
}

// surface finds or starts the surface of that name. It returns nil past sample.MaxLayers.
func (s *Set) surface(name string, uid int, added *Added) *surface {
	if sf := s.surfaces[name]; sf != nil {
		return sf
	}
	if len(s.ordered) >= sample.MaxLayers {
		added.Refused++
		return nil
	}
	sf := &surface{Identity: sample.Identify(name), uid: uid}
	if sf.Package == "" { // two apps' surfaces can have the same name
		sf.Family += fmt.Sprint(" ", uid)
	}
	s.owners.meet(sf)
	sf.layer = &chain{[]*surface{sf}}
	s.list(sf)
	return sf
}

func (s *Set) list(sf *surface) {
	s.surfaces[sf.Name], s.ordered, s.families[sf.Family] = sf, append(s.ordered, sf), append(s.families[sf.Family], sf)
}

// Pin follows the layer of a surface that the user chose. An unknown name returns to the automatic choice.
func (s *Set) Pin(name string) { s.follow.pin(s.surfaces[name]) }

// Reset drops the counts, and starts the clock again at a time. It keeps the layers and the choice among them.
func (s *Set) Reset(at time.Duration, warmup bool) {
	s.follow.forget(warmup)
	s.previousPoll -= at
	for _, sf := range s.ordered {
		sf.measured = measured{}
		sf.shift(at)
	}
}

// Clone returns a set that goes on by itself, in that segment.
func (s *Set) Clone(segment int) *Set {
	c := *s
	c.surfaces, c.families, c.ordered = make(map[string]*surface, len(s.ordered)), map[string][]*surface{}, nil
	layers := map[*chain]*chain{}
	for _, sf := range s.ordered {
		twin := *sf
		twin.measured, twin.layer = sf.clone(segment), coll.Entry(&layers, sf.layer)
		twin.layer.surfaces = append(twin.layer.surfaces, &twin)
		c.list(&twin)
	}
	twinOf := func(sf *surface) *surface {
		if sf == nil {
			return nil
		}
		return c.surfaces[sf.Name]
	}
	c.follow, c.owners = s.follow.clone(twinOf), s.owners.clone(twinOf)
	return &c
}
