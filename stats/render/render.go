// Package render sums up how long the UI toolkit worked on each stage of its frames, as gfxinfo tells it.
package render

import (
	"cmp"
	"slices"
	"time"

	"frametop/stats/frames"
	"frametop/stats/units"
)

// Stage is a step of the UI toolkit's work on a frame. The values are part of the recording format.
type Stage int

// The stages, in the order in which they run.
const (
	Delay Stage = iota
	Input
	Animation
	Layout
	Draw
	Sync
	Issue
	Swap
	GPU
	NumStages
)

func (s Stage) String() string {
	return [...]string{"delay", "input", "animation", "layout and measure", "draw", "sync", "command issue", "swap", "GPU"}[s]
}

// Unmeasured stands for a stage that a frame has no times for.
const Unmeasured = -time.Microsecond

// Frame is how long the toolkit worked on one frame. It says nothing of presentation.
type Frame struct {
	At       time.Duration // the vsync at which it should have begun
	Stages   [NumStages]time.Duration
	Total    time.Duration
	Deadline time.Duration // the Total that it was allowed
	Period   time.Duration
	Touch    bool // an input event drove it
}

// Blame returns the frame's longest stage, and whether the frame missed its deadline.
func (f *Frame) Blame() (longest Stage, late bool) {
	longest = Stage(slices.Index(f.Stages[:], slices.Max(f.Stages[:])))
	return longest, f.Total > f.Deadline
}

func (f *Frame) isFrozen() bool { return f.Total > frames.FrozenLimit }

// Reading is one reading of gfxinfo: the frames that are new, and the app's running totals.
type Reading struct {
	Package string
	Frames  []Frame
	Totals  *Totals
}

// Totals are the app's own counters, which run from its start or their last reset.
type Totals struct {
	Rendered int      `json:"rendered"`
	Janky    *int     `json:"janky"`
	P50Ms    *float64 `json:"p50_ms"`
	P90Ms    *float64 `json:"p90_ms"`
	P95Ms    *float64 `json:"p95_ms"`
	P99Ms    *float64 `json:"p99_ms"`
}

// Stages are the figures of render durations.
type Stages struct {
	Frames        int                 `json:"frames"`
	MaxTotalMs    *float64            `json:"max_total_ms"`
	Total         *frames.Percentiles `json:"total"`
	OverDeadline  *int                `json:"over_deadline_frames"`
	FrozenFrames  *int                `json:"frozen_frames"`
	FrozenPercent *float64            `json:"frozen_percent"`
	Stages        []StageFigures      `json:"stages"` // most blamed first
	Worst         []WorstFrame        `json:"worst_frames"`
	Touch         *TouchFigures       `json:"touch"`
	DeviceTotals  *Totals             `json:"device_totals"`
}

// StageFigures describes one stage over all frames.
type StageFigures struct {
	Stage Stage  `json:"-"` // not known for a saved summary
	Name  string `json:"name"`
	frames.Percentiles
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

// Tally accumulates an app's frames. The zero value is empty.
type Tally struct {
	Frames, late, frozen int
	total                frames.FineBins
	stage                [NumStages]frames.FineBins
	blamed               [NumStages]int
	blamedTime           [NumStages]time.Duration // that the stage took in those frames
	worst                []Frame                  // longest first
	Totals               *Totals

	touch touchTally
}

// touchTally accumulates the frames that a touch or a scroll drove.
type touchTally struct {
	frames  int
	frozen  int
	elapsed time.Duration
	late    time.Duration // the part of elapsed that was past the frames' deadlines
}

func (t *touchTally) add(f *Frame) {
	// A frame holds the screen for one refresh, and for each further one that it runs into.
	period := cmp.Or(f.Period, frames.DefaultPeriod)
	overrun := max(f.Total-f.Deadline, 0)
	late := (overrun + period - 1) / period * period

	t.frames++
	t.elapsed += period + late
	t.late += late
	if f.isFrozen() {
		t.frozen++
	}
}

// figures is nil if there were no such frames.
func (t *touchTally) figures() *TouchFigures {
	if t.frames == 0 {
		return nil
	}
	return &TouchFigures{
		Frames:        t.frames,
		FPS:           units.Round(float64(t.frames)/t.elapsed.Seconds(), 3),
		FrozenPercent: units.Percent(t.frozen, t.frames),
		HitchMsPerS:   units.Round(units.Millis(t.late)/t.elapsed.Seconds(), 3),
	}
}

// Add takes a reading whose times count from origin.
func (t *Tally) Add(r *Reading, origin time.Duration) {
	t.Totals = cmp.Or(r.Totals, t.Totals)
	for _, f := range r.Frames {
		f.At -= origin
		if f.At >= 0 {
			t.addFrame(f)
		}
	}
}

func (t *Tally) addFrame(f Frame) {
	t.Frames++
	t.total.Add(f.Total)
	for s, d := range f.Stages {
		if d >= 0 {
			t.stage[s].Add(d)
		}
	}
	if stage, late := f.Blame(); late {
		t.late++
		t.blamed[stage]++
		t.blamedTime[stage] += f.Stages[stage]
	}
	if f.isFrozen() {
		t.frozen++
	}
	if f.Touch {
		t.touch.add(&f)
	}
	i, _ := slices.BinarySearchFunc(t.worst, f.Total, func(w Frame, d time.Duration) int { return cmp.Compare(d, w.Total) })
	if i < worstFramesKept {
		t.worst = slices.Insert(t.worst, i, f)
		t.worst = t.worst[:min(len(t.worst), worstFramesKept)]
	}
}

// Stages returns the figures, or nil if nothing was rendered.
func (t *Tally) Stages() *Stages {
	if t == nil {
		return nil
	}
	hasTotals := t.Totals != nil && t.Totals.Rendered != 0
	if t.Frames == 0 && !hasTotals {
		return nil
	}
	s := &Stages{Frames: t.Frames, DeviceTotals: t.Totals}
	if t.Frames == 0 {
		return s
	}
	s.Total = t.total.Sorted().Percentiles(t.total.Longest)
	s.MaxTotalMs = &s.Total.MaxMs
	s.OverDeadline = new(t.late)
	s.FrozenFrames = new(t.frozen)
	s.FrozenPercent = new(units.Percent(t.frozen, t.Frames))
	for stage := range NumStages {
		if p := t.stage[stage].Sorted().Percentiles(t.stage[stage].Longest); p != nil {
			s.Stages = append(s.Stages, StageFigures{Stage: stage, Name: stage.String(), Percentiles: *p, BlamedFrames: t.blamed[stage]})
		}
	}
	slices.SortStableFunc(s.Stages, func(a, b StageFigures) int {
		return cmp.Or(cmp.Compare(b.BlamedFrames, a.BlamedFrames), cmp.Compare(t.blamedTime[b.Stage], t.blamedTime[a.Stage]))
	})
	for _, f := range t.worst {
		s.Worst = append(s.Worst, f.describe())
	}
	s.Touch = t.touch.figures()
	return s
}

func (f *Frame) describe() WorstFrame {
	w := WorstFrame{
		AtS:        units.Seconds(f.At),
		TotalMs:    units.RoundMs(f.Total),
		DeadlineMs: units.RoundMs(f.Deadline),
		StagesMs:   map[string]float64{},
	}
	if stage, late := f.Blame(); late {
		w.Blame = new(stage.String())
	}
	for stage, d := range f.Stages {
		if d >= 0 {
			w.StagesMs[Stage(stage).String()] = units.RoundMs(d)
		}
	}
	return w
}

// Clone returns an independent copy.
func (t Tally) Clone() Tally {
	t.total = t.total.Clone()
	t.worst = slices.Clone(t.worst)
	for i := range t.stage {
		t.stage[i] = t.stage[i].Clone()
	}
	return t
}
