package device_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"frametop/device"
	"frametop/device/link"
	"frametop/device/sim"
)

type happenings = map[time.Duration]func(*sim.Phone, *device.Poller)

func otherTool(flags ...string) func(*sim.Phone, *device.Poller) {
	return func(p *sim.Phone, _ *device.Poller) {
		p.Exec(link.Command{Args: append([]string{"dumpsys", "SurfaceFlinger", "--timestats"}, flags...)})
	}
}

const onePoll = 31

func TestFaultCablePulledOrReboot(t *testing.T) {
	for _, reboot := range []bool{false, true} {
		for _, keep := range []bool{false, true} {
			tr := game(60, sim.Every(1))
			tr.poll.KeepStats = keep
			tr.at = happenings{
				3200 * ms: func(p *sim.Phone, _ *device.Poller) {
					if reboot {
						p.Reboot()
					}
					p.SetUnplugged(true)
				},
				6200 * ms: func(p *sim.Phone, _ *device.Poller) { p.SetUnplugged(false) },
			}
			o := tr.run(t)
			o.counting = o.counting && !keep
			o.wantsSteady(t, 7*onePoll)
			if len(o.Gaps) != 1 || o.Gaps[0].StartS != 3 || o.Gaps[0].DurationS != 3.5 || len(o.troubles) == 0 || len(o.Pauses) > 0 {
				t.Errorf("reboot %v, keep %v: gaps %v, pauses %v, troubles %q", reboot, keep, o.Gaps, o.Pauses, o.troubles)
			}
		}
	}
}

func TestFaultPhoneNeverComesBack(t *testing.T) {
	tr := game(60, sim.Every(1))
	tr.at = happenings{4200 * ms: func(p *sim.Phone, _ *device.Poller) { p.SetUnplugged(true) }}
	o := tr.run(t)
	if o.err != nil || o.Exact.Frames < 164 || len(o.Gaps) != 1 || o.Gaps[0].DurationS != 6 {
		t.Errorf("error %v, %d frames, gaps %v", o.err, o.Exact.Frames, o.Gaps)
	}
}

func TestFaultAnotherToolClearsOrDisables(t *testing.T) {
	for name, c := range map[string]struct {
		do      func(*sim.Phone, *device.Poller)
		warning string
	}{
		"statsd":            {func(p *sim.Phone, _ *device.Poller) { p.StatsdPull() }, "cleared"},
		"clear":             {otherTool("-clear"), "cleared"},
		"disable":           {otherTool("-disable"), "disabled"},
		"disable and clear": {otherTool("-disable", "-clear"), "disabled"},
	} {
		for _, at := range []time.Duration{4010 * ms, 4250 * ms, 4490 * ms} {
			t.Run(fmt.Sprint(name, " at ", at), func(t *testing.T) {
				tr := game(60, sim.Every(1))
				tr.at = happenings{at: c.do}
				o := tr.run(t)
				o.wantsSteady(t, onePoll)
				o.wantsWarning(t, c.warning)
				if o.Exact.Frames != o.frames() {
					t.Errorf("the timestamps should lose nothing: %d of %d", o.Exact.Frames, o.frames())
				}
			})
		}
	}
}

func TestFaultPoolFills(t *testing.T) {
	tr := game(60, sim.Every(1))
	for i := range 205 {
		start := 2*sec + time.Duration(i)*5*ms
		tr.phone.Layers = append(tr.phone.Layers, sim.Layer{Name: fmt.Sprint("Toast#", i), Start: start, Stop: start + 40*ms, Pace: sim.Every(1)})
	}
	tr.phone.Layers = append(tr.phone.Layers, sim.Layer{Name: "Latecomer#1", Start: 5 * sec, Pace: sim.Every(2)})
	hasLatecomer := func(o outcome) bool { return strings.Contains(fmt.Sprint(o.allLayers), "Latecomer") }

	o := tr.run(t)
	o.wantsSteady(t, 1)
	o.wantsWarning(t, "was cleared")
	if !hasLatecomer(o) || o.count("-clear") != 2 {
		t.Errorf("%d clears; the layer after them was seen: %v", o.count("-clear"), hasLatecomer(o))
	}

	tr.poll.KeepStats = true
	o = tr.run(t)
	if o.count("-clear") > 0 || hasLatecomer(o) {
		t.Errorf("%d clears with --keep-stats", o.count("-clear"))
	}
	o.wantsWarning(t, "is full")
}

func TestFaultDumpsysHangs(t *testing.T) {
	hang := func(hung bool) func(*sim.Phone, *device.Poller) {
		return func(p *sim.Phone, _ *device.Poller) { p.SetHung(hung) }
	}
	tr := game(60, sim.Every(1))
	tr.at = happenings{3200 * ms: hang(true), 5 * sec: hang(false)}
	o := tr.run(t)
	o.wantsSteady(t, 2*60)
	if len(o.Gaps) != 1 {
		t.Errorf("gaps: %v", o.Gaps)
	}

	for _, from := range []time.Duration{ms, 3200 * ms, 9900 * ms} {
		tr.at, tr.stopAt = happenings{from: hang(true)}, 0
		if o := tr.run(t); o.took > 11500*ms || o.counting {
			t.Errorf("hung from %v: a 10 s run took %v", from, o.took)
		}
		tr.stopAt = from + 400*ms
		if o := tr.run(t); o.took > tr.stopAt+1500*ms || o.counting {
			t.Errorf("hung from %v: q at %v ended the run at %v", from, tr.stopAt, o.took)
		}
	}
}

func TestFaultBadReplies(t *testing.T) {
	for name, spoil := range map[string]func(*rand.Rand, []byte) []byte{
		"cut anywhere": func(r *rand.Rand, out []byte) []byte { return out[:r.IntN(len(out))] },
		"cut at a line": func(r *rand.Rand, out []byte) []byte {
			return out[:1+bytes.LastIndexByte(out[:r.IntN(len(out))], '\n')]
		},
		"no service": func(*rand.Rand, []byte) []byte { return []byte("Can't find service: SurfaceFlinger\n") },
		"timeout": func(_ *rand.Rand, out []byte) []byte {
			return append(out[:len(out)/2], "\n*** SERVICE 'SurfaceFlinger' DUMP TIMEOUT (2000ms) EXPIRED ***\n"...)
		},
		"nonsense": func(*rand.Rand, []byte) []byte { return []byte("hello\n") },
		"nothing":  func(*rand.Rand, []byte) []byte { return nil },
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(25) {
				r, replies := rand.New(rand.NewPCG(seed, 0)), 0
				tr := game(60, sim.Every(1))
				tr.phone.Tamper = func(args []string, out []byte) []byte {
					replies++
					if slices.Contains(args, "SurfaceFlinger") && len(out) > 0 && replies > 12 && replies < 36 && replies%5 == 0 {
						return spoil(r, out)
					}
					return out
				}
				tr.run(t).wantsSteady(t, 0)
			}
		})
	}
}

func TestFaultScreenOff(t *testing.T) {
	for _, android := range []int{10, 15} {
		for _, histogramsOnly := range []bool{false, true} {
			tr := game(60, func(n int, _, _ time.Duration, _ *rand.Rand) int {
				if n == 200 {
					return 60 * 20
				}
				return 1
			})
			tr.phone.Android, tr.phone.Layers[0].Stop = android, 29*sec+sec/2
			tr.poll.Duration, tr.poll.HistogramsOnly = 30*sec, histogramsOnly
			o := tr.run(t)
			o.wantsSteady(t, 1)
			if len(o.Pauses) != 1 || fmt.Sprint(o.Diagnosis) != "[incomplete]" {
				t.Fatalf("pauses %v, diagnosis %v", o.Pauses, o.Diagnosis)
			}
			near(t, "pause", o.Pauses[0].DurationS, 20, 0.1)
		}
	}
}

func TestFaultGameRestarts(t *testing.T) {
	for _, again := range []time.Duration{4300 * ms, 7 * sec} {
		tr := game(144, sim.Every(1))
		second := tr.phone.Layers[0]
		second.Name, second.Start, tr.phone.Layers[0].Stop = "9f3ab01 "+strings.Replace(second.Name, "#214", "#290", 1), again, 4200*ms
		tr.phone.Layers = append(tr.phone.Layers, second)
		o := tr.run(t)
		o.wantsSteady(t, 1)
		if len(o.Layer.Surfaces) != 2 || *o.Layer.Name != second.Name {
			t.Errorf("surfaces %q", o.Layer.Surfaces)
		}
	}
}
