package perfetto

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"frametop/stats/sample"
	"frametop/stats/trace"
)

const (
	// maxFrames is over four hours of one app at 120 FPS.
	maxFrames = 4_000_000
	// maxUnmatched bounds the starts and ends that wait for each other.
	maxUnmatched = 500_000
)

// File is a trace whose frames have been read. Its slices take a second pass, so that only the
// few that matter are ever held.
type File struct {
	trace.Trace
	clocks       clocks
	ftraceFrom   time.Duration // events before it are from an incomplete buffer
	lostEvents   bool
	frameCount   int
	frameClock   clockID
	defaultClock map[int32]clockID
	cpus         map[int32]bool
	layerIndex   map[string]int
	// Packets are not in time order, so either half of a frame may come first.
	starts map[int64]frameRef
	ends   map[int64]time.Duration
	// due holds the latest expected starts. SurfaceFlinger writes each just before its frame.
	due     map[dueKey]time.Duration
	session session
	sampled map[int32]bool  // the processes that have call stack samples
	allowed map[string]bool // whether each package may be sampled
}

type dueKey struct{ pid, token int64 }

// frameRef is a frame's place in Layers, or with one of the values below, elsewhere.
type frameRef struct{ layer, index int }

const (
	displayLayer = -1
	ignoredLayer = -2
)

// ReadFrames makes the first pass. A watchdog's trace is a ring, whose overwritten start is no loss.
func ReadFrames(r io.Reader, watchdog bool) (*File, error) {
	f := &File{
		Trace:        trace.Trace{Processes: map[string]int32{}, Threads: map[int32]string{}, Owners: map[int32]int32{}},
		clocks:       clocks{},
		defaultClock: map[int32]clockID{},
		cpus:         map[int32]bool{},
		layerIndex:   map[string]int{},
		starts:       map[int64]frameRef{},
		ends:         map[int64]time.Duration{},
		due:          map[dueKey]time.Duration{},
		session:      session{lastFrame: map[int32]time.Duration{}},
		sampled:      map[int32]bool{},
		allowed:      map[string]bool{},
	}
	cut, err := readPackets(r, f.visit)
	if err != nil {
		return nil, err
	}
	if cut {
		f.Warnings = append(f.Warnings, "The trace is cut short or damaged; it was read up to that point.")
	}
	if f.lostEvents {
		f.Warnings = append(f.Warnings, "The kernel lost some trace events, so jank stacks may be incomplete.")
	}
	f.clocks.sort()
	f.ToBoot = func(t time.Duration) time.Duration { return f.clocks.toBoot(monotonic, t) }
	f.RunBegan = f.ToBoot(f.RunBegan)
	f.convert(f.Display)
	for _, l := range f.Layers {
		f.convert(l.Frames)
	}
	f.noteLosses(watchdog)
	if f.session.sampling {
		f.Sampler = &trace.Sampler{Processes: slices.Sorted(maps.Keys(f.sampled)), Profileable: f.allowed}
	}
	f.starts = nil
	f.ends = nil
	f.due = nil
	return f, nil
}

func (f *File) convert(frames []trace.Frame) {
	for i := range frames {
		frames[i].Start = f.clocks.toBoot(f.frameClock, frames[i].Start)
		frames[i].End = f.clocks.toBoot(f.frameClock, frames[i].End)
		frames[i].Due = f.clocks.toBoot(f.frameClock, frames[i].Due)
	}
}

func (f *File) visit(p *packet) error {
	for m := fieldsOf(p.defaults); m.next(); {
		if m.field == packetClockID {
			f.defaultClock[p.sequence] = clockID(m.id())
		}
	}
	if p.snapshot != nil {
		f.clocks.add(p.snapshot)
	}
	f.addProcesses(p.processes)
	f.noteBundle(p.ftrace)
	f.noteSampling(p)
	if p.time < 0 || p.time > maxTime {
		return nil
	}
	if p.trigger != nil && string(nested(p.trigger, triggerName)) == startMark {
		f.RunBegan = p.time
		return nil
	}
	if pkg, isMark := bytes.CutPrefix(nested(p.trigger, triggerName), []byte(packageMark)); isMark {
		f.Package = string(pkg)
		return nil
	}
	f.session.visit(p)
	f.ftraceFrom = max(f.ftraceFrom, f.session.began)
	for m := fieldsOf(p.frameEvent); m.next(); {
		// One producer stamps all frames, so one clock serves.
		f.frameClock = cmp.Or(p.clock, f.defaultClock[p.sequence])
		f.addFrameEvent(int(m.field), m.data, p.time)
	}
	switch {
	case f.frameCount > maxFrames:
		return fmt.Errorf("the trace has more than the limit of %d frames", maxFrames)
	case len(f.Layers) > sample.MaxLayers:
		return fmt.Errorf("the trace has more than the limit of %d layers", sample.MaxLayers)
	case len(f.starts)+len(f.ends) > maxUnmatched:
		return fmt.Errorf("the trace has more than the limit of %d frames without a start or an end", maxUnmatched)
	}
	return nil
}

func (f *File) addProcesses(tree []byte) {
	for m := fieldsOf(tree); m.next(); {
		if m.field == treeThread {
			f.nameThread(idIn(m.data, threadID), nested(m.data, threadName))
			if len(f.Owners) < maxUnmatched {
				f.Owners[idIn(m.data, threadID)] = idIn(m.data, threadOwner)
			}
		}
		if m.field != treeProcess {
			continue
		}
		var pid int32
		var name []byte
		for process := fieldsOf(m.data); process.next(); {
			if process.field == processPID {
				pid = process.id()
			} else if process.field == processCmdline && name == nil {
				name, _, _ = bytes.Cut(process.data, []byte(" "))
			}
		}
		if len(name) > 0 && len(f.Processes) < maxUnmatched {
			f.Processes[string(name)] = pid
		}
	}
}

func (f *File) noteSampling(p *packet) {
	f.session.sampling = f.session.sampling || p.sample != nil
	if numberIn(p.sample, sampleStack) != 0 && len(f.sampled) < maxUnmatched {
		f.sampled[idIn(p.sample, samplePID)] = true
	}
	for m := fieldsOf(p.packages); m.next() && len(f.allowed) < maxUnmatched; {
		if m.field == listPackage {
			name := string(nested(m.data, packageName))
			f.allowed[name] = numberIn(m.data, packageDebuggable)+numberIn(m.data, packageProfileable) > 0
		}
	}
}

// noteBundle finds from when on all CPUs have their events: a ring buffer drops each one's oldest separately.
func (f *File) noteBundle(bundle []byte) {
	var cpu int32
	var start time.Duration
	for m := fieldsOf(bundle); m.next(); {
		switch m.field {
		case bundleCPU:
			cpu = m.id()
		case bundleLostEvents:
			f.lostEvents = f.lostEvents || m.number != 0 && f.cpus[cpu]
		case bundleLastRead, bundlePreviousEnd:
			start = time.Duration(m.number)
		}
	}
	if bundle != nil && !f.cpus[cpu] && len(f.cpus) < maxUnmatched {
		f.cpus[cpu] = true
		f.ftraceFrom = max(f.ftraceFrom, start)
	}
}

// frameEvent holds an event's numbers by field.
type frameEvent struct {
	numbers [surfacePrediction + 1]int64
	present uint // a bit for each field
	layer   []byte
}

func (e *frameEvent) hasFieldsUpTo(last int) bool {
	want := uint(1)<<(last+1) - 2
	return e.present&want == want
}

//nolint:gosec // the conversions narrow enums and ids
func (f *File) addFrameEvent(kind int, data []byte, at time.Duration) {
	var e frameEvent
	for m := fieldsOf(data); m.next(); {
		if int(m.field) < len(e.numbers) {
			e.numbers[m.field] = m.number
			e.present |= 1 << m.field
		}
		if m.field == surfaceLayer {
			e.layer = m.data
		}
	}
	if !e.hasFieldsUpTo(frameCookie) {
		return
	}
	n := &e.numbers
	ref := frameRef{layer: ignoredLayer}
	cookie := n[frameCookie]
	switch {
	case kind == frameEnd:
		if ref, ok := f.starts[cookie]; ok {
			delete(f.starts, cookie)
			f.finish(ref, at)
		} else {
			f.ends[cookie] = at
		}
		return
	case kind == expectedSurface:
		if len(f.due) >= maxUnmatched/10 { // their frames have long been read
			clear(f.due)
		}
		f.due[dueKey{pid: n[surfacePID], token: n[surfaceToken]}] = at
	case kind == actualDisplay && e.hasFieldsUpTo(displayPID):
		ref = frameRef{layer: displayLayer, index: len(f.Display)}
		f.Display = append(f.Display, trace.Frame{
			Start:   at,
			Token:   n[displayToken],
			Present: trace.PresentType(n[displayPresent]),
			Jank:    trace.JankMask(n[displayJank]),
		})
		f.frameCount++
	case kind == actualSurface && e.hasFieldsUpTo(surfacePID):
		i, known := f.layerIndex[string(e.layer)]
		if !known {
			i = len(f.Layers)
			f.layerIndex[string(e.layer)] = len(f.Layers)
			f.Layers = append(f.Layers, trace.Layer{Name: string(e.layer)})
		}
		l := &f.Layers[i]
		ref = frameRef{layer: i, index: len(l.Frames)}
		l.PID = int32(n[surfacePID])
		l.Frames = append(l.Frames, trace.Frame{
			Start:   at,
			Token:   n[surfaceDisplayToken],
			Present: trace.PresentType(n[surfacePresent]),
			Jank:    trace.JankMask(n[surfaceJank]),
			Due:     f.due[dueKey{pid: n[surfacePID], token: n[surfaceToken]}],
			Expired: n[surfacePrediction] == predictionExpired,
		})
		f.frameCount++
	}
	if end, ok := f.ends[cookie]; ok {
		delete(f.ends, cookie)
		f.finish(ref, end)
	} else {
		f.starts[cookie] = ref
	}
}

func (f *File) finish(ref frameRef, at time.Duration) {
	switch ref.layer {
	case ignoredLayer:
	case displayLayer:
		f.Display[ref.index].End = at
	default:
		f.Layers[ref.layer].Frames[ref.index].End = at
	}
}
