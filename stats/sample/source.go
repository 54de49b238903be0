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

// Traits says what a source can tell.
type Traits struct {
	Live       bool   // it was polled as the game ran
	Times      bool   // when each frame came, and so what time has none
	MeasuredAt string // the place in the pipeline
}

// Traits is the table of the sources.
func (s Source) Traits() Traits {
	const display = "presentation on the display, as SurfaceFlinger reports it"
	switch s {
	case FromPhone, FromSimulator:
		return Traits{true, true, display}
	case FromTimestats:
		return Traits{MeasuredAt: display}
	case FromGfxinfo:
		return Traits{MeasuredAt: "rendering in the app's UI toolkit, before presentation"}
	case FromLatency, FromTrace:
	}
	return Traits{Times: true, MeasuredAt: display}
}
