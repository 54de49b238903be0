package timeline_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/engine"
	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/maybe"
	"frametop/stats/sample"
	"frametop/stats/timeline"
)

const (
	ms     = time.Millisecond
	period = 10 * ms
)

// steady is that many frames of one period.
func steady(count int) []time.Duration { return slices.Repeat([]time.Duration{period}, count) }

// withHitches is ten seconds of frames, with a hitch from 0.99 to 1.02 s, and another from 6.01 to 6.06 s.
func withHitches() []time.Duration {
	lengths := steady(1000)
	lengths[99] = 30 * ms
	lengths[599] = 50 * ms
	return lengths
}

// addExact appends frames with timestamps, and returns their end.
func addExact(h *timeline.History, start time.Duration, lengths []time.Duration) time.Duration {
	end := start
	for batch := range slices.Chunk(lengths, 50) {
		end = h.AddExact(end, 0, period, batch)
	}
	h.Cover(span.Of(start, end), true)
	return end
}

// addPoll appends a poll with these frames, and returns its end.
func addPoll(h *timeline.History, start time.Duration, lengths []time.Duration) time.Duration {
	counted := frames.Polled{Period: period}
	poll := timeline.Batch{From: start, Period: period, Polled: true, Worst: slices.Max(lengths), FenceMs: -1}
	for _, length := range lengths {
		counted.Intervals[frames.BucketOf(length)]++
		poll.Elapsed += length
		poll.Frames++
	}
	poll.To = start + poll.Elapsed
	poll.Packed = counted.Pack()
	h.AddPoll(poll)
	return poll.To
}

// timelineOf is of a game that aims for one frame each period.
func timelineOf(h timeline.History, end time.Duration, basis frames.Basis) *timeline.Timeline {
	var tally frames.Tally
	tally.AddExact(period, steady(100)...)
	pacing := frames.NewPacing(tally.Exact(), frames.Target{FPS: 100})
	return &timeline.Timeline{End: end, Surfaces: []timeline.History{h}, Pacing: pacing, Basis: basis}
}

func exactTimeline(lengths []time.Duration) *timeline.Timeline {
	var h timeline.History
	end := addExact(&h, 0, lengths)
	return timelineOf(h, end, frames.Exact)
}

func TestNoZoomHidesASpike(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	for range 30 {
		lengths := steady(10_000)
		lengths[random.IntN(len(lengths))] = 70 * ms
		line := exactTimeline(lengths)
		n := 1 + random.IntN(3000)
		columns := line.Columns(0, (line.End+time.Second)/time.Duration(n), n)
		if !slices.ContainsFunc(columns, func(f timeline.Frame) bool { return f.Band == frames.Slow20 && f.Time == 70*ms }) {
			t.Fatalf("the spike is not among %d columns", n)
		}
	}
}

func TestALongFrameFillsTheColumnsThatItPassesThrough(t *testing.T) {
	columns := exactTimeline(withHitches()).Columns(6*time.Second, period, 7)
	got := coll.Map(columns, func(f timeline.Frame) int64 { return f.Time.Milliseconds() })
	if want := []int64{10, 50, 50, 50, 50, 50, 10}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestNextHitchGoesBothWays(t *testing.T) {
	line := exactTimeline(slices.Concat(withHitches(), steady(6000)))
	first, _ := line.NextHitch(0, timeline.Later)
	second, _ := line.NextHitch(first.At, timeline.Later)
	if first.At != 1020*ms || second.At != 6060*ms {
		t.Errorf("first %+v, second %+v", first, second)
	}
	if next, found := line.NextHitch(second.At, timeline.Later); found {
		t.Errorf("after the last hitch: %+v", next)
	}
	if back, _ := line.NextHitch(line.End, timeline.Earlier); back != second {
		t.Errorf("a minute back: %+v", back)
	}
}

func TestAroundGivesTheNeighboursOfAFrame(t *testing.T) {
	const end = 6060 * ms
	before, after := exactTimeline(withHitches()).Around(end, 300)
	if len(before) != 300 || len(after) != 300 {
		t.Fatalf("%d before and %d after", len(before), len(after))
	}
	if before[299].Time != 50*ms || after[0].At != end+period {
		t.Errorf("%+v, then %+v", before[299], after[0])
	}
}

func TestFPSIsZeroInAPauseAndUnknownWithoutFrames(t *testing.T) {
	line := exactTimeline(slices.Concat(steady(150), []time.Duration{time.Second}, steady(50)))
	line.Marks = []timeline.Mark{{Kind: timeline.MarkPause, From: 3 * time.Second, To: 4 * time.Second}}
	if got := fmt.Sprintf("%.1f", line.FPS(0, time.Second, 5)); got != "[100.0 50.5 50.5 0.0 NaN]" {
		t.Error(got)
	}
}

func TestEachFrameLiesOnOneSideOfACut(t *testing.T) {
	line := exactTimeline(withHitches())
	const cut = 6030 * ms // in the first half of a hitch
	early := line.FiguresBetween(0, cut).Exact
	late := line.FiguresBetween(cut, line.End).Exact
	if early.Frames != 599 || early.MaxMs != 30 {
		t.Errorf("before the cut: %d frames, up to %v ms", early.Frames, early.MaxMs)
	}
	if late.Frames != 401 || late.MaxMs != 50 {
		t.Errorf("after the cut: %d frames, up to %v ms", late.Frames, late.MaxMs)
	}
	only := line.Only(span.Set{span.Of(cut, line.End)})
	if got := len(slices.Collect(only.All())); got != 401 {
		t.Errorf("the timeline of that part has %d frames", got)
	}
}

func TestAPollAtACutGivesEachSceneItsOwnFrames(t *testing.T) {
	slow := func(count int) []time.Duration { return slices.Repeat([]time.Duration{3 * period}, count) }
	var h timeline.History
	var end time.Duration
	for _, lengths := range [][]time.Duration{steady(60), slices.Concat(steady(30), slow(10)), slow(20)} {
		end = addPoll(&h, end, lengths)
	}
	line := timelineOf(h, end, frames.Timestats)
	const cut = 900 * ms
	early := line.FiguresBetween(0, cut).Timestats
	late := line.FiguresBetween(cut, end).Timestats
	if early.Frames != 90 || late.Frames != 30 {
		t.Errorf("%d frames before the cut, and %d after", early.Frames, late.Frames)
	}
}

func TestAPollStandsInOnlyWhereTimestampsAreMissing(t *testing.T) {
	var h timeline.History
	var at time.Duration
	for i := range 9 {
		lengths := steady(50)
		if i == 1 || i == 6 {
			lengths[20] = time.Duration(i+2) * period
		}
		if i != 6 {
			addExact(&h, at, lengths)
		}
		at = addPoll(&h, at, lengths)
	}
	line := timelineOf(h, at, frames.Timestats)
	var exact, polled int
	for f := range line.All() {
		polled += f.PollFrames
		if f.PollFrames == 0 {
			exact++
		}
	}
	if exact != 400 || polled != 50 {
		t.Errorf("%d exact frames, and %d polled", exact, polled)
	}
	hitches := line.HitchesIn(span.Set{span.Of(0, at)}).Longest
	if len(hitches) != 2 || hitches[0].Ms != 80 || hitches[1].Ms != 30 {
		t.Errorf("%+v", hitches)
	}
}

func TestAHitchHasItsTimeItsSegmentAndAnyScreenshot(t *testing.T) {
	line := exactTimeline(withHitches())
	line.Markers = timeline.Markers{{Kind: timeline.MarkUser, From: 5 * time.Second, Text: "boss"}}
	line.Pictures = []sample.Picture{{From: 6 * time.Second, To: 6020 * ms}}
	hitches := line.HitchesIn(span.Set{span.Of(0, line.End)}).Longest
	got := coll.Map(hitches, func(h cause.Hitch) string { return fmt.Sprint(h.AtS, " ", h.Ms, " ", *h.Segment, " ", h.Brief()) })
	if want := []string{"6.01 50 boss screenshot?", "0.99 30 start unknown"}; !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
	if bar := line.FrameOf(hitches[0]); bar.At != 6060*ms {
		t.Errorf("its bar is %+v", bar)
	}
	if worst := line.WorstHitch(span.Of(0, 5*time.Second)); worst == nil || worst.Ms != 30 {
		t.Errorf("the worst of the first segment is %+v", worst)
	}
	if worst := line.WorstHitch(span.Of(2*time.Second, 5*time.Second)); worst != nil {
		t.Errorf("steady frames have the hitch %+v", worst)
	}
}

func TestTheFramesOfASlowStretchAreNoHitches(t *testing.T) {
	line := exactTimeline(slices.Concat(steady(300), slices.Repeat([]time.Duration{3 * period}, 200)))
	if pace := line.PaceOfHitch()(6*time.Second, 3*period, period); pace != period {
		t.Errorf("outside a slow stretch, the pace around it is %v", pace)
	}
	line.Slow = span.Set{span.Of(3*time.Second, line.End)}
	if hitches := line.HitchesIn(span.Set{span.Of(0, line.End)}).Longest; len(hitches) > 0 {
		t.Errorf("%+v", hitches)
	}
}

func TestATracesCauseStandsUnlessOnlyTheReadingsKnowOne(t *testing.T) {
	const end = 6060 * ms
	ran := cause.Finding{Cause: cause.Busy, Witness: cause.Ran, Thread: "Main", Time: 45 * ms}
	nothing := cause.Finding{Cause: cause.Unknown, Witness: cause.NothingSampled}
	for name, c := range map[string]struct {
		traced   []sample.TracedHitch
		logged   bool
		want     string
		wantWork engine.WorkKind
	}{
		"not searched":    {want: "the trace was not searched for this one."},
		"another frame":   {traced: []sample.TracedHitch{{End: end + 30*ms, Length: 60 * ms, Finding: ran}}, want: "the trace was not searched for this one."},
		"a shorter frame": {traced: []sample.TracedHitch{{End: end + 10*ms, Length: 20 * ms, Finding: ran}}, want: "the trace was not searched for this one."},
		"the trace knows": {traced: []sample.TracedHitch{{End: end, Length: 60 * ms, Finding: ran}}, want: "Main ran for 45 ms."},
		"both know": {
			traced: []sample.TracedHitch{{End: end, Length: 60 * ms, Finding: ran}}, logged: true, want: "Main ran for 45 ms.", wantWork: engine.LevelLoad,
		},
		"only the log knows": {
			traced: []sample.TracedHitch{{End: end, Length: 60 * ms, Finding: nothing}}, logged: true,
			want: "The game logged a level load of 40 ms.", wantWork: engine.LevelLoad,
		},
	} {
		line := exactTimeline(withHitches())
		line.Traces = line.Traces.With(&sample.Traced{Hitches: c.traced}, 0)
		if c.logged {
			line.Threads.AddWork(sample.Work{End: end, Length: 40 * ms, Kind: engine.LevelLoad}, 0)
		}
		h := line.WorstHitch(span.Of(0, line.End))
		if h.Evidence != c.want || maybe.Value(h.Work) != c.wantWork {
			t.Errorf("%s: %+v", name, h)
		}
	}
}

func TestAStepHasTheCauseOfItsStretchOrOfItsHitch(t *testing.T) {
	line := exactTimeline(withHitches())
	stretches := []cause.SlowStretch{{StartS: 3, DurationS: 2, Bound: cause.GPU}}
	for from, want := range map[time.Duration]string{
		2 * time.Second: "100 FPS, 10 ms, 0 janky, ",
		3 * time.Second: "100 FPS, 10 ms, 0 janky, gpu",
		6 * time.Second: "96 FPS, 50 ms, 1 janky, unknown",
	} {
		step := line.StepAt(from, time.Second, stretches)
		if got := fmt.Sprintf("%v FPS, %v ms, %d janky, %s", *step.FPS, *step.WorstMs, *step.Janky, step.Cause); got != want {
			t.Errorf("at %v: %q, want %q", from, got, want)
		}
	}
}

func TestAViewStaysAsItWasWhileTheHistoryGrows(t *testing.T) {
	var h timeline.History
	end := addExact(&h, 0, steady(10))
	line := timelineOf(h.View(), end, frames.Exact)
	h.Cover(span.Of(end, h.AddExact(end, 0, period, steady(10))), false)
	if covered, _ := line.Surfaces[0].ExactEnd(); covered != end || line.Latest() != end {
		t.Errorf("the view has timestamps until %v, and frames until %v", covered, line.Latest())
	}
}

func TestMarksOfAnyTimeAreKeptInOrder(t *testing.T) {
	mark := func(seconds time.Duration, text string) timeline.Mark {
		return timeline.Mark{From: seconds * time.Second, Text: text}
	}
	texts := func(marks []timeline.Mark) string {
		return strings.Join(coll.Map(marks, func(m timeline.Mark) string { return m.Text }), "")
	}
	var list timeline.MarkList
	list.Add(mark(1, "a"))
	list.Add(mark(5, "e"))
	earlier := list.With(nil)
	list.Add(mark(3, "x"))
	list.Rename(mark(3, "x"), "c")
	if got := texts(list.With([]timeline.Mark{mark(4, "d"), mark(2, "b")})); got != "abcde" || texts(earlier) != "ae" {
		t.Errorf("%q, and earlier %q", got, texts(earlier))
	}
}

func TestASpanHasASegmentOnlyIfNearlyAllOfItLiesThere(t *testing.T) {
	markers := timeline.Markers{{From: 5 * time.Second, Text: "boss"}}
	for within, want := range map[span.Span]string{
		span.Of(time.Second, 5300*ms):       timeline.FirstSegment,
		span.Of(4700*ms, 9*time.Second):     "boss",
		span.Of(time.Second, 9*time.Second): "",
	} {
		if got := maybe.Value(markers.SegmentOf(within)); got != want {
			t.Errorf("%v: %q, want %q", within, got, want)
		}
	}
}
