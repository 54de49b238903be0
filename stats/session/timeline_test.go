package session

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"frametop/stats/frames"
	"frametop/stats/sample"
	"frametop/stats/timeline"
)

func TestNoZoomHidesASpike(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 7))
	for range 30 {
		p := steady(hz60, hz60, 10_000)
		p.Intervals[r.IntN(len(p.Intervals))] = 4 * hz60
		line := sessionOf(sample.Options{}, p).Snapshot().Timeline
		n := 1 + r.IntN(3000)
		columns := line.Columns(0, (line.End+time.Second)/time.Duration(n), n)
		if !slices.ContainsFunc(columns, func(f timeline.Frame) bool { return f.Band == frames.Slow20 && f.Time == 66667*time.Microsecond }) {
			t.Fatalf("the spike is not among %d columns", n)
		}
	}
}

func TestPollStandsInWhereTimestampsAreMissing(t *testing.T) {
	s := newScript(sample.Options{})
	for i := range 6 {
		frames := buckets{16: 30}
		if i == 3 {
			frames = buckets{16: 26, 66: 1}
		}
		s.poll(map[string]buckets{game: frames})
		if p := steady(hz60, hz60, 30); i != 3 {
			p.Surface, p.Start, p.AfterGap = game, s.at-500*ms, i == 4
			s.Add(sample.Sample{At: s.at, Presents: []sample.Presents{p}})
		}
	}
	snap := s.Snapshot()
	var exact, polled int
	for f := range snap.Timeline.All() {
		polled += f.PollFrames
		if f.PollFrames == 0 {
			exact++
		}
	}
	if exact != 150 || polled != 27 || len(snap.Summary.Gaps) != 1 {
		t.Errorf("%d exact frames, %d polled, gaps %v", exact, polled, snap.Summary.Gaps)
	}
	if whole := snap.Timeline.Columns(0, time.Minute, 1); whole[0].Band != frames.Slow20 {
		t.Errorf("the spike that only timestats saw is hidden: %+v", whole)
	}
}

func TestHitchesAndNeighbours(t *testing.T) {
	p := steady(10*ms, 10*ms, 1000)
	p.Intervals[99], p.Intervals[599] = 30*ms, 50*ms
	line := sessionOf(sample.Options{}, p).Snapshot().Timeline
	first, _ := line.NextHitch(0, timeline.Later)
	second, _ := line.NextHitch(first.At, timeline.Later)
	back, _ := line.NextHitch(second.At, timeline.Earlier)
	if _, more := line.NextHitch(second.At, timeline.Later); more || first.At != 1020*ms || second.Time != 50*ms || back != first {
		t.Errorf("first %+v, second %+v, back %+v, more %v", first, second, back, more)
	}
	before, after := line.Around(second.At, 300)
	if len(before) != 300 || len(after) != 300 || before[299] != second || after[0].At != second.At+10*ms {
		t.Errorf("%d before and %d after", len(before), len(after))
	}
}
