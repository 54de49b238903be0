package cli

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"
	"time"

	"frametop/device/sim"
)

// column returns one column of CSV, without its head.
func column(t *testing.T, text, name string) (cells []string) {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows[1:] {
		cells = append(cells, row[slices.Index(rows[0], name)])
	}
	return cells
}

func TestRowsKeepAFreeze(t *testing.T) {
	t.Chdir(t.TempDir())
	game := scenes(sim.Machine{}, scene("menu", 0, 1, sim.Light), scene("boss", 60, 1, sim.Light), hitch(62, 210, 1, sim.Light))
	play{phone: game}.run(t, "--duration 68s --no-snapshot --record run.jsonl").wants(exitDone)

	inBoss := offline(t, "report run.jsonl --format csv --every 1s --segment boss").wants(exitDone).stdout
	if got := strings.Join(column(t, inBoss, "time_s"), " "); !strings.HasSuffix(got, "60 61 62 63 64 65 66 67") {
		t.Errorf("the scene has rows for %s", got)
	}
	if fps := column(t, inBoss, "fps"); !slices.Contains(fps, "0.3") {
		t.Errorf("no row has the rate of the freeze: %q", fps)
	}
	byMinute := offline(t, "report run.jsonl --format csv --every 1m").wants(exitDone).stdout
	if worst := column(t, byMinute, "worst_ms"); len(worst) != 2 || !strings.HasPrefix(worst[1], "3") {
		t.Errorf("the worst frames of the minutes are %q", worst)
	}
}

func TestRowsOfASceneHaveItsName(t *testing.T) {
	t.Chdir(t.TempDir())
	boss := sim.Scene{Name: "boss", From: 2700 * time.Millisecond, Pace: sim.Every(1), Cost: sim.Light}
	play{phone: scenes(sim.Machine{}, scene("menu", 0, 1, sim.Light), boss)}.run(t, "--duration 5s -o run.json --record run.jsonl").wants(exitDone)
	for _, flags := range []string{"--segment boss", "--ignore menu"} {
		rows := offline(t, "report run.json --format csv --every 1s "+flags).wants(exitDone).stdout
		if names := column(t, rows, "segment"); slices.Contains(names, "menu") {
			t.Errorf("%s: %q", flags, names)
		}
	}
	offline(t, "report run.json --format csv --every 1s").wants(exitDone, "menu")
}
