// Package trace turns a Perfetto trace's frames into samples for a session, and finds the causes of its hitches.
//
// FrameTimeline is Android's record of frames in a trace. It has a display frame for each time that the screen changed,
// and a surface frame for each frame that an app drew. A game that draws into a SurfaceView has no surface frames.
//
// The rules for a hitch begin in analysis.findCause. They go by the scheduler's events, by slices and by samples of call stacks.
package trace

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"frametop/stats/maybe"
	"frametop/stats/result"
	"frametop/stats/sample"
)

// Trace is the FrameTimeline of a Perfetto trace.
type Trace struct {
	Display   []Frame
	Layers    []Layer
	Processes map[string]int32 // pid by name; empty without a process list
	Warnings  []string
	Failures  []string // what keeps the trace's figures from passing a check
	// Package is the app that the flight recorder saved the trace for. It is empty in any other trace.
	Package string
	// Started and Phone are known to whoever captured the trace. The file does not hold them.
	Started time.Time
	Phone   sample.Phone
	Capture Capture

	// Began and Ended are on the frames' clock, and 0 if the trace does not say.
	Began, Ended time.Duration
	RunBegan     time.Duration // of the live run beside it, or 0
	// Holes are where Perfetto lost frames, in order.
	Holes []Hole
	// Overwritten says that a buffer has lost its oldest data, so that slices and the scheduler's events may begin late.
	Overwritten bool
	Threads     map[int32]string // names by id; reading slices may add to them
	Owners      map[int32]int32  // each thread's process, as far as the trace lists it
	// Scheduled says that the trace has the scheduler's events. Reading slices finds that out.
	Scheduled bool
	// ToBoot converts a time on the phone's monotonic clock to the frames' clock.
	ToBoot  func(monotonic time.Duration) time.Duration
	Beside  *Live    // nil unless frametop measured while it traced
	Sampler *Sampler // nil if call stacks were not asked for
}

// Capture is how a trace was taken.
type Capture struct {
	Asked  time.Duration // how long it was to last, if that is known and fixed
	CutOff bool          // it ended before that
	// Measured says that a live run has figures of its own, so that the display's frames need not stand in for an app that is not shown.
	Measured bool
	// Trigger is the length of the frame that stopped the trace, as --until-over asks, or 0.
	// TriggerAgo is about how long before the trace's end that frame came.
	Trigger, TriggerAgo time.Duration
}

// Hole is a time whose frames are not in the trace.
type Hole struct{ From, To time.Duration }

// Layer is one layer's surface frames.
type Layer struct {
	Name   string
	PID    int32
	Frames []Frame
}

// Frame is an actual display or surface frame. A display frame ends when it is presented,
// a surface frame when the app is done with it.
type Frame struct {
	Start, End time.Duration // End is 0 if the trace ends first
	// Due is when a surface frame was meant to start, or 0. A blocked thread starts it late.
	Due     time.Duration
	Token   int64 // of the display frame
	Jank    JankMask
	Present PresentType
	Expired bool // it was so late that Android had forgotten when it was due
}

// requested is when the app asked for a surface frame.
func (f *Frame) requested() time.Duration { return min(f.Start, cmp.Or(f.Due, f.Start)) }

// ended is false for a frame that the trace cut off.
func (f *Frame) ended() bool { return f.End > f.Start }

// Reader makes further passes over a trace's file.
type Reader struct {
	Slices   func(pid int32, into *SliceTree) error
	Schedule func(into *Schedule) error
}

// Report summarises the trace for the layer that opts choose. It reorders t.Display.
func (t *Trace) Report(opts sample.Options, read Reader) (result.Summarized, error) {
	slices.SortFunc(t.Display, func(a, b Frame) int { return cmp.Compare(a.Token, b.Token) })
	displayTimes := presentTimes(t.Display)
	if len(displayTimes) == 0 {
		return result.Summarized{}, errors.New("the trace has no FrameTimeline frames: either nothing drew, " +
			"or it was recorded without the data source android.surfaceflinger.frametimeline, which takes Android 12 or later")
	}
	if t.Sampler != nil && t.Sampler.Read == nil { // the caller wants only slices
		t.Sampler = nil
	}
	if opts.Filter == (sample.Filter{}) {
		opts.Filter.Package = t.Package
	}
	layers := t.layerList()
	chosen, err := t.choose(opts.Filter, layers)
	if err != nil {
		return result.Summarized{Layers: layers}, err
	}
	for i := range layers {
		layers[i].Followed = chosen != nil && layers[i].Name == chosen.Name
	}

	pkg := opts.Filter.Package
	a := analysis{Trace: t, layer: t.follow(chosen, displayTimes), read: read, pkg: pkg, pids: t.gameProcesses(chosen, pkg)}
	if err := a.checkWhoDraws(opts.Filter); err != nil {
		return result.Summarized{}, err
	}
	played, err := a.play(opts)
	if err != nil {
		return result.Summarized{}, err
	}
	ranked, err := a.findCauses(played)
	if err != nil {
		return result.Summarized{}, err
	}

	run, _ := played.Run() // a trace of a single frame has no frame time, but still has the display's figures
	run.Source = opts.Source
	if !a.appNotShown {
		run.Layer.Package = cmp.Or(run.Layer.Package, maybe.Of(pkg))
	}
	run.Layers = layers
	counters := &run.Counters
	counters.Display = displayFigures(displayTimes)
	ranked.addTo(counters)
	counters.Causes.JankTypes = countJankTypes(a.layer.frames)
	counters.Causes.JankNote = a.layer.jankNote(new(run.Whole(result.AtAGlance).Summary))
	counters.Causes.NotMeasured.Blame = ""
	return run.Whole(result.Everything), nil
}
