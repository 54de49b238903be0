package cli

import (
	"strings"
	"testing"

	"frametop/device/sim"
)

func TestFilesNameNoOtherApp(t *testing.T) {
	t.Chdir(t.TempDir())
	const other = "com.dating.app"
	phone := gameThat(nil)
	phone.Layers = append(phone.Layers, sim.Layer{Name: other + "/" + other + ".Chat#90", Pace: sim.Every(6)})
	play{phone: phone}.run(t, "--duration 5s --record all.jsonl -o run.json -o run.html -o run.md").wants(exitDone)
	offline(t, "report all.jsonl -o again.json").wants(exitDone)
	offline(t, "compare all.jsonl run.json -o compared.json").wants(exitDone)
	play{phone: phone}.run(t, "trace --duration 3s -o trace.json").wants(exitDone)
	play{phone: phone}.run(t, "--duration 2s --package org.absent -o none.xml").wants(exitNoMeasure, "These drew: ", other)
	for _, name := range []string{"run.json", "run.html", "run.md", "again.json", "compared.json", "trace.json", "none.xml"} {
		if strings.Contains(textOf(t, name), other) {
			t.Errorf("%s names the other app", name)
		}
	}
	if layers := saved(t).Layers; len(layers) == 0 || !layers[0].Followed {
		t.Errorf("the game's layer is not listed: %v", layers)
	}
	offline(t, "layers all.jsonl").wants(exitDone, other)
}
