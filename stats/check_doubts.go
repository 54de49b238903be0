package stats

import (
	"math"
	"slices"
	"strings"
	"time"
)

// Doubts says which of a run's pauses a check takes for hangs. One cannot be told from the other.
type Doubts int

// The doubts, from the most to the least.
const (
	// PausesAreFrames counts a pause as a frame in every figure. Otherwise a freeze would pass by growing past 5 s.
	PausesAreFrames Doubts = iota
	// PausesAreFreezes counts it only for the longest frame and for frozen frames.
	PausesAreFreezes
	// PausesAreMeant leaves it out.
	PausesAreMeant
)

// Checked is a figure as a check must take it.
type Checked struct {
	Value float64
	// Worst is the worse end, where Value is only a bound. It may be infinite.
	Worst  float64
	Paused bool // Value counts pauses as frames, and would be another without
}

// Check returns a figure of the summary, whose frame times m stands for. It is false if that was not measured.
func (f Field) Check(s *Summary, m *Metrics, d Doubts) (Checked, bool) {
	plain := f.In(s, m)
	switch {
	case f.Name == "missing_percent" && plain == nil:
		return s.unaccounted(m)
	case plain == nil:
		return Checked{}, false
	case !f.OfFrames() || f.Worse == NeitherWorse:
		return Checked{Value: *plain, Worst: *plain}, true
	}
	worst := m
	if t := s.Timestats; t != nil && m == &t.Metrics && t.unbounded() > 0 {
		worst = m.lengthened(s.spareMs(m, t.unbounded()))
	}
	freezeFigure := f.Name == "max_ms" || strings.HasPrefix(f.Name, "frozen_")
	if len(s.Pauses) > 0 && (d == PausesAreFrames || d == PausesAreFreezes && freezeFigure) {
		exact := s.Exact != nil && m == &s.Exact.Metrics
		m, worst = m.withPauses(s.Pauses, exact), worst.withPauses(s.Pauses, exact)
	}
	return Checked{*f.Of(m), *f.Of(worst), *f.Of(m) != *plain}, true
}

// unaccounted stands in for missing_percent in a live run's summary from the first release, which lacks it.
// What is under 5 s may be the wait for the first frame.
func (s *Summary) unaccounted(m *Metrics) (Checked, bool) {
	if m == nil || s.DurationS == nil || s.timedCount(0) == nil {
		return Checked{}, false
	}
	if slices.Contains(s.Warnings, warmupCaveat) {
		return Checked{Value: 100, Worst: 100}, true
	}
	var share float64
	if left := *s.DurationS - m.elapsedMs()/1000; left > pauseLimit.Seconds() {
		share = round(100*left / *s.DurationS, 3)
	}
	return Checked{Value: share, Worst: share}, true
}

func (m *Metrics) elapsedMs() float64 { return 1000 * float64(m.Frames) / m.AvgFPS }

// spareMs is how much longer than a second each the unbounded frames can be together, given the length of the run.
func (s *Summary) spareMs(m *Metrics, unbounded int) float64 {
	if s.DurationS == nil {
		return math.Inf(1)
	}
	const clockGrain = 1000 // a dump gives its start and end in whole seconds
	shortest, _ := OpenBucket.Range()
	spare := 1000**s.DurationS + clockGrain - m.elapsedMs() + float64(unbounded)*Millis(time.Second-shortest)
	if spare < 0 { // the dump's times are not those of its frames
		return math.Inf(1)
	}
	return spare
}

type percentileField struct {
	permille int
	ms, fps  **float64
}

func (m *Metrics) percentileFields() []percentileField {
	var none *float64
	return []percentileField{
		{10, &m.P1Ms, &none}, {250, &m.P25Ms, &none}, {500, &m.P50Ms, &none}, {750, &m.P75Ms, &none},
		{900, &m.P90Ms, &m.P90FPS}, {990, &m.P99Ms, &m.P99FPS}, {999, &m.P999Ms, &m.P999FPS},
	}
}

func (p percentileField) set(ms float64) { *p.ms, *p.fps = new(round(ms, 3)), new(round(1000/ms, 3)) }

// grow gives m more frames and more time, all of it in frames that are janky.
func (m *Metrics) grow(frames int, ms float64) {
	before := m.elapsedMs()
	for oneIn, low := range map[int]**float64{100: &m.Low1AvgFPS, 1000: &m.Low01AvgFPS} {
		if slowest := float64((m.Frames + oneIn - 1) / oneIn); *low != nil {
			*low = new(round(1000/(1000 / **low + ms/slowest), 3))
		}
	}
	m.Frames += frames
	m.AvgMs, m.AvgFPS = round((before+ms)/float64(m.Frames), 3), round(1000*float64(m.Frames)/(before+ms), 3)
	m.HitchMsPerS = round(1000-(1000-m.HitchMsPerS)*before/(before+ms), 3)
	if m.PerfDogJank != nil && m.PerfDogBigJank != nil && m.PerfDogStutterPercent != nil {
		m.PerfDogJank, m.PerfDogBigJank = new(*m.PerfDogJank+frames), new(*m.PerfDogBigJank+frames)
		m.PerfDogStutterPercent = new(round(100-(100-*m.PerfDogStutterPercent)*before/(before+ms), 3))
	}
	if m.FrameDeltaMs != nil { // into each long frame, and out of it
		m.FrameDeltaMs = new(round(*m.FrameDeltaMs+2*ms/float64(m.Frames), 3))
	}
}

// lengthened returns the figures as they would be if a frame of the open bucket were longer by ms.
func (m *Metrics) lengthened(ms float64) *Metrics {
	out := *m
	out.grow(0, ms)
	out.MaxMs = round(out.MaxMs+ms, 3)
	for _, p := range out.percentileFields() {
		if *p.ms != nil && **p.ms >= Millis(OpenBucket.labelTime()) {
			p.set(**p.ms + ms)
		}
	}
	return &out
}

// withPauses returns the figures as they would be if each pause were a frame.
func (m *Metrics) withPauses(pauses []Period, exact bool) *Metrics {
	out, n := *m, len(pauses)
	var sumMs float64
	for _, p := range pauses {
		sumMs, out.MaxMs = sumMs+1000*p.DurationS, max(out.MaxMs, round(1000*p.DurationS, 3))
	}
	out.grow(n, sumMs)
	// A percentile moves to a slower frame, of which only the bucket is known.
	rank := func(frames, permille int) int { return (frames*permille + 999) / 1000 }
	for _, p := range out.percentileFields() {
		moved := rank(out.Frames, p.permille)
		if *p.ms == nil || moved == rank(m.Frames, p.permille) {
			continue
		}
		switch b := m.Histogram.atRank(moved); {
		case b == OpenBucket:
			p.set(out.MaxMs)
		case exact:
			_, end := b.Range()
			p.set(min(Millis(end), m.MaxMs))
		default:
			p.set(Millis(b.labelTime()))
		}
	}
	out.JankyFrames, out.FrozenFrames, out.Slow20Frames, out.Slow30Frames = m.JankyFrames+n, m.FrozenFrames+n, m.Slow20Frames+n, m.Slow30Frames+n
	out.JankyPercent = percent(out.JankyFrames, out.Frames)
	out.shareSlow()
	if m.BelowTargetPercent != nil {
		out.BelowTargetPercent = new(percent(n+int(math.Round(*m.BelowTargetPercent*float64(m.Frames)/100)), out.Frames))
	}
	if m.SpikeFrames != nil {
		out.SpikeFrames = new(*m.SpikeFrames + n)
	}
	return &out
}

// atRank is the bucket of the nth shortest frame, or the open bucket if there are fewer.
func (h *Histogram) atRank(n int) Bucket {
	for b := range OpenBucket {
		n -= h[b]
		if n <= 0 {
			return b
		}
	}
	return OpenBucket
}
