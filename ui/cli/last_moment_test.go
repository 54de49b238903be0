package cli

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"frametop/device/sim"
	"frametop/stats/sample"
	"frametop/stats/summary"
)

type happenings = map[time.Duration]func(*sim.Phone)

// slowLink gives each command a round trip, and those that hold a word some more time.
func slowLink(roundTrip time.Duration, word string, more time.Duration) func([]string) time.Duration {
	return func(args []string) time.Duration {
		if slices.Contains(args, word) {
			return roundTrip + more
		}
		return roundTrip
	}
}

// oddPhone is a phone and a way to measure it, drawn at random.
type oddPhone struct {
	android, rows      int
	roundTrip, slowBy  time.Duration
	slowRead, log, how string
}

func pick[T any](r *rand.Rand, among ...T) T { return among[r.IntN(len(among))] }

func newOddPhone(r *rand.Rand) oddPhone {
	return oddPhone{
		android:   9 + r.IntN(8),
		rows:      pick(r, 127, 63, 0),
		roundTrip: pick(r, 0, 300*ms, time.Duration(r.IntN(300))*ms),
		slowRead:  pick(r, "", "thermalservice", "exit-info", "battery", "package", "ps"),
		slowBy:    pick(r, 900*ms, 1900*ms, time.Hour),
		log:       pick(r, "works", "works", "silent", "refused"),
		how:       pick(r, "", "", "--frames-only", "--histograms-only", "--log-markers=false", "--interval 2s"),
	}
}

func (o oddPhone) runs(cfg sim.Config) sim.Config {
	cfg.Android = o.android
	cfg.LatencyRows = o.rows
	cfg.Delay = slowLink(o.roundTrip, o.slowRead, o.slowBy)
	cfg.SilentLog = o.log == "silent"
	cfg.NoLog = o.log == "refused"
	return cfg
}

// canTell is false if the phone has no witness at all for that kind of end.
func (o oddPhone) canTell(how sim.Layer) bool {
	hangs := func(read string) bool { return o.slowRead == read && o.slowBy == time.Hour }
	staysAlive := how.Dialog || how.ANRAt != 0
	listsEnds := !hangs("ps") || o.android >= 11
	return o.log == "works" || !staysAlive && listsEnds
}

func TestACrashUpToTheLastMomentPassesNoCheck(t *testing.T) {
	t.Chdir(t.TempDir())
	for seed := range uint64(80) {
		r := rand.New(rand.NewPCG(seed, 28))
		phone := newOddPhone(r)
		length := time.Duration(5+r.IntN(4)) * sec
		at := length - time.Duration(r.Int64N(int64(pick(r, 100*ms, sec, length-3*sec))))
		how := pick(r,
			sim.Layer{Exit: sim.NativeCrash, Dumping: time.Duration(1+r.IntN(2000)) * ms},
			sim.Layer{Exit: sim.Exception},
			sim.Layer{Exit: sim.Exception, Dialog: true},
			sim.Layer{Exit: sim.LowMemory},
			sim.Layer{Exit: sim.Signalled, Status: 9},
			sim.Layer{ANRAt: at},
		)
		broken := ending(at, how)
		broken.Layers[0].Dumping = how.Dumping
		if how.ANRAt != 0 {
			broken.Layers[0].Stop = 0
		}
		line := fmt.Sprintf("--no-snapshot --duration %v %s", length, phone.how) + rate
		if got := (play{phone: phone.runs(gameThat(nil))}).run(t, line); got.code != exitDone {
			t.Errorf("seed %d: a sound game fails on %+v:\n%s", seed, phone, got.stderr)
		}
		got := play{phone: phone.runs(broken)}.run(t, line)
		if phone.canTell(how) && (got.code != exitMissed || !strings.Contains(got.stderr, "crashes<=0  (is 1:")) {
			t.Errorf("seed %d: %+v at %v of %v on %+v:\n%s", seed, how, at, length, phone, got.stderr)
		}
	}
}

func TestAStopEndsTheRunInTimeAndHidesNoCrash(t *testing.T) {
	t.Chdir(t.TempDir())
	for seed := range uint64(25) {
		r := rand.New(rand.NewPCG(seed, 29))
		phone := newOddPhone(r)
		stopAt := 6*sec + time.Duration(r.IntN(1000))*ms
		line := "--no-snapshot " + phone.how + rate
		got := play{phone: phone.runs(gameThat(nil)), stopAt: stopAt}.run(t, line)
		if got.code != exitDone || got.took > stopAt+1750*ms {
			t.Errorf("seed %d: a sound game took %v to stop on %+v:\n%s", seed, got.took-stopAt, phone, got.stderr)
		}

		broken := ending(stopAt-phone.roundTrip-time.Duration(r.IntN(500))*ms, sim.Layer{Exit: sim.NativeCrash})
		broken.Layers[0].Dumping = 2 * sec
		got = play{phone: phone.runs(broken), stopAt: stopAt}.run(t, line)
		if phone.log != "silent" && got.code != exitMissed || got.took > stopAt+1750*ms {
			t.Errorf("seed %d: a crashed game took %v to stop on %+v:\n%s", seed, got.took-stopAt, phone, got.stderr)
		}
	}
}

func TestARunThatWasNotWatchedToItsEndPassesNoCheck(t *testing.T) {
	const why = "a crash may have gone unseen: the phone did not answer at the end of the run"
	for _, flags := range []string{"", " --histograms-only"} {
		t.Chdir(t.TempDir())
		play{phone: gameThat(nil), at: happenings{19200 * ms: plug(false)}}.
			run(t, "--duration 20s -o run.json --record run.jsonl"+flags+rate).
			wants(exitMissed, "FAIL unwatched<=0", why, `--require "unwatched<=1"`)
		if s := saved(t); s.Crashes != nil || s.Unwatched == nil || s.Verdict.Grade != summary.MostlyGood {
			t.Errorf("crashes %v, unwatched %v, grade %s", s.Crashes, s.Unwatched, s.Verdict.Grade)
		}
		for _, file := range []string{"run.json", "run.jsonl"} {
			offline(t, "report "+file+rate).wants(exitMissed, why)
			offline(t, "report "+file+rate+",unwatched<=1").wants(exitDone)
			offline(t, "report "+file+" --require crashes==0,unwatched<=1").wants(exitMissed, "not measured")
		}
	}
}

func TestAPhoneWithNoWitnessPassesOnlyAGameThatDrawsOn(t *testing.T) {
	t.Chdir(t.TempDir())
	mute := func(cfg sim.Config) play {
		cfg.Android = 10
		cfg.NoLog = true
		return play{phone: replacing(cfg, "ps -A", "(?s).+", "ps: not found\n")}
	}
	const line = "--duration 20s --no-snapshot" + rate
	mute(gameThat(nil)).run(t, line).wants(exitDone)
	mute(ending(19500*ms, sim.Layer{Exit: sim.LowMemory})).run(t, line).wants(exitMissed, "unwatched<=0", "neither its log")
}

func TestARebootIsOneCrash(t *testing.T) {
	reboot := func(p *sim.Phone) {
		p.Reboot()
		p.SetUnplugged(true)
	}
	for _, flags := range []string{"", " --frames-only", " --histograms-only"} {
		t.Chdir(t.TempDir())
		play{phone: ending(57200*ms, sim.Layer{}), at: happenings{57200 * ms: reboot, 58 * sec: plug(true)}}.
			run(t, "--duration 60s -o run.json"+flags+rate).wants(exitMissed, "crashes<=0", "The game ended with a reboot of the phone.")
		s := saved(t)
		if len(s.Exits) != 1 || s.Exits[0].Reason != sample.Reboot {
			t.Fatalf("%s: %v", flags, s.Exits)
		}
		near(t, "its time", s.Exits[0].AtS, 57.2, 0.6)

		play{phone: gameThat(nil), at: happenings{57 * sec: plug(false), 58 * sec: plug(true)}}.
			run(t, "--duration 60s --no-snapshot"+flags+rate+",crashes==0").wants(exitDone)
	}
}

func TestAGameThatIsKilledAndComesBackHasCrashed(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, flags := range []string{"", " --frames-only", " --histograms-only"} {
		for exit, code := range map[int]int{sim.LowMemory: exitMissed, 0: exitDone} {
			cfg := ending(4*sec, sim.Layer{Exit: exit})
			again := sim.Layer{Name: strings.Replace(sim.GameLayer, "#214", "#300", 1), Start: 6 * sec, Pace: sim.Every(1)}
			cfg.Layers = append(cfg.Layers, again)
			cfg.Android = 10
			cfg.NoLog = true
			play{phone: cfg}.run(t, "--duration 12s --no-snapshot --require crashes==0"+flags).wants(code)
		}
	}
}

func TestAHelpersEndInTheLastMomentIsNoCrash(t *testing.T) {
	t.Chdir(t.TempDir())
	dies := func(p *sim.Phone) { p.Log("events", "am_proc_died", "[0,77,"+sim.Package+":ads,0,2]") }
	for _, at := range []time.Duration{3 * sec, 7500 * ms, 7990 * ms, 8050 * ms} {
		cfg := gameThat(nil)
		cfg.Android = 10
		play{phone: cfg, at: happenings{at: dies}}.run(t, "--duration 8s --no-snapshot"+rate+",crashes==0").wants(exitDone, "Good")
	}

	// The run's own frames end before the helper does, and only a later one shows that the game lives.
	stalling := sim.Game(func(_ int, at, _ time.Duration, _ *rand.Rand) int {
		if at > 7500*ms && at < 8*sec {
			return 45
		}
		return 1
	})
	stalling.Android = 10
	play{phone: stalling, at: happenings{7800 * ms: dies}}.run(t, "--duration 8s --no-snapshot --require crashes==0").wants(exitDone)
}

func TestTheRestOfTheDurationIsMissingOnceTheGameHasEnded(t *testing.T) {
	t.Chdir(t.TempDir())
	stopped := func(at time.Duration) play { return play{phone: ending(at, sim.Layer{Exit: sim.UserStopped})} }
	for _, flags := range []string{"", " --histograms-only", " --idle-over 300ms"} {
		stopped(5400*ms).run(t, "--duration 10s -o run.json"+flags+rate).wants(exitMissed, "missing_percent<=10", "the game was stopped")
		near(t, "the missing time", *saved(t).MissingPercent, 46, 0.5)
	}
	stopped(9700*ms).run(t, "--duration 10s -o run.json"+rate).wants(exitDone, "Mostly good")
	near(t, "the missing time", *saved(t).MissingPercent, 3, 0.5)

	// Without a duration, nobody asked for the time until the user ends the run.
	open := stopped(5400 * ms)
	open.stopAt = 10 * sec
	open.run(t, "--no-snapshot"+rate).wants(exitDone)
}

func TestAGameLoopThatQuitsOnAnOldPhoneIsNoCrash(t *testing.T) {
	for finishes, code := range map[bool]int{true: exitDone, false: exitMissed} {
		t.Chdir(t.TempDir())
		cfg := launching(func(_ int, game *sim.Layer) {
			game.Stop = 5 * sec
			game.Exit = sim.Signalled
			game.Finishes = finishes
		})
		cfg.Android = 10
		play{phone: cfg}.run(t, benchLine+"--runs 1 --game-loop 1 --duration 20s"+rate).wants(code)
	}
}

func TestALoudLogLosesNoCrashAndNoScene(t *testing.T) {
	flood := func(line func(i int) string) func(*sim.Phone) {
		return func(p *sim.Phone) {
			for i := range 25_000 {
				p.Log("main", "Unity", line(i))
			}
			p.Log("events", "am_anr", "[0,7,"+sim.Package+",0,Input dispatching timed out]")
			p.Log("main", "Unity", "frametop: boss")
		}
	}
	for _, line := range []func(int) string{
		func(i int) string { return fmt.Sprintf("Compiled shader: Sea/Foam%d, pass: P", i) },
		func(int) string { return "frametop: menu" },
	} {
		t.Chdir(t.TempDir())
		play{phone: gameThat(nil), at: happenings{sec: logs("frametop: menu"), 3 * sec: flood(line)}}.
			run(t, "--duration 6s -o run.json"+rate).wants(exitMissed, "(ANR) at 00:03")
		wantsSegments(t, saved(t), "start,menu,boss", 0, 1, 3)
	}
}

func TestAnOlderSummaryWithAnUnexplainedEndIsJudgedAnew(t *testing.T) {
	t.Chdir(t.TempDir())
	play{phone: ending(9700*ms, sim.Layer{Exit: sim.UserStopped})}.run(t, "--duration 10s -o run.json").wants(exitDone, "Mostly good")
	older := strings.NewReplacer(`"reason": "stopped"`, `"reason": "unknown"`, `"unwatched": null,`, "").Replace(textOf(t, "run.json"))
	if err := os.WriteFile("older.json", []byte(older), 0o600); err != nil {
		t.Fatal(err)
	}
	offline(t, "report older.json -o run.json"+rate).wants(exitMissed, "crashes<=0")
	if s := saved(t); s.Verdict.Grade != summary.NeedsWork || fmt.Sprint(s.Diagnosis) != "[crashed]" || s.Unwatched != nil {
		t.Errorf("%+v, %v", s.Verdict, s.Diagnosis)
	}
}

func TestAGameLoopThatIsStoppedHasNotFinished(t *testing.T) {
	for exit, code := range map[int]int{sim.OwnExit: exitDone, sim.UserStopped: exitMissed} {
		t.Chdir(t.TempDir())
		cfg := launching(func(_ int, game *sim.Layer) {
			game.Stop = 5 * sec
			game.Exit = exit
		})
		play{phone: cfg}.run(t, benchLine+"--runs 1 --game-loop 1 --duration 20s"+rate).wants(code)
	}
}

func TestATraceOfAGameThatCrashesAtItsEndPassesNoCheck(t *testing.T) {
	for _, rows := range []int{127, 0} {
		for _, how := range []sim.Layer{{Exit: sim.NativeCrash}, {Exit: sim.LowMemory}} {
			t.Chdir(t.TempDir())
			cfg := ending(10800*ms, how)
			cfg.LatencyRows = rows
			play{phone: cfg}.run(t, "trace --duration 10s"+rate).wants(exitMissed, "crashes<=0")
		}
	}
}
