package stats

import (
	"math"
	"time"
)

// Metrics is the set of figures that both resolutions give. docs/metrics.md defines them.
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

	// The first release's summaries lack these.
	BelowTargetPercent *float64 `json:"below_target_percent"`
	UsualMs            *float64 `json:"usual_ms"`
	SpikeFrames        *int     `json:"spike_frames"`
	Rates              []AtRate `json:"rates"`

	// Only timestamps give these.
	Low01AvgFPS           *float64 `json:"low_01_avg_fps"`
	FrameDeltaMs          *float64 `json:"frame_delta_ms"`
	PerfDogJank           *int     `json:"perfdog_jank"`
	PerfDogBigJank        *int     `json:"perfdog_big_jank"`
	PerfDogStutterPercent *float64 `json:"perfdog_stutter_percent"`

	detail bins // exact frame times, for Density; a saved summary has only the Histogram
}

// AtRate describes the frames that came at one refresh rate, which has a pace of its own.
// The janky frames, and those below the target, are the slowest ones of the histogram.
type AtRate struct {
	Hz                float64   `json:"hz"`
	PaceMs            float64   `json:"pace_ms"`
	JankyFrames       int       `json:"janky_frames"`
	BelowTargetFrames int       `json:"below_target_frames"`
	Histogram         Histogram `json:"histogram"`
}

// Millis is d in milliseconds.
func Millis(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func fromMillis(ms float64) time.Duration { return time.Duration(ms * float64(time.Millisecond)) }

func round(x float64, places int) float64 {
	scale := math.Pow10(places)
	return math.Round(x*scale) / scale
}

func roundMs(d time.Duration) float64 { return round(Millis(d), 3) }
func seconds(d time.Duration) float64 { return round(d.Seconds(), 3) }

// Hertz is the rate of something that takes d, to two decimals.
func Hertz(d time.Duration) float64 { return round(1/d.Seconds(), 2) }

// percent keeps six decimals, so that one frame in a day's run is not 0.
func percent(part, whole int) float64 { return round(100*float64(part)/float64(whole), 6) }

func optionalMs(d *time.Duration) *float64 {
	if d == nil {
		return nil
	}
	return new(roundMs(*d))
}

func msAndFPS(d *time.Duration) (ms, fps *float64) {
	if d != nil && *d > 0 {
		fps = new(round(1/d.Seconds(), 3))
	}
	return optionalMs(d), fps
}

// elapsedMs is a float because a hostile count would overflow a Duration.
func (bs bins) elapsedMs() (ms float64) {
	for _, b := range bs {
		ms += float64(b.count) * Millis(b.time)
	}
	return ms
}

// measure is the one place that computes Metrics. It returns nil without frames.
func measure(d distribution, p pacing) *Metrics {
	n := d.all.count()
	if n == 0 {
		return nil
	}
	elapsed := d.all.elapsedMs()
	m := &Metrics{
		Frames: n,
		AvgFPS: round(1000*float64(n)/elapsed, 3),
		AvgMs:  round(elapsed/float64(n), 3),
		MinMs:  roundMs(d.all[0].label),
		P1Ms:   optionalMs(d.all.percentile(10)),
		P25Ms:  optionalMs(d.all.percentile(250)),
		P50Ms:  optionalMs(d.all.percentile(500)),
		P75Ms:  optionalMs(d.all.percentile(750)),
		MaxMs:  roundMs(d.longest),
	}
	m.P90Ms, m.P90FPS = msAndFPS(d.all.percentile(900))
	m.P99Ms, m.P99FPS = msAndFPS(d.all.percentile(990))
	m.P999Ms, m.P999FPS = msAndFPS(d.all.percentile(999))
	if m.P99Ms != nil {
		m.Low1AvgFPS = new(round(1000/d.all.slowestMeanMs((n+99)/100), 3))
	}
	if !d.bucketed {
		m.detail = d.all
		if m.P999Ms != nil {
			m.Low01AvgFPS = new(round(1000/d.all.slowestMeanMs((n+999)/1000), 3))
		}
	}
	m.countJank(d, p, elapsed)
	m.countSlow(d.all)
	spikes, _ := p.spikes(d)
	m.SpikeFrames, m.UsualMs = &spikes.frames, new(round(usualMs(frameSum{n, elapsed}, spikes), 3))
	return m
}

func (bs bins) slowestMeanMs(n int) float64 {
	var sum float64
	for i, left := len(bs)-1, n; left > 0; i-- {
		take := min(left, bs[i].count)
		sum += float64(take) * Millis(bs[i].time)
		left -= take
	}
	return sum / float64(n)
}

func (m *Metrics) countJank(d distribution, p pacing, elapsedMs float64) {
	var hitchMs float64
	busiest, belowTarget := 0, 0
	for _, r := range d.rates {
		pace, limit, targetLimit := p.pace(r.stated), p.jankLimit(r.stated), p.targetLimit(r.stated)
		if n := r.bins.count(); n > busiest {
			busiest, m.JankyAboveMs = n, round(Millis(limit), 2)
		}
		at := AtRate{Hz: Hertz(r.period), PaceMs: roundMs(pace), Histogram: r.bins.histogram()}
		for _, b := range r.bins {
			if b.time > limit {
				at.JankyFrames += b.count
				hitchMs += float64(b.count) * Millis(b.time-pace)
			}
			if b.time > targetLimit {
				at.BelowTargetFrames += b.count
			}
		}
		m.Histogram.Add(&at.Histogram)
		m.Rates = append(m.Rates, at)
		m.JankyFrames += at.JankyFrames
		belowTarget += at.BelowTargetFrames
	}
	m.JankyPercent, m.BelowTargetPercent = percent(m.JankyFrames, m.Frames), new(percent(belowTarget, m.Frames))
	m.HitchMsPerS = round(1000*hitchMs/elapsedMs, 3)
}

func (m *Metrics) countSlow(all bins) {
	var in [Frozen + 1]int
	for _, b := range all {
		in[slowBand(b.label)] += b.count
	}
	m.FrozenFrames = in[Frozen]
	m.Slow20Frames = m.FrozenFrames + in[Slow20]
	m.Slow30Frames = m.Slow20Frames + in[Slow30]
	m.shareSlow()
}

func (m *Metrics) shareSlow() {
	m.FrozenPercent = percent(m.FrozenFrames, m.Frames)
	m.Slow20Percent = percent(m.Slow20Frames, m.Frames)
	m.Slow30Percent = percent(m.Slow30Frames, m.Frames)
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

func (bs bins) percentiles(longest time.Duration) *Percentiles {
	if len(bs) == 0 {
		return nil
	}
	return &Percentiles{
		optionalMs(bs.percentile(500)), optionalMs(bs.percentile(900)), optionalMs(bs.percentile(990)), roundMs(longest),
	}
}
