package cli

import (
	"os"
	"strings"
	"testing"

	"frametop/device/sim"
)

func TestCausesLiveAndFromARecording(t *testing.T) {
	t.Chdir(t.TempDir())
	sentences := []string{
		"00:08 crowd 37 FPS for 8 s. CPU-bound: UnityMain needs 26 ms a frame. Look at scripts",
		"GPU-bound: the GPU is 96% busy", "Heat holds the CPU's clock to 60%.", "Busy: Loading.Preload ran", "major faults rose by 500",
	}
	offline(t, "--demo --duration 80s --record run.jsonl -o run.json").wants(exitDone, sentences...)
	live, err := os.ReadFile("run.json")
	if again := offline(t, "report run.jsonl --format json"); err != nil || again.stdout != string(live) {
		t.Errorf("%v; the recording gives:\n%s", err, again.stdout)
	}
	if r := offline(t, "report run.json").wants(exitDone, sentences...); strings.Contains(r.stdout, "shader compilation") {
		t.Error("the slow stretches explain the stutter, yet it gets general advice")
	}
}

func TestAdviceMatchesTheCause(t *testing.T) {
	t.Chdir(t.TempDir())
	for scenario, advice := range map[string]string{
		"cpu-bound": "Look at scripts", "gpu-bound": "Lower the resolution", "locked": "looks like a cap", "throttling": "Lower the sustained load",
	} {
		r := offline(t, "--no-snapshot --duration 20s --demo="+scenario).wants(exitDone, advice)
		if scenario != "gpu-bound" && strings.Contains(r.stdout, "resolution") {
			t.Error(r.stdout)
		}
	}
	offline(t, "--duration 20s --demo=cpu-bound --frames-only -o run.json").wants(exitDone, "only frames were asked for")
	if s := saved(t); s.Threads != nil || *s.Crashes != 0 || s.SlowStretches[0].Bound != "unknown" {
		t.Errorf("%+v", s)
	}
}

func TestACrashFailsEveryCheck(t *testing.T) {
	t.Chdir(t.TempDir())
	offline(t, "--demo=crash --duration 7s -o run.json --require avg_fps>=50").
		wants(exitMissed, "00:03 SIGSEGV in Spawner::SpawnWave.", "FAIL crashes<=0")
	offline(t, "report run.json --require avg_fps>=50,crashes<=1,missing_percent<=45").wants(exitDone)
	offline(t, "compare run.json run.json --max-regression avg_fps=5%").wants(exitMissed, "native crash")
	stopped := stopping(gameThat(nil), 4*sec)
	stopped.Layers[0].Exit = sim.UserStopped
	play{phone: stopped}.run(t, "--duration 7s --no-snapshot --require avg_fps>=50,missing_percent<=45").
		wants(exitDone, "The game was stopped at 00:04")
}
