package stats

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"
)

// Trace is the FrameTimeline of a Perfetto trace.
type Trace struct {
	Display   []TraceFrame
	Layers    []TraceLayer
	Processes map[string]int32 // pid by name; empty without a process list
	Warnings  []string
	// Started and Phone are known to whoever captured the trace. It does not hold them.
	Started time.Time
	Phone   Phone
}

// TraceLayer is one layer's surface frames.
type TraceLayer struct {
	Name   string
	PID    int32
	Frames []TraceFrame
}

// TraceFrame is an actual display or surface frame. A display frame ends when it is presented,
// a surface frame when the app is done with it.
type TraceFrame struct {
	Start, End time.Duration // End is 0 if the trace ends first
	Token      int64         // of the display frame
	Jank       JankMask
	Present    PresentType
}

// SliceReader feeds a process's slices to into.
type SliceReader func(pid int32, into *Stacks) error

// Report summarises the trace for the layer that opts choose. It reorders t.Display.
func (t *Trace) Report(opts Options, readSlices SliceReader) (Run, error) {
	slices.SortFunc(t.Display, func(a, b TraceFrame) int { return cmp.Compare(a.Token, b.Token) })
	ends := make([]time.Duration, 0, len(t.Display))
	for _, f := range t.Display {
		if f.End > f.Start {
			ends = append(ends, f.End)
		}
	}
	ends = distinct(ends)
	if len(ends) == 0 {
		return Run{}, errors.New("the trace has no FrameTimeline frames: it takes Android 12 or later " +
			"and the data source android.surfaceflinger.frametimeline")
	}
	source := opts.Source
	opts.Source = FromTrace // also for a simulated one, which was not polled
	layers := t.layerList()
	chosen, err := t.choose(opts.Filter, layers)
	if err != nil {
		return Run{Summary: Summary{Layers: layers}}, err
	}

	name, frames, times := "display", t.Display, []time.Duration(nil)
	notes := append(slices.Clone(t.Warnings), "A trace names no refresh rate; it is inferred from the display's frames.")
	if chosen != nil {
		name, frames, times = chosen.Name, chosen.Frames, t.presentations(chosen.Frames)
	}
	if len(times) < 2 {
		times = t.presentations(t.Display)
		notes = append(notes, "Frame times are the whole display's: the app has too few surface frames in the trace, "+
			"as is usual for a SurfaceView game.")
	}
	session := sessionOver(opts, name, times, ends, notes)
	session.Add(Sample{Started: t.Started, Phone: &t.Phone})
	run := session.summarize(true)
	session.Complete(&run)
	session.chart(&run)
	run.Summary.Source = source
	sum := &run.Summary
	sum.Display, sum.Layers = displayFigures(ends), layers
	sum.Layer.Package = cmp.Or(sum.Layer.Package, optional(opts.Filter.Package))
	for i := range layers {
		layers[i].Followed = chosen != nil && layers[i].Name == name
	}
	sum.Causes.JankTypes, sum.Causes.NotMeasured.Blame = countJankTypes(frames), ""

	pids, janky := t.processesOf(opts.Filter.Package), jankyStretches(frames)
	if chosen != nil {
		pids = []int32{chosen.PID}
	} else {
		// FrameTimeline cannot tell that a game's buffer was late, so long intervals stand in.
		janky = longIntervals(&run.Timeline, ends[0])
	}
	sum.Causes.JankStacks, sum.Causes.NotMeasured.JankStacks, err = jankStacks(pids, janky, readSlices)
	return run, err
}

// maxProcesses bounds the passes over a trace, which take one for each of the app's processes.
const maxProcesses = 8

// processesOf includes an app's children: an engine may run in one.
func (t *Trace) processesOf(pkg string) (pids []int32) {
	for _, name := range slices.Sorted(maps.Keys(t.Processes)) {
		if pkg != "" && OwnsProcess(pkg, name) && len(pids) < maxProcesses {
			pids = append(pids, t.Processes[name])
		}
	}
	return pids
}

func (t *Trace) layerList() []LayerInfo {
	out := []LayerInfo{}
	for _, l := range t.Layers {
		id := identify(l.Name)
		out = append(out, LayerInfo{Name: l.Name, Package: optional(id.pkg), Kind: id.kind, Frames: len(l.Frames)})
	}
	sortLayers(out)
	return out
}

// choose returns nil where the display's frames have to stand in for the app's.
func (t *Trace) choose(f Filter, likeliestFirst []LayerInfo) (*TraceLayer, error) {
	i := slices.IndexFunc(likeliestFirst, func(l LayerInfo) bool { return f.Matches(l.Name) })
	running := len(t.processesOf(f.Package)) > 0
	switch {
	case f.Layer == "" && t.mostlyUnexplained():
		return nil, nil
	case i >= 0:
		return &t.Layers[slices.IndexFunc(t.Layers, func(l TraceLayer) bool { return l.Name == likeliestFirst[i].Name })], nil
	case f.Layer == "" && (f.Package == "" || running || len(t.Layers) == 0):
		return nil, nil
	}
	return nil, &NoFramesError{Filter: f, Layers: likeliestFirst}
}

func (t *Trace) displayFrame(token int64) (int, bool) {
	return slices.BinarySearchFunc(t.Display, token, func(f TraceFrame, token int64) int { return cmp.Compare(f.Token, token) })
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

// presentations returns when the frames reached the display.
func (t *Trace) presentations(frames []TraceFrame) []time.Duration {
	times := make([]time.Duration, 0, len(frames))
	for _, f := range frames {
		if i, ok := t.displayFrame(f.Token); ok && f.Present != presentDropped && t.Display[i].End > t.Display[i].Start {
			times = append(times, t.Display[i].End)
		}
	}
	return distinct(times)
}

// sessionOver makes a session of one layer's presentations, on a clock that starts with the display's first.
func sessionOver(opts Options, name string, times, displayEnds []time.Duration, warnings []string) *Session {
	periods := inferPeriods(displayEnds)
	sample := Sample{At: displayEnds[len(displayEnds)-1] - displayEnds[0]}
	for _, w := range warnings {
		sample.Events = append(sample.Events, Warning(w))
	}
	intervals, from := intervalsOf(times), 0
	periodOf := func(i int) time.Duration {
		at, _ := slices.BinarySearch(displayEnds, times[i+1])
		return usualPeriods[periods[at]]
	}
	for i := range intervals {
		if period := periodOf(i); i+1 == len(intervals) || periodOf(i+1) != period {
			sample.Presents = append(sample.Presents, Presents{
				Surface: name, Period: period, Start: times[from] - displayEnds[0], Intervals: intervals[from : i+1],
			})
			from = i + 1
		}
	}
	s := NewSession(opts)
	s.Add(sample)
	return s
}

func jankyStretches(frames []TraceFrame) (out []stretch) {
	for _, f := range frames {
		if f.Jank.janky() && f.End > f.Start {
			out = append(out, stretch{f.Start, f.End})
		}
	}
	return out
}

func longIntervals(t *Timeline, zero time.Duration) (out []stretch) {
	for f := range t.All() {
		if f.Time > t.pacing.jankLimit(f.Period) {
			out = append(out, stretch{zero + f.At - f.Time, zero + f.At})
		}
	}
	return out
}

// jankStacks returns the ranking, or else the reason why there is none.
func jankStacks(pids []int32, janky []stretch, readSlices SliceReader) ([]JankStack, string, error) {
	switch {
	case len(janky) == 0:
		return nil, "no frame was janky", nil
	case len(pids) == 0 || pids[0] == 0:
		return nil, stacksNeedAProcess, nil
	}
	var ranked []JankStack
	for _, pid := range pids {
		stacks := newStacks(slices.Clone(janky))
		if err := readSlices(pid, stacks); err != nil {
			return nil, "", err
		}
		ranked = append(ranked, stacks.ranked()...)
	}
	if len(ranked) > 0 {
		slices.SortStableFunc(ranked, func(a, b JankStack) int { return cmp.Compare(b.TotalMs, a.TotalMs) })
		return ranked[:min(len(ranked), stacksListed)], "", nil
	}
	return nil, "no slice of the app overlaps a janky frame; was it traced, and is it profileable?", nil
}
