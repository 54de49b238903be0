// Package compare sets runs of a base build against runs of a new one.
package compare

import (
	"fmt"
	"math"
	"slices"

	"frametop/stats"
	"frametop/stats/gate"
)

// Run is one file's summary.
type Run struct {
	Name    string        `json:"name"`
	Summary stats.Summary `json:"summary"`
}

// Outcome is what can be said of a change.
type Outcome string

// The outcomes.
const (
	Better      Outcome = "better"
	Worse       Outcome = "worse"
	NoChange    Outcome = "no significant change"
	TooFewRuns  Outcome = "too few runs"
	NotMeasured Outcome = "not measured"
)

// minChange is the share of the base below which a change is of no consequence, however consistent it is.
const minChange = 0.005

// Side is one figure over one side's runs.
type Side struct {
	Median float64 `json:"median"`
	Min    float64 `json:"min"`
	Max    float64 `json:"max"`
}

// Change compares one figure.
type Change struct {
	Figure       string   `json:"figure"`
	Base         *Side    `json:"base"`
	New          *Side    `json:"new"`
	Delta        *float64 `json:"delta"`
	DeltaPercent *float64 `json:"delta_percent"` // nil from a base of 0
	P            *float64 `json:"p"`             // Mann-Whitney U; nil with too few runs
	Outcome      Outcome  `json:"outcome"`
}

// Comparison is the result, as docs/formats.md describes it.
type Comparison struct {
	Schema      int            `json:"comparison_schema"`
	Warnings    []string       `json:"warnings"`
	Basis       stats.Basis    `json:"basis"`
	TargetFPS   float64        `json:"target_fps"` // the one that all runs were judged by
	Changes     []Change       `json:"changes"`
	Limits      []gate.Verdict `json:"limits"`
	Differences []Difference   `json:"differences"`
	Segments    []Segment      `json:"segments"`
	Base        []Run          `json:"base"`
	New         []Run          `json:"new"`

	counted [2][]Run
}

// Milliseconds come first: they are linear, and FPS is not.
var figures = []string{
	"avg_ms", "p50_ms", "p90_ms", "p99_ms", "p999_ms", "max_ms", "hitch_ms_per_s",
	"avg_fps", "low_1_avg_fps", "janky_percent", "slow_30fps_percent", "slow_20fps_percent", "frozen_percent",
	"below_target_percent", "missing_percent",
}

// Options say what a comparison checks, and by which target.
type Options struct {
	Limits      []Limit
	Required    gate.Requirements // of each new run
	TargetFPS   float64           // 0: the highest of the runs' targets
	EachSegment bool              // the checks hold for each segment too
}

// New compares the sides, each of at least one run, and judges the limits.
func New(base, next []Run, limits []Limit) (*Comparison, error) {
	return Options{Limits: limits}.Compare(base, next)
}

// Compare compares the sides, each of at least one run. The result's Limits hold every verdict.
func (o Options) Compare(base, next []Run) (*Comparison, error) {
	c, err := o.figures(base, next)
	if err != nil {
		return nil, err
	}
	counted, countedNext := c.Counted()
	if c.Changes[0].Outcome == TooFewRuns {
		c.Warnings = append(c.Warnings, fmt.Sprintf("Too few runs (%d and %d) to tell a change from noise: it takes 4 on each side, or 3 and 5.",
			len(counted), len(countedNext)))
	}
	c.Differences = identities(base, next)
	c.Warnings = slices.Concat(c.Warnings, o.leftOut(slices.Concat(base, next)), differences(counted, countedNext), differentTargets(base, next, c.TargetFPS), ownWarnings(slices.Concat(c.Base, c.New)))
	if len(o.Limits)+len(o.Required) > 0 {
		for _, r := range slices.Concat(c.Base, c.New) {
			c.Limits = append(c.Limits, gate.In(r.Name, o.Required.Evidence(&r.Summary))...)
		}
	}
	return c, c.addSegments(o, o.Sound(base), o.Sound(next))
}

// figures compares the figures, and judges the conditions that were named.
func (o Options) figures(base, next []Run) (*Comparison, error) {
	all := slices.Concat(base, next)
	for _, r := range all {
		if m, _ := r.Summary.Best(); m == nil && len(r.Summary.Failures) == 0 {
			return nil, fmt.Errorf("%s has no frame intervals to compare; render durations from gfxinfo are not intervals", r.Name)
		}
	}
	c := &Comparison{Schema: 1, Limits: []gate.Verdict{}, Warnings: []string{}, Segments: []Segment{}, Base: all[:len(base):len(base)], New: all[len(base):]}
	c.TargetFPS = JudgeAlike(o.TargetFPS, all)
	c.counted = [2][]Run{o.Sound(c.Base), o.Sound(c.New)}
	counted := slices.Concat(c.counted[:]...)
	c.Basis = BasisOf(counted)
	if c.Basis == stats.Timestats && slices.ContainsFunc(counted, func(r Run) bool { return r.Summary.Timestats == nil }) {
		c.Warnings = append(c.Warnings, "Some runs have only timestamps and others only buckets, so the timestamps were sorted into buckets too.")
	}
	names := slices.Clone(figures)
	for _, field := range Readings() {
		if values(counted, func(r *Run) *float64 { return field.In(&r.Summary, nil) }) != nil {
			names = append(names, field.Name)
		}
	}
	for _, l := range o.Limits {
		if !slices.Contains(names, l.field.Name) {
			names = append(names, l.field.Name)
		}
		c.Limits = append(c.Limits, c.check(l, o.Required.Doubts()))
	}
	for _, field := range Fields(names...) {
		c.Changes = append(c.Changes, c.change(field))
	}
	for _, r := range c.New {
		c.Limits = append(c.Limits, gate.In(r.Name, o.Required.Check(&r.Summary))...)
	}
	return c, nil
}

// Counted returns the runs that the figures are of: each side without its spoiled ones.
func (c *Comparison) Counted() (base, next []Run) { return c.counted[0], c.counted[1] }

func (o Options) leftOut(runs []Run) (out []string) {
	for _, r := range runs {
		if why := o.Spoiled(&r.Summary); why != "" {
			out = append(out, fmt.Sprintf("%s is spoiled, and left out of the figures: %s.", r.Name, why))
		}
	}
	return out
}

// Metrics returns the figures of a run that are being compared. They are nil for a run that failed without any.
func (c *Comparison) Metrics(r Run) *stats.Metrics { return r.In(c.Basis) }

// values returns one figure of each run, or nil if any of them lacks it.
func values(runs []Run, get func(*Run) *float64) (out []float64) {
	for i := range runs {
		v := get(&runs[i])
		if v == nil {
			return nil
		}
		out = append(out, *v)
	}
	return out
}

func (c *Comparison) change(field stats.Field) Change {
	get := func(r *Run) *float64 { return field.In(&r.Summary, c.Metrics(*r)) }
	base, next := c.Counted()
	return changeOf(field, values(base, get), values(next, get))
}

// tidy drops the noise of float arithmetic.
func tidy(x float64) float64 { return math.Round(x*1e6) / 1e6 }
