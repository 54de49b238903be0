package cause

import (
	"fmt"

	"frametop/stats/maybe"
	"frametop/stats/words"
)

// SlowStretch is a time in which the game was too slow for one reason, as a summary has it. StretchFinding.SlowStretch makes one.
type SlowStretch struct {
	StartS    float64 `json:"start_s"`
	DurationS float64 `json:"duration_s"`
	AvgFPS    float64 `json:"avg_fps"`
	Segment   *string `json:"segment"`
	Bound     Cause   `json:"bound"`
	Thread    *string `json:"thread"`
	Throttled bool    `json:"throttled"`
	MayBeHeat bool    `json:"may_be_heat" with:"may_be_heat"` // the phone was warm, and hid the clock limit that would tell
	Evidence  string  `json:"evidence"`
	// DisplayHz is set if the display is the limit.
	DisplayHz *float64 `json:"display_hz"`
	// LowClockPercent is set if the thread has no time to spare at a clock that stays well under its limit.
	LowClockPercent *float64 `json:"low_clock_percent"`
	// IsCap says that the verdict takes the stretch for a lower cap, which loses no time. Only Summary.SlowAndCapped sets it.
	IsCap bool `json:"-"`
}

// LostS is about how much longer the stretch's frames took than they would have at a target.
func (s SlowStretch) LostS(targetFPS float64) float64 {
	if s.IsCap {
		return 0
	}
	return s.DurationS * max(1-s.AvgFPS/targetFPS, 0)
}

// Part is where the time went. A cap and the display blame nothing.
func (s SlowStretch) Part() Part {
	if s.IsCap {
		return Nowhere
	}
	return s.Bound.Account(nil).Part
}

// Advice is empty unless a cause was found.
func (s SlowStretch) Advice() string {
	if s.DisplayHz != nil {
		return "Look for a battery saver, or a setting that limits the refresh rate."
	}
	if s.Throttled {
		return "Lower the sustained load or cap the frame rate."
	}
	if s.LowClockPercent != nil {
		return "Look for a battery saver, or a game mode that holds the clock down."
	}
	return s.Bound.Account(s.Thread).Advice
}

// Why gives the cause with its evidence.
func (s SlowStretch) Why() string {
	account := s.Bound.Account(nil)
	if s.IsCap && s.DisplayHz != nil {
		return fmt.Sprintf("The display runs at %.0f Hz, and the game draws at every refresh.", *s.DisplayHz)
	}
	if s.IsCap {
		return "A steady rate with room to spare looks like a cap, and loses no time."
	}
	if s.Evidence == "" {
		return account.Title + "."
	}
	if s.DisplayHz != nil {
		return words.Capital(s.Evidence)
	}
	if s.Bound == Unknown {
		return account.Title + ": " + s.Evidence
	}
	return account.Heading + ": " + s.Evidence
}

// Gist is like Why, but for a cause that is unknown it gives only what was seen. That may be nothing.
func (s SlowStretch) Gist() string {
	switch {
	case s.Bound != Unknown || s.IsCap:
		return s.Why()
	case s.Evidence != "":
		return "Seen: " + s.Evidence
	}
	return ""
}

// Brief is the cause in a word or two.
func (s SlowStretch) Brief() string {
	if s.DisplayHz != nil {
		return fmt.Sprintf("display at %.0f Hz", *s.DisplayHz)
	}
	if s.IsCap {
		return "a cap?"
	}
	var text string
	switch s.Bound {
	case CPU:
		text = maybe.Value(s.Thread)
	case Unknown:
		text = "cause not known"
	default:
		text = s.Bound.Account(nil).Label
	}
	if s.Throttled {
		text += ", throttled"
	}
	return text
}

// Labels are names for the cause, longest first. A chart takes the first that fits.
func (s SlowStretch) Labels() []string {
	if s.DisplayHz != nil {
		return []string{s.Brief(), "display"}
	}
	if s.IsCap {
		return []string{s.Brief(), "cap?"}
	}
	account := s.Bound.Account(nil)
	full := account.Label
	if s.Thread != nil {
		full += " " + *s.Thread
	}
	if s.Throttled {
		return []string{full + ", throttled", account.Label + ", throttled", account.Label + ", hot", account.Short}
	}
	return []string{full, account.Short}
}
