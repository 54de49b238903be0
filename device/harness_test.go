package device_test

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"frametop/device"
	"frametop/device/link"
	"frametop/device/sim"
	"frametop/stats/frames"
	"frametop/stats/sample"
	"frametop/stats/session"
	"frametop/stats/summary"
)

const (
	sec = time.Second
	ms  = time.Millisecond
)

// trial is a run against the simulated phone, on synctest's clock.
type trial struct {
	phone sim.Config
	poll  device.Config
	// at holds what happens to the phone, and when.
	at     map[time.Duration]func(*sim.Phone, *device.Poller)
	stopAt time.Duration
	each   func(sample.Sample) // sees each sample too
}

type outcome struct {
	summary.Summary
	err       error
	truth     []time.Duration // the game's presentations within the run
	commands  []string
	took      time.Duration
	counting  bool
	troubles  []string
	allLayers []summary.LayerInfo
}

type sink struct {
	*session.Session
	troubles *[]string
	each     func(sample.Sample)
}

func (s sink) Add(sample sample.Sample) {
	s.Session.Add(sample)
	if s.each != nil {
		s.each(sample)
	}
}

func (s sink) Settled(status device.Status) {
	if status.Trouble != nil {
		*s.troubles = append(*s.troubles, status.Trouble.Error())
	}
}

// game draws from 1.25 s to 9 s of a 10 s run, so that the truth has no edge to argue about.
func game(hz float64, pace sim.Pace) trial {
	cfg := sim.Game(pace)
	cfg.Hz, cfg.Layers = sim.Steady(hz), cfg.Layers[:2]
	cfg.Layers[0].Start, cfg.Layers[0].Stop = 1250*ms, 9*sec
	return trial{phone: cfg, poll: device.Config{Interval: 500 * ms, Duration: 10 * sec}}
}

func (tr trial) run(t *testing.T) (o outcome) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		tamper := tr.phone.Tamper
		tr.phone.Tamper = func(args []string, out []byte) []byte {
			o.commands = append(o.commands, strings.Join(args, " "))
			if tamper != nil {
				return tamper(args, out)
			}
			return out
		}
		tr.phone.Presented = func(layer string, at time.Duration) {
			if strings.Contains(layer, "SurfaceView") && at >= 0 {
				o.truth = append(o.truth, at)
			}
		}
		tr.poll.Clock = link.WallClock{}
		phone, session := sim.New(tr.phone, tr.poll.Clock), session.New(sample.Options{Source: sample.FromSimulator, Warmup: tr.poll.Warmup})
		poller := device.NewPoller(phone, tr.poll, sink{session, &o.troubles, tr.each})
		for at, do := range tr.at {
			defer time.AfterFunc(at, func() { do(phone, poller) }).Stop()
		}
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		if tr.stopAt > 0 {
			time.AfterFunc(tr.stopAt, stop)
		}
		began := time.Now()
		o.err = poller.Run(ctx)
		o.took, o.counting = time.Since(began), phone.Counting()
		run, _ := session.Report() // the tests look at the figures
		o.Summary = run.Summary
		o.allLayers = run.Layers
	})
	return o
}

func (o outcome) frames() int { return len(o.truth) - 1 }

func (o outcome) fps() float64 {
	return float64(o.frames()) / (o.truth[o.frames()] - o.truth[0]).Seconds()
}

func (o outcome) count(part string) (n int) {
	for _, c := range o.commands {
		if strings.Contains(c, part) {
			n++
		}
	}
	return n
}

func (o outcome) wantsWarning(t *testing.T, part string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(o.Warnings), part) {
		t.Errorf("no warning of %q in %q", part, o.Warnings)
	}
}

// wantsSteady checks a steady game: at most lost frames are missing, none is doubled, and none is long.
func (o outcome) wantsSteady(t *testing.T, lost int) {
	t.Helper()
	if o.err != nil || o.Timestats == nil || o.counting {
		t.Fatalf("error %v, figures %v, timestats left on: %v", o.err, o.Timestats, o.counting)
	}
	for _, basis := range []frames.Basis{frames.Timestats, frames.Exact} {
		if m := o.In(basis); m != nil && (m.Frames > o.frames() || m.Frames < o.frames()-lost || m.JankyFrames > 0) {
			t.Errorf("%s: %d frames of %d, %d janky, longest %v ms", basis, m.Frames, o.frames(), m.JankyFrames, m.MaxMs)
		}
	}
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %v, want %v ± %v", what, got, want, tolerance)
	}
}
