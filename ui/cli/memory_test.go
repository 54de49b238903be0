package cli

import (
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"frametop/device/sim"
	"frametop/stats/summary"
)

func TestGPUMemoryIsALeakUnlessItLevelsOff(t *testing.T) {
	t.Chdir(t.TempDir())
	const line = "--duration 2m -o run.json"
	textures := func(mb func(seconds float64) float64) play {
		machine := sim.Machine{GPUMB: func(at time.Duration) float64 { return mb(at.Seconds()) }}
		return play{phone: scenes(machine, scene("", 0, 1, sim.Light))}
	}
	textures(func(s float64) float64 { return 2 * s }).run(t, line).wants(exitDone, "Needs work", "GPU memory keeps rising, by 120 MB")
	_ = os.Remove("run.jsonl")
	edit(t, "run.json", func(s *summary.Summary) { s.Verdict = nil }) // so it is judged anew, from the overview
	offline(t, "report run.json").wants(exitDone, "GPU memory keeps rising")
	for name, streaming := range map[string]func(float64) float64{
		"until the cache is full": func(s float64) float64 { return 4 * min(s, 90) },
		"ever more slowly":        func(s float64) float64 { return 600 * (1 - math.Exp(-s/35)) },
	} {
		textures(streaming).run(t, line)
		if got := saved(t); slices.Contains(got.Diagnosis, "leak") {
			t.Errorf("%s: %v", name, got.Advice)
		}
	}
}

func TestCrashTellsOfMemoryThatRoseSteeply(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, c := range []struct {
		machine sim.Machine
		want    string
	}{
		{sim.Machine{GPUMB: from(30*sec, 0, 500)}, " In the 20 s before that, its GPU memory rose from 300 to 800 MB."},
		{sim.Machine{StepMB: from(30*sec, 0, 500)}, " In the 20 s before that, its heap memory rose from 552 to 1049 MB."},
		{sim.Machine{StepMB: from(10*sec, 0, 500)}, ""},
		{sim.Machine{GrowMB: 60}, ""},
	} {
		phone := sim.Game(sim.Every(1))
		phone.Machine = c.machine
		phone.Layers[0].Stop, phone.Layers[0].Exit = 40*sec, sim.LowMemory
		play{phone: phone}.run(t, "--duration 44s -o run.json")
		text := saved(t).Verdict.Episodes[0].Text
		if got := strings.TrimPrefix(text, "The game was killed for lack of memory."); got != c.want {
			t.Errorf("%q; want %q", text, c.want)
		}
	}
}
