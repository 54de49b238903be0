package recording

import (
	"encoding/json"
	"io"
	"time"

	"frametop/stats/frames"
	"frametop/stats/sample"
	"frametop/stats/series"
)

// Writer appends samples, each with a single Write, so that a crash can tear only the last.
type Writer struct {
	// RenameExcerpt, if set, gives the name under which the file of an excerpt is recorded.
	RenameExcerpt func(string) string

	out     *json.Encoder
	names   map[string]int
	uids    map[int]int
	keys    map[series.Key]int
	threads threadNames
	calls   callTable
	loadOf  string // the package of the last load
	last    time.Duration
}

// NewWriter writes the header.
func NewWriter(w io.Writer, opts sample.Options) (*Writer, error) {
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	h := header{
		Version:    version,
		Source:     opts.Source,
		Label:      opts.Label,
		Package:    opts.Filter.Package,
		Layer:      opts.Filter.Layer,
		TargetFPS:  opts.TargetFPS,
		WarmupUs:   opts.Warmup.Microseconds(),
		DurationUs: opts.Duration.Microseconds(),
		IdleOverUs: opts.IdleOver.Microseconds(),
	}
	if s := opts.Setup; s.Tags != nil || s.Bench != nil || s.LaunchMs != nil || s.Ring != nil {
		h.Setup = &s
	}
	writer := &Writer{out: out, names: map[string]int{}, uids: map[int]int{}, keys: map[series.Key]int{}, calls: callTable{}}
	return writer, out.Encode(h)
}

// Write appends a sample. Times are kept to the microsecond, refresh periods to the nanosecond.
func (w *Writer) Write(s sample.Sample) error {
	l := line{
		Us: s.At.Microseconds(), Started: s.Started, PeriodNs: int64(s.Period),
		Phone: (*phone)(s.Phone), App: (*app)(s.App), Reading: readingOf(s.Series),
	}
	w.last = s.At
	for _, e := range s.Events {
		l.Events = append(l.Events, event{
			Kind: e.Kind, Text: e.Text, SinceUs: e.Since.Microseconds(), BeforeUs: e.Before.Microseconds(), FPS: e.FPS,
		})
	}
	for i := range s.Series {
		l.Series = append(l.Series, w.series(&l, &s.Series[i]))
	}
	if s.Load != nil {
		l.Load = w.load(s.Load)
	}
	if p := s.Picture; p != nil {
		l.Picture = &picture{p.From.Microseconds(), p.To.Microseconds(), p.JPEG}
	}
	l.Excerpt = w.calls.encode(s.Traced)
	if l.Excerpt != nil && w.RenameExcerpt != nil {
		l.Excerpt.rename(w.RenameExcerpt)
	}
	for _, d := range s.Deaths {
		l.Exits = append(l.Exits, exit{Us: d.At.Microseconds(), Reason: d.Reason, Backtrace: d.Backtrace})
	}
	for _, k := range s.Works {
		l.Works = append(l.Works, work{Us: k.End.Microseconds(), LengthUs: k.Length.Microseconds(), Kind: k.Kind, Name: k.Name})
	}
	for _, o := range s.Owners {
		l.Owners = append(l.Owners, owner(o))
	}
	if s.Poll != nil {
		l.Poll = &poll{Display: flatCounters(&s.Poll.Display), TookUs: s.Poll.Took.Microseconds()}
		for i := range s.Poll.Layers {
			c := &s.Poll.Layers[i]
			layer := w.name(&l, c.Surface)
			uid := c.UID
			if w.uids[layer] == uid {
				uid = 0
			}
			w.uids[layer] = c.UID
			l.Poll.Layers = append(l.Poll.Layers, counts{
				Layer:         layer,
				PeriodNs:      int64(c.Period),
				Intervals:     flatHistogram(&c.Intervals),
				PostToAcquire: flatHistogram(&c.PostToAcquire),
				PostToPresent: flatHistogram(&c.PostToPresent),
				Counters:      flatCounters(&c.Counters),
				Vote:          c.Vote,
				GameMode:      c.GameMode,
				UID:           uid,
			})
		}
	}
	for _, p := range s.Presents {
		l.Frames = append(l.Frames, presents{
			Layer:    w.name(&l, p.Surface),
			PeriodNs: int64(p.Period),
			StartUs:  p.Start.Microseconds(),
			Us:       micros(p.Intervals...),
			AfterGap: p.AfterGap,
			Handoffs: flatHandoffs(p.Handoffs),
		})
	}
	if s.Render != nil {
		l.Render = &renderReading{Package: s.Render.Package, Totals: s.Render.Totals, Packed: packRenders(s.Render.Frames)}
	}
	return w.out.Encode(&l)
}

// End marks the recording as whole.
func (w *Writer) End() error { return w.out.Encode(line{Us: w.last.Microseconds(), End: true}) }

func (w *Writer) name(l *line, name string) int {
	i, known := w.names[name]
	if !known {
		i = len(w.names)
		l.Names = append(l.Names, name)
		w.names[name] = i
	}
	return i
}

func micros(ds ...time.Duration) []int64 {
	out := make([]int64, len(ds))
	for i, d := range ds {
		out[i] = d.Microseconds()
	}
	return out
}

func flatHistogram(h *frames.Histogram) (out []int64) {
	for b, n := range h {
		if n > 0 {
			out = append(out, int64(frames.Bucket(b).Label()), int64(n))
		}
	}
	return out
}

func flatCounters(c *sample.Counters) (out []int64) {
	for k := range sample.NumCounters {
		if n, ok := c.Get(k); ok {
			out = append(out, int64(k), int64(n))
		}
	}
	return out
}
