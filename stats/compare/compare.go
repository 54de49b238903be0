// Package compare sets runs of a base build against runs of a new one.
package compare

import (
	"fmt"
	"math"
	"slices"

	"golang.org/x/perf/benchmath"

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

const (
	alpha = 0.05
	// Among thirteen figures, one often reaches alpha by chance. Where there are enough runs, the table asks for more.
	strictAlpha = 0.01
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
	Schema   int            `json:"comparison_schema"`
	Basis    stats.Basis    `json:"basis"`
	Changes  []Change       `json:"changes"`
	Limits   []gate.Verdict `json:"limits"`
	Warnings []string       `json:"warnings"`
	Base     []Run          `json:"base"`
	New      []Run          `json:"new"`
}

// Milliseconds come first: they are linear, and FPS is not.
var figures = []string{
	"avg_ms", "p50_ms", "p90_ms", "p99_ms", "p999_ms", "max_ms", "hitch_ms_per_s",
	"avg_fps", "low_1_avg_fps", "janky_percent", "slow_30fps_percent", "slow_20fps_percent", "frozen_percent",
}

// New compares the sides, each of at least one run, and judges the limits.
func New(base, next []Run, limits []Limit) (*Comparison, error) {
	all := slices.Concat(base, next)
	for _, r := range all {
		if m, _ := r.Summary.Best(); m == nil {
			return nil, fmt.Errorf("%s has no frame intervals to compare; render durations from gfxinfo are not intervals", r.Name)
		}
	}
	c := &Comparison{Schema: 1, Limits: []gate.Verdict{}, Warnings: []string{}, Base: base, New: next}
	c.chooseBasis(all)
	for _, name := range figures {
		field, err := stats.FieldNamed(name)
		if err != nil {
			return nil, err
		}
		c.Changes = append(c.Changes, c.change(field))
	}
	if c.Changes[0].Outcome == TooFewRuns {
		c.Warnings = append(c.Warnings, fmt.Sprintf("Too few runs (%d and %d) to tell a change from noise: it takes 4 on each side.",
			len(base), len(next)))
	}
	c.Warnings = append(c.Warnings, differences(base, next)...)
	for _, l := range limits {
		c.Limits = append(c.Limits, l.check(c.change(l.field)))
	}
	return c, nil
}

// chooseBasis compares like with like.
func (c *Comparison) chooseBasis(all []Run) {
	exact, polled := true, true
	for _, r := range all {
		_, basis := r.Summary.Best()
		exact, polled = exact && basis == stats.Exact, polled && r.Summary.Timestats != nil
	}
	c.Basis = stats.Timestats
	switch {
	case exact:
		c.Basis = stats.Exact
	case !polled:
		c.Warnings = append(c.Warnings, "Some runs have only timestamps and others only buckets, "+
			"so the timestamps were sorted into buckets too.")
	}
}

// Metrics returns the figures of a run that are being compared.
func (c *Comparison) Metrics(r Run) *stats.Metrics {
	if m := r.Summary.In(c.Basis); m != nil {
		return m
	}
	return r.Summary.ExactInBuckets()
}

func (c *Comparison) sample(runs []Run, field stats.Field) (*benchmath.Sample, *Side) {
	var values []float64
	for _, r := range runs {
		v := field.Of(c.Metrics(r))
		if v == nil {
			return nil, nil
		}
		values = append(values, *v)
	}
	s := benchmath.NewSample(values, &benchmath.DefaultThresholds)
	return s, &Side{tidy(benchmath.AssumeNothing.Summary(s, 0.95).Center), slices.Min(values), slices.Max(values)}
}

func (c *Comparison) change(field stats.Field) Change {
	ch := Change{Figure: field.Name, Outcome: NotMeasured}
	var base, next *benchmath.Sample
	base, ch.Base = c.sample(c.Base, field)
	next, ch.New = c.sample(c.New, field)
	if base == nil || next == nil {
		return ch
	}
	delta := tidy(ch.New.Median - ch.Base.Median)
	ch.Delta = &delta
	if ch.Base.Median != 0 {
		ch.DeltaPercent = new(tidy(100 * delta / ch.Base.Median))
	}
	least := leastP(len(c.Base), len(c.New))
	if least >= alpha {
		ch.Outcome = TooFewRuns
		return ch
	}
	test := benchmath.AssumeNothing.Compare(base, next)
	ch.P = new(tidy(min(test.P, 1)))
	level := alpha
	if least < strictAlpha {
		level = strictAlpha
	}
	switch {
	case test.P >= level || math.Abs(delta) <= minChange*ch.Base.Median:
		ch.Outcome = NoChange
	case delta*float64(field.Worse) > 0:
		ch.Outcome = Worse
	default:
		ch.Outcome = Better
	}
	return ch
}

// leastP is the p of two samples of these sizes that do not overlap at all.
func leastP(n, m int) float64 {
	apart := make([]float64, n+m)
	for i := range apart {
		apart[i] = float64(i)
	}
	t := &benchmath.DefaultThresholds
	return benchmath.AssumeNothing.Compare(benchmath.NewSample(apart[:n], t), benchmath.NewSample(apart[n:], t)).P
}

// tidy drops the noise of float arithmetic.
func tidy(x float64) float64 { return math.Round(x*1e6) / 1e6 }
