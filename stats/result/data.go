package result

import (
	"frametop/stats/cause"
	"frametop/stats/cost"
	"frametop/stats/explain"
	"frametop/stats/frames"
	"frametop/stats/series"
	"frametop/stats/summary"
	"frametop/stats/timeline"
	"frametop/stats/verdict"
)

// data is what Summarize asks of a run's frames and readings. timelineData answers exactly, and savedData as far as a summary can.
type data interface {
	// target is the one that the answers are judged by. Its FPS is 0 if no layer was followed.
	target() frames.Target
	// against returns the same data under another target.
	against(frames.Target) data
	// verdictTarget is the target of a play. It differs from that of the figures where it is assumed.
	verdictTarget(play *scope) verdict.Target
	// aimingAt returns the same data, with its trouble found against a verdict's target.
	aimingAt(verdict.Target) data

	segments() *segmentList
	markers() timeline.Markers

	// figures, readings and threads are not asked of a scope that they cannot cut out: see Run.resolve.
	figures(*scope) frames.Figures
	readings(*scope) readings
	threads(*scope) []cause.Thread
	// frameCost is given a scope and its play.
	frameCost(sc, play *scope) *cost.Frame
	// trouble is given the figures of the same scope.
	trouble(*scope, frames.Figures) trouble
	memoryGrowth(*scope) *series.Growth
	// store has the readings of the whole run. It is nil if the data has none over time.
	store() *series.Store
	overview() *summary.Overview
	// soak is given the summary so far.
	soak(*scope, *summary.Summary) *summary.Soak

	// timeline is empty for data that does not say when each frame came.
	timeline() *timeline.Timeline
}

// readings sum up each series, and say why those that are nil were not measured.
type readings struct {
	figures     series.Set
	notMeasured map[series.Name]string
}

// trouble is the slow stretches and the hitches of a scope. Its lists are nil where the source cannot say.
type trouble struct {
	stretches []cause.SlowStretch // against the verdict's target
	listed    []cause.SlowStretch // as a summary gives them
	holds     []*explain.Hold
	longest   []cause.Hitch
	hitches   cause.HitchTally
	// inOrder and basis are those of a verdict.Evidence.
	inOrder bool
	basis   frames.Basis

	// asSaved says that nothing was counted, since the summary's own figures stand.
	asSaved     bool
	savedPerMin *float64
}
