package trend

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"frametop/stats/compare"
	"frametop/stats/frames"
	"frametop/stats/sample"
	"frametop/stats/series"
	"frametop/stats/summary"
)

func nightsAt(fps ...float64) (out []Night) {
	for n, v := range fps {
		m := frames.Metrics{Frames: 1000, AvgFPS: v, AvgMs: 16, Rates: []frames.AtRate{{Hz: 60, PaceMs: 16.7}}}
		out = append(out, Night{fmt.Sprint("night", n), []compare.Entry{{Summary: summary.Summary{
			StartedAt: new(time.Date(2026, 1, 1+n, 2, 0, 0, 0, time.UTC)), Figures: frames.Figures{Exact: &frames.ExactMetrics{Metrics: m}},
			Setup: sample.Setup{Tags: map[string]string{"commit": fmt.Sprint("c", n)}},
		}}}})
	}
	return out
}

func TestTrendErrorRates(t *testing.T) {
	anyStep := func(t *Trend) bool { return len(t.Steps) > 0 }
	placed := func(t *Trend) bool { return len(t.Steps) == 1 && t.Steps[0].At == "night15" }
	latest := func(t *Trend) bool { return len(t.Latest) > 0 }
	for name, c := range map[string]struct {
		nights, from            int
		noise, rho, step, creep float64
		found                   func(*Trend) bool
		least, most             int // of 200
	}{
		"flat":              {30, 0, 0.02, 0, 0, 0, anyStep, 0, 3},
		"warm weeks":        {30, 0, 0.02, 0.5, 0, 0, anyStep, 0, 8},
		"long warm weeks":   {30, 0, 0.02, 0.8, 0, 0, anyStep, 0, 16},
		"a quarter":         {90, 0, 0.02, 0.8, 0, 0, anyStep, 0, 11},
		"a creep":           {30, 0, 0.01, 0, 0, 0.1, anyStep, 0, 5},
		"3% in 1%":          {30, 15, 0.01, 0, 0.03, 0, placed, 144, 200},
		"5% in 1%":          {30, 15, 0.01, 0, 0.05, 0, placed, 190, 200},
		"10% in warm weeks": {30, 15, 0.02, 0.8, 0.1, 0, placed, 185, 200},
		"a usual night":     {30, 0, 0.01, 0, 0, 0, latest, 0, 5},
		"a night 5% slower": {30, 29, 0.01, 0, 0.05, 0, latest, 150, 200},
	} {
		r, found := rand.New(rand.NewPCG(uint64(len(name)), 9)), 0
		for range 200 {
			fps, noise := make([]float64, c.nights), r.NormFloat64()
			for n := range fps {
				noise = c.rho*noise + math.Sqrt(1-c.rho*c.rho)*r.NormFloat64()
				share := 1 + c.noise*noise - c.creep*float64(n)/float64(c.nights)
				if n >= c.from {
					share -= c.step
				}
				fps[n] = 58 * share
			}
			if c.found(New(nightsAt(fps...), 0)) {
				found++
			}
		}
		if t.Logf("%s: %d of 200", name, found); found < c.least || found > c.most {
			t.Fail()
		}
	}
}

func TestShortHistoryHasItsStepAndItsRange(t *testing.T) {
	got := New(nightsAt(60, 60, 60, 60, 60, 60, 60, 47, 49, 48), 0).Steps
	if len(got) != 1 || got[0].At != "night7" || *got[0].LastGood != "night6" || got[0].LastGoodTags["commit"] != "c6" {
		t.Errorf("%+v", got)
	}
}

func TestCrashedAndSilentPhones(t *testing.T) {
	nights := nightsAt(60, 60, 60, 60, 60, 60)
	for n := range 3 {
		other := nights[n].Runs[0]
		other.Summary.Device.Serial = new("B")
		nights[n].Runs = append(nights[n].Runs, other)
	}
	last := &nights[5].Runs[0].Summary
	last.Exits, last.Crashes = []summary.Exit{{Reason: "crash"}}, new(1)
	if got := New(nights, 0); len(got.Latest) != 1 || got.Latest[0].Figure != "crashes" || got.Phones[0].Stopped || !got.Phones[1].Stopped {
		t.Errorf("%+v", got)
	}
}

func TestLastNightWithoutFramesInAScene(t *testing.T) {
	for blankFrom, flagged := range map[int]int{0: 0, 5: 1} {
		nights := nightsAt(60, 60, 60, 60, 60, 60)
		for n := range nights {
			s := &nights[n].Runs[0].Summary
			if s.Part, s.DurationS = (&summary.Excerpt{Segment: new("boss")}), new(8.0); n >= blankFrom {
				s.Figures = frames.Figures{}
			}
		}
		if got := New(nights, 0).Latest; len(got) != flagged {
			t.Errorf("blank from night %d: %+v", blankFrom, got)
		}
	}
}

func TestLoadThatOnlyFollowsTheRateIsNoFinding(t *testing.T) {
	for _, c := range []struct {
		fps, gpu float64
		want     []string
	}{{30, 25, nil}, {90, 75, nil}, {30, 99, []string{"night6"}}, {45, 10, []string{"night6"}}, {60, 75, []string{"night6"}}} {
		nights := nightsAt(60, 60, 60, 60, 60, 60, c.fps, c.fps, c.fps)
		for n, gpu := range []float64{50, 50, 50, 50, 50, 50, c.gpu, c.gpu, c.gpu} {
			nights[n].Runs[0].Summary.Series = series.Set{series.GPU: {Mean: gpu}}
		}
		if got := stepsIn(New(nights, 0), "gpu_percent.mean"); !slices.Equal(got, c.want) {
			t.Errorf("%+v: %v", c, got)
		}
		if got := New(nights[:7], 0).Latest; c.fps > 60 && len(got) > 0 {
			t.Errorf("a faster night is flagged: %+v", got)
		}
	}
}

// All figures are checked together, so each adds its false alarms.
func TestFalseAlarmRatesOfAWholeCheck(t *testing.T) {
	const most = 10
	r := rand.New(rand.NewPCG(5, 6))
	for _, nights := range []int{5, 8, 30} {
		alarms := 0
		for range 200 {
			if len(New(inOrder(thirtyNights(r, slowerBy(1, 0, 0)))[:nights], 0).Latest) > 0 {
				alarms++
			}
		}
		if t.Logf("after %d nights: %d of 200", nights, alarms); alarms > most {
			t.Fail()
		}
	}
}
