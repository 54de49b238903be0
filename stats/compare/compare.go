// Package compare sets runs of a base build against runs of a new one.
package compare

import (
	"fmt"
	"slices"
	"strings"

	"frametop/stats/coll"
	"frametop/stats/figure"
	"frametop/stats/frames"
	"frametop/stats/gate"
	"frametop/stats/maybe"
	"frametop/stats/result"
	"frametop/stats/units"
)

// Outcome is what can be said of a change.
type Outcome string

// The outcomes.
const (
	Better      Outcome = "better"
	Worse       Outcome = "worse"
	NoChange    Outcome = "no significant change"
	CannotTell  Outcome = "cannot tell" // it looks better, but only since the build crashed or is slower
	TooFewRuns  Outcome = "too few runs"
	NotMeasured Outcome = "not measured"
)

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
	P            *float64 `json:"p"`             // of Yuen's test; nil with too few runs
	Outcome      Outcome  `json:"outcome"`

	moved int
}

// Comparison is the result, as docs/formats.md describes it.
type Comparison struct {
	Schema      int            `json:"comparison_schema"`
	Headline    string         `json:"headline"` // what changed, where and why
	Direction   int            `json:"-"`        // of that change: +1 is worse
	Warnings    []Warning      `json:"warnings"`
	Basis       frames.Basis   `json:"basis"`
	TargetFPS   float64        `json:"target_fps"` // the one that all runs were judged by
	Changes     []Change       `json:"changes"`
	Limits      []gate.Verdict `json:"limits"`
	Differences []Difference   `json:"differences"`
	Segments    []Segment      `json:"segments"`
	Threads     []Cost         `json:"threads"`     // CPU time for each frame
	CallStacks  []Cost         `json:"call_stacks"` // time in janky frames
	Base        []Entry        `json:"base"`
	New         []Entry        `json:"new"`

	// Counted are the runs that the figures are of: each side without its spoiled ones.
	Counted [2][]Entry `json:"-"`
}

// Options say what a comparison checks, and by which target.
type Options struct {
	Budget      gate.Budget
	Part        result.View // of each run; its target is not used
	TargetFPS   float64     // 0: the highest of the runs' targets
	Unattended  bool        // nobody picked the runs, so any may be spoiled, and not only a benchmark's
	EachSegment bool        // the checks hold for each segment too
}

// Warning is about the comparison, or about the run that it names.
type Warning struct{ Run, text string }

func (w Warning) String() string { return w.Run + w.text }

// Remark is the warning without the run's name.
func (w Warning) Remark() string { return strings.TrimLeft(w.text, ": ") }

// MarshalText writes the sentence.
func (w Warning) MarshalText() ([]byte, error) { return []byte(w.String()), nil }

// UnmarshalText keeps a saved sentence as it is.
func (w *Warning) UnmarshalText(text []byte) error {
	*w = Warning{text: string(text)}
	return nil
}

func (c *Comparison) warn(sentences ...string) {
	c.Warnings = append(c.Warnings, coll.Map(sentences, func(text string) Warning { return Warning{text: text} })...)
}

// Compare compares the sides, each of at least one run. The result's Limits hold every verdict.
func (o Options) Compare(base, next []Entry) (*Comparison, error) {
	return o.Alike(base, next).Compare(0, 1)
}

// Compare sets one of the groups against another.
func (c *Cohort) Compare(base, next int) (*Comparison, error) {
	all := slices.Concat(c.Groups[base], c.Groups[next])
	for _, r := range all {
		if m, _ := r.Summary.Best(); m == nil && len(r.Summary.Failures) == 0 {
			return nil, fmt.Errorf("%s has no frame intervals to compare; render durations from gfxinfo are not intervals", r.Name)
		}
	}
	out := c.figures(base, next)
	if c.Basis == frames.Timestats && slices.ContainsFunc(slices.Concat(out.Counted[:]...), func(r Entry) bool { return r.Summary.Timestats == nil }) {
		out.warn("Some runs have only timestamps and others only buckets, so the timestamps were sorted into buckets too.")
	}
	if out.Changes[0].Outcome == TooFewRuns {
		out.warn(fmt.Sprintf("Too few runs (%d and %d) to tell a change from noise: it takes %d on each side.", len(c.Counted[base]), len(c.Counted[next]), fewestRuns))
	}
	for i, r := range all {
		if why := c.Spoiled(&r.Summary); why != "" {
			out.Warnings = append(out.Warnings, Warning{r.Name, " is spoiled, and left out of the figures: " + why + "."})
		}
		if c.Budget.Checks() && i < len(out.Base) {
			out.Limits = append(out.Limits, gate.InRun(r.Name, c.rule.Named().Evidence(&r.Summary))...)
		}
	}
	out.warn(slices.Concat(differences(c.Counted[base], c.Counted[next]), differentTargets(all, c.JudgedBy))...)
	out.Differences, out.Warnings = identities(out.Base, out.New), append(out.Warnings, ownWarnings(all)...)
	c.addSegments(out, base, next)
	out.explain()
	return out, nil
}

// figures compares the figures, and judges the conditions that were named.
func (c *Cohort) figures(base, next int) *Comparison {
	out := &Comparison{
		Schema: 1, Basis: c.Basis, TargetFPS: c.JudgedBy, Limits: []gate.Verdict{}, Warnings: []Warning{}, Segments: []Segment{},
		Base: c.Groups[base], New: c.Groups[next], Counted: [2][]Entry{c.Counted[base], c.Counted[next]},
	}
	before, after := c.Subjects(c.Counted[base]), c.Subjects(c.Counted[next])
	listed := coll.Without(figure.Listed(figure.Comparison), func(f *figure.Figure) bool { return f.Optional && Over(slices.Concat(before, after), f) == nil })
	sides := func(f *figure.Figure) (_, _ []figure.Subject) {
		if f.Name == figure.Length && c.entered != nil {
			return c.Subjects(c.entered[base]), c.Subjects(c.entered[next])
		}
		return before, after
	}
	if c.entered != nil || len(out.New) > 0 && maybe.Value(out.New[0].Summary.Part).Segment != nil {
		listed = append(listed, figure.MustLookup(figure.Length))
	}
	for _, l := range c.rule.Limits {
		if !slices.Contains(listed, l.Figure) {
			listed = append(listed, l.Figure)
		}
		before, after := sides(l.Figure)
		out.Limits = append(out.Limits, checkLimit(l, before, after, c.rule.Named().Allowances()))
	}
	for _, f := range listed {
		before, after := sides(f)
		out.Changes = append(out.Changes, changeOf(f, before, after))
	}
	out.Limits, out.Threads = append(out.Limits, c.judgeEach(next)...), threadChanges(before, after)
	return out
}

// values returns one figure of each run, or nil if any of them lacks it.
func values(runs []figure.Subject, get func(figure.Subject) *float64) (out []float64) {
	for _, r := range runs {
		v := get(r)
		if v == nil {
			return nil
		}
		out = append(out, *v)
	}
	return out
}

// tidy drops the noise of float arithmetic.
func tidy(x float64) float64 { return units.Round(x, 6) }
