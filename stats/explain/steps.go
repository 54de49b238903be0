package explain

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"
	"time"

	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/internal/span"
	"frametop/stats/maybe"
	"frametop/stats/units"
)

// The cause of a short hitch, from samples of the main and render threads that are a few frames apart.

// point is a sample: the counters so far, in ms. The first two are the threads' running, and the last two their waiting for a core.
type point struct {
	at     time.Duration
	counts [4]float64
}

// points returns the unbroken run of samples that holds a time, as far as it lies within reach.
func (l Log) points(around span.Span, reach time.Duration) (out []point, of *watched) {
	for i := l.after(around.From - reach); i < len(l.samples) && l.samples[i].from < around.To+reach; i++ {
		s := &l.samples[i]
		if n := len(out); n == 0 || s.watched == nil || *s.watched != *of || s.stepsFrom != out[n-1].at {
			if n > 0 && out[n-1].at >= around.To {
				break
			}
			if out = out[:0]; s.watched == nil {
				continue
			}
			out, of = append(out, point{at: s.stepsFrom}), s.watched
		}
		for step := range s.steps.All() {
			p := out[len(out)-1]
			p.at += step.Length
			for k, d := range [...]time.Duration{step.Main.Ran, step.Render.Ran, step.Main.Waited, step.Render.Waited} {
				p.counts[k] += units.Millis(d)
			}
			out = append(out, p)
		}
	}
	if len(out) == 0 || out[0].at > around.From || out[len(out)-1].at < around.To {
		return nil, nil
	}
	return out, of
}

// rise is by how much a counter rose beyond the usual, and how much it may do that by chance. usual is for one frame.
type rise struct{ extra, margin, usual float64 }

// rises sets the counters between two samples against calm spans with as many frames. It is false without enough of those.
func rises(points []point, a, b int, drawn, pace time.Duration, stalls span.Set) (out [4]rise, known bool) {
	const fewest, leastMargin = 4, 3 // the counters move at the kernel's ticks
	var calm [4][]float64
	for i, j := 0, 1; j < len(points); i = j {
		for j = i + 1; j < len(points)-1 && points[j+1].at-points[i].at <= drawn; {
			j++
		}
		if j < len(points) && len(stalls.Touching(span.Of(points[i].at, points[j].at))) == 0 {
			for k := range calm {
				calm[k] = append(calm[k], (points[j].counts[k]-points[i].counts[k])*float64(drawn)/float64(points[j].at-points[i].at))
			}
		}
	}
	if len(calm[0]) < fewest {
		return out, false
	}
	for k, all := range calm {
		usual := coll.MedianInPlace(all)
		for i := range all {
			all[i] = math.Abs(all[i] - usual)
		}
		out[k] = rise{points[b].counts[k] - points[a].counts[k] - usual, max(3*coll.MedianInPlace(all), leastMargin), usual * float64(pace) / float64(drawn)}
	}
	return out, true
}

// bySteps is false if the threads were not sampled then.
func (r *Inputs) bySteps(s LongFrame) (_ cause.Hitch, sampled bool) {
	const reach = LookAhead - time.Second
	late, work := s.late()
	lateMs, lengthMs := units.Millis(late), units.Millis(s.Length)
	if s.Polled {
		return cause.Hitch{}, false
	}
	if ms, stalled := r.gpuStalled(s, lateMs); stalled {
		return onGPU(ms, s), true
	}
	points, threads := r.Log.points(work, reach)
	if points == nil {
		return cause.Hitch{}, false
	}
	a := sort.Search(len(points), func(i int) bool { return points[i].at > work.From }) - 1
	b := sort.Search(len(points), func(i int) bool { return points[i].at >= work.To })
	between := span.Of(points[a].at, points[b].at)
	// Another late frame between the same samples may own a part of any rise.
	var others time.Duration
	var stalls []span.Span
	for _, o := range r.LongFrames(work.From-reach, work.To+reach, s.Pace+s.Period/2) {
		o.Pace = s.Pace
		itsLate, its := o.late()
		if stalls = append(stalls, its); o.To != s.To {
			others += min(max(itsLate, 0), max(between.Clip(its).Length(), 0))
		}
	}
	all, known := rises(points, a, b, max(between.Length()-late-others, s.Pace), s.Pace, span.Union(stalls))
	if !known {
		return cause.Hitch{}, false
	}
	h := r.judgeRises(all, threads, s, units.Millis(others))
	for i, name := range threads.names {
		if i == 0 || threads.tids[1] != threads.tids[0] {
			ran := min(max(all[i].extra+all[i].usual, 0), lengthMs)
			ready := min(max(all[2+i].extra+all[2+i].usual, 0), lengthMs-ran)
			h.Threads = append(h.Threads, cause.States{Name: cause.ThreadLabel(name, threads.tids[i]), RunningMs: units.Round(ran, 1), ReadyMs: units.Round(ready, 1), AsleepMs: units.Round(lengthMs-ran-ready, 1)})
		}
	}
	return h, true
}

func (r *Inputs) judgeRises(all [4]rise, threads *watched, s LongFrame, othersMs float64) cause.Hitch {
	const leastLate, rival = 4, 0.7
	late, _ := s.late()
	lateMs, lengthMs := units.Millis(late), units.Millis(s.Length)
	if lateMs < leastLate {
		return unknown("the game had it ready about in time, and it was shown late")
	}
	order := []int{0, 1, 2, 3}
	if threads.tids[0] == threads.tids[1] {
		order = []int{0, 2}
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(all[j].extra, all[i].extra) })
	// What keeps the main thread from a core often keeps the other from one too.
	if order[0] >= 2 && order[1] >= 2 && all[2].extra >= rival*all[3].extra {
		order = append([]int{2}, order[2:]...)
	}
	says := func(k int) string {
		name, ms := cause.ThreadLabel(threads.names[k%2], threads.tids[k%2]), min(all[k].extra, lengthMs)
		if k < 2 {
			return fmt.Sprintf("%s ran %.0f ms longer than usual", name, ms)
		}
		return fmt.Sprintf("%s waited %.0f ms for a core", name, ms)
	}
	switch first, next := all[order[0]], all[order[1]]; {
	case first.extra >= lateMs/2+othersMs && first.extra > first.margin && next.extra >= rival*first.extra:
		return unknown(says(order[0]) + ", and " + says(order[1]))
	case first.extra >= lateMs/2+othersMs && first.extra > first.margin:
		k := order[0]
		return cause.Hitch{Cause: maybe.Either(k < 2, cause.Busy, cause.Starved), Thread: new(cause.ThreadLabel(threads.names[k%2], threads.tids[k%2])), Evidence: says(k) + "."}
	case first.extra >= lateMs/2, max(all[0].extra, 0)+max(all[2].extra, 0) >= lateMs*0.6, max(all[0].margin, all[1].margin) > lateMs:
		return unknown("the threads' times are not clear enough")
	}
	return r.whileAsleep(s, threads)
}

// whileAsleep looks for another thread that ran for about as long as the frame was late. That is a coincidence in time, and no proof of a lock.
func (r *Inputs) whileAsleep(s LongFrame, asleep *watched) cause.Hitch {
	late, work := s.late()
	lateMs := units.Millis(late)
	during, usual := r.around(LongFrame{From: work.From, To: work.To})
	if len(during) == 0 || len(usual) == 0 {
		return unknown("the threads that make frames slept, and the others cannot be told")
	}
	sleeper := cause.ThreadLabel(asleep.names[0], asleep.tids[0])
	var fits, misfits []excess
	for _, e := range r.bursts(during, s.Pace+s.Period/2) {
		switch {
		case slices.Contains(asleep.tids[:], e.tid) || e.role.Aside || e.atMost < 0.4*lateMs || r.burstsIdly(e.tid, s):
		case e.atMost >= 0.6*lateMs && e.atLeast >= 0.3*lateMs && e.atMost <= 1.3*lateMs+3*units.Millis(s.Period):
			fits = append(fits, e)
		default:
			misfits = append(misfits, e)
		}
	}
	switch {
	case len(fits) == 1:
		return cause.Hitch{Cause: cause.Busy, Thread: &fits[0].thread,
			Evidence: fmt.Sprintf("%s ran %.0f ms longer than usual while %s slept.", fits[0].thread, min(fits[0].atMost, units.Millis(s.Length)), sleeper)}
	case len(fits)+len(misfits) > 0:
		return unknown(fmt.Sprintf("%s slept, and %s was busy within that second", sleeper, append(fits, misfits...)[0].thread))
	}
	return comparison{during: during, usual: usual}.idle()
}

// bursts says how much longer each thread ran in some readings than it usually does about then.
func (r *Inputs) bursts(during []*reading, over time.Duration) (out []excess) {
	const eachSide = 3 * time.Second
	near := r.Log.samples[r.Log.after(during[0].from-eachSide):r.Log.after(during[len(during)-1].to+eachSide)]
	beside := map[*reading]bool{} // whether it is calm
	for i := range near {
		const margin = 100 * time.Millisecond
		if q := &near[i]; q.to == during[0].from || q.from == during[len(during)-1].to {
			beside[q] = len(r.LongFrames(q.from, q.to+margin, over)) == 0
		}
	}
	for _, s := range during {
		for _, u := range s.threads {
			if len(near) == 0 || slices.ContainsFunc(out, func(e excess) bool { return e.tid == u.tid }) {
				continue
			}
			shares := make([]float64, len(near))
			for i := range near {
				shares[i] = near[i].ranMs(u.tid) / float64(near[i].elapsedMs)
			}
			slices.Sort(shares)
			// A thread that has just begun its steady work is as busy in a second beside these. If that has a stall too, who can tell?
			usual, doubtful := shares[len(shares)/3], 0.0
			for q, calm := range beside {
				share := q.ranMs(u.tid) / float64(q.elapsedMs)
				if doubtful = max(doubtful, share); calm {
					usual = max(usual, share)
				}
			}
			e := excess{thread: cause.ThreadLabel(u.name, u.tid), tid: u.tid, role: u.role}
			for _, s := range during {
				e.atMost += max(s.ranMs(u.tid)-usual*float64(s.elapsedMs), 0)
				e.atLeast += max(s.ranMs(u.tid)-max(usual, doubtful)*float64(s.elapsedMs), 0)
			}
			out = append(out, e)
		}
	}
	return out
}

// burstsIdly reports whether a thread has twice of late been busy without delaying a frame.
func (r *Inputs) burstsIdly(tid int32, s LongFrame) bool {
	const back, leastMs, margin = 30 * time.Second, 15, 150 * time.Millisecond
	readings := r.Log.samples[r.Log.after(s.From-back):r.Log.after(s.To+LookAhead-time.Second)]
	least, times := math.Inf(1), 0
	for i := range readings {
		least = min(least, readings[i].ranMs(tid))
	}
	for i := 0; i < len(readings) && times < 2; i++ {
		if extra := readings[i].ranMs(tid) - least; extra >= leastMs {
			var late time.Duration
			for _, o := range r.LongFrames(readings[i].from-margin, readings[i].to+margin, s.Pace+s.Period/2) {
				late += o.Length + 3*s.Period
			}
			if extra > units.Millis(late) {
				times++
			}
		}
	}
	return times >= 2
}
