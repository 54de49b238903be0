package dashboard

import (
	"strings"
	"testing"
	"time"

	"github.com/muesli/termenv"

	"frametop/device/sim"
	"frametop/stats/cause"
	"frametop/stats/sample"
	"frametop/ui/live"
)

func TestHitchesShowTheirFunctionAndFile(t *testing.T) {
	f := play(t, scenario(t, "tour"), 7*time.Second, nil)
	f.alter = func(s *live.State) {
		file := strings.Repeat("far/", 30) + "hitch-01.pftrace"
		s.Summary.Hitches = []cause.Hitch{{
			AtS: 5, Ms: 50, Cause: cause.Busy, Thread: new("UnityMain"), Evidence: strings.Repeat("It ran. ", 60),
			Stack: []string{"Pool::Grow\x1b[2J", "Update"}, Trace: &file,
		}}
	}
	m := open(f, 80, 24, termenv.Ascii)
	press(m, "w")
	wants(t, m, "UnityMain busy in Pool::Grow", "Trace: …", "far/hitch-01.pftrace")
	if strings.Contains(m.View(), "\x1b") {
		t.Error("a function's name has reached the terminal as a command")
	}
}

func TestHeaderShowsTheRingAndWhatItHasKept(t *testing.T) {
	f := play(t, scenario(t, "tour"), 7*time.Second, nil)
	if screen := open(f, 80, 24, termenv.Ascii).View(); strings.Contains(screen, "tracing") {
		t.Errorf("a run without the ring speaks of it:\n%s", screen)
	}
	found := &sample.Traced{Excerpt: &sample.Excerpt{File: "a.pftrace"}, Hitches: []sample.TracedHitch{{End: time.Second}, {End: 2 * time.Second}}}
	for running, want := range map[bool]string{true: "  tracing, 2 kept", false: "not tracing, 2 kept"} {
		f.alter = func(s *live.State) {
			s.Ring = &live.Ring{Running: running}
			s.Timeline.Traces = s.Timeline.Traces.With(found, 0)
		}
		wants(t, open(f, 80, 24, termenv.Ascii), want, sim.Package, "● live")
	}
}

func TestFramesOfASlowStretchAreNotCountedAsKept(t *testing.T) {
	f := play(t, scenario(t, "tour"), 14*time.Second, nil)
	f.alter = func(s *live.State) {
		found := &sample.Traced{Excerpt: &sample.Excerpt{File: "a.pftrace"}}
		hitch := s.Timeline.Columns(7*time.Second, 900*time.Millisecond, 1)[0]
		inStretch := s.Timeline.Columns(9*time.Second, time.Second, 1)[0]
		found.Hitches = []sample.TracedHitch{{End: hitch.At}, {End: inStretch.At}}
		s.Ring = &live.Ring{Running: true}
		s.Timeline.Traces = s.Timeline.Traces.With(found, 0)
	}
	wants(t, open(f, 80, 24, termenv.Ascii), "tracing, 1 kept")
}

func TestTheOpenListGetsATracesFindingsInPlace(t *testing.T) {
	f := play(t, scenario(t, "tour"), 7*time.Second, nil)
	hitches := []cause.Hitch{{AtS: 5, Ms: 90, Cause: cause.Unknown}, {AtS: 3, Ms: 50, Cause: cause.Unknown}}
	f.alter = func(s *live.State) { s.Summary.Hitches = hitches }
	m := open(f, 80, 24, termenv.Ascii)
	press(m, "w")
	m.hitchKey("down")
	traced := cause.Hitch{AtS: 3, Ms: 50, Cause: cause.Busy, Thread: new("UnityMain"), Stack: []string{"Pool::Grow"}, Trace: new("a.pftrace")}
	hitches = []cause.Hitch{{AtS: 6, Ms: 200, Cause: cause.Unknown}, hitches[0], traced}
	m.Update(changedMsg{})
	wants(t, m, "90 ms", "UnityMain busy in Pool::Grow", "Trace: a.pftrace") // only the highlighted row shows its file
}
