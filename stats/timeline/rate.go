package timeline

import (
	"time"

	"frametop/stats/frames"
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

// Recent tallies the exact frames that end in a window, and returns the newest. complete says that no poll there lacks timestamps.
func (t *Timeline) Recent(window span.Span) (recent frames.Tally, newest Frame, complete bool) {
	complete = true
	t.within(window, func(b *Batch) {
		if b.Polled {
			complete = false
			return
		}
		var at, d time.Duration
		for at, d = range b.unpack() {
			if at > window.From {
				recent.AddExact(b.Period, d)
			}
		}
		newest = t.frameIn(b, at, d)
	})
	return recent, newest, complete
}
