package stats

import (
	"maps"
	"time"

	"frametop/stats/cause"
	"frametop/stats/series"
	"frametop/stats/stack"
)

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
	App       *App       `json:"app"`
	Notes
	Part *Excerpt `json:"part"`

	// What is missing or doubtful comes before the figures.
	MissingPercent *float64    `json:"missing_percent"`
	Missing        []Missing   `json:"missing"`
	Failures       []string    `json:"failures"`
	Warnings       []string    `json:"warnings"`
	Diagnosis      []Diagnosis `json:"diagnosis"`
	Advice         []string    `json:"advice"`
	Gaps           []Gap       `json:"gaps"`
	Pauses         []Period    `json:"pauses"`
	Rests          *Rests      `json:"rests"`
	Handover       *Handover   `json:"handover"`

	Figures
	Segments []Segment `json:"segments"`
	// PooledSegments has one entry for each name that several Segments have.
	PooledSegments []Segment  `json:"pooled_segments"`
	Conditions     Conditions `json:"conditions"`
	// These are nil where the source cannot say.
	SlowStretches []cause.SlowStretch `json:"slow_stretches"`
	Hitches       []cause.Hitch       `json:"hitches"`
	Threads       []cause.Thread      `json:"threads"`
	Exits         []cause.Exit        `json:"exits"`
	Crashes       *int                `json:"crashes"`

	Series            series.Set             `json:"series"`
	SeriesNotMeasured map[series.Name]string `json:"series_not_measured"`
	Causes            Causes                 `json:"causes"`
	Display           *Display               `json:"display"`
	Stages            *Stages                `json:"stages"`
	Layers            []LayerInfo            `json:"layers"`
	Soak              *Soak                  `json:"soak"`
	Overview          *Overview              `json:"overview"`
}

// Device is the phone.
type Device struct {
	Manufacturer *string  `json:"manufacturer"`
	Model        *string  `json:"model"`
	Android      *string  `json:"android"`
	SDK          *int     `json:"sdk"`
	Resolution   *string  `json:"resolution"`
	RefreshHz    *float64 `json:"refresh_hz"` // the rate that held longest
	Serial       *string  `json:"serial"`
	SoC          *string  `json:"soc"`
}

// Notes are what the one who started a run knows of it.
type Notes struct {
	Tags     map[string]string `json:"tags"`
	LaunchMs *float64          `json:"launch_ms"`
	Bench    *Turn             `json:"bench"`
}

// Turn is a run's place in a benchmark.
type Turn struct {
	Number  int     `json:"run"` // from 1, for each variant
	Variant *string `json:"variant"`
	// Address is adb's name for a phone whose own serial another phone has too.
	Address *string `json:"address"`
}

// With returns the notes with more tags, which replace those of the same key.
func (n Notes) With(more *Notes) *Notes {
	tags := map[string]string{}
	maps.Copy(tags, n.Tags)
	maps.Copy(tags, orZero(more).Tags)
	n.Tags = tags
	return &n
}

// DeviceOf describes a phone for a summary.
func DeviceOf(p Phone, refreshHz *float64) Device {
	return Device{optional(p.Manufacturer), optional(p.Model), optional(p.Android), optional(p.SDK), optional(p.Resolution), refreshHz, optional(p.Serial), optional(p.SoC)}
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

func (p Period) clock() string { return Clock(fromMillis(1000 * p.StartS)) }

// Gap is a time in which frames may have been missed.
type Gap struct {
	Period
	Cause string `json:"cause"`
}

// Run is a Summary with the detail that charts and per-frame exports need, where the source has it.
type Run struct {
	Summary  Summary
	Timeline Timeline
	Renders  []RenderFrame // of a saved gfxinfo dump
	Findings []Finding     // the parts of Summary.Advice; a saved summary has none
	// CallStacks are all of which the Summary lists the first.
	CallStacks []stack.Cluster
}

// ExactInBuckets returns the figures that timestats would have given for the exact frames, or nil.
func (s *Summary) ExactInBuckets() *Metrics {
	if s.Exact == nil {
		return nil
	}
	var t tally
	s.addBuckets(&t, &s.Exact.Metrics)
	f, _ := t.figures(target{fps: s.targetFPS()})
	return f.In(Timestats)
}

func (s *Summary) addBuckets(t *tally, m *Metrics) {
	for _, r := range s.rates(m) {
		t.addHistogram(frameTimeAt(r.Hz), &r.Histogram)
	}
}

func (s *Summary) targetFPS() float64 {
	if s.TargetFPS == nil || *s.TargetFPS == 0 || CheckTarget(*s.TargetFPS) != nil {
		return defaultTargetFPS
	}
	return *s.TargetFPS
}

// rates returns a run's frames by refresh rate. The first release's summaries name only the commonest rate.
func (s *Summary) rates(m *Metrics) []AtRate {
	if len(m.Rates) > 0 {
		return m.Rates
	}
	hz := Hertz(DefaultPeriod)
	if stated := s.Device.RefreshHz; stated != nil && *stated >= 1 && *stated <= 1000 {
		hz = *stated
	}
	return []AtRate{{Hz: hz, PaceMs: max(m.JankyAboveMs-500/hz, 1000/hz), JankyFrames: m.JankyFrames, Histogram: m.Histogram}}
}
