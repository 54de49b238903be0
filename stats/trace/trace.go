// Package trace turns a Perfetto trace's frames into samples for a session, and lays blame from its slices and call stacks.
package trace

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"frametop/stats/layer"
	"frametop/stats/maybe"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/stats/session"
	"frametop/stats/summary"
)

// Trace is the FrameTimeline of a Perfetto trace.
type Trace struct {
	Display   []Frame
	Layers    []Layer
	Processes map[string]int32 // pid by name; empty without a process list
	Warnings  []string
	Failures  []string // what keeps its figures from passing a check
	// Started and Phone are known to whoever captured the trace. It does not hold them.
	Started time.Time
	Phone   sample.Phone
	Capture Capture

	// Began and Ended are on the frames' clock, and 0 if the trace does not say.
	Began, Ended time.Duration
	RunBegan     time.Duration // of the live run beside it, or 0
	// Holes are where Perfetto lost frames, in order.
	Holes   []Hole
	Threads map[int32]string // names by id; reading slices may add to them
	Owners  map[int32]int32  // each thread's process, as far as the trace lists it
	// Scheduled says that it has the scheduler's events. Reading slices finds that out.
	Scheduled bool
	ToBoot    func(monotonic time.Duration) time.Duration
	Beside    *Live    // nil unless frametop measured while it traced
	Sampler   *Sampler // nil if call stacks were not asked for
}

// Capture is how a trace was taken.
type Capture struct {
	Asked  time.Duration // how long it was to last, if that is known and fixed
	CutOff bool          // the user ended it before that
	// Trigger is the frame that stopped a watchdog, and TriggerAgo how long before the trace's end it came, roughly.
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

// Reader makes further passes over a trace's file.
type Reader struct {
	Slices   func(pid int32, into *Stacks) error
	Schedule func(into *Schedule) error
}

// Report summarises the trace for the layer that opts choose. It reorders t.Display.
func (t *Trace) Report(opts sample.Options, read Reader) (result.Summarized, error) {
	slices.SortFunc(t.Display, func(a, b Frame) int { return cmp.Compare(a.Token, b.Token) })
	ends := make([]time.Duration, 0, len(t.Display))
	for _, f := range t.Display {
		if f.End > f.Start {
			ends = append(ends, f.End)
		}
	}
	ends = distinct(ends)
	if len(ends) == 0 {
		return result.Summarized{}, errors.New("the trace has no FrameTimeline frames: it takes Android 12 or later " +
			"and the data source android.surfaceflinger.frametimeline")
	}
	if t.Sampler != nil && t.Sampler.Read == nil { // the caller wants only slices
		t.Sampler = nil
	}
	source := opts.Source
	opts.Source = sample.FromTrace // also for a simulated one, which was not polled
	layers := t.layerList()
	chosen, err := t.choose(opts.Filter, layers)
	if err != nil {
		return result.Summarized{Summary: summary.Summary{Layers: layers}}, err
	}

	blame := blamer{Trace: t, shown: t.shown(chosen, ends), read: read, pids: t.gameProcesses(chosen, opts.Filter.Package), pkg: opts.Filter.Package}
	played, err := blame.play(opts)
	if err != nil {
		return result.Summarized{}, err
	}
	shown := blame.shown
	causes, err := blame.explain(played)
	if err != nil {
		return result.Summarized{}, err
	}
	run, _ := played.Run() // a trace of a single frame still has the display's figures
	run.Source = source
	run.Layer.Package = cmp.Or(run.Layer.Package, maybe.Of(opts.Filter.Package))
	for i := range layers {
		layers[i].Followed = chosen != nil && layers[i].Name == chosen.Name
	}
	run.Layers = layers
	counters := &run.Counters
	counters.Display = displayFigures(ends)
	causes.addTo(counters)
	counters.Causes.JankTypes = countJankTypes(shown.frames)
	counters.Causes.JankNote = shown.jankNote(new(run.Whole(result.AtAGlance).Summary))
	counters.Causes.NotMeasured.Blame = ""
	return run.Whole(result.Everything), nil
}

// gameProcesses are those whose slices and samples count.
func (t *Trace) gameProcesses(chosen *Layer, pkg string) []int32 {
	switch {
	case chosen != nil && chosen.PID != 0:
		return []int32{chosen.PID}
	case pkg != "" || t.Sampler == nil:
		return t.processesOf(pkg)
	}
	// Sampling that was scoped to one app shows which is meant.
	apps, named := map[string]bool{}, 0
	for name, pid := range t.Processes {
		if slices.Contains(t.Sampler.Processes, pid) {
			app, _, _ := strings.Cut(name, ":")
			apps[app], named = true, named+1
		}
	}
	if n := len(t.Sampler.Processes); n == 1 || len(apps) == 1 && named >= n && n <= maxProcesses {
		return t.Sampler.Processes
	}
	return nil
}

// maxProcesses bounds the passes over a trace, which take one for each of the app's processes.
const maxProcesses = 8

// processesOf includes an app's children: an engine may run in one.
func (t *Trace) processesOf(pkg string) (pids []int32) {
	for _, name := range slices.Sorted(maps.Keys(t.Processes)) {
		if pkg != "" && sample.OwnsProcess(pkg, name) && len(pids) < maxProcesses {
			pids = append(pids, t.Processes[name])
		}
	}
	return pids
}

func (t *Trace) layerList() []summary.LayerInfo {
	out := []summary.LayerInfo{}
	for _, l := range t.Layers {
		id := sample.Identify(l.Name)
		out = append(out, summary.LayerInfo{Name: l.Name, Package: maybe.Of(id.Package), Kind: id.Kind, Frames: len(l.Frames)})
	}
	layer.Sort(out)
	return out
}

// choose returns nil where the display's frames have to stand in for the app's.
func (t *Trace) choose(f sample.Filter, likeliestFirst []summary.LayerInfo) (*Layer, error) {
	i := slices.IndexFunc(likeliestFirst, func(l summary.LayerInfo) bool { return f.Matches(sample.Identify(l.Name)) })
	running := len(t.processesOf(f.Package)) > 0
	switch {
	case f.Layer == "" && t.mostlyUnexplained():
		return nil, nil
	case i >= 0:
		return &t.Layers[slices.IndexFunc(t.Layers, func(l Layer) bool { return l.Name == likeliestFirst[i].Name })], nil
	case f.Layer == "" && (f.Package == "" || running || len(t.Layers) == 0):
		return nil, nil
	}
	return nil, &session.NoFramesError{Filter: f, Layers: likeliestFirst}
}

func (t *Trace) displayFrame(token int64) (int, bool) {
	return slices.BinarySearchFunc(t.Display, token, func(f Frame, token int64) int { return cmp.Compare(f.Token, token) })
}

// mostlyUnexplained reports whether most display frames show no surface frame. Something draws
// without a timeline then, and that is how a SurfaceView game looks.
func (t *Trace) mostlyUnexplained() bool {
	const enough = 30
	explained := make([]bool, len(t.Display))
	for _, l := range t.Layers {
		for _, f := range l.Frames {
			if i, ok := t.displayFrame(f.Token); ok {
				explained[i] = true
			}
		}
	}
	tokens, unexplained := 0, 0
	for i, f := range t.Display {
		if i > 0 && f.Token == t.Display[i-1].Token {
			continue
		}
		tokens++
		if !explained[i] {
			unexplained++
		}
	}
	return unexplained >= enough && 3*unexplained > 2*tokens
}
