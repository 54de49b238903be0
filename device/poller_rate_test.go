package device_test

import (
	"bytes"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"frametop/device"
	"frametop/device/sim"
	"frametop/stats/sample"
)

// mishap changes a steady game at a time.
type mishap func(tr *trial, at time.Duration)

func thenScene(next sim.Scene) mishap {
	return func(tr *trial, at time.Duration) {
		next.From = at
		tr.phone.Layers[0].Play(time.Hour, sim.Scene{Name: "level", Pace: sim.Every(1), Cost: sim.Light}, next)
	}
}

func thenAdvert(ad sim.Advert) mishap {
	return func(tr *trial, at time.Duration) {
		ad.At = at
		tr.phone = tr.phone.WithAdvert(ad)
	}
}

// thenSurface adds a surface of the game's layer. The old one draws on for the overlap.
func thenSurface(overlap time.Duration) mishap {
	return func(tr *trial, at time.Duration) {
		next := tr.phone.Layers[0]
		next.Name += "0"
		next.Start = at
		tr.phone.Layers[0].Stop = at + overlap
		tr.phone.Layers = append(tr.phone.Layers, next)
	}
}

func thenHang(tr *trial, at time.Duration) { tr.phone.Layers[0].Stop = at }

func thenNoTimestamps(tr *trial, at time.Duration) {
	var lost atomic.Bool
	tr.at = happenings{
		at:         func(*sim.Phone, *device.Poller) { lost.Store(true) },
		at + 5*sec: func(*sim.Phone, *device.Poller) { lost.Store(false) },
	}
	tr.phone.Tamper = func(args []string, out []byte) []byte {
		if slices.Contains(args, "--latency") && lost.Load() {
			return []byte("16666667\n")
		}
		return out
	}
}

// polled is an outcome with the times of its polls.
type polled struct {
	outcome
	polls []time.Duration
}

// runWithMishap measures a game for 20 s that is steady until the mishap.
func runWithMishap(t *testing.T, hz float64, happen mishap, at time.Duration, relax bool) (p polled) {
	t.Helper()
	tr := game(hz, sim.Every(1))
	tr.phone.Layers[0].Stop = 0
	tr.poll = device.Config{Interval: 500 * ms, Duration: 20 * sec, LogMarkers: true, Relax: relax}
	tr.each = func(s sample.Sample) {
		if s.Poll != nil {
			p.polls = append(p.polls, s.At)
		}
	}
	happen(&tr, at)
	p.outcome = tr.run(t)
	return p
}

func (p *polled) pollsBetween(from, to time.Duration) (n int) {
	for _, at := range p.polls {
		if at >= from && at < to {
			n++
		}
	}
	return n
}

// findings are what the rate of polls must not change.
func (o outcome) findings() string {
	text := fmt.Sprintln(*o.Layer.Name, o.Timestats.Frames, o.Verdict.Grade, o.Diagnosis, o.bounds(), len(o.Warnings))
	for _, m := range o.Missing {
		text += fmt.Sprintln(m.Kind, m.Interval)
	}
	for _, s := range o.Segments {
		text += fmt.Sprintln(s.Name, s.StartS)
	}
	for _, h := range o.Hitches {
		text += fmt.Sprintln(h.Cause, h.Thread)
	}
	for _, e := range o.Exits {
		text += fmt.Sprintln(e.Reason)
	}
	return text
}

func TestRarerPollsLoseNothing(t *testing.T) {
	const withheld = "no timestamps for a while"
	mishaps := map[string]mishap{
		"a spike on the GPU":          thenScene(sim.Scene{Pace: sim.Every(1), Cost: sim.GPUBusy, Spike: 18}),
		"a GPU-bound scene":           thenScene(sim.Scene{Name: "boss", Pace: sim.Every(3), Cost: sim.GPUBusy}),
		"an advert":                   thenAdvert(sim.Advert{Length: 4 * sec}),
		"a video, then a new surface": thenAdvert(sim.Advert{Length: 4 * sec, Video: true, NewSurface: true}),
		"a new surface":               thenSurface(0),
		"two surfaces for a while":    thenSurface(2500 * ms),
		"a hang":                      thenHang,
		"a crash": func(tr *trial, at time.Duration) {
			tr.phone.Layers[0].Stop = at
			tr.phone.Layers[0].Exit = sim.NativeCrash
		},
		withheld: thenNoTimestamps,
	}
	for name, happen := range mishaps {
		for _, hz := range []float64{60, 120} {
			for _, at := range []time.Duration{10010 * ms, 10910 * ms, 11700 * ms, 11950 * ms} {
				t.Run(fmt.Sprint(name, " at ", at, " and ", hz, " Hz"), func(t *testing.T) {
					usual := runWithMishap(t, hz, happen, at, false)
					relaxed := runWithMishap(t, hz, happen, at, true)
					if n := relaxed.pollsBetween(6*sec, 10*sec); n != int(hz/30) {
						t.Errorf("%d polls in 4 s of steady play", n)
					}
					if n := relaxed.pollsBetween(at+2*sec, at+3*sec); n != 2 {
						t.Errorf("the usual rate is not back: %v", relaxed.polls)
					}
					if got, want := relaxed.findings(), usual.findings(); got != want {
						t.Errorf("got\n%swant\n%s", got, want)
					}
					// When the phone withholds its timestamps, those since the last read go too. Timestats has their frames.
					lost := usual.Exact.Frames - relaxed.Exact.Frames
					if lost != 0 && (name != withheld || lost > onePoll) {
						t.Errorf("%d timestamps, and %d at the usual rate", relaxed.Exact.Frames, usual.Exact.Frames)
					}
				})
			}
		}
	}
}

func TestTroubleBringsTheNextPollForward(t *testing.T) {
	// Neither changes the pace of the second in which it comes.
	for name, happen := range map[string]mishap{
		"a hang":        thenHang,
		"a short spike": thenScene(sim.Scene{Pace: sim.Every(1), Cost: sim.Light, Spike: 7}),
	} {
		run := runWithMishap(t, 60, happen, 10800*ms, true)
		if run.pollsBetween(11*sec, 11100*ms) != 1 {
			t.Errorf("%s: polls at %v", name, run.polls)
		}
	}
}

func TestWhichRunsPollLessOften(t *testing.T) {
	for name, c := range map[string]struct {
		setUp     func(*trial)
		pollsIn8s int
	}{
		"small hitches":         {func(tr *trial) { tr.phone.Layers[0].Pace = hitchEvery(30) }, 4},
		"30 FPS":                {func(tr *trial) { tr.phone.Layers[0].Pace = sim.Every(2) }, 4},
		"a short ring":          {func(tr *trial) { tr.phone.LatencyRows = 63 }, 8},
		"144 Hz":                {func(tr *trial) { tr.phone.Hz = sim.Steady(144) }, 16},
		"another tool's clears": {clearedEvery2s, 16},
		"no timestamps":         {func(tr *trial) { tr.phone.LatencyRows = 0 }, 16},
		"histograms only":       {func(tr *trial) { tr.poll.HistogramsOnly = true }, 16},
		"screenshots":           {func(tr *trial) { tr.poll.Screenshots = time.Minute }, 16},
		"a faster display":      {func(tr *trial) { tr.phone.Hz = fasterAtFirst }, 8},
		"frames that only timestats has": {func(tr *trial) {
			tr.phone.Tamper = dropEveryOtherRow
		}, 16},
	} {
		run := runWithMishap(t, 60, func(tr *trial, _ time.Duration) { c.setUp(tr) }, 0, true)
		if n := run.pollsBetween(10*sec, 18*sec); n != c.pollsIn8s {
			t.Errorf("%s: %d polls, want %d", name, n, c.pollsIn8s)
		}
	}
}

// clearedEvery2s has timestats cleared just after polls, so that hardly a frame is lost.
func clearedEvery2s(tr *trial) {
	tr.at = happenings{}
	for at := 2010 * ms; at < tr.poll.Duration; at += 2 * sec {
		tr.at[at] = otherTool("-clear")
	}
}

func fasterAtFirst(at time.Duration) float64 {
	if at < 3*sec {
		return 120
	}
	return 60
}

// dropEveryOtherRow leaves timestamps that look like those of a steady game at half the rate.
func dropEveryOtherRow(args []string, out []byte) []byte {
	if !slices.Contains(args, "--latency") {
		return out
	}
	var kept []byte
	var period time.Duration
	for line := range bytes.Lines(out) {
		var wanted, shown time.Duration
		if words, _ := fmt.Sscan(string(line), &wanted, &shown); words == 1 {
			period = wanted
		}
		if shown/period%2 == 0 {
			kept = append(kept, line...)
		}
	}
	return kept
}

// With -v it prints the figures of docs/performance.md.
func TestCommandBudgetWithRarerPolls(t *testing.T) {
	for _, c := range []struct {
		hz        float64
		rows      int
		perSecond float64
	}{{60, 127, 3}, {60, 63, 4.2}, {120, 127, 4.2}} {
		tr := costliestPhone(device.Config{Relax: true})
		tr.phone.Hz = sim.Steady(c.hz)
		tr.phone.LatencyRows = c.rows
		o := tr.run(t)
		rate := o.processesPerSecond()
		t.Logf("%g Hz, %d rows: %.2f processes a second, %.2f of them dumps", c.hz, c.rows, rate, float64(o.count("-dump")) / *o.DurationS)
		if rate > c.perSecond {
			t.Errorf("the limit is %g", c.perSecond)
		}
	}
}
