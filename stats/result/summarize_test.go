package result_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"frametop/stats/cause"
	"frametop/stats/frames"
	"frametop/stats/maybe"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/stats/summary"
)

var at30 = frames.Target{FPS: 30, Given: true}

func TestIgnoringEverySceneButOneIsThatScene(t *testing.T) {
	exact := level(t)
	for kind, run := range map[string]*result.Run{"timeline": exact, "saved": throughAFile(t, exact, result.View{})} {
		for scene, others := range map[string][]string{"menu": {"boss", "loading"}, "boss": {"menu", "loading"}, "loading": {"menu", "boss"}} {
			picked := summarize(t, run, result.View{Segment: scene})
			left := summarize(t, run, result.View{Ignore: others})
			if len(left.Segments) != 4 || len(left.Part.Ignored) != 2 {
				t.Errorf("%s, %s: %d segments, and the part %v", kind, scene, len(left.Segments), left.Part)
			}
			left.Part, left.Segments, left.PooledSegments = picked.Part, picked.Segments, picked.PooledSegments
			left.BeforeRun = picked.BeforeRun
			left.Verdict.LeftOut = picked.Verdict.LeftOut
			if got, want := asJSON(t, left), asJSON(t, picked); got != want {
				t.Errorf("%s, %s:\n%s\nwant\n%s", kind, scene, got, want)
			}
		}
	}
}

func TestVerdictIsOfWhatIsNotIgnored(t *testing.T) {
	s := summarize(t, level(t), result.View{Ignore: []string{"loading", "credits"}})
	if want := "Needs work: 48 FPS against 60, with 3.2 of 16 s lost."; s.Verdict.Headline != want || s.Exact.FrozenFrames != 0 {
		t.Errorf("%s, with %d frozen frames", s.Verdict.Headline, s.Exact.FrozenFrames)
	}
	for _, episode := range s.Verdict.Episodes {
		if maybe.Value(episode.Segment) == "loading" {
			t.Errorf("an ignored scene is blamed: %s", episode.Text)
		}
	}
}

func TestIgnoreHoldsWithinAWindow(t *testing.T) {
	s := summarize(t, level(t), result.View{From: time.Second, To: 12 * time.Second, Ignore: []string{"loading"}})
	if got := fmt.Sprintf("%s: %.1f s, %d frames", s.Part, *s.DurationS, s.Exact.Frames); got != `from 1 s to 12 s without "loading": 7.0 s, 330 frames` {
		t.Error(got)
	}
}

func TestCrashInAnIgnoredSceneCounts(t *testing.T) {
	run := level(t)
	run.Exits = []summary.Exit{{AtS: 6, Reason: sample.ANR}}
	if s := summarize(t, run, result.View{Ignore: []string{"loading"}}); *s.Crashes != 1 {
		t.Errorf("%d crashes", *s.Crashes)
	}
	if s := summarize(t, run, result.View{Segment: "boss"}); *s.Crashes != 0 || !strings.Contains(s.Verdict.Headline, "Outside this part") {
		t.Errorf("%d crashes: %s", *s.Crashes, s.Verdict.Headline)
	}
}

// fill gives every part of a value something, so that a field which is dropped shows.
func fill(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem())
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0))
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				fill(value)
			}
		}
	case reflect.String:
		v.SetString("x")
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int:
		v.SetInt(1)
	case reflect.Float64:
		v.SetFloat(1)
	default:
	}
}

func TestSavedSummaryKeepsEveryField(t *testing.T) {
	var full summary.Summary
	fill(reflect.ValueOf(&full).Elem())
	full.Exits[0].Reason = sample.Crash
	if got, want := asJSON(t, summarize(t, result.Saved(full), result.View{})), asJSON(t, full); got != want {
		t.Errorf("%s\nwant\n%s", got, want)
	}
}

func TestLessEvidenceSaysThatItIsLess(t *testing.T) {
	exact := level(t)
	for name, c := range map[string]struct {
		view     result.View
		estimate bool
	}{
		"as saved":             {result.View{}, false},
		"ignoring what is not": {result.View{Ignore: []string{"credits"}}, false},
		"another target":       {result.View{Target: at30}, true},
		"one scene":            {result.View{Segment: "boss"}, true},
		"without a scene":      {result.View{Ignore: []string{"loading"}}, true},
	} {
		saved := throughAFile(t, exact, result.View{})
		if got := isEstimate(summarize(t, saved, c.view)); got != c.estimate {
			t.Errorf("%s: estimate = %v", name, got)
		}
		saved.Reread = func() (*result.Run, error) { return exact, nil }
		if got, want := asJSON(t, summarize(t, saved, c.view)), asJSON(t, summarize(t, exact, c.view)); got != want {
			t.Errorf("%s, with its recording:\n%s\nwant\n%s", name, got, want)
		}
	}
}

func TestRecordingOfAnotherRunIsNotUsed(t *testing.T) {
	saved := throughAFile(t, level(t), result.View{})
	later := level(t)
	later.StartedAt = new(later.StartedAt.Add(time.Hour))
	shorter := runOf(t, samplesOf(scene{"boss", 5 * time.Second, []int{1}}))
	for _, other := range []*result.Run{later, shorter} {
		saved.Reread = func() (*result.Run, error) { return other, nil }
		if s := summarize(t, saved, result.View{Segment: "boss"}); !isEstimate(s) || s.Exact.Frames != 180 {
			t.Errorf("%d frames, %v", s.Exact.Frames, s.Warnings)
		}
	}
}

func TestAnotherTargetLeavesNothingStale(t *testing.T) {
	exact := level(t)
	for kind, run := range map[string]*result.Run{"timeline": exact, "saved": throughAFile(t, exact, result.View{})} {
		s := summarize(t, run, result.View{Target: at30})
		boss := s.Segments[2].Exact
		slowAt30 := slices.ContainsFunc(s.SlowStretches, func(st cause.SlowStretch) bool { return st.AvgFPS > 27 })
		if *s.TargetFPS != 30 || boss.BelowTargetPercent != 0 || slowAt30 || !strings.Contains(s.Verdict.Headline, "against 30") {
			t.Errorf("%s: %v%% of the boss is below target; %v; %s", kind, boss.BelowTargetPercent, s.SlowStretches, s.Verdict.Headline)
		}
	}
}

func TestFramesThatMeetTheTargetLoseNoTime(t *testing.T) {
	run := runOf(t, samplesOf(scene{"play", 10 * time.Second, []int{1, 1, 2}}))
	if s := summarize(t, run, result.View{Target: at30}); s.Verdict.Headline != "Needs work: 45 FPS against 30, but its frames are uneven." {
		t.Error(s.Verdict.Headline)
	}
}

// A figure that Recount does not know of must follow the new pace, so all must be as if the frames had been measured by that pace.
func TestCommonPaceGivesEveryFigureAnew(t *testing.T) {
	fast := summarize(t, runOf(t, samplesOf(scene{"play", 5 * time.Second, []int{1}})), result.View{})
	slow := runOf(t, samplesOf(scene{"play", 10 * time.Second, []int{2}}))
	own := summarize(t, slow, result.View{})
	target := result.CommonTarget(0, []*summary.Summary{&fast, &own})
	paced := summarize(t, slow, result.View{Pace: result.CommonPace(target, []*summary.Summary{&fast, &own})})
	measured := summarize(t, slow, result.View{Target: frames.Target{FPS: 60, Given: true}})

	var got, want map[string]json.RawMessage
	if err := errors.Join(json.Unmarshal([]byte(asJSON(t, paced.Exact)), &got), json.Unmarshal([]byte(asJSON(t, measured.Exact)), &want)); err != nil {
		t.Fatal(err)
	}
	for name := range want {
		a, errA := strconv.ParseFloat(string(got[name]), 64)
		b, errB := strconv.ParseFloat(string(want[name]), 64)
		if isNumber := errA == nil && errB == nil; isNumber && math.Abs(a-b) > b/100 || !isNumber && string(got[name]) != string(want[name]) {
			t.Errorf("%s = %s, want %s", name, got[name], want[name])
		}
	}
	if own.Exact.JankyPercent != 0 || paced.Exact.JankyPercent != 100 || paced.Verdict.Headline != own.Verdict.Headline {
		t.Errorf("janky by its own pace %v, by the common one %v", own.Exact.JankyPercent, paced.Exact.JankyPercent)
	}
}

func TestSummaryWithoutASceneStillHasItsLengthAndItsMissingTime(t *testing.T) {
	run := runOf(t, samplesOf(
		scene{"menu", 5 * time.Second, []int{1}},
		scene{"loading", 8 * time.Second, []int{420, 60}},
		scene{"boss", 5 * time.Second, []int{1}},
	))
	saved := throughAFile(t, run, result.View{Ignore: []string{"loading"}})
	s := summarize(t, saved, result.View{Segment: "loading"})
	if got := fmt.Sprintf("%.0f s, %.0f%% missing", *s.DurationS, *s.MissingPercent); got != "8 s, 88% missing" {
		t.Error(got)
	}
	if again := summarize(t, saved, result.View{Ignore: []string{"loading"}}); isEstimate(again) || *again.MissingPercent != 0 {
		t.Errorf("%v, %v%% missing", again.Warnings, *again.MissingPercent)
	}
}

func TestViewsThatAFileCannotGive(t *testing.T) {
	exact := level(t)
	for want, c := range map[string]struct {
		run  *result.Run
		view result.View
	}{
		`it has "menu", "loading", "boss"`: {exact, result.View{Segment: "bos"}},
		"has no frames":                    {exact, result.View{From: time.Minute}},
		"needs the run's recording":        {throughAFile(t, exact, result.View{}), result.View{From: time.Second}},
		"of one part already":              {throughAFile(t, exact, result.View{Segment: "boss"}), result.View{Segment: "menu"}},
	} {
		if _, err := c.run.Summarize(c.view); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %s", err, want)
		}
	}
}

func TestPartHasItsOwnCaveats(t *testing.T) {
	short := runOf(t, samplesOf(scene{"a", time.Second, []int{1}}, scene{"b", time.Second / 2, []int{1}}))
	s := summarize(t, throughAFile(t, short, result.View{}), result.View{Segment: "b"})
	if got := fmt.Sprint(s.Warnings); !strings.Contains(got, "(30)") || strings.Contains(got, "(90)") {
		t.Error(got)
	}
}
