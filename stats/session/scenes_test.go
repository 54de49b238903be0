package session

import (
	"fmt"
	"testing"
	"time"

	"frametop/stats/sample"
)

func TestScenesBeforeTheRun(t *testing.T) {
	const sec = time.Second
	s := New(sample.Options{Source: sample.FromSimulator, Warmup: 10 * sec})
	add := func(at time.Duration, e sample.Event) { s.Add(sample.Sample{At: at, Events: []sample.Event{e}}) }
	logged := func(name string, at time.Duration) sample.Event {
		return sample.Event{Kind: sample.EventScene, Text: name, Since: max(at, 0), Before: max(-at, 0)}
	}
	wants := func(want string) {
		t.Helper()
		if got := fmt.Sprint(s.Snapshot().Summary.BeforeRun); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	add(0, logged("loading", -3*sec))
	add(2*sec, logged("menu", 2*sec))
	add(6*sec, logged("loading", 6*sec))
	add(10*sec, sample.Event{Kind: sample.EventReset})
	add(11*sec, logged("boss", 9*sec)) // it arrives late
	add(15*sec, logged("credits", 15*sec))
	wants("[{loading 8 false} {menu 4 false} {boss 1 false}]")

	add(17*sec, sample.Event{Kind: sample.EventReset})
	wants("[{credits 2 false}]")
}
