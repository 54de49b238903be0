package result

import (
	"cmp"
	"slices"
	"time"

	"frametop/stats/coll"
	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/summary"
	"frametop/stats/timeline"
	"frametop/stats/units"
)

// MissingTime is the time that was asked for and has no counted frames.
type MissingTime struct {
	Percent *float64 // nil where the source cannot say
	Parts   []summary.Missing
	Pauses  []summary.Interval // those of the parts that are pauses
}

// UnknownMissingTime is for a source that does not say when its frames came.
func UnknownMissingTime() MissingTime {
	return MissingTime{Parts: []summary.Missing{}, Pauses: []summary.Interval{}}
}

// MissingTimeOf sums up a run's absences. asked is the length of the whole.
func MissingTimeOf(absences []summary.Absence, asked time.Duration) MissingTime {
	missing := UnknownMissingTime()
	var sum time.Duration
	for _, absence := range absences {
		sum += absence.Length()
		period := summary.IntervalOf(absence.Span)
		missing.Parts = append(missing.Parts, summary.Missing{Interval: period, Kind: absence.Kind, Cause: absence.Cause})
		if absence.Kind == summary.MissingPause {
			missing.Pauses = append(missing.Pauses, period)
		}
	}
	percent := 100 * sum.Seconds() / max(asked, 1).Seconds()
	missing.Percent = new(units.Round(min(percent, 100), 3))
	return missing
}

// missingIn is the run's missing time within a scope.
func (r *Run) missingIn(sc *scope) MissingTime {
	if sc.whole {
		return r.Missing
	}
	var absences []summary.Absence
	for _, missing := range slices.Concat(r.Missing.Parts, r.missingInIgnored(sc)) {
		for _, within := range sc.planned.Touching(missing.Span()) {
			part := within.Clip(missing.Span())
			// A scene is logged a moment before its first frame, and the pause up to there is the last scene's.
			if missing.Kind == summary.MissingPause && part.Length() <= frames.FrozenLimit {
				continue
			}
			absences = append(absences, summary.Absence{Span: part, Kind: missing.Kind, Cause: missing.Cause})
		}
	}
	known := span.Set{span.Of(0, r.plannedEnd()+frames.CountingLag)}
	for _, beyond := range sc.planned.Minus(known) {
		absences = append(absences, summary.Absence{Span: beyond, Kind: summary.MissingCutOff, Cause: "the run had ended"})
	}
	asked := sc.planned.Length()
	for _, absence := range r.unexcusedIn(sc) {
		absences = append(absences, absence)
		asked += absence.Length()
	}
	slices.SortStableFunc(absences, byStart)
	return MissingTimeOf(absences, asked)
}

// unexcusedIn is the time that a scope leaves out, and that is missing all the same.
// A loading screen may draw nothing for a while. But the game has hung if it never draws again, or if that takes most of the run.
// And a run that was mostly away, or that ends in such a scene with most of its time gone, has not measured what it was meant to.
func (r *Run) unexcusedIn(sc *scope) (out []summary.Absence) {
	leftOut := sc.withIgnored.Minus(sc.planned)
	if len(leftOut) == 0 {
		return nil
	}
	half := sc.withIgnored.Length()/2 + frames.CountingLag
	add := func(times span.Set, kind summary.MissingKind, why string) {
		for _, during := range times {
			out = append(out, summary.Absence{Span: during, Kind: kind, Cause: why})
		}
		leftOut = leftOut.Minus(times)
	}

	away := leftOut.Intersect(r.awayTime())
	if away.Length() > half {
		add(away, summary.MissingCutOff, "another activity was in front")
	}
	leftOut = leftOut.Minus(away)

	pauses := span.Union(coll.Map(r.Missing.Pauses, summary.Interval.Span))
	mostlySilent := leftOut.Intersect(pauses).Length() > half
	for _, pause := range pauses {
		silent := leftOut.Intersect(span.Set{pause})
		lastsToEnd := pause.To >= r.end()-frames.CountingLag
		if silent.Length() > frames.FrozenLimit && (lastsToEnd || mostlySilent) {
			add(silent, summary.MissingPause, "the game drew nothing in a scene that is left out")
		}
	}

	markers := r.data.markers()
	lastScene := markers.SegmentAt(r.end())
	if lastScene == nil {
		return out
	}
	visits := coll.Map(markers.Named(func(name string) bool { return name == *lastScene }, r.end()),
		func(m timeline.Mark) span.Span { return span.Of(m.From, m.To) })
	if span.Union(visits).Intersect(sc.withIgnored.Minus(sc.planned)).Length() > half {
		add(leftOut.Intersect(visits[len(visits)-1:]), summary.MissingCutOff, "the run ended in a scene that is left out")
	}
	return out
}

func byStart(a, b summary.Absence) int { return cmp.Compare(a.From, b.From) }

// missingInIgnored is for a saved summary that left some scenes out, and so does not list their missing time.
// Their frames show how much there was.
func (r *Run) missingInIgnored(sc *scope) (out []summary.Missing) {
	if r.Part == nil {
		return nil
	}
	for _, i := range sc.segments {
		segment := &r.data.segments().each[i]
		if !slices.Contains(r.Part.Ignored, segment.Name) {
			continue
		}
		if absence, some := unaccountedIn(segment, nil); some {
			out = append(out, summary.Missing{Interval: summary.IntervalOf(absence.Span), Kind: absence.Kind, Cause: absence.Cause})
		}
	}
	return out
}

// unaccountedIn is the time of a segment that neither its frames nor some known pauses fill. It is placed at the segment's end.
func unaccountedIn(segment *summary.Segment, pauses span.Set) (_ summary.Absence, some bool) {
	during := segment.Span()
	left := span.Set{during}.Minus(pauses).Length()
	if metrics, _ := segment.Best(); metrics != nil {
		left -= metrics.Elapsed()
	}
	return summary.Absence{
		Span:  span.Of(during.To-left, during.To),
		Kind:  summary.MissingUncounted,
		Cause: "the frames do not account for this time, which may lie earlier",
	}, left > frames.CountingLag
}
