package recording

import (
	"maps"
	"math"
	"slices"
	"time"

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
	said := 0
	for _, t := range l.Threads {
		out.More = append(out.More, map[bool]int64{true: t.Waited.Milliseconds(), false: -1}[t.HasWaited], int64(t.Limit))
		if t.HasWaited || t.Limit > 0 {
			said = len(out.More)
		}
		out.Threads = append(out.Threads, int64(t.TID), int64(t.CPU/sample.Tick), int64(t.Clock), int64(t.Cluster))
		if name, known := w.threads[t.TID]; !known || name != t.Name {
			if out.Names == nil {
				out.Names = map[int32]string{}
			}
			w.threads[t.TID], out.Names[t.TID] = t.Name, t.Name
		}
	}
	out.More = out.More[:said]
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
		if last := len(out.Threads) - 1; 2*last+1 < len(l.More) {
			waited, t := d.within("wait", l.More[2*last], -1, math.MaxInt32), &out.Threads[last]
			t.Waited, t.HasWaited, t.Limit = time.Duration(max(waited, 0))*time.Millisecond, waited >= 0, uint8(count(l.More[2*last+1], 100))
		}
	}
	return out
}
