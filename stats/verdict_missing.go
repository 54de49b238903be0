package stats

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"time"
)

// MaxMissingPercent is the share of a run that may be missing before it is incomplete.
const MaxMissingPercent = 10

// MissingKind says why a part of the run has no counted frames.
type MissingKind string

// The kinds of missing time.
const (
	MissingPause     MissingKind = "pause"     // the layer presented nothing
	MissingGap       MissingKind = "gap"       // the phone could not be read, and frames were lost
	MissingUncounted MissingKind = "uncounted" // the phone could be read, but left frames out
	MissingWait      MissingKind = "wait"      // before the layer's first frame
	MissingCutOff    MissingKind = "cut-off"   // the run ended before its time
)

// Missing is a part of the time asked for that has no counted frames.
type Missing struct {
	Period
	Kind  MissingKind `json:"kind"`
	Cause string      `json:"cause"`
}

// Rests are the intervals that were left out for being longer than Options.IdleOver, or since a trace shows that the app sat idle.
type Rests struct {
	OverMs  float64 `json:"over_ms"`
	Count   int     `json:"count"`
	Seconds float64 `json:"seconds"`
}

// absence is a Missing on the session's clock.
type absence struct {
	stretch
	kind  MissingKind
	cause string
}

// life is the time from a surface's first frame to its last. It begins before 0 if the surface drew before a reset.
func (s *surface) life() (life stretch, known bool) {
	exact := s.history.covered
	switch {
	case len(exact) == 0:
		return stretch{s.ledger.first, max(s.ledger.reached, s.lastFrame)}, s.ledger.open
	case !s.ledger.open:
		return stretch{exact[0].from, exact[len(exact)-1].to}, true
	}
	life = stretch{min(s.ledger.first, exact[0].from), exact[len(exact)-1].to}
	// A timestamp is the better witness of the last frame, unless the polls saw later ones.
	if polled := max(s.ledger.reached, s.lastFrame); polled > life.to+ledgerSlack {
		life.to = polled
	}
	return life, true
}

// breaksFor returns the times within a surface's life that the figures of a basis have no frames for.
func (s *surface) breaksFor(basis Basis) (pauses, holes stretches) {
	if !s.ledger.open {
		return union(slices.Clone(s.byTimestamps.pauses)), union(slices.Clone(s.byTimestamps.holes))
	}
	// Timestamps know a pause's true length, or that it was just short of one.
	all := slices.Clone(s.byTimestamps.pauses)
	for _, p := range s.byPolls.pauses {
		if (stretches{p}).minus(s.history.covered).length() > p.length()/2 {
			all = append(all, p)
		}
	}
	holes = union(slices.Clone(s.byPolls.holes))
	if basis == Exact {
		holes = slices.DeleteFunc(holes.minus(s.history.covered), func(h stretch) bool { return h.length() <= ledgerSlack })
	}
	return union(all), holes
}

// absences lists the parts of the run so far in which the layer has no counted frames, in order.
func (s *Session) absences(l *layer, basis Basis, waitCounts bool) (out []absence) {
	var lives, drawn, holes, outages []stretch
	for _, sf := range l.surfaces {
		if life, known := sf.life(); known {
			pauses, lost := sf.breaksFor(basis)
			lives, holes = append(lives, life), append(holes, lost...)
			drawn = append(drawn, stretches{life}.minus(pauses).minus(lost)...)
		}
	}
	for _, g := range s.gaps {
		outages = append(outages, stretch{g.From, g.To})
	}
	c := silenceJudge{Session: s, lives: union(lives), holes: union(holes), waitCounts: waitCounts}
	silent := stretches{{0, s.now}}.minus(union(drawn))
	for _, g := range s.gaps {
		outage := stretch{g.From, g.To}
		for _, quiet := range silent.touching(outage) {
			if lost := quiet.clip(outage); lost.length() > ledgerSlack {
				out = append(out, absence{lost, MissingGap, g.Text})
			}
		}
	}
	for _, quiet := range silent.minus(union(outages)) {
		if kind, why := c.judge(quiet); kind != "" {
			out = append(out, absence{quiet, kind, why + s.exitWithin(quiet)})
		}
	}
	slices.SortStableFunc(out, func(a, b absence) int { return cmp.Compare(a.from, b.from) })
	return out
}

// exitWithin adds to a silence's cause that the game ended in it.
func (s *Session) exitWithin(quiet stretch) string {
	i := sort.Search(len(s.exits), func(i int) bool { return s.exits[i].AtS >= quiet.from.Seconds()-1 })
	if i < len(s.exits) && s.exits[i].AtS <= quiet.to.Seconds() {
		return ": the game " + s.exits[i].Reason.Phrase()
	}
	return ""
}

// silenceJudge says what a time without frames is, if the phone could be read throughout.
type silenceJudge struct {
	*Session
	lives, holes stretches
	waitCounts   bool // the run began on another layer that was as likely to be the game
}

// judge returns no kind for a silence that does not count as missing.
func (c silenceJudge) judge(quiet stretch) (MissingKind, string) {
	resting := c.opts.IdleOver > 0 && quiet.length() > c.opts.IdleOver
	inHole := len(c.holes.touching(quiet)) > 0
	switch {
	case len(c.lives) == 0 || quiet.to <= c.lives[0].from:
		if c.waitCounts || !resting && quiet.length() > c.now/2 {
			return MissingWait, "the layer had not begun to draw"
		}
	case inHole && !c.opts.Source.live():
		return MissingGap, "timestamps were missed"
	case inHole && quiet.length() > ledgerSlack && quiet.length() <= pauseLimit:
		return MissingUncounted, "the phone did not count the frames"
	case resting || quiet.length() <= pauseLimit:
	case quiet.from >= c.lives[len(c.lives)-1].to:
		if !c.finished {
			return MissingPause, "the layer stopped drawing"
		}
	case len(c.lives.touching(quiet)) == 0:
		return MissingPause, "no frame came between two surfaces"
	default:
		return MissingPause, "the layer drew nothing"
	}
	return "", ""
}

// cutOff is the rest of the time asked for, if there is any.
func (s *Session) cutOff() (absence, bool) {
	rest := stretch{s.now, s.opts.Warmup + s.opts.Duration - s.origin}
	return absence{rest, MissingCutOff, "the run was stopped early"}, s.opts.Duration > 0 && !s.finished && rest.length() > ledgerSlack
}

// noteMissing fills in what a summary says of the time without frames. asked is the length of the whole.
func (s *Summary) noteMissing(absences []absence, asked time.Duration) {
	var sum time.Duration
	for _, a := range absences {
		sum += a.length()
		s.Missing = append(s.Missing, Missing{a.period(), a.kind, a.cause})
		if a.kind == MissingPause {
			s.Pauses = append(s.Pauses, a.period())
		}
	}
	s.MissingPercent = new(round(min(100, 100*sum.Seconds()/max(asked, 1).Seconds()), 3))
}

func (s *Session) rests(l *layer, basis Basis) *Rests {
	var sum frameSum
	for _, sf := range l.surfaces {
		if basis == Exact {
			sum.merge(sf.byTimestamps.rests)
		} else {
			sum.merge(sf.byPolls.rests)
		}
	}
	if s.opts.IdleOver == 0 && sum.frames == 0 {
		return nil
	}
	return &Rests{Millis(s.opts.IdleOver), sum.frames, round(sum.ms/1000, 3)}
}

// missingS sums the missing time of a kind, or of all kinds.
func (s *Summary) missingS(kinds ...MissingKind) (seconds float64) {
	for _, m := range s.Missing {
		if len(kinds) == 0 || slices.Contains(kinds, m.Kind) {
			seconds += m.DurationS
		}
	}
	return seconds
}

// WorstMissing is the longest missing part of the run.
func (s *Summary) WorstMissing() (Missing, bool) {
	if len(s.Missing) == 0 {
		return Missing{}, false
	}
	return slices.MaxFunc(s.Missing, func(a, b Missing) int { return cmp.Compare(a.DurationS, b.DurationS) }), true
}

func (m Missing) String() string {
	return fmt.Sprintf("for %.1f s from %s, %s", m.DurationS, m.clock(), m.Cause)
}
