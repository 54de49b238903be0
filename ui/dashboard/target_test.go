package dashboard

import (
	"slices"
	"testing"
	"time"

	"github.com/muesli/termenv"
)

// targetFeed notes the targets that the screen sets.
type targetFeed struct {
	*feed
	set []float64
}

func (f *targetFeed) SetTarget(fps float64) { f.set = append(f.set, fps) }

func TestTargetPrompt(t *testing.T) {
	f := &targetFeed{feed: play(t, scenario(t, "smooth"), 3*time.Second, nil)}
	for _, width := range []int{40, 80} {
		f.set = nil
		m := open(f, width, 24, termenv.Ascii)
		press(m, "t")
		wants(t, m, "Target FPS: ", "automatic")
		press(m, "quick enter")
		wants(t, m, "Target FPS: quick", "Not a number")
		for _, text := range []string{"0", "-30", "1001", "NaN", "Inf"} {
			press(m, "esc t "+text+" enter")
			wants(t, m, "Not from 1 to 1000")
		}
		press(m, "esc t 45 esc t 29.97 enter")
		wants(t, m, "The target is 29.97 FPS.")
		press(m, "t enter")
		wants(t, m, "The target is automatic.")
		if !slices.Equal(f.set, []float64{29.97, 0}) {
			t.Errorf("the targets that were set: %v", f.set)
		}
	}
}
