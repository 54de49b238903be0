package cli

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"frametop/device/sim"
	"frametop/stats/compare"
	"frametop/stats/gate"
	"frametop/stats/rack"
	"frametop/stats/summary"
)

// edit changes a saved summary as JSON.
func edit(t *testing.T, path string, change func(*summary.Summary)) {
	t.Helper()
	s := readAs[summary.Summary](t, path, json.Unmarshal)
	change(&s)
	data, err := json.Marshal(s)
	if err := cmp.Or(err, os.WriteFile(path, data, 0o600)); err != nil {
		t.Fatal(err)
	}
}

func TestShareIsOfTheBasesSize(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, growth := range map[string]float64{"base": -2, "near": -1.9, "far": -1} {
		play{phone: gameThat(nil)}.run(t, "--duration 3s -o "+name+".json").wants(exitDone)
		edit(t, name+".json", func(s *summary.Summary) { s.Soak = &summary.Soak{MemoryGrowth: &growth} })
	}
	const limit = " --max-regression soak.memory_growth_mb_per_min=10%"
	offline(t, "compare base.json base.json"+limit).wants(exitDone)
	offline(t, "compare base.json near.json"+limit).wants(exitDone, "+5.0%")
	offline(t, "compare base.json far.json"+limit).wants(exitMissed, "+50.0%")
}

func TestFreezeKeepsItsLengthInBuckets(t *testing.T) {
	t.Chdir(t.TempDir())
	play{phone: gameThat(map[int]int{300: 60})}.run(t, "--duration 10s --histograms-only -o base.json").wants(exitDone)
	play{phone: gameThat(map[int]int{300: 270})}.run(t, "--duration 10s -o new.json").wants(exitDone)
	edit(t, "new.json", func(s *summary.Summary) { s.Timestats, s.Exact.Coverage = nil, nil })
	offline(t, "compare base.json new.json --max-regression max_ms=10%").wants(exitMissed, "to 4500")
	offline(t, "compare base.json new.json --max-regression avg_fps=10%").wants(exitMissed)
}

func TestRunHasOneFigureInItsRowAndItsComparison(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, run := range []struct {
		path, serial string
		vsyncs       int
	}{{"base/a", "A", 1}, {"new/a", "A", 2}, {"new/b", "B", 2}} {
		cfg := sim.Game(sim.Every(run.vsyncs))
		cfg.Serial = run.serial
		if err := os.MkdirAll(filepath.Dir(run.path), 0o700); err != nil {
			t.Fatal(err)
		}
		play{phone: cfg}.run(t, "--duration 5s -o "+run.path+".json").wants(exitDone)
		edit(t, run.path+".json", func(s *summary.Summary) { s.Device.Model = &run.serial })
	}
	type rows struct {
		Limits []gate.Verdict
		Rows   []struct {
			Figures    rack.Figures
			Comparison *struct{ Changes []compare.Change }
		}
	}
	offline(t, "compare base new -o r.json").wants(exitDone)
	row := readAs[rows](t, "r.json", json.Unmarshal).Rows[0]
	for _, ch := range row.Comparison.Changes {
		if own := row.Figures[ch.Figure]; own != nil && *own != *ch.New || row.Figures["janky_percent"].Median != 100 {
			t.Errorf("%s is %+v in the row, and %+v in the comparison", ch.Figure, own, ch.New)
		}
	}
	offline(t, "compare base new --target-fps 120 --require janky_percent<1 -o r.json").wants(exitMissed)
	if got := readAs[rows](t, "r.json", json.Unmarshal).Limits; len(got) != 2 || got[0].Passed || got[1].Passed {
		t.Errorf("identical runs, with a base and without: %v", got)
	}
}

func TestPartOfASummaryWithoutCoverage(t *testing.T) {
	t.Chdir(t.TempDir())
	play{phone: scenario(t, "tour")}.run(t, "--duration 10s --log-markers -o run.json").wants(exitDone)
	edit(t, "run.json", func(s *summary.Summary) {
		s.Exact.Coverage, s.Segments[0].Timestats = nil, s.Timestats
	})
	offline(t, "report run.json --segment menu").wants(exitDone, `only "menu"`)
}

func scenario(t *testing.T, name string) sim.Config {
	t.Helper()
	cfg, err := sim.Scenario(name, 1)
	if err != nil {
		t.Fatal(err)
	}
	return cfg
}
