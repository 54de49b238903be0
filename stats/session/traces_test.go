package session

import (
	"strings"
	"testing"
	"time"

	"frametop/stats/cause"
	"frametop/stats/frames"
	"frametop/stats/maybe"
	"frametop/stats/sample"
	"frametop/stats/stack"
)

// withHitches has a frame of 200 ms after each five seconds at 60 FPS. It returns their ends too.
func withHitches(count int) (*Session, []time.Duration) {
	var parts []sample.Presents
	var ends []time.Duration
	for n := range count {
		parts = append(parts, steady(frames.DefaultPeriod, 300), steady(200*time.Millisecond, 1))
		ends = append(ends, time.Duration(n+1)*(300*frames.DefaultPeriod+200*time.Millisecond))
	}
	return sessionInOrder(append(parts, steady(frames.DefaultPeriod, 1800))...), ends
}

func excerptOf(file string, end time.Duration, function string) *sample.Traced {
	place := cause.Place{Stack: []string{function, "Update"}, Lead: function}
	return &sample.Traced{
		Excerpt: &sample.Excerpt{File: file, SavedFrom: end + time.Second, SavedTo: end + 2*time.Second},
		Hitches: []sample.TracedHitch{{
			End:     end,
			Length:  200 * time.Millisecond,
			Finding: cause.Finding{Cause: cause.Busy, Witness: cause.Ran, Thread: "Main", Time: 190 * time.Millisecond, Place: place},
			Stacks:  []stack.Cluster{{Thread: "Main", Lead: function, Stack: place.Stack, Samples: 19, TotalMs: 190}},
		}},
	}
}

func TestExcerptsExplainTheirHitchesHoweverLateTheyCome(t *testing.T) {
	s, ends := withHitches(4)
	s.Snapshot() // which settles the hitches
	s.Add(sample.Sample{Traced: excerptOf("a", ends[0], "Compile")})
	s.Add(sample.Sample{Traced: excerptOf("b", ends[1], "Compile")})
	s.Snapshot()
	third := excerptOf("c", ends[2], "Collect")
	third.Excerpt.Removed = []string{"a"}
	third.Excerpt.SavedTo = ends[3] - 100*time.Millisecond
	s.Add(sample.Sample{Traced: third})

	got := mustReport(t, s)
	var told []string
	for _, h := range got.Hitches {
		told = append(told, maybe.Value(h.Trace)+":"+h.Brief())
	}
	if want := ":Main busy, b:Main busy, c:Main busy, :trace save?"; strings.Join(told, ", ") != want {
		t.Errorf("%q, want %q", told, want)
	}
	if text := got.Verdict.Episodes[0].Text; !strings.HasPrefix(text, "2 hitches in Compile") {
		t.Error(text)
	}
	if stacks := got.Causes.CallStacks; len(stacks) != 2 || stacks[0].Samples != 38 || stacks[1].Lead != "Collect" {
		t.Errorf("%+v", stacks)
	}
	if kept := s.Snapshot().Timeline.Traces.Kept(); kept != 2 {
		t.Errorf("%d are kept", kept)
	}
}
