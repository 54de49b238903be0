package recording

import (
	"fmt"
	"math"
	"time"

	"frametop/stats"
)

// decoder checks each number on its way into a Sample, and keeps the first fault.
type decoder struct {
	names []string
	err   error
}

const yearUs = 365 * 24 * 3600 * 1e6

func (d *decoder) within(what string, v, lo, hi int64) int64 {
	if v >= lo && v <= hi {
		return v
	}
	if d.err == nil {
		d.err = fmt.Errorf("%d is no possible %s", v, what)
	}
	return lo
}

func (d *decoder) time(us, least int64) time.Duration {
	return time.Duration(d.within("time", us, least, yearUs)) * time.Microsecond
}

func (d *decoder) period(ns int64) time.Duration {
	if ns == 0 {
		return 0
	}
	return time.Duration(d.within("refresh period", ns, int64(time.Millisecond), int64(time.Second)))
}

func (d *decoder) name(i int) string {
	if d.within("layer number", int64(i), 0, int64(len(d.names))-1); d.err != nil {
		return ""
	}
	return d.names[i]
}

// pairs walks a flat list of keys and counts.
func (d *decoder) pairs(flat []int64, lastKey int, set func(key, count int)) {
	d.within("number of loose items in a list of pairs", int64(len(flat)%2), 0, 0)
	for i := 0; i+1 < len(flat); i += 2 {
		set(int(d.within("key", flat[i], 0, int64(lastKey))), int(d.within("count", flat[i+1], 0, math.MaxInt32)))
	}
}

func (d *decoder) histogram(flat []int64, h *stats.Histogram) {
	d.pairs(flat, stats.OpenBucket.Label(), func(label, count int) {
		h[stats.BucketOf(time.Duration(label)*time.Millisecond)] = count
	})
}

func (d *decoder) counters(flat []int64, c *stats.Counters) {
	d.pairs(flat, int(stats.NumCounters-1), func(k, count int) { c.Set(stats.Counter(k), count) })
}

func (d *decoder) sample(l *line) stats.Sample {
	s := stats.Sample{
		At: d.time(l.Us, 0), Started: l.Started, Period: d.period(l.PeriodNs),
		Phone: (*stats.Phone)(l.Phone), Reading: (*stats.Reading)(l.Reading),
	}
	for _, e := range l.Events {
		s.Events = append(s.Events, stats.Event{Kind: e.Kind, Text: e.Text, Since: d.time(e.SinceUs, 0)})
	}
	if l.Poll != nil {
		s.Poll = &stats.Poll{Layers: make([]stats.Counts, len(l.Poll.Layers)), Took: d.time(l.Poll.TookUs, 0)}
		d.counters(l.Poll.Display, &s.Poll.Display)
		for i, c := range l.Poll.Layers {
			out := &s.Poll.Layers[i]
			out.Surface, out.Period, out.Vote, out.GameMode = d.name(c.Layer), d.period(c.PeriodNs), c.Vote, c.GameMode
			d.histogram(c.Intervals, &out.Intervals)
			d.histogram(c.PostToAcquire, &out.PostToAcquire)
			d.histogram(c.PostToPresent, &out.PostToPresent)
			d.counters(c.Counters, &out.Counters)
		}
	}
	for _, p := range l.Frames {
		out := stats.Presents{
			Surface: d.name(p.Layer), Period: d.period(p.PeriodNs), Start: d.time(p.StartUs, -yearUs),
			Intervals: make([]time.Duration, len(p.Us)), AfterGap: p.AfterGap,
		}
		for i, us := range p.Us {
			out.Intervals[i] = d.time(us, 1)
		}
		s.Presents = append(s.Presents, out)
	}
	if l.Render != nil {
		s.Render = d.render(l.Render)
	}
	return s
}

func (d *decoder) render(r *render) *stats.Render {
	out := &stats.Render{Package: r.Package, Totals: r.Totals}
	for _, row := range r.Frames {
		if d.within("length of a render frame", int64(len(row)), int64(renderColumns), int64(renderColumns)); d.err != nil {
			break
		}
		f := stats.RenderFrame{At: d.time(row[0], 0), Total: d.time(row[1], 0), Deadline: d.time(row[2], 0), Period: d.time(row[3], 0), Touch: row[4] != 0}
		for stage := range f.Stages {
			f.Stages[stage] = d.time(row[renderColumns-len(f.Stages)+stage], -1)
		}
		out.Frames = append(out.Frames, f)
	}
	return out
}
