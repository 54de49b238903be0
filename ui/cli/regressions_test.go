package cli

import (
	"os"
	"strings"
	"testing"
	"time"

	"frametop/device/sim"
)

func TestAComparisonSaysWhereAndWhy(t *testing.T) {
	t.Chdir(t.TempDir())
	measure := func(machine sim.Machine, name string, town, boss sim.Scene) {
		play{phone: scenes(machine, scene("menu", 0, 1, sim.Light), town, boss)}.run(t, "--duration 18s -o "+name).wants(exitDone)
	}
	town := scene("town", 6, 1, sim.Light)
	measure(sim.Machine{}, "base.json", town, scene("boss", 12, 1, sim.Light))
	for says, c := range map[string]struct {
		machine sim.Machine
		cost    sim.Cost
	}{
		"The GPU is 9":                         {sim.Machine{}, sim.GPUBusy},
		"UnityMain waits for a core.":          {sim.Machine{}, starving},
		"No thread or GPU is overworked":       {sim.Machine{}, sim.Light},
		"Heat had lowered the clocks in the n": {sim.Machine{SkinC: from(0, 40, 40), Limit: from(12*sec, 1, 0.5)}, sim.MainBusy},
	} {
		measure(c.machine, "new.json", town, scene("boss", 12, 2, c.cost))
		offline(t, "compare base.json new.json").wants(exitDone, "Slower in boss: 60 to 30 FPS. "+says)
	}
	measure(sim.Machine{}, "new.json", scene("town", 6, 2, sim.Light), scene("boss", 12, 3, sim.Light))
	offline(t, "compare base.json new.json").wants(exitDone, "Slower in boss: 60 to 20 FPS")
}

func TestWhatIsAbsentDoesNotPass(t *testing.T) {
	t.Chdir(t.TempDir())
	menu := scene("menu", 0, 1, sim.Light)
	play{phone: scenes(sim.Machine{}, menu, scene("boss", 6, 1, sim.Light))}.run(t, "--duration 12s -o both.json").wants(exitDone)
	play{phone: scenes(sim.Machine{}, menu)}.run(t, "--duration 12s -o menu.json").wants(exitDone)
	play{phone: gameThat(nil)}.run(t, "--duration 12s -o none.json").wants(exitDone)
	const limit = " --max-regression avg_fps=3%"
	offline(t, "compare both.json menu.json"+limit).wants(exitDone, `no frames in the scene "boss"`)
	offline(t, "compare both.json menu.json --each-segment"+limit).wants(exitMissed, "FAIL --each-segment", "boss")
	offline(t, "compare menu.json both.json --each-segment"+limit).wants(exitDone, `"boss" is not checked`)
	offline(t, "compare none.json none.json --each-segment"+limit).wants(exitMissed, "share no scene")

	offline(t, "bench --demo=smooth --dir new --all-phones --runs 1 --duration 3s").wants(exitDone)
	other := replacing(gameThat(nil), "getprop", "Demo phone", "Other")
	other.Serial = "OTHER"
	play{phone: other}.run(t, benchLine+"--runs 1 --duration 3s").wants(exitDone)
	offline(t, "compare out new"+limit).wants(exitMissed, "there is no base", "no new runs of OTHER")
}

func TestABenchmarkLeadsWithWhatFailed(t *testing.T) {
	t.Chdir(t.TempDir())
	cfg := launching(func(n int, game *sim.Layer) { game.Pace = sim.Every([]int{1, 1, 1, 1, 2}[n]) })
	got := play{phone: cfg}.run(t, benchLine+"--runs 1 --duration 4s --variant a= --variant b= --variant c= --variant d= --variant e= "+
		"--max-regression avg_fps=3% -o rows.csv").
		wants(exitMissed, "1 check failed. Demo phone · DEMO1 e against a: Slower: 60 to 30 FPS",
			"Not met: avg_fps=3%. No change was found on DEMO1 b, DEMO1 c, DEMO1 d.")
	if rows := textOf(t, "rows.csv"); strings.Count(rows, "\navg_fps,") != 5 || !strings.Contains(rows, ",DEMO1,e,") {
		t.Error(got.stdout, rows)
	}
}

func TestBudgetRulesOfAScene(t *testing.T) {
	t.Chdir(t.TempDir())
	menu := scene("menu", 0, 1, sim.Light)
	play{phone: scenes(sim.Machine{}, menu, scene("boss", 6, 2, sim.Light))}.run(t, "--duration 12s -o both.json").wants(exitDone)
	play{phone: scenes(sim.Machine{}, menu)}.run(t, "--duration 12s -o menu.json").wants(exitDone)
	play{phone: scenes(sim.Machine{}, menu), at: map[time.Duration]func(*sim.Phone){
		6001 * ms: logs("frametop: boss"), 6002 * ms: logs("frametop: menu"),
	}}.run(t, "--duration 12s -o blank.json").wants(exitDone)
	const boss = "[[rule]]\nscene = 'boss'\n"
	for _, c := range []struct {
		budget, line string
		code         int
		says         string
	}{
		{boss + "require = 'below_target_percent<5'", "report both.json", exitMissed, "below_target_percent"},
		{boss + "require = 'below_target_percent<5'\ntarget_fps = 30", "report both.json", exitDone, "below_target_percent"},
		{boss + "require = 'duration_s<=8'", "report both.json", exitMissed, "the run ended"},
		{boss + "require = 'avg_fps>=29'", "compare both.json menu.json", exitMissed, `1 of 1 new runs lack the scene "boss"`},
		{boss + "require = 'avg_fps>=29'", "compare both.json blank.json", exitMissed, "avg_fps>=29"},
		{"ignore = ['boss']\nmax_regression = 'avg_fps=3%'", "compare both.json menu.json --each-segment", exitDone, "avg_fps=3%"},
	} {
		if err := os.WriteFile("budget.toml", []byte(c.budget), 0o600); err != nil {
			t.Fatal(err)
		}
		offline(t, c.line+" --budget budget.toml").wants(c.code, c.says)
	}
}
