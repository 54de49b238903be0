package result

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"frametop/stats/coll"
	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/maybe"
	"frametop/stats/summary"
	"frametop/stats/timeline"
)

// This file finds a run's play: the time that the verdict is about.

// AwayName stands for the time in which another activity was in front, where scenes are named.
const AwayName = "away"

// IgnoredTime reads a text such as 12s..18s. It is false for any other text, which is then the name of a scene.
func IgnoredTime(text string) (from, to time.Duration, isTime bool) {
	first, last, hasDots := strings.Cut(text, "..")
	from, fromErr := time.ParseDuration(first)
	to, toErr := time.ParseDuration(last)
	return from, to, hasDots && fromErr == nil && toErr == nil
}

// IsLoad reports whether the first word of a scene's name is "loading".
func IsLoad(scene string) bool {
	const word = "loading"
	if len(scene) < len(word) || !strings.EqualFold(scene[:len(word)], word) {
		return false
	}
	next, _ := utf8.DecodeRuneInString(scene[len(word):])
	startsWordInCamelCase := unicode.IsUpper(next) && scene[len(word)-1] == 'g'
	return !unicode.IsLetter(next) || startsWordInCamelCase
}

// notPlay is a summary's LeftOut on the session's clock.
type notPlay struct {
	span.Span
	kind summary.LeftOutKind
	name string
	// isLoad holds for a load that is ignored too.
	isLoad bool
}

// findNotPlay lists the loads, the times away and what the user ignores, in order.
func findNotPlay(markers timeline.Markers, away []Away, ignore []string, end time.Duration) (all []notPlay) {
	isIgnored := func(scene string) bool { return slices.Contains(ignore, scene) }
	scenes := markers.Named(func(name string) bool { return isIgnored(name) || IsLoad(name) }, end)
	all = slices.Grow(all, len(scenes)+len(away))
	for _, scene := range scenes {
		kind := summary.Load
		if isIgnored(scene.Text) {
			kind = summary.Ignored
		}
		all = append(all, notPlay{Span: span.Of(scene.From, scene.To), kind: kind, name: scene.Text, isLoad: IsLoad(scene.Text)})
	}
	for _, a := range away {
		all = append(all, notPlay{Span: a.Span, kind: summary.Away, name: a.Activity})
	}
	for _, text := range slices.Compact(slices.Sorted(slices.Values(ignore))) {
		if from, to, isTime := IgnoredTime(text); isTime && from < end {
			all = append(all, notPlay{Span: span.Of(from, min(to, end)), kind: summary.Ignored, name: text})
		}
	}
	slices.SortStableFunc(all, func(a, b notPlay) int { return cmp.Compare(a.From, b.From) })
	return all
}

// timeOf joins them, and gives each load its tail.
func timeOf(all []notPlay, basis frames.Basis) span.Set {
	return span.Union(coll.Map(all, func(n notPlay) span.Span {
		if n.isLoad {
			n.To += summary.LoadTail(basis)
		}
		return n.Span
	}))
}

// play is the part of a scope that is judged.
type play struct {
	*scope
	leftOut []summary.LeftOut
}

// playIn gives the scope itself if all that it still holds is play.
func (r *Run) playIn(sc *scope, v View) play {
	picked := *sc
	if sc.whole {
		picked = r.allTimes()
	}
	ignored := slices.Concat(maybe.Value(sc.part).Ignored, v.NotPlay)
	all := findNotPlay(r.data.markers(), r.Away, ignored, r.end())
	// Whoever asks for nothing but a load wants it judged.
	if !sc.whole && isOnlyLoads(picked.measured, all) {
		all = coll.Without(all, func(n notPlay) bool { return n.kind == summary.Load })
	}

	const rounding = 2 * time.Millisecond // of a segment's times
	out := play{scope: sc}
	for _, n := range all {
		if picked.withIgnored.Overlap(n.Span) > rounding {
			out.leftOut = append(out.leftOut, summary.LeftOut{Kind: n.kind, Name: n.name, Interval: summary.IntervalOf(n.Span)})
		}
	}
	without := timeOf(all, r.data.timeline().Basis).Intersect(span.Set{span.Of(0, r.end())})
	if picked.measured.Intersect(without).Length() <= time.Duration(len(all))*rounding {
		return out
	}

	picked.whole = false
	picked.playOfWhole = sc.whole && !slices.ContainsFunc(all, func(n notPlay) bool { return n.kind == summary.Ignored })
	picked.planned = picked.planned.Minus(without)
	picked.measured = picked.measured.Minus(without)
	picked.segments = nil
	if r.data.timeline().Empty() {
		isPlay := func(name string) bool {
			return !slices.ContainsFunc(all, func(n notPlay) bool { return n.kind != summary.Away && n.name == name })
		}
		picked.segments = r.data.segments().among(sc.segments, isPlay)
	}
	out.scope = &picked
	return out
}

func isOnlyLoads(times span.Set, all []notPlay) bool {
	loads := coll.Without(all, func(n notPlay) bool { return n.kind != summary.Load })
	return times.Minus(timeOf(loads, frames.Exact)).Length() < frames.CountingLag
}

// allTimes is the whole run as a scope that can be cut.
func (r *Run) allTimes() scope {
	all := span.Set{span.Of(0, r.plannedEnd())}
	return scope{part: r.Part, planned: all, withIgnored: all, measured: span.Set{span.Of(0, r.end())}}
}

func (r *Run) awayTime() span.Set { return timeAway(r.Away) }

func timeAway(all []Away) span.Set {
	return span.Union(coll.Map(all, func(a Away) span.Span { return a.Span }))
}

// hangIn is the run's open frame, unless the time that a scope leaves out explains it.
func (r *Run) hangIn(sc *scope) *summary.Interval {
	open := r.OpenFrame
	if open == nil || len(sc.withIgnored.Touching(open.Span())) == 0 {
		return nil
	}
	silent := span.Set{open.Span()}
	leftOut := sc.withIgnored.Minus(sc.planned)
	unexplained := silent.Minus(leftOut).Length() > frames.FrozenLimit
	tooLongForALoad := silent.Minus(leftOut.Intersect(r.awayTime())).Length() > summary.LongestStall
	if len(leftOut) == 0 || unexplained || tooLongForALoad {
		return open
	}
	return nil
}
