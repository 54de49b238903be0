package summary

import (
	"strings"

	"frametop/stats/cause"
	"frametop/stats/frames"
	"frametop/stats/maybe"
)

// Verdict tells a run as the episodes that cost the player most. The package verdict makes it.
type Verdict struct {
	Grade    Grade     `json:"grade"`
	Headline string    `json:"headline"`
	Episodes []Episode `json:"episodes"`
	// TargetFPS is the rate that the play was judged against. These four are nil in a verdict that an earlier release saved.
	TargetFPS  *float64    `json:"target_fps"`
	TargetFrom *TargetFrom `json:"target_from"`
	LeftOut    []LeftOut   `json:"left_out"`
	LowerCaps  []LowerCap  `json:"lower_caps"`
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
	Interval
}

// LeftOutKind says why a time is not play.
type LeftOutKind string

// The kinds of LeftOut.
const (
	Load    LeftOutKind = "load"
	Away    LeftOutKind = "away" // another activity was in front
	Ignored LeftOutKind = "ignored"
)

// Labels are names for a chart, longest first.
func (l LeftOut) Labels() []string {
	switch l.Kind {
	case Load:
		return []string{l.Name, "loading", "load"}
	case Away:
		class := l.Name[strings.LastIndexAny(l.Name, "./")+1:]
		return []string{"away: " + class, "away"}
	default:
		return []string{"ignored: " + l.Name, "ignored"}
	}
}

// Doing says in a word what the game does in such a time.
func (k LeftOutKind) Doing() string {
	if k == Load {
		return "loading"
	}
	return string(k)
}

// Why says why the time is not play.
func (l LeftOut) Why() string {
	switch l.Kind {
	case Load:
		return `"` + l.Name + `" is a load, so the verdict leaves it out.`
	case Away:
		return l.Name + " was in front, so the verdict leaves this time out."
	default:
		return `"` + l.Name + `" is ignored, so the verdict leaves it out.`
	}
}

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

// Place is where the player was, as the game logs it: x with z, or with y.
type Place map[string]float64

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
	// Follows is the game's own value that the time of a slow episode's limiting part rises and falls with.
	Follows *string `json:"follows"`
	Place   Place   `json:"place"` // of the worst moment
	// Times are the longest of the times at which it happened, longest first. They are nil where that is not known.
	Times []Interval `json:"times"`
	Text  string     `json:"text"`
	Brief string     `json:"brief"` // a few words, for the screen and for a trace viewer
}
