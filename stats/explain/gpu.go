package explain

import (
	"cmp"
	"math"
	"time"

	"frametop/stats/cause"
	"frametop/stats/series"
)

// The GPU has two witnesses. A counter says how busy it is, on some phones. The fences say how long frames wait for it.
const (
	gpuFull, gpuNear = 90.0, 70.0 // percent busy
	// fenceFull is the wait for the GPU, in frames, that a full GPU gives at least: queueing a frame waits for the one before.
	// A real GPU-bound run has 1.8 frames, one on pace 0.7, and a capped one 0.04.
	fenceFull = 1.0
	topClock  = 85.0 // percent of the clock's limit: from here a governor has no more to give
)

// readGPU fills in the GPU's part of a window's usage.
func (in *Inputs) readGPU(w *window) {
	if fences := in.Fences(w.From, w.To, 0); fences != nil {
		w.fenceMs = w.meanOf(fences.MeanMs)
	}
	w.gpuPercent = w.meanIfRead(in.gpuCounter(w))
	w.gpuClockPercent = w.meanIfRead(in.seriesMean(series.GPUClock, w.Span))
}

// gpuCounter is how busy the GPU was in a window. It allows for a counter that is slow to follow the fences, which are of the moment.
func (in *Inputs) gpuCounter(w *window) *float64 {
	const (
		lag     = time.Second     // Adreno gives the last second that has ended
		coarse  = 3 * time.Second // a mean over this long may be of two scenes
		working = 35              // percent: a lower mean cannot hide a full GPU
	)
	counter := in.Readings.Track(series.GPU)
	busy := counter.Mean(w.From, w.To)
	fencesSayFull := w.fenceMs.known() && w.fenceRatio() >= fenceFull
	if busy == nil || *busy >= gpuFull || !fencesSayFull {
		return busy
	}
	if next := counter.Mean(w.From+lag, w.To+lag); next != nil && *next >= gpuFull {
		return next
	}
	if counter.Over >= coarse && *busy >= working {
		return nil
	}
	return busy
}

// fenceRatio is the wait for the GPU, in frames. It is 0 without fences.
func (u *usage) fenceRatio() float64 { return u.fenceMs.or(0) / u.frameMs.value() }

// gpuNeededMs is the most that the GPU can need for a frame at its clock's limit. It is infinite if the GPU was not read.
// The time at the clock that it has says little, since a governor slows the GPU until any work fills the frame.
func (u *usage) gpuNeededMs() float64 {
	ms := math.Inf(1)
	if u.gpuPercent.known() {
		ms = u.gpuPercent.value() / 100 * u.frameMs.value()
	}
	if u.fenceMs.known() {
		ms = min(ms, u.fenceMs.value())
	}
	return ms * u.gpuClockPercent.or(100) / 100
}

// gpuCostMs is the GPU's time for a frame at its clock's limit, by its counter. Without a counter it is the most that the GPU can need.
func (u *usage) gpuCostMs() float64 {
	if !u.gpuPercent.known() {
		return u.gpuNeededMs()
	}
	return u.gpuPercent.value() / 100 * u.frameMs.value() * u.gpuClockPercent.or(100) / 100
}

// gpuNearlyFull reports whether the GPU needs most of the frame, though its witnesses do not show it to be full.
func (u *usage) gpuNearlyFull() bool {
	const withoutClock = 0.92 // of the frame: the GPU may only have been slowed down
	share := cpuNear
	if !u.gpuClockPercent.known() {
		share = withoutClock
	}
	return u.gpuLevel() == levelNear && u.gpuNeededMs() >= share*u.frameMs.value()
}

// gpuMayOnlyBeSlowed reports whether a GPU that seems full could be one that a governor has slowed to fit a frame.
func (u *usage) gpuMayOnlyBeSlowed() bool {
	const clearlyQueued = 1.25 // frames of waiting for the GPU
	return !u.gpuClockPercent.known() && u.fenceMs.known() && u.fenceRatio() < clearlyQueued
}

// gpuLevel is full only if the counter and the fences agree, where there are both.
func (u *usage) gpuLevel() level {
	const (
		saturated   = 97   // percent busy: no governor leaves a GPU this full at a low clock
		aboutAFrame = 0.85 // of waiting for the GPU
	)
	hasCounter, hasFences := u.gpuPercent.known(), u.fenceMs.known()
	if !hasCounter && !hasFences {
		return levelUnknown
	}
	busy := u.gpuPercent.or(0)
	hasClock := u.gpuClockPercent.known()
	lowClock := u.gpuClockPercent.or(100) < topClock

	fencesSayFull := u.fenceRatio() >= fenceFull
	counterAgrees := !hasCounter || busy >= (gpuFull+gpuNear)/2
	if fencesSayFull && counterAgrees && !lowClock {
		return levelFull
	}

	counterSaysFull := busy >= saturated
	if hasClock {
		counterSaysFull = busy >= gpuFull && !lowClock
	}
	fencesAgree := !hasFences || u.fenceRatio() >= aboutAFrame
	if counterSaysFull && fencesAgree {
		return levelFull
	}

	// Only a busy GPU at a low clock explains long fences away.
	if fencesSayFull && (!hasClock || busy < gpuNear) {
		return levelNear
	}
	// If the GPU fitted into a frame one refresh shorter, frame pacing would have chosen that rate, had the GPU been its reason.
	fasterFrameMs := u.frameMs.value() - cmp.Or(u.periodMs, u.frameMs.value()/2)
	if u.gpuNeededMs() < max(cpuFull*u.budgetMs, fasterFrameMs) {
		return levelFar
	}
	return levelNear
}

func (u *usage) gpuReading() cause.GPUReading {
	read := cause.GPUReading{BusyPercent: u.gpuPercent.orNil(), FenceMs: u.fenceMs.orNil()}
	if u.gpuClockPercent.or(100) < topClock {
		read.LowClockPercent = u.gpuClockPercent.orNil()
	}
	return read
}
