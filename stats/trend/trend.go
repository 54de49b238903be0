// Package trend follows each phone's figures over many nights, and finds where they changed for good.
package trend

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"frametop/stats/coll"
	"frametop/stats/compare"
	"frametop/stats/figure"
	"frametop/stats/gate"
	"frametop/stats/maybe"
	"frametop/stats/rack"
	"frametop/stats/words"
)

// Night is one folder of runs.
type Night struct {
	Name string
	Runs []compare.Entry
}

// Trend is the result, as docs/formats.md describes it.
type Trend struct {
	Schema   int      `json:"trend_schema"`
	Game     *string  `json:"game"`
	Segment  *string  `json:"segment"`
	Warnings []string `json:"warnings"`
	Latest   []Step   `json:"latest"` // what is worse on the last night
	Steps    []Step   `json:"steps"`
	Drifts   []Step   `json:"drifts"` // changes that belong to no one night
	Phones   []Phone  `json:"phones"`
}

// Phone is the history of one variant on one phone.
type Phone struct {
	rack.Kind
	Model   string   `json:"model"`
	Stopped bool     `json:"stopped"` // others have reported since it last did
	Points  []Point  `json:"points"`
	Figures []Figure `json:"figures"`
}

// Point is a night on one phone.
type Point struct {
	Name       string            `json:"name"`
	StartedAt  *time.Time        `json:"started_at"`
	Runs       int               `json:"runs"`
	Crashes    int               `json:"crashes"` // the runs that had one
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
	At         string            `json:"at"` // the first night of the new level, or of a drift
	From       float64           `json:"from"`
	To         float64           `json:"to"`
	Worse      bool              `json:"worse"`
	AppVersion *string           `json:"app_version"`
	Tags       map[string]string `json:"tags"`
	StartedAt  *time.Time        `json:"started_at"`
	// The sound night before it. With At it bounds a bisection.
	LastGood          *string           `json:"last_good"`
	LastGoodStartedAt *time.Time        `json:"last_good_started_at"`
	LastGoodTags      map[string]string `json:"last_good_tags"`
	Why               *string           `json:"why"`
}

// startOf is nil if no run says when it began.
func startOf(runs []compare.Entry) (first *time.Time) {
	for i := range runs {
		if at := runs[i].Summary.StartedAt; at != nil && (first == nil || at.Before(*first)) {
			first = at
		}
	}
	return first
}

// New puts the nights in order of time, unless some do not say when they were. A targetFPS of 0 is the highest of a phone's targets.
func New(nights []Night, targetFPS float64) *Trend {
	t := &Trend{Schema: 1, Warnings: []string{}, Latest: []Step{}, Steps: []Step{}, Drifts: []Step{}, Phones: []Phone{}}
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
	o := compare.Options{Budget: gate.Budget{Flags: gate.Rule{TargetFPS: targetFPS}}, Unattended: true}
	var kinds []rack.Kind
	histories := map[rack.Kind][]Night{}
	for _, n := range nights {
		for _, g := range rack.Split(n.Runs) {
			sound := o.Sound(g.Runs)
			if first := slices.IndexFunc(g.Runs, func(r compare.Entry) bool { return o.Spoiled(&r.Summary) != "" }); first >= 0 {
				t.warn("%s, %s: %d of %s left out as spoiled; in the first, %s.",
					n.Name, g.Kind, len(g.Runs)-len(sound), words.Plural(len(g.Runs), "run"), o.Spoiled(&g.Runs[first].Summary))
			}
			if histories[g.Kind] == nil {
				kinds = append(kinds, g.Kind)
			}
			histories[g.Kind] = append(histories[g.Kind], Night{n.Name, g.Runs})
			t.Game = cmp.Or(g.Runs[0].Summary.Layer.Package, t.Game)
			t.Segment = cmp.Or(maybe.Value(g.Runs[0].Summary.Part).Segment, t.Segment)
		}
	}
	for _, kind := range kinds {
		t.follow(kind, histories[kind], nights[len(nights)-1], o)
	}
	return t
}

func (t *Trend) warn(format string, args ...any) {
	t.Warnings = append(t.Warnings, fmt.Sprintf(format, args...))
}

func (t *Trend) follow(kind rack.Kind, nights []Night, newest Night, o compare.Options) {
	all := coll.Map(nights, func(n Night) []compare.Entry { return n.Runs })
	c := o.Alike(all...)
	phone := Phone{Kind: kind, Model: maybe.Value(all[0][0].Summary.Device.Model), Points: coll.Map(nights, pointOf), Figures: []Figure{}}
	for i := range phone.Points {
		phone.Points[i].Runs = len(c.Counted[i])
	}
	phone.Stopped = stopped(phone.Points, newest)
	if len(nights) < 2*lasting {
		t.warn("%s has %s; it takes %d to tell a step.", kind, words.Plural(len(nights), "night"), 2*lasting)
	}
	listed := figure.Listed(figure.Trend)
	if t.Segment != nil {
		listed = append(listed, figure.MustLookup(figure.Length))
	}
	sound, whys := coll.Map(c.Counted, c.Subjects), map[int]*string{}
	for _, field := range listed {
		h := history{Trend: t, phone: &phone, field: field, runs: c.Counted, subjects: sound, whys: whys}
		if field.Name == figure.Length { // a loading screen need not draw
			h.subjects = coll.Map(all, func(runs []compare.Entry) []figure.Subject {
				return c.Subjects(coll.Without(runs, func(r compare.Entry) bool {
					return r.Summary.FirstCrash() != nil || r.Summary.Unfinished || r.Summary.Part == nil
				}))
			})
		}
		if line := h.read(); len(h.values) > 0 {
			phone.Figures = append(phone.Figures, line)
			h.search()
		}
	}
	t.noteSpoiledNight(&phone, all[len(all)-1], o)
	t.Phones = append(t.Phones, phone)
}

// stopped allows for phones on several computers, whose folders take turns.
func stopped(points []Point, newest Night) bool {
	last, now := points[len(points)-1], startOf(newest.Runs)
	if now == nil || points[0].StartedAt == nil || last.StartedAt == nil {
		return last.Name != newest.Name
	}
	usual := 24 * time.Hour
	if len(points) > 1 {
		usual = last.StartedAt.Sub(*points[0].StartedAt) / time.Duration(len(points)-1)
	}
	return last.Name != newest.Name && now.Sub(*last.StartedAt) > usual*3/4
}

// noteSpoiledNight keeps a last night that crashed, or gave no figures, from passing for a good one.
func (t *Trend) noteSpoiledNight(phone *Phone, runs []compare.Entry, o compare.Options) {
	n := len(phone.Points) - 1
	last := phone.Points[n]
	step := phone.stepAt("crashes", n, 0, float64(last.Crashes))
	firstCrashed := slices.IndexFunc(runs, func(r compare.Entry) bool { return r.Summary.FirstCrash() != nil })
	first := &runs[0].Summary
	finishedSegment := t.Segment != nil && first.Part != nil && !first.Unfinished
	switch {
	case firstCrashed >= 0:
		step.Why = new(words.Sentence(runs[firstCrashed].Summary.FirstCrash().String()))
	case last.Runs > 0, finishedSegment && phone.usuallyBlank():
		return
	default:
		step.Figure = "failures"
		step.To = float64(len(runs))
		step.Why = new(words.Sentence(o.Spoiled(first)))
	}
	for i := n - 1; i >= 0 && step.LastGood == nil; i-- {
		if p := phone.Points[i]; p.Runs > 0 && p.Crashes == 0 {
			step.follows(p)
		}
	}
	if !phone.Stopped {
		t.Latest = append(t.Latest, step)
	}
}

// usuallyBlank holds for a loading screen, which has a length and no frames.
func (p *Phone) usuallyBlank() bool {
	before := p.Points[:len(p.Points)-1]
	return 2*len(coll.Without(before, func(night Point) bool { return night.Runs > 0 })) >= len(before)
}

func (p *Phone) stepAt(name string, night int, from, to float64) Step {
	at := p.Points[night]
	return Step{
		Kind: p.Kind, Figure: name, At: at.Name, From: from, To: to, Worse: (to-from)*float64(figure.MustLookup(name).Worse) > 0,
		AppVersion: at.AppVersion, Tags: at.Tags, StartedAt: at.StartedAt,
	}
}

func (s *Step) follows(p Point) {
	s.LastGood = &p.Name
	s.LastGoodStartedAt = p.StartedAt
	s.LastGoodTags = p.Tags
}

func pointOf(n Night) Point {
	p := Point{Name: n.Name, StartedAt: startOf(n.Runs), Runs: len(n.Runs), Tags: map[string]string{}}
	for i := range n.Runs {
		if n.Runs[i].Summary.FirstCrash() != nil {
			p.Crashes++
		}
		maps.Copy(p.Tags, n.Runs[i].Summary.Tags)
		p.AppVersion = cmp.Or(p.AppVersion, n.Runs[i].Summary.App.Version())
	}
	return p
}
