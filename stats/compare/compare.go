// Package compare sets runs of a base build against runs of a new one.
package compare

import (
	"cmp"
	"fmt"
	"slices"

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
	CannotTell  Outcome = "cannot tell" // it moved, but a crash, a lower frame rate, a clock or a doubt may explain that
	Shorter     Outcome = "shorter"     // of a scene that nobody waits for: less play is no gain
	Changed     Outcome = "changed"     // of a value that the game logs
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

	movement   Movement
	valueMoved bool
}

// Pair holds one value for the base build and one for the new build.
type Pair[T any] struct{ Base, New T }

// Comparison is the result, as docs/formats.md describes it.
type Comparison struct {
	Schema      int            `json:"comparison_schema"`
	Headline    string         `json:"headline"` // what changed, where and why
	Movement    Movement       `json:"-"`        // of the change that the headline tells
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
	Counted Pair[[]Entry] `json:"-"`
	OddRuns []OddRun      `json:"-"`
}

// Average returns the change of the average frame time. Its Delta is nil if a side has no run that counts.
func (c *Comparison) Average() Change { return Find(c.Changes, "avg_ms") }

// Options say what a comparison checks. Without a target in the budget, it goes by the highest of the runs' targets.
type Options struct {
	Budget      gate.Budget
	Part        result.View // of each run; its target is not used
	Unattended  bool        // nobody picked the runs, so any may be spoiled, and not only a benchmark's
	EachSegment bool        // the checks hold for each segment too
}

// Warning is about the comparison, or about the run that it names.
type Warning struct {
	Run    string // empty if the warning is about the comparison
	text   string
	spoils bool // the text says why the run is spoiled
}

func (w Warning) String() string {
	switch {
	case w.spoils:
		return w.Run + " is spoiled, and left out of the figures: " + w.text + "."
	case w.Run != "":
		return w.Run + ": " + w.text
	}
	return w.text
}

// Remark is the warning without the run's name.
func (w Warning) Remark() string {
	if w.spoils {
		return SpoiledRemark(w.text)
	}
	return w.text
}

// SpoiledRemark is what a report says of the runs that are spoiled for one reason.
func SpoiledRemark(why string) string { return "Spoiled, and left out of the figures: " + why + "." }

// MarshalText writes the sentence.
func (w Warning) MarshalText() ([]byte, error) { return []byte(w.String()), nil }

// UnmarshalText keeps a saved sentence as it is.
func (w *Warning) UnmarshalText(text []byte) error {
	*w = Warning{text: string(text)}
	return nil
}

func (c *Comparison) warn(sentences ...string) {
	for _, text := range sentences {
		c.Warnings = append(c.Warnings, Warning{text: text})
	}
}

// Compare compares the sides, each of at least one run. The result's Limits hold every verdict.
func (o Options) Compare(base, next []Entry) (*Comparison, error) {
	return o.Alike(base, next).Compare(0, 1)
}

// Compare sets one of the groups against another. Its arguments are indexes into Groups.
func (c *Cohort) Compare(base, next int) (*Comparison, error) {
	all := slices.Concat(c.Groups[base], c.Groups[next])
	for _, r := range all {
		if m, _ := r.Summary.Best(); m == nil && len(r.Summary.Failures) == 0 {
			return nil, fmt.Errorf("%s has no frame intervals to compare; render durations from gfxinfo are not intervals", r.Name)
		}
	}
	out := c.compareAll(base, next)
	if play, leftOut := c.comparePlay(base, next); play != nil {
		out.takeFromPlay(play, leftOut)
	}
	out.OddRuns = slices.Concat(c.oddRuns(out.Counted.New), c.oddRuns(out.Counted.Base))
	c.Budget.Tolerate(out.Limits)
	return out, nil
}

// compareAll goes by all the time that the runs' figures hold.
func (c *Cohort) compareAll(base, next int) *Comparison {
	out := c.figures(base, next)
	if c.Budget.Checks() { // the new runs' evidence was checked with their conditions
		for _, r := range out.Base {
			out.Limits = append(out.Limits, gate.InRun(r.Name, c.rule.Named().Evidence(&r.Summary))...)
		}
	}
	out.Differences = identities(out.Base, out.New)
	out.CallStacks = grownStacks(out.Counted.Base, out.Counted.New)
	c.addWarnings(out)
	c.addSegments(out, base, next)
	out.setHeadline()
	return out
}

// addWarnings tells what makes a comparison of the whole runs less certain.
func (c *Cohort) addWarnings(to *Comparison) {
	all := slices.Concat(to.Base, to.New)
	base, next := to.Counted.Base, to.Counted.New

	lacksBuckets := func(r Entry) bool { return r.Summary.Timestats == nil }
	if c.Basis == frames.Timestats && slices.ContainsFunc(slices.Concat(base, next), lacksBuckets) {
		to.warn("Some runs have only timestamps and others only buckets, so the timestamps were sorted into buckets too.")
	}
	if to.Average().Outcome == TooFewRuns {
		to.warn(fmt.Sprintf("Too few runs (%d and %d) to tell a change from noise: it takes %d on each side.",
			len(base), len(next), fewestRuns))
	}
	for _, r := range all {
		if why := c.Spoiled(&r.Summary); why != "" {
			to.Warnings = append(to.Warnings, Warning{Run: r.Name, text: why, spoils: true})
		}
	}
	to.warn(differences(base, next)...)
	to.warn(differentTargets(all, c.JudgedBy)...)
	to.Warnings = append(to.Warnings, ownWarnings(all)...)
}

// figures compares the figures of two groups, and checks the limits and conditions of the cohort's rule.
func (c *Cohort) figures(base, next int) *Comparison {
	out := &Comparison{
		Schema:    1,
		Basis:     c.Basis,
		TargetFPS: c.JudgedBy,
		Limits:    []gate.Verdict{},
		Warnings:  []Warning{},
		Segments:  []Segment{},
		Base:      c.Groups[base],
		New:       c.Groups[next],
		Counted:   Pair[[]Entry]{Base: c.SoundGroups[base], New: c.SoundGroups[next]},
	}
	counted := Pair[[]figure.Subject]{Base: c.Subjects(c.SoundGroups[base]), New: c.Subjects(c.SoundGroups[next])}
	runsFor := func(f *figure.Figure) Pair[[]figure.Subject] {
		if f.Name == figure.Length && c.isSegment() { // a loading screen has a length even if it draws no frames
			return Pair[[]figure.Subject]{Base: c.Subjects(c.entered[base]), New: c.Subjects(c.entered[next])}
		}
		return counted
	}
	for _, f := range c.listedFigures(slices.Concat(counted.Base, counted.New), out.New) {
		change := changeWithDoubts(f, runsFor(f))
		if f.IsOfValue() {
			change = asNeutral(change)
		}
		if f.Name == figure.Length && change.movement == Improved && !c.isWait() {
			change.Outcome = Shorter
			change.movement = Unchanged
		}
		out.Changes = append(out.Changes, change)
	}
	discountLoadAtOtherClocks(out.Changes, counted)
	for _, l := range c.rule.Limits {
		out.Limits = append(out.Limits, checkLimitWithDoubts(l, runsFor(l.Figure), c.rule.Named().Allowances()))
	}
	out.Limits = append(out.Limits, c.judgeEach(next)...)
	out.Threads = costs(counted.Base, counted.New, ThreadMs)
	return out
}

// isWait reports whether the cohort is of a scene that a player waits through: a load, or one that the budget ignores or times.
func (c *Cohort) isWait() bool {
	scene := cmp.Or(c.rule.Scene, c.Part.Segment)
	isTimed := c.Budget.For(c.Phone(), scene).Names(figure.Length)
	return result.IsLoad(scene) || isTimed || slices.Contains(c.Budget.Ignore, scene)
}

// listedFigures returns the figures that a comparison shows: the usual ones, a segment's length, and any that has a limit.
func (c *Cohort) listedFigures(counted []figure.Subject, newRuns []Entry) []*figure.Figure {
	listed := coll.Without(append(figure.Listed(figure.Comparison), figure.OfValues(counted)...), func(f *figure.Figure) bool {
		return f.Optional && Over(counted, f) == nil
	})
	cutToSegment := len(newRuns) > 0 && maybe.Value(newRuns[0].Summary.Part).Segment != nil
	if c.isSegment() || cutToSegment {
		listed = append(listed, figure.MustLookup(figure.Length))
	}
	for _, l := range c.rule.Limits {
		if !slices.Contains(listed, l.Figure) {
			listed = append(listed, l.Figure)
		}
	}
	return listed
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
