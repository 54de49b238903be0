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
	families map[string][]*surface // surfaces whose names differ only in the parts that change on re-creation
	ordered  []*surface            // by first appearance
	follow   follower
	owners   owners
	fronts   frontLog

	polls        int           // how many there have been
	previousPoll time.Duration // the time of the latest poll that has been added in full
	pollLength   time.Duration // the time that it covered
}

// NewSet starts an empty set.
func NewSet(opts sample.Options) *Set {
	return &Set{
		opts:     opts,
		surfaces: map[string]*surface{},
		families: map[string][]*surface{},
		follow:   follower{filter: opts.Filter},
	}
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
		sf := s.surface(p.Surface, 0)
		if sf == nil {
			added.Refused++
			continue
		}
		start := p.Start - at.Origin
		sf.addPresents(p, start, s.moment(at))
		added.From = min(added.From, start)
		if s.polls == 0 && s.follow.chosen == nil { // a file of timestamps holds one layer
			s.follow.chosen = sf
		}
	}
	return added
}

func (s *Set) moment(at Moment) moment {
	return moment{
		Moment:       at,
		previousPoll: s.previousPoll,
		idleOver:     s.opts.IdleOver,
		poll:         s.polls,
		timed:        s.opts.Source.Traits().Live,
	}
}

func (s *Set) addPoll(p *sample.Poll, at Moment, added *Added) {
	s.polls++
	// A surface has a block for each refresh rate at which it drew.
	var listed []*surface
	blocks := map[*surface][]*sample.Counts{}
	for i := range p.Layers {
		c := &p.Layers[i]
		if c.Intervals.Total() == 0 && s.surfaces[c.Surface] == nil {
			continue
		}
		sf := s.surface(c.Surface, c.UID)
		if sf == nil {
			added.Refused++
			continue
		}
		if blocks[sf] == nil {
			listed = append(listed, sf)
		}
		blocks[sf] = append(blocks[sf], c)
	}
	now := s.moment(at)
	now.took = p.Took
	unsettled := map[string]bool{}
	for _, sf := range listed {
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
	drew := slices.DeleteFunc(listed, func(sf *surface) bool { return sf.lastPoll != s.polls })
	for _, sf := range drew {
		sf.noteFront(&s.fronts.newest)
	}
	s.follow.update(drew, at.At, &s.fronts.newest)
	s.pollLength = at.At - max(s.previousPoll, at.GapEnd)
	s.previousPoll = at.At
}

// surface finds or starts the surface of that name. It returns nil past sample.MaxLayers.
func (s *Set) surface(name string, uid int) *surface {
	if sf := s.surfaces[name]; sf != nil {
		return sf
	}
	if len(s.ordered) >= sample.MaxLayers {
		return nil
	}
	sf := &surface{Identity: sample.Identify(name), uid: uid, named: sample.ActivityIn(name)}
	if sf.Package == "" { // two apps' surfaces can have the same name
		sf.Family += fmt.Sprint(" ", uid)
	}
	s.owners.add(sf)
	sf.layer = &chain{surfaces: []*surface{sf}}
	s.register(sf)
	return sf
}

func (s *Set) register(sf *surface) {
	s.surfaces[sf.Name] = sf
	s.families[sf.Family] = append(s.families[sf.Family], sf)
	s.ordered = append(s.ordered, sf)
}

// Pin follows the layer of a surface that the user chose. An unknown name returns to the automatic choice.
func (s *Set) Pin(name string) { s.follow.pin(s.surfaces[name]) }

// Reset drops the counts, and starts the clock again at a time. It keeps the layers and the choice among them.
func (s *Set) Reset(at time.Duration, warmup bool) {
	s.follow.forget(warmup)
	s.follow.chosenAt -= at
	s.fronts.shift(at)
	s.previousPoll -= at
	for _, sf := range s.ordered {
		sf.measured = measured{}
		sf.shift(at)
	}
}

// Clone returns an independent copy. segment is the number of the segment that is still open.
func (s *Set) Clone(segment int) *Set {
	c := *s
	c.surfaces = make(map[string]*surface, len(s.ordered))
	c.families = map[string][]*surface{}
	c.ordered = nil
	c.fronts.past = slices.Clip(s.fronts.past)
	copiedLayers := map[*chain]*chain{}
	for _, sf := range s.ordered {
		copied := *sf
		copied.measured = sf.clone(segment)
		copied.drewUnder = slices.Clip(sf.drewUnder)
		copied.layer = coll.Entry(&copiedLayers, sf.layer)
		copied.layer.surfaces = append(copied.layer.surfaces, &copied)
		c.register(&copied)
	}
	copyOf := func(sf *surface) *surface {
		if sf == nil {
			return nil
		}
		return c.surfaces[sf.Name]
	}
	c.follow = s.follow.clone(copyOf)
	c.owners = s.owners.clone(copyOf)
	return &c
}
