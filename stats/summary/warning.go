package summary

import (
	"fmt"
	"time"

	"frametop/stats/frames"
	"frametop/stats/maybe"
	"frametop/stats/words"
)

// WarningKind says what a reader must know before trusting the figures.
type WarningKind int

// The kinds of Warning. Those from Unbounded on follow from the figures alone.
const (
	Said         WarningKind = iota // a source's own Text, Count times
	Uncounted                       // X seconds
	StallsOnDrop                    // the same, on a version of Android that is known for it
	WarmingUp
	RateAssumed
	HandedOver   // At a time, from Layer to Other
	Outdrawn     // by the Other layer, which names no app
	Outlasted    // Layer stopped At a time, and Other drew on
	Estimated    // from a saved summary, where the view needs the frames
	Unbounded    // Count frames
	TimedByPolls // Count frames
	LowCoverage  // X percent
	LongFrameLost
	CountsDiffer // X by timestamps, Y by timestats
	RatesDiffer  // likewise
	fewFrames    // Count
)

// Warning has the fields that its kind names. A file keeps only its sentence.
type Warning struct {
	Kind               WarningKind
	Text, Layer, Other string
	Count              int
	X, Y               float64
	At                 time.Duration
}

// OfFigures reports whether it is one of the Caveats.
func (w Warning) OfFigures() bool { return w.Kind >= Unbounded }

func (w Warning) String() string {
	if w.Text != "" {
		return w.given()
	}
	const uncounted = "The frames that timestats counted leave %.1f s unaccounted for, which count as missing."
	switch n := words.Plural(w.Count, "frame"); w.Kind {
	case Uncounted:
		return fmt.Sprintf(uncounted, w.X)
	case StallsOnDrop:
		return fmt.Sprintf(uncounted+" This Android version can stop counting for 64 frames after a dropped buffer.", w.X)
	case WarmingUp:
		return "The warm-up is not over, so these figures are of the warm-up itself."
	case RateAssumed:
		return "Some frames came with no refresh rate; 60 Hz is assumed for them, unless most are faster than that."
	case HandedOver:
		return fmt.Sprintf("The followed layer changed at %s, from %s to %s. The figures are of the second alone.",
			words.Clock(w.At), w.Layer, w.Other)
	case Outdrawn:
		return w.Other + " drew more frames than the followed layer, and may be the game: it names no app."
	case Outlasted:
		return fmt.Sprintf("%s stopped drawing at %s, and %s drew after it. The figures are of the first alone.",
			w.Layer, words.Clock(w.At), w.Other)
	case Estimated:
		return "This verdict is an estimate from a saved summary, which has histograms and only the longest hitches. " +
			"It may miss trouble, or tell it otherwise; the run's recording gives it exactly."
	case Unbounded:
		return "The last bucket has no upper end: timestats counts its " + n + " as 1 s each, so the true average may be lower."
	case TimedByPolls:
		return "The last bucket has no upper end, so the length of its " + n + " comes from the polls, and may be too long by up to one poll."
	case LowCoverage:
		return fmt.Sprintf("Timestamps cover %.1f%% of the frames that timestats counted, so the figures come from timestats.", w.X)
	case LongFrameLost:
		return "Timestamps missed a hitch that timestats counted, so the figures come from timestats."
	case CountsDiffer:
		return fmt.Sprintf("The two sources disagree: %.0f frames from timestamps, %.0f from timestats.", w.X, w.Y)
	case RatesDiffer:
		return fmt.Sprintf("The two sources disagree: %.1f FPS from timestamps, %.1f from timestats.", w.X, w.Y)
	case fewFrames:
		return fmt.Sprintf("Too few frames (%d) for some percentiles: P90 needs 10, P99 and the 1%% low 100.", w.Count)
	case Said:
	}
	return ""
}

// given is the sentence of a source or of a file.
func (w Warning) given() string {
	if w.Count > 1 {
		return fmt.Sprintf("%s (%d times)", w.Text, w.Count)
	}
	return w.Text
}

// MarshalText writes the sentence.
func (w Warning) MarshalText() ([]byte, error) { return []byte(w.String()), nil }

// UnmarshalText keeps a saved sentence as it is.
func (w *Warning) UnmarshalText(text []byte) error {
	*w = Warning{Text: string(text)}
	return nil
}

// Caveats are the warnings that follow from the figures.
func (s *Summary) Caveats() (out []Warning) {
	m, basis := s.Best()
	if t := s.Timestats; basis == frames.Timestats {
		unbounded := maybe.Value(t.UnboundedFrames)
		if unbounded > 0 {
			out = append(out, Warning{Kind: Unbounded, Count: unbounded})
		}
		if timed := t.Histogram[frames.OpenBucket] - unbounded; timed > 0 {
			out = append(out, Warning{Kind: TimedByPolls, Count: timed})
		}
	}
	out = append(out, s.Disagreement()...)
	if m != nil && m.P99Ms == nil {
		out = append(out, Warning{Kind: fewFrames, Count: m.Frames})
	}
	return out
}

// Disagreement says how the two sources differ, if there are two and they do.
func (s *Summary) Disagreement() []Warning {
	t, e := s.Timestats, s.Exact
	if t == nil || e == nil || e.Coverage == nil {
		return nil
	}
	// The sources are read one after the other, so they differ by a moment's frames at each end.
	const readSkew = 100 * time.Millisecond
	spare := t.Frames/100 + int(e.AvgFPS*readSkew.Seconds()) + 2
	switch r := t.AvgFPSRange; {
	case *e.Coverage < frames.MinCoverage:
		return []Warning{{Kind: LowCoverage, X: 100 * *e.Coverage}}
	case s.ExactLacksLongFrame():
		return []Warning{{Kind: LongFrameLost}}
	case e.Frames > t.Frames+spare:
		return []Warning{{Kind: CountsDiffer, X: float64(e.Frames), Y: float64(t.Frames)}}
	case r != nil && (e.AvgFPS < 0.99*r[0] || e.AvgFPS > 1.01*r[1]):
		return []Warning{{Kind: RatesDiffer, X: e.AvgFPS, Y: t.AvgFPS}}
	}
	return nil
}
