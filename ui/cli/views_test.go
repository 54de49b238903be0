package cli

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"frametop/device/sim"
)

func writeFile(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// checkLines are a command's checks without the names of its runs.
func checkLines(r outcome) string {
	lines := regexp.MustCompile(`(?m)^(?:PASS|FAIL) .*?(?:, in \S+\.json\S*)?\)$`).FindAllString(r.stderr, -1)
	return regexp.MustCompile(`, in \S+\.jsonl?`).ReplaceAllString(strings.Join(lines, "\n"), "")
}

func TestABudgetGivesTheSameChecksInEveryCommand(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "budget.toml", `ignore = ["crowd"]
require = "perfdog_jank<=100,avg_fps>=55"
[[rule]]
scene = "crowd"
target_fps = 30
require = "janky_frames<=0"`)
	bench := offline(t, "bench --demo --dir out --runs 1 --duration 19s --budget budget.toml").wants(exitDone, "58 FPS against 60")
	if strings.Contains(bench.stdout, `In "crowd"`) {
		t.Errorf("an ignored scene is blamed:\n%s", bench.stdout)
	}
	want := checkLines(bench)
	if strings.Count(want, "  (is ") != 3 {
		t.Fatal(want)
	}
	for _, command := range []string{
		"report out/DEMO1/run-1.jsonl", "report out/DEMO1/run-1.json", "compare out out", "compare out/DEMO1/run-1.json out/DEMO1/run-1.jsonl",
	} {
		if got := checkLines(offline(t, command+" --budget budget.toml").wants(exitDone)); got != want {
			t.Errorf("%s:\n%s\nwant\n%s", command, got, want)
		}
	}
}

func TestAComparisonSaysWhereASummaryIsAllThatItHas(t *testing.T) {
	t.Chdir(t.TempDir())
	offline(t, "--demo --duration 19s --record a.jsonl -o a.json -o alone.json").wants(exitDone)
	const estimate = "is an estimate from a saved summary"
	offline(t, "compare a.jsonl alone.json --target-fps 30").wants(exitDone, "alone.json: This verdict "+estimate)
	if r := offline(t, "compare a.jsonl a.json --target-fps 30").wants(exitDone); strings.Contains(r.stdout, "estimate") {
		t.Errorf("the recording beside the summary was not used:\n%s", r.stdout)
	}
}

func TestASummarysExportNamesItsEpisodes(t *testing.T) {
	t.Chdir(t.TempDir())
	offline(t, "--demo --duration 19s --record a.jsonl -o alone.json").wants(exitDone)
	offline(t, "report a.jsonl -o recorded.pftrace").wants(exitDone)
	offline(t, "report alone.json -o saved.pftrace").wants(exitDone)
	recorded, saved := readExport(t, "recorded.pftrace"), readExport(t, "saved.pftrace")
	for _, cause := range []string{"FPS: UnityMain", "hitches: shader compile"} {
		names := slices.Sorted(maps.Keys(recorded))
		name := names[max(slices.IndexFunc(names, func(name string) bool { return strings.Contains(name, cause) }), 0)]
		if got, want := fmt.Sprint(saved[name]), fmt.Sprint(recorded[name]); got != want || !strings.Contains(got, cause) {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
}

func TestARecordingNeverReplacesASummaryOfSomethingElse(t *testing.T) {
	t.Chdir(t.TempDir())
	scenic(t, 2, "-o whole.json --record run.jsonl")
	offline(t, "report run.jsonl --segment boss -o run.json").wants(exitDone)
	offline(t, "report run.json --target-fps 35 --require avg_fps>=35").wants(exitNoMeasure, "needs the run's recording")
	offline(t, "compare run.json run.json --target-fps 35 --require avg_fps>=35").wants(exitMissed, "is 30")

	offline(t, "report run.jsonl --idle-over 300ms -o run.json").wants(exitDone)
	offline(t, "report run.json --target-fps 35").wants(exitNoMeasure, "run.jsonl is not of the same whole run")
	offline(t, "report run.json --target-fps 35 --idle-over 300ms").wants(exitDone, "against 35")

	lines := strings.SplitAfter(textOf(t, "run.jsonl"), "\n")
	writeFile(t, "whole.jsonl", strings.Join(lines[:len(lines)/2], ""))
	offline(t, "report whole.json --idle-over 300ms").wants(exitNoMeasure, "is not of the same whole run")
	offline(t, "compare whole.json whole.json --target-fps 30 --require avg_fps>=30").wants(exitDone)
}

func TestWhatASummaryLeftOutCountsInAnotherCheck(t *testing.T) {
	t.Chdir(t.TempDir())
	scenic(t, 2, "-o whole.json --record run.jsonl")
	writeFile(t, "b.toml", "ignore = ['boss']\nrequire = 'avg_fps>=58'")
	for _, file := range []string{"alone.json", "run.json"} {
		offline(t, "report run.jsonl --budget b.toml -o "+file).wants(exitDone)
		offline(t, "report "+file).wants(exitDone, `without "boss"`)
		offline(t, "report "+file+" --budget b.toml").wants(exitDone)
		offline(t, "report "+file+" --require avg_fps>=58").wants(exitMissed)
		offline(t, "compare "+file+" whole.json --max-regression avg_fps=1%").wants(exitDone)
	}
}

func TestARunEqualsItselfWithAndWithoutItsRecording(t *testing.T) {
	t.Chdir(t.TempDir())
	game := scenes(sim.Machine{}, scene("menu", 0, 1, sim.Light), hitch(2, 50, 1, sim.Light),
		scene("loading", 5, 2, sim.Light), scene("boss", 8, 1, sim.Light))
	play{phone: game}.run(t, "--duration 12s -o run.json -o alone.json --record run.jsonl").wants(exitDone)
	writeFile(t, "b.toml", "ignore = ['loading']\nmax_regression = 'max_ms=0,avg_fps=0'")
	offline(t, "compare alone.json run.json --budget b.toml").wants(exitDone)
	offline(t, "compare run.jsonl alone.json --budget b.toml").wants(exitDone)
}

func TestAHangInAnIgnoredSceneLosesNoTimeOfTheRest(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "b.toml", "ignore = ['loading']\nrequire = 'max_ms<=100'")
	game := scenes(sim.Machine{}, scene("menu", 0, 1, sim.Light), blankLoad(6, 100))
	said := play{phone: game}.run(t, "--duration 10s --no-snapshot --budget b.toml").wants(exitMissed, "No frame for the last 4.0 s")
	if strings.Contains(said.stdout, "s lost") {
		t.Error(said.stdout)
	}
}
