package verdict_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"frametop/stats/cause"
	"frametop/stats/frames"
	"frametop/stats/maybe"
	"frametop/stats/render"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/stats/series"
	"frametop/stats/summary"
	"frametop/stats/verdict"
)

const period = time.Second / 60

// evidence is a run as a summary would keep it, and what only its timeline or its readings would add.
type evidence struct {
	*summary.Summary
	mayRest bool
	inOrder *cause.HitchTally
}

// played is a run at 60 Hz, with so many frames of each length in refreshes.
func played(counts map[int]int) evidence {
	var tally frames.Tally
	var length time.Duration
	for refreshes, n := range counts {
		tally.AddExact(period, slices.Repeat([]time.Duration{time.Duration(refreshes) * period}, n)...)
		length += time.Duration(refreshes*n) * period
	}
	figures, _ := tally.Figures(frames.ChooseTarget(0, 0))
	return evidence{Summary: &summary.Summary{Source: sample.FromPhone, Figures: figures, DurationS: new(length.Seconds()), Exits: []summary.Exit{}}}
}

func rendered(stages render.Stages) evidence {
	return evidence{Summary: &summary.Summary{Source: sample.FromGfxinfo, Stages: &stages}}
}

func (e evidence) with(changes ...func(*evidence)) evidence {
	for _, change := range changes {
		change(&e)
	}
	return e
}

func crash(e *evidence) { e.Exits = []summary.Exit{{AtS: 9, Reason: sample.Crash}} }

// leaking has memory rise by 50 MB a minute, for three minutes.
func leaking(e *evidence) {
	e.Overview = &summary.Overview{StepS: 1, FPS: make([]*float64, 180), Series: map[series.Name][]*float64{}}
	for second := range 180 {
		e.Overview.Series[series.RSS] = append(e.Overview.Series[series.RSS], new(500+50*float64(second)/60))
	}
}

func missing(kind summary.MissingKind, percent float64) func(*evidence) {
	return func(e *evidence) {
		e.MissingPercent = &percent
		e.Missing = []summary.Missing{{Interval: summary.Interval{StartS: 2, DurationS: 6}, Kind: kind, Cause: "its cause"}}
	}
}

func stretch(startS, seconds, fps float64, bound cause.Cause, why string) func(*evidence) {
	return func(e *evidence) {
		e.SlowStretches = append(e.SlowStretches, cause.SlowStretch{StartS: startS, DurationS: seconds, AvgFPS: fps, Bound: bound, Evidence: why})
	}
}

// inOrder gives the run a timeline, with a hitch of two refreshes every 0.1 s. Its neighbours are too long for it to be stutter.
func inOrder(n int, why cause.Cause) func(*evidence) {
	return func(e *evidence) {
		e.inOrder = &cause.HitchTally{}
		for i := range n {
			e.inOrder.Add(cause.Hitch{AtS: 1 + float64(i)/10, Ms: 33.3, Cause: why}, cause.Baseline{Pace: period, Usual: 25 * time.Millisecond})
		}
		e.inOrder.Finish()
	}
}

func (e evidence) judge() verdict.Judgement {
	if e.inOrder != nil {
		e.SetExits(e.Exits)
		return verdict.Judge(verdict.Evidence{
			Summary:     e.Summary,
			WithLeftOut: &e.Exact.Metrics,
			Target:      verdict.Target{FPS: 60},
			Hitches:     *e.inOrder,
			InOrder:     true,
		})
	}
	run := result.Saved(*e.Summary)
	run.MayRest = e.mayRest
	judged := run.Whole(result.Everything)
	return verdict.Judgement{Verdict: judged.Summary.Verdict, Diagnosis: judged.Summary.Diagnosis}
}

// told is a verdict's grade, diagnoses and headline, and a line for each episode.
func told(e evidence) string {
	j := e.judge()
	lines := []string{fmt.Sprint(j.Verdict.Grade, " ", j.Diagnosis, " ", j.Verdict.Headline)}
	for _, ep := range j.Verdict.Episodes {
		when := ""
		if ep.StartS != nil {
			when = fmt.Sprintf(" at %.0f s", *ep.StartS)
		}
		lines = append(lines, fmt.Sprintf("%s%s, %.1f s: %s", ep.Kind, when, maybe.Value(ep.LostS), ep.Text))
	}
	return strings.Join(lines, "\n")
}

func TestVerdicts(t *testing.T) {
	steady := func() evidence { return played(map[int]int{1: 3600}) }
	spike := func() evidence { return played(map[int]int{1: 3600, 12: 1}) }
	for name, c := range map[string]struct {
		evidence
		want string
	}{
		"steady": {
			steady(),
			`good [smooth] Good: 60 FPS against 60.`,
		},
		"too short": {
			played(map[int]int{1: 99}),
			`none [] No verdict from 99 frames: it takes 100.`,
		},
		"one spike": {
			spike(),
			`mostly-good [smooth] Mostly good: 60 FPS against 60, with 0.2 of 60 s lost.
hitches, 0.2 s: A hitch of 151 to 201 ms. Cause not known; frametop trace can show what ran.`,
		},
		"one spike, on a screen that may rest": {
			spike().with(func(e *evidence) { e.mayRest = true }),
			`mostly-good [smooth] Mostly good: 60 FPS against 60, with 0.2 of 60 s lost.
hitches, 0.2 s: A hitch of 151 to 201 ms. Cause not known; frametop trace can show what ran.`,
		},
		"a spike that is long enough for a rest": {
			played(map[int]int{1: 7200, 24: 1}).with(func(e *evidence) { e.mayRest = true }),
			`mostly-good [smooth] Mostly good: 60 FPS against 60, with 0.4 s of 2 min lost. It is within Google Play's limit for slow sessions.
hitches, 0.4 s: A hitch of 351 to 401 ms. If this screen draws only when touched, these are rests: pass --idle-over 300ms. Cause not known; frametop trace can show what ran.`,
		},
		"a listed hitch keeps its cause without a timeline": {
			spike().with(func(e *evidence) {
				e.Hitches = []cause.Hitch{{AtS: 7, Ms: 200, Cause: cause.GPU, Evidence: "the GPU took 190 ms"}}
			}),
			`mostly-good [smooth] Mostly good: 60 FPS against 60, with 0.2 of 60 s lost.
hitches at 7 s, 0.2 s: A hitch of 200 ms. The GPU took 190 ms. Lower the resolution, or the cost of shaders and overdraw.`,
		},
		"a crash after sound frames": {
			steady().with(crash),
			`needs-work [crashed] The game crashed.
exit at 9 s, 0.0 s: The game crashed with an exception.`,
		},
		"a little missing": {
			steady().with(missing(summary.MissingGap, 9)),
			`mostly-good [smooth] Mostly good: 60 FPS against 60 while it drew, which was not all the time.`,
		},
		"much missing": {
			steady().with(missing(summary.MissingGap, 11)),
			`none [incomplete] No verdict: too much of the run is missing.
missing at 2 s, 0.0 s: 11% of the run has no frames; for 6.0 s from 00:02, its cause.`,
		},
		"a crash and missing time lead, and a leak follows a freeze": {
			played(map[int]int{1: 3600, 60: 1}).with(leaking, missing(summary.MissingPause, 11), crash),
			`needs-work [incomplete crashed freezes leak] The game crashed.
exit at 9 s, 0.0 s: The game crashed with an exception.
missing at 2 s, 0.0 s: 11% of the run has no frames.
freeze, 1.0 s: A freeze of 951 ms or more. Cause not known; frametop trace can show what ran.
leak at 30 s, 0.0 s: Memory keeps rising, by 50 MB a minute. Look for a leak.`,
		},
		"what costs most comes first": {
			played(map[int]int{1: 3000, 2: 300}).with(leaking, stretch(5, 10, 30, cause.Waiting, "nothing is busy.")),
			`needs-work [locked leak] Needs work: 55 FPS against 60, but it is slow at times, with 5.0 of 60 s lost.
slow at 5 s, 5.0 s: A steady 30 FPS for 10 s. Waiting: nothing is busy. Look for a frame rate cap, pacing, a lock or I/O.
leak at 30 s, 0.0 s: Memory keeps rising, by 50 MB a minute. Look for a leak.`,
		},
		"stretches of one cause are told by the longest": {
			played(map[int]int{1: 3000, 2: 300}).with(stretch(5, 3, 30, cause.GPU, "the short one."), stretch(20, 7, 30, cause.GPU, "the long one.")),
			`needs-work [load-bound] Needs work: 55 FPS against 60, but it is slow at times, with 5.0 of 60 s lost.
slow at 5 s, 5.0 s: 30 FPS for 10 s, in 2 stretches, the longest from 00:20. GPU-bound: the long one. Lower the resolution, or the cost of shaders and overdraw.`,
		},
		"a stretch that loses next to nothing": {
			steady().with(stretch(5, 3, 59, cause.GPU, "hardly")),
			`good [smooth] Good: 60 FPS against 60.`,
		},
		"small hitches of no known cause are uneven frames": {
			played(map[int]int{1: 900, 2: 100}).with(inOrder(100, cause.Unknown)),
			`needs-work [uneven] Needs work: 55 FPS against 60, but its frames are uneven, with 1.7 of 18 s lost.
uneven at 1 s, 1.7 s: Frames keep changing their length: 10% take longer than the one before.`,
		},
		"small hitches of a known cause keep it": {
			played(map[int]int{1: 900, 2: 100}).with(inOrder(100, cause.GPU)),
			`needs-work [uneven] Needs work: 55 FPS against 60, but its frames are uneven, with 1.7 of 18 s lost.
hitches at 1 s, 1.7 s: 100 hitches, the longest of 33 ms. Lower the resolution, or the cost of shaders and overdraw.`,
		},
		"two lengths in no known order": {
			played(map[int]int{1: 600, 2: 500}).with(func(e *evidence) { e.Source = sample.FromTimestats }),
			`needs-work [uneven load-bound] Needs work: 41 FPS against 60, with 8.3 of 27 s lost.
slow, 8.3 s: 41 FPS for 27 s. Cause not known; frametop trace can show what ran.
uneven, 0.0 s: Many frames take 17 ms and many 33; this file does not say in what order.`,
		},
		"a slow dump": {
			played(map[int]int{2: 500}).with(stretch(0, 16.7, 30, cause.GPU, "frames wait for it."), func(e *evidence) { e.Source = sample.FromTimestats }),
			`needs-work [load-bound] Needs work: 30 FPS against 60, with 8.3 of 17 s lost.
slow, 8.3 s: 30 FPS for 17 s. GPU-bound: frames wait for it. Lower the resolution, or the cost of shaders and overdraw.`,
		},
		"deadlines by the totals, which reach further back than the rows": {
			rendered(render.Stages{Frames: 120, OverDeadline: new(0), DeviceTotals: &render.Totals{Rendered: 1000, Janky: new(50)}}),
			`needs-work [stutter] Needs work: 50 of 1000 frames missed their deadline.
hitches, 0.0 s: 50 missed deadlines. Cause not known.`,
		},
		"a few missed deadlines": {
			rendered(render.Stages{Frames: 120, OverDeadline: new(9), Stages: []render.StageFigures{{Name: "draw", BlamedFrames: 4}, {Name: "sync", BlamedFrames: 4}, {Name: "input", BlamedFrames: 1}}}),
			`mostly-good [] Mostly good: 9 of 120 frames missed their deadline.
hitches, 0.0 s: The dump lists 9 missed deadlines; in 4 the longest stage is "draw", and in 4 it is "sync".`,
		},
		"no deadlines": {
			rendered(render.Stages{Frames: 120}),
			`none [] No verdict: the dump gives no deadlines to judge its frames by.`,
		},
	} {
		if got := told(c.evidence); got != c.want {
			t.Errorf("%s:\n%s\nwant:\n%s", name, got, c.want)
		}
	}
}

func TestOnlyARunWithAGoodGradeIsSmooth(t *testing.T) {
	spoiled := played(map[int]int{1: 3600})
	spoiled.Failures = []string{"the command failed"}
	if got := told(spoiled); got != "none [] No verdict: the run is spoiled." {
		t.Error(got)
	}

	tooLowATarget := played(map[int]int{4: 450})
	judged, err := result.Saved(*tooLowATarget.Summary).Summarize(result.View{Target: frames.Target{FPS: 15, Given: true}})
	want := "Needs work: 15 FPS against 15, but Google Play counts frames under 20 FPS as slow."
	if s := judged.Summary; err != nil || s.Verdict.Headline != want || len(s.Diagnosis) > 0 {
		t.Error(s.Verdict.Headline, s.Diagnosis, err)
	}
}

func TestAHangBeforeAnExitIsAFreeze(t *testing.T) {
	for exitS, want := range map[float64]bool{10.5: false, 30: true} {
		e := played(map[int]int{1: 36000})
		e.Pauses = []summary.Interval{{StartS: 10, DurationS: 24}}
		e.Exits = []summary.Exit{{AtS: exitS, Reason: sample.Stopped}}
		if got := told(e); strings.Contains(got, "No frame for 20.0 s") != want || strings.Contains(got, "freezes") != want {
			t.Errorf("with an exit at %g s: %s", exitS, got)
		}
	}
}
