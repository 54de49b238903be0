package session

import (
	"testing"
	"time"

	"frametop/stats/frames"
	"frametop/stats/sample"
)

func TestPollStandsInWhereTimestampsAreMissing(t *testing.T) {
	s := newScript(sample.Options{})
	for i := range 6 {
		frames := buckets{16: 30}
		if i == 3 {
			frames = buckets{16: 26, 66: 1}
		}
		s.poll(map[string]buckets{game: frames})
		if p := steady(hz60, 30); i != 3 {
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
