package session

import (
	"fmt"
	"testing"

	"frametop/stats/sample"
)

func (s *script) logScene(name string) {
	s.Add(sample.Sample{At: s.at, Events: []sample.Event{{Kind: sample.EventScene, Text: name, Since: s.at}}})
}

func TestASceneThatIsLoggedAgainIsTheSameSegment(t *testing.T) {
	s := newScript(sample.Options{})
	for _, name := range []string{"loading", "loading", "boss", "boss", "loading"} {
		s.logScene(name)
		s.draw(2, game)
	}
	got := ""
	for _, segment := range mustReport(t, s.Session).Segments {
		got += fmt.Sprint(segment.Name, segment.DurationS, " ")
	}
	if got != "loading2 boss2 loading1 " {
		t.Error(got)
	}
}

func TestARunThatUsesUpItsMarkersLeavesItsLastScene(t *testing.T) {
	s := newScript(sample.Options{})
	s.draw(2, game)
	for range sample.MaxMarkers {
		s.logScene("menu")
		s.logScene("loading")
	}
	s.draw(8, game)
	sum := mustReport(t, s.Session)
	last := sum.Segments[len(sum.Segments)-1]
	if len(sum.Segments) != sample.MaxMarkers+1 || last.Name != "unmarked" || last.DurationS != 4 || len(sum.Warnings) != 1 {
		t.Errorf("%d segments, the last %q for %v s; warnings %v", len(sum.Segments), last.Name, last.DurationS, sum.Warnings)
	}
}
