package explain

import (
	"fmt"
	"math"
	"slices"
	"time"

	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/engine"
	"frametop/stats/units"
)

// ManyFaults is the rise in major page faults from which a wait is put down to them.
const ManyFaults = 20

const traceHint = "; frametop trace can show what ran."

func unknown(why string) cause.Hitch {
	return cause.Hitch{Cause: cause.Unknown, Evidence: why + traceHint}
}

func onGPU(ms float64, s LongFrame) cause.Hitch {
	return cause.Hitch{Cause: cause.GPU, Evidence: fmt.Sprintf("the GPU took about %.0f ms to finish it.", min(ms, units.Millis(s.Length)))}
}

// byReadings explains a spike from readings that are a second apart.
func (r *Inputs) byReadings(s LongFrame) cause.Hitch {
	lengthMs := units.Millis(s.Length)
	if fence, long := r.longFence(s); long {
		// Two spikes of one poll share its worst fence.
		if near := r.Frames(s.From-time.Second/2, s.To+time.Second/2); near.Spikes > 1.5 {
			return unknown("a frame waited long for the GPU, but there were several spikes at the time")
		}
		return onGPU(fence, s)
	}
	during, usual := r.around(s)
	switch {
	case len(during) == 0:
		return unknown("the game's threads were not read then")
	case len(usual) == 0:
		return unknown("there is no quiet second beside it to compare the threads with")
	}
	c := newComparison(during, usual, r.Frames(during[0].from, during[len(during)-1].to), lengthMs)
	var busiest, likeliest excess
	for _, e := range c.excesses() {
		// A thread that is always this busy, frames or none, is not what changed.
		if e.byTime < lengthMs/6 && !e.role.Paces {
			continue
		}
		if e.atLeast > busiest.atLeast {
			busiest = e
		}
		if e.atMost > likeliest.atMost {
			likeliest = e
		}
	}
	switch {
	case busiest.atLeast >= c.otherSpikesMs+lengthMs/2:
		return cause.Hitch{Cause: cause.Busy, Thread: &busiest.thread,
			Evidence: fmt.Sprintf("%s ran %.0f ms longer than usual.", busiest.thread, min(busiest.atLeast, lengthMs))}
	case likeliest.atMost >= lengthMs/2.5:
		return unknown(fmt.Sprintf("%s ran up to %.0f ms longer than usual, which is not clear enough", likeliest.thread, min(likeliest.atMost, lengthMs)))
	case c.overUsual(func(s *reading) float64 { return float64(s.cpuMs) }) >= lengthMs/2:
		return unknown("the game was busy, but on several threads or on one that has ended")
	}
	return c.idle()
}

// idle is the cause of a hitch in which no thread was seen to be busy. A few ms on a thread that seldom runs are not seen.
func (c comparison) idle() cause.Hitch {
	if faults := c.overUsual(func(s *reading) float64 { return float64(s.faults) }); faults >= ManyFaults {
		return cause.Hitch{Cause: cause.Waiting, Evidence: fmt.Sprintf("it waited for storage or swap: major faults rose by %.0f, and no thread was seen to be busy.", faults)}
	}
	return cause.Hitch{Cause: cause.Waiting, Evidence: "no thread was seen to be busy, so it waited for a lock, storage or the system."}
}

// longFence reports whether the GPU took half of the spike, beyond what it takes for any frame there.
func (r *Inputs) longFence(s LongFrame) (fenceMs float64, long bool) {
	const pollDoubt = time.Second
	own := r.Fences(s.From-pollDoubt, s.To+pollDoubt, s.Length*2/3)
	if own == nil {
		return 0, false
	}
	usual := 0.0
	for _, f := range []*Fences{r.Fences(s.From-3*pollDoubt, s.From-pollDoubt, 0), r.Fences(s.To+pollDoubt, s.To+3*pollDoubt, 0)} {
		if f != nil {
			usual = max(usual, f.MeanMs)
		}
	}
	return own.WorstMs, own.WorstMs-usual >= units.Millis(s.Length)/2
}

// quiet is a reading without spikes, and the frame time during it.
type quiet struct {
	*reading
	frameMs float64
}

// around returns the readings that hold a spike, or none if they leave part of it out, and the quiet ones nearest to them.
func (r *Inputs) around(s LongFrame) (during []*reading, usual []quiet) {
	const eachSide, reach, longest = 2, 5, 3 * time.Second
	all := r.Log.samples
	first := r.Log.after(s.From)
	if first == len(all) {
		return nil, nil
	}
	margin := time.Duration(min(max(all[first].doubtMs, 60), 400)) * time.Millisecond
	first = r.Log.after(s.From - margin)
	end := min(r.Log.after(s.To+margin)+1, len(all))
	covered := s.From
	for i := first; i < end; i++ {
		if all[i].from <= covered && all[i].to-all[i].from <= longest {
			covered = max(covered, all[i].to)
			during = append(during, &all[i])
		}
	}
	if covered < s.To {
		return nil, nil
	}
	for _, side := range [][2]int{{first - 1, -1}, {end, 1}} {
		for i, found := side[0], 0; i >= 0 && i < len(all) && found < eachSide && (i-side[0])*side[1] < reach; i += side[1] {
			// The part of a spike that lies in a reading may belong to a frame that ends in the next.
			own, next := r.Frames(all[i].from-margin, all[i].to+margin), r.Frames(all[i].to, all[i].to+time.Second/2)
			if own.Count > 0 && own.Spikes+next.Spikes == 0 {
				usual, found = append(usual, quiet{&all[i], r.Frames(all[i].from, all[i].to).UsualMs}), found+1
			}
		}
	}
	return during, usual
}

// comparison sets the readings that hold a spike against the quiet ones.
type comparison struct {
	during                   []*reading
	usual                    []quiet
	elapsedMs, otherSpikesMs float64
	frames                   float64 // that came in that time, the spike among them
}

func newComparison(during []*reading, usual []quiet, f FrameSum, lengthMs float64) comparison {
	c := comparison{during: during, usual: usual}
	for _, s := range during {
		c.elapsedMs += float64(s.elapsedMs)
	}
	if f.Spikes > 1 {
		c.otherSpikesMs = max(0, f.SpikeMs-lengthMs)
	}
	// The count comes from the phone's own clock, so that it does not depend on where the readings were placed.
	frameMs := usual[0].frameMs
	if f.Count-f.Spikes >= 3 {
		frameMs = (f.Ms - f.SpikeMs) / (f.Count - f.Spikes)
	}
	// A quiet reading at another frame rate is of another scene.
	alike := coll.Without(usual, func(q quiet) bool { return math.Abs(q.frameMs-frameMs) > 0.1*frameMs })
	if len(alike) > 0 {
		c.usual = alike
	}
	c.frames = 1 + max(0, c.elapsedMs-lengthMs-c.otherSpikesMs)/frameMs
	return c
}

// overUsual is how much more there was of something than in the fullest quiet reading, for the same time.
func (c comparison) overUsual(amount func(*reading) float64) (extra float64) {
	var rate float64
	for _, q := range c.usual {
		rate = max(rate, amount(q.reading)/float64(q.elapsedMs))
	}
	for _, s := range c.during {
		extra += amount(s)
	}
	return extra - rate*c.elapsedMs
}

// excess is how much longer a thread ran, in ms: than for that many frames in the quiet readings, and than in that much time.
type excess struct {
	thread                  string
	tid                     int32
	role                    engine.Role
	atLeast, atMost, byTime float64
}

func (s *reading) ranMs(tid int32) float64 {
	for _, u := range s.threads {
		if u.tid == tid {
			return float64(u.ranMs)
		}
	}
	return 0
}

func (c comparison) excesses() (out []excess) {
	var seen []int32
	for _, s := range c.during {
		for _, u := range s.threads {
			if slices.Contains(seen, u.tid) {
				continue
			}
			seen = append(seen, u.tid)
			var ran, most float64
			least := math.Inf(1)
			for _, s := range c.during {
				ran += s.ranMs(u.tid)
			}
			for _, q := range c.usual {
				each := q.ranMs(u.tid) / float64(q.elapsedMs) * q.frameMs
				most, least = max(most, each), min(least, each)
			}
			byTime := c.overUsual(func(s *reading) float64 { return s.ranMs(u.tid) })
			out = append(out, excess{cause.ThreadLabel(u.name, u.tid), u.tid, u.role, ran - most*c.frames, ran - least*c.frames, byTime})
		}
	}
	return out
}
