package layer

import (
	"slices"
	"sort"
	"time"

	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/sample"
	"frametop/stats/units"
)

// This file finds the times in which the game was silent behind another activity.
// Such time is excused, so each doubt goes against the game.

const (
	// noticedWithin is how long after the game's last frame the first reading comes at the latest, at the usual rates of polling.
	noticedWithin = 2200 * time.Millisecond
	// readingReach is how long before or after a reading it speaks for, if no other does. It is half the time between two.
	readingReach = 500 * time.Millisecond
	// resumeTakes is how long a game may need for its first frame, once it has been seen back in front.
	resumeTakes = time.Second
	// backWithin adds the longest time between two readings of an advert to that.
	backWithin = resumeTakes + 2*time.Second
)

// Away is a time in which the followed layer drew nothing, because another activity was in front of it.
type Away struct {
	span.Span
	Activity sample.Activity
}

// Away lists such times in order. Its cost goes by the number of silences, and not by the length of the run.
func (s *Set) Away(run Course) (out []Away) {
	own := s.ownActivities()
	if own == nil {
		return nil
	}
	f := awayFinder{log: &s.fronts, own: own}
	outages := span.Union(run.outages())
	for _, silence := range s.silences(run.End) {
		if silence.Length() <= frames.FrozenLimit {
			continue
		}
		alive := span.Of(0, run.aliveUntil(silence))
		for _, away := range f.within(silence) {
			for _, part := range (span.Set{away.Clip(alive)}).Minus(outages) {
				out = append(out, Away{Span: part, Activity: away.Activity})
			}
		}
	}
	return out
}

// aliveUntil is when the game ended in a silence, or the end of that. A game that is not responding (ANR) has not ended.
func (c Course) aliveUntil(silence span.Span) time.Duration {
	// A game may show a last frame or two after its fault.
	earliest := silence.From - time.Second
	if c.EndedBefore != nil && *c.EndedBefore >= earliest {
		return 0
	}
	first := sort.Search(len(c.Exits), func(i int) bool { return c.Exits[i].AtS >= earliest.Seconds() })
	for _, e := range c.Exits[first:] {
		if e.Reason == sample.ANR {
			continue
		}
		// An end is dated by the last frame, if it came soon after that.
		if at := units.FromSeconds(e.AtS); at > silence.From+frames.FrozenLimit {
			return min(at, silence.To)
		}
		return 0
	}
	return silence.To
}

// ownActivities are those that the followed layer names, or that were in front as it drew.
// It is nil if none was ever seen in front, since Android may then know the game's activity by another name.
func (s *Set) ownActivities() (own []sample.Activity) {
	seen := false
	add := func(a sample.Activity) {
		if a != "" && !slices.Contains(own, a) {
			own = append(own, a)
		}
	}
	for _, sf := range s.followed() {
		add(sf.named)
		for _, a := range sf.drewUnder {
			add(a)
			seen = true
		}
	}
	f := awayFinder{log: &s.fronts, own: own}
	for i := 0; !seen && i < s.fronts.len(); i++ {
		seen = s.fronts.at(i).shows(f.isOwn)
	}
	if !seen {
		return nil
	}
	return own
}

// silences are the times from the followed layer's first frame on in which it is known to have drawn nothing.
// Within a surface's life, only those count that are longer than a frozen frame.
func (s *Set) silences(end time.Duration) span.Set {
	var drawn []span.Span
	first := end
	for _, sf := range s.followed() {
		if life, known := sf.life(); known {
			first = min(first, life.From)
			drawn = append(drawn, span.Set{life}.Minus(sf.byEither(sf.byTimestamps.silences, sf.byPolls.silences))...)
		}
	}
	return span.Set{span.Of(first, end)}.Minus(span.Union(drawn))
}

// awayFinder sets a silence against the readings.
type awayFinder struct {
	log *frontLog
	own []sample.Activity
}

func (f awayFinder) isOwn(a sample.Activity) bool { return slices.ContainsFunc(f.own, a.Is) }

func (f awayFinder) isAway(s *spell) bool { return s.focus != "" && !s.shows(f.isOwn) }

// within returns a time for each spell of another activity in a silence.
func (f awayFinder) within(silence span.Span) (out []Away) {
	first := sort.Search(f.log.len(), func(i int) bool { return f.log.at(i).To >= silence.From })
	for i := first; i < f.log.len() && f.log.at(i).From < silence.To; i++ {
		if s := f.log.at(i); f.isAway(s) {
			during := span.Of(f.start(i, silence), f.end(i, silence))
			out = append(out, Away{Span: during.Clip(silence), Activity: s.focus})
		}
	}
	return out
}

// start is when the game was left for spell i.
func (f awayFinder) start(i int, silence span.Span) time.Duration {
	s := f.log.at(i)
	latest := s.From - readingReach
	if i > 0 {
		previous := f.log.at(i - 1)
		between := span.Of(previous.To, s.From)
		inSilence := previous.To >= silence.From
		switch {
		case inSilence && f.isAway(previous) && between.Length() <= bridgedUpTo:
			return between.Middle()
		case inSilence && f.isAway(previous), previous.To > silence.From+frames.FrozenLimit:
			// The game had frozen in front, or it is not known to have been left all that time.
			return max(between.Middle(), latest)
		}
	}
	if s.From <= silence.From+noticedWithin {
		return silence.From
	}
	return latest
}

// end is when the game was back from spell i, and has had the time to resume.
func (f awayFinder) end(i int, silence span.Span) time.Duration {
	s := f.log.at(i)
	earliest := s.To + readingReach
	resumedBy := s.To + backWithin
	if i+1 == f.log.len() { // the next reading is still to come
		if silence.Length() > idleQuiet {
			resumedBy += idleEvery
		}
	} else if next := f.log.at(i + 1); next.From < silence.To {
		between := span.Of(s.To, next.From)
		if f.isAway(next) && between.Length() <= bridgedUpTo {
			return between.Middle()
		}
		earliest = min(earliest, between.Middle())
		resumedBy = min(resumedBy, next.From+resumeTakes)
		if f.leavesAgain(i, silence) {
			return earliest
		}
	}
	if silence.To <= resumedBy {
		return silence.To
	}
	return earliest
}

// leavesAgain reports whether a silence holds a later spell of another activity than spell i.
func (f awayFinder) leavesAgain(i int, silence span.Span) bool {
	for later := i + 1; later < f.log.len() && f.log.at(later).From < silence.To; later++ {
		if f.isAway(f.log.at(later)) {
			return true
		}
	}
	return false
}
