package series

import (
	"testing"
	"time"
)

func TestSurgeIsNeitherGarbageNorAStart(t *testing.T) {
	const absent = -1
	for name, c := range map[string]struct {
		mb   func(second int) int
		want bool
	}{
		"a steep rise":       {func(s int) int { return 800 + 30*max(s-80, 0) }, true},
		"garbage":            {func(s int) int { return 800 + 10*((s+29)%30) }, false},
		"a large game's bit": {func(s int) int { return 4000 + 20*max(s-80, 0) }, false},
		"a start":            {func(s int) int { return max(100*(s-80), absent) }, false},
	} {
		var s Store
		for second := range 91 {
			s.Add(reading(time.Duration(second)*time.Second, RSS, float64(c.mb(second))), 0)
		}
		if got := s.SurgeBefore(90 * time.Second); (got != nil) != c.want {
			t.Errorf("%s: %+v", name, got)
		}
	}
}
