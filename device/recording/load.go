package recording

import (
	"maps"
	"math"
	"slices"
	"time"

	"frametop/stats/maybe"
	"frametop/stats/sample"
)

const processColumns, threadColumns = 6, 4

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
	name := func(id int32, name string) {
		if old, known := w.threads[id]; !known || old != name {
			if out.Names == nil {
				out.Names = map[int32]string{}
			}
			w.threads[id], out.Names[id] = name, name
		}
	}
	said := 0
	for _, t := range l.Threads {
		out.Threads = append(out.Threads, int64(t.TID), int64(t.CPU/sample.Tick), int64(t.Clock), int64(t.Cluster))
		out.More = append(out.More, maybe.Either(t.HasWaited, t.Waited.Milliseconds(), -1), int64(t.Limit), (t.CPU % sample.Tick).Milliseconds())
		if name(t.TID, t.Name); t.HasWaited || t.Limit > 0 {
			said = len(out.More)
		}
	}
	out.More = out.More[:said]
	if s := l.Watched; s != nil {
		out.Watched, out.Steps = []int64{int64(s.Main.TID), int64(s.Render.TID), s.From.Milliseconds()}, []byte(s.Steps)
		name(-s.Main.TID, s.Main.Name) // it may differ from the kernel's
		name(-s.Render.TID, s.Render.Name)
	}
	return out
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
	p := l.Process
	out := &sample.Load{
		From: d.time(p[0], 0), To: d.time(p[1], 0), Doubt: d.time(p[2], 0), Elapsed: d.time(p[3], 1),
		CPU: time.Duration(count(p[4], math.MaxInt32)) * sample.Tick, Faults: int(count(p[5], math.MaxInt32)),
		Threads: make([]sample.ThreadLoad, 0, len(l.Threads)/threadColumns),
	}
	for t := range slices.Chunk(l.Threads, threadColumns) {
		tid := int32(count(t[0], math.MaxInt32))
		out.Threads = append(out.Threads, sample.ThreadLoad{
			TID: tid, Name: d.threads[tid], CPU: time.Duration(count(t[1], math.MaxInt32)) * sample.Tick, Clock: uint8(count(t[2], 100)), Cluster: uint8(count(t[3], 100)),
		})
		if last := len(out.Threads) - 1; 3*last+2 < len(l.More) {
			waited, t := d.within("wait", l.More[3*last], -1, math.MaxInt32), &out.Threads[last]
			t.Waited, t.HasWaited, t.Limit = time.Duration(max(waited, 0))*time.Millisecond, waited >= 0, uint8(count(l.More[3*last+1], 100))
			t.CPU += time.Duration(count(l.More[3*last+2], 9)) * time.Millisecond
		}
	}
	if s := l.Watched; len(s) == 3 {
		a, b := int32(count(s[0], math.MaxInt32)), int32(count(s[1], math.MaxInt32))
		out.Watched = &sample.Watched{
			Main:   sample.WatchedThread{TID: a, Name: d.threads[-a]},
			Render: sample.WatchedThread{TID: b, Name: d.threads[-b]},
			From:   time.Duration(count(s[2], yearUs/1000)) * time.Millisecond,
			Steps:  sample.Steps(l.Steps),
		}
	}
	return out
}

const handoffColumns, handoffGrain = 4, 100 * time.Microsecond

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
		length := func(n int) time.Duration {
			return time.Duration(d.within("time", flat[i+n], 0, math.MaxInt32)) * handoffGrain
		}
		out = append(out, sample.Handoff{Frame: int(d.within("frame", flat[i], 0, int64(frames-1))), Before: length(1), Own: length(2), GPU: length(3)})
	}
	return out
}
