package report

import (
	"cmp"
	"fmt"
	"slices"

	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/result"
	"frametop/stats/summary"
	"frametop/stats/timeline"
	"frametop/stats/words"
	"frametop/ui/plain"
)

// This file lists what a page's timeline shows besides the frames and the readings.

// stretchClasses colour a slow stretch by where its time went.
var stretchClasses = map[cause.Part]string{
	cause.Nowhere:  "quiet",
	cause.InThread: "band2",
	cause.InGPU:    "gpu",
	cause.InWait:   "band5",
}

func (d *timelineData) addEvents(run *result.Summarized) {
	s := &run.Summary
	add := func(to *[]pageEvent, from, seconds float64, class, text string, labels ...string) {
		*to = append(*to, pageEvent{
			From:   from,
			To:     from + seconds,
			Labels: coll.Map(labels, plain.Safe),
			Text:   plain.Safe(text),
			Class:  class,
		})
	}
	for _, seg := range s.Segments {
		add(&d.Marks, seg.StartS, seg.DurationS, "accent", seg.Name)
	}
	for _, m := range run.Timeline.Marks {
		if m.Kind == timeline.MarkRate {
			add(&d.Marks, m.From.Seconds(), 0, "quiet", m.Text)
		}
	}
	slices.SortStableFunc(d.Marks, func(a, b pageEvent) int { return cmp.Compare(a.From, b.From) })
	for _, m := range interruptions(s) {
		if m.Kind != summary.MissingPause || !run.Timeline.NotPlay.Holds(m.Span()) {
			add(&d.Breaks, m.StartS, m.DurationS, "quiet", fmt.Sprintf("%s: %s.", m.Kind, m.Cause), string(m.Kind))
		}
	}
	for _, l := range s.LeftOut() {
		add(&d.LeftOut, l.StartS, l.DurationS, "quiet", l.Why(), l.Labels()...)
	}
	for _, r := range run.Timeline.Rests {
		add(&d.Rests, r.From.Seconds(), r.Length().Seconds(), "quiet", "A rest: the app drew nothing, and that counts as no frame.", "rest")
	}
	for _, n := range s.Notes {
		add(&d.Notes, n.AtS, 0, "band5", `Note: "`+n.Text+`"`, n.Text)
	}
	for _, st := range s.SlowAndCapped() {
		add(&d.Stretches, st.StartS, st.DurationS, stretchClasses[st.Part()], st.Why(), st.Labels()...)
	}
	for _, e := range s.Exits {
		if e.Reason.IsCrash() {
			add(&d.Crashes, min(e.AtS, d.Length), 0, "band3", words.Sentence(e.String()), string(e.Reason))
		}
	}
	for _, h := range s.HitchesInPlay() {
		if !h.TooShort {
			add(&d.Hitches, h.AtS, h.Ms/1000, shadeClass(worstShade(s, h.Ms)), h.Why())
		}
	}
}
