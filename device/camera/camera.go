// Package camera takes small pictures of the phone's screen during a run: at regular times, and after a hitch.
package camera

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"time"

	"frametop/device/internal/task"
	"frametop/device/link"
	"frametop/stats/frames"
	"frametop/stats/sample"
)

const (
	// disturbsFor is how long after a screenshot frames may still be late, since it holds up the phone's compositor.
	disturbsFor = 200 * time.Millisecond
	// hitchCooldown keeps a game that hitches all the time from being photographed all the time.
	hitchCooldown = 2 * time.Second
	// shortestHitch is the length that a frame must exceed to be worth a picture.
	shortestHitch = 45 * time.Millisecond

	screencapTimeout = 15 * time.Second
	maxScreenBytes   = 128 << 20
)

// Camera takes pictures in the background, one at a time. Only one goroutine may call its methods.
type Camera struct {
	phone link.Phone
	clock *link.RunClock
	every time.Duration

	task   task.Task[screenshot]
	pixels pixelBuffer // belongs to the task while that is busy

	due           time.Duration // the time of the next regular picture
	cooldownUntil time.Duration // a hitch gets no picture before this
	lastEnded     time.Duration // when the phone finished sending the last screenshot, even one that failed
	sawHitch      bool          // since the last picture
	warned        bool
}

type screenshot struct {
	picture sample.Picture
	err     error
}

// New returns a camera that takes a picture once in each period of the length every. If every is 0, it takes none.
func New(phone link.Phone, clock *link.RunClock, every time.Duration) *Camera {
	return &Camera{phone: phone, clock: clock, every: every}
}

// Observe looks in a sample for a hitch that began after the last screenshot, and so was not caused by it.
// watched returns the surfaces of the game's layer.
func (c *Camera) Observe(s *sample.Sample, watched func() []string) {
	if c.every == 0 || c.task.Busy() {
		return
	}
	undisturbed := c.lastEnded + disturbsFor
	for i := range s.Presents {
		if hasHitchAfter(&s.Presents[i], undisturbed) {
			c.sawHitch = true
		}
	}
	if s.Poll == nil {
		return
	}
	// A phone without timestamps only has histograms, which do not say when in the last second a frame came.
	for i := range s.Poll.Layers {
		counts := &s.Poll.Layers[i]
		worst, usual := worstAndMedian(&counts.Intervals)
		earliestStart := s.At - time.Second - worst
		if isHitch(worst, usual) && earliestStart > undisturbed && slices.Contains(watched(), counts.Surface) {
			c.sawHitch = true
		}
	}
}

// isHitch reports whether a frame is worth a picture. It must be clearly over twice the usual length.
func isHitch(length, usual time.Duration) bool {
	return length > shortestHitch && length > 2*usual+usual/4
}

func hasHitchAfter(p *sample.Presents, after time.Duration) bool {
	if len(p.Intervals) == 0 {
		return false
	}
	usual := max(p.Period, slices.Min(p.Intervals))
	start := p.Start
	for _, length := range p.Intervals {
		if start > after && isHitch(length, usual) {
			return true
		}
		start += length
	}
	return false
}

// worstAndMedian returns the least that the longest frame and the median frame can have taken.
func worstAndMedian(h *frames.Histogram) (worst, median time.Duration) {
	worst, _ = h.Worst().Range()
	median, _ = h.AtRank(h.Total() / 2).Range()
	return worst, median
}

// StartIfDue starts to take a picture, if one is due and none is under way.
func (c *Camera) StartIfDue(ctx context.Context) {
	if c.every == 0 || c.task.Busy() {
		return
	}
	now := c.clock.Elapsed()
	dueForHitch := c.sawHitch && now >= c.cooldownUntil
	if now < c.due && !dueForHitch {
		return
	}
	if c.sawHitch {
		c.cooldownUntil = now + hitchCooldown
	}
	c.sawHitch = false
	c.due = now.Truncate(c.every) + c.every
	c.task.Start(c.clock.Clock, func() screenshot { return c.take(ctx, now) })
}

func (c *Camera) take(ctx context.Context, now time.Duration) screenshot {
	limited, cancel := context.WithTimeout(ctx, screencapTimeout)
	defer cancel()
	shot := screenshot{picture: sample.Picture{From: now, To: now}}
	c.pixels.raw.Reset()
	// The phone is busy until the last byte, since it passes them all through a pseudo-terminal.
	c.pixels.onWrite = func() { shot.picture.To = max(c.clock.Elapsed(), now) }
	err := c.phone.Screencap(limited, &c.pixels)
	runEnded := ctx.Err() != nil
	switch {
	case err == nil:
		shot.picture.JPEG, shot.err = shrink(c.pixels.raw.Bytes())
	case !runEnded:
		shot.err = err
	}
	return shot
}

// Collect returns the picture that has been finished since the last call, if there is one. The sample has no time yet.
func (c *Camera) Collect() (s sample.Sample, ok bool) {
	select {
	case outcome := <-c.task.Done():
		return c.finish(outcome), true
	default:
		return sample.Sample{}, false
	}
}

// Wait is like Collect, but waits for a picture that is under way.
func (c *Camera) Wait() (s sample.Sample, ok bool) {
	if !c.task.Busy() {
		return sample.Sample{}, false
	}
	return c.finish(<-c.task.Done()), true
}

// finish returns a sample even for a screenshot that failed, since that may still have cost frames.
func (c *Camera) finish(outcome task.Outcome[screenshot]) sample.Sample {
	shot := c.task.Finish(outcome)
	c.lastEnded = shot.picture.To
	s := sample.Sample{Picture: &shot.picture}
	if shot.err != nil && !c.warned {
		c.warned = true
		s.Events = []sample.Event{sample.Warning("A picture of the screen is missing: " + shot.err.Error() + ".")}
	}
	return s
}

// pixelBuffer takes screencap's output. It is reused, since a screen is 10 MB.
type pixelBuffer struct {
	raw     bytes.Buffer
	onWrite func()
}

func (p *pixelBuffer) Write(b []byte) (int, error) {
	p.onWrite()
	if p.raw.Len() == 0 {
		p.raw.Grow(min(expectedSize(b), maxScreenBytes))
	}
	if p.raw.Len() > maxScreenBytes {
		return 0, errors.New("the reply is larger than any screen")
	}
	return p.raw.Write(b)
}
