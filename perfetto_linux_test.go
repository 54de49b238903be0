package main

import (
	"bytes"
	"context"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"frametop/device/sim"
	"frametop/device/sim/loopback"
	"frametop/stats/cause"
)

// tracingPhone has the real Perfetto. Its game's main thread is busy for a frame of 100 ms about once a second.
type tracingPhone struct {
	*sim.Phone
	rig      *loopback.Rig
	perfetto *loopback.Perfetto
}

// plugInPerfetto takes a function that sees each command after it has run and before its reply, or nil.
func plugInPerfetto(t *testing.T, ran func(args []string)) tracingPhone {
	t.Helper()
	cfg := sim.Game(func(n int, _, _ time.Duration, _ *rand.Rand) int {
		if n%50 == 49 {
			return 6
		}
		return 1
	})
	cfg.Layers[0].Start = 0
	cfg.Layers[0].Cost = func(at, length time.Duration) sim.Work {
		if length > 20*time.Millisecond {
			return sim.MainBusy(at, length)
		}
		return sim.Light(at, length)
	}
	if ran != nil {
		cfg.Tamper = func(args []string, output []byte) []byte {
			ran(args)
			return output
		}
	}
	phone, rig := plugIn(t, cfg)
	return tracingPhone{Phone: phone, rig: rig, perfetto: rig.StartPerfetto()}
}

func (phone tracingPhone) trace(t *testing.T, flags ...string) *process {
	t.Helper()
	args := append([]string{"trace", "-o", "run.json", "--trace-file", "t.pftrace", "--record", "run.jsonl"}, flags...)
	return start(t, false, phone.rig.Env, realProgram, args...)
}

func (phone tracingPhone) awaitCleanUp(t *testing.T) {
	t.Helper()
	eventually(t, "the phone's traps", func() bool { return len(phone.perfetto.Left()) == 0 && !phone.Counting() })
}

// awaitFrames returns once the run has recorded frames with timestamps.
func awaitFrames(t *testing.T, p *process) {
	t.Helper()
	eventually(t, "frames", func() bool {
		data, _ := os.ReadFile(filepath.Join(p.Dir, "run.jsonl"))
		return bytes.Contains(data, []byte(`"frames"`))
	})
}

func TestRealPerfettoNamesTheCauseOfAHitch(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string][]string{
		"file": {"--duration", "3s"},
		"ring": {"--until-over", "90ms", "--stacks", "--package", sim.Package},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			phone := plugInPerfetto(t, nil)
			p := phone.trace(t, flags...)
			p.wantsExit(0)
			if left := phone.perfetto.Left(); len(left) > 0 {
				t.Errorf("left on the phone: %q", left)
			}
			s := p.summary()
			explained := slices.ContainsFunc(s.Hitches, func(h cause.Hitch) bool {
				return strings.Contains(h.Why(), "in Pathfinder.BuildGrid")
			})
			if !explained || s.Display == nil || len(s.Failures) > 0 {
				t.Errorf("no hitch has its cause from the trace:\n%s", p.printed())
			}

			trace := filepath.Join(p.Dir, "t.pftrace")
			start(t, false, nil, realProgram, "report", trace, "--package", sim.Package, "--require", "max_ms>=99").wantsExit(0)
			start(t, false, nil, realProgram, "report", trace, "--package", sim.BackgroundPackage, "--require", "max_ms>=99").wantsExit(3)
		})
	}
}

func TestRealPerfettoKeepsHitchesInARing(t *testing.T) {
	t.Parallel()
	phone := plugInPerfetto(t, nil)
	p := start(t, false, phone.rig.Env, realProgram, "--duration", "5s", "--trace-over", "90ms", "--package", sim.Package, "-o", "run.json")
	p.wantsExit(0)
	phone.awaitCleanUp(t)
	excerpts := map[string]bool{}
	for _, h := range p.summary().Hitches {
		if h.Trace != nil && strings.Contains(h.Why(), "in Pathfinder.BuildGrid") {
			excerpts[*h.Trace] = true
		}
	}
	if len(excerpts) < 2 {
		t.Fatalf("the first ring and the next should each explain a hitch: %v\n%s", excerpts, p.printed())
	}
	for name := range excerpts {
		start(t, false, nil, realProgram, "report", filepath.Join(p.Dir, name), "--require", "max_ms>=99").wantsExit(0)
	}
}

func TestALostTraceLeavesNothingOnThePhone(t *testing.T) {
	t.Parallel()
	for name, lose := range losses {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			phone := plugInPerfetto(t, nil)
			p := phone.trace(t, "--until-over", "5s")
			awaitFrames(t, p)
			if left := phone.perfetto.Left(); len(left) != 2 {
				t.Fatalf("Perfetto should run and have a file: %q", left)
			}
			lose(p, phone.rig)
			phone.awaitCleanUp(t)
			if name == "pulled cable" {
				p.wantsExit(1)
				p.await("the trace was lost")
				p.summary()
			}
		})
	}
}

func TestAnEndWhilePerfettoStartsLeavesNothingRunning(t *testing.T) {
	t.Parallel()
	ends := maps.Clone(losses)
	ends["Ctrl-C"] = func(p *process, _ *loopback.Rig) {
		p.signal(syscall.SIGINT)
		p.wantsExit(1)
		p.await("stopped before")
	}
	for name, end := range ends {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			starting, cancel := context.WithCancel(t.Context())
			defer cancel()
			phone := plugInPerfetto(t, func(args []string) {
				if args[0] == "perfetto" {
					<-starting.Done()
				}
			})
			p := phone.trace(t, "--until-over", "5s")
			eventually(t, "Perfetto and its file", func() bool { return len(phone.perfetto.Left()) == 2 })
			end(p, phone.rig)
			cancel()
			phone.awaitCleanUp(t)
		})
	}
}

func TestARealTracedThatDies(t *testing.T) {
	t.Parallel()
	for _, flag := range []string{"--duration=10m", "--until-over=5s"} {
		t.Run(flag, func(t *testing.T) {
			t.Parallel()
			phone := plugInPerfetto(t, nil)
			p := phone.trace(t, flag)
			awaitFrames(t, p)
			phone.perfetto.KillTraced()
			p.wantsExit(1)
			if s := p.summary(); len(s.Failures) != 1 || !strings.Contains(s.Failures[0], "traced, died") || s.Exact == nil {
				t.Errorf("failures %q:\n%s", s.Failures, p.printed())
			}
			phone.awaitCleanUp(t)
		})
	}
}

func TestARealTracedThatIsOff(t *testing.T) {
	t.Parallel()
	phone := plugInPerfetto(t, nil)
	phone.perfetto.KillTraced()
	p := phone.trace(t)
	p.wantsExit(1)
	p.await("persist.traced.enable")
	phone.awaitCleanUp(t)
}
