package explain

import (
	"cmp"
	"fmt"
	"math"

	"frametop/stats/cause"
	"frametop/stats/engine"
)

// mean is a weighted mean that can be added to. It is unknown until it has a weight.
type mean struct{ sum, weight float64 }

func meanOf(v *float64, weight float64) mean {
	if v == nil {
		return mean{}
	}
	return mean{*v * weight, weight}
}

func (m mean) plus(o mean) mean { return mean{m.sum + o.sum, m.weight + o.weight} }
func (m mean) known() bool      { return m.weight > 0 }
func (m mean) value() float64   { return m.sum / m.weight }

func (m mean) or(otherwise float64) float64 {
	if m.known() {
		return m.value()
	}
	return otherwise
}

// evidence is the numbers behind a bound. Times are for each frame.
type evidence struct {
	budgetMs, periodMs            float64
	frameMs                       mean
	busiest, second               string // the thread that comes closest, and the next one that makes frames
	threadMs, neededMs, waitMs    mean   // of the busiest
	secondMs                      mean
	gpuPercent, gpuClock, fenceMs mean
	limitPercent                  mean // of the clock of what holds the game back
}

func (e evidence) plus(o evidence) evidence {
	e.budgetMs, e.frameMs, e.limitPercent = max(e.budgetMs, o.budgetMs), e.frameMs.plus(o.frameMs), e.limitPercent.plus(o.limitPercent)
	e.periodMs = max(e.periodMs, o.periodMs)
	e.gpuPercent, e.gpuClock, e.fenceMs = e.gpuPercent.plus(o.gpuPercent), e.gpuClock.plus(o.gpuClock), e.fenceMs.plus(o.fenceMs)
	if e.busiest = cmp.Or(e.busiest, o.busiest); e.busiest == o.busiest {
		e.threadMs, e.neededMs, e.waitMs = e.threadMs.plus(o.threadMs), e.neededMs.plus(o.neededMs), e.waitMs.plus(o.waitMs)
		if e.second = cmp.Or(e.second, o.second); e.second == o.second {
			e.secondMs = e.secondMs.plus(o.secondMs)
		}
	}
	return e
}

// limitCosts reports whether a clock limit is low, or is all that keeps the game from its target.
func (e evidence) limitCosts(bound cause.Cause) bool {
	const low, lowered = 85, 97 // percent
	limit, neededMs := e.limitPercent.or(100), e.neededMs.or(0)
	if bound == cause.GPU {
		neededMs = e.gpuNeedMs()
	}
	return limit <= low || limit < lowered && neededMs*limit/100 <= e.budgetMs
}

// sentence gives the numbers of the bound, and of whatever else would keep the game from its target.
func (e evidence) sentence(bound cause.Cause) string {
	tight := func(ms mean) bool { return ms.or(0) > cpuFull*e.budgetMs }
	switch bound {
	case cause.GPU:
		return e.gpu() + "." + when(tight(e.neededMs), " %s is busy for %.0f ms a frame too.", e.busiest, e.neededMs.value())
	case cause.CPU, cause.Busy:
		text := fmt.Sprintf("%s needs %.0f ms a frame", e.busiest, e.threadMs.value()) + when(tight(e.secondMs), ", and %s %.0f ms", e.second, e.secondMs.value())
		if e.inTurn() {
			text = fmt.Sprintf("%s and %s fill the frame in turn, with %.0f and %.0f ms", e.busiest, e.second, e.neededMs.value(), e.secondMs.value())
		}
		return text + "." + when(e.waitMs.or(0) > e.frameMs.value()/5, " %s also waits %.0f ms for a core.", e.busiest, e.waitMs.value()) +
			when(e.gpuLevel() >= near && e.gpuClock.or(0) >= topClock, " %s needs %.0f ms too.", "The GPU", e.gpuNeedMs())
	case cause.Starved:
		return fmt.Sprintf("%s waits %.0f ms a frame for a core, and runs for %.0f.", e.busiest, e.waitMs.value(), e.threadMs.value())
	case cause.Waiting:
		return fmt.Sprintf("no thread needs over %.0f ms a frame, nor the GPU over %.0f.", math.Ceil(e.neededMs.or(0)), math.Ceil(e.gpuNeedMs()))
	case cause.Unknown:
	}
	switch {
	case !e.frameMs.known():
		return "spikes hide what the other frames need."
	case !e.threadMs.known() && e.gpuLevel() == unmeasured:
		return "neither the threads nor the GPU were read."
	case !e.threadMs.known():
		return "threads were not read; " + e.gpu() + "."
	case e.threadMs.value() >= wholeCore*e.frameMs.value() && !engine.RoleOf(e.busiest).Paces:
		return fmt.Sprintf("%s is always busy, but frames may not wait for it; %s.", e.busiest, e.gpu())
	case e.inTurn():
		return fmt.Sprintf("%s and %s need %.0f and %.0f ms a frame, too long if they take turns; %s.", e.busiest, e.second, e.neededMs.value(), e.secondMs.value(), e.gpu())
	}
	return fmt.Sprintf("%s is busy for %.0f ms a frame; %s.", e.busiest, e.threadMs.value(), e.gpu())
}

func (e evidence) inTurn() bool {
	return e.neededMs.or(0) <= cpuFull*e.budgetMs && e.neededMs.or(0)+e.secondMs.or(0) > e.budgetMs
}

func when(holds bool, format, who string, ms float64) string {
	if !holds {
		return ""
	}
	return fmt.Sprintf(format, who, ms)
}

func (e evidence) gpu() string {
	switch {
	case e.gpuPercent.known() && e.gpuClock.or(100) < topClock:
		return fmt.Sprintf("the GPU is %.0f%% busy at %.0f%% of its clock", e.gpuPercent.value(), e.gpuClock.value())
	case e.gpuPercent.known():
		return fmt.Sprintf("the GPU is %.0f%% busy", e.gpuPercent.value())
	case e.fenceMs.known():
		return fmt.Sprintf("each frame waits %.0f ms for the GPU", e.fenceMs.value())
	}
	return "the GPU was not read"
}
