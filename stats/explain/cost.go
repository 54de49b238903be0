package explain

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"sort"
	"time"

	"frametop/stats/cost"
	"frametop/stats/internal/span"
	"frametop/stats/series"
	"frametop/stats/threads"
)

// This file works out what a frame costs each part. Package cost adds that up.

// slowestClock is the share of its limit to which a governor may lower a clock.
const slowestClock = 0.3

// costWindow is what the cost of a frame needs of a window besides its threads, kept small since a long run has one for each second.
type costWindow struct {
	reading         int32 // an index into the log
	frames, frameMs float32
	// gpuMs is the GPU's time by its counter. Without a counter it is the most that the GPU can need.
	gpuMs    float32
	gpuLimit uint8 // in percent of the top clock, or 0
	gpu      gpuKnowledge
	gpuFull  bool
	paced    bool
}

type gpuKnowledge uint8

const (
	gpuUncounted gpuKnowledge = iota
	gpuClockHidden
	gpuKnown
)

// costWindows are in two lists, so that snapshots of a live run can share the long one.
type costWindows struct{ settled, recent []costWindow }

// costWindowOf is false for a window without a rate, or without a reading of the threads.
func (in *Inputs) costWindowOf(cut *window) (_ costWindow, known bool) {
	rate := cut.rate()
	if cut.load == nil || rate.FPS < threads.FewestFPS {
		return costWindow{}, false
	}
	w := *cut
	w.frameMs = w.meanOf(w.frames.Ms / w.frames.Count)
	in.readGPU(&w)
	c := costWindow{
		reading:  int32(in.Log.indexAfter(w.To - 1)), //nolint:gosec // there is one for each second
		frames:   float32(w.frames.Count),
		frameMs:  float32(w.frameMs.value()),
		gpuMs:    float32(min(w.gpuCostMs(), w.frameMs.value())),
		gpuLimit: uint8(w.meanIfRead(in.seriesMean(series.GPULimit, w.Span)).or(0)),
		gpuFull:  w.gpuLevel() == levelFull,
		paced:    rate.IsPaced(),
	}
	if w.gpuPercent.known() {
		c.gpu = gpuClockHidden
		if w.gpuClockPercent.known() {
			c.gpu = gpuKnown
		}
	}
	return c, true
}

// costsIn visits the readings that lie within a time and have a cost.
func (l Log) costsIn(within span.Span) iter.Seq2[*reading, costWindow] {
	const slack = 100 * time.Millisecond // by which a reading may reach into another scene
	return func(yield func(*reading, costWindow) bool) {
		for _, windows := range [][]costWindow{l.costs.settled, l.costs.recent} {
			first := sort.Search(len(windows), func(i int) bool { return l.readings[windows[i].reading].from+slack >= within.From })
			for _, c := range windows[first:] {
				if r := &l.readings[c.reading]; r.to-slack > within.To || !yield(r, c) {
					return
				}
			}
		}
	}
}

// FrameCost is the mean cost of a frame in some times, or nil.
func (l Log) FrameCost(times span.Set, targetFPS float64) *cost.Frame {
	var sum cost.Sum
	for _, within := range times {
		for r, c := range l.costsIn(within) {
			sum.AddFrames(float64(c.frames))
			c.addThreads(&sum, r, l.roles.at(r.middle()))
			c.addGPU(&sum)
		}
	}
	return sum.Frame(targetFPS)
}

// FrameCostBetween is FrameCost for one time.
func (l Log) FrameCostBetween(from, to time.Duration, targetFPS float64) *cost.Frame {
	return l.FrameCost(span.Set{span.Of(from, to)}, targetFPS)
}

// PartTime is what one part needed for a frame during one reading. Ms is NaN if that is not known.
type PartTime struct {
	span.Span
	Ms    float64
	Limit float64 // of its clock, as a share of the top
}

// PartTimes has those of the readings within a time, for a thread or, without a name, for the GPU.
func (l Log) PartTimes(within span.Span, thread string) (times []PartTime) {
	for r, c := range l.costsIn(within) {
		ms, limitPercent := c.firmGPUMs(), c.gpuLimit
		if thread != "" {
			ms, limitPercent = c.firmThreadMs(r, thread)
		}
		times = append(times, PartTime{Span: span.Of(r.from, r.to), Ms: ms, Limit: float64(cmp.Or(limitPercent, 100)) / 100})
	}
	return times
}

// firmGPUMs is NaN if the GPU may need less than it seems to.
func (c costWindow) firmGPUMs() float64 {
	if c.gpu != gpuKnown && !c.gpuFull {
		return math.NaN()
	}
	return float64(c.gpuMs)
}

// firmThreadMs is the same for a thread.
func (c costWindow) firmThreadMs(r *reading, thread string) (ms float64, limitPercent uint8) {
	i := slices.IndexFunc(r.threads, func(u threadUse) bool { return u.label() == thread })
	if i < 0 {
		return math.NaN(), 0
	}
	u := r.threads[i]
	if mayBeSlowed := u.clock == 0 && r.share(u) < threads.WholeCore; mayBeSlowed {
		return math.NaN(), u.limit
	}
	return c.neededMs(r, u), u.limit
}

func (c costWindow) addThreads(sum *cost.Sum, r *reading, roles threads.Roles) {
	main, mainRan := r.find(roles.Main)
	if !mainRan {
		return
	}
	render, _ := r.find(roles.Render)
	c.addThread(sum, cost.Main, r, main)
	c.addThread(sum, cost.Render, r, render)
	worker := r.busiestWorker(roles)
	workerMs := c.neededMs(r, worker)
	unknownMs := c.neededMs(r, c.busiestUnknown(r, roles, worker))
	unknown := cost.Doubt{Why: cost.UnknownThread, LeastMs: workerMs, MostMs: max(workerMs, unknownMs)}
	c.addThread(sum, cost.Worker, r, worker, unknown)
}

// neededMs is 0 for the zero value.
func (c costWindow) neededMs(r *reading, u threadUse) float64 {
	return u.neededMs(r.share(u) * float64(c.frameMs))
}

// busiestUnknown is the busiest thread that has no part, though nothing shows that frames do not wait for it. It may be the zero value.
func (c costWindow) busiestUnknown(r *reading, roles threads.Roles, worker threadUse) threadUse {
	for _, u := range r.threads {
		hasPart := u.tid == roles.Main || u.tid == roles.Render || u.thread == worker.thread
		worksInBatches := u.wakings > 0 && float32(u.wakings) < c.frames/2 && r.share(u) < threads.WholeCore
		if !hasPart && !worksInBatches && !u.hint.Background && u.standing(roles) != threads.Bystander {
			return u
		}
	}
	return threadUse{}
}

// busiestWorker is the busiest further thread that frames are known to wait for, by its load or by its name. It may be the zero value.
func (r *reading) busiestWorker(roles threads.Roles) threadUse {
	for _, u := range r.threads {
		if u.tid == roles.Main || u.tid == roles.Render {
			continue
		}
		isWorkerAtWork := u.hint.Worker && r.share(u) < flatOut && !roles.SeenUnmoved(u.tid)
		isNamedOrSeen := u.hint.MakesGameFrames() || roles.SeenInFrames(u.tid)
		if isWorkerAtWork || isNamedOrSeen && u.standing(roles) == threads.InFrames {
			return u
		}
	}
	return threadUse{}
}

// addThread takes the zero value for a part that no thread has just then. That counts as no time, since a worker may have none in a scene.
func (c costWindow) addThread(sum *cost.Sum, part cost.Part, r *reading, u threadUse, doubts ...cost.Doubt) {
	if u.thread == nil {
		sum.Add(float64(c.frames), cost.Need{Part: part}, doubts...)
		return
	}
	share := r.share(u)
	ms := c.neededMs(r, u)
	downTo := func(why cost.Why, inDoubt bool, factor float64) cost.Doubt {
		if !inDoubt {
			factor = 1
		}
		return cost.Doubt{Why: why, LeastMs: factor * ms, MostMs: ms}
	}
	// A smaller core also does less in each cycle, by about as much as its clock is lower.
	coreSpeed := float64(cmp.Or(u.cluster, 100)) / 100
	// Something else sets the rate of frames that keep a pace, or that wait for the GPU.
	mayBeWaiting := share >= threads.NeverSleeps && (c.paced || c.gpuFull)
	doubts = append(doubts,
		downTo(cost.ClockHidden, u.clock == 0 && share < threads.WholeCore, slowestClock),
		downTo(cost.Spins, mayBeWaiting, 0),
		downTo(cost.SmallCore, true, coreSpeed*coreSpeed),
		downTo(cost.LoweredLimit, u.limit > 0, float64(u.limit)/100),
		downTo(cost.ClockMoved, share < flatOut, 1-float64(u.swing)/100),
	)
	sum.Add(float64(c.frames), cost.Need{Part: part, Thread: u.label(), Ms: ms}, doubts...)
}

func (c costWindow) addGPU(sum *cost.Sum) {
	frames, ms := float64(c.frames), float64(c.gpuMs)
	if c.gpu == gpuUncounted {
		doubt := cost.Doubt{Why: cost.NoCounter, MostMs: ms}
		if c.gpuFull {
			doubt.LeastMs = ms
		}
		sum.Add(frames, cost.Need{Part: cost.GPU, Uncounted: true}, doubt)
		return
	}
	hidden := cost.Doubt{Why: cost.ClockHidden, LeastMs: ms, MostMs: ms}
	if c.gpu == gpuClockHidden && !c.gpuFull {
		hidden.LeastMs *= slowestClock
	}
	lowered := cost.Doubt{Why: cost.LoweredLimit, LeastMs: ms * float64(cmp.Or(c.gpuLimit, 100)) / 100, MostMs: ms}
	sum.Add(frames, cost.Need{Part: cost.GPU, Ms: ms}, hidden, lowered)
}
