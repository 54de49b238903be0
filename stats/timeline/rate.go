package timeline

import (
	"time"

	"frametop/stats/internal/span"
)

// FPS returns the frame rate over each of n steps of time. It is 0 in a pause, and NaN where nothing is known.
// A frame counts in each step by the share of it that lies there, so a freeze is a dip as wide as it was long.
func (t *Timeline) FPS(from, step time.Duration, n int) []float64 {
	frames, seconds := make([]float64, n), make([]float64, n)
	window := span.Of(from, from+step*time.Duration(n))
	column := func(at time.Duration) int { return int((at - from) / step) }
	spread := func(over span.Span, count float64) {
		for part := window.Clip(over); part.From < part.To; {
			i := column(part.From)
			length := min(part.To, from+step*time.Duration(i+1)) - part.From
			frames[i], seconds[i] = frames[i]+count*float64(length)/float64(over.Length()), seconds[i]+length.Seconds()
			part.From += length
		}
	}
	t.within(window, func(s *Batch) {
		if s.Polled || s.From >= from && column(s.From) == column(s.To) {
			spread(span.Of(s.From, s.To), float64(s.Frames))
			return
		}
		for end, d := range s.unpack() {
			spread(span.Of(end-d, end), 1)
		}
	})
	for _, m := range t.Marks {
		if m.Kind == MarkPause {
			spread(span.Of(m.From, m.To), 0)
		}
	}
	for i := range frames {
		frames[i] /= seconds[i]
	}
	return frames
}
