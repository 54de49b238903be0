package dashboard

import (
	"math"
	"time"

	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/series"
	"frametop/stats/timeline"
)

const (
	// cachedFrom is the length of a view from which going through all its frames would slow each redraw.
	cachedFrom = 2 * time.Minute
	// settleTime is how long after a moment all that is known of it has come in.
	settleTime = 20 * time.Second
)

// columnCache keeps the columns of a long view that can no longer change.
type columnCache struct {
	frames  cached[timeline.Frame]
	hitches map[timeline.Frame]cause.Hitch   // those with a label
	lines   map[series.Name]*cached[float64] // by series, or frameRateLine
}

// cacheKey is everything besides its time that a column depends on.
type cacheKey struct {
	step              time.Duration
	started           time.Time
	layer             string
	breaks            int
	jankLimit, target float64
}

func (m *model) cacheKey(step time.Duration) cacheKey {
	s := &m.state.Summary
	key := cacheKey{step: step, breaks: len(s.Gaps) + len(s.Pauses) + len(s.Layer.Surfaces) + len(s.LeftOut())}
	best, _ := s.Best()
	if best == nil || s.StartedAt == nil || s.Layer.Name == nil || s.TargetFPS == nil {
		return key
	}
	key.started = *s.StartedAt
	key.layer = *s.Layer.Name
	key.jankLimit = math.Round(best.JankyAboveMs)
	key.target = s.VerdictTarget()
	return key
}

type cached[T timeline.Frame | float64] struct {
	key          cacheKey
	from, latest time.Duration
	values       []T
}

// get returns a value for each of the bars. latest is the end of the run just now.
func (c *cached[T]) get(key cacheKey, b *bars, latest time.Duration, compute func(from, step time.Duration, n int) []T) []T {
	n := len(b.ends)
	step := b.step
	out := make([]T, 0, n)
	fill := func(until int) {
		if until > len(out) {
			out = append(out, compute(b.from+time.Duration(len(out))*step, step, until-len(out))...)
		}
	}
	if c.key == key && step*time.Duration(n) > cachedFrom {
		shift := int((c.from - b.from) / step)
		settled := int((min(latest, c.latest) - settleTime - b.from) / step)
		first := max(shift, 0)
		end := min(n, shift+len(c.values), settled)
		if first < end {
			fill(first)
			out = append(out, c.values[first-shift:end-shift]...)
		}
	}
	fill(n)
	*c = cached[T]{key: key, from: b.from, latest: latest, values: out}
	return out
}

// frameRateLine asks line for the frame rate, which is not a series.
const frameRateLine series.Name = ""

// line returns a series' value for each of the bars. NaN is unknown.
func (m *model) line(b *bars, name series.Name) []float64 {
	t := &m.state.Timeline
	track := t.Readings.Track(name)
	if b.step == 0 {
		out := make([]float64, len(b.frames))
		for i, f := range b.frames {
			out[i] = math.NaN()
			if v := track.At(f.At); v != nil && f.Time > 0 {
				out[i] = *v
			} else if name == frameRateLine && f.Time > 0 && !t.IsLeftOut(f) {
				out[i] = float64(max(f.PollFrames, 1)) / f.Span().Length().Seconds()
			}
		}
		return out
	}
	compute := track.Means
	if name == frameRateLine {
		compute = t.PlayFPS
	}
	return coll.Entry(&m.columnCache.lines, name).get(m.cacheKey(b.step), b, t.Latest(), compute)
}
