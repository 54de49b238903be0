package timeline

import (
	"sort"
	"time"

	"frametop/stats/cause"
	"frametop/stats/explain"
	"frametop/stats/internal/span"
	"frametop/stats/maybe"
	"frametop/stats/units"
)

// mayBeHitch is false for a frame that took one refresh. It spares judging most frames.
func mayBeHitch(length, period time.Duration) bool { return length > period*3/2 }

// longExact describes a frame that has a timestamp, without its Pace and Handoff.
func (t *Timeline) longExact(end, length, statedPeriod time.Duration) explain.LongFrame {
	return explain.LongFrame{
		Span:         span.Of(end-length, end),
		Length:       length,
		Period:       t.Pacing.Period(statedPeriod),
		StatedPeriod: statedPeriod,
	}
}

// longPolled describes one of a poll's frames, without its Pace.
func (t *Timeline) longPolled(poll span.Span, length, statedPeriod time.Duration) explain.LongFrame {
	f := t.longExact(poll.To, length, statedPeriod)
	f.Span = poll
	f.Polled = true
	return f
}

// longBar describes a bar of the timeline.
func (t *Timeline) longBar(bar Frame) explain.LongFrame {
	if bar.PollFrames > 0 {
		return t.longPolled(bar.Span(), bar.Time, bar.Period)
	}
	return t.longExact(bar.At, bar.Time, bar.Period)
}

// judge tells which long frames are hitches, and why. It keeps what it has worked out, so it is quickest for frames near each other.
type judge struct {
	*Timeline
	usualBySecond map[time.Duration]time.Duration
	inputs        *explain.Inputs // nil until a hitch is explained
	onlyCounts    bool            // no hitch gets a cause
}

func (t *Timeline) newJudge() *judge {
	return &judge{Timeline: t, usualBySecond: map[time.Duration]time.Duration{}}
}

// usualIn is the usual frame time of the second that begins at a time. It is 0 if that has too few frames.
func (j *judge) usualIn(second time.Duration) time.Duration {
	usual, known := j.usualBySecond[second]
	if !known {
		if sum := j.Frames(second, second+time.Second); sum.Count >= explain.FewestForRate {
			usual = units.FromMillis(sum.UsualMs)
		}
		j.usualBySecond[second] = usual
	}
	return usual
}

// baseline sets a frame against those around it.
func (j *judge) baseline(f explain.LongFrame) (_ cause.Baseline, isHitch bool) {
	// The slowest of three seconds counts, so that a change to a slower scene is no hitch.
	second := f.To.Truncate(time.Second)
	usual := max(j.usualIn(second-time.Second), j.usualIn(second), j.usualIn(second+time.Second))

	nearby := span.Of(f.From-time.Second, f.To+time.Second)
	inSlowStretch := len(j.Slow.Touching(nearby)) > 0
	pace, limit := j.Pacing.Around(units.Millis(usual), f.StatedPeriod, inSlowStretch)
	if !inSlowStretch {
		usual = min(usual, pace*5/4) // or a burst of hitches would pass for what is usual
	}
	baseline := cause.Baseline{
		Pace:          pace,
		Usual:         usual,
		InTime:        j.Pacing.InTime(f.StatedPeriod),
		InSlowStretch: inSlowStretch,
		Overworked:    len(j.SlowWithCulprit.Touching(nearby)) > 0,
	}
	return baseline, f.Length > limit
}

func (j *judge) isHitch(f explain.LongFrame) bool {
	_, isHitch := j.baseline(f)
	return isHitch
}

// hitchKey tells one long frame from another. Those of one poll differ only in their length.
type hitchKey struct {
	span.Span
	length, pace time.Duration
}

// Remember keeps each hitch's cause until forget is called, for a caller that goes over the same frames twice.
// Nothing else may read the timeline meanwhile.
func (t *Timeline) Remember() (forget func()) {
	t.explained = map[hitchKey]cause.Hitch{}
	return func() { t.explained = nil }
}

// explain gives a hitch its cause and its place in the run.
func (j *judge) explain(f explain.LongFrame, pace time.Duration) cause.Hitch {
	if j.onlyCounts {
		return j.placed(cause.Hitch{Cause: cause.Unknown}, f)
	}
	key := hitchKey{Span: f.Span, length: f.Length, pace: pace}
	h, known := j.explained[key]
	if known {
		return h
	}
	h = j.explainAnew(f, pace)
	if j.explained != nil {
		j.explained[key] = h
	}
	return h
}

func (j *judge) explainAnew(f explain.LongFrame, pace time.Duration) cause.Hitch {
	if j.inputs == nil {
		j.inputs = j.CauseInputs()
	}
	f.Pace = pace
	if !f.Polled {
		f.Handoff = j.handoffAt(f.To)
	}
	traced := j.Traces.find(f.To, f.Length)
	h := j.Traces.joined(j.inputs.Explain(f), traced).Hitch()
	if traced != nil {
		h.Trace = maybe.Of(traced.file)
	}
	if j.Traces.wasSaving(f.Span) {
		h.DuringSave = true
		h.TooShort = false
	}
	if j.tookPicture(f.Span) {
		h.Screenshot = true
		h.TooShort = false // there is something to say of it now
	}
	return j.placed(h, f)
}

// placed gives a hitch the time and the length of a frame.
func (j *judge) placed(h cause.Hitch, f explain.LongFrame) cause.Hitch {
	// A poll's frame is taken to lie in the middle of the poll.
	h.AtS = units.Seconds(max(f.Middle()-f.Length/2, 0))
	h.Ms = units.RoundMs(f.Length)
	h.Segment = j.Markers.SegmentAt(f.Middle())
	return h
}

// tookPicture reports whether a screenshot was being taken during a span.
func (t *Timeline) tookPicture(during span.Span) bool {
	i := sort.Search(len(t.Pictures), func(i int) bool { return t.Pictures[i].To >= during.From })
	return i < len(t.Pictures) && t.Pictures[i].From <= during.To
}
