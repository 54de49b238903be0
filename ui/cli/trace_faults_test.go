package cli

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"frametop/device/sim"
	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/maybe"
)

const traceAndCheck = "trace -o run.json --trace-file t.pftrace --require avg_fps>=50 "

func TestATraceWhoseCableIsPulledReportsItsLiveFigures(t *testing.T) {
	for _, c := range []struct {
		flags  string
		at     time.Duration
		frames float64
	}{
		{flags: "--duration 20s", at: 5200 * time.Millisecond, frames: 240},
		{flags: "--until-over 1s", at: 5200 * time.Millisecond, frames: 240},
		{flags: "--duration 5s", at: 5900 * time.Millisecond, frames: 270}, // after the last look at Perfetto
	} {
		t.Chdir(t.TempDir())
		play{phone: gameThat(nil), at: map[time.Duration]func(*sim.Phone){c.at: plug(false)}}.run(t, traceAndCheck+c.flags).
			wants(exitNoMeasure, "frametop: the trace was lost: the connection to the phone was lost", "FAIL failures", "60.00 FPS")
		near(t, c.flags, float64(saved(t).Exact.Frames), c.frames, 3)
		wantsFiles(t, "*.pftrace", 0)
	}
}

func TestATracedThatDies(t *testing.T) {
	for _, c := range []struct {
		flags, words string
		at           time.Duration
		files        int
	}{
		{flags: "--duration 20s", at: 6 * sec, words: "the trace was cut short", files: 1},
		{flags: "--duration 5500ms", at: 6 * sec, words: "the trace was cut short", files: 1}, // after the last look at Perfetto
		{flags: "--duration 20s", at: 2 * sec, words: "the trace was lost", files: 1},         // before it has written a frame
		{flags: "--until-over 1s", at: 6 * sec, words: "the trace was lost"},
	} {
		t.Chdir(t.TempDir())
		var phone *sim.Phone
		kill := func(p *sim.Phone) {
			phone = p
			p.KillTraced()
		}
		cfg := busyIn(map[int]int{120: 6, 290: 6})
		r := play{phone: cfg, at: map[time.Duration]func(*sim.Phone){c.at: kill}}.run(t, traceAndCheck+c.flags).
			wants(exitNoMeasure, "frametop: "+c.words+": perfetto or its service, traced, died", "FAIL failures")
		s := saved(t)
		if len(s.Failures) != 1 || s.Exact.Frames < 100 || r.took > c.at+3*sec || phone.TraceLeft() {
			t.Errorf("%+v: failures %q, %d frames in %v, trace left: %v", c, s.Failures, s.Exact.Frames, r.took, phone.TraceLeft())
		}
		if strings.Contains(r.stdout, "stopped early") {
			t.Errorf("nobody stopped it:\n%s", r.stdout)
		}
		// The second hitch is so near the trace's end that a real one would lack some of its events.
		explained := strings.Count(fmt.Sprint(coll.Map(s.Hitches, cause.Hitch.Why)), "Pathfinder")
		if want := strings.Count(c.words, "cut short"); explained != want {
			t.Errorf("%+v: the trace explains %d hitches, want %d", c, explained, want)
		}
		wantsFiles(t, "*.pftrace", c.files)
	}
}

func TestCtrlCBeforeTheFirstFrameOfATrace(t *testing.T) {
	for _, flags := range []string{"", "--package " + sim.Package, "--stacks", "--until-over 100ms"} {
		for _, stopAt := range []time.Duration{50, 220, 280, 600, 2500} {
			t.Chdir(t.TempDir())
			cfg := gameThat(nil)
			cfg.Layers = cfg.Layers[:1]
			cfg.Layers[0].Start = 10 * sec
			cfg.Delay = func([]string) time.Duration { return 100 * time.Millisecond }
			var phone *sim.Phone
			keep := map[time.Duration]func(*sim.Phone){0: func(p *sim.Phone) { phone = p }}
			r := play{phone: cfg, at: keep, stopAt: stopAt * time.Millisecond}.run(t, traceAndCheck+flags)
			r.wants(exitNoMeasure, "frametop: stopped before the first frame was measured")
			if strings.Contains(r.stderr, "Android 12") || phone.TraceLeft() {
				t.Errorf("%s at %d ms: trace left: %v\n%s", flags, stopAt, phone.TraceLeft(), r.stderr)
			}
		}
	}
}

func TestATraceNeverGivesOneAppsFramesToAnother(t *testing.T) {
	for name, change := range map[string]func(*sim.Config){
		"usual":           func(*sim.Config) {},
		"no timestamps":   func(cfg *sim.Config) { cfg.LatencyRows = 0 },
		"not profileable": func(cfg *sim.Config) { cfg.NotProfileable = true },
		"slices alone":    func(cfg *sim.Config) { cfg.NoSchedEvents = true },
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			cfg := busyIn(map[int]int{200: 6})
			change(&cfg)
			play{phone: cfg}.run(t, traceAndCheck+"--duration 6s").wants(exitDone, "Whole display")
			const report = "report t.pftrace -o run.json --require avg_fps>=50 --package "
			offline(t, report+sim.Package).wants(exitDone, sim.Package)

			for _, other := range []string{"org.other.app", sim.BackgroundPackage} {
				play{phone: cfg}.run(t, "trace --duration 3s --require avg_fps>=50 --package "+other).
					wants(exitNoMeasure, "no layer matches", sim.GameLayer)
				offline(t, report+other).wants(exitMissed, "nothing in the trace shows that these frames are those of", "FAIL failures")
				if s := saved(t); s.Layer.Package != nil || s.Hitches[0].Cause != cause.Unknown {
					t.Errorf("the package is %q, and the hitch %+v", maybe.Value(s.Layer.Package), s.Hitches[0])
				}
			}
		})
	}
}

func TestATraceThatDoesNotShowTheAppLeavesItsLiveFigures(t *testing.T) {
	t.Chdir(t.TempDir())
	cfg := gameThat(nil)
	cfg.LatencyRows = 0
	cfg.NotProfileable = true
	cfg.NoSchedEvents = true
	play{phone: cfg}.run(t, traceAndCheck+"--duration 4s").wants(exitDone, "does not show this app's frames")
	if s := saved(t); s.Exact != nil || s.Timestats.Frames < 230 {
		t.Errorf("exact %+v, timestats %+v", s.Exact, s.Timestats)
	}
}

// withLateFirstReplies makes the first two replies with timestamps arrive 200 ms after the phone wrote them.
func withLateFirstReplies(cfg sim.Config) sim.Config {
	var asked atomic.Int32
	cfg.Delay = func(args []string) time.Duration {
		if slices.Contains(args, sim.GameLayer) && asked.Add(1) <= 2 {
			return 400 * time.Millisecond
		}
		return 0
	}
	return cfg
}

func TestLateFirstRepliesMoveNoHitchInTheTrace(t *testing.T) {
	causes := func(cfg sim.Config) []string {
		t.Chdir(t.TempDir())
		play{phone: cfg}.run(t, "trace --duration 20s -o run.json").wants(exitDone)
		return slices.Sorted(slices.Values(coll.Map(saved(t).Hitches, cause.Hitch.Why)))
	}
	long := map[int]int{200: 6, 300: 7, 500: 24, 700: 8, 1100: 9}
	want := causes(busyIn(long))
	if got := causes(withLateFirstReplies(busyIn(long))); len(want) != len(long) || !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLateFirstRepliesShortenNoExportedFrame(t *testing.T) {
	t.Chdir(t.TempDir())
	cfg := withLateFirstReplies(gameThat(map[int]int{200: 6, 500: 24}))
	play{phone: cfg}.run(t, "--duration 20s --record run.jsonl -o run.json -o live.pftrace").wants(exitDone)
	offline(t, "report run.jsonl -o later.pftrace").wants(exitDone)
	for _, path := range []string{"live.pftrace", "later.pftrace"} {
		tracks := readExport(t, path)
		frames := tracks["Frames"]
		if len(frames.slices) != saved(t).Exact.Frames {
			t.Errorf("%s has %d frames", path, len(frames.slices))
		}
		near(t, path+": the shortest frame", slices.Min(frames.lengths), 16.67, 0.1)
		hitches := tracks["Worst hitches"]
		near(t, path+": the last hitch's end", float64(hitches.at), float64(frames.ends[slices.Index(frames.lengths, frames.longest)]), 1e6)
	}
}

func TestAnExportsCountersStopWithTheGame(t *testing.T) {
	t.Chdir(t.TempDir())
	cfg := ending(4500*time.Millisecond, sim.Layer{Exit: sim.LowMemory})
	play{phone: cfg}.run(t, "--duration 8s -o run.json -o live.pftrace").wants(exitDone)
	offline(t, "report run.json -o saved.pftrace").wants(exitDone)
	for path, titles := range map[string][]string{
		"live.pftrace":  {"Frame rate", "Game's CPU", "Game's memory", "Busiest thread"},
		"saved.pftrace": {"Game's CPU", "Game's memory", "Busiest thread"},
	} {
		tracks := readExport(t, path)
		for _, title := range titles {
			if got := tracks[title]; got.value == 0 || got.last != 0 {
				t.Errorf("%s: %s reaches %v, and ends at %v", path, title, got.value, got.last)
			}
			near(t, path+": the end of "+title, float64(tracks[title].at)/1e9, 4.5, 0.6)
		}
		if tracks["Available memory"].last == 0 {
			t.Errorf("%s: the phone's own readings stop too", path)
		}
	}
}

func TestAnExportMarksAGapAndInventsNoZero(t *testing.T) {
	t.Chdir(t.TempDir())
	unplug := map[time.Duration]func(*sim.Phone){4 * sec: plug(false)}
	play{phone: gameThat(nil), at: unplug}.run(t, "--duration 12s -o run.pftrace").wants(exitDone)
	tracks := readExport(t, "run.pftrace")
	if tracks["Game's memory"].last == 0 || tracks["Frame rate"].last == 0 {
		t.Error("a counter goes to 0, though the game may run on")
	}
	near(t, "the gap", tracks["Gaps"].longest, 8000, 600)
}
