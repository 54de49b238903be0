package stats

import (
	"cmp"
	"slices"
	"time"
)

// Stage is a step of the UI toolkit's work on a frame. The values are part of the recording format.
type Stage int

// The stages, in the order in which they run.
const (
	StageDelay Stage = iota
	StageInput
	StageAnimation
	StageLayout
	StageDraw
	StageSync
	StageIssue
	StageSwap
	StageGPU
	NumStages
)

func (s Stage) String() string {
	return [...]string{"delay", "input", "animation", "layout and measure", "draw", "sync", "command issue", "swap", "GPU"}[s]
}

// Unmeasured stands for a stage that a frame has no times for.
const Unmeasured = -time.Microsecond

// RenderFrame is how long the toolkit worked on one frame. It says nothing of presentation.
type RenderFrame struct {
	At       time.Duration // the vsync at which it should have begun
	Stages   [NumStages]time.Duration
	Total    time.Duration
	Deadline time.Duration // the Total that it was allowed
	Period   time.Duration
	Touch    bool // an input event drove it
}

// Blame returns the longest stage of a frame that missed its deadline.
func (f *RenderFrame) Blame() (Stage, bool) {
	return Stage(slices.Index(f.Stages[:], slices.Max(f.Stages[:]))), f.Total > f.Deadline
}

// Render is one reading of gfxinfo: the frames that are new, and the app's running totals.
type Render struct {
	Package string
	Frames  []RenderFrame
	Totals  *RenderTotals
}

// RenderTotals are the app's own counters, which run from its start or their last reset.
type RenderTotals struct {
	Rendered int      `json:"rendered"`
	Janky    *int     `json:"janky"`
	P50Ms    *float64 `json:"p50_ms"`
	P90Ms    *float64 `json:"p90_ms"`
	P95Ms    *float64 `json:"p95_ms"`
	P99Ms    *float64 `json:"p99_ms"`
}

// Stages are the figures of render durations.
type Stages struct {
	Frames        int            `json:"frames"`
	MaxTotalMs    *float64       `json:"max_total_ms"`
	Total         *Percentiles   `json:"total"`
	OverDeadline  *int           `json:"over_deadline_frames"`
	FrozenFrames  *int           `json:"frozen_frames"`
	FrozenPercent *float64       `json:"frozen_percent"`
	Stages        []StageFigures `json:"stages"` // most blamed first
	Worst         []WorstFrame   `json:"worst_frames"`
	Touch         *TouchFigures  `json:"touch"`
	DeviceTotals  *RenderTotals  `json:"device_totals"`
}

// StageFigures describes one stage over all frames.
type StageFigures struct {
	Stage Stage  `json:"-"` // not known for a saved summary
	Name  string `json:"name"`
	Percentiles
	BlamedFrames int `json:"blamed_frames"`
}

// WorstFrame is one of the longest frames, stage by stage.
type WorstFrame struct {
	AtS        float64            `json:"at_s"`
	TotalMs    float64            `json:"total_ms"`
	DeadlineMs float64            `json:"deadline_ms"`
	Blame      *string            `json:"blame"` // nil if it met its deadline
	StagesMs   map[string]float64 `json:"stages_ms"`
}

// Ms returns the time of a stage, or 0.
func (f *WorstFrame) Ms(s Stage) float64 { return f.StagesMs[s.String()] }

// TouchFigures covers only the frames that a touch or scroll drove.
type TouchFigures struct {
	Frames        int     `json:"frames"`
	FPS           float64 `json:"fps"`
	FrozenPercent float64 `json:"frozen_percent"`
	HitchMsPerS   float64 `json:"hitch_ms_per_s"`
}

const worstFramesKept = 5

type renderTally struct {
	frames, late, frozen int
	total                fineBins
	stage                [NumStages]fineBins
	blamed               [NumStages]int
	worst                []RenderFrame // longest first
	totals               *RenderTotals

	touchFrames, touchFrozen int
	touchTime, touchHitch    time.Duration
}

func (t *renderTally) add(r *Render, origin time.Duration) {
	t.totals = cmp.Or(r.Totals, t.totals)
	for _, f := range r.Frames {
		f.At -= origin
		if f.At >= 0 {
			t.addFrame(f)
		}
	}
}

func (t *renderTally) addFrame(f RenderFrame) {
	t.frames++
	t.total.add(f.Total)
	for s, d := range f.Stages {
		if d >= 0 {
			t.stage[s].add(d)
		}
	}
	if stage, late := f.Blame(); late {
		t.late++
		t.blamed[stage]++
	}
	frozen := 0
	if f.Total > frozenLimit {
		frozen = 1
	}
	t.frozen += frozen
	if f.Touch {
		// A frame holds the screen for one refresh, and for each further one that it runs into.
		period := cmp.Or(f.Period, DefaultPeriod)
		hitch := (max(f.Total-f.Deadline, 0) + period - 1) / period * period
		t.touchFrames, t.touchFrozen = t.touchFrames+1, t.touchFrozen+frozen
		t.touchTime, t.touchHitch = t.touchTime+period+hitch, t.touchHitch+hitch
	}
	i, _ := slices.BinarySearchFunc(t.worst, f.Total, func(w RenderFrame, d time.Duration) int { return cmp.Compare(d, w.Total) })
	if i < worstFramesKept {
		t.worst = slices.Insert(t.worst, i, f)
		t.worst = t.worst[:min(len(t.worst), worstFramesKept)]
	}
}

// stages is nil if nothing was rendered.
func (t *renderTally) stages() *Stages {
	if t == nil || t.frames == 0 && (t.totals == nil || t.totals.Rendered == 0) {
		return nil
	}
	s := &Stages{Frames: t.frames, DeviceTotals: t.totals}
	if t.frames == 0 {
		return s
	}
	s.Total = t.total.sorted().percentiles(t.total.longest)
	s.MaxTotalMs, s.OverDeadline = &s.Total.MaxMs, new(t.late)
	s.FrozenFrames, s.FrozenPercent = new(t.frozen), new(percent(t.frozen, t.frames))
	for stage := range NumStages {
		if p := t.stage[stage].sorted().percentiles(t.stage[stage].longest); p != nil {
			s.Stages = append(s.Stages, StageFigures{stage, stage.String(), *p, t.blamed[stage]})
		}
	}
	slices.SortStableFunc(s.Stages, func(a, b StageFigures) int { return cmp.Compare(b.BlamedFrames, a.BlamedFrames) })
	for _, f := range t.worst {
		s.Worst = append(s.Worst, f.describe())
	}
	if elapsed := t.touchTime.Seconds(); t.touchFrames > 0 {
		s.Touch = &TouchFigures{
			t.touchFrames, round(float64(t.touchFrames)/elapsed, 3),
			percent(t.touchFrozen, t.touchFrames), round(Millis(t.touchHitch)/elapsed, 3),
		}
	}
	return s
}

func (f *RenderFrame) describe() WorstFrame {
	w := WorstFrame{AtS: seconds(f.At), TotalMs: roundMs(f.Total), DeadlineMs: roundMs(f.Deadline), StagesMs: map[string]float64{}}
	if stage, late := f.Blame(); late {
		w.Blame = new(stage.String())
	}
	for stage, d := range f.Stages {
		if d >= 0 {
			w.StagesMs[Stage(stage).String()] = roundMs(d)
		}
	}
	return w
}
