package cli

import (
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"frametop/device/sim"
)

func TestLoadingScreenThatDrawsNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	loading := func(seconds time.Duration) sim.Config {
		screen := sim.Scene{
			Name: "loading",
			From: 4 * sec,
			Cost: sim.Light,
			Pace: func(int, time.Duration, time.Duration, *rand.Rand) int { return int(60 * seconds) },
		}
		return scenes(sim.Machine{}, scene("menu", 0, 1, sim.Light), screen, scene("boss", 4+seconds, 1, sim.Light))
	}
	play{phone: loading(7)}.run(t, "--duration 20s -o quick.json --record quick.jsonl").wants(exitDone)
	play{phone: loading(10)}.run(t, "--duration 20s -o slow.json").wants(exitDone)
	asNotepad, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(
		"ignore = ['loading']\r\nrequire = 'avg_fps>=55,max_ms<=50'\r\n[[rule]]\r\nscene = 'loading'\r\nrequire = 'duration_s<=8'\r\nmax_regression = 'duration_s=10%'\r\n")
	if err := os.WriteFile("budget.toml", []byte(asNotepad), 0o600); err != nil {
		t.Fatal(err)
	}
	offline(t, "report quick.json --require avg_fps>=55").wants(exitMissed, "FAIL missing_percent")
	offline(t, "report quick.json --budget budget.toml").wants(exitDone, "duration_s<=8 (is 7")
	offline(t, "report quick.jsonl --budget budget.toml").wants(exitDone, "max_ms<=50 (is 16")
	offline(t, "report slow.json --budget budget.toml").wants(exitMissed, "PASS avg_fps>=55", "FAIL duration_s<=8")
	offline(t, "compare quick.json quick.jsonl --budget budget.toml").wants(exitDone, "duration_s=10% (7 to 7")
	offline(t, "compare quick.json slow.json --budget budget.toml").wants(exitMissed, "FAIL duration_s=10%", "Longer in loading: 7")
}
