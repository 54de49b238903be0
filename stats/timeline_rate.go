package stats

import "time"

// FPS returns the frame rate over each of n steps of time. It is 0 in a pause, and NaN where nothing is known.
// A frame counts in each step by the share of it that lies there, so a freeze is a dip as wide as it was long.
func (t *Timeline) FPS(from, step time.Duration, n int) []float64 {
	frames, seconds := make([]float64, n), make([]float64, n)
	window := stretch{from, from + step*time.Duration(n)}
	column := func(at time.Duration) int { return int((at - from) / step) }
	spread := func(over stretch, count float64) {
		for part := window.clip(over); part.from < part.to; {
			i := column(part.from)
			length := min(part.to, from+step*time.Duration(i+1)) - part.from
			frames[i], seconds[i] = frames[i]+count*float64(length)/float64(over.length()), seconds[i]+length.Seconds()
			part.from += length
		}
	}
	t.within(window, func(s *span) {
		if s.polled || s.from >= from && column(s.from) == column(s.to) {
			spread(stretch{s.from, s.to}, float64(s.frames))
			return
		}
		for end, d := range s.unpack() {
			spread(stretch{end - d, end}, 1)
		}
	})
	for _, m := range t.Marks {
		if m.Kind == MarkPause {
			spread(stretch{m.From, m.To}, 0)
		}
	}
	for i := range frames {
		frames[i] /= seconds[i]
	}
	return frames
}
