package dashboard

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/muesli/termenv"

	"frametop/stats/series"
)

func TestEveryValueHasALaneOnSomePage(t *testing.T) {
	cfg := scenario(t, "smooth")
	cfg.Values = func(at time.Duration) string {
		sign := 1 - 2*int(at/(2*time.Second)%2)
		line := fmt.Sprintf("depth=%d tiny=%de-6 huge=-123456789012345 zero=0 a_very_long_name_that_differs_at_its_end=1", -20+10*sign, 2+sign)
		for i := 6; i <= series.MostValues; i++ {
			line += fmt.Sprintf(" v%d=%d", i, 1000+i)
		}
		return line
	}
	m := open(playScenes(t, cfg, 7500*time.Millisecond), 80, 24, termenv.Ascii)
	press(m, "6")
	wants(t, m, "g values", "memory")
	press(m, "g")
	wants(t, m, "values 1-6 of 32", " -30 ", " 0.000001", " -1.2e+14", "a_very_long_…s_at_its_end")
	for line := range strings.Lines(m.View()) {
		varies := strings.Contains(line, "│ depth") || strings.Contains(line, "│ tiny")
		if varies && !strings.ContainsAny(line, "▅▆▇█") {
			t.Errorf("the lane is flat: %s", line)
		}
	}
	press(m, "g g g g g")
	wants(t, m, "values 31-32 of 32", "v32", "1032")
	press(m, "g")
	wants(t, m, "memory")
}

func TestTheKeyForValuesSaysWhenThereAreNone(t *testing.T) {
	m := open(play(t, scenario(t, "smooth"), 2*time.Second, nil), 80, 24, termenv.Ascii)
	press(m, "g")
	wants(t, m, "The game has logged no values")
}
