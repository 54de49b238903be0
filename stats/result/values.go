package result

import (
	"math"
	"time"

	"frametop/stats/cause"
	"frametop/stats/follow"
	"frametop/stats/internal/span"
	"frametop/stats/maybe"
)

// follows finds the game's value that rises and falls with the time of the thread, or the GPU, that limits a slow stretch.
// It goes by the play around the stretch, in the same scene: the seconds in which the game was fast show as much as the slow ones.
func (d *timelineData) follows(stretch cause.SlowStretch, play *scope) (_ follow.Fit, found bool) {
	const (
		eachSide = 45 * time.Second
		longest  = 90 * time.Second // of a longer stretch, only the start is used
	)
	t := &d.Timeline
	tracks := t.Readings.Values()
	if len(tracks) == 0 || stretch.Bound != cause.CPU && stretch.Bound != cause.GPU {
		return follow.Fit{}, false
	}
	during := stretch.Span()
	around := span.Of(during.From-eachSide, min(during.To, during.From+longest)+eachSide)
	seconds := t.Threads.PartTimes(around, maybe.Value(stretch.Thread))

	// A hot phone lowers its top clock speed, and the same work then takes longer.
	// So each time is scaled to the limit that held in the middle of the stretch.
	limit := 1.0
	for _, s := range seconds {
		if s.From <= during.Middle() {
			limit = s.Limit
		}
	}
	ms := make([]float64, len(seconds))
	for i, s := range seconds {
		isPlay := play.whole || play.measured.Holds(s.Span)
		inScene := sameScene(t.Markers.SegmentAt(s.From), stretch.Segment) && sameScene(t.Markers.SegmentAt(s.To), stretch.Segment)
		ms[i] = math.NaN()
		if isPlay && inScene {
			ms[i] = s.Ms * s.Limit / limit
		}
	}
	var values []follow.Value
	for _, track := range tracks {
		if track.Name.IsOfPlace() { // the map shows those
			continue
		}
		value := follow.Value{Name: track.Title, Each: make([]float64, len(seconds))}
		for i, s := range seconds {
			value.Each[i] = math.NaN()
			if mean := track.Mean(s.From, s.To); mean != nil {
				value.Each[i] = *mean
			}
		}
		values = append(values, value)
	}
	return follow.Find(ms, values)
}

func sameScene(a, b *string) bool { return maybe.Value(a) == maybe.Value(b) }
