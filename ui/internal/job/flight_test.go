package job

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"frametop/device"
	"frametop/device/link"
	"frametop/device/sim"
	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/frames"
	"frametop/stats/sample"
	"frametop/ui/live"
)

// ringGame has a hitch of that many refreshes every 10 s.
func ringGame(refreshes ...int) sim.Config {
	cfg := sim.Game(func(n int, _, _ time.Duration, _ *rand.Rand) int {
		if n%600 == 599 && n/600 < len(refreshes) {
			return refreshes[n/600]
		}
		return 1
	})
	cfg.Layers[0].Start = 0
	cfg.Layers[0].Cost = func(at, length time.Duration) sim.Work {
		if length > 20*time.Millisecond {
			return sim.MainBusy(at, length)
		}
		return sim.Light(at, length)
	}
	return cfg
}

// ringPlan is 35 s of that on the simulated clock.
func ringPlan(t *testing.T, refreshes ...int) Plan {
	t.Helper()
	t.Chdir(t.TempDir())
	clock := &sim.Clock{}
	return Plan{
		Phone:   sim.New(ringGame(refreshes...), clock),
		Poll:    device.Config{Interval: 500 * time.Millisecond, Duration: 35 * time.Second, Clock: clock},
		Options: sample.Options{Source: sample.FromSimulator, Filter: sample.Filter{Package: sim.Package}},
		Ring:    Ring{Over: 100 * time.Millisecond, Dir: "kept"},
	}
}

func hitchesOf(t *testing.T, plan Plan) []cause.Hitch {
	t.Helper()
	j, err := New(plan)
	if err != nil {
		t.Fatal(err)
	}
	ended := j.Finish(t.Context(), nil)
	if err := ended.Err(); err != nil {
		t.Fatal(err)
	}
	return ended.Summary.Hitches
}

func TestTheExcerptsOfTheShortestHitchesGoFirst(t *testing.T) {
	for _, refreshes := range [][]int{{9, 18, 12}, {18, 12, 9}} {
		hitchesOf(t, ringPlan(t, refreshes...))
		roomForTwo := bytesIn(t, "kept") - 1000
		plan := ringPlan(t, refreshes...)
		plan.Ring.MostBytes = roomForTwo
		hitches := hitchesOf(t, plan)
		var named []string
		for _, h := range hitches {
			if isShortest := h.Ms < 160; isShortest != (h.Trace == nil) || !strings.Contains(h.Why(), "Pathfinder") {
				t.Errorf("%v: %+v", refreshes, h)
			}
			if h.Trace != nil {
				named = append(named, filepath.FromSlash(*h.Trace))
			}
		}
		slices.Sort(named)
		if files, _ := filepath.Glob("kept/*"); len(hitches) != 3 || !slices.Equal(files, named) {
			t.Errorf("%v: the hitches name %q, and there are %q", refreshes, named, files)
		}
	}
}

func bytesIn(t testing.TB, folder string) (total int64) {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(folder, "*"))
	for _, file := range files {
		info, err := os.Stat(file)
		if err != nil {
			t.Fatal(err)
		}
		total += info.Size()
	}
	return total
}

func TestTheRingRunsOnAfterAReset(t *testing.T) {
	plan := ringPlan(t, 9, 18, 12)
	wasReset := false
	plan.Until = func(r *live.Monitor) bool {
		if ring := r.Health().Ring; ring == nil || !ring.Running {
			t.Errorf("at %v the ring is %+v", r.Elapsed(), ring)
		}
		if !wasReset && r.Elapsed() > 15*time.Second {
			wasReset = true
			r.Send(sample.Event{Kind: sample.EventReset})
		}
		return false
	}
	hitches := hitchesOf(t, plan)
	if len(hitches) != 2 || slices.ContainsFunc(hitches, func(h cause.Hitch) bool { return h.Trace == nil }) {
		t.Errorf("%+v", hitches)
	}
}

func TestHitchesAreTracedThoughSomeTimestampsWereLost(t *testing.T) {
	plan := ringPlan(t, 9, 18, 12)
	// The phone withholds its timestamps for a while, so that the figures go by timestats.
	plan.Phone = sim.New(withheld(ringGame(9, 18, 12), plan.Poll.Clock), plan.Poll.Clock)
	j, err := New(plan)
	if err != nil {
		t.Fatal(err)
	}
	s := j.Finish(t.Context(), nil).Summary
	_, basis := s.Best()
	if traced := coll.Without(s.Hitches, func(h cause.Hitch) bool { return h.Trace == nil }); len(traced) != 3 || basis != frames.Timestats {
		t.Errorf("by %s: %+v", basis, s.Hitches)
	}
}

func withheld(cfg sim.Config, clock link.Clock) sim.Config {
	began := clock.Now()
	cfg.Tamper = func(args []string, out []byte) []byte {
		if since := clock.Now().Sub(began); slices.Contains(args, "--latency") && since > 3*time.Second && since < 6*time.Second {
			return []byte("16666667\n")
		}
		return out
	}
	return cfg
}
