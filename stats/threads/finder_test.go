package threads

import (
	"testing"

	"frametop/stats/engine"
)

// use is a thread at the top clock, whose wakings were not read.
func use(tid int32, share float64) Use { return Use{TID: tid, Share: share, Speed: 1, Limit: 1} }

func (u Use) named(name string) Use {
	u.Hint = engine.HintOf(name)
	return u
}

func (u Use) atSpeed(speed float64) Use {
	u.Speed = speed
	return u
}

func (u Use) waking(perS float64) Use {
	u.WakingsPerS = perS
	return u
}

func at(fps float64, threads ...Use) Interval { return Interval{FPS: fps, Hz: 60, Threads: threads} }

// rolesAfter shows a finder each interval for three seconds.
func rolesAfter(intervals ...Interval) Roles {
	var f Finder
	for _, interval := range intervals {
		for range 3 {
			f.Observe(interval)
		}
	}
	return f.Roles()
}

func TestStandingOfAThread(t *testing.T) {
	for name, c := range map[string]struct {
		intervals []Interval
		want      Standing
	}{
		"the rate never changed":          {[]Interval{at(30, use(1, 0.9))}, Unclear},
		"it has an engine's name":         {[]Interval{at(30, use(1, 0.9).named("UnityMain"))}, InFrames},
		"it filled the slower frames":     {[]Interval{at(60, use(1, 0.2)), at(30, use(1, 0.8))}, InFrames},
		"it waited for the slower ones":   {[]Interval{at(60, use(1, 0.4)), at(30, use(1, 0.2))}, InFrames},
		"it was as busy at half the rate": {[]Interval{at(60, use(1, 0.4)), at(30, use(1, 0.41))}, Bystander},
		"so was an engine's main thread": {
			[]Interval{at(60, use(1, 0.4).named("UnityMain")), at(30, use(1, 0.4).named("UnityMain"))}, Unclear,
		},
		"it may have had twice the work":      {[]Interval{at(60, use(1, 0.8), use(2, 0.4)), at(30, use(1, 0.83), use(2, 0.2))}, Unclear},
		"it was as busy, and another grew":    {[]Interval{at(60, use(1, 0.8), use(2, 0.2)), at(30, use(1, 0.8), use(2, 0.7))}, Bystander},
		"it was as busy while the clock fell": {[]Interval{at(60, use(1, 0.9)), at(30, use(1, 0.9).atSpeed(0.3))}, Bystander},
		"it eased off, and the rate stayed": {
			[]Interval{
				at(60, use(1, 0.1), use(2, 0.4).named("UnityMain")),
				at(30, use(1, 0.8), use(2, 0.2).named("UnityMain")),
				at(30, use(1, 0.3), use(2, 0.2).named("UnityMain")),
			}, Unclear,
		},
		"it decodes the video of a capped scene": {
			[]Interval{at(60, use(1, 0.1).named("MediaCodec_loop")), at(30, use(1, 0.8).named("MediaCodec_loop")), at(60, use(1, 0.1).named("MediaCodec_loop"))},
			Unclear,
		},
		"it was as busy, but woke with the frames": {[]Interval{at(60, use(1, 0.8).waking(120)), at(30, use(1, 0.8).waking(60))}, Unclear},
		"a governor kept it as busy":               {[]Interval{at(60, use(1, 0.8)), at(30, use(1, 0.8).atSpeed(0.5))}, Unclear},
		"it accounts for both slow rates":          {[]Interval{at(30, use(1, 0.94)), at(20, use(1, 0.94))}, Unclear},
		"it was a bystander, and then moved":       {[]Interval{at(60, use(1, 0.5)), at(30, use(1, 0.5)), at(30, use(1, 0.9))}, Unclear},
		"it began with the slow time":              {[]Interval{at(60, use(2, 0.4)), at(30, use(1, 0.9), use(2, 0.2))}, Unclear},
		"it works in batches":                      {[]Interval{at(60, use(1, 0.2).waking(2)), at(30, use(1, 0.8).waking(2))}, Unclear},
		"it spins beside another at the full rate": {[]Interval{at(60, use(1, 0.99), use(2, 0.99))}, Bystander},
		"it may spin, or hold the game back":       {[]Interval{at(30, use(1, 0.99), use(2, 0.99))}, Unclear},
		"one coincidence, back and forth": {
			[]Interval{at(60, use(1, 0.2)), at(30, use(1, 0.4).atSpeed(0.5)), at(60, use(1, 0.2)), at(30, use(1, 0.4).atSpeed(0.5))}, Unclear,
		},
	} {
		last := c.intervals[len(c.intervals)-1].Threads[0]
		if got := rolesAfter(c.intervals...).Standing(1, last.Hint); got != c.want {
			t.Errorf("%s: standing %d, want %d", name, got, c.want)
		}
	}
}

func TestChoiceOfTheMainAndTheRenderThread(t *testing.T) {
	for name, c := range map[string]struct {
		intervals    []Interval
		main, render int32
	}{
		"the busiest two": {[]Interval{at(60, use(3, 0.1), use(1, 0.5), use(2, 0.3))}, 1, 2},
		"names break the tie": {
			[]Interval{at(60, use(3, 0.8), use(2, 0.5).named("RHIThread"), use(1, 0.3).named("GameThread"))}, 1, 2,
		},
		"an idle thread with the name loses": {[]Interval{at(60, use(3, 0.005).named("GameThread"), use(1, 0.5), use(2, 0.3))}, 1, 2},
		"a bystander with the name loses": {
			[]Interval{
				at(60, use(3, 0.4).named("UnityMain"), use(1, 0.5), use(2, 0.3)),
				at(30, use(3, 0.4).named("UnityMain"), use(1, 0.25), use(2, 0.15)),
			}, 1, 2,
		},
		"a thread that works in batches loses": {[]Interval{at(60, use(3, 0.7).waking(3), use(1, 0.5), use(2, 0.3))}, 1, 2},
		"an engine that has one thread":        {[]Interval{at(60, use(1, 0.5).named("GLThread 7"), use(2, 0.3))}, 1, 0},
		"a bystander is no render thread":      {[]Interval{at(60, use(1, 0.6), use(2, 0.4)), at(30, use(1, 0.3), use(2, 0.4))}, 1, 0},
		"a freeze changes nothing":             {[]Interval{at(60, use(1, 0.5), use(2, 0.3)), at(0, use(3, 0.95))}, 1, 2},
	} {
		if got := rolesAfter(c.intervals...); got.Main != c.main || got.Render != c.render {
			t.Errorf("%s: %d and %d, want %d and %d", name, got.Main, got.Render, c.main, c.render)
		}
	}
}

func TestAJobThatMovesAmongThreadsMakesThemAPool(t *testing.T) {
	for each, want := range map[float64]bool{0.1: false, 0.28: true} {
		roles := rolesAfter(at(60, use(1, 0.4), use(2, 0.05)), at(30, use(1, 0.2), use(2, each), use(3, each), use(4, each)))
		if roles.InGrownPool(3) != want || roles.InGrownPool(1) {
			t.Errorf("at %v each: %+v", each, roles)
		}
	}
}
