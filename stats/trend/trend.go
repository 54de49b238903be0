// Package trend follows each phone's figures over many nights, and finds where they changed for good.
package trend

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"frametop/stats"
	"frametop/stats/compare"
	"frametop/stats/gate"
	"frametop/stats/rack"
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

// leastChange is the least that is worth telling, in a figure's own unit.
var leastChange = map[string]float64{"janky_percent": 0.5, "hitch_ms_per_s": 2, "battery_c.max": 2, "p90_ms": 1, "p99_ms": 1}

var fields = sync.OnceValue(func() []stats.Field {
	return append(compare.Fields("avg_fps", "avg_ms", "p90_ms", "p99_ms", "low_1_avg_fps", "janky_percent", "hitch_ms_per_s"), compare.Readings()...)
})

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
	var kinds []rack.Kind
	histories := map[rack.Kind][]Night{}
	for _, n := range nights {
		for _, g := range rack.Split(n.Runs) {
			sound, spoiled := sift(g.Runs)
			if len(spoiled) > 0 {
				t.warn("%s, %s: %d of %s left out as spoiled; in the first, %s.", n.Name, g.Kind, len(spoiled), stats.Plural(len(g.Runs), "run"), spoiled[0])
			}
			if histories[g.Kind] == nil {
				kinds = append(kinds, g.Kind)
			}
			histories[g.Kind] = append(histories[g.Kind], Night{n.Name, sound})
		}
	}
	for _, kind := range kinds {
		t.follow(kind, histories[kind], targetFPS)
	}
	return t
}

// sift returns the sound runs, and what spoiled each of the others.
func sift(runs []compare.Run) (sound []compare.Run, spoiled []string) {
	for i := range runs {
		if why := (gate.Requirements{}).Spoiled(&runs[i].Summary); why != "" {
			spoiled = append(spoiled, why)
		} else {
			sound = append(sound, runs[i])
		}
	}
	return sound, spoiled
}

func (t *Trend) warn(format string, args ...any) {
	t.Warnings = append(t.Warnings, fmt.Sprintf(format, args...))
}

func (t *Trend) follow(kind rack.Kind, nights []Night, targetFPS float64) {
	var all []compare.Run
	for _, n := range nights {
		all = append(all, n.Runs...)
	}
	compare.JudgeAlike(targetFPS, all)
	phone, basis := Phone{Kind: kind, Figures: []Figure{}}, compare.BasisOf(all)
	if len(all) > 0 {
		phone.Model = *cmp.Or(all[0].Summary.Device.Model, new(""))
	}
	for i, n := range nights {
		nights[i].Runs, all = all[:len(n.Runs)], all[len(n.Runs):]
		phone.Points = append(phone.Points, pointOf(nights[i]))
	}
	if len(nights) < 2*lasting {
		t.warn("%s has %s; it takes %d to tell a step.", kind, stats.Plural(len(nights), "night"), 2*lasting)
	}
	for _, field := range fields() {
		figure, values := Figure{field.Name, make([]*float64, len(nights))}, slices.Repeat([]float64{math.NaN()}, len(nights))
		for i, n := range nights {
			if side := compare.Over(n.Runs, basis, field); side != nil {
				figure.Values[i], values[i] = &side.Median, side.Median
			}
		}
		if cmp.Or(figure.Values...) != nil {
			phone.Figures = append(phone.Figures, figure)
			t.findSteps(&phone, field, values)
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

func (t *Trend) findSteps(phone *Phone, field stats.Field, values []float64) {
	rule := rule{share: 0.05, amount: leastChange[field.Name], flips: true, figures: len(fields())}
	if strings.HasPrefix(field.Name, "avg_") { // the steadiest figure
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
