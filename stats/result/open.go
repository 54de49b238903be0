package result

import (
	"cmp"
	"slices"
	"time"

	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/maybe"
	"frametop/stats/sample"
	"frametop/stats/series"
	"frametop/stats/summary"
	"frametop/stats/units"
	"frametop/stats/verdict"
)

// Open takes a summary as any release has saved it. Nothing past this point knows of earlier ones.
func Open(s summary.Summary) Run {
	if m, _ := s.Best(); m != nil && len(m.Rates) == 0 {
		s.Remarks = []string{"An earlier frametop saved this summary. Its verdict is worked out from its buckets."}
	}
	addRates(&s, s.Figures)
	for _, seg := range s.Segments {
		addRates(&s, seg.Figures)
	}
	if s.PooledSegments == nil {
		addPooled(&s)
	}
	// A file keeps a warning as its sentence alone. Those that something depends on get their kind back here.
	typed := append(s.Caveats(), summary.Warning{Kind: summary.WarmingUp})
	for i, w := range s.Warnings {
		if j := slices.IndexFunc(typed, func(t summary.Warning) bool { return t.String() == w.Text }); j >= 0 {
			s.Warnings[i] = typed[j]
		}
	}
	if m, _ := s.Best(); m != nil {
		if s.MissingPercent == nil && s.DurationS != nil && s.Source.Traits().Times {
			addMissing(&s)
		}
		markShortHitches(&s, m)
	}
	if s.Verdict == nil { // the diagnosis and the advice stay as they were saved
		judged := s
		verdict.Judge(verdict.Evidence{Summary: &judged, Memory: savedGrowth(&s)})
		s.Verdict = judged.Verdict
	}
	return Run{Summary: s}
}

// savedGrowth is the rise of memory in a summary's overview.
func savedGrowth(s *summary.Summary) *series.Growth {
	if s.Overview == nil {
		return nil
	}
	var readings series.Store
	step := units.FromSeconds(s.Overview.StepS)
	for _, name := range []series.Name{series.RSS, series.Swap} {
		for i, v := range s.Overview.Series[name] {
			r := series.Reading{At: time.Duration(i) * step, Over: step}
			series.AddOr(&r, name, v, "")
			readings.Add(r, 0)
		}
	}
	return readings.MemoryGrowth(0, time.Duration(len(s.Overview.FPS))*step)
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
	for _, m := range []*frames.Metrics{f.In(frames.Timestats), f.In(frames.Exact)} {
		if m == nil || len(m.Rates) > 0 {
			continue
		}
		m.Rates = []frames.AtRate{{Hz: hz, PaceMs: max(m.JankyAboveMs-500/hz, 1000/hz), JankyFrames: m.JankyFrames, Histogram: m.Histogram}}
		if again := frames.Measure(m.Buckets(s.Aim())); again != nil {
			m.BelowTargetPercent, m.UsualMs, m.SpikeFrames, m.Rates[0].BelowTargetFrames = again.BelowTargetPercent, again.UsualMs, again.SpikeFrames, again.Rates[0].BelowTargetFrames
		}
	}
}

// addPooled pools the first release's segments from their buckets.
func addPooled(s *summary.Summary) {
	s.PooledSegments = summary.PoolByName(s.Segments, func(numbers ...int) frames.Figures {
		var all []*frames.Metrics
		for _, n := range numbers {
			if m, _ := s.Segments[n].Best(); m != nil {
				all = append(all, m)
			}
		}
		return frames.Pooled(s.Aim(), all...)
	})
}

// addMissing takes for missing the time that the first release's frames leave unexplained. Under 5 s it may be the wait for the first frame.
func addMissing(s *summary.Summary) {
	whole := summary.Period{DurationS: *s.DurationS}
	var absences []summary.Absence
	for _, p := range s.Pauses {
		absences = append(absences, summary.Absence{Span: p.Span(), Kind: summary.MissingPause, Cause: "the layer drew nothing"})
	}
	known := span.Union(coll.Map(s.Pauses, summary.Period.Span))
	parts := slices.Clone(s.Segments)
	if len(parts) == 0 {
		parts = []summary.Segment{{Figures: s.Figures}}
	}
	parts[len(parts)-1].DurationS = whole.DurationS - parts[len(parts)-1].StartS
	unexplained := func(p summary.Period, f frames.Figures, known span.Set) time.Duration {
		left := span.Set{p.Span()}.Minus(known).Length()
		if m, _ := f.Best(); m != nil {
			left -= units.FromMillis(m.ElapsedMs())
		}
		return left
	}
	for _, part := range parts {
		if left, end := unexplained(part.Period, part.Figures, known), part.Span().To; left > frames.CountingLag && unexplained(whole, s.Figures, nil) > frames.PauseLimit {
			absences = append(absences, summary.Absence{Span: span.Of(end-left, end), Kind: summary.MissingUncounted, Cause: "or as long before that, the frames do not account for the time"})
		}
	}
	if slices.Contains(s.Warnings, summary.Warning{Kind: summary.WarmingUp}) {
		absences = []summary.Absence{{Span: whole.Span(), Kind: summary.MissingCutOff, Cause: "the run ended in its warm-up"}}
	}
	slices.SortStableFunc(absences, func(a, b summary.Absence) int { return cmp.Compare(a.From, b.From) })
	pauses := s.Pauses
	s.Missing, s.Pauses = []summary.Missing{}, nil
	s.NoteMissing(absences, whole.Span().Length())
	s.Pauses = pauses
}

// markShortHitches finds the hitches that were not looked into. A trace looks into all.
func markShortHitches(s *summary.Summary, m *frames.Metrics) {
	slowest := slices.MaxFunc(m.Rates, func(a, b frames.AtRate) int { return cmp.Compare(a.PaceMs, b.PaceMs) })
	mark := func(h *cause.Hitch) {
		if h != nil && s.Source != sample.FromTrace && s.Display == nil {
			h.TooShort = h.Cause == cause.Unknown && h.Threads == nil && !h.Screenshot && !frames.IsSpike(units.FromMillis(h.Ms), units.FromMillis(slowest.PaceMs))
		}
	}
	for i := range s.Hitches {
		mark(&s.Hitches[i])
	}
	for _, seg := range slices.Concat(s.Segments, s.PooledSegments) {
		mark(seg.WorstHitch)
	}
}
