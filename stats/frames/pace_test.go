package frames_test

import (
	"testing"
	"time"

	"frametop/stats/frames"
)

func TestChooseTarget(t *testing.T) {
	equal(t, "the user's rate", frames.ChooseTarget(45, 120), frames.Target{FPS: 45, Given: true})
	equal(t, "a usual vote", frames.ChooseTarget(0, 120), frames.Target{FPS: 120})
	equal(t, "a vote near a usual rate", frames.ChooseTarget(0, 59.94), frames.Target{FPS: 59.94})
	equal(t, "an unusual vote", frames.ChooseTarget(0, 43.1), frames.Target{FPS: 60})
	equal(t, "no vote", frames.ChooseTarget(0, 0), frames.Target{FPS: 60})
}

func TestARateFallsShortUnderNineTenthsOfItsTarget(t *testing.T) {
	equal(t, "54 of 60", frames.FallsShort(54, 60), false)
	equal(t, "53.9 of 60", frames.FallsShort(53.9, 60), true)
}

func TestJankyFramesGoByThePace(t *testing.T) {
	type steady struct {
		period, length time.Duration
		frames         int
	}
	at60 := func(frames int, length time.Duration) steady {
		return steady{period: hz60, length: length, frames: frames}
	}
	at120 := func(frames int, length time.Duration) steady {
		return steady{period: hz120, length: length, frames: frames}
	}
	for _, c := range []struct {
		name   string
		target float64
		parts  []steady
		janky  int
	}{
		{name: "steady 30", parts: []steady{at60(200, 2*hz60)}},
		{name: "30 against 60", target: 60, parts: []steady{at60(200, 2*hz60)}, janky: 200},
		{name: "each refresh rate has a pace", parts: []steady{at120(400, hz120), at60(100, hz60)}},
		{name: "drop within 120 Hz", parts: []steady{at120(400, hz120), at120(100, hz60)}, janky: 100},
		{name: "never under a period", target: 120, parts: []steady{at60(200, hz60)}},
		{name: "over a tenth are faster", parts: []steady{at60(11, hz60), at60(89, 2*hz60)}, janky: 89},
		{name: "only a tenth are faster", parts: []steady{at60(10, hz60), at60(90, 2*hz60)}},
		{name: "short frames only catch up", parts: []steady{at60(20, hz60), at60(60, 2*hz60), at60(20, 3*hz60)}, janky: 20},
		{name: "jitter around 40 FPS at 60 Hz", target: 40, parts: []steady{at60(50, hz60), at60(50, 2*hz60+ms/2)}},
	} {
		var tally frames.Tally
		for _, part := range c.parts {
			tally.AddExact(part.period, repeat(part.frames, part.length)...)
		}
		figures, _ := tally.Figures(frames.ChooseTarget(c.target, 0))
		equal(t, c.name+": janky frames", figures.Exact.JankyFrames, c.janky)
	}
}

func TestADisplayThatIsTooSlowPutsEveryFrameBelowTheTarget(t *testing.T) {
	var tally frames.Tally
	tally.AddExact(hz60, repeat(100, hz60)...)
	for target, want := range map[float64]float64{60: 0, 90: 100} {
		figures, _ := tally.Figures(frames.ChooseTarget(target, 0))
		equal(t, "below the target", figures.Exact.BelowTargetPercent, want)
	}
}

func TestThePaceAroundAFrameIsSlowerThanTheTargetOnlyInASlowStretch(t *testing.T) {
	pacing := frames.Pacing{Target: defaultTarget}
	pace, limit := pacing.Around(25, hz60, true)
	equal(t, "pace in a slow stretch", pace, 2*hz60)
	equal(t, "limit in a slow stretch", limit, 2*hz60+hz60/2)
	pace, _ = pacing.Around(25, hz60, false)
	equal(t, "pace elsewhere", pace, hz60)
}

func TestASpikeIsOver100MsAndThreeTimesThePace(t *testing.T) {
	equal(t, "six periods with jitter", frames.IsSpike(100*ms+ms/4, hz60), false)
	equal(t, "101 ms", frames.IsSpike(101*ms, hz60), true)
	equal(t, "150 ms at 20 FPS", frames.IsSpike(150*ms, 50*ms), false)
	equal(t, "151 ms at 20 FPS", frames.IsSpike(151*ms, 50*ms), true)
}

func TestPeriodThatFitsTheFrames(t *testing.T) {
	for _, c := range []struct {
		name     string
		statedHz time.Duration
		frames   buckets
		hz       float64
		janky    int
	}{
		{name: "a cap of 30 on 60 Hz", statedHz: 30, frames: buckets{33: 590, 50: 1}, hz: 60, janky: 1},
		{name: "a cap of 30 on 120 Hz", statedHz: 30, frames: buckets{33: 590, 42: 13}, hz: 120, janky: 13},
		{name: "a cap of 40 on 120 Hz", statedHz: 30, frames: buckets{24: 300, 25: 300, 33: 13}, hz: 120, janky: 13},
		{name: "a cap of 45 on 90 Hz", statedHz: 60, frames: buckets{22: 900, 33: 9}, hz: 90, janky: 9},
		{name: "72 Hz", statedHz: 60, frames: buckets{13: 900, 27: 9}, hz: 72, janky: 9},
		{name: "a true 30 Hz", statedHz: 30, frames: buckets{33: 590, 66: 4}, hz: 30, janky: 4},
		{name: "jitter", statedHz: 60, frames: buckets{14: 4, 15: 30, 16: 900, 17: 30, 19: 4}, hz: 60},
		{name: "a switch of rate", statedHz: 60, frames: buckets{8: 1, 16: 900, 25: 1}, hz: 60, janky: 1},
		{name: "frames that fit nothing", statedHz: 60, frames: buckets{21: 700, 22: 150, 25: 100, 26: 50}, hz: 60},
	} {
		m := ofBuckets(time.Second/c.statedHz, c.frames)
		equal(t, c.name+": Hz", m.Rates[0].Hz, c.hz)
		equal(t, c.name+": janky frames", m.JankyFrames, c.janky)
	}
	equal(t, "no rate, and faster than 60 Hz", ofBuckets(0, buckets{11: 500}).Rates[0].Hz, 90)
	equal(t, "no rate, and slower", ofBuckets(0, buckets{22: 500}).Rates[0].Hz, 60)
}

func TestTheJankLimitIsThatOfTheCommonestRefreshRate(t *testing.T) {
	for framesAt120, want := range map[int]float64{50: 25, 200: 12.5} {
		var tally frames.Tally
		tally.AddExact(hz60, repeat(100, hz60)...)
		tally.AddExact(hz120, repeat(framesAt120, hz120)...)
		figures, _ := tally.Figures(defaultTarget)
		equal(t, "janky above", figures.Exact.JankyAboveMs, want)
	}
}
