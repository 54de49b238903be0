package summary

import (
	"cmp"
	"fmt"
	"slices"

	"frametop/stats/internal/span"
	"frametop/stats/units"
	"frametop/stats/words"
)

// Interval is a part of the run.
type Interval struct {
	StartS    float64 `json:"start_s"`
	DurationS float64 `json:"duration_s"`
}

// IntervalOf rounds a span for a summary.
func IntervalOf(s span.Span) Interval {
	return Interval{units.Seconds(max(s.From, 0)), units.Seconds(s.Length())}
}

// Gap is a time in which frames may have been missed.
type Gap struct {
	Interval
	Cause string `json:"cause"`
}

// Span undoes IntervalOf.
func (p Interval) Span() span.Span {
	return span.Of(units.FromMillis(1000*p.StartS), units.FromMillis(1000*(p.StartS+p.DurationS)))
}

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
	MissingEnded     MissingKind = "ended"     // the game had ended, for less long than a pause
)

// Missing is a part of the time asked for that has no counted frames.
type Missing struct {
	Interval
	Kind  MissingKind `json:"kind"`
	Cause string      `json:"cause"`
}

// Rests are the intervals that were left out for being longer than Options.IdleOver, or since a trace shows that the app sat idle.
type Rests struct {
	OverMs  float64 `json:"over_ms"`
	Count   int     `json:"count"`
	Seconds float64 `json:"seconds"`
}

// Absence is a Missing on the session's clock.
type Absence struct {
	span.Span
	Kind  MissingKind
	Cause string
}

// MissingS sums the missing time of some kinds, or of all if none is given.
func MissingS(all []Missing, kinds ...MissingKind) (seconds float64) {
	for _, m := range all {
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
	return fmt.Sprintf("for %.1f s from %s, %s", m.DurationS, words.At(m.StartS), m.Cause)
}
