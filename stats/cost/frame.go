// Package cost says how much time each part of a game needs for a frame, and how much of the frame that leaves.
//
// A capped game has the same frame rate until some part no longer fits, so these times show a regression first.
// They are as they would be at the clock's limit, since a phone slows its clocks until any work seems to fill the frame.
package cost

import (
	"cmp"
	"slices"

	"frametop/stats/units"
)

// Part is something that works on each frame. The values are part of the formats.
type Part string

// The parts.
const (
	Main   Part = "main"
	Render Part = "render"
	Worker Part = "worker" // the busiest other thread that frames may wait for
	GPU    Part = "gpu"
)

// Parts lists them all.
var Parts = [...]Part{Main, Render, Worker, GPU}

// Frame is the mean cost of a frame. What was not measured is nil.
type Frame struct {
	MainMs   *float64 `json:"main_ms"`
	RenderMs *float64 `json:"render_ms"`
	WorkerMs *float64 `json:"worker_ms"`
	GPUMs    *float64 `json:"gpu_ms"`
	// HeadroomPercent is what the largest part leaves of the frame time at TargetFPS. It is negative if that part does not fit.
	HeadroomPercent *float64 `json:"headroom_percent"`
	TargetFPS       float64  `json:"target_fps"`

	MainThread   *string `json:"main_thread"`
	RenderThread *string `json:"render_thread"`
	WorkerThread *string `json:"worker_thread"`

	Frames float64 `json:"frames"` // that the means are of
	Doubts []Doubt `json:"doubts"`
}

// fields returns where a part's time and its thread's name are kept. The GPU has no name.
func (f *Frame) fields(part Part) (ms **float64, thread **string) {
	switch part {
	case Main:
		return &f.MainMs, &f.MainThread
	case Render:
		return &f.RenderMs, &f.RenderThread
	case Worker:
		return &f.WorkerMs, &f.WorkerThread
	case GPU:
	}
	return &f.GPUMs, new(*string)
}

// Ms is nil for a part that was not measured, and for a nil Frame.
func (f *Frame) Ms(part Part) *float64 {
	if f == nil {
		return nil
	}
	ms, _ := f.fields(part)
	return *ms
}

// Headroom is nil if the main thread was not measured, and for a nil Frame.
func (f *Frame) Headroom() *float64 {
	if f == nil {
		return nil
	}
	return f.HeadroomPercent
}

// Name is what a sentence calls a part: its thread's name, or "the GPU".
func (f *Frame) Name(part Part) string {
	if part == GPU {
		return "the GPU"
	}
	if _, thread := cmp.Or(f, &Frame{}).fields(part); *thread != nil {
		return **thread
	}
	return "the " + string(part) + " thread"
}

// Title is what a table calls a part.
func (f *Frame) Title(part Part) string {
	if part == GPU {
		return "GPU"
	}
	return f.Name(part)
}

// Against returns the same cost with the headroom of another target. It is nil for a nil Frame.
func (f *Frame) Against(targetFPS float64) *Frame {
	if f == nil {
		return nil
	}
	other := *f
	other.TargetFPS = targetFPS
	other.setHeadroom(f.leastGPUMs())
	return &other
}

// leastGPUMs stands in for a GPU that has no counter. Frames that wait for it still show that it is full.
func (f *Frame) leastGPUMs() float64 {
	if i := slices.IndexFunc(f.Doubts, func(d Doubt) bool { return d.Why == NoCounter }); i >= 0 {
		return f.Doubts[i].LeastMs
	}
	return 0
}

// setHeadroom also takes the time of something that is none of the measured parts.
func (f *Frame) setHeadroom(otherMs float64) {
	f.HeadroomPercent = nil
	if f.MainMs == nil {
		return
	}
	largestMs := otherMs
	for _, part := range Parts {
		if ms := f.Ms(part); ms != nil {
			largestMs = max(largestMs, *ms)
		}
	}
	budgetMs := 1000 / f.TargetFPS
	f.HeadroomPercent = new(units.Round(100*(1-largestMs/budgetMs), 1))
}

// Largest is the part that needs most time. It is false if no part was measured.
func (f *Frame) Largest() (largest Part, found bool) {
	for _, part := range Parts {
		if ms := f.Ms(part); ms != nil && (!found || *ms > *f.Ms(largest)) {
			largest = part
			found = true
		}
	}
	return largest, found
}
