// Package recording writes and reads a run as JSON Lines: a header, then a line for each sample.Sample.
// docs/formats.md gives the outline of the format. The types here are that format, so they change only with its version.
package recording

import (
	"time"

	"frametop/stats/engine"
	"frametop/stats/render"
	"frametop/stats/sample"
)

// version is the newest format that this build reads, and the one that it writes.
const version = 1

// Magic is the header's first key, by which a recording is known.
const Magic = `"frametop_recording"`

type header struct {
	Version    int           `json:"frametop_recording"`
	Source     sample.Source `json:"source"`
	Label      string        `json:"label,omitempty"`
	Package    string        `json:"package,omitempty"`
	Layer      string        `json:"layer,omitempty"`
	TargetFPS  float64       `json:"target_fps,omitempty"`
	WarmupUs   int64         `json:"warmup_us,omitempty"`
	DurationUs int64         `json:"duration_us,omitempty"`
	IdleOverUs int64         `json:"idle_over_us,omitempty"`
	Setup      *sample.Setup `json:"notes,omitempty"`
}

type line struct {
	Us       int64           `json:"t"`
	Names    []string        `json:"names,omitempty"` // appended to the list that "l" indexes
	Started  time.Time       `json:"started,omitzero"`
	Phone    *phone          `json:"phone,omitempty"`
	App      *app            `json:"app,omitempty"`
	PeriodNs int64           `json:"period,omitempty"`
	Events   []event         `json:"events,omitempty"`
	Poll     *poll           `json:"poll,omitempty"`
	Frames   []presents      `json:"frames,omitempty"`
	Reading  *reading        `json:"reading,omitempty"`
	Render   *renderReading  `json:"render,omitempty"`
	Keys     [][2]string     `json:"keys,omitempty"` // series and instances, appended to the list that "series" indexes
	Series   []seriesReading `json:"series,omitempty"`
	Load     *load           `json:"load,omitempty"`
	Works    []work          `json:"work,omitempty"`
	Exits    []exit          `json:"exits,omitempty"`
	Owners   []owner         `json:"owners,omitempty"`
	Picture  *picture        `json:"picture,omitempty"`
	Excerpt  *excerpt        `json:"excerpt,omitempty"`
	End      bool            `json:"end,omitempty"`
}

type phone struct {
	Manufacturer string `json:"manufacturer,omitempty"`
	Model        string `json:"model,omitempty"`
	Android      string `json:"android,omitempty"`
	Resolution   string `json:"resolution,omitempty"`
	SDK          int    `json:"sdk,omitempty"`
	Serial       string `json:"serial,omitempty"`
	SoC          string `json:"soc,omitempty"`
}

type app struct {
	Package     string  `json:"package"`
	VersionName *string `json:"version_name,omitempty"`
	VersionCode *int    `json:"version_code,omitempty"`
}

type seriesReading struct {
	Us     int64             `json:"at"`
	OverUs int64             `json:"over,omitempty"`
	Values []float64         `json:"v,omitempty"` // key, value, key, value
	Absent map[string]string `json:"absent,omitempty"`
}

type load struct {
	// The app is given when it changes.
	Package *string `json:"app,omitempty"`
	// from, to, doubt and elapsed in microseconds, the process's ticks, and its major faults
	Process []int64 `json:"p"`
	// For each thread: its id, ticks, clock and cluster.
	Threads []int64 `json:"t,omitempty"`
	// For each thread, up to the last that has either: its wait in ms or -1, its cluster's limit, and the ms that it ran beyond its ticks.
	More []int64 `json:"w,omitempty"`
	// For each thread, up to the last that has any: how often it woke.
	Wakings []int64 `json:"k,omitempty"`
	// For each thread, up to the last that has any: the swing of its clock.
	Swings []int64 `json:"h,omitempty"`
	// The ids of the threads that are young, and the ms that the threads which are not listed ran.
	Young      []int32 `json:"y,omitempty"`
	UnlistedMs int64   `json:"u,omitempty"`
	// The ids of the two threads that are watched and the time of their first sample in ms, and then sample.Steps.
	Watched []int64 `json:"s,omitempty"`
	Steps   []byte  `json:"steps,omitempty"`
	// A thread's name is given when it first appears, and when it changes.
	Names map[int32]string `json:"n,omitempty"`
}

type picture struct {
	FromUs int64  `json:"from"`
	ToUs   int64  `json:"to"`
	JPEG   []byte `json:"jpeg,omitempty"`
}

type exit struct {
	Us        int64             `json:"at"`
	Reason    sample.ExitReason `json:"reason"`
	Backtrace []string          `json:"backtrace,omitempty"`
}

type owner struct {
	UID     int    `json:"uid"`
	Package string `json:"package"`
}

type event struct {
	Kind     sample.EventKind `json:"kind"`
	Text     string           `json:"text,omitempty"`
	SinceUs  int64            `json:"since,omitempty"`
	BeforeUs int64            `json:"before,omitempty"`
	FPS      float64          `json:"fps,omitempty"`
}

// Histograms and counters are flat lists of key, count, key, count. A key is a bucket's label, or a sample.Counter.
type poll struct {
	Layers  []counts `json:"layers,omitempty"`
	Display []int64  `json:"display,omitempty"`
	TookUs  int64    `json:"took,omitempty"`
}

type counts struct {
	Layer         int     `json:"l"`
	PeriodNs      int64   `json:"period,omitempty"`
	Intervals     []int64 `json:"h,omitempty"`
	PostToAcquire []int64 `json:"acq,omitempty"`
	PostToPresent []int64 `json:"pre,omitempty"`
	Counters      []int64 `json:"c,omitempty"`
	Vote          float64 `json:"vote,omitempty"`
	GameMode      string  `json:"mode,omitempty"`
	UID           int     `json:"uid,omitempty"` // only with a layer's first counts
}

type presents struct {
	Layer    int     `json:"l"`
	PeriodNs int64   `json:"period,omitempty"`
	StartUs  int64   `json:"start"`
	Us       []int64 `json:"us"`
	AfterGap bool    `json:"gap,omitempty"`
	Handoffs []int64 `json:"ready,omitempty"` // for each sample.Handoff: the frame, and its three times in tenths of a ms
}

type reading struct {
	Thermal      *int     `json:"thermal,omitempty"`
	BatteryC     *float64 `json:"battery_c,omitempty"`
	BatteryLevel *int     `json:"battery_level,omitempty"`
	Charging     *bool    `json:"charging,omitempty"`
	SkinC        *float64 `json:"skin_c,omitempty"`
}

type renderReading struct {
	Package string         `json:"package"`
	Frames  [][]int64      `json:"frames,omitempty"` // as the first release wrote them; see renderColumns. -1 is unmeasured
	Packed  []byte         `json:"packed,omitempty"` // see packRenders
	Totals  *render.Totals `json:"totals,omitempty"`
}

type work struct {
	Us       int64           `json:"at"`
	LengthUs int64           `json:"us,omitempty"`
	Kind     engine.WorkKind `json:"kind"`
	Name     string          `json:"name,omitempty"`
}
