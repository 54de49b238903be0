package trace

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"time"

	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/sample"
	"frametop/stats/session"
	"frametop/stats/summary"
	"frametop/stats/units"
	"frametop/stats/verdict"
	"frametop/stats/words"
)

// presentation is a frame that reached the display.
type presentation struct {
	at    time.Duration
	frame *Frame // the app's; nil where the display stands in
	// Of the interval that it ends, rest is the part in which the app sat idle.
	rest time.Duration
	// late is by how much a live run placed it later than its start suggests.
	late time.Duration
}

// shown is what a trace has of the layer that is followed.
type shown struct {
	*Trace
	name     string
	frames   []Frame
	list     []presentation
	ownTimes bool            // false where the display's frames stand in for the app's
	ends     []time.Duration // of the display's frames
	periods  []uint8         // at each of those
	zero     time.Duration   // the start of the run, on the trace's clock
	end      time.Duration
	events   []sample.Event
}

// traceSlack is how far a trace's frames may lie from its own start and end without that meaning anything.
const traceSlack = time.Second

func (t *Trace) shown(chosen *Layer, ends []time.Duration) *shown {
	s := &shown{Trace: t, name: "display", frames: t.Display, ends: ends, periods: inferPeriods(ends)}
	for _, w := range t.Warnings {
		s.warn(w)
	}
	for _, text := range t.Failures {
		s.events = append(s.events, sample.Event{Kind: sample.EventFailure, Text: text})
	}

	// SurfaceFlinger hands over its last frames when tracing starts, however old they are.
	first, _ := slices.BinarySearch(ends, t.Began-traceSlack)
	s.zero, s.end = ends[min(first, len(ends)-1)], ends[len(ends)-1]
	if t.Began > 0 && s.zero > t.Began+traceSlack {
		s.zero = t.Began
	}
	if t.Ended > s.end+traceSlack {
		s.end = t.Ended
	}
	for _, h := range t.Holes {
		s.zero, s.end = min(s.zero, h.From), max(s.end, h.To)
	}

	// A ring may have lost the start of the run.
	if t.Beside != nil || t.RunBegan > max(s.zero-traceSlack, 0) && t.RunBegan < s.end {
		s.zero = t.RunBegan
	}
	if chosen != nil {
		s.name, s.frames, s.list = chosen.Name, chosen.Frames, s.presentations(chosen.Frames, true)
	}
	s.ownTimes = len(s.list) >= 2
	if s.ownTimes {
		s.findRests()
	} else {
		s.list = s.presentations(t.Display, false)
	}
	return s
}

func (s *shown) warn(text string) { s.events = append(s.events, sample.Warning(text)) }

func (s *shown) presentations(frames []Frame, apps bool) []presentation {
	list := make([]presentation, 0, len(frames))
	for n, f := range frames {
		if i, ok := s.displayFrame(f.Token); ok && f.Present != presentDropped && s.Display[i].End > s.Display[i].Start && s.Display[i].End >= s.zero {
			list = append(list, presentation{at: s.Display[i].End})
			if apps {
				list[len(list)-1].frame = &frames[n]
			}
		}
	}
	slices.SortStableFunc(list, func(a, b presentation) int { return cmp.Compare(a.at, b.at) })
	return slices.CompactFunc(list, func(a, b presentation) bool { return a.at == b.at })
}

func (s *shown) interval(i int) span.Span { return span.Of(s.list[i-1].at, s.list[i].at) }

func (s *shown) runTime(i int) time.Duration { return s.list[i].at - s.zero + s.list[i].late }

func (s *shown) periodAt(at time.Duration) time.Duration {
	i, _ := slices.BinarySearch(s.ends, at)
	return usualPeriods[s.periods[min(i, len(s.periods)-1)]]
}

func (s *shown) inHole(interval span.Span) bool {
	i := sort.Search(len(s.Holes), func(i int) bool { return s.Holes[i].To > interval.From })
	return i < len(s.Holes) && s.Holes[i].From < interval.To
}

// wanted is when the app asked for a frame.
func (f *Frame) wanted() time.Duration { return min(f.Start, cmp.Or(f.Due, f.Start)) }

// idleBefore is the time from the app's last work until it asked for the frame that ends interval i.
func (s *shown) idleBefore(i int) span.Span {
	return span.Of(s.list[i-1].frame.End, s.list[i].frame.wanted())
}

// findRests marks the intervals in which the app sat idle. If the frame after a rest was late, that much stays a frame.
func (s *shown) findRests() {
	const surelyIdle = 200 * time.Millisecond
	var lengths, latencies []time.Duration
	for i, p := range s.list[1:] {
		lengths = append(lengths, s.interval(i+1).Length())
		if p.frame.Jank == jankNone {
			latencies = append(latencies, p.at-p.frame.wanted())
		}
	}
	slices.Sort(lengths)
	slices.Sort(latencies)
	// A dropped frame is work too, though nothing shows for it.
	var starts []time.Duration
	for _, f := range s.frames {
		if f.Present == presentDropped {
			starts = append(starts, f.Start)
		}
	}
	slices.Sort(starts)
	for i := 1; i < len(s.list); i++ {
		p, idle, length := &s.list[i], s.idleBefore(i), s.interval(i).Length()
		f, period := p.frame, s.periodAt(p.at)
		dropped, _ := slices.BinarySearch(starts, s.list[i-1].frame.Start)
		switch {
		case idle.From == 0 || idle.Length() <= period || dropped < len(starts) && starts[dropped] < f.Start:
		case f.Expired || f.Due == 0 && f.Jank.blamesApp() && f.End-f.Start <= period: // it must have started late
		case idle.Length() < surelyIdle && length < lengths[len(lengths)/2]*3/2: // a steady low rate is no series of rests
		case !f.Jank.janky():
			p.rest = length
		default:
			usual := 2 * period
			if len(latencies) > 0 {
				usual = latencies[len(latencies)/2]
			}
			p.rest = max(length-period-max(p.at-f.wanted()-usual, 0).Round(period), 0)
			if p.rest < period/2 {
				p.rest = 0
			}
		}
	}
}

// includeTrigger sees to it that the frame which stopped a watchdog is among the frames, or that the report says why not.
func (s *shown) includeTrigger() {
	const placedWithin = 2 * time.Second
	length, at := s.Capture.Trigger, s.end-s.Capture.TriggerAgo
	if length == 0 {
		return
	}
	// Without timestamps the watchdog knows only a bucket, or a poll.
	lo, hi := frames.BucketOf(length).Range()
	tolerance := max(hi-lo, 2*time.Millisecond)
	if frames.BucketOf(length) == frames.OpenBucket {
		tolerance = 300 * time.Millisecond
	}
	from, to, resting := -1, -1, false
	for i := 1; i < len(s.list); i++ {
		if whole := s.interval(i).Length(); whole >= length-tolerance && !s.inHole(s.interval(i)) && s.list[i].at > at-placedWithin {
			if whole-s.list[i].rest >= length-tolerance {
				return
			}
			resting = true
		}
	}
	// Another layer that drew meanwhile cuts it into pieces. The likeliest place has the fewest, and then is nearest in time.
	var doubt time.Duration
	for i := 1; i < len(s.list) && !s.ownTimes; i++ {
		end := s.list[i].at
		for j := i - 1; j >= 0 && (end-at).Abs() <= placedWithin && end-s.list[j].at <= length+tolerance; j-- {
			off := (end - s.list[j].at - length).Abs()
			if d := time.Duration(i-j)*placedWithin + (end - at).Abs() + 1000*off; off <= tolerance && (to < 0 || d < doubt) {
				from, to, doubt = j, i, d
			}
		}
	}
	switch {
	case resting:
		s.warn("The trace shows that frame to be a rest: the app sat idle. " + verdict.RestAdvice)
	case to >= 0:
		s.list = slices.Delete(s.list, from+1, to)
		s.warn("Other layers drew during that frame, so its place in the trace is an estimate, and other hitches may be hidden.")
	default:
		s.fail(length)
	}
}

func (s *shown) fail(trigger time.Duration) {
	s.events = append(s.events, sample.Event{Kind: sample.EventFailure, Text: fmt.Sprintf("the frame of %.0f ms that stopped the trace is not in it", units.Millis(trigger))})
}

// play makes a run of the presentations.
func (s *shown) play(opts sample.Options) *session.Session {
	s.warn("A trace names no refresh rate; it is inferred from the display's frames.")
	if !s.ownTimes {
		s.warn("Frame times are the whole display's: the app has too few surface frames in the trace, as is usual for a SurfaceView game. " +
			"Another layer that draws during a hitch makes it look shorter.")
	}
	const startAndStop = 2 * time.Second // what a trace may be shorter than the time that it was given
	if s.Capture.CutOff || s.Capture.Asked > s.end-s.zero+startAndStop {
		opts.Duration = s.Capture.Asked
	}
	var longestRest time.Duration
	for _, p := range s.list {
		longestRest = max(longestRest, p.rest)
	}
	if frames.MayBeSpike(longestRest) {
		s.warn(fmt.Sprintf("Times in which the app asked for no frame are left out as rests; the longest is %.0f ms. A hitch of an unknown engine that draws into a TextureView would look the same.", units.Millis(longestRest)))
	}
	opts.RestsMarked = s.ownTimes
	played := session.New(opts)
	for _, h := range s.Holes {
		played.Add(sample.Sample{At: h.To - s.zero, Events: []sample.Event{{Kind: sample.EventGap, Since: h.From - s.zero, Text: "Perfetto's buffer was too small, and lost the frames"}}})
	}
	var all []sample.Presents
	afterGap := false
	add := func(part span.Span, resting bool) {
		next := sample.Presents{Surface: s.name, Period: s.periodAt(part.To), Start: part.From - s.zero, AfterGap: afterGap, Resting: resting}
		if last := len(all) - 1; last < 0 || afterGap || all[last].Period != next.Period || all[last].Resting != resting {
			all = append(all, next)
		}
		all[len(all)-1].Intervals, afterGap = append(all[len(all)-1].Intervals, part.Length()), false
	}
	for i := 1; i < len(s.list); i++ {
		whole, rest := s.interval(i), s.list[i].rest
		if s.inHole(whole) {
			afterGap = true
			continue
		}
		if rest > 0 {
			add(span.Of(whole.From, whole.From+rest), true)
		}
		if rest < whole.Length() {
			add(span.Of(whole.From+rest, whole.To), false)
		}
	}
	played.Add(sample.Sample{At: s.end - s.zero, Started: s.Started, Phone: &s.Phone, Events: s.events, Presents: all})
	return played
}

// jankNote says why Android's count of janky frames is not that of the frame times. It is nil if they agree.
func (s *shown) jankNote(sum *summary.Summary) *string {
	var janky, stuffed, ours int
	for _, f := range s.frames {
		if f.Jank.janky() {
			janky++
		} else if f.Jank&jankStuffing != 0 {
			stuffed++
		}
	}
	if sum.Exact != nil {
		ours = sum.Exact.JankyFrames
	}
	note := fmt.Sprintf("Android calls %s janky.", words.Plural(janky, "frame"))
	if stuffed > 0 {
		note += fmt.Sprintf(" Buffer stuffing alone, as in %d more, adds lag but is no jank.", stuffed)
	}
	switch {
	case janky == ours && stuffed == 0:
		return nil
	case janky == ours:
	case s.ownTimes:
		note += fmt.Sprintf(" The frame times count %d, since they go by the time between frames: frames that are all late alike come evenly, and one that was dropped makes the next look late.", ours)
	default:
		note += fmt.Sprintf(" The frame times count %d: Android judges only the display's own work here, and cannot tell that a game's frame came late.", ours)
	}
	return &note
}
