package cli

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"frametop/device/sim"
	"frametop/stats/summary"
)

const loadRule = "[[rule]]\nscene = \"loading\"\nrequire = \"duration_s<=8\"\n"

// loadsFor is a phone whose game starts with a load. Launching takes the given time to return.
func loadsFor(seconds, launchTakes time.Duration) sim.Config {
	cfg := launching(func(_ int, game *sim.Layer) {
		game.Play(time.Hour, scene("loading", 0, 3, sim.Light), scene("boss", seconds, 1, sim.Light))
	})
	cfg.Delay = func(args []string) time.Duration {
		if len(args) > 1 && args[1] == "start" {
			return 2 * launchTakes // half of it comes before the command
		}
		return 0
	}
	return cfg
}

func TestALoadIsAsLongAsItsLogLinesSay(t *testing.T) {
	for name, c := range map[string]struct {
		warmup string
		launch time.Duration
	}{
		"no warm-up":         {warmup: "0s"},
		"across the warm-up": {warmup: "4s"},
		"within the warm-up": {warmup: "14s"},
		"across the launch":  {warmup: "0s", launch: 4 * sec},
		"within the launch":  {warmup: "2s", launch: 14 * sec},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			writeFile(t, "b.toml", loadRule)
			writeFile(t, "limit.toml", "[[rule]]\nscene = \"loading\"\nmax_regression = \"duration_s=10%\"\n")
			for seconds, code := range map[time.Duration]int{6: exitDone, 10: exitMissed} {
				dir := fmt.Sprint("n", int(seconds))
				is := fmt.Sprintf("duration_s<=8 (is %d", int(seconds))
				play{phone: loadsFor(seconds, c.launch)}.
					run(t, "bench --package "+sim.Package+" --runs 1 --duration 14s --budget b.toml --warmup "+c.warmup+" --dir "+dir).wants(code, is)
				offline(t, "report --budget b.toml "+dir+"/DEMO1/run-1.jsonl").wants(code, is)
				if err := os.Remove(dir + "/DEMO1/run-1.jsonl"); err != nil {
					t.Fatal(err)
				}
				offline(t, "report --budget b.toml "+dir+"/DEMO1/run-1.json").wants(code, is)
			}
			offline(t, "compare n6 n10 --budget limit.toml").wants(exitMissed, "(6 to 10,")
			offline(t, "compare n10 n6 --budget limit.toml").wants(exitDone, "(10 to 6,")
			trend := strings.Join(strings.Fields(offline(t, "trend n6 n10 --segment loading --format json").wants(exitDone).stdout), "")
			if !regexp.MustCompile(`"duration_s","values":\[6,10\]`).MatchString(trend) {
				t.Errorf("the trend lacks the lengths: %s", trend)
			}
		})
	}
}

func TestALoadWhoseStartIsNotKnownPassesNoLimit(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "b.toml", loadRule)
	const unknown = "and its start is not known"
	repeating := func(from time.Duration) play {
		p := play{phone: gameThat(nil), at: map[time.Duration]func(*sim.Phone){7 * sec: logs("frametop: boss")}}
		for at := from; at < 7*sec; at += sec {
			p.at[at] = logs("frametop: loading")
		}
		return p
	}
	repeating(sec/2).run(t, "--duration 10s --budget b.toml -o run.json").wants(exitMissed, "is at least 6.5, "+unknown)
	offline(t, "report run.json --budget b.toml").wants(exitMissed, unknown)
	repeating(4*sec).run(t, "--duration 10s --budget b.toml -o run.json").wants(exitDone, "(is 3,")

	// Earlier releases did not keep the time before the run.
	play{phone: loadsFor(6, 3*sec)}.run(t, benchLine+"--runs 1 --duration 10s --budget b.toml").wants(exitDone)
	writeFile(t, "old.jsonl", regexp.MustCompile(`,"before":\d+`).ReplaceAllString(textOf(t, "out/DEMO1/run-1.jsonl"), ""))
	offline(t, "report old.jsonl --budget b.toml").wants(exitMissed, unknown)
	writeFile(t, "older.json", textOf(t, "out/DEMO1/run-1.json"))
	edit(t, "older.json", func(s *summary.Summary) { s.BeforeRun = nil })
	offline(t, "report older.json --budget b.toml").wants(exitMissed, unknown)
}
