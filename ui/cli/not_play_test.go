package cli

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"frametop/stats/summary"
)

func TestTheToursLoadAndAdvertInEachOutput(t *testing.T) {
	t.Chdir(t.TempDir())
	const advert = "com.example.game/com.google.android.gms.ads.AdActivity"
	r := offline(t, "--demo --duration 100s -o run.json -o run.pftrace").wants(exitDone, `"loading" for 4 s`, "6.0 s away in "+advert)
	_, hitches, _ := strings.Cut(r.stdout, "Worst of the other hitches")
	if hitches, _, _ = strings.Cut(hitches, "Scenes"); strings.Contains(hitches, "loading") || !strings.Contains(hitches, "300 ms") {
		t.Error(hitches)
	}
	s := readAs[summary.Summary](t, "run.json", json.Unmarshal)
	if caps := s.LowerCaps(); len(caps) != 1 || caps[0].FPS != 30 || caps[0].StartS < 28.5 || caps[0].StartS > 29.5 {
		t.Errorf("lower caps %+v", caps)
	}
	if len(s.Hitches) <= 20 || len(s.HitchesInPlay()) != 17 {
		t.Errorf("%d of %d hitches are of the play", len(s.HitchesInPlay()), len(s.Hitches))
	}

	tracks := readExport(t, "run.pftrace")
	for name, want := range map[string][]string{
		"Not play: loading": {"loading"},
		"Not play: away":    {"away: AdActivity"},
		"Slow stretches":    {"UnityMain", "GPU", "a cap?", "UnityMain, throttled"},
	} {
		if got := tracks[name]; got == nil || !slices.Equal(got.slices, want) {
			t.Errorf("%s: %+v", name, got)
		}
	}
	if len(tracks["Worst hitches"].slices) != 17 || !slices.Contains(tracks["Frames"].slices, "not play") {
		t.Errorf("hitches %v", tracks["Worst hitches"].slices)
	}
}

func TestTheCappedDemoIsGoodInEachOutput(t *testing.T) {
	t.Chdir(t.TempDir())
	r := offline(t, "--demo=capped --duration 10s -o run.pftrace -o run.html").wants(exitDone, "Good: a steady 30 FPS", "on pace")
	page, _ := os.ReadFile("run.html")
	if strings.Contains(r.stdout, "below target") || !strings.Contains(string(page), `"stretches":null`) {
		t.Error(r.stdout)
	}
	if stretches := readExport(t, "run.pftrace")["Slow stretches"]; stretches != nil {
		t.Errorf("slow stretches %v", stretches)
	}
}
