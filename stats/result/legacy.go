package result

import (
	"cmp"
	"slices"

	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/engine"
	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/maybe"
	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/stats/timeline"
	"frametop/stats/units"
)

// Open takes a summary as any release has saved it, and fills in what the file lacks.
// It takes the summary over.
func Open(s summary.Summary) *Run {
	metrics, _ := s.Best()
	if firstRelease := metrics != nil && len(metrics.Rates) == 0; firstRelease {
		s.Remarks = []string{"An earlier frametop saved this summary. Its verdict is worked out from its buckets."}
	}
	addRates(&s, s.Figures)
	for i := range s.Segments {
		addRates(&s, s.Segments[i].Figures)
	}
	if s.PooledSegments == nil {
		addPooled(&s)
	}
	if s.BeforeRun == nil {
		addBeforeRun(&s)
	}
	addRoles(&s)
	markCaveats(&s)
	recountCrashes(&s)
	if metrics != nil {
		if s.MissingPercent == nil && s.DurationS != nil && s.Source.Traits().Times {
			addMissing(&s)
		}
		markShortHitches(&s, metrics)
	}
	return Saved(s)
}

// addBeforeRun is for a summary that does not say how long its first scene had lasted when the run began.
func addBeforeRun(s *summary.Summary) {
	if len(s.Segments) == 0 {
		return
	}
	if first := &s.Segments[0]; first.StartS == 0 && first.Name != timeline.FirstSegment {
		s.BeforeRun = summary.ScenesBefore{{Name: first.Name, AtLeast: true}}
	}
}

// addRoles is for a summary that names no thread's role. All that is left to go by is the threads' names.
// The busiest thread with a fitting name gets each role.
func addRoles(s *summary.Summary) {
	lists := [][]cause.Thread{s.Threads}
	for _, segment := range slices.Concat(s.Segments, s.PooledSegments) {
		lists = append(lists, segment.Threads)
	}
	if slices.ContainsFunc(slices.Concat(lists...), func(t cause.Thread) bool { return t.Role != nil }) {
		return
	}
	for _, list := range lists {
		give := func(role cause.Role, fits func(engine.Hint) bool) {
			if i := slices.IndexFunc(list, func(t cause.Thread) bool { return t.Role == nil && fits(engine.HintOf(t.Name)) }); i >= 0 {
				list[i].Role = &role
			}
		}
		give(cause.MainRole, engine.Hint.RunsGame)
		give(cause.RenderRole, engine.Hint.MakesGameFrames)
	}
}

// markCaveats gives the warnings that follow from the figures their kinds back, since a file keeps only sentences. They are its last ones.
// A release before the verdict had other caveats, so there they all stay as they are.
func markCaveats(s *summary.Summary) {
	caveats := s.Caveats()
	first := len(s.Warnings) - len(caveats)
	if s.Verdict == nil || first < 0 {
		return
	}
	for i, caveat := range caveats {
		s.Warnings[first+i].Kind = caveat.Kind
	}
}

// recountCrashes drops a verdict that was made when an unexplained end was no crash, so that the run is judged anew.
func recountCrashes(s *summary.Summary) {
	saved := maybe.Value(s.Crashes)
	s.SetExits(summary.WithoutRepeats(s.Exits))
	if maybe.Value(s.Crashes) != saved {
		s.Verdict = nil
		s.Diagnosis = nil
		s.Advice = nil
	}
}

// addRates gives the first release's figures, which name only the commonest refresh rate, what follows from their buckets.
func addRates(s *summary.Summary, f frames.Figures) {
	if t := f.Timestats; t != nil && t.UnboundedFrames == nil {
		t.UnboundedFrames = new(t.Histogram[frames.OpenBucket])
	}
	hz := maybe.Value(s.Device.RefreshHz)
	if hz < 1 || hz > 1000 {
		hz = units.Hertz(frames.DefaultPeriod)
	}
	periodMs := 1000 / hz
	for _, m := range []*frames.Metrics{f.In(frames.Timestats), f.In(frames.Exact)} {
		if m == nil || len(m.Rates) > 0 {
			continue
		}
		// A frame was janky from half a period over the pace.
		paceMs := max(m.JankyAboveMs-periodMs/2, periodMs)
		m.Rates = []frames.AtRate{{Hz: hz, PaceMs: paceMs, JankyFrames: m.JankyFrames, Histogram: m.Histogram}}
		fromBuckets := frames.Measure(m.Buckets(s.Aim()))
		if fromBuckets == nil {
			continue
		}
		m.BelowTargetPercent = fromBuckets.BelowTargetPercent
		m.UsualMs = fromBuckets.UsualMs
		m.SpikeFrames = fromBuckets.SpikeFrames
		m.Rates[0].BelowTargetFrames = fromBuckets.Rates[0].BelowTargetFrames
	}
}

// addPooled pools the first release's segments from their buckets.
func addPooled(s *summary.Summary) {
	s.PooledSegments = summary.PoolByName(s.Segments, func(indexes ...int) frames.Figures {
		var all []*frames.Metrics
		for _, i := range indexes {
			if m, _ := s.Segments[i].Best(); m != nil {
				all = append(all, m)
			}
		}
		return frames.Pooled(frames.Target{FPS: s.Aim()}, all...)
	})
}

// warmUpSentence is the only sign that the first release left in a summary of a run that never got past its warm-up.
const warmUpSentence = "The warm-up is not over, so these figures are of the warm-up itself."

// addMissing takes for missing the time that the first release's frames leave unexplained.
func addMissing(s *summary.Summary) {
	whole := summary.Segment{Interval: summary.Interval{DurationS: *s.DurationS}, Figures: s.Figures}
	absences := unexplainedTime(s, &whole)
	if slices.Contains(s.Warnings, summary.Warning{Text: warmUpSentence}) {
		absences = []summary.Absence{{Span: whole.Span(), Kind: summary.MissingCutOff, Cause: "the run ended in its warm-up"}}
	}
	missing := MissingTimeOf(absences, whole.Span().Length())
	s.MissingPercent = missing.Percent
	s.Missing = missing.Parts
}

func unexplainedTime(s *summary.Summary, whole *summary.Segment) (absences []summary.Absence) {
	for _, pause := range s.Pauses {
		absences = append(absences, summary.Absence{Span: pause.Span(), Kind: summary.MissingPause, Cause: "the layer drew nothing"})
	}
	// Up to the length of a pause, it may be the wait for the first frame.
	if inAll, _ := unaccountedIn(whole, nil); inAll.Length() <= frames.PauseLimit {
		return absences
	}

	segments := slices.Clone(s.Segments)
	if len(segments) == 0 {
		segments = []summary.Segment{*whole}
	}
	last := &segments[len(segments)-1]
	last.DurationS = whole.DurationS - last.StartS
	pauses := span.Union(coll.Map(s.Pauses, summary.Interval.Span))
	for i := range segments {
		if absence, some := unaccountedIn(&segments[i], pauses); some {
			absences = append(absences, absence)
		}
	}
	slices.SortStableFunc(absences, byStart)
	return absences
}

// markShortHitches finds the hitches that were not looked into, which a file does not say. A trace looks into all.
func markShortHitches(s *summary.Summary, m *frames.Metrics) {
	if s.Source == sample.FromTrace || s.Display != nil {
		return
	}
	slowest := slices.MaxFunc(m.Rates, func(a, b frames.AtRate) int { return cmp.Compare(a.PaceMs, b.PaceMs) })
	mark := func(h *cause.Hitch) {
		if h == nil {
			return
		}
		nothingKnown := h.Cause == cause.Unknown && h.Threads == nil && !h.Screenshot
		h.TooShort = nothingKnown && !frames.IsSpike(h.Length(), units.FromMillis(slowest.PaceMs))
	}
	for i := range s.Hitches {
		mark(&s.Hitches[i])
	}
	for _, segment := range slices.Concat(s.Segments, s.PooledSegments) {
		mark(segment.WorstHitch)
	}
}
