// Package trend follows each phone's figures over many nights, and finds where they changed for good.
package trend

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"frametop/stats/compare"
	"frametop/stats/figure"
	"frametop/stats/internal/coll"
	"frametop/stats/maybe"
	"frametop/stats/rack"
	"frametop/stats/words"
)

// Night is one folder of runs.
type Night struct {
	Name string
	Runs []compare.Run
}

// Trend is the result, as docs/formats.md describes it.
type Trend struct {
	Schema   int      `json:"trend_schema"`
	Warnings []string `json:"warnings"`
	Steps    []Step   `json:"steps"`
	Drifts   []Step   `json:"drifts"` // changes that belong to no one night
	Phones   []Phone  `json:"phones"`
}

// Phone is the history of one variant on one phone.
type Phone struct {
	rack.Kind
	Model   string   `json:"model"`
	Points  []Point  `json:"points"`
	Figures []Figure `json:"figures"`
}

// Point is a night on one phone.
type Point struct {
	Name       string            `json:"name"`
	StartedAt  *time.Time        `json:"started_at"`
	Runs       int               `json:"runs"`
	AppVersion *string           `json:"app_version"`
	Tags       map[string]string `json:"tags"`
}

// Figure has, for each Point, the median of its runs, or nil.
type Figure struct {
	Name   string     `json:"figure"`
	Values []*float64 `json:"values"`
}

// Step is a lasting change.
type Step struct {
	rack.Kind
	Figure     string            `json:"figure"`
	At         string            `json:"at"` // the first night of the new level; of a drift, where it was first seen to have moved
	From       float64           `json:"from"`
	To         float64           `json:"to"`
	Worse      bool              `json:"worse"`
	AppVersion *string           `json:"app_version"`
	Tags       map[string]string `json:"tags"`
}

// startOf is nil if no run says when it began.
func startOf(runs []compare.Run) (first *time.Time) {
	for i := range runs {
		if at := runs[i].Summary.StartedAt; at != nil && (first == nil || at.Before(*first)) {
			first = at
		}
	}
	return first
}

// New puts the nights in order of time, unless some do not say when they were. A targetFPS of 0 is the highest of a phone's targets.
func New(nights []Night, targetFPS float64) *Trend {
	t := &Trend{Schema: 1, Warnings: []string{}, Steps: []Step{}, Drifts: []Step{}, Phones: []Phone{}}
	nights = slices.Clone(nights)
	if i := slices.IndexFunc(nights, func(n Night) bool { return startOf(n.Runs) == nil }); i >= 0 {
		t.warn("The runs in %s do not say when they began, so the folders are taken in the order given.", nights[i].Name)
	} else {
		slices.SortStableFunc(nights, func(a, b Night) int { return startOf(a.Runs).Compare(*startOf(b.Runs)) })
	}
	for _, n := range nights {
		if warning := compare.WarnOfSimulated(n.Runs); warning != nil {
			t.Warnings = append(t.Warnings, warning...)
			break
		}
	}
	o := compare.Options{TargetFPS: targetFPS, Unattended: true}
	var kinds []rack.Kind
	histories := map[rack.Kind][]Night{}
	for _, n := range nights {
		for _, g := range rack.Split(n.Runs) {
			sound := o.Sound(g.Runs)
			if first := slices.IndexFunc(g.Runs, func(r compare.Run) bool { return o.Spoiled(&r.Summary) != "" }); first >= 0 {
				t.warn("%s, %s: %d of %s left out as spoiled; in the first, %s.", n.Name, g.Kind, len(g.Runs)-len(sound), words.Plural(len(g.Runs), "run"), o.Spoiled(&g.Runs[first].Summary))
			}
			if histories[g.Kind] == nil {
				kinds = append(kinds, g.Kind)
			}
			histories[g.Kind] = append(histories[g.Kind], Night{n.Name, sound})
		}
	}
	for _, kind := range kinds {
		t.follow(kind, histories[kind], o)
	}
	return t
}

func (t *Trend) warn(format string, args ...any) {
	t.Warnings = append(t.Warnings, fmt.Sprintf(format, args...))
}

func (t *Trend) follow(kind rack.Kind, nights []Night, o compare.Options) {
	c, phone := o.Alike(coll.Map(nights, func(n Night) []compare.Run { return n.Runs })...), Phone{Kind: kind, Points: coll.Map(nights, pointOf), Figures: []Figure{}}
	if i := slices.IndexFunc(nights, func(n Night) bool { return len(n.Runs) > 0 }); i >= 0 {
		phone.Model = maybe.Value(nights[i].Runs[0].Summary.Device.Model)
	}
	subjects, listed := coll.Map(c.Groups, c.Subjects), figure.Listed(figure.Trend)
	if len(nights) < 2*lasting {
		t.warn("%s has %s; it takes %d to tell a step.", kind, words.Plural(len(nights), "night"), 2*lasting)
	}
	for _, field := range listed {
		line, values := Figure{field.Name, make([]*float64, len(nights))}, slices.Repeat([]float64{math.NaN()}, len(nights))
		for i, runs := range subjects {
			if side := compare.Over(runs, field); side != nil {
				line.Values[i], values[i] = &side.Median, side.Median
			}
		}
		if cmp.Or(line.Values...) != nil {
			phone.Figures = append(phone.Figures, line)
			t.findSteps(&phone, field, values, len(listed))
		}
	}
	t.Phones = append(t.Phones, phone)
}

func pointOf(n Night) Point {
	p := Point{Name: n.Name, StartedAt: startOf(n.Runs), Runs: len(n.Runs), Tags: map[string]string{}}
	for i := range n.Runs {
		maps.Copy(p.Tags, n.Runs[i].Summary.Tags)
		p.AppVersion = cmp.Or(p.AppVersion, n.Runs[i].Summary.App.Version())
	}
	return p
}

func (t *Trend) findSteps(phone *Phone, field *figure.Figure, values []float64, searched int) {
	rule := rule{share: 0.05, amount: field.Least, flips: true, figures: searched}
	if field.Steady {
		rule.share, rule.flips = 0.01, false
	}
	found := levels(values, rule)
	for i := 1; i < len(found); i++ {
		at := phone.Points[found[i].start]
		step := Step{phone.Kind, field.Name, at.Name, found[i-1].value, found[i].value, false, at.AppVersion, at.Tags}
		step.Worse = (step.To-step.From)*float64(field.Worse) > 0
		switch last := len(t.Drifts) - 1; {
		case !found[i].gradual:
			t.Steps = append(t.Steps, step)
		case found[i-1].gradual && t.Drifts[last].Worse == step.Worse:
			t.Drifts[last].To = step.To
		default:
			t.Drifts = append(t.Drifts, step)
		}
	}
}
