package layer_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"frametop/stats/frames"
	"frametop/stats/layer"
	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/stats/timeline"
)

func wantAbsences(r *run, basis frames.Basis, course layer.Course, want ...string) {
	r.t.Helper()
	var got []string
	for _, a := range r.Absences(basis, course) {
		got = append(got, fmt.Sprintf("%s %.1f to %.1f s: %s", a.Kind, a.From.Seconds(), a.To.Seconds(), a.Cause))
	}
	if !slices.Equal(got, want) {
		r.t.Errorf("absences %q, want %q", got, want)
	}
}

func TestThePollsTimeAFreezeAndTellItFromAPause(t *testing.T) {
	r := newRun(t)
	r.draw(5*time.Second, game)
	r.draw(3 * time.Second)
	r.poll(block(game, buckets{16: 30, 1000: 1}))
	r.draw(10 * time.Second)
	r.poll(block(game, buckets{16: 30, 1000: 1}))

	m := r.figures().Timestats
	equal(t, "frozen frames", m.FrozenFrames, 1)
	equal(t, "longest", m.MaxMs, 3000)
	equal(t, "unbounded frames", *m.UnboundedFrames, 0)
	wantAbsences(r, frames.Timestats, r.course(), "pause 8.5 to 18.5 s: the layer drew nothing")
}

func TestAGameAtOneFrameASecondMissesNoTime(t *testing.T) {
	r := newRun(t)
	for range 10 {
		r.poll()
		r.poll(block(game, buckets{1000: 1}))
	}
	equal(t, "average", r.figures().Timestats.AvgFPS, 1)
	wantAbsences(r, frames.Timestats, r.course())
}

func TestAnExactIntervalOverFiveSecondsIsAPause(t *testing.T) {
	r := newRunWith(t, sample.Options{Source: sample.FromLatency})
	r.stamp(sample.Presents{Intervals: []time.Duration{hz60, 5 * time.Second, 8 * time.Second, hz60}})
	equal(t, "frames", r.figures().Exact.Frames, 3)
	equal(t, "frozen frames", r.figures().Exact.FrozenFrames, 1)
	wantAbsences(r, frames.Exact, r.course(), "pause 5.0 to 13.0 s: the layer drew nothing")
}

func TestMissedTimestampsAreAGap(t *testing.T) {
	r := newRunWith(t, sample.Options{Source: sample.FromLatency})
	second := slices.Repeat([]time.Duration{20 * ms}, 50)
	r.stamp(sample.Presents{Intervals: second})
	r.stamp(sample.Presents{Start: 2 * time.Second, Intervals: second, AfterGap: true})
	wantAbsences(r, frames.Exact, r.course(), "gap 1.0 to 3.0 s: timestamps were missed")
}

func TestTimeThatNoFrameExplainsIsUncounted(t *testing.T) {
	r := newRun(t)
	r.draw(2*time.Second, game)
	r.draw(2 * time.Second)
	r.draw(2*time.Second, game) // A freeze would have come with a frame in the open bucket.
	wantAbsences(r, frames.Timestats, r.course(), "uncounted 2.0 to 4.0 s: the phone did not count the frames")

	marks := r.Marks(r.Absences(frames.Timestats, r.course()), r.course())
	if len(marks) != 1 || marks[0].Kind != timeline.MarkGap {
		t.Errorf("marks %v, want one gap", marks)
	}
}

func TestAnOutageCostsOnlyTheFramesThatWereLost(t *testing.T) {
	for counted, want := range map[int][]string{180: nil, 60: {"gap 2.0 to 4.0 s: unplugged"}} {
		r := newRun(t)
		r.draw(2*time.Second, game)
		r.now.At += 2500 * ms
		r.now.GapEnd = 5 * time.Second
		r.poll(block(game, buckets{16: counted}))
		course := r.course()
		course.Gaps = []timeline.Mark{{From: 2 * time.Second, To: 5 * time.Second, Text: "unplugged"}}
		wantAbsences(r, frames.Timestats, course, want...)
	}
}

func TestTheWaitForTheFirstFrameIsMissingOnlyIfItIsMostOfTheRun(t *testing.T) {
	r := newRun(t)
	r.draw(8 * time.Second)
	r.draw(7*time.Second, game)
	wantAbsences(r, frames.Timestats, r.course(), fmt.Sprint(summary.MissingWait, " 0.0 to 8.0 s: the layer had not begun to draw"))
	r.draw(2*time.Second, game)
	wantAbsences(r, frames.Timestats, r.course())
}

func TestALongWaitBetweenTwoSurfacesIsAPause(t *testing.T) {
	r := newRun(t)
	r.draw(2*time.Second, game)
	r.draw(6 * time.Second)
	r.draw(2*time.Second, recreated)
	wantAbsences(r, frames.Timestats, r.course(), "pause 2.0 to 8.0 s: no frame came between two surfaces")
}

func TestSilenceAtTheEndIsAPauseUnlessTheGameHasFinished(t *testing.T) {
	r := newRun(t)
	r.draw(2*time.Second, game)
	r.draw(4500 * ms)
	wantAbsences(r, frames.Timestats, r.course())

	r.draw(1500 * ms)
	course := r.course()
	wantAbsences(r, frames.Timestats, course, "pause 2.0 to 8.0 s: the layer stopped drawing")
	course.Exits = []summary.Exit{{AtS: 2.5, Reason: sample.NativeCrash}}
	wantAbsences(r, frames.Timestats, course, "pause 2.0 to 8.0 s: the layer stopped drawing: the game had a native crash")
	course.Finished = true
	wantAbsences(r, frames.Timestats, course)
}

func TestOpenFrameIsAHangOfAGameThatLives(t *testing.T) {
	r := newRun(t)
	r.draw(2*time.Second, game)
	r.draw(pollInterval)
	equal(t, "after half a second", r.OpenFrame(r.course()), nil)

	r.draw(2500 * ms)
	open := r.OpenFrame(r.course())
	if open == nil || open.DurationS < 2.95 || open.DurationS > 3 {
		t.Errorf("after 3 s: %+v", open)
	}
	equal(t, "of a finished game", r.OpenFrame(layer.Course{End: r.now.At, Finished: true}), nil)
	for reason, hangs := range map[sample.ExitReason]bool{sample.Crash: false, sample.ANR: true, sample.UnknownExit: false} {
		course := r.course()
		course.Exits = []summary.Exit{{AtS: 2.1, Reason: reason}}
		equal(t, "hangs after "+string(reason), r.OpenFrame(course) != nil, hangs)
	}
}

func TestStoppedByFindsALastFrameShortlyBefore(t *testing.T) {
	r := newRun(t)
	r.draw(2*time.Second, game)
	_, found := r.StoppedBy(2*time.Second, false)
	equal(t, "found while it draws", found, false)

	r.draw(5 * time.Second)
	last, _ := r.StoppedBy(4*time.Second, false)
	equal(t, "last frame", last.Round(ms), 2*time.Second)
	_, found = r.StoppedBy(5*time.Second, false)
	equal(t, "found 3 s later", found, false)
}

func TestARestIsNeitherAFrameNorMissing(t *testing.T) {
	r := newRunWith(t, sample.Options{Source: sample.FromPhone, IdleOver: 300 * ms})
	r.draw(time.Second, game)
	r.poll(block(game, buckets{16: 4, 450: 1}))
	r.draw(8 * time.Second)
	r.poll(block(game, buckets{16: 30, 1000: 1}))
	r.draw(6 * time.Second)

	r.wantFollowed(game, 94)
	equal(t, "rests", r.Rests(frames.Timestats).Count, 2)
	equal(t, "open frame", r.OpenFrame(r.course()), nil)
	wantAbsences(r, frames.Timestats, r.course())
	equal(t, "rests that were not asked for", newRun(t).Rests(frames.Timestats), nil)
}

func TestThePollsCannotTimeFramesOfAboutASecond(t *testing.T) {
	r := newRun(t)
	r.draw(time.Second, game)
	r.draw(time.Second)
	r.poll(block(game, buckets{1000: 1})) // It ended between 1 and 1.5 s after the frame before it.
	equal(t, "longest", r.figures().Timestats.MaxMs, 1000)
	equal(t, "unbounded frames", *r.figures().Timestats.UnboundedFrames, 1)
}

func TestRoundingDoesNotAddUpOverALongRun(t *testing.T) {
	r := newRun(t)
	for range 200 {
		r.poll(block(game, buckets{20: 24})) // These count as 20.5 ms each, and take 20.8 ms.
	}
	r.draw(3 * time.Second)
	r.poll(block(game, buckets{16: 30, 1000: 1}))
	if longest := r.figures().Timestats.MaxMs; longest < 3000 || longest > 3100 {
		t.Errorf("a freeze of 3 s is timed at %v ms", longest)
	}
}

func TestAFreezeIsTimedAcrossAReset(t *testing.T) {
	r := newRun(t)
	r.draw(10*time.Second, game)
	r.reset(false)
	r.draw(3 * time.Second)
	r.poll(block(game, buckets{16: 30, 1000: 1}))
	equal(t, "longest", r.figures().Timestats.MaxMs, 3000)
}

func TestTimeOnAnEarlierLayerIsMissing(t *testing.T) {
	r := newRun(t)
	r.draw(2*time.Second, game)
	r.draw(20*time.Second, video)
	wantAbsences(r, frames.Timestats, r.course(), fmt.Sprint(summary.MissingWait, " 0.0 to 2.0 s: the layer had not begun to draw"))
}

func TestTimestampsMakeUpForUncountedFrames(t *testing.T) {
	r := newRun(t)
	r.draw(2*time.Second, game)
	r.draw(2 * time.Second)
	r.draw(2*time.Second, game)
	r.stamp(sample.Presents{Start: -r.now.At, Intervals: slices.Repeat([]time.Duration{hz60}, 360)})
	wantAbsences(r, frames.Exact, r.course())
	wantAbsences(r, frames.Timestats, r.course(), "uncounted 2.0 to 4.0 s: the phone did not count the frames")
}

func TestTimestampsShowThatAPolledPauseWasAFreeze(t *testing.T) {
	r := newRun(t)
	r.draw(time.Second, game)
	r.draw(5500 * ms)
	r.poll(block(game, buckets{16: 30, 1000: 1}))
	wantAbsences(r, frames.Exact, r.course(), "pause 1.0 to 6.5 s: the layer drew nothing")
	r.stamp(sample.Presents{Start: -r.now.At, Intervals: []time.Duration{1500 * ms, 4900 * ms, 600 * ms}})
	wantAbsences(r, frames.Exact, r.course())
}
