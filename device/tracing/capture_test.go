package tracing_test

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"frametop/device/sim"
	"frametop/device/source"
	"frametop/device/tracing"
	"frametop/stats/sample"
)

func hitchEvery50(n int, _, _ time.Duration, _ *rand.Rand) int {
	if n%50 == 0 {
		return 4
	}
	return 1
}

func startCapture(t *testing.T, cfg sim.Config) (*sim.Phone, *tracing.Capture, error) {
	t.Helper()
	clock := &sim.Clock{}
	phone := sim.New(cfg, clock)
	c, err := tracing.Plan{Package: sim.Package, Limit: time.Minute}.Start(t.Context(), phone, clock)
	<-clock.After(5 * time.Second)
	return phone, c, err
}

func TestCaptureOfASurfaceViewGame(t *testing.T) {
	phone, c, err := startCapture(t, sim.Game(hitchEvery50))
	if err != nil {
		t.Fatal(err)
	}
	var trace bytes.Buffer
	if err := c.Finish(t.Context(), &trace); err != nil || phone.TraceLeft() {
		t.Fatalf("error %v; left on the phone: %v", err, phone.TraceLeft())
	}
	run, err := source.Load(bytes.NewReader(trace.Bytes()), sample.Options{Filter: sample.Filter{Package: sim.Package}})
	if err != nil {
		t.Fatal(err)
	}
	o := run.Summary
	if !strings.Contains(fmt.Sprint(o.Warnings), "SurfaceView") {
		t.Errorf("no warning of the SurfaceView in %q", o.Warnings)
	}
	if stacks := o.Causes.JankStacks; o.Exact.JankyFrames != 6 || stacks[0].Stack[0] != "PlayerLoop" || stacks[0].Frames != 6 {
		t.Errorf("%d janky frames, stacks %v", o.Exact.JankyFrames, stacks)
	}
}

func TestAbandonedCaptureLeavesNothing(t *testing.T) {
	phone, c, err := startCapture(t, sim.Game(sim.Every(1)))
	if err != nil {
		t.Fatal(err)
	}
	c.Close()
	if phone.TraceLeft() {
		t.Error("the trace is still running or stored")
	}
}

func TestCaptureFailures(t *testing.T) {
	cfg := sim.Game(sim.Every(1))
	cfg.Android = 11
	if _, _, err := startCapture(t, cfg); err == nil || !strings.Contains(err.Error(), "Android 12") {
		t.Errorf("on Android 11: %v", err)
	}

	cfg.Android, cfg.Tamper = 12, func(args []string, out []byte) []byte {
		if args[0] == "cat" {
			return out[:100]
		}
		return out
	}
	_, c, err := startCapture(t, cfg)
	if err != nil {
		t.Fatal(err)
	}
	if err := c.Finish(t.Context(), io.Discard); err == nil || !strings.Contains(err.Error(), "100 of the trace's") {
		t.Errorf("with a short transfer: %v", err)
	}
	if tracing.CheckPackage(`a" } evil { x: "`) == nil {
		t.Error("a package name may not reach into the configuration")
	}
}
