package timeline

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"frametop/stats/cause"
	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/units"
)

// longFrame is a frame that may be a hitch.
type longFrame struct {
	span.Span    // the frame itself, or its poll
	time, period time.Duration
	polled       bool
}

func (f Frame) long() longFrame {
	return longFrame{span.Of(f.At-max(f.Time, f.PollTime), f.At), f.Time, f.Period, f.PollFrames > 0}
}

// judge sets frames against those around them. It is quickest when they come in order.
type judge struct {
	*Timeline
	usualMs map[time.Duration]float64 // by second
}

func (t *Timeline) judge() judge { return judge{t, map[time.Duration]float64{}} }

// setting goes by the slowest of the frame's second and those on either side, so that a change of scene is no hitch.
func (j judge) setting(f longFrame) (in cause.Baseline, isHitch bool) {
	const fewest = 3 // frames: fewer are no rate
	own := f.To.Truncate(time.Second)
	for second := own - time.Second; second <= own+time.Second; second += time.Second {
		ms, known := j.usualMs[second]
		if !known {
			if around := j.Frames(second, second+time.Second); around.Count >= fewest {
				ms = around.UsualMs
			}
			j.usualMs[second] = ms
		}
		in.Usual = max(in.Usual, units.FromMillis(ms))
	}
	about := span.Of(f.From-time.Second, f.To+time.Second)
	in.InSlowStretch, in.Overworked = len(j.Slow.Touching(about)) > 0, len(j.SlowWithCulprit.Touching(about)) > 0
	pace, limit := j.Pacing.Around(units.Millis(in.Usual), f.period, in.InSlowStretch)
	in.Pace = pace
	in.InTime = j.Pacing.InTime(f.period)
	if !in.InSlowStretch {
		in.Usual = min(in.Usual, pace*5/4)
	}
	return in, f.time > limit
}

// AddHitches adds the late frames whose middle lies in a span. They are judged as in the whole run.
func (t *Timeline) AddHitches(within span.Span, into *cause.HitchTally) {
	j := t.judge()
	var batches []*Batch
	owners := map[*Batch]*History{}
	for i := range t.Surfaces {
		t.Surfaces[i].within(within, func(b *Batch) {
			if b.Worst > b.Period*5/4 || b.Period > frames.DefaultPeriod*5/4 { // a slow period may be a stated one
				if batches = append(batches, b); b.Polled {
					owners[b] = &t.Surfaces[i]
				}
			}
		})
	}
	slices.SortStableFunc(batches, func(a, b *Batch) int { return cmp.Compare(a.From, b.From) })
	for _, b := range batches {
		if middle := (b.From + b.To) / 2; !b.Polled {
			j.addExact(b, within, into)
		} else if middle >= within.From && middle < within.To {
			j.addPoll(owners[b], b, into)
		}
	}
}

func (j judge) addExact(b *Batch, within span.Span, into *cause.HitchTally) {
	period, previous := j.Pacing.Period(b.Period), time.Duration(0)
	for end, d := range b.unpack() {
		if middle := end - d/2; d > period*3/2 && middle >= within.From && middle < within.To {
			f := longFrame{span.Of(end-d, end), d, b.Period, false}
			if in, isHitch := j.setting(f); isHitch {
				into.Add(j.explain(f, in), 1, in)
			} else if previous > 0 && d > previous+period/2 {
				into.Uneven.Add(1, end, previous, d, in)
			}
		}
		previous = d
	}
}

// addPoll leaves out the frames that have timestamps too. The two resolutions place a frame a little differently.
func (j judge) addPoll(h *History, poll *Batch, into *cause.HitchTally) {
	var stamped frames.Histogram
	h.exactIn(span.Set{span.Of(poll.From-time.Second, poll.To+time.Second)}, func(_, _ time.Duration, run []time.Duration, _ bool) {
		for _, d := range run {
			stamped[frames.BucketOf(d)]++
		}
	})
	in, _ := j.setting(longFrame{span.Of(poll.From, poll.To), poll.Worst, poll.Period, true})
	for _, b := range slices.Backward(j.lengths(poll)) {
		f, bucket := longFrame{span.Of(poll.From, poll.To), b.Time, poll.Period, true}, frames.BucketOf(b.Time)
		n := b.Count - stamped[max(bucket-1, 0)] - stamped[bucket] - stamped[min(bucket+1, frames.OpenBucket)]
		if _, isHitch := j.setting(f); isHitch && n > 0 {
			into.Add(j.explain(f, in), n, in)
		}
	}
	// A poll has no order. One with two lengths may only hold a change of scene, unless the next has two as well.
	if next := endingAfter(h.Polls, poll.To); len(next) > 0 && stamped.Total() == 0 {
		n, short := j.mixed(poll, in.Pace)
		if again, _ := j.mixed(&next[0], in.Pace); min(n, again) > 0 {
			into.Uneven.Add(min(n, again), poll.To, short, in.Pace, in)
		}
	}
}

// lengths lists a poll's frames, shortest first.
func (t *Timeline) lengths(poll *Batch) frames.Bins {
	var sum frames.Tally
	for part := range poll.parts() {
		part.Period = t.Pacing.Period(part.Period)
		sum.AddPolled(part)
	}
	return sum.Timestats().All
}

// mixed is the lesser of the numbers of a poll's frames at a pace and under it.
func (t *Timeline) mixed(poll *Batch, pace time.Duration) (n int, short time.Duration) {
	half, at, under := t.Pacing.Period(poll.Period)/2, 0, 0
	for _, b := range t.lengths(poll) {
		if b.Time < pace-half {
			under, short = under+b.Count, b.Time
		} else if b.Time < pace+half {
			at += b.Count
		}
	}
	return min(at, under), short
}

// HitchesIn sums up the late frames of a part of the run.
func (t *Timeline) HitchesIn(set span.Set) *cause.HitchTally {
	var late cause.HitchTally
	for _, within := range t.openEnded(set) {
		t.AddHitches(within, &late)
	}
	return &late
}

// WorstHitch is nil if the longest frame of the span is no hitch.
func (t *Timeline) WorstHitch(within span.Span) *cause.Hitch {
	var worst Frame
	t.within(within, func(s *Batch) {
		if s.Worst <= worst.Time {
			return
		}
		for f := range t.frames(s) {
			if f.Time > worst.Time && (span.Set{within}).Holds(f.long().Span) {
				worst = f
			}
		}
	})
	if h, isHitch := t.Explain(worst); isHitch {
		return &h
	}
	return nil
}

// NextHitch finds the nearest one beyond a time.
func (t *Timeline) NextHitch(at time.Duration, dir Direction) (next Frame, found bool) {
	j, sign := t.judge(), time.Duration(dir)
	for near, far := time.Duration(0), 10*time.Second; !found && near <= t.Latest()+at.Abs(); near, far = far, 4*far {
		t.within(span.Of(min(at+sign*near, at+sign*far), max(at+sign*near, at+sign*far)), func(s *Batch) {
			for f := range t.frames(s) {
				if f.Time > f.Period*3/2 && sign*f.At > sign*at && (!found || sign*f.At < sign*next.At) {
					if _, isHitch := j.setting(f.long()); isHitch {
						next, found = f, true
					}
				}
			}
		})
	}
	return next, found
}

// PaceOfHitch returns a test for frames, which gives the pace around a hitch and 0 for any other frame.
func (t *Timeline) PaceOfHitch() func(end, length, period time.Duration) time.Duration {
	j := t.judge()
	return func(end, length, period time.Duration) time.Duration {
		if length > period*3/2 {
			if in, isHitch := j.setting(longFrame{span.Of(end-length, end), length, period, false}); isHitch {
				return in.Pace
			}
		}
		return 0
	}
}

// FrameOf returns a hitch's bar.
func (t *Timeline) FrameOf(h cause.Hitch) Frame {
	return t.Columns(units.FromMillis(1000*h.AtS+h.Ms/2), units.FromMillis(h.Ms*3/4), 1)[0]
}

// Explain returns the cause of a bar of the timeline. It is false for one that is no hitch.
func (t *Timeline) Explain(f Frame) (cause.Hitch, bool) {
	if f.Time == 0 {
		return cause.Hitch{}, false
	}
	in, isHitch := t.judge().setting(f.long())
	if !isHitch {
		return cause.Hitch{}, false
	}
	return t.explain(f.long(), in), true
}

func (t *Timeline) explain(f longFrame, in cause.Baseline) cause.Hitch {
	s := t.stall(f)
	s.Pace = in.Pace
	found := t.CauseInputs().Explain(s)
	if t.Traced != nil {
		found = t.withTrace(found, s)
	}
	h := found.Hitch()
	if i := sort.Search(len(t.Pictures), func(i int) bool { return t.Pictures[i].To >= f.From }); i < len(t.Pictures) && t.Pictures[i].From <= f.To {
		h.Screenshot, h.TooShort = true, false
	}
	// Of a poll's frame, only the middle of the poll is known.
	middle := (f.From + f.To) / 2
	h.AtS, h.Ms, h.Segment = units.Seconds(max(middle-f.time/2, 0)), units.RoundMs(f.time), t.Markers.SegmentAt(middle)
	return h
}
