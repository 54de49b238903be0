package cli

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"frametop/device/sim"
	"frametop/stats/series"
	"frametop/stats/summary"
)

// diving logs a depth of -2.5, and from 4 s on one of -0.0004. Two more names come late.
func diving(t *testing.T) play {
	t.Helper()
	phone := scenario(t, "smooth")
	phone.Values = func(at time.Duration) string {
		switch {
		case at < 4*time.Second:
			return "depth=-2.5"
		case at < 7*time.Second:
			return "depth=-0.0004 boss=1"
		default:
			return "loot=3"
		}
	}
	return play{phone: phone}
}

// cellsOf returns a column of a CSV, or nil if there is none of that name.
func cellsOf(t *testing.T, text, name string) (cells []string) {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil || len(rows) == 0 {
		t.Fatal(err, text)
	}
	if i := slices.Index(rows[0], name); i >= 0 {
		for _, row := range rows[1:] {
			cells = append(cells, row[i])
		}
	}
	return cells
}

func TestRowsHaveTheGamesValues(t *testing.T) {
	t.Chdir(t.TempDir())
	live := diving(t).run(t, "--duration 10s --format csv --every 1s --record run.jsonl -o run.json")
	if got := slices.Compact(cellsOf(t, live.stdout, "game.depth")); !slices.Equal(got, []string{"-2.5", "-0.0004"}) {
		t.Errorf("live: %q", got)
	}
	if strings.Count(live.stderr, "no column") != 1 || !strings.Contains(live.stderr, "game.boss") {
		t.Error(live.stderr)
	}
	for line, want := range map[string]struct {
		column string
		cells  []string
	}{
		"report run.jsonl":           {column: "game.boss", cells: []string{"", "1"}},
		"report run.jsonl --to 3.5s": {column: "game.depth", cells: []string{"-2.5"}},
		"report run.jsonl --from 6s": {column: "game.depth", cells: []string{"-0.0004"}},
	} {
		rows := play{}.run(t, line+" --format csv --every 2.5s").stdout
		if got := slices.Compact(cellsOf(t, rows, want.column)); !slices.Equal(got, want.cells) {
			t.Errorf("%s: %q", line, got)
		}
	}
	if saved := (play{}).run(t, "report run.json --format csv").stdout; !strings.Contains(saved, "game.depth,-0.0004,") {
		t.Error("the summary has lost a tiny value")
	}
}

func TestAScenesValuesAreItsOwn(t *testing.T) {
	t.Chdir(t.TempDir())
	const change = 3 * time.Second
	phone := scenario(t, "smooth")
	phone.Layers[0].Start = 250 * time.Millisecond // so that the first scene is logged within the run
	phone.Layers[0].Play(time.Minute,
		sim.Scene{Name: "calm", Pace: sim.Every(1), Cost: sim.Light},
		sim.Scene{Name: "fight", From: change, Pace: sim.Every(1), Cost: sim.Light})
	scene, logScene := "", phone.Layers[0].Log
	phone.Layers[0].Log = func() string {
		line := logScene()
		scene = cmp.Or(line, scene)
		return line
	}
	phone.ValuesEvery = time.Millisecond
	logged := ""
	phone.Values = func(at time.Duration) string { // in the same frame as the first scene, and a moment after the second
		if logged == scene || at > change-time.Second && at < change+400*time.Millisecond {
			return ""
		}
		logged = scene
		return map[string]string{"frametop: calm": "enemies=-1", "frametop: fight": "enemies=90"}[scene]
	}
	play{phone: phone}.run(t, "--duration 6s --record run.jsonl -o run.json")
	for segment, want := range map[string]string{"calm": "-1", "fight": "90"} {
		part := "report run.jsonl --segment " + segment
		if r := (play{}).run(t, part+" --require game.enemies.min>="+want+",game.enemies.max<="+want); r.code != 0 {
			t.Errorf("%s: %s", segment, r.stderr)
		}
		rows := play{}.run(t, part+" --format csv").stdout
		if strings.Count(rows, ",game.enemies,") != 1 || !strings.Contains(rows, ",game.enemies,"+want+",") {
			t.Errorf("the CSV of %s has other values than %s", segment, want)
		}
	}
}

func TestTheTourLogsValuesAndAPlace(t *testing.T) {
	t.Chdir(t.TempDir())
	offline(t, "--demo --duration 20s -o run.json -o run.pftrace").wants(exitDone)
	run := readAs[summary.Summary](t, "run.json", json.Unmarshal)
	for _, name := range []string{"enemies", "coins", "x", "z"} {
		if f := run.Series[series.OfValue(name)]; f == nil || f.Min == f.Max {
			t.Fatalf("%s does not vary: %+v", name, f)
		}
	}
	const crowded = 100
	enemies := series.OfValue("enemies")
	for _, segment := range run.Segments {
		f := segment.Series[enemies]
		if isCrowded := f != nil && f.Mean > crowded; isCrowded != (segment.Name == "crowd") {
			t.Errorf("the enemies of %s: %+v", segment.Name, f)
		}
	}
	counter := readExport(t, "run.pftrace")["enemies"]
	if counter == nil || counter.value != run.Series[enemies].Max {
		t.Errorf("the export's counter of enemies: %+v", counter)
	}
}
