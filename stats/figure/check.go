package figure

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"frametop/stats/maybe"
	"frametop/stats/summary"
	"frametop/stats/words"
)

// Allowances say which times without frames the user expects, by having named their figure in a condition.
// A check takes any other such time for a hang, which is one very long frame, since it cannot tell the two apart.
type Allowances struct {
	// Pauses leaves pauses out of every figure.
	Pauses bool
	// MissingTime leaves pauses out of all figures but those that find freezes: the longest frame and the frozen frames.
	MissingTime bool
	// OpenFrame leaves out the time from the last frame to the end of the run.
	OpenFrame bool
}

// Hangs are the times without frames that a check has taken for frames.
type Hangs struct {
	Pauses    int
	OpenFrame bool
}

func (h Hangs) String() string {
	switch {
	case h.Pauses == 0:
		return "the pause at the end counted as frozen"
	case h.OpenFrame:
		return words.Plural(h.Pauses, "pause") + " and the pause at the end counted as frozen"
	default:
		return words.Plural(h.Pauses, "pause") + " counted as frozen"
	}
}

// AllowedBy returns the conditions that would leave the hangs out of a check.
func (h Hangs) AllowedBy() string {
	var conditions []string
	if h.Pauses > 0 {
		conditions = append(conditions, fmt.Sprintf("pauses<=%d", h.Pauses))
	}
	if h.OpenFrame {
		conditions = append(conditions, "open_frames<=1")
	}
	return strings.Join(conditions, ",")
}

// Checked is a figure as a check must take it. The true value lies between Value and Worst, and a condition must hold for both.
type Checked struct {
	// Value is the measured figure, with any hangs counted as frames.
	Value float64
	// Worst differs from Value if the run leaves the figure uncertain. It may be infinite.
	Worst float64
	// AtLeast says that the figure is the time until some event, and that the run ended after Value seconds without it.
	AtLeast bool
	// Hangs is zero unless hangs have changed Value.
	Hangs Hangs
}

func exactly(v float64) Checked { return Checked{Value: v, Worst: v} }

func atLeast(seconds float64) Checked {
	return Checked{Value: seconds, Worst: math.Inf(1), AtLeast: true}
}

// Check returns the figure as a check must take it, and whether it was measured.
func (f *Figure) Check(s Subject, allowed Allowances) (c Checked, measured bool) {
	value := f.Of(s)
	switch {
	case value == nil && f.checkUnmeasured != nil:
		return f.checkUnmeasured(s)
	case value == nil:
		return Checked{}, false
	case f.Name == Length && s.CutShort:
		return atLeast(*value), true
	case f.worst == nil:
		return exactly(*value), true
	default:
		return f.checkFrameTimes(*value, s, allowed), true
	}
}

// checkFrameTimes allows for the two kinds of time that a figure of the frame times leaves out.
// The unknown length of unbounded frames changes only Worst. Hangs change both Value and Worst.
func (f *Figure) checkFrameTimes(value float64, s Subject, allowed Allowances) Checked {
	c := exactly(value)

	measured := noExtension(s)
	stretched, hasUnbounded := stretchUnboundedFrames(s)
	if hasUnbounded {
		c.Worst = f.worst(value, stretched)
	}

	hangs, periods := f.hangsIn(s, allowed)
	if len(periods) > 0 {
		c.Value = f.worst(c.Value, measured.followedBy(periods))
		c.Worst = f.worst(c.Worst, stretched.followedBy(periods))
	}
	if c.Value != value {
		c.Hangs = hangs
	}
	return c
}

// hangsIn returns the times without frames that count as frames in this figure.
// By default they count in every figure. Otherwise a freeze could pass a check by growing past 5 s, where it becomes a pause,
// or by lasting to the end of the run.
func (f *Figure) hangsIn(s Subject, allowed Allowances) (hangs Hangs, periods []summary.Interval) {
	pausesExcused := allowed.Pauses || allowed.MissingTime && !f.findsFreezes
	if !pausesExcused {
		hangs.Pauses = len(s.Pauses)
		periods = slices.Clip(s.Pauses)
	}
	openFrameExcused := allowed.OpenFrame || !f.findsFreezes && pausesExcused
	if s.OpenFrame != nil && !openFrameExcused {
		hangs.OpenFrame = true
		// A long hang at the end of a run is listed as a pause too, and must count once.
		if !mostlyWithinOne(*s.OpenFrame, periods) {
			periods = append(periods, *s.OpenFrame)
		}
	}
	return hangs, periods
}

// mostlyWithinOne reports whether one of the others covers over half of a period.
func mostlyWithinOne(period summary.Interval, others []summary.Interval) bool {
	whole := period.Span()
	for _, other := range others {
		if other.Span().Clip(whole).Length() > whole.Length()/2 {
			return true
		}
	}
	return false
}

// checkTimeToThrottle stands in for soak.throttled_after_s.
// That figure is null if the phone never throttled or the run is too short for a soak.
func checkTimeToThrottle(s Subject) (c Checked, measured bool) {
	if at := s.ThrottledAt(); at != nil {
		return exactly(*at), true
	}
	return atLeast(math.Round(maybe.Value(s.DurationS))), s.NeverThrottled()
}
