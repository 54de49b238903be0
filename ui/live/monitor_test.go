package live

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"frametop/device"
	"frametop/device/link"
	"frametop/device/sim"
	"frametop/stats/sample"
)

const sec = time.Second

// running measures a steady game in the background, on synctest's clock, while test looks on.
func running(t *testing.T, test func(*sim.Phone, *Monitor)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		clock := link.WallClock{}
		phone := sim.New(sim.Game(sim.Every(1)), clock)
		r, err := NewMonitor(phone, device.Config{Interval: sec / 2, Clock: clock}, sample.Options{Source: sample.FromSimulator}, nil)
		if err != nil {
			t.Fatal(err)
		}
		ctx, stop := context.WithCancel(t.Context())
		var wg sync.WaitGroup
		defer wg.Wait()
		defer stop()
		wg.Go(func() { _ = r.Measure(ctx) })
		time.Sleep(4*sec + sec/10)
		test(phone, r)
	})
}

func TestMarkersResetsAndChoicesReachTheSession(t *testing.T) {
	running(t, func(_ *sim.Phone, r *Monitor) {
		r.Send(sample.Event{Kind: sample.EventReset})
		time.Sleep(sec)
		r.Send(sample.Event{Kind: sample.EventMarker})
		time.Sleep(sec)
		if s := r.State(true); len(s.Summary.Segments) != 2 || *s.Summary.DurationS > 2 || s.Summary.Series == nil {
			t.Errorf("%v s, segments %v", *s.Summary.DurationS, s.Summary.Segments)
		}
		r.Follow("VRI-StatusBar#88")
		if s := r.State(false); !s.Pinned || s.Summary.Exact != nil {
			t.Errorf("it follows %s", *s.Summary.Layer.Name)
		}
	})
}

func TestStalledPhoneShowsNoRateAsCurrent(t *testing.T) {
	running(t, func(phone *sim.Phone, r *Monitor) {
		if s := r.State(false); s.Trouble != nil || s.Recording || s.Layers[0].LiveFPS == 0 {
			t.Fatalf("before the stall: %v", s.Trouble)
		}
		phone.SetHung(true)
		time.Sleep(2 * sec) // before the poller gives up on the reply
		s := r.State(false)
		if !errors.Is(s.Trouble, link.ErrNoAnswer) || s.Layers[0].LiveFPS != 0 {
			t.Errorf("trouble %v", s.Trouble)
		}
		phone.SetHung(false)
		time.Sleep(4 * sec)
		if s := r.State(false); s.Trouble != nil {
			t.Errorf("after the stall: %v", s.Trouble)
		}
	})
}

func TestWarningBecomesANoticeAndWakesTheScreen(t *testing.T) {
	running(t, func(phone *sim.Phone, r *Monitor) {
		<-r.Changed()
		phone.StatsdPull()
		<-r.Changed()
		if s := r.State(false); s.Notices != 1 || !strings.Contains(s.Notice, "cleared") {
			t.Errorf("%d notices: %q", s.Notices, s.Notice)
		}
	})
}

func TestRunWithoutFramesBlamesThePhonesTrouble(t *testing.T) {
	running(t, func(phone *sim.Phone, r *Monitor) {
		phone.SetUnplugged(true)
		r.Send(sample.Event{Kind: sample.EventReset})
		time.Sleep(sec)
		if _, err := r.Report(); err == nil || !strings.Contains(err.Error(), "connection to the phone was lost") {
			t.Error(err)
		}
	})
}
