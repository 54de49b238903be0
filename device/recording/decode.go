package recording

import (
	"fmt"
	"math"
	"slices"
	"time"

	"frametop/stats/frames"
	"frametop/stats/sample"
	"frametop/stats/series"
)

// decoder checks each number on its way into a Sample, and keeps the first fault.
type decoder struct {
	names   []string
	calls   []string
	keys    []seriesKey
	threads threadNames
	loadOf  string          // the package of the last load
	uids    map[int]int     // by layer; each is written once, maybe with counts that hold no frame
	periods []time.Duration // the distinct ones so far
	err     error
}

const yearUs = 365 * 24 * 3600 * 1e6

// Limits on what a few bytes can make the reader hold.
const (
	maxBlocks  = 1000 // in a poll; a phone has 200
	maxPeriods = 250
)

func (d *decoder) fail(format string, args ...any) {
	if d.err == nil {
		d.err = fmt.Errorf(format, args...)
	}
}

func checkRange[T int | float64](d *decoder, what string, v *T, lo, hi T) {
	if v != nil && (*v < lo || *v > hi) {
		d.fail("%v is no possible %s", *v, what)
	}
}

func (d *decoder) within(what string, v, lo, hi int64) int64 {
	if v >= lo && v <= hi {
		return v
	}
	d.fail("%d is no possible %s", v, what)
	return lo
}

func (d *decoder) time(us, least int64) time.Duration {
	return time.Duration(d.within("time", us, least, yearUs)) * time.Microsecond
}

func (d *decoder) period(ns int64) time.Duration {
	if ns == 0 {
		return 0
	}
	period := time.Duration(d.within("refresh period", ns, int64(time.Millisecond), int64(time.Second)))
	switch {
	case slices.Contains(d.periods, period):
	case len(d.periods) == maxPeriods:
		d.fail("the recording has more than the limit of %d refresh rates", maxPeriods)
	default:
		d.periods = append(d.periods, period)
	}
	return period
}

func (d *decoder) name(i int) string {
	d.within("layer number", int64(i), 0, int64(len(d.names))-1)
	if d.err != nil {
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

func (d *decoder) histogram(flat []int64, h *frames.Histogram) {
	d.pairs(flat, frames.OpenBucket.Label(), func(label, count int) {
		d.within("sum of frame times", int64(label)*int64(count)*1000, 0, yearUs)
		h[frames.BucketOf(time.Duration(label)*time.Millisecond)] = count
	})
}

func (d *decoder) counters(flat []int64, c *sample.Counters) {
	d.pairs(flat, int(sample.NumCounters-1), func(k, count int) { c.Set(sample.Counter(k), count) })
}

func (d *decoder) sample(l *line) sample.Sample {
	s := sample.Sample{
		At: d.time(l.Us, 0), Started: l.Started, Period: d.period(l.PeriodNs),
		Phone: (*sample.Phone)(l.Phone), App: (*sample.App)(l.App),
	}
	for _, e := range l.Events {
		if err := frames.CheckTarget(e.FPS); err != nil {
			d.fail("%w", err)
		}
		s.Events = append(s.Events, sample.Event{
			Kind: e.Kind, Text: e.Text, Since: d.time(e.SinceUs, 0), Before: d.time(e.BeforeUs, 0), FPS: e.FPS,
		})
	}
	d.addKeys(l.Keys)
	for i := range l.Series {
		s.Series = append(s.Series, d.series(&l.Series[i]))
	}
	if l.Load != nil {
		s.Load = d.load(l.Load)
	}
	if p := l.Picture; p != nil {
		s.Picture = &sample.Picture{From: d.time(p.FromUs, 0), To: d.time(p.ToUs, 0), JPEG: p.JPEG}
	}
	if l.Excerpt != nil {
		s.Traced = d.excerpt(l.Excerpt)
	}
	for _, e := range l.Exits {
		backtrace := e.Backtrace[:min(len(e.Backtrace), sample.MaxBacktrace)]
		s.Deaths = append(s.Deaths, sample.Death{At: d.time(e.Us, 0), Reason: e.Reason, Backtrace: backtrace})
	}
	for _, k := range l.Works {
		s.Works = append(s.Works, sample.Work{End: d.time(k.Us, 0), Length: d.time(k.LengthUs, 0), Kind: k.Kind, Name: k.Name})
	}
	for _, o := range l.Owners {
		s.Owners = append(s.Owners, sample.Owner(o))
	}
	if l.Reading != nil && s.Series == nil {
		s.Series = []series.Reading{d.reading(l.Reading, s.At)}
	}
	if l.App != nil {
		checkRange(d, "version code", l.App.VersionCode, 0, math.MaxInt)
	}
	if l.Phone != nil {
		checkRange(d, "API level", &l.Phone.SDK, 0, math.MaxInt)
	}
	if l.Poll != nil {
		s.Poll = d.poll(l.Poll)
	}
	for i := range l.Frames {
		s.Presents = append(s.Presents, d.presents(&l.Frames[i]))
	}
	if l.Render != nil {
		s.Render = d.render(l.Render)
	}
	return s
}

func (d *decoder) poll(p *poll) *sample.Poll {
	if len(p.Layers) > maxBlocks {
		d.fail("the poll has more than the limit of %d layer blocks", maxBlocks)
		return nil
	}
	for i := range p.Layers {
		c := &p.Layers[i]
		checkRange(d, "frame rate vote", &c.Vote, 0, 1e6)
		if c.UID != 0 && d.name(c.Layer) != "" {
			d.uids[c.Layer] = c.UID
		}
	}
	layers := slices.DeleteFunc(p.Layers, func(c counts) bool {
		return len(c.Intervals)+len(c.PostToAcquire)+len(c.PostToPresent)+len(c.Counters) == 0
	})
	decoded := &sample.Poll{Layers: make([]sample.Counts, len(layers)), Took: d.time(p.TookUs, 0)}
	d.counters(p.Display, &decoded.Display)
	for i, c := range layers {
		out := &decoded.Layers[i]
		out.Surface = d.name(c.Layer)
		out.Period = d.period(c.PeriodNs)
		out.Vote = c.Vote
		out.GameMode = c.GameMode
		out.UID = d.uids[c.Layer]
		d.histogram(c.Intervals, &out.Intervals)
		d.histogram(c.PostToAcquire, &out.PostToAcquire)
		d.histogram(c.PostToPresent, &out.PostToPresent)
		d.counters(c.Counters, &out.Counters)
	}
	return decoded
}

func (d *decoder) presents(p *presents) sample.Presents {
	out := sample.Presents{
		Surface:   d.name(p.Layer),
		Period:    d.period(p.PeriodNs),
		Start:     d.time(p.StartUs, -yearUs),
		Intervals: make([]time.Duration, len(p.Us)),
		AfterGap:  p.AfterGap,
		Handoffs:  d.handoffs(p.Handoffs, len(p.Us)),
	}
	var sumUs int64
	for i, us := range p.Us {
		out.Intervals[i] = d.time(us, 1)
		sumUs += out.Intervals[i].Microseconds()
	}
	d.within("sum of frame times", sumUs, 0, yearUs)
	return out
}
