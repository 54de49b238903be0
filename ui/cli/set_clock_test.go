package cli

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"frametop/device/sim"
	"frametop/stats/sample"
)

var clockJumps = []time.Duration{time.Hour, 25 * sec, -25 * sec, -time.Hour}

func setsClock(by time.Duration) func(*sim.Phone) { return func(p *sim.Phone) { p.SetWallClock(by) } }

// eachJump runs a test for each way in which a phone may set its clock, and each way to watch it.
func eachJump(t *testing.T, test func(t *testing.T, by time.Duration, flags string)) {
	t.Helper()
	for _, by := range clockJumps {
		for _, flags := range []string{"", " --histograms-only"} {
			t.Run(fmt.Sprint(by, flags), func(t *testing.T) {
				t.Chdir(t.TempDir())
				test(t, by, flags)
			})
		}
	}
}

func TestASetClockBringsNoCrashIntoTheRun(t *testing.T) {
	eachJump(t, func(t *testing.T, by time.Duration, flags string) {
		t.Helper()
		cfg := gameThat(nil)
		earlier := sim.Layer{Name: strings.Replace(sim.GameLayer, "#214", "#100", 1), Pace: sim.Every(1), Exit: sim.NativeCrash}
		earlier.Start = -20 * sec
		earlier.Stop = -10 * sec
		cfg.Layers = append([]sim.Layer{earlier}, cfg.Layers...)
		play{phone: cfg, at: happenings{5 * sec: setsClock(by), 20 * sec: (*sim.Phone).EndLogcats}}.
			run(t, "--duration 40s -o run.json --require crashes==0"+flags).wants(exitDone)
	})
}

func TestASetClockHidesNoFault(t *testing.T) {
	eachJump(t, func(t *testing.T, by time.Duration, flags string) {
		t.Helper()
		silentLog := ending(8*sec, sim.Layer{Exit: sim.LowMemory})
		silentLog.SilentLog = true
		for name, c := range map[string]struct {
			phone sim.Config
			want  sample.ExitReason
			atS   float64
		}{
			"an ANR before":     {ending(0, sim.Layer{ANRAt: 2 * sec}), sample.ANR, 2},
			"an ANR after":      {ending(0, sim.Layer{ANRAt: 8 * sec}), sample.ANR, 8},
			"a crash before":    {ending(2*sec, sim.Layer{Exit: sim.NativeCrash}), sample.NativeCrash, 2},
			"behind the dialog": {ending(8*sec, sim.Layer{Exit: sim.Exception, Dialog: true}), sample.Crash, 8},
			"at the very end":   {ending(11900*ms, sim.Layer{Exit: sim.Exception, Dialog: true}), sample.Crash, 11.9},
			"a silent log":      {silentLog, sample.LowMemory, 8},
		} {
			play{phone: c.phone, at: happenings{5 * sec: setsClock(by)}}.run(t, "--duration 12s -o run.json"+flags).wants(exitDone)
			exits := saved(t).Exits
			if len(exits) != 1 || exits[0].Reason != c.want {
				t.Errorf("%s: %+v", name, exits)
				continue
			}
			near(t, name, exits[0].AtS, c.atS, 0.1)
		}
	})
}

func TestScenesKeepTheirTimesAcrossASetClockAndANewLogcat(t *testing.T) {
	for _, by := range clockJumps {
		for _, logcatEnds := range []time.Duration{3 * sec, 6 * sec, 11 * sec, 30 * sec} {
			t.Chdir(t.TempDir())
			play{phone: gameThat(nil), at: happenings{
				sec: logs("frametop: menu"), 2 * sec: logs("frametop: shop"),
				5 * sec: setsClock(by), logcatEnds: (*sim.Phone).EndLogcats,
				9 * sec: logs("frametop: boss"), 15 * sec: logs("frametop: credits"),
			}}.run(t, "--duration 34s -o run.json").wants(exitDone)
			got := ""
			for _, s := range saved(t).Segments[1:] {
				got += fmt.Sprintf("%s %.0f,", s.Name, s.StartS)
			}
			if got != "menu 1,shop 2,boss 9,credits 15," {
				t.Errorf("set by %v, with a new logcat at %v: %s", by, logcatEnds, got)
			}
		}
	}
}
