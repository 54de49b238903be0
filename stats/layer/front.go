package layer

import (
	"slices"
	"time"

	"frametop/stats/internal/span"
	"frametop/stats/sample"
)

// This file keeps the readings of which activity is in front, and says when the next one is needed.

// When to read the activity in front.
const (
	// quietAfter is the silence that calls for a reading. It is less than a frozen frame, since a poll sees it late.
	quietAfter = 400 * time.Millisecond
	// frontEvery is the shortest time between two readings, less a margin for a poll that comes early.
	frontEvery = 750 * time.Millisecond
	// A game that is silent in front, as in a load, is disturbed less often once that has lasted for a while.
	longQuiet      = 5 * time.Second
	longQuietEvery = 2750 * time.Millisecond
	// After a silence that is longer than any advert, nobody is likely to be playing.
	idleQuiet = 5 * time.Minute
	idleEvery = 4750 * time.Millisecond
	// A game may come back to a layer that has taken over from it, for as long as an advert lasts. That layer may also be the real game.
	standInFor   = 3 * time.Minute
	standInEvery = 1750 * time.Millisecond
	// rivalEvery is the longest wait while another app draws beside the followed layer.
	rivalEvery = time.Minute
	// bridgedUpTo is the longest time between two readings for which both together are taken to speak.
	bridgedUpTo = idleEvery + 2*time.Second
)

// front is what one reading showed.
type front struct {
	focus  sample.Activity   // empty if it could not be read
	beside []sample.Activity // also in front, as in a split screen
}

func (f front) equals(other front) bool {
	return f.focus == other.focus && slices.Equal(f.beside, other.beside)
}

// shows reports whether an activity that matches is in front, with the focus or without.
func (f front) shows(matches func(sample.Activity) bool) bool {
	return f.focus != "" && (matches(f.focus) || slices.ContainsFunc(f.beside, matches))
}

// spell is a series of readings that all showed the same, from the first of them to the last.
type spell struct {
	span.Span
	front
}

// frontLog holds the spells in order. The newest is apart, so that copies of the log can share the others.
type frontLog struct {
	past   []spell
	newest spell
	read   bool // there has been a reading
}

func (l *frontLog) add(f front, at time.Duration) {
	if !l.read {
		*l = frontLog{newest: spell{Span: span.Of(at, at), front: f}, read: true}
		return
	}
	at = max(at, l.newest.To)
	if l.newest.equals(f) && at-l.newest.To <= bridgedUpTo {
		l.newest.To = at
		return
	}
	l.past = append(l.past, l.newest)
	l.newest = spell{Span: span.Of(at, at), front: f}
}

func (l *frontLog) len() int { return len(l.past) + 1 }

func (l *frontLog) at(i int) *spell {
	if i == len(l.past) {
		return &l.newest
	}
	return &l.past[i]
}

// shift moves the log onto the clock that a reset starts.
func (l *frontLog) shift(by time.Duration) {
	l.past = slices.Clone(l.past)
	for i := range l.len() {
		s := l.at(i)
		s.Span = span.Of(s.From-by, s.To-by)
	}
}

// AddFront takes the reading of the activity in front that a sample's events hold, if any.
func (s *Set) AddFront(events []sample.Event, origin time.Duration) {
	i := slices.IndexFunc(events, func(e sample.Event) bool { return e.Kind == sample.EventFront })
	if i < 0 {
		return
	}
	f := front{focus: sample.ActivityIn(events[i].Text)}
	for _, e := range events {
		if e.Kind == sample.EventBeside {
			f.beside = append(f.beside, sample.ActivityIn(e.Text))
		}
	}
	s.fronts.add(f, events[i].Since-origin)
}

// noteFront has a surface remember an activity that was in front as it drew.
func (s *surface) noteFront(newest *spell) {
	// A game draws for a moment longer when another activity comes, and this many are far more than any game has.
	const lingers, most = 500 * time.Millisecond, 16
	drewThrough := s.steadySince <= newest.To && s.lastFrame >= newest.To+lingers
	isNew := newest.focus != "" && !slices.Contains(s.drewUnder, newest.focus)
	if drewThrough && isNew && len(s.drewUnder) < most {
		s.drewUnder = append(slices.Clip(s.drewUnder), newest.focus)
	}
}

// wantsFront reports whether the activity in front should be read now.
func (s *Set) wantsFront() bool {
	if !s.fronts.read {
		return true
	}
	readAt := s.fronts.newest.To
	age := s.previousPoll - readAt
	if age < frontEvery {
		// It is read early only if a new layer is waiting to be chosen.
		return age > 0 && s.follow.waiting != nil
	}
	if rival := s.follow.rival; rival != nil {
		longest := rivalEvery
		if s.follow.chosen == nil {
			longest = longQuietEvery
		}
		// The longer that it has drawn without taking over, the less likely that is to change.
		if age >= min(readAt-rival.steadySince, longest) {
			return true
		}
	}
	if s.follow.chosen == nil {
		return false
	}
	if s.awaitsGame() && age >= standInEvery {
		return true
	}
	current := s.follow.layer().newest()
	quiet := s.previousPoll - current.lastFrame
	switch {
	case quiet < quietAfter:
		// A layer that has just been chosen needs one reading, to learn under which activity it draws.
		return readAt < s.follow.chosenAt && !s.fronts.newest.shows(current.isOwn)
	case quiet > idleQuiet:
		return age >= idleEvery
	case quiet > longQuiet && s.fronts.newest.shows(current.isOwn):
		return age >= longQuietEvery
	}
	return true
}

// awaitsGame reports whether the followed layer may only stand in for a game that is away.
func (s *Set) awaitsGame() bool {
	left := s.follow.leftGame
	if left == nil || left.layer == s.follow.layer() {
		return false
	}
	game := left.layer.newest()
	return s.isSilent(game) && s.previousPoll-game.lastFrame < standInFor
}

// isOwn reports whether the surface names an activity, or has drawn while that was in front.
func (s *surface) isOwn(a sample.Activity) bool {
	return a.Is(s.named) || slices.Contains(s.drewUnder, a)
}
