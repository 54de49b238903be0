package summary

import "frametop/stats/cause"

// Verdict tells a run as the episodes that cost the player most. The package verdict makes it.
type Verdict struct {
	Grade    Grade     `json:"grade"`
	Headline string    `json:"headline"`
	Episodes []Episode `json:"episodes"`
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
