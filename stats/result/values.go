package result

import (
	"math"
	"time"

	"frametop/stats/cause"
	"frametop/stats/follow"
	"frametop/stats/internal/span"
	"frametop/stats/maybe"
)

// follows finds the value that the time of a slow stretch's limiting part rises and falls with.
// It goes by the play around the stretch, in the same scene: the seconds in which the game was fast show as much as the slow ones.
func (d *timelineData) follows(stretch cause.SlowStretch, play *scope) (_ follow.Fit, found bool) {
	const (
		eachSide = 45 * time.Second
		longest  = 90 * time.Second // of the stretch
	)
	t := &d.Timeline
	tracks := t.Readings.Values()
	if len(tracks) == 0 || stretch.Bound != cause.CPU && stretch.Bound != cause.GPU {
		return follow.Fit{}, false
	}
	during := stretch.Span()
	around := span.Of(during.From-eachSide, min(during.To, during.From+longest)+eachSide)
	seconds := t.Threads.PartTimes(around, maybe.Value(stretch.Thread))

	// Heat moves the clock's limit, so each time is taken as it would be at the limit in the middle of the stretch.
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
