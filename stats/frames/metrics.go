// Package frames turns frame times into figures, from histograms or from each frame's own time. docs/metrics.md defines them.
package frames

import (
	"time"

	"frametop/stats/units"
)

// Metrics is the set of figures that both bases give. docs/metrics.md defines them.
// A nil figure needs more frames than there are.
type Metrics struct {
	Frames           int       `json:"frames"`
	AvgFPS           float64   `json:"avg_fps"`
	AvgMs            float64   `json:"avg_ms"`
	MinMs            float64   `json:"min_ms"`
	P1Ms             *float64  `json:"p1_ms"`
	P25Ms            *float64  `json:"p25_ms"`
	P50Ms            *float64  `json:"p50_ms"`
	P75Ms            *float64  `json:"p75_ms"`
	P90Ms            *float64  `json:"p90_ms"`
	P90FPS           *float64  `json:"p90_fps"`
	P99Ms            *float64  `json:"p99_ms"`
	P99FPS           *float64  `json:"p99_fps"`
	P999Ms           *float64  `json:"p999_ms"`
	P999FPS          *float64  `json:"p999_fps"`
	Low1AvgFPS       *float64  `json:"low_1_avg_fps"`
	MaxMs            float64   `json:"max_ms"`
	JankyAboveMs     float64   `json:"janky_above_ms"` // at the refresh rate with the most frames
	JankyFrames      int       `json:"janky_frames"`
	JankyPercent     float64   `json:"janky_percent"`
	HitchMsPerS      float64   `json:"hitch_ms_per_s"`
	FrozenFrames     int       `json:"frozen_frames"`
	FrozenPercent    float64   `json:"frozen_percent"`
	Slow20Frames     int       `json:"slow_20fps_frames"`
	Slow20Percent    float64   `json:"slow_20fps_percent"`
	Slow30Frames     int       `json:"slow_30fps_frames"`
	Slow30Percent    float64   `json:"slow_30fps_percent"`
	SlowSession20FPS bool      `json:"slow_session_20fps"`
	SlowSession30FPS bool      `json:"slow_session_30fps"`
	Histogram        Histogram `json:"histogram"`

	BelowTargetPercent float64  `json:"below_target_percent" with:"rates"`
	UsualMs            float64  `json:"usual_ms" with:"rates"`
	SpikeFrames        int      `json:"spike_frames" with:"rates"`
	Rates              []AtRate `json:"rates"`

	// Only timestamps give these.
	Low01AvgFPS           *float64 `json:"low_01_avg_fps"`
	FrameDeltaMs          *float64 `json:"frame_delta_ms"`
	PerfDogJank           *int     `json:"perfdog_jank"`
	PerfDogBigJank        *int     `json:"perfdog_big_jank"`
	PerfDogStutterPercent *float64 `json:"perfdog_stutter_percent"`

	detail Bins // exact frame times, for Density; a saved summary has only the Histogram
}

// ElapsedMs is the frames' summed time.
func (m *Metrics) ElapsedMs() float64 { return 1000 * float64(m.Frames) / m.AvgFPS }

// AtRate describes the frames that came at one refresh rate, which has a pace of its own.
// The janky frames, and those below the target, are the slowest ones of the histogram.
type AtRate struct {
	Hz                float64   `json:"hz"`
	PaceMs            float64   `json:"pace_ms"`
	JankyFrames       int       `json:"janky_frames"`
	BelowTargetFrames int       `json:"below_target_frames"`
	Histogram         Histogram `json:"histogram"`
}

func optionalMs(d *time.Duration) *float64 {
	if d == nil {
		return nil
	}
	return new(units.RoundMs(*d))
}

func msAndFPS(d *time.Duration) (ms, fps *float64) {
	if d != nil && *d > 0 {
		fps = new(units.Round(1/d.Seconds(), 3))
	}
	return optionalMs(d), fps
}

// ElapsedMs is the frames' summed time. It is a float because a damaged file's counts could overflow a Duration.
func (bs Bins) ElapsedMs() (ms float64) {
	for _, b := range bs {
		ms += float64(b.Count) * units.Millis(b.Time)
	}
	return ms
}

// Measure is the one place that computes Metrics. It returns nil without frames.
func Measure(d Distribution, p Pacing) *Metrics {
	n := d.All.Count()
	if n == 0 {
		return nil
	}
	elapsed := d.All.ElapsedMs()
	m := &Metrics{
		Frames: n,
		AvgFPS: units.Round(1000*float64(n)/elapsed, 3),
		AvgMs:  units.Round(elapsed/float64(n), 3),
		MinMs:  units.RoundMs(d.All[0].Label),
		P1Ms:   optionalMs(d.All.percentile(10)),
		P25Ms:  optionalMs(d.All.percentile(250)),
		P50Ms:  optionalMs(d.All.percentile(500)),
		P75Ms:  optionalMs(d.All.percentile(750)),
		MaxMs:  units.RoundMs(d.longest),
	}
	m.P90Ms, m.P90FPS = msAndFPS(d.All.percentile(900))
	m.P99Ms, m.P99FPS = msAndFPS(d.All.percentile(990))
	m.P999Ms, m.P999FPS = msAndFPS(d.All.percentile(999))
	if m.P99Ms != nil {
		m.Low1AvgFPS = new(units.Round(1000/d.All.slowestMeanMs((n+99)/100), 3))
	}
	if !d.bucketed {
		m.detail = d.All
		if m.P999Ms != nil {
			m.Low01AvgFPS = new(units.Round(1000/d.All.slowestMeanMs((n+999)/1000), 3))
		}
	}
	m.countJank(d, p, elapsed)
	m.countSlow(d.All)
	spikes, _ := p.Spikes(d)
	m.SpikeFrames, m.UsualMs = spikes.Frames, units.Round(UsualMs(Sum{n, elapsed}, spikes), 3)
	return m
}

// slowestMeanMs is the mean length of the n longest frames.
func (bs Bins) slowestMeanMs(n int) float64 {
	var sum float64
	left := n
	for i := len(bs) - 1; left > 0; i-- {
		take := min(left, bs[i].Count)
		sum += float64(take) * units.Millis(bs[i].Time)
		left -= take
	}
	return sum / float64(n)
}

func (m *Metrics) countJank(d Distribution, p Pacing, elapsedMs float64) {
	var hitchMs float64
	var mostFrames, belowTarget int
	for _, r := range d.Rates {
		pace := p.Pace(r.Stated)
		jankLimit := p.JankLimit(r.Stated)
		targetLimit := p.TargetLimit(r.Stated)
		if n := r.Bins.Count(); n > mostFrames {
			mostFrames = n
			m.JankyAboveMs = units.Round(units.Millis(jankLimit), 2)
		}
		at := AtRate{Hz: units.Hertz(r.Period), PaceMs: units.RoundMs(pace), Histogram: r.Bins.histogram()}
		for _, b := range r.Bins {
			if b.Time > jankLimit {
				at.JankyFrames += b.Count
				hitchMs += float64(b.Count) * units.Millis(b.Time-pace)
			}
			if b.Time > targetLimit {
				at.BelowTargetFrames += b.Count
			}
		}
		m.Histogram.Add(&at.Histogram)
		m.Rates = append(m.Rates, at)
		m.JankyFrames += at.JankyFrames
		belowTarget += at.BelowTargetFrames
	}
	m.JankyPercent = units.Percent(m.JankyFrames, m.Frames)
	m.BelowTargetPercent = units.Percent(belowTarget, m.Frames)
	m.HitchMsPerS = units.Round(1000*hitchMs/elapsedMs, 3)
}

func (m *Metrics) countSlow(all Bins) {
	var in [Frozen + 1]int
	for _, b := range all {
		in[slowBand(b.Label)] += b.Count
	}
	m.FrozenFrames = in[Frozen]
	m.Slow20Frames = m.FrozenFrames + in[Slow20]
	m.Slow30Frames = m.Slow20Frames + in[Slow30]
	m.FrozenPercent = units.Percent(m.FrozenFrames, m.Frames)
	m.Slow20Percent = units.Percent(m.Slow20Frames, m.Frames)
	m.Slow30Percent = units.Percent(m.Slow30Frames, m.Frames)
	m.SlowSession20FPS = m.Slow20Percent > SlowSessionPercent
	m.SlowSession30FPS = m.Slow30Percent > SlowSessionPercent
}

// Percentiles describes durations other than frame times: a latency or a render stage.
type Percentiles struct {
	P50Ms *float64 `json:"p50_ms"`
	P90Ms *float64 `json:"p90_ms"`
	P99Ms *float64 `json:"p99_ms"`
	MaxMs float64  `json:"max_ms"`
}

// Percentiles describes the durations, or returns nil if there are none.
func (bs Bins) Percentiles(longest time.Duration) *Percentiles {
	if len(bs) == 0 {
		return nil
	}
	return &Percentiles{
		P50Ms: optionalMs(bs.percentile(500)),
		P90Ms: optionalMs(bs.percentile(900)),
		P99Ms: optionalMs(bs.percentile(990)),
		MaxMs: units.RoundMs(longest),
	}
}

// Rated reports whether there are enough frames to speak of a rate.
func (m *Metrics) Rated() bool { return m.P90Ms != nil }

// TooSlow reports whether the usual rate falls short of a target.
func (m *Metrics) TooSlow(targetFPS float64) bool {
	return m.Rated() && FallsShort(1000/m.UsualMs, targetFPS)
}
