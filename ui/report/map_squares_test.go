package report

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"frametop/stats/compare"
	"frametop/stats/series"
	"frametop/stats/trend"
)

func TestLongGoodStayHidesNoSlowVisit(t *testing.T) {
	// The tour is slow from 8 to 16 s. Ten good minutes at the same place follow.
	run := logging(t, "tour", 20*time.Second, func(float64) string { return placeAt(3, 4) })
	run.Timeline.Markers = nil
	axes, _ := run.Timeline.Readings.Axes()
	w := walksOf(run, axes)[0]
	for from := 20 * time.Second; from < 10*time.Minute; from += time.Second {
		w.stays = append(w.stays, stay{point: point{3, 4}, from: from, to: from + time.Second, times: shadeTimes{0: {total: time.Second}}})
	}
	m := mapDrawing{grid: newGrid(w.stays), walk: w}
	if _, at := m.played(w.stays)[0].worst(); at.FromS < 8 || at.ToS > 16.1 {
		t.Errorf("a click leads to %v", at)
	}
	drawn := m.draw(&run.Summary)
	for _, want := range []string{`"square band0"`, `"visit band1"`, "janky on its worst visit"} {
		if !strings.Contains(drawn, want) {
			t.Errorf("no %s in %s", want, drawn)
		}
	}
}

func TestLoneSlowFrameIsNoSlowVisit(t *testing.T) {
	const frame = 33 * time.Millisecond
	for frames, wantsMark := range map[time.Duration]bool{1: false, 2: true} {
		stays := []stay{
			{to: 4 * frame, times: shadeTimes{0: {total: (4 - frames) * frame}, 2: {total: frames * frame, longest: frame}}},
			{from: time.Minute, to: time.Minute + longestVisit, times: shadeTimes{0: {total: longestVisit}}},
		}
		m := mapDrawing{grid: newGrid(stays), walk: &walk{stays: stays}}
		if strings.Contains(m.draw(nil), `"visit `) != wantsMark {
			t.Errorf("%d slow frames: wanted a mark: %v", frames, wantsMark)
		}
	}
}

func TestMapOfHugeAndTinyPlaces(t *testing.T) {
	for unit, scale := range map[float64]string{1e-6: ">0.000005 units", 1e12: ">5000000000000 units"} {
		run := logging(t, "stutter", 20*time.Second, func(s float64) string { return fmt.Sprintf("x=%.8f z=0", s*unit) })
		drawn := string(newPageMaps(run).Scenes[0].SVG)
		if !strings.Contains(drawn, scale) || strings.Count(drawn, `"square `) < 19 {
			t.Errorf("unit %v: %s", unit, drawn)
		}
	}
}

// withAllValues is a run with as many values as are kept. The first ten have grown, the later ones by more.
func withAllValues(t *testing.T, growth float64) []compare.Entry {
	t.Helper()
	var line strings.Builder
	for i := range series.MostValues {
		value := 100.0
		if i < 10 {
			value += growth * float64(i+1)
		}
		fmt.Fprintf(&line, "number_of_things_that_the_game_counts_%02d=%v ", i, value)
	}
	run := logging(t, "stutter", 10*time.Second, func(float64) string { return line.String() })
	return []compare.Entry{{Name: "run", Summary: run.Summary}}
}

func TestComparisonShowsTheValuesThatMovedMost(t *testing.T) {
	c, err := compare.Options{}.Compare(withAllValues(t, 0), withAllValues(t, 100))
	if err != nil {
		t.Fatal(err)
	}
	moved, others := valueSections(c)
	if len(moved.table.rows) != 6 || len(others.table.rows) != 26 || moved.notes[0] != "4 more moved less." {
		t.Fatalf("%v, %v", moved, others)
	}
	if got := strings.Join(moved.table.rows[0], "|"); !strings.HasSuffix(got, "_09, mean|+1000.0%|changed?|100|1100") {
		t.Error(got)
	}
	if n := strings.Count(written(t, OfComparison(c), HTML), ">number_of"); n != series.MostValues {
		t.Errorf("%d rows of values", n)
	}
}

func TestTrendFoldsTheValues(t *testing.T) {
	nights := []trend.Night{{Name: "1", Runs: withAllValues(t, 0)}, {Name: "2", Runs: withAllValues(t, 100)}}
	page := written(t, OfTrend(trend.New(nights, 0)), HTML)
	open, folded, _ := strings.Cut(page, "<details>")
	wide, _, _ := strings.Cut(folded, "for-narrow")
	if strings.Contains(open, "number_of") || strings.Count(wide, ", mean · latest ") != series.MostValues {
		t.Error(page)
	}
}
