package result_test

import (
	"encoding/json"
	"slices"
	"testing"
	"time"

	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/stats/session"
	"frametop/stats/summary"
)

const (
	period = time.Second / 60
	game   = "SurfaceView[org.kite/org.kite.Main](BLAST)#10"
)

// scene is a part of a game at 60 Hz.
type scene struct {
	name   string
	length time.Duration
	// refreshes are the lengths of its frames, which repeat.
	refreshes []int
}

// samplesOf plays scenes one after another, with a sample for each frame.
func samplesOf(scenes ...scene) (out []sample.Sample) {
	out = append(out, sample.Sample{Started: time.Date(2026, 3, 14, 9, 30, 0, 0, time.UTC), Events: []sample.Event{{Kind: sample.EventWatching}}})
	var at time.Duration
	for _, s := range scenes {
		out = append(out, sample.Sample{At: at, Events: []sample.Event{{Kind: sample.EventScene, Text: s.name, Since: at}}})
		end := at + s.length
		for n := 0; at < end-time.Millisecond; n++ {
			length := (time.Duration(s.refreshes[n%len(s.refreshes)]) * period).Round(time.Microsecond)
			frame := sample.Presents{Surface: game, Period: period, Start: at, Intervals: []time.Duration{length}}
			at += length
			out = append(out, sample.Sample{At: at, Presents: []sample.Presents{frame}})
		}
	}
	return out
}

func runOf(t *testing.T, samples []sample.Sample) *result.Run {
	t.Helper()
	s := session.New(sample.Options{Source: sample.FromLatency})
	for _, next := range samples {
		s.Add(next)
	}
	run, err := s.Run()
	if err != nil {
		t.Fatal(err)
	}
	return run
}

// level has a smooth menu, a load that draws a frame a second, a boss at 30 FPS, and the menu again with a hitch every second.
func level(t *testing.T) *result.Run {
	t.Helper()
	return runOf(t, samplesOf(
		scene{"menu", 5 * time.Second, []int{1}},
		scene{"loading", 4 * time.Second, []int{60}},
		scene{"boss", 6 * time.Second, []int{2}},
		scene{"menu", 5 * time.Second, append(slices.Repeat([]int{1}, 56), 4)},
	))
}

func summarize(t *testing.T, run *result.Run, view result.View) summary.Summary {
	t.Helper()
	out, err := run.Summarize(view)
	if err != nil {
		t.Fatal(err)
	}
	return out.Summary
}

func asJSON[T any](t *testing.T, v T) string {
	t.Helper()
	text, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// throughAFile saves a view of a run, and opens it again.
func throughAFile(t *testing.T, run *result.Run, view result.View) *result.Run {
	t.Helper()
	var saved summary.Summary
	if err := json.Unmarshal([]byte(asJSON(t, summarize(t, run, view))), &saved); err != nil {
		t.Fatal(err)
	}
	return result.Open(saved)
}

func isEstimate(s summary.Summary) bool {
	return slices.ContainsFunc(s.Warnings, func(w summary.Warning) bool { return w.Kind == summary.Estimated })
}
