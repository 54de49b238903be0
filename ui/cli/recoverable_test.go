package cli

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"frametop/device/sim"
)

func TestARecoverableCrashCountsOnlyIfTheGameDoesNotDrawOn(t *testing.T) {
	const (
		gamePID     = 5007120
		recoverable = "Native crash,Segmentation fault,unknown,0,1"
		listed      = "ApplicationExitInfo #0: timestamp=2026-03-14 05:50:03.000 pid=%d process=%s reason=5 description=recoverable_crash\n"
	)
	alsoListed := func(cfg sim.Config) sim.Config {
		return replacing(cfg, "exit-info", "$", fmt.Sprintf(listed, gamePID, sim.Package))
	}
	onlyListed := alsoListed(gameThat(nil))
	onlyListed.SilentLog = true
	for name, c := range map[string]struct {
		phone sim.Config
		at    time.Duration
		event string
		want  string
		warns bool
	}{
		"it draws on":        {alsoListed(gameThat(nil)), 3 * sec, recoverable, "", true},
		"a silent log":       {onlyListed, 3 * sec, recoverable, "", true},
		"in the last moment": {gameThat(nil), 9900 * ms, recoverable, "", true},
		"it quits later":     {alsoListed(ending(7*sec, sim.Layer{Exit: sim.OwnExit})), 3 * sec, recoverable, "exit 7,", true},
		"it crashes later":   {alsoListed(ending(7*sec, sim.Layer{Exit: sim.NativeCrash})), 3 * sec, recoverable, "native-crash 7,", true},
		"it hangs later":     {alsoListed(ending(8*sec, sim.Layer{})), 3 * sec, recoverable, "", true},
		"it hangs":           {alsoListed(ending(3*sec, sim.Layer{})), 3 * sec, recoverable, "native-crash 3,", false},
		"it dies":            {alsoListed(ending(3*sec, sim.Layer{Exit: sim.NativeCrash})), 3 * sec, recoverable, "native-crash 3,", false},
		"not recoverable":    {gameThat(nil), 3 * sec, "Native crash,Aborted,unknown,0,0", "native-crash 3,", false},
		"an old line 1":      {gameThat(nil), 3 * sec, "java.lang.Error,no shop,Shop.java,1", "crash 3,", false},
		"that with a comma":  {gameThat(nil), 3 * sec, "java.lang.Error,no shop, no coins,Shop.java,1", "crash 3,", false},
	} {
		for _, flags := range []string{"", " --histograms-only"} {
			t.Run(name+flags, func(t *testing.T) {
				t.Chdir(t.TempDir())
				report := func(p *sim.Phone) {
					p.LogAs(gamePID, "crash", "libc", "Fatal signal 11 (SIGSEGV), code 2 (SEGV_ACCERR)")
					p.Log("events", "am_crash", "[800,0,"+sim.Package+",0,"+c.event+"]")
				}
				play{phone: c.phone, at: happenings{c.at: report}}.run(t, "--duration 10s -o run.json"+flags).wants(exitDone)
				s := saved(t)
				got := ""
				for _, exit := range s.Exits {
					got += fmt.Sprintf("%s %.0f,", exit.Reason, exit.AtS)
				}
				if got != c.want || strings.Contains(fmt.Sprint(s.Warnings), "memory error") != c.warns {
					t.Errorf("exits %q, warnings %q", got, s.Warnings)
				}
			})
		}
	}
}
