package life

import (
	"slices"
	"testing"
	"time"

	"frametop/stats/sample"
	"frametop/stats/series"
)

// readingsBy returns what the watcher hands over at a time.
func (p *fakePhone) readingsBy(w *Watcher, now time.Duration) []series.Reading {
	var s sample.Sample
	p.now = now
	w.handOver(&s)
	return s.Series
}

func TestFirstValueIsKeptIfItIsTheLowest(t *testing.T) {
	phone := &fakePhone{}
	w := phone.watcher()
	w.takeValues("health=1", 10*time.Millisecond)
	w.takeValues("health=100", 20*time.Millisecond)
	var kept []float64
	for _, r := range phone.readingsBy(w, time.Second) {
		for _, p := range r.Points {
			kept = append(kept, p.Value)
		}
	}
	if want := []float64{1, 100}; !slices.Equal(kept, want) {
		t.Errorf("kept %v, want %v", kept, want)
	}
}

func TestPlaceStillEndsAfterAnANR(t *testing.T) {
	phone := &fakePhone{}
	w := phone.watcher()
	w.takeValues("x=1", 0)
	w.news.Deaths = []sample.Death{{Reason: sample.ANR}}
	phone.readingsBy(w, time.Second)
	got := phone.readingsBy(w, 2*placeLasts)
	if len(got) != 1 || got[0].At != placeLasts || len(got[0].Absent) != 1 {
		t.Errorf("got %+v, want the end of x at %v", got, placeLasts)
	}
}
