package life

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestEachExitIsToldOnce(t *testing.T) {
	const (
		stop  = "I am_kill: [0,5,a.b,0,stop a.b due to from pid 9]"
		crash = "I am_crash: [800,0,a.b,0,Native crash,Aborted,unknown,0]"
	)
	died := func(pid, score int) string { return fmt.Sprintf("I am_proc_died: [0,%d,a.b,%d,2]", pid, score) }
	for want, lines := range map[string]map[float64]string{
		"stopped at 500msnative-crash at 2.5s":   {0.5: stop, 2.5: crash, 2.75: died(7, 0)},
		"native-crash at 1snative-crash at 2.5s": {1: crash, 1.25: died(5, 0), 2.5: crash, 2.75: died(7, 0)},
		"native-crash at 1s":                     {1: died(7, 0), 1.25: crash},
		"unknown at 1s":                          {1: died(7, 0), 2: "I am_kill: [0,7,a.b,0,odd]"},
		"evicted at 1s":                          {1: "I am_kill: [0,7,a.b,905,empty #17]", 1.25: died(7, 905)},
		"exit at 2s":                             {1: "I am_finish_activity: [0,51,4,a.b/.Main,app-request]", 2: died(7, 0)},
		"":                                       {1: "I am_proc_died: [0,8,a.b:push,905,19]"},
	} {
		phone := &fakePhone{now: 2 * time.Second}
		for quarter := range 12 {
			if at := float64(quarter) / 4; lines[at] != "" {
				phone.log = append(phone.log, fmt.Sprintf("%.2f 800 800 %s", 1000+at, lines[at]))
			}
		}
		if got := phone.rounds(t, phone.watcher(), 9, false); got != want {
			t.Errorf("%q, want %q", got, want)
		}
	}
}

func TestASceneKeepsItsTimeWhenThePhoneSetsItsClock(t *testing.T) {
	for _, by := range []time.Duration{time.Hour, -25 * time.Second} {
		phone := &fakePhone{}
		w := phone.watcher()
		phone.rounds(t, w, 9, false)
		phone.setBy = by
		phone.log = []string{epochText(phone.wallClock()) + " 7 7 I Unity: frametop: boss"}
		if got := phone.rounds(t, w, 2, false); got != "boss at 9s;" {
			t.Errorf("set by %v: %q", by, got)
		}
	}
}

func TestANewLogcatRepeatsNoScene(t *testing.T) {
	lines := []string{"1000.10 7 7 I U: frametop: a", "1000.11 7 7 I U: frametop: b", "1000.12 7 7 I U: frametop: a"}
	phone := &fakePhone{log: lines}
	w := phone.watcher()
	got := phone.rounds(t, w, 3, false)
	phone.refuses = true
	got += phone.rounds(t, w, 1, false)
	phone.refuses = false
	phone.log = slices.Concat(lines, []string{"1004.0 7 7 I U: frametop: c"})
	if got += phone.rounds(t, w, 4, false); got != "a at 100ms;b at 110ms;a at 120ms;c at 4s;" {
		t.Error(got)
	}
}

func TestEachCrashGetsItsOwnReport(t *testing.T) {
	report := func(at int, class string) string {
		return fmt.Sprintf("%[1]d.0 7 7 E A: FATAL EXCEPTION: main\n%[1]d.0 7 7 E A: Process: a.b, PID: 7\n%[1]d.0 7 7 E A: %s\n", at, class)
	}
	buffer := []byte(report(1, "FirstError") + report(9, "SecondError"))
	for until, want := range map[time.Duration]string{2 * time.Second: "FirstError", 10 * time.Second: "SecondError"} {
		if got := strings.Join(backtrace(buffer, "a.b", until), "\n"); !strings.HasSuffix(got, want) {
			t.Errorf("until %v: %s", until, got)
		}
	}
}
