package cli

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"frametop/device/link"
	"frametop/device/perfetto"
	"frametop/device/sim"
	"frametop/stats/cause"
	"frametop/stats/maybe"
)

const ringRun = "--headless -o run.json --trace-over 100ms "

// ringPlay runs a line, and fails if the phone ever has more sessions of it than two, or any at the end.
func ringPlay(t *testing.T, p play, line string) outcome {
	t.Helper()
	t.Chdir(t.TempDir())
	if p.at == nil {
		p.at = map[time.Duration]func(*sim.Phone){}
	}
	var phone *sim.Phone
	p.at[1] = func(given *sim.Phone) { phone = given }
	for at := 7 * time.Millisecond; at < time.Minute; at += 250 * time.Millisecond {
		p.at[at] = func(phone *sim.Phone) {
			if n := phone.TracesRunning(); n > 2 && !strings.Contains(t.Name(), "Sixth") {
				t.Errorf("%d sessions at %v", n, at)
			}
		}
	}
	r := p.run(t, line)
	if phone.TraceLeft() {
		t.Error("a trace is left on the phone")
	}
	return r
}

// wantsTraced checks which hitches, in order of time, have an excerpt that explains them.
func wantsTraced(t *testing.T, want ...bool) []cause.Hitch {
	t.Helper()
	hitches := saved(t).Hitches
	slices.SortFunc(hitches, func(a, b cause.Hitch) int { return int(1000 * (a.AtS - b.AtS)) })
	var got []bool
	for _, h := range hitches {
		_, err := os.Stat(maybe.Value(h.Trace))
		got = append(got, err == nil && strings.Contains(h.Why(), "Pathfinder"))
	}
	if !slices.Equal(got, want) {
		t.Fatalf("traced: %v, want %v\n%+v\n%v", got, want, hitches, saved(t).Warnings)
	}
	return hitches
}

// wantsRingWarning checks that tracing has one warning, with that text. An empty text is for none.
func wantsRingWarning(t *testing.T, text string) {
	t.Helper()
	var got []string
	for _, w := range saved(t).Warnings {
		if strings.Contains(strings.ToLower(w.String()), "trac") {
			got = append(got, w.String())
		}
	}
	if len(got) != min(len(text), 1) || !strings.Contains(strings.Join(got, ""), text) {
		t.Errorf("warnings: %q, want %q", got, text)
	}
}

func TestTheRingKeepsEachHitch(t *testing.T) {
	// One in the first second, two that wait for their turn, one that is too short, and one just before the end.
	game := busyIn(map[int]int{90: 12, 240: 9, 300: 15, 900: 4, 1805: 12})
	ringPlay(t, play{phone: game}, ringRun+"--duration 30s --stacks --package "+sim.Package+" -o run.pprof --record run.jsonl").
		wants(exitDone, "Pathfinder::BuildGrid", "Wrote run-traces")
	hitches := wantsTraced(t, true, true, true, true, true)
	if *hitches[1].Trace != *hitches[2].Trace || !strings.HasPrefix(*hitches[2].Trace, "run-traces/hitch-00m04s-250ms") {
		t.Errorf("two hitches within 5 s are in %s and %s", *hitches[1].Trace, *hitches[2].Trace)
	}
	wantsFiles(t, "run-traces/*", 3)
	wantsFiles(t, "run.pprof", 1)
	wantsRingWarning(t, "")
	if ring := saved(t).Ring; ring == nil || ring.OverMs != 100 || !ring.Stacks {
		t.Errorf("ring: %+v", ring)
	}
	offline(t, "report "+*hitches[2].Trace).wants(exitDone, "Pathfinder::BuildGrid")
	offline(t, "report run.jsonl --format json").wants(exitDone, *hitches[2].Trace, `"over_ms": 100`)
}

func TestEachFileNamesTheExcerptsFromItsOwnFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, dir := range []string{"sub", "other/deep", "rec/a/b", "rep"} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	play{phone: busyIn(map[int]int{300: 12})}.
		run(t, "--headless --trace-over 100ms --duration 10s -o sub/run.json -o other/deep/p.html -o p.md --record rec/a/b/r.jsonl").wants(exitDone)
	offline(t, "report sub/run.json -o rep/p.html -o sub/again.json").wants(exitDone)
	offline(t, "report rec/a/b/r.jsonl -o rep/q.json").wants(exitDone)
	named := regexp.MustCompile(`[\w./-]+\.pftrace`)
	for _, file := range []string{"sub/run.json", "other/deep/p.html", "p.md", "rec/a/b/r.jsonl", "rep/p.html", "sub/again.json", "rep/q.json"} {
		text, err := os.ReadFile(file)
		names := named.FindAllString(string(text), -1)
		if len(names) == 0 {
			t.Errorf("%s names no excerpt: %v", file, err)
		}
		for _, name := range names {
			if !isFile(filepath.Join(filepath.Dir(file), name)) {
				t.Errorf("%s has a dead link: %s", file, name)
			}
		}
	}
}

func TestAnExcerptSaysWhoseItIs(t *testing.T) {
	ringPlay(t, play{phone: busyIn(map[int]int{300: 12})}, ringRun+"--duration 10s").wants(exitDone)
	file := *wantsTraced(t, true)[0].Trace
	offline(t, "report "+file).wants(exitDone, sim.Package, "Pathfinder")

	marked, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, bytes.TrimSuffix(marked, perfetto.PackageMark(sim.Package)), 0o600); err != nil {
		t.Fatal(err)
	}
	offline(t, "report --format json "+file).wants(exitDone, "pass --package")
}

func TestTheRingFindsTheGameAndOutlastsAWarmUp(t *testing.T) {
	ringPlay(t, play{phone: busyIn(map[int]int{200: 12, 900: 12})}, ringRun+"--warmup 10s --duration 12s --stacks --trace-dir a/b").
		wants(exitDone, "Pathfinder::BuildGrid")
	wantsTraced(t, true)
	wantsFiles(t, "a/b/*", 1)
}

func TestTheRingMakesNoFolderForNothing(t *testing.T) {
	p := play{phone: busyIn(map[int]int{100: 4, 420: 30}), at: map[time.Duration]func(*sim.Phone){
		6 * time.Second: func(p *sim.Phone) { p.Log("main", "Unity", "frametop: loading") },
		9 * time.Second: func(p *sim.Phone) { p.Log("main", "Unity", "frametop: level") },
	}}
	ringPlay(t, p, ringRun+"--duration 20s --stacks -o run.pprof").wants(exitDone, "No profile was written")
	wantsFiles(t, "*", 1)
}

func TestAHitchDuringASaveStartsNoOther(t *testing.T) {
	game := busyIn(map[int]int{300: 12, 600: 12})
	game.Delay = func(args []string) time.Duration {
		if args[0] == "stat" {
			return 5 * time.Second
		}
		return 0
	}
	ringPlay(t, play{phone: game}, ringRun+"--duration 25s").wants(exitDone)
	if hitches := wantsTraced(t, true, false); hitches[0].DuringSave || !hitches[1].DuringSave {
		t.Errorf("%+v", hitches)
	}
	near(t, "frames with timestamps", float64(saved(t).Exact.Frames), 25*60-22, 3)
}

func TestTheRingComesBack(t *testing.T) {
	for warning, faults := range map[string]map[time.Duration]func(*sim.Phone){
		"traced, died": {10 * time.Second: (*sim.Phone).KillTraced},
		"connection to the phone was lost": {
			10 * time.Second: func(p *sim.Phone) { p.SetUnplugged(true) },
			14 * time.Second: func(p *sim.Phone) { p.SetUnplugged(false) },
		},
	} {
		t.Run(warning, func(t *testing.T) {
			ringPlay(t, play{phone: busyIn(map[int]int{200: 12, 1300: 12}), at: faults}, ringRun+"--duration 30s").wants(exitDone)
			wantsTraced(t, true, true)
			wantsRingWarning(t, warning)
		})
	}
}

func TestTheRingFollowsAGameThatRestarts(t *testing.T) {
	am := func(args ...string) func(*sim.Phone) {
		return func(p *sim.Phone) { p.Exec(link.NewCommand(append([]string{"am"}, args...)...)) }
	}
	p := play{phone: busyIn(map[int]int{420: 12}), at: map[time.Duration]func(*sim.Phone){
		12 * time.Second: am("force-stop", sim.Package),
		15 * time.Second: am("start", "-n", sim.Package+"/.MainActivity"),
	}}
	ringPlay(t, p, ringRun+"--duration 30s")
	wantsFiles(t, "run-traces/*", 2)
	wantsRingWarning(t, "The game restarted")
}

func TestTheRingWithoutRoomForASixthSession(t *testing.T) {
	others := func(p *sim.Phone) {
		for range 4 {
			p.Exec(link.Command{Args: []string{"perfetto", "--background", "-o", "/data/other"}, Stdin: "buffers {}"})
		}
	}
	t.Chdir(t.TempDir())
	play{phone: busyIn(map[int]int{400: 12, 1200: 12}), at: map[time.Duration]func(*sim.Phone){5 * time.Second: others}}.
		run(t, ringRun+"--duration 30s").wants(exitDone)
	wantsTraced(t, true, true)
	wantsRingWarning(t, "five at a time")
}

func TestAPhoneThatCannotTraceIsStillMeasured(t *testing.T) {
	for warning, change := range map[string]func(*sim.Config){
		"only from Android 12":   func(c *sim.Config) { c.Android = 11 },
		"Its service may be off": func(c *sim.Config) { c.TracingOff = true },
	} {
		t.Run(warning, func(t *testing.T) {
			game := busyIn(map[int]int{600: 12})
			change(&game)
			ringPlay(t, play{phone: game}, ringRun+"--warmup 5s --duration 20s").wants(exitDone)
			wantsTraced(t, false)
			wantsRingWarning(t, warning)
			wantsFiles(t, "*", 1)
		})
	}
}

func TestAGameThatCannotBeSampledGetsOneWarning(t *testing.T) {
	game := busyIn(map[int]int{300: 12})
	game.NotProfileable = true
	ringPlay(t, play{phone: game}, ringRun+"--duration 10s --stacks").wants(exitDone)
	if warnings := saved(t).Warnings; len(warnings) != 1 || !strings.Contains(warnings[0].String(), "profileable") {
		t.Errorf("%v", warnings)
	}
}

func TestTracesThatCannotBeWrittenGetOneWarning(t *testing.T) {
	block := func(*sim.Phone) { _ = os.WriteFile("run-traces", nil, 0o600) } // without it, the warning is missed below
	p := play{phone: busyIn(map[int]int{200: 12, 900: 12}), at: map[time.Duration]func(*sim.Phone){time.Second: block}}
	ringPlay(t, p, ringRun+"--duration 20s").wants(exitDone)
	wantsTraced(t, false, false)
	wantsRingWarning(t, "cannot be written to run-traces")
}

func TestASignalStillSavesTheHitchAndOverwritesNothing(t *testing.T) {
	p := play{phone: busyIn(map[int]int{300: 12}), stopAt: 6500 * time.Millisecond}
	ringPlay(t, p, ringRun)
	first := *wantsTraced(t, true)[0].Trace
	p.at = nil
	p.run(t, ringRun)
	if second := *wantsTraced(t, true)[0].Trace; second == first {
		t.Errorf("both runs wrote %s", first)
	}
}

func TestABenchmarksExcerptsLieBesideTheirRun(t *testing.T) {
	t.Chdir(t.TempDir())
	const line = "bench --demo --runs 1 --duration 42s --dir "
	offline(t, line+"plain").wants(exitDone)
	const warning = "The runs differ in tracing"
	offline(t, line+"traced --trace-over 50ms --baseline plain").wants(exitDone, warning)
	files, _ := filepath.Glob("traced/DEMO1/run-1-traces/*.pftrace")
	if len(files) == 0 {
		t.Fatal("no excerpt")
	}
	offline(t, "report traced/DEMO1/run-1.json --format json").wants(exitDone, `"run-1-traces/`+filepath.Base(files[0]))
	offline(t, "trend plain traced").wants(exitDone, warning)
}

func TestTheRingsFlags(t *testing.T) {
	t.Chdir(t.TempDir())
	offline(t, "--demo --stacks").wants(exitUsage, "need --trace-over")
	offline(t, "--demo --trace-over 6s").wants(exitUsage, "between 0 and 5s")
	offline(t, "--demo --trace-over 50ms --symbols .").wants(exitUsage, "needs --stacks")
	offline(t, "--demo --trace-over 50ms -o x.pprof").wants(exitUsage, "--stacks")
	offline(t, "--demo --trace-over 50ms --stacks --duration 30s").wants(exitDone, "::")
	summaries, _ := filepath.Glob("*.json")
	if len(summaries) != 1 || !isFolder(strings.TrimSuffix(summaries[0], ".json")+"-traces") {
		t.Errorf("no folder is named after %q", summaries)
	}
}
