package cli

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"frametop/device/sim"
	"frametop/stats/summary"
)

const targetByPhone = `target_fps = 90
require = "below_target_percent<=5"
[[rule]]
phones = ["Demo*"]
target_fps = 30
`

func TestBudgetsTargetIsTheRunsTarget(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "b.toml", targetByPhone)
	phone := launching(func(_ int, game *sim.Layer) { game.Pace = sim.Every(2) })
	phone.Layers[0].Pace = sim.Every(2)
	wantsTarget := func(path string, want float64) {
		t.Helper()
		if s := readAs[summary.Summary](t, path, json.Unmarshal); s.Aim() != want {
			t.Errorf("%s has a target of %g, want %g", path, s.Aim(), want)
		}
	}
	for _, command := range []string{"--duration 5s", "trace --duration 5s"} {
		play{phone: phone}.run(t, command+" --budget b.toml -o run.json").wants(exitDone)
		wantsTarget("run.json", 30)
		play{phone: phone}.run(t, command+" --budget b.toml --target-fps 60 -o run.json").wants(exitMissed)
		wantsTarget("run.json", 60)
	}

	play{phone: phone}.run(t, "--duration 5s --no-snapshot --record plain.jsonl").wants(exitDone)
	offline(t, "report plain.jsonl --budget b.toml -o budget.json").wants(exitDone)
	offline(t, "report plain.jsonl --target-fps 30 -o flag.json").wants(exitDone)
	offline(t, "report flag.json --budget b.toml -o again.json").wants(exitDone)
	if want := textOf(t, "flag.json"); textOf(t, "budget.json") != want || textOf(t, "again.json") != want {
		t.Error("the budget's target gives another report than the flag")
	}
	offline(t, "report plain.jsonl --budget b.toml --target-fps 60 -o run.json").wants(exitMissed)
	wantsTarget("run.json", 60)

	offline(t, "report plain.jsonl -o plain.json").wants(exitDone)
	offline(t, "report plain.json --target-fps 60 -o again.json").wants(exitDone)
	if textOf(t, "again.json") != textOf(t, "run.json") {
		t.Error("a target that is given is not the same as one that was assumed, and the recording was at hand")
	}

	play{phone: phone}.run(t, benchLine+"--runs 1 --duration 5s --budget b.toml").wants(exitDone)
	wantsFiles(t, "out/*/run-1.json", 1)
	runs, _ := filepath.Glob("out/*/run-1.json")
	wantsTarget(runs[0], 30)
}
