package stats

import "time"

// Schema is the version of the Summary's JSON form.
const Schema = 1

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

func (s Source) live() bool { return s == FromPhone || s == FromSimulator }

// Summary is the result of a run, as docs/formats.md describes it. What was not measured is nil.
type Summary struct {
	Schema    int        `json:"schema"`
	Source    Source     `json:"source"`
	Label     *string    `json:"label"`
	StartedAt *time.Time `json:"started_at"`
	DurationS *float64   `json:"duration_s"`
	TargetFPS *float64   `json:"target_fps"`
	Device    Device     `json:"device"`
	Layer     Layer      `json:"layer"`
	Figures
	Diagnosis  []Diagnosis `json:"diagnosis"`
	Advice     []string    `json:"advice"`
	Warnings   []string    `json:"warnings"`
	Gaps       []Gap       `json:"gaps"`
	Pauses     []Period    `json:"pauses"`
	Segments   []Segment   `json:"segments"`
	Conditions Conditions  `json:"conditions"`
	Causes     Causes      `json:"causes"`
	Display    *Display    `json:"display"`
	Stages     *Stages     `json:"stages"`
	Layers     []LayerInfo `json:"layers"`
}

// Device is the phone.
type Device struct {
	Manufacturer *string  `json:"manufacturer"`
	Model        *string  `json:"model"`
	Android      *string  `json:"android"`
	SDK          *int     `json:"sdk"`
	Resolution   *string  `json:"resolution"`
	RefreshHz    *float64 `json:"refresh_hz"` // the rate that held longest
}

// DeviceOf describes a phone for a summary.
func DeviceOf(p Phone, refreshHz *float64) Device {
	return Device{optional(p.Manufacturer), optional(p.Model), optional(p.Android), optional(p.SDK), optional(p.Resolution), refreshHz}
}

// Layer is the layer that the figures are about.
type Layer struct {
	Name     *string  `json:"name"`
	Package  *string  `json:"package"`
	Surfaces []string `json:"surfaces"` // each name that it has had
}

// Period is a part of the run.
type Period struct {
	StartS    float64 `json:"start_s"`
	DurationS float64 `json:"duration_s"`
}

func (s stretch) period() Period { return Period{seconds(max(s.from, 0)), seconds(s.length())} }

// Gap is a time in which frames may have been missed.
type Gap struct {
	Period
	Cause string `json:"cause"`
}

// Segment is the part of a run from one marker to the next.
type Segment struct {
	Name string `json:"name"`
	Period
	Figures
}

// Run is a Summary with the detail that charts and per-frame exports need, where the source has it.
type Run struct {
	Summary  Summary
	Timeline Timeline
	Renders  []RenderFrame // of a saved gfxinfo dump
}

// ExactInBuckets returns the figures that timestats would have given for the exact frames, or nil.
func (s *Summary) ExactInBuckets() *Metrics {
	if s.Exact == nil {
		return nil
	}
	period := DefaultPeriod
	if hz := s.Device.RefreshHz; hz != nil && *hz >= 1 && *hz <= 1000 {
		period = time.Duration(float64(time.Second) / *hz)
	}
	var t tally
	t.addHistogram(period, &s.Exact.Histogram)
	f, _ := t.figures(0)
	return f.In(Timestats)
}
