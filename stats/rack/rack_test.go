package rack_test

import (
	"fmt"
	"math"
	"testing"

	"frametop/stats/compare"
	"frametop/stats/rack"
	"frametop/stats/summary"
)

func TestSplitNeverPoolsPhonesOrVariants(t *testing.T) {
	atAddress := func(s *summary.Summary) { s.Bench.Address = new("usb:2") }
	runs := enter(t, compare.Options{},
		run{phone: "B", model: "Pixel", fps: 60},
		run{phone: "A", model: "Pixel", fps: 60},
		run{phone: "A", model: "Pixel", variant: "new", fps: 60},
		run{phone: "B", model: "Pixel", fps: 60},
		run{phone: "B", model: "Pixel", fps: 60, change: atAddress},
		run{model: "Pixel", fps: 60},
	)
	var got []string
	for _, g := range rack.Split(runs) {
		got = append(got, fmt.Sprintf("%s: %d", g.Kind, len(g.Runs)))
	}
	wantLines(t, got, "B: 2", "A: 1", "A new: 1", "usb:2: 1", "Pixel: 1")
}

func TestEachVariantIsComparedWithTheFirstOfItsPhone(t *testing.T) {
	r := ofVariants(t, checking(t, "", "avg_fps=3%"),
		run{phone: "A", variant: "old", fps: 50},
		run{phone: "B", variant: "old", fps: 30},
		run{phone: "A", variant: "slow", fps: 40},
		run{phone: "A", variant: "fast", fps: 60},
		run{phone: "B", variant: "slow", fps: 20},
		run{phone: "C", variant: "old", fps: 60},
	)
	wantLines(t, rowsOf(r),
		"A old",
		"B old",
		"A slow against A old: Slower: 50 to 40 FPS.",
		"A fast against A old: Faster: 50 to 60 FPS.",
		"B slow against B old: Slower: 30 to 20 FPS.",
		"C old",
	)
	wantLines(t, outcomes(r.Limits), "fail avg_fps=3% of A slow", "pass avg_fps=3% of A fast", "fail avg_fps=3% of B slow")
	wantLines(t, outcomes(r.Rows[3].Checks), "pass avg_fps=3% of A fast")
	if !r.IsBase(r.Rows[0].Kind) || r.IsBase(r.Rows[5].Kind) {
		t.Error("A old is a base, and C old is none")
	}
}

func TestAllVariantsOfAPhoneShareOneTarget(t *testing.T) {
	aimAt30 := func(s *summary.Summary) { s.TargetFPS = new(30.0) }
	r := ofVariants(t, compare.Options{},
		run{phone: "A", variant: "low", fps: 30, change: aimAt30},
		run{phone: "A", variant: "medium", fps: 30, change: aimAt30},
		run{phone: "A", variant: "high", fps: 60},
		run{phone: "B", variant: "low", fps: 30, change: aimAt30},
	)
	var got []string
	for _, row := range r.Rows {
		got = append(got, fmt.Sprintf("%s: %g", row.Kind, *row.Runs[0].Summary.TargetFPS))
	}
	wantLines(t, got, "A low: 60", "A medium: 60", "A high: 60", "B low: 30")
}

func TestABaseMustMeetTheConditionsUnlessThereAreLimits(t *testing.T) {
	runs := []run{{phone: "A", variant: "old", fps: 40}, {phone: "A", variant: "new", fps: 60}}

	r := ofVariants(t, checking(t, "avg_fps>=50", ""), runs...)
	wantLines(t, outcomes(r.Limits), "fail avg_fps>=50 of A/old/1", "pass avg_fps>=50 of A/new/1")

	r = ofVariants(t, checking(t, "avg_fps>=50", "avg_fps=3%"), runs...)
	wantLines(t, outcomes(r.Limits), "pass avg_fps=3% of A new", "pass avg_fps>=50 of A/new/1")
	wantLines(t, outcomes(r.Rows[0].Checks), "fail avg_fps>=50 of A/old/1")

	r = ofVariants(t, checking(t, "avg_fps>=50", "avg_fps=3%"), runs[0])
	wantLines(t, outcomes(r.Limits), "fail avg_fps>=50 of A/old/1")
}

func TestASpoiledBaseRunFailsOnce(t *testing.T) {
	r := ofVariants(t, checking(t, "", "avg_fps=3%"),
		run{phone: "A", variant: "old", fps: 60},
		run{phone: "A", variant: "old", fps: 60, change: spoil},
		run{phone: "A", variant: "one", fps: 60},
		run{phone: "A", variant: "two", fps: 60},
	)
	wantLines(t, outcomes(r.Limits), "pass avg_fps=3% of A one", "fail failures<=0 of A/old/2", "pass avg_fps=3% of A two")
}

func TestASpoiledRunIsListedButLeftOutOfTheFigures(t *testing.T) {
	r := ofVariants(t, compare.Options{},
		run{phone: "A", fps: 50},
		run{phone: "A", fps: 10, change: spoil},
		run{phone: "A", fps: 40},
		run{phone: "B", fps: 60, change: spoil},
	)
	row := r.Rows[0]
	if got, want := *row.Figures["avg_fps"], (compare.Side{Median: 45, Min: 40, Max: 50}); got != want {
		t.Errorf("avg_fps is %+v, want %+v", got, want)
	}
	if why := row.Runs[1].Spoiled; why == nil || *why != "the script failed" {
		t.Errorf("the second run is spoiled by %v", why)
	}
	if got := r.Rows[1].Figures["avg_fps"]; got != nil {
		t.Errorf("a phone with only a spoiled run has %+v", got)
	}
	if spoiled, all := r.Spoiled(); spoiled != 2 || all != 4 {
		t.Errorf("%d of %d are spoiled, want 2 of 4", spoiled, all)
	}
}

func TestEachRowHasItsOwnSegments(t *testing.T) {
	withBossAt := func(fps float64) func(*summary.Summary) {
		return func(s *summary.Summary) {
			s.Segments = []summary.Segment{
				{Name: "loading", Interval: summary.Interval{DurationS: 2}},
				{Name: "boss", Interval: summary.Interval{StartS: 2, DurationS: 8}, Figures: steadyFigures(fps)},
			}
		}
	}
	r := ofVariants(t, compare.Options{},
		run{phone: "A", variant: "old", fps: 50, change: withBossAt(40)},
		run{phone: "A", variant: "new", fps: 50, change: withBossAt(25)},
	)
	var got []string
	for _, row := range r.Rows {
		for _, segment := range row.Segments {
			got = append(got, fmt.Sprintf("%s, %s: %g", row.Kind, segment.Name, math.Round(segment.Figures["avg_fps"].Median)))
		}
	}
	wantLines(t, got, "A old, boss: 40", "A new, boss: 25") // a segment without frames has no figures
}

func TestTheBaseIsTheSamePhoneOrElseTheSameModel(t *testing.T) {
	r := against(t, compare.Options{},
		[]run{{phone: "A", model: "Pixel", fps: 60}, {phone: "B", model: "Pixel", fps: 50}},
		[]run{{phone: "B", model: "Pixel", fps: 40}, {phone: "C", model: "Pixel", fps: 30}},
	)
	wantLines(t, rowsOf(r), "B against B: Slower: 50 to 40 FPS.", "C against A: Slower: 60 to 30 FPS.")
	wantLines(t, r.Warnings)
}

func TestAPhoneThatOnlyOneSideHasFailsALimit(t *testing.T) {
	// Neither phone says its model, which must not make them the same model.
	base := []run{{phone: "A", fps: 60}}
	next := []run{{phone: "B", fps: 60}}

	r := against(t, checking(t, "", "avg_fps=3%"), base, next)
	wantLines(t, rowsOf(r), "B")
	wantLines(t, outcomes(r.Limits), "fail avg_fps=3% of B", "fail every phone of the base of A")
	wantLines(t, r.Warnings,
		"The base has no runs of B or its model, so it is compared with nothing.",
		"The base has runs of A, and there are no new ones to set against them.",
	)

	withoutChecks := against(t, compare.Options{}, base, next)
	wantLines(t, outcomes(withoutChecks.Limits))
}

func TestABaseWithSeveralVariantsMustHaveTheSameOne(t *testing.T) {
	o := checking(t, "", "avg_fps=3%")
	base := []run{{phone: "A", variant: "low", fps: 60}, {phone: "A", variant: "high", fps: 40}}

	r := against(t, o, base, []run{{phone: "A", variant: "high", fps: 50}})
	wantLines(t, rowsOf(r), "A high against A high: Faster: 40 to 50 FPS.")
	wantLines(t, outcomes(r.Limits), "pass avg_fps=3% of A high") // the phone has not dropped out
	wantLines(t, r.Warnings, "The base has runs of A low, and there are no new ones to set against them.")
	if err := rack.CheckBase(enter(t, o, base...), "high"); err != nil {
		t.Error(err)
	}

	const refusal = "the base has the variants low and high for A; give the folder of one"
	_, err := rack.Against(enter(t, o, base...), enter(t, o, run{phone: "A", variant: "ultra", fps: 30}), o)
	beforehand := rack.CheckBase(enter(t, o, base...), "ultra")
	wantLines(t, []string{fmt.Sprint(err), fmt.Sprint(beforehand)}, refusal, refusal)

	r = against(t, o, base[:1], []run{{phone: "A", variant: "ultra", fps: 30}})
	wantLines(t, rowsOf(r), "A ultra against A low: Slower: 60 to 30 FPS.")
}
