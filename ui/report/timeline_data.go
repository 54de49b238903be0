package report

import (
	"cmp"
	"math"
	"slices"
	"time"

	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/result"
	"frametop/stats/series"
	"frametop/stats/summary"
	"frametop/stats/timeline"
	"frametop/stats/units"
	"frametop/ui/plot"
)

// timelineData is what timeline.js draws. Times are seconds. All judging is done here, and none in the script.
type timelineData struct {
	Start  float64 `json:"start"` // not 0 for a part of a run
	Length float64 `json:"length"`
	// Frames is a list of numbers, since an hour has half a million. See addFrame.
	Frames    []int64       `json:"frames"`
	Shades    []string      `json:"shades"`
	Limits    []pageLimit   `json:"limits"`
	Lanes     []pageLane    `json:"lanes"`
	Marks     []pageEvent   `json:"marks"`
	Breaks    []pageEvent   `json:"breaks"`
	LeftOut   []pageEvent   `json:"leftOut"`
	Stretches []pageEvent   `json:"stretches"`
	Hitches   []pageEvent   `json:"hitches"`
	Crashes   []pageEvent   `json:"crashes"`
	Rests     []pageEvent   `json:"rests"`
	Notes     []pageEvent   `json:"notes"` // the user's own
	Pictures  []pagePicture `json:"pictures"`

	end int64 // of the last frame, in ticks
}

type pageLimit struct {
	Ms    float64 `json:"ms"`
	Class string  `json:"class"`
}

type pageLane struct {
	Title    string  `json:"title"`
	Unit     string  `json:"unit"`
	Decimals int     `json:"decimals"`
	Class    string  `json:"class"`
	Low      float64 `json:"low"`
	High     float64 `json:"high"`
	Target   float64 `json:"target"`
	Key      bool    `json:"key"` // it is shown from the start
	// Steps has pairs of a time and the value from then on, which is null where there is none.
	Steps []*float64 `json:"steps"`

	spans   []series.Span
	isValue bool // the game logs it itself
}

// pageEvent is a moment or a stretch that the timeline marks, such as a segment, a hitch or a note.
type pageEvent struct {
	From   float64  `json:"from"`
	To     float64  `json:"to"`
	Labels []string `json:"labels"` // ever shorter
	Text   string   `json:"text"`
	Class  string   `json:"class"`
}

// The script has these too.
const (
	pageTick   = 10 * time.Microsecond
	shadeCount = 8
	jumpCode   = -1
	groupCode  = -2
)

func ticks(d time.Duration) int64 { return int64(d.Round(pageTick) / pageTick) }

// addFrame appends a frame to Frames, as its length in ticks times shadeCount, plus its shade.
// A frame begins where the last one ended, unless jumpCode and a start come before it.
// Before the worst frame of a poll come groupCode, the poll's start and length, and its number of frames.
func (d *timelineData) addFrame(f timeline.Frame, shade plot.Shade) {
	end, length := ticks(f.At), ticks(f.Time)
	switch {
	case f.PollTime > 0:
		d.Frames = append(d.Frames, groupCode, end-ticks(f.PollTime), ticks(f.PollTime), int64(f.PollFrames))
	case math.Abs(float64(end-length-d.end)) > 1:
		d.Frames = append(d.Frames, jumpCode, end-length)
	default:
		length = end - d.end // so that rounding does not add up
	}
	d.Frames = append(d.Frames, length*shadeCount+int64(shade))
	d.end = end
}

func newTimelineData(run *result.Summarized) *timelineData {
	d := outline(run, !run.Timeline.Empty())
	for f := range run.Timeline.All() {
		d.addFrame(f, plot.FrameShade(run, f))
	}
	if run.Timeline.Empty() {
		for _, s := range run.Summary.Overview.Spans(run.Summary.Overview.WorstMs) {
			d.addFrame(worstOfStep(run, s))
		}
	}
	d.addPictures(run.Timeline.Pictures)
	for i := range d.Lanes {
		l := &d.Lanes[i]
		l.Steps = []*float64{}
		at := func(t time.Duration) *float64 { return new(math.Round(100*t.Seconds()) / 100) }
		for j, s := range l.spans {
			l.Steps = append(l.Steps, at(s.From), &s.Value)
			if j+1 == len(l.spans) || l.spans[j+1].From > s.To {
				l.Steps = append(l.Steps, at(s.To), nil)
			}
		}
	}
	return d
}

// shadesOf are those that the run's frames can have, for a legend.
func shadesOf(s *summary.Summary) []plot.Shade {
	if len(s.LeftOut()) == 0 {
		return plot.Shades[:]
	}
	return append(plot.Shades[:], plot.LeftOut)
}

// worstOfStep makes a bar of a step of the overview. That does not say when in the step its worst frame came,
// so a step that reaches into a load is taken for the load, unless a hitch of the play ends in it.
func worstOfStep(run *result.Summarized, step series.Span) (timeline.Frame, plot.Shade) {
	s := &run.Summary
	worst := timeline.Frame{At: step.To, Time: units.FromMillis(step.Value), PollTime: step.To - step.From}
	m, basis := s.Best()
	if s.LeftOutBetween(step.From-summary.LoadTail(basis), step.To) != nil && !isListedHitch(s, step) {
		return worst, plot.LeftOut
	}
	if m == nil {
		return worst, plot.Behind
	}
	return worst, plot.TimeShadeAt(run, m, step.To, step.Value)
}

// isListedHitch reports whether a step's worst frame is one of the play's hitches.
func isListedHitch(s *summary.Summary, step series.Span) bool {
	const roundingMs = 1
	return slices.ContainsFunc(s.HitchesInPlay(), func(h cause.Hitch) bool {
		inStep := h.Span().From < step.To && h.Span().To > step.From
		return inStep && math.Abs(h.Ms-step.Value) < roundingMs
	})
}

func worstShade(s *summary.Summary, ms float64) plot.Shade {
	if m, _ := s.Best(); m != nil {
		return plot.TimeShade(s, m, ms)
	}
	return plot.Behind
}

var laneClasses = map[string]string{"%": "band2", "MHz": "accent", "MB": "band5", "W": "band1", "°C": "band3"}

// keySeries have their lanes shown from the start.
var keySeries = []series.Name{series.BusiestThread, series.GPU, series.CPUClock, series.RSS, series.Power, series.SkinC}

// outline returns the data without the frames and the lanes' steps.
// With fine, the lanes come from the timeline, and not from the overview.
func outline(run *result.Summarized, fine bool) *timelineData {
	s := &run.Summary
	o := s.Overview
	d := &timelineData{Length: max(o.StepS*float64(len(o.FPS)), run.Timeline.Latest().Seconds())}
	if measured := o.Spans(o.FPS); s.Part != nil && len(measured) > 0 {
		d.Start = measured[0].From.Seconds()
		d.Length = measured[len(measured)-1].To.Seconds()
	}
	for shade := range plot.Shade(len(shadesOf(s))) {
		d.Shades = append(d.Shades, shade.String())
	}
	for _, limit := range plot.Limits {
		d.Limits = append(d.Limits, pageLimit{Ms: limit.Ms, Class: bandClass(limit.Band)})
	}
	values := func(spans []series.Span) []float64 {
		return coll.Map(spans, func(s series.Span) float64 { return s.Value })
	}
	isLeftOut := func(step series.Span) bool { return s.LeftOutBetween(step.From, step.To) != nil }
	target := s.VerdictTarget()
	rate := pageLane{Title: "Frame rate", Unit: "FPS", Decimals: 1, Class: "accent", Target: target, spans: o.Spans(o.FPS)}
	if fine {
		rate.spans = fineRate(&run.Timeline)
	}
	rate.spans = withoutRests(&run.Timeline, rate.spans)
	_, rate.High = plot.RateScale(rate.Target, values(coll.Without(rate.spans, isLeftOut)))
	d.Lanes = []pageLane{rate}
	keys := slices.Concat(keySeries, keyValues(s))
	for _, def := range s.SeriesDefs {
		if def.Name.IsOfPlace() { // the map shows those
			continue
		}
		l := pageLane{
			Title:    def.Title,
			Unit:     def.Unit,
			Decimals: def.Decimals,
			Class:    cmp.Or(laneClasses[def.Unit], "quiet"),
			Key:      slices.Contains(keys, def.Name),
			spans:    o.Spans(o.Series[def.Name]),
		}
		if fine {
			l.spans = run.Spans(def.Name)
		}
		if def.Name.IsValue() {
			l.fitValue(run, def)
		}
		if def.Name == series.GPU {
			l.Class = "gpu"
		}
		if len(l.spans) > 0 {
			l.Low, l.High = plot.SeriesScale(def, values(l.spans))
			d.Lanes = append(d.Lanes, l)
		}
	}
	d.addEvents(run)
	return d
}
