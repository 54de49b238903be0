package result

import (
	"sync"
	"time"

	"frametop/stats/cause"
	"frametop/stats/cost"
	"frametop/stats/explain"
	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/series"
	"frametop/stats/summary"
	"frametop/stats/timeline"
	"frametop/stats/verdict"
)

// The numbers of threads that a summary lists.
const (
	threadsOfARun     = 12
	threadsOfASegment = 6
)

// Counted is all of a run's frames, counted against a target.
type Counted struct {
	frames.Figures
	Pacing frames.Pacing

	tally        *frames.Tally
	distribution frames.Distribution // behind the best figures
}

// Count takes the tally over.
func Count(tally *frames.Tally, target frames.Target) Counted {
	figures, distribution := tally.Figures(target)
	return Counted{Figures: figures, Pacing: frames.NewPacing(distribution, target), tally: tally, distribution: distribution}
}

// Measured is the data of a run whose samples are at hand.
type Measured struct {
	Counted Counted
	// Followed says that there was a layer to follow.
	Followed bool
	// Voted says that the target of Counted is the rate that the game asked for.
	Voted bool
	// Timeline has the Pacing and the Basis of Counted. It has no frames if the source is a dump.
	Timeline timeline.Timeline
	// SegmentStarts has one for each segment, the first included.
	SegmentStarts timeline.Markers
	// SegmentTallies has the frames of each segment, if they were tallied as they came. Otherwise they are cut from the timeline.
	SegmentTallies []frames.Tally
	// ReadingsEnd can be a moment after the timeline's end, since readings come through a shell of their own.
	ReadingsEnd time.Duration
	// NeverRead is the reason for a series that was not even tried.
	NeverRead string
	Memory    *series.Growth
	// PostToAcquire is how long frames waited for the GPU, which is all that a dump says of a cause.
	PostToAcquire frames.Histogram
	// PhoneFPS is the averageFPS that a dump printed, if it has just one.
	PhoneFPS *float64
}

// New makes a run of what a session has measured. found holds what was found in it earlier, and is brought up to date.
func New(facts Facts, m Measured, found *TroubleCache) *Run {
	return &Run{Facts: facts, data: newTimelineData(m, facts.Away, found, nil)}
}

// timelineData answers from each frame and each reading.
type timelineData struct {
	Measured
	away []Away

	aim   verdict.Target // that the trouble was found against
	rates explain.Rates
	whole trouble
	// play and playFigures are set if the run has a load or a time away.
	play        trouble
	playFigures frames.Figures

	// These cost more the longer the run is, so they are worked out when first asked for.
	allSegments func() *segmentList
	allReadings func() readings
}

// newTimelineData finds the trouble against aim, or if that is nil, against the target of the whole play.
func newTimelineData(m Measured, away []Away, cache *TroubleCache, aim *verdict.Target) *timelineData {
	d := &timelineData{Measured: m, away: away}
	d.Timeline.Pacing = m.Counted.Pacing
	d.Timeline.FiguresTarget = m.Counted.Pacing.Target
	d.allSegments = sync.OnceValue(d.measureSegments)
	d.allReadings = sync.OnceValue(func() readings {
		figures := d.Timeline.Readings.Figures(0, d.ReadingsEnd)
		return readings{figures: figures, notMeasured: d.Timeline.Readings.Reasons(figures, d.NeverRead)}
	})
	d.findTrouble(cache, aim)
	return d
}

func (d *timelineData) target() frames.Target {
	if !d.Followed {
		return frames.Target{}
	}
	return d.Counted.Pacing.Target
}

func (d *timelineData) against(target frames.Target) data {
	if target == d.target() {
		return d
	}
	m := d.Measured
	m.Followed = true
	m.Voted = m.Voted && target.FPS == d.target().FPS
	m.Counted = Count(m.Counted.tally, target)
	return newTimelineData(m, d.away, &TroubleCache{}, nil)
}

func (d *timelineData) segments() *segmentList       { return d.allSegments() }
func (d *timelineData) markers() timeline.Markers    { return d.Timeline.Markers }
func (d *timelineData) timeline() *timeline.Timeline { return &d.Timeline }

func (d *timelineData) segmentSpan(i int) span.Span {
	if i+1 < len(d.SegmentStarts) {
		return span.Of(d.SegmentStarts[i].From, d.SegmentStarts[i+1].From)
	}
	return span.Of(d.SegmentStarts[i].From, d.Timeline.End)
}

func (d *timelineData) measureSegments() *segmentList {
	t := &d.Timeline
	each := make([]summary.Segment, len(d.SegmentStarts))
	for i, start := range d.SegmentStarts {
		during := d.segmentSpan(i)
		each[i] = summary.Segment{
			Name:       start.Text,
			Interval:   summary.IntervalOf(during),
			Figures:    d.figuresOfSegments(i),
			Series:     t.Readings.Figures(during.From, during.To),
			WorstHitch: t.WorstHitch(during),
			Threads:    t.Threads.BusiestInScene(during.From, during.To, threadsOfASegment),
			FrameCost:  t.Threads.FrameCost(span.Set{during}.Minus(timeAway(d.away)), t.HeadroomFPS()),
		}
		if metrics, _ := each[i].Best(); metrics != nil && !t.Empty() {
			each[i].HitchesPerMin = perMinute(t.FeltBetween(during.From, during.To), metrics)
		}
	}
	return newSegmentList(each, summary.PoolByName(each, d.figuresOfSegments))
}

func (d *timelineData) figuresOfSegments(indexes ...int) frames.Figures {
	if d.SegmentTallies == nil {
		var spans []span.Span
		for _, i := range indexes {
			spans = append(spans, d.segmentSpan(i))
		}
		return d.Timeline.FiguresWithin(span.Union(spans))
	}
	var tally frames.Tally
	for _, i := range indexes {
		tally.Merge(&d.SegmentTallies[i])
	}
	figures, _ := tally.Figures(d.Counted.Pacing.Target)
	return figures
}

func (d *timelineData) figures(sc *scope) frames.Figures {
	switch {
	case sc.playOfWhole:
		return d.playFigures
	case sc.segments != nil:
		return d.figuresOfSegments(sc.segments...)
	case !sc.whole:
		return d.Timeline.FiguresWithin(sc.measured)
	}
	figures := d.Counted.Figures
	if figures.Timestats != nil && d.PhoneFPS != nil {
		timestats := *figures.Timestats
		timestats.DeviceAvgFPS = d.PhoneFPS
		figures.Timestats = &timestats
	}
	return figures
}

func (d *timelineData) readings(sc *scope) readings {
	if sc.whole {
		return d.allReadings()
	}
	var all summary.Segment
	for _, during := range sc.measured {
		all.Pool(&summary.Segment{Interval: summary.IntervalOf(during), Series: d.Timeline.Readings.Figures(during.From, during.To)})
	}
	return readings{figures: all.Series}
}

func (d *timelineData) threads(sc *scope) []cause.Thread {
	log := d.Timeline.Threads
	if sc.whole {
		return log.Busiest(0, d.ReadingsEnd, threadsOfARun)
	}
	var all summary.Segment
	for _, during := range sc.measured {
		all.Pool(&summary.Segment{Interval: summary.IntervalOf(during), Threads: log.Busiest(during.From, during.To, threadsOfARun)})
	}
	return all.Threads
}

func (d *timelineData) frameCost(_, play *scope) *cost.Frame {
	times := play.measured
	if play.whole {
		times = span.Set{span.Of(0, d.ReadingsEnd)}
	}
	return d.Timeline.Threads.FrameCost(times, d.Timeline.HeadroomFPS())
}

func (d *timelineData) memoryGrowth(sc *scope) *series.Growth {
	if sc.whole {
		return d.Memory
	}
	return growthIn(&d.Timeline.Readings, sc)
}

func (d *timelineData) store() *series.Store { return &d.Timeline.Readings }

// growthIn is nil for a scene that was visited several times, since memory may have risen in between.
func growthIn(readings *series.Store, sc *scope) *series.Growth {
	visits := len(sc.measured)
	isRevisitedScene := visits > 1 && !sc.ignores()
	if visits == 0 || isRevisitedScene {
		return nil
	}
	return readings.MemoryGrowth(sc.measured[0].From, sc.measured[visits-1].To)
}
