package explain

import (
	"cmp"
	"math"
	"time"

	"frametop/stats/maybe"
	"frametop/stats/series"
)

const (
	gpuFull, gpuClose = 90.0, 70.0 // percent busy
	fenceFull         = 1.0        // post2acquire over the frame time
	topClock          = 85.0       // percent: from here a governor has no more to give
)

// weighGPU allows for counters that are slow to follow the fences, which are always of the moment.
func (r *Inputs) weighGPU(w *window) {
	const lag, coarse, working = time.Second, 3 * time.Second, 35
	seconds, track := w.frameMs.weight, r.Readings.Track(series.GPU)
	if f := r.Fences(w.from, w.to, 0); f != nil {
		w.fenceMs = meanOf(&f.MeanMs, seconds)
	}
	busy := track.Mean(w.from, w.to)
	if busy != nil && *busy < gpuFull && w.fenceMs.known() && w.fenceRatio() >= fenceFull {
		if next := track.Mean(w.from+lag, w.to+lag); next != nil && *next >= gpuFull { // Adreno gives the last second that has ended
			busy = next
		} else if track.Over >= coarse && *busy >= working { // a mean over several seconds may be of two scenes
			busy = nil
		}
	}
	w.gpuPercent, w.gpuClock = meanOf(busy, seconds), meanOf(r.Readings.Track(series.GPUClock).Mean(w.from, w.to), seconds)
}

func (e evidence) fenceRatio() float64 { return e.fenceMs.value() / e.frameMs.value() }

// gpuNeedMs is the most that the GPU can need for a frame at its limit. A governor slows it until any work fills the frame.
func (e evidence) gpuNeedMs() float64 {
	ms := math.Inf(1)
	if e.gpuPercent.known() {
		ms = e.gpuPercent.value() / 100 * e.frameMs.value()
	}
	if e.fenceMs.known() {
		ms = min(ms, e.fenceMs.value())
	}
	return ms * e.gpuClock.or(100) / 100
}

func (e evidence) gpuNearlyFull() bool {
	return e.gpuLevel() == near && e.gpuNeedMs() >= maybe.Either(e.gpuClock.known(), cpuClose, 0.92)*e.frameMs.value()
}

// gpuLevel takes both witnesses where there are two. Queueing a frame waits for the one before, so a full GPU gives fences of a frame or more:
// a real GPU-bound run has 1.8 frames, one on pace 0.7, and a capped one 0.04.
func (e evidence) gpuLevel() level {
	const saturated, aboutAFrame = 97, 0.85
	counted, fenced := e.gpuPercent.known(), e.fenceMs.known()
	busy, ratio := e.gpuPercent.or(0), e.fenceMs.or(0)/e.frameMs.value()
	flatOut := busy >= gpuFull && e.gpuClock.or(0) >= topClock || busy >= saturated && !e.gpuClock.known()
	switch {
	case !counted && !fenced:
		return unmeasured
	case ratio >= fenceFull && (!counted || busy >= (gpuFull+gpuClose)/2) && e.gpuClock.or(100) >= topClock:
		return full
	case flatOut && (!fenced || ratio >= aboutAFrame):
		return full
	case ratio >= fenceFull && !e.gpuClock.known(), ratio >= fenceFull && busy < gpuClose: // the witnesses disagree
		return near
	// Frame pacing would have chosen a faster rate, had the GPU been all that it waits for.
	case e.gpuNeedMs() < max(cpuFull*e.budgetMs, e.frameMs.value()-cmp.Or(e.periodMs, e.frameMs.value()/2)):
		return far
	}
	return near
}
