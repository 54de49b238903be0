package timeline

import (
	"time"

	"frametop/stats/internal/span"
)

// FPS returns the frame rate over each of n steps of time. It is 0 in a pause, and NaN where nothing is known.
// A frame counts in each step by the share of it that lies there, so a freeze is a dip as wide as it was long.
func (t *Timeline) FPS(from, step time.Duration, n int) []float64 {
	return t.fpsWithout(nil, from, step, n)
}

// PlayFPS is FPS without the time that is not play.
func (t *Timeline) PlayFPS(from, step time.Duration, n int) []float64 {
	return t.fpsWithout(t.NotPlay, from, step, n)
}

func (t *Timeline) fpsWithout(notPlay span.Set, from, step time.Duration, n int) []float64 {
	counts := make([]float64, n)
	seconds := make([]float64, n)
	window := span.Of(from, from+step*time.Duration(n))
	stepOf := func(at time.Duration) int { return int((at - from) / step) }
	spread := func(over span.Span, count float64) {
		if len(notPlay) > 0 && notPlay.Holds(over) {
			return
		}
		for rest := window.Clip(over); rest.From < rest.To; {
			i := stepOf(rest.From)
			stepEnd := from + step*time.Duration(i+1)
			length := min(rest.To, stepEnd) - rest.From
			counts[i] += count * float64(length) / float64(over.Length())
			seconds[i] += length.Seconds()
			rest.From += length
		}
	}
	t.visitBatches(window, func(b *Batch) {
		inOneStep := b.From >= from && stepOf(b.From) == stepOf(b.To)
		if b.Polled || inOneStep && len(notPlay.Touching(b.span())) == 0 {
			spread(b.span(), float64(b.Frames))
			return
		}
		for end, length := range b.exactFrames() {
			spread(span.Of(end-length, end), 1)
		}
	})
	for _, m := range t.Marks {
		if m.Kind != MarkPause {
			continue
		}
		for _, silent := range (span.Set{span.Of(m.From, m.To)}).Minus(notPlay) {
			spread(silent, 0)
		}
	}
	rates := counts
	for i := range rates {
		rates[i] /= seconds[i] // 0 over 0 is NaN
	}
	return rates
}
