package cli

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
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
	if strings.Count(want, "PASS") != 3 {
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
	for name, cause := range map[string]string{"Episode 1": "FPS: UnityMain", "Episode 2": "hitches: shader compile"} {
		if got, want := fmt.Sprint(saved[name]), fmt.Sprint(recorded[name]); got != want || !strings.Contains(got, cause) {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
}
