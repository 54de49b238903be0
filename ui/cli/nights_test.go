package cli

import (
	"fmt"
	"os"
	"testing"
	"time"

	"frametop/device/sim"
	"frametop/stats/summary"
)

func TestTrendCheckWithEmptyFoldersAndFewNights(t *testing.T) {
	t.Chdir(t.TempDir())
	play{phone: gameThat(nil)}.run(t, "--duration 3s -o run.json").wants(exitDone)
	for _, name := range []string{"n5", "n6", "n7", "n8", "n9", "n4", "n10", "tonight"} {
		if err := os.Mkdir(name, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for n := 5; n <= 9; n++ {
		path := fmt.Sprintf("n%d/run.json", n)
		writeFile(t, path, textOf(t, "run.json"))
		edit(t, path, func(s *summary.Summary) { s.StartedAt = new(s.StartedAt.AddDate(0, 0, n)) })
	}
	const five = " n5 n6 n7 n8 n9 "
	offline(t, "trend --check"+five).wants(exitDone, "PASS")
	offline(t, "trend --check"+five+"n4 run.json").wants(exitDone, "PASS")
	offline(t, "trend --check n10"+five).wants(exitMissed, "the last folder, n10, holds no run")
	offline(t, "trend --check"+five+"tonight").wants(exitMissed, "tonight holds no run")
	offline(t, "trend --check n5 n6").wants(exitDone, "NOT CHECKED", "too few nights to tell")
}

func TestTrendOfASceneSeesACrashElsewhereAndSkipsOlderNights(t *testing.T) {
	t.Chdir(t.TempDir())
	game := func() sim.Config {
		return scenes(sim.Machine{}, scene("menu", 0, 1, sim.Light), scene("boss", 4, 1, sim.Light))
	}
	crashing := stopping(game(), 7*sec)
	crashing.Layers[0].Exit = sim.Exception
	for night, phone := range []sim.Config{gameThat(nil), game(), crashing} {
		folder := fmt.Sprint("n", night)
		if err := os.Mkdir(folder, 0o700); err != nil {
			t.Fatal(err)
		}
		play{phone: phone}.run(t, "--duration 8s -o "+folder+"/run.json")
	}
	offline(t, "trend --check --segment menu n0 n1").wants(exitDone, "n0 is left out")
	offline(t, "trend --check --segment menu n0 n1 n2").wants(exitMissed, "FAIL crashes")
	offline(t, "trend --segment credits n0 n1").wants(exitNoMeasure, `no scene "credits"`)
}

func TestABenchmarkThatLosesItsPhoneDoesNotBlameTheGame(t *testing.T) {
	t.Chdir(t.TempDir())
	lost := play{phone: gameThat(nil), at: map[time.Duration]func(*sim.Phone){6 * sec: plug(false), 7 * sec: plug(true)}}
	lost.run(t, benchLine+"--runs 1 --duration 15s --require avg_fps>=55").wants(exitMissed, "the connection was lost")
}
