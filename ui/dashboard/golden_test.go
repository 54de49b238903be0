package dashboard

import (
	"flag"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"frametop/device/adb"
	"frametop/ui/live"
)

var update = flag.Bool("update", false, "rewrite the golden screens")

func TestGoldenScreens(t *testing.T) {
	waiting := func(err error, phones ...adb.Device) func(*live.State) {
		return func(s *live.State) { *s = live.State{Trouble: err, Phones: phones} }
	}
	for name, c := range map[string]struct {
		scenario, keys string
		w, h           int
		alter          func(*live.State)
	}{
		"overview":        {"tour", "", 80, 24, nil},
		"large":           {"tour", "", 160, 48, nil},
		"tiny":            {"tour", "", 40, 8, nil},
		"pane":            {"tour", "", 60, 15, nil},
		"low-pane":        {"tour", "", 100, 12, nil},
		"overview-cursor": {"tour", "w enter", 80, 24, nil},
		"cursor":          {"stutter", "2 N + + +", 80, 24, nil},
		"distribution":    {"tour", "3", 80, 24, nil},
		"causes":          {"causes", "4", 80, 24, nil},
		"causes-game":     {"smooth", "4", 80, 24, nil},
		"details":         {"refresh-switch", "5", 80, 24, nil},
		"switch":          {"refresh-switch", "+", 120, 30, nil},
		"throttling":      {"throttling", "", 120, 30, nil},
		"slow":            {"slow", "", 76, 22, nil},
		"no-timestamps":   {"no-timestamps", "", 80, 24, nil},
		"picker":          {"tour", "l game", 80, 24, nil},
		"system":          {"tour", "6 pgup pgup", 80, 24, nil},
		"system-large":    {"tour", "6", 160, 48, nil},
		"causes-cursor":   {"tour", "4 pgup pgup", 80, 24, nil},
		"hitches":         {"tour", "w down", 80, 24, nil},
		"fps":             {"tour", "v 2", 80, 24, nil},
		"help":            {"tour", "?", 80, 24, nil},
		"capped":          {"capped", "", 80, 24, nil},
		"too-small":       {"smooth", "", 39, 7, nil},
		"no-phone":        {"smooth", "", 80, 24, waiting(adb.ErrNoPhone)},
		"which-phone": {"smooth", "down", 80, 24, waiting(nil, []adb.Device{
			{Serial: "A1", State: adb.Ready, Model: "Pixel 8"}, {Serial: "B2", State: "unauthorized"},
		}...)},
	} {
		t.Run(name, func(t *testing.T) {
			f := play(t, scenario(t, c.scenario), 26*time.Second, nil)
			f.alter = c.alter
			m := open(f, c.w, c.h, termenv.Ascii)
			press(m, c.keys)
			wantsGolden(t, m, name)
			coloured := open(f, c.w, c.h, termenv.TrueColor)
			press(coloured, c.keys)
			if ansi.Strip(coloured.View()) != m.View() {
				t.Error("colour changes the text")
			}
		})
	}
}

func TestGoldenScreensOfALoadAndAnAdvert(t *testing.T) {
	for name, length := range map[string]time.Duration{"loading": 8 * time.Second, "away": 19 * time.Second, "not-play": 26 * time.Second} {
		wantsGolden(t, open(playScenes(t, interrupted(), length), 80, 24, termenv.Ascii), name)
	}
}

func wantsGolden(t *testing.T, m *model, name string) {
	t.Helper()
	path := filepath.Join("../../testdata/screens", name+".txt")
	if *update {
		if err := os.WriteFile(path, []byte(m.View()+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(path); err != nil || string(want) != m.View()+"\n" {
		t.Errorf("%s: %v; run with -update if this is right:\n%s", name, err, m.View())
	}
}

func TestGoldenScreenOfTheToursValues(t *testing.T) {
	m := open(playScenes(t, scenario(t, "tour"), 26*time.Second), 80, 24, termenv.Ascii)
	press(m, "g")
	wantsGolden(t, m, "system-values")
}
