package sample

// Source says where the frames came from. A recording keeps the source of its run.
type Source string

// The sources.
const (
	FromPhone     Source = "phone"
	FromSimulator Source = "simulated"
	FromTimestats Source = "timestats"
	FromLatency   Source = "latency"
	FromGfxinfo   Source = "gfxinfo"
	FromTrace     Source = "trace"
)

// Traits say what a source can tell.
type Traits struct {
	Live       bool   // it was polled as the game ran
	Times      bool   // it says when each frame came, and so which time has no frames
	MeasuredAt string // the place in the pipeline
}

// Traits returns what the source can tell.
func (s Source) Traits() Traits {
	const display = "presentation on the display, as SurfaceFlinger reports it"
	switch s {
	case FromPhone, FromSimulator:
		return Traits{Live: true, Times: true, MeasuredAt: display}
	case FromTimestats:
		return Traits{MeasuredAt: display}
	case FromGfxinfo:
		return Traits{MeasuredAt: "rendering in the app's UI toolkit, before presentation"}
	case FromLatency, FromTrace:
	}
	return Traits{Times: true, MeasuredAt: display}
}

// WhatWouldTell says how to find a cause that this source does not show. It is empty for a trace, whose findings say what it lacks.
func (s Source) WhatWouldTell() string {
	if s == FromTrace {
		return ""
	}
	return "frametop trace can show what ran."
}
