package summary

import (
	"fmt"
	"slices"
	"strings"

	"frametop/stats/maybe"
)

// Excerpt says which part of its run a summary is of. Its times still count from the run's start.
type Excerpt struct {
	Segment *string  `json:"segment"`
	FromS   *float64 `json:"from_s"`
	ToS     *float64 `json:"to_s"`
	// Ignored names the scenes that were left out.
	Ignored []string `json:"ignored,omitempty"`
}

// Picks reports whether it is one scene or one window of time, and not just the run without some scenes.
func (e Excerpt) Picks() bool { return e.Segment != nil || e.FromS != nil || e.ToS != nil }

// PicksLike reports whether both are of the same scene and window, whatever they ignore.
func (e Excerpt) PicksLike(other Excerpt) bool {
	sameWindow := maybe.Value(e.FromS) == maybe.Value(other.FromS) && maybe.Value(e.ToS) == maybe.Value(other.ToS)
	return sameWindow && maybe.Value(e.Segment) == maybe.Value(other.Segment)
}

// Equal reports whether both are of the same part.
func (e Excerpt) Equal(other Excerpt) bool {
	return e.PicksLike(other) && slices.Equal(e.Ignored, other.Ignored)
}

func (e Excerpt) String() string {
	var parts []string
	if e.Segment != nil {
		parts = append(parts, `"`+*e.Segment+`"`)
	}
	if e.FromS != nil {
		parts = append(parts, fmt.Sprintf("from %g s", *e.FromS))
	}
	if e.ToS != nil {
		parts = append(parts, fmt.Sprintf("to %g s", *e.ToS))
	}
	if len(e.Ignored) > 0 {
		parts = append(parts, `without "`+strings.Join(e.Ignored, `", "`)+`"`)
	}
	return strings.Join(parts, " ")
}
