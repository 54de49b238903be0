package cli

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"frametop/device/sim"
	"frametop/stats/maybe"
	"frametop/stats/sample"
)

const (
	rate     = " --require avg_fps>=55"
	noFreeze = " --require frozen_frames==0,max_ms<=100"
)

// ending is a steady game whose one surface stops at a time, in the way that how says.
func ending(at time.Duration, how sim.Layer) sim.Config {
	cfg := gameThat(nil)
	game := &cfg.Layers[0]
	game.Stop, game.Exit, game.Status, game.Dialog, game.ANRAt = at, how.Exit, how.Status, how.Dialog, how.ANRAt
	return cfg
}

// replacing changes the replies to the commands that hold a word.
func replacing(cfg sim.Config, word, pattern, with string) sim.Config {
	before := cfg.Tamper
	cfg.Tamper = func(args []string, out []byte) []byte {
		if before != nil {
			out = before(args, out)
		}
		if strings.Contains(strings.Join(args, " "), word) {
			return regexp.MustCompile(pattern).ReplaceAll(out, []byte(with))
		}
		return out
	}
	return cfg
}

func TestGameThatDiesNeverPasses(t *testing.T) {
	slowPackages := ending(sec, sim.Layer{Exit: sim.NativeCrash})
	slowPackages.Delay = func(args []string) time.Duration {
		if slices.Contains(args, "package") {
			return 1900 * time.Millisecond
		}
		return 0
	}
	lateReason := func() sim.Config {
		cfg, listed := ending(4*sec, sim.Layer{Exit: sim.LowMemory}), 0
		cfg.Tamper = func(_ []string, out []byte) []byte {
			if bytes.Contains(out, []byte(" reason=3")) {
				if listed++; listed == 1 {
					return bytes.Replace(out, []byte(" reason=3"), []byte(" reason=0"), 1)
				}
			}
			return out
		}
		return cfg
	}
	silent, old, child := ending(4*sec, sim.Layer{Exit: sim.NativeCrash}), ending(4*sec,
		sim.Layer{Exit: sim.NativeCrash}), ending(4*sec, sim.Layer{Exit: sim.LowMemory})
	silent.SilentLog, old.Android, child.Process = true, 10, sim.Package+":unity"
	for _, flags := range []string{"", " --frames-only"} {
		for name, c := range map[string]struct {
			phone  sim.Config
			reason sample.ExitReason
			atS    float64
			trace  string
		}{
			"in its first second": {slowPackages, sample.NativeCrash, 1, "SpawnWave"},
			"behind the dialog":   {ending(4*sec, sim.Layer{Exit: sim.Exception, Dialog: true}), sample.Crash, 4, "Shop.open"},
			"an ANR":              {ending(0, sim.Layer{ANRAt: 3 * sec}), sample.ANR, 3, ""},
			"an ANR and its kill": {ending(5*sec, sim.Layer{ANRAt: sec, Exit: 6}), sample.ANR, 1, ""},
			"the memory limiter":  {replacing(ending(4*sec, sim.Layer{Exit: 13}), "exit-info", "=null", "=MemoryLimiter:AnonSwap"), sample.LowMemory, 4, ""},
			"a late reason":       {lateReason(), sample.LowMemory, 4, ""},
			"killed":              {ending(4*sec, sim.Layer{Exit: sim.Signalled, Status: 9}), sample.Killed, 4, ""},
			"exit(1)":             {ending(4*sec, sim.Layer{Exit: sim.OwnExit, Status: 1}), sample.ErrorExit, 4, ""},
			"a silent log":        {silent, sample.NativeCrash, 4, ""},
			"Android 10":          {old, sample.NativeCrash, 4, "SpawnWave"},
			"in a child process":  {child, sample.LowMemory, 4, ""},
		} {
			t.Run(name+flags, func(t *testing.T) {
				t.Chdir(t.TempDir())
				play{phone: c.phone, at: map[time.Duration]func(*sim.Phone){sec / 2: logs("frametop: boss")}}.
					run(t, "--duration 8s --record r.jsonl -o run.json"+flags+rate).
					wants(exitMissed, "crashes<=0", "The game crashed", c.trace)
				s := saved(t)
				if *s.Crashes != 1 || s.Exits[0].Reason != c.reason ||
					(maybe.Value(s.Exits[0].Segment) == "boss") == c.phone.SilentLog || s.OpenFrame != nil {
					t.Fatalf("%+v, open frame %v", s.Exits, s.OpenFrame)
				}
				near(t, "its time", s.Exits[0].AtS, c.atS, 0.05)
				if len(s.Pauses) > 0 && s.Pauses[0].StartS != s.Exits[len(s.Exits)-1].AtS {
					t.Errorf("the crash is at %v, and its silence at %v", s.Exits[0].AtS, s.Pauses[0].StartS)
				}
				offline(t, "report r.jsonl --format html"+rate).wants(exitMissed, c.trace)
			})
		}
	}
}

func TestSoundGamePasses(t *testing.T) {
	event := func(tag, text string) func(*sim.Phone) { return func(p *sim.Phone) { p.Log("events", tag, text) } }
	helper := "ApplicationExitInfo #0: timestamp=2026-03-14 05:50:03.000 pid=77 process=" + sim.Package +
		":ads reason=2 status=9 importance=100\n"
	for name, p := range map[string]play{
		"it quits": {phone: ending(7500*ms, sim.Layer{Exit: sim.OwnExit})},
		"others crash": {phone: replacing(gameThat(nil), "exit-info", "$", strings.NewReplacer("05:50:03", "05:49:40", ":ads reason=2", " reason=5").Replace(helper)), at: map[time.Duration]func(*sim.Phone){
			2 * sec: event("am_crash", "[800,0,"+sim.Package+"hop,0,Native crash,x,unknown,0]"), 3 * sec: event("am_anr",
				"[0,9,org.mail,0,x]"),
			4 * sec: event("am_crash", "[800,10,"+sim.Package+",0,Native crash,in a work profile,unknown,0]"),
		}},
		"a helper kills itself": {phone: replacing(gameThat(nil), "exit-info", "$", helper), at: map[time.Duration]func(*sim.Phone){3 * sec: event("am_proc_died", "[0,77,"+sim.Package+":ads,0,2]")}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			p.run(t, "--duration 8s -o run.json"+noFreeze+",crashes==0").wants(exitDone, "smooth")
		})
	}
}

func TestHangAtTheEndIsAFreeze(t *testing.T) {
	t.Chdir(t.TempDir())
	hung := func() play { return play{phone: ending(6*sec, sim.Layer{})} }
	hung().run(t, "--duration 10s -o run.json"+noFreeze).wants(exitMissed, "No frame for the last 4.0 s", "open_frames<=1", "Needs work")
	offline(t, "report run.json"+noFreeze+",open_frames<=1").wants(exitDone)
	offline(t, "report run.json --require max_ms>=4000,frozen_frames==1").wants(exitDone)
	hung().run(t, "--duration 20s --no-snapshot --require frozen_frames==1,missing_percent<=90").wants(exitDone)
	hung().run(t, "--duration 20s --no-snapshot --require frozen_frames==0,pauses<=1,missing_percent<=90").wants(exitMissed)
	hung().run(t, "--duration 10s --no-snapshot --idle-over 300ms"+noFreeze).wants(exitDone)
	hung().run(t, "--duration 10s --no-snapshot --histograms-only"+noFreeze).wants(exitMissed, "No frame for the last 4.0 s")
}

func TestNoEndPassesAndASoundGameAlwaysDoes(t *testing.T) {
	t.Chdir(t.TempDir())
	r := rand.New(rand.NewPCG(19, 0))
	ends := []sim.Layer{
		{},
		{},
		{Exit: sim.NativeCrash},
		{Exit: sim.Exception, Dialog: true},
		{Exit: sim.LowMemory},
		{Exit: sim.Signalled, Status: 9},
	}
	for range 120 {
		length, hz, delay := time.Duration(4+r.IntN(8))*sec, []float64{60, 90, 120}[r.IntN(3)], time.Duration(r.IntN(250))*time.Millisecond
		at, how := time.Duration(1+r.Int64N(int64(length-2*sec))), ends[r.IntN(len(ends))]
		android, rows, vsyncs := 10+r.IntN(7), []int{127, 63, 0}[r.IntN(3)], 1+r.IntN(3)
		line := fmt.Sprintf("--no-snapshot --duration %v %s --require frozen_frames==0", length,
			[]string{"", "--frames-only", "--histograms-only", "--interval 2s", "--warmup 1s"}[r.IntN(5)])
		for sound, cfg := range map[bool]sim.Config{true: gameThat(nil), false: ending(at, how)} {
			cfg.Hz, cfg.Android, cfg.LatencyRows, cfg.Layers[0].Pace = sim.Steady(hz), android, rows, sim.Every(vsyncs)
			cfg.Delay = func([]string) time.Duration { return delay }
			if got := (play{phone: cfg}).run(t, line); (got.code == exitDone) != sound {
				t.Fatalf("%s, Android %d, %d rows, replies in %v; sound: %v, else %+v at %v:\n%s",
					line, android, rows, delay, sound, how, at, got.stderr)
			}
		}
	}
}

func TestCrashInTheWarmupCounts(t *testing.T) {
	t.Chdir(t.TempDir())
	play{phone: ending(0, sim.Layer{ANRAt: sec})}.run(t, "--warmup 4s --duration 4s --no-snapshot"+rate).wants(exitMissed, "(ANR) at 00:00")
}

func TestLogIsReadAgainWhenLogcatEnds(t *testing.T) {
	t.Chdir(t.TempDir())
	at := map[time.Duration]func(*sim.Phone){
		sec:            logs("frametop: menu"),
		3 * sec:        (*sim.Phone).EndLogcats,
		3*sec + sec/10: logs("frametop: boss"),
		6 * sec:        logs("frametop: credits"),
	}
	play{phone: gameThat(nil), at: at}.run(t, "--duration 9s -o run.json").wants(exitDone)
	wantsSegments(t, saved(t), "start,menu,boss,credits", 0, 1, 3.1, 6)
	play{phone: gameThat(nil), at: at}.run(t, "--duration 9s -o run.json --log-markers=false").wants(exitDone)
	if s := saved(t); len(s.Segments) > 0 || s.Crashes == nil {
		t.Errorf("%v, crashes %v", s.Segments, s.Crashes)
	}
}

func TestUnfinishedRunPassesNoCheck(t *testing.T) {
	t.Chdir(t.TempDir())
	keep := func(*sim.Phone) {
		if err := os.CopyFS(filepath.Join("..", "killed"), os.DirFS(".")); err != nil {
			t.Error(err)
		}
	}
	play{phone: gameThat(nil), at: map[time.Duration]func(*sim.Phone){11*sec + sec/5: keep}, stopAt: 12 * sec}.
		run(t, "-o run.json --record run.jsonl"+rate).wants(exitDone)
	for _, name := range []string{"run.json", "run.jsonl"} {
		offline(t, "report "+name+rate).wants(exitDone)
		offline(t, "report ../killed/"+name+rate).wants(exitMissed, "saved before the run had ended", "unfinished<=0")
	}
}

func TestAPartOfAHungRunHangsOnlyIfItHoldsTheEnd(t *testing.T) {
	t.Chdir(t.TempDir())
	play{phone: ending(6*sec, sim.Layer{})}.run(t, "--duration 8s --record r.jsonl").wants(exitDone)
	offline(t, "report r.jsonl --to 5s"+noFreeze).wants(exitDone)
	offline(t, "report r.jsonl --from 3s"+noFreeze).wants(exitMissed, "counted as frozen")
}

func TestABenchRunThatCrashedSaysWhyItIsShort(t *testing.T) {
	t.Chdir(t.TempDir())
	cfg := launching(func(_ int, game *sim.Layer) { game.Stop, game.Exit = 4*sec, sim.NativeCrash })
	play{phone: cfg}.run(t, benchLine+"--runs 1 --duration 30s").wants(exitNoMeasure, "spoiled")
	offline(t, "report out/DEMO1/run-1.json").wants(exitDone, "stopped early, after the crash")
}

func TestAnOldPhoneTellsAStopByItsLog(t *testing.T) {
	t.Chdir(t.TempDir())
	cfg := ending(4*sec, sim.Layer{Exit: sim.UserStopped})
	cfg.Android = 10
	kill := func(p *sim.Phone) { p.Log("events", "am_kill", "[0,0,"+sim.Package+",0,remove task]") }
	play{phone: cfg, at: map[time.Duration]func(*sim.Phone){4 * sec: kill}}.run(t, "--duration 8s -o run.json").wants(exitDone)
	if exits := saved(t).Exits; len(exits) != 1 || exits[0].Reason != sample.Stopped {
		t.Errorf("%+v", exits)
	}
}

func TestALogThatIsRefusedIsOneWarning(t *testing.T) {
	t.Chdir(t.TempDir())
	cfg := gameThat(nil)
	cfg.NoLog = true
	play{phone: cfg}.run(t, "--duration 9s -o run.json")
	if got := saved(t).Warnings; len(got) != 1 || !strings.HasSuffix(got[0].String(), `"logcat: Permission denied".`) {
		t.Error(got)
	}
}
