package rack_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"frametop/stats/compare"
	"frametop/stats/frames"
	"frametop/stats/gate"
	"frametop/stats/maybe"
	"frametop/stats/rack"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/stats/summary"
)

// run describes one run of a benchmark, in which every frame takes the same time.
type run struct {
	phone   string
	model   string
	variant string
	fps     float64
	change  func(*summary.Summary) // optional
}

func steadyFigures(fps float64) frames.Figures {
	var tally frames.Tally
	interval := time.Duration(float64(time.Second) / fps)
	tally.AddExact(frames.DefaultPeriod, slices.Repeat([]time.Duration{interval}, 600)...)
	figures, _ := tally.Figures(frames.Target{FPS: 60})
	return figures
}

func spoil(s *summary.Summary) { s.Failures = []string{"the script failed"} }

// enter numbers the runs of each phone and variant from 1, and names them as in "A/old/1".
func enter(t *testing.T, o compare.Options, runs ...run) (entries []compare.Entry) {
	t.Helper()
	numbers := map[string]int{}
	for _, r := range runs {
		folder := strings.TrimSuffix(r.phone+"/"+r.variant, "/")
		numbers[folder]++
		s := summary.Summary{
			Device:    summary.Device{Serial: maybe.Of(r.phone), Model: maybe.Of(r.model)},
			Setup:     sample.Setup{Bench: &sample.Turn{Number: numbers[folder], Variant: maybe.Of(r.variant)}},
			TargetFPS: new(60.0),
			DurationS: new(600 / r.fps),
			Figures:   steadyFigures(r.fps),
		}
		if r.change != nil {
			r.change(&s)
		}
		whole := result.Saved(s).Whole(result.Everything)
		entry, err := o.Enter(fmt.Sprint(folder, "/", numbers[folder]), &whole)
		if err != nil {
			t.Fatal(err)
		}
		entries = append(entries, entry)
	}
	return entries
}

// checking returns options with the given --require and --max-regression. Either may be empty.
func checking(t *testing.T, require, limits string) (o compare.Options) {
	t.Helper()
	var err error
	if require != "" {
		if o.Budget.Flags.Require, err = gate.Parse(require); err != nil {
			t.Fatal(err)
		}
	}
	if limits != "" {
		if o.Budget.Flags.Limits, err = gate.ParseLimits(limits); err != nil {
			t.Fatal(err)
		}
	}
	return o
}

func ofVariants(t *testing.T, o compare.Options, runs ...run) *rack.Result {
	t.Helper()
	r, err := rack.OfVariants(enter(t, o, runs...), o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func against(t *testing.T, o compare.Options, base, next []run) *rack.Result {
	t.Helper()
	r, err := rack.Against(enter(t, o, base...), enter(t, o, next...), o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// rowsOf writes each row as in "A new against A old: Slower: 60 to 30 FPS.", or as its name alone if it has no base.
func rowsOf(r *rack.Result) (rows []string) {
	for _, row := range r.Rows {
		text := row.String()
		if row.Base != nil {
			text += fmt.Sprintf(" against %s: %s", row.Base, row.Comparison.Headline)
		}
		rows = append(rows, text)
	}
	return rows
}

// outcomes writes each verdict as in "fail avg_fps=3% of A new".
func outcomes(verdicts []gate.Verdict) (out []string) {
	for _, v := range verdicts {
		out = append(out, fmt.Sprintf("%s %s of %s", v.Outcome(), v.Condition, v.Of))
	}
	return out
}

func wantLines(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}
