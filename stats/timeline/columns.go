package timeline

import (
	"time"

	"frametop/stats/internal/span"
)

// Columns cuts n columns of width step from the timeline. Each keeps its worst frame, so no zoom hides a spike.
// A column in which no frame ends shows the frame that passes through it.
func (t *Timeline) Columns(from, step time.Duration, n int) []Frame {
	return t.columnsWithout(nil, from, step, n)
}

// PlayColumns is Columns, but a column keeps a frame that is left out only if it has no other. So no load hides a hitch of the play.
func (t *Timeline) PlayColumns(from, step time.Duration, n int) []Frame {
	return t.columnsWithout(t.NotPlay, from, step, n)
}

func (t *Timeline) columnsWithout(notPlay span.Set, from, step time.Duration, n int) []Frame {
	c := columns{
		timeline: t,
		Span:     span.Of(from, from+step*time.Duration(n)),
		step:     step,
		bars:     make([]Frame, n),
		hasEnd:   make([]bool, n),
		hasPlay:  make([]bool, n),
	}
	t.visitBatches(c.Span, func(b *Batch) {
		c.notPlay = notPlay.Touching(b.span())
		if b.Polled {
			c.addPoll(b)
		} else {
			c.addExact(b)
		}
	})
	return c.bars
}

// columns is the result of Columns while it is filled in.
type columns struct {
	timeline *Timeline
	span.Span
	step    time.Duration
	bars    []Frame
	hasEnd  []bool   // a frame ends in the column
	hasPlay []bool   // a frame of the play does
	notPlay span.Set // of the batch that is being added
}

// indexOf is the column of a time, or the nearest one. A column has its end, and not its start.
func (c *columns) indexOf(at time.Duration) int {
	at = min(max(at, c.From+1), c.To)
	return int((at - c.From - 1) / c.step)
}

// offer keeps a frame that ends in a column, if it is the worst there.
func (c *columns) offer(i int, b *Batch, end, length time.Duration) {
	isPlay := len(c.notPlay) == 0 || !c.notPlay.Holds(c.timeline.barOf(b, end, length).Span())
	isBetter := !c.hasEnd[i] || length > c.bars[i].Time
	if isPlay != c.hasPlay[i] && c.hasEnd[i] {
		isBetter = isPlay
	}
	if isBetter {
		c.bars[i] = c.timeline.barOf(b, end, length)
		c.hasEnd[i] = true
		c.hasPlay[i] = isPlay
	}
}

// addPoll gives a poll's worst frame to each of its columns, but for a first one that it only just reaches into.
func (c *columns) addPoll(poll *Batch) {
	first := c.indexOf(poll.From + min(c.step, poll.length())/2)
	for i := first; i <= c.indexOf(poll.To); i++ {
		c.offer(i, poll, poll.To, poll.Worst)
	}
}

func (c *columns) addExact(b *Batch) {
	// In a wide view, most batches lie in one column that has a worse frame already. They need no unpacking.
	if i := c.indexOf(b.To); i == c.indexOf(b.From+1) && c.hasPlay[i] && b.Worst <= c.bars[i].Time {
		return
	}
	for end, length := range b.exactFrames() {
		start := end - length
		if end <= c.From || start >= c.To {
			continue
		}
		last := c.indexOf(end)
		c.offer(last, b, end, length)
		for i := c.indexOf(start + 1); i < last; i++ {
			if !c.hasEnd[i] {
				c.bars[i] = c.timeline.barOf(b, end, length)
			}
		}
	}
}
