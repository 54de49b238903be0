package recording

import (
	"maps"
	"math"
	"slices"
	"time"

	"frametop/stats/sample"
)

// The columns of a load's Process.
const (
	processFrom = iota
	processTo
	processDoubt
	processElapsed
	processTicks
	processFaults
	processColumns
)

// The columns that each thread has in a load's Threads.
const (
	threadID = iota
	threadTicks
	threadClock
	threadCluster
	threadColumns
)

// The columns that each thread has in a load's More.
const (
	moreWaitedMs = iota
	moreLimit
	moreRanMs
	moreColumns
)

// The columns of a load's Watched.
const (
	watchedMain = iota
	watchedRender
	watchedFromMs
	watchedColumns
)

// The columns that each frame has in a list of handoffs.
const (
	handoffFrame = iota
	handoffBefore
	handoffOwn
	handoffGPU
	handoffColumns
)

const handoffGrain = 100 * time.Microsecond

// namesKept bounds the threads' names that writer and reader remember. Both forget them at the same Load.
const namesKept = 1000

type threadNames map[int32]string

func (n *threadNames) makeRoom() {
	if *n == nil || len(*n) > namesKept {
		*n = threadNames{}
	}
}

func (w *Writer) load(l *sample.Load) *load {
	w.threads.makeRoom()
	out := &load{Process: append(micros(l.From, l.To, l.Doubt, l.Elapsed), int64(l.CPU/sample.Tick), int64(l.Faults))}
	if l.Package != w.loadOf {
		w.loadOf = l.Package
		out.Package = new(l.Package)
	}
	name := func(id int32, name string) {
		if old, known := w.threads[id]; !known || old != name {
			if out.Names == nil {
				out.Names = map[int32]string{}
			}
			w.threads[id] = name
			out.Names[id] = name
		}
	}
	out.UnlistedMs = l.Unlisted.Milliseconds()
	moreNeeded := 0
	for _, t := range l.Threads {
		out.Threads = append(out.Threads, int64(t.TID), int64(t.CPU/sample.Tick), int64(t.Clock), int64(t.Cluster))
		waitedMs := int64(-1)
		if t.HasWaited {
			waitedMs = t.Waited.Milliseconds()
		}
		out.More = append(out.More, waitedMs, int64(t.Limit), (t.CPU % sample.Tick).Milliseconds())
		name(t.TID, t.Name)
		if t.HasWaited || t.Limit > 0 {
			moreNeeded = len(out.More)
		}
		out.Wakings = append(out.Wakings, int64(t.Wakings))
		out.Swings = append(out.Swings, int64(t.Swing))
		if t.Young {
			out.Young = append(out.Young, t.TID)
		}
	}
	out.Wakings = withoutLastZeros(out.Wakings)
	out.Swings = withoutLastZeros(out.Swings)
	out.More = out.More[:moreNeeded]
	if s := l.Watched; s != nil {
		out.Watched = []int64{int64(s.Main.TID), int64(s.Render.TID), s.From.Milliseconds()}
		out.Steps = []byte(s.Steps)
		// A watched thread's name may differ from the kernel's, so it goes under the negative id.
		name(-s.Main.TID, s.Main.Name)
		name(-s.Render.TID, s.Render.Name)
	}
	return out
}

func withoutLastZeros(values []int64) []int64 {
	for len(values) > 0 && values[len(values)-1] == 0 {
		values = values[:len(values)-1]
	}
	return values
}

//nolint:gosec // each number is checked against its type's range
func (d *decoder) load(l *load) *sample.Load {
	d.within("length of a load", int64(len(l.Process)), processColumns, processColumns)
	d.within("number of loose items in a list of threads", int64(len(l.Threads)%threadColumns), 0, 0)
	if d.err != nil {
		return nil
	}
	d.threads.makeRoom()
	maps.Copy(d.threads, l.Names)
	count := func(v, most int64) int64 { return d.within("count", v, 0, most) }
	if l.Package != nil {
		d.loadOf = *l.Package
	}
	p := l.Process
	out := &sample.Load{
		Package: d.loadOf,
		From:    d.time(p[processFrom], 0),
		To:      d.time(p[processTo], 0),
		Doubt:   d.time(p[processDoubt], 0),
		Elapsed: d.time(p[processElapsed], 1),
		CPU:     time.Duration(count(p[processTicks], math.MaxInt32)) * sample.Tick,
		Faults:  int(count(p[processFaults], math.MaxInt32)),
		Threads: make([]sample.ThreadLoad, 0, len(l.Threads)/threadColumns),
	}
	out.Unlisted = time.Duration(count(l.UnlistedMs, math.MaxInt32)) * time.Millisecond
	more := l.More
	for row := range slices.Chunk(l.Threads, threadColumns) {
		tid := int32(count(row[threadID], math.MaxInt32))
		t := sample.ThreadLoad{
			TID:     tid,
			Name:    d.threads[tid],
			CPU:     time.Duration(count(row[threadTicks], math.MaxInt32)) * sample.Tick,
			Clock:   uint8(count(row[threadClock], 100)),
			Cluster: uint8(count(row[threadCluster], 100)),
			Young:   slices.Contains(l.Young, tid),
		}
		if i := len(out.Threads); i < len(l.Wakings) {
			t.Wakings = int(count(l.Wakings[i], math.MaxInt32))
		}
		if i := len(out.Threads); i < len(l.Swings) {
			t.Swing = uint8(count(l.Swings[i], 100))
		}
		if len(more) >= moreColumns {
			waitedMs := d.within("wait", more[moreWaitedMs], -1, math.MaxInt32)
			t.Waited = time.Duration(max(waitedMs, 0)) * time.Millisecond
			t.HasWaited = waitedMs >= 0
			t.Limit = uint8(count(more[moreLimit], 100))
			t.CPU += time.Duration(count(more[moreRanMs], 9)) * time.Millisecond
			more = more[moreColumns:]
		}
		out.Threads = append(out.Threads, t)
	}
	if row := l.Watched; len(row) == watchedColumns {
		main := int32(count(row[watchedMain], math.MaxInt32))
		render := int32(count(row[watchedRender], math.MaxInt32))
		out.Watched = &sample.Watched{
			Main:   sample.WatchedThread{TID: main, Name: d.threads[-main]},
			Render: sample.WatchedThread{TID: render, Name: d.threads[-render]},
			From:   time.Duration(count(row[watchedFromMs], yearUs/1000)) * time.Millisecond,
			Steps:  sample.Steps(l.Steps),
		}
	}
	return out
}

func flatHandoffs(all []sample.Handoff) (out []int64) {
	for _, h := range all {
		out = append(out, int64(h.Frame), int64(h.Before/handoffGrain), int64(h.Own/handoffGrain), int64(h.GPU/handoffGrain))
	}
	return out
}

func (d *decoder) handoffs(flat []int64, frames int) (out []sample.Handoff) {
	d.within("number of loose items in a list of ready times", int64(len(flat)%handoffColumns), 0, 0)
	d.within("number of ready times", int64(len(flat)/handoffColumns), 0, 256)
	for i := 0; i < len(flat) && d.err == nil; i += handoffColumns {
		length := func(column int) time.Duration {
			return time.Duration(d.within("time", flat[i+column], 0, math.MaxInt32)) * handoffGrain
		}
		out = append(out, sample.Handoff{
			Frame:  int(d.within("frame", flat[i+handoffFrame], 0, int64(frames-1))),
			Before: length(handoffBefore),
			Own:    length(handoffOwn),
			GPU:    length(handoffGPU),
		})
	}
	return out
}
