package dashboard

import (
	"strings"
	"testing"
	"time"

	"github.com/muesli/termenv"

	"frametop/stats/cause"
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
