package cli

import "testing"

func TestALimitShowsItsUnitAndKeepsItsNameForScripts(t *testing.T) {
	t.Chdir(t.TempDir())
	offline(t, "--demo=smooth --duration 5s -o base.json").wants(exitDone)
	offline(t, "--demo=slow --duration 5s -o next.json").wants(exitDone)
	const compare = "compare base.json next.json --max-regression "

	offline(t, compare+"avg_ms=50pct").wants(exitMissed, "FAIL avg_ms=50% (")
	offline(t, compare+"avg_ms=50").wants(exitDone, "PASS avg_ms=50 ms (")
	offline(t, compare+"avg_fps=3,below_target_percent=1").wants(exitMissed, "FAIL avg_fps=3 FPS (", "FAIL below_target_percent=1 points (")
	offline(t, compare+"avg_ms=pct").wants(exitUsage, "such as 10pct")

	const both = compare + "avg_fps=3pct,avg_ms=50 --format "
	offline(t, both+"json").wants(exitMissed, `"condition": "avg_fps=3%"`, `"condition": "avg_ms=50"`)
	offline(t, both+"junit").wants(exitMissed, `name="avg_fps=3%"`, `name="avg_ms=50"`)
}
