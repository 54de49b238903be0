package result

import (
	"slices"

	"frametop/stats/series"
)

// Spans gives a series over time: each change from a timeline, else each step of the summary's overview.
func (r *Run) Spans(name series.Name) []series.Span {
	if o := r.Summary.Overview; o != nil && r.Timeline.Empty() {
		return o.Spans(o.Series[name])
	}
	return slices.Collect(r.Timeline.Readings.Track(name).Spans(0, r.Timeline.Latest()))
}
