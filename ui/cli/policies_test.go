package cli

import (
	"strings"
	"testing"
	"time"

	"frametop/device/sim"
)

// saveAtPaces saves a run for each name, whose frames take the given number of refreshes.
func saveAtPaces(t *testing.T, refreshes map[string]int) {
	t.Helper()
	for name, n := range refreshes {
		play{phone: scenes(sim.Machine{}, scene("boss", 0, n, sim.Light))}.run(t, "--duration 8s -o "+name+".json").wants(exitDone)
	}
}

func TestWhatCannotBeToldMayBeAWarning(t *testing.T) {
	t.Chdir(t.TempDir())
	saveAtPaces(t, map[string]int{"a": 1, "b": 1, "c": 1, "slow": 2})
	const noisy = "compare --base a.json,b.json --new c.json,slow.json --max-regression avg_fps=3% -o out.xml"
	offline(t, noisy).wants(exitMissed, "CANNOT TELL avg_fps=3%", "1 check cannot be told.")
	offline(t, noisy+" --cannot-tell warn").wants(exitDone, "CANNOT TELL avg_fps=3%", "only a warning")
	if junit := textOf(t, "out.xml"); !strings.Contains(junit, `<skipped message="cannot tell: `) || strings.Contains(junit, "<failure") {
		t.Error(junit)
	}
	writeFile(t, "warn.toml", "cannot_tell = 'warn'\nrequire = 'frames>=1'")
	offline(t, noisy+" --budget warn.toml").wants(exitDone)
	offline(t, noisy+" --budget warn.toml --cannot-tell fail").wants(exitMissed)
	offline(t, noisy+" --cannot-tell warn --require soak.sustained_fps>=1").wants(exitMissed, "not measured")

	offline(t, noisy+" --cannot-tell pass").wants(exitUsage, `"pass" is neither warn nor fail`)
	writeFile(t, "typo.toml", "require = 'frames>=1'\njudge = 'mean'")
	offline(t, noisy+" --budget typo.toml").wants(exitUsage, `line 2`, `"mean" is neither median nor each`)
}

func TestOneOddRunPassesByTheMedianAndIsNamed(t *testing.T) {
	t.Chdir(t.TempDir())
	saveAtPaces(t, map[string]int{"a": 1, "b": 1, "slow": 2, "slow2": 2})
	const oneOdd = "compare --base a.json --new a.json,b.json,slow.json --require avg_fps>=55"
	got := offline(t, oneOdd).wants(exitMissed, "hide an odd run: slow.json has avg_fps of 30, where 60 is usual")
	if !strings.HasPrefix(got.stderr, "FAIL") || strings.Contains(got.stderr, "PASS") {
		t.Error(got.stderr)
	}
	offline(t, oneOdd+" --judge median").wants(exitDone, "in the median of 3 runs, of which 1 missed it")
	writeFile(t, "median.toml", "judge = 'median'\n[[rule]]\nscene = 'boss'\nrequire = 'avg_ms<=20'")
	offline(t, oneOdd+" --budget median.toml").wants(exitDone)
	offline(t, "compare --base a.json --new a.json,slow2.json,slow.json --budget median.toml").wants(exitMissed, "FAIL avg_ms<=20 (is 33")
}

func TestABenchmarkListsAllThatAPhoneMissed(t *testing.T) {
	t.Chdir(t.TempDir())
	cfg := launching(func(n int, game *sim.Layer) { game.Pace = sim.Every(1 + n) })
	writeFile(t, "b.toml", "max_regression = 'avg_fps=3%'\n[[rule]]\nphones = ['Demo*']\nrequire = 'avg_fps>=55'")
	play{phone: cfg}.run(t, benchLine+"--runs 1 --duration 4s --variant a= --variant b= --budget b.toml").
		wants(exitMissed, "Not met: avg_fps=3%, avg_fps>=55.")
}

func TestAComparisonCallsEachChangeWhatItIs(t *testing.T) {
	t.Chdir(t.TempDir())
	save := func(name string, all ...sim.Scene) {
		play{phone: scenes(sim.Machine{}, all...)}.run(t, "--duration 16s -o "+name).wants(exitDone)
	}
	save("a.json", scene("town", 0, 2, sim.Light), scene("boss", 8, 1, sim.Light))
	save("b.json", scene("town", 0, 1, sim.Light), scene("boss", 8, 2, sim.Light))
	offline(t, "compare a.json b.json").wants(exitDone, "Slower in boss: 60 to 30 FPS", "Faster in town: 30 to 60 FPS.")

	for name, verdict := range map[string]string{"boss": "shorter", "loading": "better?"} {
		save("long.json", scene("town", 0, 1, sim.Light), scene(name, 4, 1, sim.Light), scene("end", 12, 1, sim.Light))
		save("short.json", scene("town", 0, 1, sim.Light), scene(name, 4, 1, sim.Light), scene("end", 8, 1, sim.Light))
		offline(t, "compare long.json short.json --segment "+name).wants(exitDone, "% "+verdict+" 8.0")
	}

	saveAtPaces(t, map[string]int{"1": 1, "1b": 1, "1c": 1, "2": 2, "2b": 2, "6": 6})
	offline(t, "compare --base 1.json,1b.json,1c.json --new 1.json,2.json,2b.json").wants(exitDone, "P99 (ms) +99.8% cannot tell")
	offline(t, "compare 1.json 6.json").wants(exitDone, "Not measured in every run: P99")
}

func TestEachSegmentForgivesASceneThatIsShortInBothBuilds(t *testing.T) {
	t.Chdir(t.TempDir())
	phone := scenes(sim.Machine{}, scene("town", 0, 1, sim.Light), scene("door", 5, 1, sim.Light), scene("boss", 6, 1, sim.Light))
	play{phone: phone}.run(t, "--duration 12s -o run.json").wants(exitDone)
	const check = "compare run.json run.json --each-segment --max-regression p99_ms=10% --require p99_ms<=34"
	writeFile(t, "timed.toml", "[[rule]]\nscene = 'door'\nrequire = 'duration_s<=8'")
	offline(t, check+" --budget timed.toml").wants(exitDone, `"door" has too few frames to be checked for p99_ms`)
	writeFile(t, "named.toml", "[[rule]]\nscene = 'door'\nrequire = 'p99_ms<=34'")
	offline(t, check+" --budget named.toml").wants(exitMissed, "not measured")

	phone = scenes(sim.Machine{}, scene("a", 0, 1, sim.Light), scene("b", 1, 1, sim.Light), scene("c", 2, 1, sim.Light))
	play{phone: phone}.run(t, "--duration 3s -o run.json").wants(exitDone)
	offline(t, check).wants(exitDone, "NOT CHECKED --each-segment")
}

func TestAPhoneWithASpoiledRunIsNotJustGood(t *testing.T) {
	t.Chdir(t.TempDir())
	cfg := launching(func(n int, game *sim.Layer) {
		if n == 1 {
			game.Play(time.Hour, scene("boss", 0, 1, sim.Light), hitch(2, 3600, 1, sim.Light))
		}
	})
	play{phone: cfg}.run(t, benchLine+"--runs 3 --duration 10s --require avg_fps>=55 --judge median --cannot-tell warn").
		wants(exitMissed, "DEMO1: 1 of 3 runs spoiled.", "of the rest: Good", "Not met: missing_percent<=10")
}
