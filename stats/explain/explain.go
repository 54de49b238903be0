// Package explain says why frames were slow, from the threads, the GPU and the clocks at the time.
// A wrong cause is worse than none, so each rule leaves room for "unknown". docs/causes.md gives the reasoning.
//
// The rules for a hitch are listed in hitchRules. Those for a slow stretch are the cases of Inputs.findBound.
// A rule returns data, and package cause words it.
//
// Means and estimates from rates are float64s in ms, and have names that end in Ms.
package explain

import (
	"math"
	"time"

	"frametop/stats/internal/span"
	"frametop/stats/sample"
	"frametop/stats/series"
	"frametop/stats/units"
)

// Inputs are all that the rules go by.
type Inputs struct {
	Log       Log
	Readings  *series.Store
	TargetFPS float64
	// Frames sums up the frames that end between two times.
	Frames func(from, to time.Duration) FrameSum
	// Refreshes counts the frames between two times by their length.
	Refreshes func(from, to time.Duration) RefreshCounts
	// SceneStart is when the scene of a time began.
	SceneStart func(at time.Duration) time.Duration
	// LongFrames returns the frames with timestamps between two times that are longer than a limit. Their Pace is not set.
	LongFrames func(from, to, over time.Duration) []LongFrame
	// NextFrame is a time no later than the first frame after another time.
	NextFrame func(after time.Duration) time.Duration
	// Fences is of the polls that overlap a time and have a frame of at least that length. It is nil without any.
	Fences func(from, to, withFrameOf time.Duration) *Fences
}

// FrameSum sums up the frames that end within a time. A poll counts by its share of that time, so the counts have fractions.
type FrameSum struct {
	Count, Ms       float64
	Spikes, SpikeMs float64       // of the spikes among them
	UsualMs         float64       // the mean without the spikes
	Period          time.Duration // of the display
}

// FewestForRate is the number of frames in a second below which they are a freeze, and no frame rate.
const FewestForRate = 3

func (f FrameSum) fps() float64      { return 1000 * f.Count / f.Ms }
func (f FrameSum) usualFPS() float64 { return 1000 / f.UsualMs }

// Fences says how long after being queued the GPU had finished frames. Timestats calls that post2acquire.
type Fences struct{ MeanMs, WorstMs float64 }

// LongFrame is a frame that may be a hitch. Pace and Handoff are filled in for those that are explained.
type LongFrame struct {
	span.Span      // of the frame, or of its poll
	Polled    bool // it has no timestamp, so only its poll is known
	Length    time.Duration
	// Period is the display's true refresh period, and StatedPeriod what the phone says that it is.
	Period, StatedPeriod time.Duration
	Pace                 time.Duration   // of the frames around it
	Handoff              *sample.Handoff // nil if it is not known when the frame was ready
}

// lateness is how much later than its pace the frame was ready.
func (f LongFrame) lateness() time.Duration {
	if h := f.Handoff; h != nil {
		return f.Length + h.Before - h.Own - f.Pace
	}
	return f.overPace()
}

// overPace is how much later than its pace the frame was shown.
func (f LongFrame) overPace() time.Duration { return f.Length - f.Pace }

// workTime is a time that holds all the work which made the frame late.
// A frame is shown some refreshes after it is ready, so that work begins before the previous frame is shown.
func (f LongFrame) workTime() span.Span {
	const (
		workAhead    = 2 // refreshes by which work on a frame may begin before the previous frame is ready
		longestQueue = 3 // refreshes from being ready to being shown
	)
	if h := f.Handoff; h != nil {
		return span.Of(f.From-h.Before-workAhead*f.Period, f.To-h.Own)
	}
	return span.Of(f.From-(longestQueue+workAhead)*f.Period, f.To)
}

// hitchLimit is the longest frame near this one that is no hitch.
func (f LongFrame) hitchLimit() time.Duration { return f.Pace + f.Period/2 }

// capped rounds an estimate of a time within the frame to whole ms, and keeps it from being longer than the frame.
func (f LongFrame) capped(ms float64) time.Duration {
	return min(units.FromMillis(math.RoundToEven(ms)), f.Length)
}

// cappedExtra is capped for a time beyond the usual, which accounts for no more than the frame was late.
func (f LongFrame) cappedExtra(ms float64) time.Duration { return min(f.capped(ms), f.overPace()) }
