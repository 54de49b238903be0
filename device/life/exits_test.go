package life

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"frametop/stats/sample"
)

func reasons(text []byte) (out []string) {
	listed, _ := parseExitInfo(text)
	for _, e := range listed {
		out = append(out, fmt.Sprint(e.pid, " ", e.reason))
	}
	return out
}

func TestReasonsOfExits(t *testing.T) {
	for fields, want := range map[string]sample.ExitReason{
		"reason=2 (SIGNALED)\n  status=11":                         sample.NativeCrash,
		"reason=2 (SIGNALED) status=9 importance=100":              sample.Killed,
		"reason=2 (SIGNALED) status=9 importance=400":              sample.Evicted,
		"reason=9 (EXCESSIVE RESOURCE USAGE) importance=100":       sample.Killed,
		"reason=1 (EXIT_SELF) subreason=3 (TOO MANY) status=0":     sample.OwnExit,
		"reason=1 (EXIT_SELF) status=1":                            sample.ErrorExit,
		"reason=13 (OTHER) description=MemoryLimiter:AnonSwap":     sample.LowMemory,
		"reason=10 (USER REQUESTED) description=stop a.b reason=5": sample.Stopped,
		"reason=0 (UNKNOWN)":                                       "",
	} {
		if got := reasons([]byte("ApplicationExitInfo #0:\n  pid=7\n  " + fields)); got[0] != "7 "+string(want) {
			t.Errorf("%q: %q, want %s", fields, got, want)
		}
	}
}

func TestRealExits(t *testing.T) {
	folder := os.Getenv("FRAMETOP_CAPTURES")
	if folder == "" {
		t.Skip("FRAMETOP_CAPTURES is not set")
	}
	for name, want := range map[string]string{"mtk-exit-info.txt": "3120 evicted,2850 exit,6204 evicted,3510 evicted", "exit-info-force-stop.txt": "4321 stopped"} {
		text, err := os.ReadFile(filepath.Join(folder, "load/life", name))
		if got := strings.Join(reasons(text), ","); err != nil || got != want {
			t.Errorf("%s: %v, %s", name, err, got)
		}
	}
}

const crashBuffer = `1.0 700 700 F DEBUG   : *** *** *** ***
1.0 700 700 F DEBUG   : pid: 5, tid: 6, name: x  >>> a.bc <<<
1.1 701 701 F DEBUG   : *** *** *** ***
1.1 701 701 F DEBUG   : pid: 7, tid: 8, name: UnityMain  >>> a.b <<<
1.1 700 700 F DEBUG   :   #00 pc 1 libother.so
1.1 701 701 F DEBUG   :     x0  0000000000000000  x1  0000007fd1a2c4e0
`

func TestBacktraceIsOfTheGameAlone(t *testing.T) {
	got := backtrace([]byte(crashBuffer+strings.Repeat("1.2 701 701 F DEBUG   :   #00 pc 2 libgame.so\n", 99)), "a.b", time.Hour)
	if text := strings.Join(got, "\n"); len(got) != 100 || strings.Count(text, "libgame") != 99 || !strings.Contains(got[0], "UnityMain") {
		t.Error(text)
	}
}

func FuzzWitnesses(f *testing.F) {
	f.Add(crashBuffer + "2.0 800 800 I am_crash: [800,0,a.b,0,Native crash]\nApplicationExitInfo #0: timestamp=2026-01-01 00:00:00.000 pid=7 reason=5")
	f.Fuzz(func(t *testing.T, text string) {
		w := new(fakePhone).watcher()
		listed, _ := parseExitInfo([]byte(text))
		for line := range strings.Lines(text) {
			e, _ := parseEntry(line)
			if ended, isEnd := parseEvent(e); isEnd {
				listed = append(listed, ended)
			}
		}
		for _, e := range listed {
			w.addExit(e)
		}
		if len(w.exits) > len(listed) || len(backtrace([]byte(text), "a.b", time.Hour)) > strings.Count(text, "\n")+1 {
			t.Errorf("%d ends of %d", len(w.exits), len(listed))
		}
	})
}
