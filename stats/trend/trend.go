// Package trend follows each phone's figures over many nights, and finds where they changed for good.
package trend

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"frametop/stats/coll"
	"frametop/stats/compare"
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

	// EmptyLastNight names the newest folder, if that holds no run.
	EmptyLastNight string `json:"-"`

	gameIsNew bool // the last night is of another game than those before it
}

// Phone is the history of one variant on one phone.
type Phone struct {
	rack.Kind
	Model   string   `json:"model"`
	Stopped bool     `json:"stopped"` // others have reported since it last did
	Points  []Point  `json:"points"`
	Figures []Figure `json:"figures"`

	stillFalling     *Step // a drift that reached a new low on the last night
	missesLastFolder bool
	nightsMissed     int // since it last reported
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
	// LastGood is the last night at the old level. With At it bounds a bisection.
	LastGood          *string           `json:"last_good"`
	LastGoodStartedAt *time.Time        `json:"last_good_started_at"`
	LastGoodTags      map[string]string `json:"last_good_tags"`
	Why               *string           `json:"why"`
	// Until is the last night of a worse level that was mended.
	Until          *string    `json:"until"`
	UntilStartedAt *time.Time `json:"until_started_at"`
}

// Start is nil if no run says when it began.
func (n Night) Start() (first *time.Time) {
	for i := range n.Runs {
		at := n.Runs[i].Summary.StartedAt
		if at != nil && (first == nil || at.Before(*first)) {
			first = at
		}
	}
	return first
}

// New puts the nights in order of time, unless some do not say when they were. A targetFPS of 0 is the highest of a phone's targets.
func New(nights []Night, targetFPS float64) *Trend {
	t := &Trend{Schema: 1, Warnings: []string{}, Latest: []Step{}, Steps: []Step{}, Drifts: []Step{}, Phones: []Phone{}}
	nights = t.ofOneGame(t.inOrder(nights))
	var all []compare.Entry
	for _, n := range nights {
		all = append(all, n.Runs...)
	}
	t.Warnings = append(t.Warnings, compare.WarnOfTracing(all)...)
	t.Warnings = append(t.Warnings, compare.WarnOfSimulated(all)...)

	o := compare.Options{Budget: gate.Budget{Flags: gate.Rule{TargetFPS: targetFPS}}, Unattended: true}
	var kinds []rack.Kind
	histories := map[rack.Kind][]Night{}
	for _, n := range nights {
		for _, g := range rack.Split(n.Runs) {
			t.warnOfSpoiled(n.Name, g, o)
			if histories[g.Kind] == nil {
				kinds = append(kinds, g.Kind)
			}
			histories[g.Kind] = append(histories[g.Kind], Night{Name: n.Name, Runs: g.Runs})
			t.Segment = cmp.Or(maybe.Value(g.Runs[0].Summary.Part).Segment, t.Segment)
		}
	}
	for _, kind := range kinds {
		t.follow(kind, histories[kind], nights, o)
	}
	return t
}

func (t *Trend) inOrder(nights []Night) []Night {
	nights = slices.Clone(nights)
	if i := slices.IndexFunc(nights, func(n Night) bool { return n.Start() == nil }); i >= 0 {
		t.warn("The runs in %s do not say when they began, so the folders are taken in the order given.", nights[i].Name)
		return nights
	}
	slices.SortStableFunc(nights, func(a, b Night) int { return a.Start().Compare(*b.Start()) })
	return nights
}

// ofOneGame keeps the runs of the newest night's game, and those that do not name theirs.
func (t *Trend) ofOneGame(nights []Night) (kept []Night) {
	for _, n := range nights {
		for i := range n.Runs {
			t.Game = cmp.Or(gameOf(n.Runs[i]), t.Game)
		}
	}
	var others, where []string
	for _, n := range nights {
		var own []compare.Entry
		for _, run := range n.Runs {
			if game := gameOf(run); game == nil || *game == *t.Game {
				own = append(own, run)
			} else if !slices.Contains(others, *game) {
				others = append(others, *game)
			}
		}
		if len(own) < len(n.Runs) {
			where = append(where, n.Name)
		}
		if len(own) > 0 {
			kept = append(kept, Night{Name: n.Name, Runs: own})
		}
	}
	if len(others) > 0 {
		t.gameIsNew = len(kept) == 1 && len(nights) > 1
		t.warn("The trend is of %s. Runs of %s are left out, in %s from %s.",
			*t.Game, strings.Join(others, " and "), words.Plural(len(where), "night"), where[0])
	}
	return kept
}

// gameOf is nil if another app took the screen over. Such a run is spoiled, and must not pass for the night of another game.
func gameOf(run compare.Entry) *string {
	if maybe.Value(run.Summary.Handover).OtherApp {
		return nil
	}
	return run.Summary.Layer.Package
}

func (t *Trend) warnOfSpoiled(night string, g rack.Group, o compare.Options) {
	spoiled := coll.Without(g.Runs, func(r compare.Entry) bool { return o.Spoiled(&r.Summary) == "" })
	if len(spoiled) > 0 {
		t.warn("%s, %s: %d of %s left out as spoiled; in the first, %s.",
			night, g.Kind, len(spoiled), words.Plural(len(g.Runs), "run"), o.Spoiled(&spoiled[0].Summary))
	}
}

func (t *Trend) warn(format string, args ...any) {
	t.Warnings = append(t.Warnings, fmt.Sprintf(format, args...))
}
