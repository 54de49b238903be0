package layer

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/sample"
	"frametop/stats/timeline"
)

// surface holds everything counted under one exact layer name.
type surface struct {
	sample.Identity
	layer *chain

	// What the choice of layer goes by. It outlives a reset.
	firstPoll, lastPoll int
	activePolls         int // the polls in which it drew
	everFrames          int // its frames, including those before a reset
	lastFrame           time.Duration
	steadySince         time.Duration // since when it has drawn in every poll
	gameMode            string
	uid                 int // of the app that owns it, or 0
	ledger              ledger
	named               sample.Activity   // the one in its name, if any
	drewUnder           []sample.Activity // those that had the focus while it drew
	gaveWay             bool              // it was followed until another layer took over

	measured
}

// measured is the part of a surface that a reset clears.
type measured struct {
	Totals
	segments map[int]*frames.Tally
	history  timeline.History
	last     frames.Last

	frames  int
	elapsed time.Duration

	// What each basis saw besides frames.
	byPolls, byTimestamps breaks
}

// breaks are the times in which a surface has no counted frames.
type breaks struct {
	pauses []span.Span
	holes  []span.Span // frames may have come, but were not counted
	rests  frames.Sum
	rested []span.Span // the rests whose times are known
	// silences are the intervals that are longer than a frozen frame, whether they count as frames, rests or pauses.
	silences []span.Span
}

// add records an interval if it is a rest or a pause, and reports whether it was. Otherwise the interval is a frame.
func (b *breaks) add(interval span.Span, idleOver time.Duration) (isBreak bool) {
	b.noteSilence(interval)
	switch d := interval.Length(); {
	case idleOver > 0 && d > idleOver:
		b.rests.Add(1, d)
		b.rested = append(b.rested, interval)
	case d > frames.PauseLimit:
		b.pauses = append(b.pauses, interval)
	default:
		return false
	}
	return true
}

func (b *breaks) noteSilence(interval span.Span) {
	if interval.Length() > frames.FrozenLimit {
		b.silences = append(b.silences, interval)
	}
}

// Moment places a sample in the run.
type Moment struct {
	At      time.Duration
	GapEnd  time.Duration // the end of the last outage
	Origin  time.Duration // the last reset, on the source's clock; At and GapEnd count from it
	Segment int
}

// moment adds what a surface needs to know of the polls.
type moment struct {
	Moment
	previousPoll time.Duration
	took         time.Duration // of a poll: from At until its reply; 0 if unknown
	idleOver     time.Duration
	phoneOffset  time.Duration // of exact frames: their timeline.Batch.Offset
	poll         int
	timed        bool // false for a saved dump, which does not say when its frames came
}

// dumped is the time of the poll's reply, by which the phone had made its dump. If that time is unknown, it is At.
func (m moment) dumped() time.Duration { return m.At + m.took }

// dumpedBy is like dumped, but assumes a slow reply if its time is unknown.
func (m moment) dumpedBy() time.Duration { return m.At + cmp.Or(m.took, time.Second) }

// shift moves the times that outlive a reset onto the new clock.
func (s *surface) shift(by time.Duration) {
	s.lastFrame -= by
	s.steadySince -= by
	s.ledger.first -= by
	s.ledger.reached -= by
}

// clone shares the tallies of the segments that have ended.
func (m measured) clone(segment int) measured {
	m.Totals = m.Totals.clone()
	m.history = m.history.Clone()
	m.segments = maps.Clone(m.segments)
	if open := m.segments[segment]; open != nil {
		m.segments[segment] = new(open.Clone())
	}
	m.byPolls = m.byPolls.clone()
	m.byTimestamps = m.byTimestamps.clone()
	return m
}

func (b breaks) clone() breaks {
	return breaks{
		pauses:   slices.Clip(b.pauses),
		holes:    slices.Clip(b.holes),
		rests:    b.rests,
		rested:   slices.Clip(b.rested),
		silences: slices.Clip(b.silences),
	}
}
