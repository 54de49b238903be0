package result

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/cost"
	"frametop/stats/frames"
	"frametop/stats/maybe"
	"frametop/stats/series"
	"frametop/stats/summary"
	"frametop/stats/timeline"
	"frametop/stats/units"
	"frametop/stats/verdict"
)

// Saved makes a run of a summary that this release made. A file may be of an earlier one, and goes through Open.
func Saved(s summary.Summary) *Run {
	facts := Facts{
		Source:     s.Source,
		Label:      s.Label,
		StartedAt:  s.StartedAt,
		Length:     units.FromSeconds(maybe.Value(s.DurationS)),
		Device:     s.Device,
		App:        s.App,
		Setup:      s.Setup,
		Notes:      s.Notes,
		Layer:      s.Layer,
		Layers:     s.Layers,
		Handover:   s.Handover,
		BeforeRun:  s.BeforeRun,
		Unfinished: s.Unfinished,
		Failures:   s.Failures,
		Warnings:   coll.Without(s.Warnings, summary.Warning.OfFigures),
		Remarks:    s.Remarks,
		Missing:    MissingTime{Percent: s.MissingPercent, Parts: s.Missing, Pauses: s.Pauses},
		Gaps:       s.Gaps,
		OpenFrame:  s.OpenFrame,
		Away:       awayIn(&s),
		Exits:      s.Exits,
		Unwatched:  s.Unwatched,
		Conditions: s.Conditions,
		SeriesDefs: s.Series.Defs(),
		Counters:   Counters{Causes: s.Causes, Display: s.Display, Stages: s.Stages, Rests: s.Rests},
		Part:       s.Part,
		CutShort:   s.CutShort,
	}
	return &Run{Facts: facts, data: newSavedData(&s, savedTarget(&s))}
}

func savedTarget(s *summary.Summary) frames.Target {
	return frames.Target{FPS: maybe.Value(s.TargetFPS), Given: maybe.Value(maybe.Value(s.Verdict).TargetFrom) == summary.FromFlag}
}

func awayIn(s *summary.Summary) (away []Away) {
	for _, l := range s.LeftOut() {
		if l.Kind == summary.Away {
			away = append(away, Away{Span: l.Span(), Activity: l.Name})
		}
	}
	return away
}

// savedData answers from a summary. That is exact for the summary's own view, and for the figures of one scene.
// All else is estimated from histograms and from the longest hitches, and a summary that rests on it has the warning Estimated.
type savedData struct {
	*summary.Summary
	judgedBy frames.Target
	aimedAt  float64 // the verdict's target

	allSegments func() *segmentList
	allMarkers  func() timeline.Markers
	allReadings func() *series.Store // as far as the overview has them
}

func newSavedData(s *summary.Summary, target frames.Target) *savedData {
	d := &savedData{Summary: s, judgedBy: target, aimedAt: s.VerdictTarget(), allMarkers: sync.OnceValue(s.Markers)}
	d.allSegments = sync.OnceValue(func() *segmentList {
		return newSegmentList(d.recountSegments(s.Segments), d.recountSegments(s.PooledSegments))
	})
	d.allReadings = sync.OnceValue(d.readOverview)
	return d
}

func (d *savedData) target() frames.Target             { return d.judgedBy }
func (d *savedData) against(target frames.Target) data { return newSavedData(d.Summary, target) }
func (d *savedData) segments() *segmentList            { return d.allSegments() }
func (d *savedData) markers() timeline.Markers         { return d.allMarkers() }
func (d *savedData) timeline() *timeline.Timeline      { return &timeline.Timeline{} }
func (d *savedData) overview() *summary.Overview       { return d.Overview }

// hasOtherTarget reports whether the summary was saved against another frame rate.
func (d *savedData) hasOtherTarget() bool {
	return d.HasFrames() && d.judgedBy.FPS > 0 && d.judgedBy.FPS != d.Aim()
}

// verdictTarget keeps what the summary has assumed, which rests on its frames.
func (d *savedData) verdictTarget(*scope) verdict.Target {
	switch {
	case d.judgedBy.Given:
		return verdict.Target{FPS: d.judgedBy.FPS, From: summary.FromFlag}
	case d.hasOtherTarget():
		return verdict.Target{FPS: d.judgedBy.FPS, From: summary.Assumed, Shared: true}
	}
	return verdict.Target{FPS: d.VerdictTarget(), From: maybe.Value(maybe.Value(d.Verdict).TargetFrom)}
}

func (d *savedData) aimingAt(target verdict.Target) data {
	other := *d
	other.aimedAt = target.FPS
	return &other
}

// standsFor reports whether the saved verdict is that of the scope.
func (d *savedData) standsFor(sc *scope) bool {
	guessIsReplaced := d.judgedBy.Given && d.TargetIsAssumed()
	return sc.whole && !d.hasOtherTarget() && d.aimedAt == d.VerdictTarget() && !guessIsReplaced
}

// keepsFigures reports whether the saved figures hold. A target that the user gives also sets the pace, so they are then counted anew.
func (d *savedData) keepsFigures() bool {
	return !d.hasOtherTarget() && d.judgedBy.Given == savedTarget(d.Summary).Given
}

func (d *savedData) recount(f frames.Figures) frames.Figures {
	if d.keepsFigures() {
		return f
	}
	own := CommonPace(d.judgedBy, []*summary.Summary{{Figures: f}})
	return own.recount(f, d.Aim())
}

func (d *savedData) recountSegments(segments []summary.Segment) []summary.Segment {
	if d.keepsFigures() {
		return segments
	}
	segments = slices.Clone(segments)
	for i := range segments {
		segments[i].Figures = d.recount(segments[i].Figures)
		segments[i].FrameCost = d.retarget(segments[i].FrameCost)
	}
	return segments
}

func (d *savedData) figures(sc *scope) frames.Figures {
	if sc.whole || sc.segments == nil { // a time away has no frames to take out
		return d.recount(d.Figures)
	}
	var only frames.Figures
	var all []*frames.Metrics
	for _, scene := range d.segments().scenesOf(sc.segments) {
		if metrics, _ := scene.Best(); metrics != nil {
			only = scene.Figures
			all = append(all, metrics)
		}
	}
	if len(all) <= 1 {
		return only
	}
	return frames.Joined(frames.Target{FPS: d.viewTargetFPS(), Given: d.judgedBy.Given}, all...)
}

// viewTargetFPS is the target of the view. Aim is the one that the summary was saved with.
func (d *savedData) viewTargetFPS() float64 {
	if d.judgedBy.FPS > 0 {
		return d.judgedBy.FPS
	}
	return d.Aim()
}

func (d *savedData) readings(*scope) readings {
	return readings{figures: d.Series, notMeasured: d.SeriesNotMeasured}
}

func (d *savedData) threads(sc *scope) []cause.Thread {
	if sc.whole {
		return d.Threads
	}
	return nil
}

func (d *savedData) frameCost(sc, play *scope) *cost.Frame {
	if sc.whole {
		return d.retarget(d.FrameCost)
	}
	return d.segments().pool(play.segments).FrameCost
}

// retarget keeps a higher target that the verdict assumed, unless the user gives one.
func (d *savedData) retarget(saved *cost.Frame) *cost.Frame {
	if saved == nil || d.keepsFigures() {
		return saved
	}
	if d.judgedBy.Given {
		return saved.Against(d.judgedBy.FPS)
	}
	return saved.Against(max(d.viewTargetFPS(), saved.TargetFPS))
}

func (d *savedData) trouble(sc *scope, figures frames.Figures) trouble {
	found := trouble{listed: d.SlowStretches, longest: d.Hitches, basis: frames.Timestats}
	if d.standsFor(sc) && d.Verdict != nil {
		found.asSaved = true
		found.savedPerMin = d.HitchesPerMin
		return found
	}
	if !sc.whole {
		found.listed = clipStretches(d.SlowStretches, sc.measured, d.markers())
		found.longest = d.hitchesIn(sc)
	}
	isFastEnough := func(s cause.SlowStretch) bool { return !frames.FallsShort(s.AvgFPS, d.aimedAt) }
	found.stretches = found.listed
	if d.aimedAt != d.Aim() {
		found.stretches = coll.Without(found.listed, isFastEnough)
	}
	if d.hasOtherTarget() {
		found.listed = found.stretches
	}
	metrics, _ := figures.Best()
	if metrics == nil {
		return found
	}

	buckets := bucketJudge{metrics: metrics, stretches: found.stretches, listed: found.longest}
	if !sc.whole {
		leftOutAway := timeAway(awayIn(d.Summary)).Minus(sc.measured).Intersect(sc.withIgnored)
		buckets.excused = coll.Without(d.Hitches, func(h cause.Hitch) bool { return !leftOutAway.Holds(h.Span()) })
	}
	buckets.distribution, _ = metrics.Buckets(d.aimedAt)
	buckets.pacing = frames.NewPacing(buckets.distribution, frames.Target{FPS: d.aimedAt, Given: d.judgedBy.Given})
	for _, stretch := range coll.Without(found.stretches, isFastEnough) {
		if stretch.AvgFPS > 0 && d.Source.Traits().Times {
			buckets.slowestFPS = min(cmp.Or(buckets.slowestFPS, stretch.AvgFPS), stretch.AvgFPS)
		}
	}
	found.hitches = buckets.tally()
	return found
}

// hitchesIn falls back on the worst hitch of the scope's segments, if it has none of the run's longest.
func (d *savedData) hitchesIn(sc *scope) []cause.Hitch {
	hitches := coll.Without(d.Hitches, func(h cause.Hitch) bool { return !sc.measured.Holds(h.Span()) })
	if worst := d.segments().pool(sc.segments).WorstHitch; len(hitches) == 0 && worst != nil {
		return []cause.Hitch{*worst}
	}
	return hitches
}

func (d *savedData) memoryGrowth(sc *scope) *series.Growth {
	switch {
	case d.Overview == nil:
		return nil
	case sc.whole:
		length := time.Duration(len(d.Overview.FPS)) * units.FromSeconds(d.Overview.StepS)
		return d.allReadings().MemoryGrowth(0, length)
	}
	return growthIn(d.allReadings(), sc)
}

func (d *savedData) store() *series.Store {
	if d.Overview == nil {
		return nil
	}
	return d.allReadings()
}

// readOverview turns the overview's memory back into readings.
func (d *savedData) readOverview() *series.Store {
	var store series.Store
	step := units.FromSeconds(d.Overview.StepS)
	for _, name := range append([]series.Name{series.RSS, series.Swap}, series.MemoryKinds...) {
		for i, value := range d.Overview.Series[name] {
			reading := series.Reading{At: time.Duration(i) * step, Over: step}
			series.AddOr(&reading, name, value, "")
			store.Add(reading, 0)
		}
	}
	return &store
}

// soak leaves out the figures that rest on frames which the scope ignores.
func (d *savedData) soak(sc *scope, s *summary.Summary) *summary.Soak {
	if d.Soak == nil || sc.whole && !d.hasOtherTarget() {
		return d.Soak
	}
	soak := &summary.Soak{
		ThrottledAfterS: s.ThrottledAt(),
		MemoryGrowth:    d.Soak.MemoryGrowth,
		BatteryPerHour:  d.Soak.BatteryPerHour,
		BatteryHours:    d.Soak.BatteryHours,
		Minutes:         d.Soak.Minutes,
	}
	if sc.whole {
		soak.SustainedFPS = d.Soak.SustainedFPS
		soak.EnergyPerFrameMJ = d.Soak.EnergyPerFrameMJ
	} else if d.Overview != nil {
		soak.SustainedFPS = meanOfLastThird(d.Overview.Only(sc.measured).FPS)
	}
	return soak
}

func meanOfLastThird(values []*float64) *float64 {
	var sum, count float64
	for _, value := range values[len(values)*2/3:] {
		if value != nil {
			sum += *value
			count++
		}
	}
	return known(sum/count, 2)
}
