package bench

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"frametop/device"
	"frametop/device/link"
	"frametop/device/sim"
	"frametop/stats/compare"
	"frametop/stats/sample"
)

// perform runs a plan on one phone, and checks that it leaves the phone at rest.
func perform(t *testing.T, plan Plan, stopAfter time.Duration) (runs []compare.Entry) {
	t.Helper()
	plan.Dir, plan.Tell, plan.Poll.Interval = t.TempDir(), func(int, Progress) {}, 500*time.Millisecond
	plan.Options = sample.Options{Source: sample.FromSimulator, Filter: sample.Filter{Package: sim.Package}}
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), stopAfter)
		defer cancel()
		phone := sim.New(sim.Game(sim.Every(1)), link.WallClock{})
		b, err := Prepare(ctx, plan, []Phone{{phone, "usb1", link.WallClock{}}})
		if err != nil {
			t.Fatal(err)
		}
		defer b.Close()
		runs, err = b.Run(ctx)
		if err != nil || phone.Playing() || phone.Counting() {
			t.Errorf("%v; the game runs: %v; timestats is on: %v", err, phone.Playing(), phone.Counting())
		}
	})
	return runs
}

// fakeShell takes a command for the time that it lasts, and fails on any other.
func fakeShell(log *[]string) shell {
	return func(ctx context.Context, line string, env []string) error {
		*log = append(*log, line+" "+strings.Join(env[:3], " "))
		length, err := time.ParseDuration(line)
		select {
		case <-time.After(length):
		case <-ctx.Done():
		}
		return errors.Join(err, ctx.Err())
	}
}

func TestARunLastsAsLongAsItsCommand(t *testing.T) {
	for duration, want := range map[time.Duration]float64{0: 7, 3 * time.Second: 3, 9 * time.Second: 9} {
		var log []string
		s := perform(t, Plan{Runs: 1, Exec: "7s", Poll: device.Config{Duration: duration}, shell: fakeShell(&log)}, time.Hour)[0].Summary
		if math.Abs(*s.DurationS-want) > 0.1 || len(s.Failures) > 0 {
			t.Errorf("with a duration of %v it lasted %v s; failures: %q", duration, *s.DurationS, s.Failures)
		}
	}
}

func TestAFailedCommandSpoilsItsRunAlone(t *testing.T) {
	var log []string
	runs := perform(t, Plan{Runs: 2, Exec: "2s", Variants: []Variant{{"a", "1s"}, {"b", "bad"}}, shell: fakeShell(&log)}, time.Hour)
	const phone = " ANDROID_SERIAL=usb1 FRAMETOP_RUN="
	if want := []string{
		"1s" + phone + "1 FRAMETOP_VARIANT=a", "2s" + phone + "1 FRAMETOP_VARIANT=a", "bad" + phone + "1 FRAMETOP_VARIANT=b",
		"bad" + phone + "2 FRAMETOP_VARIANT=b", "1s" + phone + "2 FRAMETOP_VARIANT=a", "2s" + phone + "2 FRAMETOP_VARIANT=a",
	}; !slices.Equal(log, want) {
		t.Errorf("it ran %q", log)
	}
	for i, r := range runs {
		if failed := len(r.Summary.Failures) > 0; failed != (i == 1 || i == 2) {
			t.Errorf("%s: %q", r.Name, r.Summary.Failures)
		}
	}
	if s := perform(t, Plan{Runs: 1, Exec: "bad", shell: fakeShell(&log)}, time.Hour)[0].Summary; len(s.Failures) != 1 ||
		!strings.Contains(s.Failures[0], "--exec") {
		t.Errorf("a failed --exec: %q", s.Failures)
	}
}

func TestASignalEndsTheGameAndItsCommand(t *testing.T) {
	var log []string
	if runs := perform(t, Plan{Runs: 3, Exec: "10s", shell: fakeShell(&log)}, 15*time.Second); len(runs) != 2 ||
		len(runs[1].Summary.Failures) != 1 || len(log) != 2 {
		t.Errorf("%d runs, after %q", len(runs), log)
	}
}

func TestPhonesAreInOrderOfSerial(t *testing.T) {
	var phones []Phone
	for _, names := range [][2]string{{"usb1", "B"}, {"usb2", "A"}} {
		cfg, clock := sim.Game(sim.Every(1)), &sim.Clock{}
		cfg.Serial = names[1]
		phones = append(phones, Phone{sim.New(cfg, clock), names[0], clock})
	}
	b, err := Prepare(t.Context(), Plan{Options: sample.Options{Filter: sample.Filter{Package: sim.Package}}}, phones)
	if err != nil {
		t.Fatal(err)
	}
	defer b.Close()
	if len(b.stations) != 2 || b.stations[0].name != "A" || b.stations[1].number != 1 {
		t.Errorf("%+v", b.stations)
	}
}

func TestTimeoutEndsAHungCommand(t *testing.T) {
	for what, plan := range map[string]Plan{
		"the --exec command":       {Exec: "99h"},
		"the command of variant b": {Variants: []Variant{{"b", "99h"}}},
	} {
		plan.Runs, plan.Timeout, plan.shell = 1, 8*time.Second, fakeShell(new([]string))
		if runs := perform(t, plan, time.Hour); len(runs) != 1 ||
			!strings.Contains(fmt.Sprint(runs[0].Summary.Failures), what+" was ended after the --timeout of 8s") {
			t.Errorf("%s: %+v", what, runs)
		}
	}
}

func TestSecondBenchmarkOnAPhoneIsRefused(t *testing.T) {
	plan := Plan{Locks: filepath.Join(t.TempDir(), "lock"), Options: sample.Options{Filter: sample.Filter{Package: sim.Package}}}
	prepare := func(address string) (*Bench, error) {
		return Prepare(t.Context(), plan, []Phone{{sim.New(sim.Game(sim.Every(1)), &sim.Clock{}), address, &sim.Clock{}}})
	}
	first, err := prepare("usb1")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := prepare("usb1"); err == nil || !strings.Contains(err.Error(), "another frametop bench") {
		t.Errorf("the second: %v", err)
	}
	other, err := prepare("usb2")
	first.Close()
	later, laterErr := prepare("usb1")
	if err := errors.Join(err, laterErr); err != nil {
		t.Fatal(err)
	}
	other.Close()
	later.Close()
}

func TestACommandFindsFrametopsADB(t *testing.T) {
	var log []string
	keepEnv := func(_ context.Context, _ string, env []string) error {
		log = env
		return nil
	}
	perform(t, Plan{Runs: 1, Variants: []Variant{{"a", "install"}}, Poll: device.Config{Duration: time.Second}, ADBFolder: "sdk", shell: keepEnv}, time.Hour)
	if want := "PATH=" + os.Getenv("PATH") + string(filepath.ListSeparator) + "sdk"; !slices.Contains(log, want) {
		t.Errorf("it got %q", log)
	}
}
