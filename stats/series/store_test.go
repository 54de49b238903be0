package series

import (
	"cmp"
	"strings"
	"testing"
	"time"
)

const sec = time.Second

func reading(at time.Duration, name Name, v float64) Reading {
	r := Reading{At: at}
	r.Add(name, v)
	return r
}

func TestFiguresAreOverTime(t *testing.T) {
	var s Store
	for i, v := range []float64{30, 30, 36.04, 33} {
		s.Add(reading(time.Duration(i)*5*sec, BatteryC, v), 0)
	}
	track := s.Track(BatteryC)
	if got, want := *track.Figures(0, 20*sec), (Figures{"°C", 32.25, 30, 36, 30, 33}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got, want := *track.Figures(11*sec, 14*sec), (Figures{"°C", 36, 36, 36, 36, 36}); got != want {
		t.Errorf("a part: got %+v, want %+v", got, want)
	}
	if len(track.steps) != 3 {
		t.Errorf("an unchanged value was stored: %v", track.steps)
	}
}

func TestOnlyAFailedOrLateReadingIsBlank(t *testing.T) {
	var s Store
	s.Add(reading(0, SkinC, 30), 0)
	s.Add(reading(5*sec, SkinC, 900), 0)
	s.Add(reading(10*sec, SkinC, 31), 0)
	s.Add(reading(60*sec, SkinC, 32), 0)
	for at, want := range map[time.Duration]float64{4: 30, 6: 0, 12: 31, 30: 0, 61: 32, 90: 0} {
		if got := *cmp.Or(s.Track(SkinC).At(at*sec), new(0.0)); got != want {
			t.Errorf("at %d s: %v, want %v", at, got, want)
		}
	}
	set := s.Figures(6*sec, 9*sec)
	if why := s.Reasons(set, "never"); set[SkinC] != nil || !strings.Contains(why[SkinC], "cannot be true") || why[BatteryC] != "never" {
		t.Errorf("%v, because %q", set, why)
	}
}

func TestCloneAndRestart(t *testing.T) {
	var s Store
	s.Add(reading(0, SkinC, 30), 0)
	before := s.Clone()
	s.Add(reading(5*sec, SkinC, 35), 0)
	after := s.Restarted(6 * sec)
	if a, b := before.Track(SkinC).Figures(0, 9*sec), after.Track(SkinC).Figures(0, 9*sec); a.Max != 30 || b.Min != 35 {
		t.Errorf("the clone has %+v, the restarted store %+v", a, b)
	}
}
