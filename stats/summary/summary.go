// Package summary is the result of a run as data, in the form in which it is saved.
package summary

import (
	"time"

	"frametop/stats/cause"
	"frametop/stats/cost"
	"frametop/stats/frames"
	"frametop/stats/maybe"
	"frametop/stats/render"
	"frametop/stats/sample"
	"frametop/stats/series"
)

// Schema is the version of the Summary's JSON form.
const Schema = 1

// Summary is the result of a run, as docs/formats.md describes it. What was not measured is nil.
type Summary struct {
	Schema    int           `json:"schema"`
	Source    sample.Source `json:"source"`
	Label     *string       `json:"label"`
	StartedAt *time.Time    `json:"started_at"`
	DurationS *float64      `json:"duration_s"`
	TargetFPS *float64      `json:"target_fps"`
	Device    Device        `json:"device"`
	Layer     Layer         `json:"layer"`
	App       *sample.App   `json:"app"`
	sample.Setup
	Part *Excerpt `json:"part"`
	// CutShort says that the part is a scene in which the run ended, so that its length is not known.
	CutShort bool `json:"-"`

	// What is missing or doubtful comes before the figures.
	Unfinished     bool        `json:"unfinished" with:"unfinished"` // it was saved as the run went on
	MissingPercent *float64    `json:"missing_percent"`
	Missing        []Missing   `json:"missing"`
	Failures       []string    `json:"failures"`
	Warnings       []Warning   `json:"warnings"`
	Remarks        []string    `json:"-"` // on the file that it was read from
	Verdict        *Verdict    `json:"verdict"`
	Diagnosis      []Diagnosis `json:"diagnosis"`
	Advice         []string    `json:"advice"`
	Notes          []Note      `json:"notes"`
	Gaps           []Gap       `json:"gaps"`
	Pauses         []Interval  `json:"pauses"`
	OpenFrame      *Interval   `json:"open_frame"` // the time since the last frame of a game that lives
	Rests          *Rests      `json:"rests"`
	Handover       *Handover   `json:"handover"`

	frames.Figures
	Segments []Segment `json:"segments"`
	// PooledSegments has one entry for each name that several Segments have.
	PooledSegments []Segment    `json:"pooled_segments"`
	BeforeRun      ScenesBefore `json:"before_run"`
	Conditions     Conditions   `json:"conditions"`
	// These are nil where the source cannot say.
	SlowStretches []cause.SlowStretch `json:"slow_stretches"`
	Hitches       []cause.Hitch       `json:"hitches"`
	// HitchesPerMin counts those that a player feels.
	HitchesPerMin *float64       `json:"hitches_per_min"`
	Threads       []cause.Thread `json:"threads"`
	// FrameCost is of the play.
	FrameCost *cost.Frame `json:"frame_cost"`
	Exits     []Exit      `json:"exits"`
	Crashes   *int        `json:"crashes"`
	// Unwatched says why a crash near the end of a live run may have gone unseen. It is nil if none can have.
	Unwatched *string `json:"unwatched"`

	Series            series.Set             `json:"series"`
	SeriesNotMeasured map[series.Name]string `json:"series_not_measured"`
	SeriesDefs        series.Defs            `json:"-"` // of Series, in the order in which they are shown
	Causes            Causes                 `json:"causes"`
	Display           *Display               `json:"display"`
	Stages            *render.Stages         `json:"stages"`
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

// DeviceOf describes a phone for a summary.
func DeviceOf(p sample.Phone, refreshHz *float64) Device {
	return Device{
		Manufacturer: maybe.Of(p.Manufacturer),
		Model:        maybe.Of(p.Model),
		Android:      maybe.Of(p.Android),
		SDK:          maybe.Of(p.SDK),
		Resolution:   maybe.Of(p.Resolution),
		RefreshHz:    refreshHz,
		Serial:       maybe.Of(p.Serial),
		SoC:          maybe.Of(p.SoC),
	}
}

// Layer is the layer that the figures are about.
type Layer struct {
	Name     *string  `json:"name"`
	Package  *string  `json:"package"`
	Surfaces []string `json:"surfaces"` // each name that it has had
}

// LayerInfo is a row in a list of layers.
type LayerInfo struct {
	Name    string           `json:"name"` // of its newest surface
	Package *string          `json:"package"`
	Kind    sample.LayerKind `json:"kind"`
	Frames  int              `json:"frames"`
	AvgFPS  *float64         `json:"avg_fps"`
	// Followed marks the layer that the summary is about.
	Followed bool `json:"followed"`
	// LiveFPS is the rate of the last two seconds, or 0 if the layer is idle.
	LiveFPS float64 `json:"-"`
}

// Handover says that the automatic choice left a layer which may have been the game.
type Handover struct {
	AtS      float64 `json:"at_s"`
	From     string  `json:"from"`
	OtherApp bool    `json:"other_app"`
}

// Diagnosis names a pattern in the frame times. The package verdict has the values.
type Diagnosis string

// Aim is the target frame rate, or the default for a summary that has none.
func (s *Summary) Aim() float64 {
	if fps := maybe.Value(s.TargetFPS); fps > 0 && frames.CheckTarget(fps) == nil {
		return fps
	}
	return frames.DefaultTargetFPS
}
