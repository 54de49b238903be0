package timeline

import (
	"time"

	"frametop/stats/internal/span"
)

// FirstSegment names the part of a run before its first marker.
const FirstSegment = "start"

// Markers are the starts of a run's segments, in order of time. They alone say which segment holds a time.
type Markers []Mark

// after is the index of the first marker that is later than a time.
func (m Markers) after(at time.Duration) int {
	return firstAfter(m, at)
}

// SegmentAt names the segment that holds a moment. It is nil in a run without markers.
func (m Markers) SegmentAt(at time.Duration) *string {
	if len(m) == 0 {
		return nil
	}
	later := m.after(at)
	if later == 0 {
		return new(FirstSegment)
	}
	return new(m[later-1].Text)
}

// AnyBetween reports whether a segment starts after one time, and no later than another.
func (m Markers) AnyBetween(from, to time.Duration) bool { return m.after(from) < m.after(to) }

// SegmentOf names the one segment that holds nearly all of a span. It is nil if the span lies in several.
func (m Markers) SegmentOf(s span.Span) *string {
	// A scene is logged a moment before or after its frames change.
	const mostSlack = 500 * time.Millisecond
	slack := min(s.Length()/2, mostSlack)
	core := span.Of(s.From+slack, s.To-slack)
	if next := m.after(core.From); next < len(m) && m[next].From < core.To {
		return nil
	}
	return m.SegmentAt(core.From)
}

// Named returns the segments whose name fits, as marks that reach to their end. The last segment lasts until the end of the run.
func (m Markers) Named(fits func(name string) bool, end time.Duration) (segments []Mark) {
	if len(m) > 0 && m[0].From > 0 && fits(FirstSegment) {
		segments = append(segments, Mark{Kind: MarkUser, To: min(m[0].From, end), Text: FirstSegment})
	}
	for i, marker := range m {
		marker.To = end
		if i+1 < len(m) {
			marker.To = min(m[i+1].From, end)
		}
		if marker.To > marker.From && fits(marker.Text) {
			segments = append(segments, marker)
		}
	}
	return segments
}
