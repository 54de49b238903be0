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

// Knows says what a source can tell.
type Knows struct {
	Live       bool   // it was polled as the game ran
	Times      bool   // when each frame came, and so what time has none
	MeasuredAt string // the place in the pipeline
}

// Knows is the table of the sources.
func (s Source) Knows() Knows {
	const display = "presentation on the display, as SurfaceFlinger reports it"
	switch s {
	case FromPhone, FromSimulator:
		return Knows{true, true, display}
	case FromTimestats:
		return Knows{MeasuredAt: display}
	case FromGfxinfo:
		return Knows{MeasuredAt: "rendering in the app's UI toolkit, before presentation"}
	case FromLatency, FromTrace:
	}
	return Knows{Times: true, MeasuredAt: display}
}
