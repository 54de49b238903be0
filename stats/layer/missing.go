package layer

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/stats/timeline"
	"frametop/stats/units"
)

// Course is what a Set does not know of the run itself.
type Course struct {
	End      time.Duration
	Gaps     []timeline.Mark // the phone could not be read
	Exits    []summary.Exit
	Finished bool // the game has played to its end
}

// life is the time from a surface's first frame to its last. It begins before 0 if the surface drew before a reset.
func (s *surface) life() (life span.Span, known bool) {
	exact := s.history.Covered
	switch {
	case len(exact) == 0:
		return span.Of(s.ledger.first, max(s.ledger.reached, s.lastFrame)), s.ledger.open
	case !s.ledger.open:
		return span.Of(exact[0].From, exact[len(exact)-1].To), true
	}
	life = span.Of(min(s.ledger.first, exact[0].From), exact[len(exact)-1].To)
	// A timestamp is the better witness of the last frame, unless the polls saw later ones.
	if polled := max(s.ledger.reached, s.lastFrame); polled > life.To+frames.CountingLag {
		life.To = polled
	}
	return life, true
}

// breaksFor returns the times within a surface's life that the figures of a basis have no frames for.
func (s *surface) breaksFor(basis frames.Basis) (pauses, holes span.Set) {
	if !s.ledger.open {
		return span.Union(slices.Clone(s.byTimestamps.pauses)), span.Union(slices.Clone(s.byTimestamps.holes))
	}
	// Timestamps know a pause's true length, or that it was just short of one.
	all := slices.Clone(s.byTimestamps.pauses)
	for _, p := range s.byPolls.pauses {
		if (span.Set{p}).Minus(s.history.Covered).Length() > p.Length()/2 {
			all = append(all, p)
		}
	}
	holes = span.Union(slices.Clone(s.byPolls.holes))
	if basis == frames.Exact {
		holes = slices.DeleteFunc(holes.Minus(s.history.Covered), func(h span.Span) bool { return h.Length() <= frames.CountingLag })
	}
	return span.Union(all), holes
}

// Absences lists the parts of the run so far in which the layer has no counted frames, in order.
func (s *Set) Absences(basis frames.Basis, run Course) (out []summary.Absence) {
	var lives, drawn, holes, outages []span.Span
	for _, sf := range s.followed() {
		if life, known := sf.life(); known {
			pauses, lost := sf.breaksFor(basis)
			lives, holes = append(lives, life), append(holes, lost...)
			drawn = append(drawn, span.Set{life}.Minus(pauses).Minus(lost)...)
		}
	}
	for _, g := range run.Gaps {
		outages = append(outages, span.Of(g.From, g.To))
	}
	c := silenceJudge{Course: run, opts: &s.opts, lives: span.Union(lives), holes: span.Union(holes), waitCounts: s.follow.handover() != nil}
	silent := span.Set{span.Of(0, run.End)}.Minus(span.Union(drawn))
	for _, g := range run.Gaps {
		outage := span.Of(g.From, g.To)
		for _, quiet := range silent.Touching(outage) {
			if lost := quiet.Clip(outage); lost.Length() > frames.CountingLag {
				out = append(out, summary.Absence{Span: lost, Kind: summary.MissingGap, Cause: g.Text})
			}
		}
	}
	for _, quiet := range silent.Minus(span.Union(outages)) {
		if kind, why := c.judge(quiet); kind != "" {
			out = append(out, summary.Absence{Span: quiet, Kind: kind, Cause: why + run.exitWithin(quiet)})
		}
	}
	slices.SortStableFunc(out, func(a, b summary.Absence) int { return cmp.Compare(a.From, b.From) })
	return out
}

// exitWithin adds to a silence's cause that the game ended in it.
func (c Course) exitWithin(quiet span.Span) string {
	i := sort.Search(len(c.Exits), func(i int) bool { return c.Exits[i].AtS >= quiet.From.Seconds()-1 })
	if i < len(c.Exits) && c.Exits[i].AtS <= quiet.To.Seconds() {
		return ": the game " + c.Exits[i].Reason.Phrase()
	}
	return ""
}

// silenceJudge says what a time without frames is, if the phone could be read throughout.
type silenceJudge struct {
	Course
	opts         *sample.Options
	lives, holes span.Set
	waitCounts   bool // the run began on another layer that was as likely to be the game
}

// judge returns no kind for a silence that does not count as missing.
func (c silenceJudge) judge(quiet span.Span) (summary.MissingKind, string) {
	resting := c.opts.IdleOver > 0 && quiet.Length() > c.opts.IdleOver
	inHole := len(c.holes.Touching(quiet)) > 0
	switch {
	case len(c.lives) == 0 || quiet.To <= c.lives[0].From:
		if c.waitCounts || !resting && quiet.Length() > c.End/2 {
			return summary.MissingWait, "the layer had not begun to draw"
		}
	case inHole && !c.opts.Source.Traits().Live:
		return summary.MissingGap, "timestamps were missed"
	case inHole && quiet.Length() > frames.CountingLag && quiet.Length() <= frames.PauseLimit:
		return summary.MissingUncounted, "the phone did not count the frames"
	case resting || quiet.Length() <= frames.PauseLimit:
	case quiet.From >= c.lives[len(c.lives)-1].To:
		if !c.Finished {
			return summary.MissingPause, "the layer stopped drawing"
		}
	case len(c.lives.Touching(quiet)) == 0:
		return summary.MissingPause, "no frame came between two surfaces"
	default:
		return summary.MissingPause, "the layer drew nothing"
	}
	return "", ""
}

// Marks are the followed layer's pauses, and its gaps that no outage explains.
func (s *Set) Marks(absences []summary.Absence, run Course) (marks []timeline.Mark) {
	var explained []span.Span
	for _, g := range run.Gaps {
		explained = append(explained, span.Of(g.From, g.To))
	}
	for _, a := range absences {
		switch a.Kind {
		case summary.MissingPause:
			marks = append(marks, timeline.Mark{Kind: timeline.MarkPause, From: a.From, To: a.To, Text: "pause"})
		case summary.MissingUncounted:
			marks, explained = append(marks, timeline.Mark{Kind: timeline.MarkGap, From: a.From, To: a.To, Text: a.Cause}), append(explained, a.Span)
		default:
		}
	}
	marked := span.Union(explained)
	for _, sf := range s.followed() {
		for _, gap := range sf.byTimestamps.holes {
			if len(marked.Touching(gap)) == 0 {
				marks = append(marks, timeline.Mark{Kind: timeline.MarkGap, From: gap.From, To: gap.To, Text: "timestamps were missed"})
			}
		}
	}
	return marks
}

// Rests is nil unless they were looked for, or a trace has some.
func (s *Set) Rests(basis frames.Basis) *summary.Rests {
	var sum frames.Sum
	for _, sf := range s.followed() {
		if basis == frames.Exact {
			sum.Merge(sf.byTimestamps.rests)
		} else {
			sum.Merge(sf.byPolls.rests)
		}
	}
	if s.opts.IdleOver == 0 && sum.Frames == 0 {
		return nil
	}
	return &summary.Rests{OverMs: units.Millis(s.opts.IdleOver), Count: sum.Frames, Seconds: units.Round(sum.Ms/1000, 3)}
}

// StoppedBy returns the followed layer's last frame, if that came shortly before a time. Android takes a moment to notice an end.
func (s *Set) StoppedBy(at time.Duration) (last time.Duration, found bool) {
	const noticing = 2500 * time.Millisecond
	for _, sf := range s.followed() {
		if life, known := sf.life(); known && life.To > at-noticing && life.To < min(at+2*frames.CountingLag, s.previousPoll-frames.CountingLag) {
			last, found = max(last, life.To), true
		}
	}
	return last, found
}

// OpenFrame is the time since the last frame, if that is long enough for a freeze and the game has not ended meanwhile.
// It reaches only to when the last poll was asked for, so a slow reply adds nothing.
func (s *Set) OpenFrame(run Course) *summary.Period {
	sf := s.follow.layer().newest()
	open := span.Of(sf.ledger.reached+sf.ledger.doubt, s.previousPoll)
	if end, seen := sf.history.ExactEnd(); seen && end > sf.ledger.reached-frames.CountingLag {
		open.From = end
	}
	open.From = max(open.From, 0)
	for _, e := range run.Exits {
		if at := units.FromSeconds(e.AtS); at > open.From-time.Second && e.Reason != sample.UnknownExit && e.Reason != sample.ANR {
			open.To = min(open.To, at)
		}
	}
	if !sf.ledger.open || run.Finished || open.Length() <= frames.FrozenLimit+frames.CountingLag || s.opts.IdleOver > 0 && open.Length() > s.opts.IdleOver {
		return nil
	}
	return new(summary.PeriodOf(open))
}
