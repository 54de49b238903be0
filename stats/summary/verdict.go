package summary

import (
	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/maybe"
)

// Verdict tells a run as the episodes that cost the player most. The package verdict makes it.
type Verdict struct {
	Grade    Grade     `json:"grade"`
	Headline string    `json:"headline"`
	Episodes []Episode `json:"episodes"`
	// TargetFPS is the rate that the play was judged against. These three are nil in a verdict that an earlier release saved.
	TargetFPS  *float64    `json:"target_fps"`
	TargetFrom *TargetFrom `json:"target_from"`
	LeftOut    []LeftOut   `json:"left_out"`
}

// TargetFrom says where a verdict's target comes from.
type TargetFrom string

// The sources of a target.
const (
	FromFlag TargetFrom = "flag" // also a budget, or a key
	FromVote TargetFrom = "vote"
	Assumed  TargetFrom = "assumed"
)

// LeftOut is a time that is not play, and so has no part in the verdict.
type LeftOut struct {
	Kind LeftOutKind `json:"kind"`
	Name string      `json:"name"` // of the scene, of the activity in front, or as the user wrote it
	Period
}

// LeftOutKind says why a time is not play.
type LeftOutKind string

// The kinds of LeftOut.
const (
	Load    LeftOutKind = "load"
	Away    LeftOutKind = "away" // another activity was in front
	Ignored LeftOutKind = "ignored"
)

// VerdictTarget is the rate that the verdict goes by. Unlike Aim, which the figures go by, it may be a guess.
func (s *Summary) VerdictTarget() float64 {
	if fps := maybe.Value(maybe.Value(s.Verdict).TargetFPS); fps > 0 && frames.CheckTarget(fps) == nil {
		return fps
	}
	return s.Aim()
}

// TargetIsAssumed reports whether VerdictTarget is a guess.
func (s *Summary) TargetIsAssumed() bool {
	return maybe.Value(maybe.Value(s.Verdict).TargetFrom) == Assumed
}

// LeftOut is the time that the verdict does not take for play, in order.
func (s *Summary) LeftOut() []LeftOut { return maybe.Value(s.Verdict).LeftOut }

// SlowInPlay are the slow stretches that the verdict counts: those of the play that are slow against its target.
func (s *Summary) SlowInPlay() []cause.SlowStretch {
	notPlay := span.Union(coll.Map(s.LeftOut(), func(l LeftOut) span.Span { return l.Span() }))
	target := s.VerdictTarget()
	return coll.Without(s.SlowStretches, func(stretch cause.SlowStretch) bool {
		isTheCap := target < s.Aim() && !frames.FallsShort(stretch.AvgFPS, target)
		return isTheCap || notPlay.Holds(stretch.Span())
	})
}

// Grade is a verdict at a glance.
type Grade string

// The grades.
const (
	Good       Grade = "good"
	MostlyGood Grade = "mostly-good"
	NeedsWork  Grade = "needs-work"
	NoGrade    Grade = "none" // too little was seen
)

// EpisodeKind says what an Episode is.
type EpisodeKind string

// The kinds of Episode. docs/metrics.md defines them.
const (
	ExitEpisode    EpisodeKind = "exit"
	MissingEpisode EpisodeKind = "missing"
	FreezeEpisode  EpisodeKind = "freeze"
	SlowEpisode    EpisodeKind = "slow"
	HitchesEpisode EpisodeKind = "hitches"
	UnevenEpisode  EpisodeKind = "uneven"
	LeakEpisode    EpisodeKind = "leak"
)

// Episode is one thing that went wrong, however often.
type Episode struct {
	Kind      EpisodeKind  `json:"kind"`
	StartS    *float64     `json:"start_s"`
	DurationS *float64     `json:"duration_s"`
	Segment   *string      `json:"segment"`
	Count     int          `json:"count"`
	LostS     *float64     `json:"lost_s"`
	Cause     *cause.Cause `json:"cause"`
	Thread    *string      `json:"thread"`
	Throttled bool         `json:"throttled"`
	Text      string       `json:"text"`
	Brief     string       `json:"brief"` // a few words, for the screen and for a trace viewer
}
