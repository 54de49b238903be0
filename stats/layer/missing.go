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

// Course is how the run as a whole went, which a Set does not know by itself.
type Course struct {
	End      time.Duration
	Gaps     []timeline.Mark // the phone could not be read
	Exits    []summary.Exit
	Finished bool // the game has played to its end
	Silent   bool // the game is known to have drawn nothing after End
	// EndedBefore is when the game last ended before a reset, which Exits leaves out. It is below 0, or nil.
	EndedBefore *time.Duration
}

// outages are the times in which the phone could not be read.
func (c Course) outages() []span.Span {
	var all []span.Span
	for _, g := range c.Gaps {
		all = append(all, span.Of(g.From, g.To))
	}
	return all
}

// life is the time from a surface's first frame to its last. It begins before 0 if the surface drew before a reset.
func (s *surface) life() (life span.Span, known bool) {
	exact := s.history.Covered
	switch {
	case len(exact) == 0:
		return span.Of(s.ledger.first, max(s.ledger.reached, s.lastFrame)), s.ledger.started
	case !s.ledger.started:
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
	if !s.ledger.started {
		return span.Union(slices.Clone(s.byTimestamps.pauses)), span.Union(slices.Clone(s.byTimestamps.holes))
	}
	holes = span.Union(slices.Clone(s.byPolls.holes))
	if basis == frames.Exact {
		holes = holes.Minus(s.history.Covered)
		holes = slices.DeleteFunc(holes, func(h span.Span) bool { return h.Length() <= frames.CountingLag })
	}
	return s.byEither(s.byTimestamps.pauses, s.byPolls.pauses), holes
}

// byEither joins the breaks that the two bases saw. Timestamps give a break's true length, which may be just short of a limit.
// So the polls count only where timestamps are missing.
func (s *surface) byEither(byTimestamps, byPolls []span.Span) span.Set {
	all := slices.Clone(byTimestamps)
	for _, p := range byPolls {
		withoutTimestamps := span.Set{p}.Minus(s.history.Covered)
		if withoutTimestamps.Length() > p.Length()/2 {
			all = append(all, p)
		}
	}
	return span.Union(all)
}

// Absences lists the parts of the run so far in which the layer has no counted frames, in order.
func (s *Set) Absences(basis frames.Basis, run Course) (out []summary.Absence) {
	var lives, drawn, holes []span.Span
	for _, sf := range s.followed() {
		if life, known := sf.life(); known {
			pauses, lost := sf.breaksFor(basis)
			lives = append(lives, life)
			holes = append(holes, lost...)
			drawn = append(drawn, span.Set{life}.Minus(pauses).Minus(lost)...)
		}
	}
	c := silenceJudge{
		Course:     run,
		opts:       &s.opts,
		lives:      span.Union(lives),
		holes:      span.Union(holes),
		handedOver: s.follow.handover() != nil,
	}
	silent := span.Set{span.Of(0, run.End)}.Minus(span.Union(drawn))
	for _, g := range run.Gaps {
		outage := span.Of(g.From, g.To)
		for _, quiet := range silent.Touching(outage) {
			if lost := quiet.Clip(outage); lost.Length() > frames.CountingLag {
				out = append(out, summary.Absence{Span: lost, Kind: summary.MissingGap, Cause: g.Text})
			}
		}
	}
	for _, quiet := range silent.Minus(span.Union(run.outages())) {
		if kind, why := c.judge(quiet); kind != "" {
			out = append(out, summary.Absence{Span: quiet, Kind: kind, Cause: why + run.exitWithin(quiet)})
		} else if rest, ended := c.afterTheGame(quiet); ended {
			out = append(out, rest)
		}
	}
	slices.SortStableFunc(out, func(a, b summary.Absence) int { return cmp.Compare(a.From, b.From) })
	return out
}

// exitWithin returns the words to add to a silence's cause if the game ended in it, or up to a second before it.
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
	handedOver   bool // the run began on another layer that was as likely to be the game
}

// judge returns the kind of missing time that a silence is, and its cause. The kind is empty if it does not count as missing.
func (c silenceJudge) judge(quiet span.Span) (kind summary.MissingKind, cause string) {
	isRest := c.opts.IdleOver > 0 && quiet.Length() > c.opts.IdleOver
	isLong := quiet.Length() > frames.PauseLimit

	if beforeFirstFrame := len(c.lives) == 0 || quiet.To <= c.lives[0].From; beforeFirstFrame {
		// It is normal to start measuring before the game, but not to wait for most of the run.
		waitedTooLong := !isRest && quiet.Length() > c.End/2
		if waitedTooLong || c.handedOver {
			return summary.MissingWait, "the layer had not begun to draw"
		}
		return "", ""
	}

	if inHole := len(c.holes.Touching(quiet)) > 0; inHole {
		if !c.opts.Source.Traits().Live {
			return summary.MissingGap, "timestamps were missed"
		}
		if quiet.Length() > frames.CountingLag && !isLong {
			return summary.MissingUncounted, "the phone did not count the frames"
		}
	}

	afterLastFrame := quiet.From >= c.lives[len(c.lives)-1].To
	switch {
	case isRest, !isLong, afterLastFrame && c.Finished:
		return "", ""
	case afterLastFrame:
		return summary.MissingPause, "the layer stopped drawing"
	case len(c.lives.Touching(quiet)) == 0:
		return summary.MissingPause, "no frame came between two surfaces"
	default:
		return summary.MissingPause, "the layer drew nothing"
	}
}

// afterTheGame is the part of a silence that follows the game's end. In a run of a given duration it is missing, however short it is.
func (c silenceJudge) afterTheGame(quiet span.Span) (_ summary.Absence, ended bool) {
	const rounding = time.Millisecond // of an exit's time
	lastsToTheEnd := c.Silent && quiet.To >= c.End
	if !lastsToTheEnd || c.opts.Duration == 0 || c.Finished {
		return summary.Absence{}, false
	}
	for _, e := range c.Exits {
		at := units.FromSeconds(e.AtS)
		// A game that is not responding (ANR) has not ended.
		if e.Reason != sample.ANR && at >= quiet.From-rounding && at < quiet.To {
			rest := span.Of(max(at, quiet.From), quiet.To)
			return summary.Absence{Span: rest, Kind: summary.MissingEnded, Cause: "the game " + e.Reason.Phrase()}, true
		}
	}
	return summary.Absence{}, false
}

// Marks are the followed layer's pauses, and its gaps that no outage explains.
func (s *Set) Marks(absences []summary.Absence, run Course) (marks []timeline.Mark) {
	explained := run.outages()
	for _, a := range absences {
		switch a.Kind {
		case summary.MissingPause:
			marks = append(marks, timeline.Mark{Kind: timeline.MarkPause, From: a.From, To: a.To, Text: "pause"})
		case summary.MissingUncounted:
			marks = append(marks, timeline.Mark{Kind: timeline.MarkGap, From: a.From, To: a.To, Text: a.Cause})
			explained = append(explained, a.Span)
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

// Rests sums up the times in which the layer had nothing to draw. It is nil unless the user asked for them, or a trace has some.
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

// RestTimes says when the rests were, as far as timestamps tell.
func (s *Set) RestTimes() span.Set {
	var all []span.Span
	for _, sf := range s.followed() {
		all = append(all, sf.byTimestamps.rested...)
	}
	return span.Union(all)
}

// StoppedBy returns the time of the followed layer's last frame, if that came shortly before the game's end at the given time.
// silent says that the layer is known to have drawn nothing after the last poll.
func (s *Set) StoppedBy(at time.Duration, silent bool) (last time.Duration, found bool) {
	// Android takes up to this long to notice that a game has ended.
	const noticeDelay = 2500 * time.Millisecond
	earliest := at - noticeDelay
	latest := at + 2*frames.CountingLag
	if !silent { // A surface whose frames reach up to the last poll may still be drawing.
		latest = min(latest, s.previousPoll-frames.CountingLag)
	}
	for _, sf := range s.followed() {
		life, known := sf.life()
		if known && life.To > earliest && life.To < latest {
			last = max(last, life.To)
			found = true
		}
	}
	return last, found
}

// OpenFrame is the time since the last frame, if that is long enough for a freeze and the game has not ended meanwhile.
// It reaches only to when the last poll was asked for, so a slow reply adds nothing.
func (s *Set) OpenFrame(run Course) *summary.Interval {
	sf := s.follow.layer().newest()
	if !sf.ledger.started || run.Finished {
		return nil
	}
	open := span.Of(max(sf.lastFrameEnd(), 0), s.previousPoll)
	for _, e := range run.Exits {
		// A game that is not responding (ANR) still hangs.
		endsTheHang := e.Reason != sample.ANR
		if at := units.FromSeconds(e.AtS); endsTheHang && at > open.From-time.Second {
			open.To = min(open.To, at)
		}
	}
	isFrozen := open.Length() > frames.FrozenLimit+frames.CountingLag
	isRest := s.opts.IdleOver > 0 && open.Length() > s.opts.IdleOver
	if !isFrozen || isRest {
		return nil
	}
	return new(summary.IntervalOf(open))
}

// lastFrameEnd is the last frame's timestamp. If the polls saw later frames, it is the latest that those can have ended.
func (s *surface) lastFrameEnd() time.Duration {
	end, seen := s.history.ExactEnd()
	if seen && end > s.ledger.reached-frames.CountingLag {
		return end
	}
	return s.ledger.reached + s.ledger.slack
}
