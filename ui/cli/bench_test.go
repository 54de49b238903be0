package cli

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"frametop/device/sim"
	"frametop/stats/rack"
	"frametop/stats/trend"
)

const benchLine = "bench --package " + sim.Package + " --dir out "

// launching is a phone on which change shapes the game of each launch, from 0.
func launching(change func(n int, game *sim.Layer)) sim.Config {
	cfg := gameThat(nil)
	cfg.Launch = func(n int) []sim.Layer {
		layers := gameThat(nil).Layers[:1]
		change(n, &layers[0])
		return layers
	}
	return cfg
}

func readAs[T any](t *testing.T, path string, unmarshal func([]byte, any) error) (v T) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err := errors.Join(err, unmarshal(data, &v)); err != nil {
		t.Fatal(err)
	}
	return v
}

func wantsFiles(t *testing.T, pattern string, want int) {
	t.Helper()
	if files, _ := filepath.Glob(pattern); len(files) != want {
		t.Errorf("%s: %q, want %d", pattern, files, want)
	}
}

func TestAComparisonLinksToThePagesBesideItsRuns(t *testing.T) {
	t.Chdir(t.TempDir())
	play{phone: gameThat(nil)}.run(t, "--duration 3s -o old.json")
	play{phone: gameThat(nil)}.run(t, "--duration 3s -o new.json -o new.html")
	offline(t, "compare old.json new.json --require avg_fps>=100 -o both.html").wants(exitMissed)
	page := textOf(t, "both.html")
	if strings.Count(page, `href="./new.html"`) != 2 || strings.Contains(page, "old.html") {
		t.Errorf("the check and the row of the new run must link to its page, and no other:\n%s", page)
	}
}

func TestBenchOfTwoVariantsOnTwoPhones(t *testing.T) {
	t.Chdir(t.TempDir())
	offline(t, "bench --demo --all-phones --dir out --runs 2 --duration 25s --variant a= --variant b= --max-regression avg_fps=5%").
		wants(exitDone, "DEMO1 b against a", "DEMO2 b against a: No large change")
	wantsFiles(t, "out/DEMO?/[ab]/run-[12].json", 8)
	wantsFiles(t, "out/DEMO?/[ab]/run-[12].jsonl", 8)
	wantsFiles(t, "out/*.*", 4)
	for i, row := range readAs[rack.Result](t, "out/report.json", json.Unmarshal).Rows {
		if len(row.Runs) != 2 || row.Segments[0].Name != "menu" || (row.Comparison != nil) != (i%2 == 1) ||
			row.Base != nil && row.Base.Phone != row.Phone {
			t.Errorf("row %d: %+v", i, row)
		}
		near(t, "launch_ms", row.Figures["launch_ms"].Median, 640, 10)
	}
	offline(t, "bench --demo --dir out").wants(exitNoMeasure, "already holds results")
}

func TestVariantsTakeTurns(t *testing.T) {
	t.Chdir(t.TempDir())
	cfg := launching(func(n int, game *sim.Layer) { game.Pace = sim.Every(1 + int("ABBAABBA"[n]-'A')) })
	play{phone: cfg}.run(t, benchLine+"--runs 4 --duration 3s --variant old= --variant new= --max-regression avg_fps=5%").
		wants(exitMissed, "FAIL")
	rows := readAs[rack.Result](t, "out/report.json", json.Unmarshal).Rows
	near(t, "the slowest old run", rows[0].Figures["avg_fps"].Min, 60, 0.1)
	near(t, "the fastest new run", rows[1].Figures["avg_fps"].Max, 30, 0.1)
}

func TestAFaultSpoilsOnlyItsRun(t *testing.T) {
	crashAt := func(at time.Duration) sim.Config {
		return launching(func(n int, game *sim.Layer) {
			if n == 1 {
				game.Stop, game.Exit = at, sim.NativeCrash
			}
		})
	}
	away := map[time.Duration]func(*sim.Phone){
		15 * sec: func(p *sim.Phone) { p.SetUnplugged(true) },
		40 * sec: func(p *sim.Phone) { p.SetUnplugged(false) },
	}
	for name, c := range map[string]struct {
		play
		flags, says string
	}{
		"crash":            {play{phone: crashAt(4 * sec)}, "", "native crash"},
		"crash in warm-up": {play{phone: crashAt(2 * sec)}, "--warmup 5s", "native crash"},
		"crash at launch":  {play{phone: crashAt(1)}, "", "before its first frame"},
		"lost phone":       {play{phone: gameThat(nil), at: away}, "", "connection to the phone was lost"},
	} {
		for check, code := range map[string]int{"": exitNoMeasure, "--require avg_fps>=58": exitMissed} {
			t.Run(name+check, func(t *testing.T) {
				t.Chdir(t.TempDir())
				c.run(t, benchLine+"--runs 3 --duration 10s "+c.flags+" "+check).wants(code, "1 of 3 runs spoiled", c.says)
				wantsFiles(t, "out/DEMO1/run-?.json", 3)
				row := readAs[rack.Result](t, "out/report.json", json.Unmarshal).Rows[0]
				if row.Runs[1].Spoiled == nil {
					t.Errorf("%+v", row.Runs)
				}
				near(t, "the others' FPS", row.Figures["avg_fps"].Min, 60, 0.1)
				offline(t, "compare out/DEMO1/run-1.json out --max-regression avg_fps=5%").wants(exitMissed, "run-2.json: Spoiled")
				offline(t, "report out/DEMO1/run-2.json --require avg_fps>=1").wants(exitMissed)
			})
		}
	}
}

func TestBenchChecksBeforeItStarts(t *testing.T) {
	t.Chdir(t.TempDir())
	play{phone: gameThat(nil)}.run(t, "bench --package com.example.absent --dir out").wants(exitNoMeasure, "not installed")
	for _, flags := range []string{
		"--runs 0", "--variant ../x=true", "--variant a= --variant A=", "--max-regression avg_fps=1%",
		"--duration 0", "--cool-to 98", "--require nonsense>1",
	} {
		play{phone: gameThat(nil)}.run(t, benchLine+flags).wants(exitUsage)
	}
	wantsFiles(t, "*", 0)
}

func TestInterruptedBenchKeepsFinishedRuns(t *testing.T) {
	t.Chdir(t.TempDir())
	var phone *sim.Phone
	r := play{phone: gameThat(nil), stopAt: 28 * sec, at: map[time.Duration]func(*sim.Phone){sec: func(p *sim.Phone) { phone = p }}}.
		run(t, benchLine+"--duration 10s --require avg_fps>=58").wants(exitMissed, "stopped after 2 of 5 runs")
	wantsFiles(t, "out/DEMO1/*", 9)
	if phone.Counting() || r.took > 30*sec {
		t.Errorf("it took %v; timestats on: %v", r.took, phone.Counting())
	}
}

func TestBenchWarnings(t *testing.T) {
	slowIn := func(launch int) play {
		return play{phone: launching(func(n int, game *sim.Layer) {
			if n == launch {
				game.Pace = sim.Every(2)
			}
		})}
	}
	for says, c := range map[string]struct {
		play
		flags string
	}{
		"The first run, DEMO1/run-1.json, was slower": {slowIn(0), "--duration 3s"},
		"run-3.json is an outlier":                    {slowIn(2), "--duration 3s"},
		"began hot: after 20s":                        {slowIn(-1), "--duration 3s --cool-to 10 --cool-limit 20s"},
	} {
		t.Chdir(t.TempDir())
		c.run(t, benchLine+c.flags).wants(exitDone, says)
	}
	t.Chdir(t.TempDir())
	if r := slowIn(-1).run(t, benchLine+"--duration 3s").wants(exitDone); strings.Contains(r.stdout, "doubtful") {
		t.Errorf("even runs are doubted:\n%s", r.stdout)
	}
}

func TestCoolingKeepsRunsFromBeginningHot(t *testing.T) {
	const line = "bench --demo=throttling --dir out --runs 2 --duration 60s"
	t.Chdir(t.TempDir())
	offline(t, line).wants(exitDone, "began hot in DEMO1/run-2.json")
	t.Chdir(t.TempDir())
	if r := offline(t, line+" --cool-to 34").wants(exitDone, "cooling from"); strings.Contains(r.stdout, "began hot") {
		t.Error(r.stdout)
	}
}

func TestGameLoopEndsWithTheGame(t *testing.T) {
	t.Chdir(t.TempDir())
	cfg := launching(func(_ int, game *sim.Layer) {
		game.Stop = 12 * sec
		game.Finishes = true
	})
	asked := false
	cfg.Tamper = func(args []string, out []byte) []byte {
		asked = asked || regexp.MustCompile(`TEST_LOOP .*--ei scenario 3`).MatchString(strings.Join(args, " "))
		return out
	}
	r := play{phone: cfg}.run(t, benchLine+"--runs 1 --game-loop 3 --require frames>700,max_ms<20,missing_percent==0").wants(exitDone)
	if !asked || r.took > 18*sec {
		t.Errorf("asked for the loop: %v; it took %v", asked, r.took)
	}

	t.Chdir(t.TempDir())
	play{phone: launching(func(_ int, game *sim.Layer) { game.Pace = gameThat(map[int]int{300: 1e6}).Layers[0].Pace })}.
		run(t, benchLine+"--runs 1 --game-loop 3 --require avg_fps>=58").wants(exitMissed, "spoiled")
}

func TestFoldersCountEachRunOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	offline(t, "bench --demo=smooth --dir a --runs 4 --duration 3s").wants(exitDone)
	offline(t, "bench --demo=locked --dir b --runs 4 --duration 3s --baseline a --max-regression avg_fps=5%").wants(exitMissed)
	if err := errors.Join(os.Remove("a/DEMO1/run-1.json"), os.Rename("a/DEMO1/run-2.json", "a/renamed.json"),
		os.WriteFile("a/package.json", []byte(`{"name": "x"}`), 0o600)); err != nil {
		t.Fatal(err)
	}
	offline(t, "compare a b -o c.json").wants(exitDone)
	if c := readAs[struct{ Base, New []struct{} }](t, "c.json", json.Unmarshal); len(c.Base) != 4 || len(c.New) != 4 {
		t.Errorf("%d runs against %d", len(c.Base), len(c.New))
	}
	offline(t, "compare a b -o b/DEMO1/run-1.json").wants(exitUsage)

	offline(t, "bench --demo=slow -s DEMO2 --dir a/other --runs 1 --duration 3s").wants(exitDone)
	offline(t, "bench --demo=slow -s DEMO2 --dir b/other --runs 1 --duration 3s").wants(exitDone)
	offline(t, "compare a b -o c.json").wants(exitDone)
	if rows := readAs[rack.Result](t, "c.json", json.Unmarshal).Rows; len(rows) != 2 ||
		rows[1].Base.Phone != "DEMO2" || len(rows[1].Comparison.Base) != 1 {
		t.Errorf("phones were pooled: %+v", rows)
	}
}

func TestTrendNamesTheNight(t *testing.T) {
	t.Chdir(t.TempDir())
	var nights []string
	for night := range 12 {
		lateEvery := 50
		if night >= 7 || night == 2 {
			lateEvery = 8
		}
		cfg := launching(func(_ int, game *sim.Layer) {
			game.Pace = func(n int, _, _ time.Duration, _ *rand.Rand) int { return 2 - min(n%lateEvery, 1) }
		})
		nights = append(nights, fmt.Sprint("n", night))
		line := fmt.Sprintf("bench --package %s --dir n%d --runs 1 --duration 4s --tag commit=c%[2]d", sim.Package, night)
		play{phone: cfg}.run(t, line).wants(exitDone)
	}
	offline(t, "trend -o t.json -o t.html -o t.csv "+strings.Join(nights, " ")).wants(exitDone, "commit=c7", "Simulated runs")
	steps := readAs[trend.Trend](t, "t.json", json.Unmarshal).Steps
	if slices.ContainsFunc(steps, func(s trend.Step) bool { return s.At != "n7" }) || len(steps) == 0 ||
		steps[0].Figure != "avg_fps" || !steps[0].Worse {
		t.Fatalf("%#v", steps)
	}
	near(t, "from", steps[0].From, 58.8, 0.3)
	near(t, "to", steps[0].To, 53.3, 0.3)
}

func TestJUnit(t *testing.T) {
	t.Chdir(t.TempDir())
	type suite struct {
		Failures int `xml:"failures,attr"`
		Errors   int `xml:"errors,attr"`
		Cases    []struct {
			Name    string    `xml:"name,attr"`
			Failure *struct{} `xml:"failure"`
		} `xml:"testsuite>testcase"`
	}
	offline(t, "--demo=locked --duration 3s --require avg_fps>=58,max_ms<50 -o run.xml").wants(exitMissed)
	got, failed := readAs[suite](t, "run.xml", xml.Unmarshal), map[string]bool{}
	for _, c := range got.Cases {
		failed[c.Name] = c.Failure != nil
	}
	if bad, listed := failed["max_ms<50"]; got.Failures != 1 || !failed["avg_fps>=58"] || bad || !listed {
		t.Errorf("%+v", got)
	}
	offline(t, "--demo=crash --warmup 6s --duration 3s --require avg_fps>=58 -o run.xml").wants(exitNoMeasure)
	if got := readAs[suite](t, "run.xml", xml.Unmarshal); got.Errors != 1 {
		t.Errorf("a run without figures: %+v", got)
	}
}
