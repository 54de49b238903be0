package device

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"time"

	"frametop/device/picture"
	"frametop/stats/maybe"
	"frametop/stats/sample"
)

const (
	// A capture holds up the phone's compositor, and the frames just after it may still be late.
	captureLingers = 200 * time.Millisecond
	// fewestApart keeps a game that hitches all the time from being photographed all the time.
	fewestApart   = 2 * time.Second
	captureLimit  = 15 * time.Second
	largestScreen = 128 << 20
)

// camera takes pictures beside the poller, one at a time.
type camera struct {
	phone Phone
	clock *runClock
	every time.Duration // 0 for none
	errand[shot]
	due       time.Duration
	restUntil time.Duration  // from pictures of hitches
	last      sample.Picture // when the last was tried
	hitch     bool           // there has been one since
	failed    bool
	pixels    pixels
}

type shot struct {
	sample.Picture
	err error
}

// pixels is reused, since a screen is 10 MB. By its first byte the phone has made the capture.
type pixels struct {
	raw   bytes.Buffer
	first func()
}

func (p *pixels) Write(b []byte) (int, error) {
	if p.raw.Len() == 0 {
		p.first()
		p.raw.Grow(min(picture.Size(b), largestScreen))
	}
	if p.raw.Len() > largestScreen {
		return 0, errors.New("the reply is larger than any screen")
	}
	return p.raw.Write(b)
}

// watch looks for a hitch that began after the last capture, and so was not made by it.
func (c *camera) watch(s *sample.Sample, watched func() []string) {
	const shortest = 45 * time.Millisecond
	if c.every == 0 || c.busy {
		return
	}
	after := c.last.To + captureLingers
	for _, p := range s.Presents {
		at, before := p.Start, p.Period
		if len(p.Intervals) > 0 {
			before = max(before, slices.Min(p.Intervals))
		}
		for _, d := range p.Intervals {
			c.hitch = c.hitch || at > after && d > shortest && d > 2*before+before/4
			at += d
		}
	}
	for _, counts := range maybe.Value(s.Poll).Layers { // for a phone without timestamps
		worst, _ := counts.Intervals.Worst().Range()
		usual, _ := counts.Intervals.AtRank(counts.Intervals.Total() / 2).Range()
		c.hitch = c.hitch || worst > max(shortest, 2*usual+usual/4) && s.At-time.Second-worst > after && slices.Contains(watched(), counts.Surface)
	}
}

// start takes a picture, if one is due.
func (c *camera) start(ctx context.Context) {
	now := c.clock.now()
	if c.every == 0 || c.busy || now < c.due && (!c.hitch || now < c.restUntil) {
		return
	}
	if c.hitch {
		c.restUntil = now + fewestApart
	}
	c.hitch, c.due = false, (now/c.every+1)*c.every
	c.send(c.clock.Clock, func() shot {
		limited, cancel := context.WithTimeout(ctx, captureLimit)
		defer cancel()
		s := shot{Picture: sample.Picture{From: now, To: now}}
		c.pixels.raw.Reset()
		c.pixels.first = func() { s.To = max(c.clock.now(), now) }
		switch err := c.phone.Screencap(limited, &c.pixels); {
		case err == nil:
			s.JPEG, s.err = picture.Shrink(c.pixels.raw.Bytes())
		case ctx.Err() == nil: // else it was the run that ended
			s.err = err
		}
		return s
	})
}

// collectPicture comes before a round, whose hitches are set against it.
func (p *Poller) collectPicture() {
	select {
	case o := <-p.camera.done:
		p.takePicture(o)
	default:
	}
}

// takePicture adds a capture that failed too, since it may still have cost frames.
func (p *Poller) takePicture(o outcome[shot]) {
	c := &p.camera
	s := c.take(o)
	out := sample.Sample{At: p.latest, Picture: &s.Picture}
	if c.last = s.Picture; s.err != nil && !c.failed {
		c.failed, out.Events = true, []sample.Event{sample.Warning("A picture of the screen is missing: " + s.err.Error() + ".")}
	}
	p.add(out)
}
