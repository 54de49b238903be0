package result

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/maybe"
	"frametop/stats/summary"
	"frametop/stats/units"
)

// View says what a summary is to be of. The zero value is the whole run, against its own target.
type View struct {
	Segment  string        // all segments of this name
	From, To time.Duration // a To of 0 is the end
	// Ignore names what counts in no figure: scenes, times such as 12s..18s, and "away". A crash in them still counts.
	// Beside Segment, the scenes have no effect.
	Ignore []string
	// NotPlay is like Ignore, but only for the verdict.
	NotPlay []string
	// TakeBack brings back the scenes that a saved summary has left out, unless Ignore names them too.
	TakeBack bool
	// MayBeEmpty allows for a part without frames, as a loading screen may be.
	MayBeEmpty bool

	Target frames.Target // an FPS of 0 is the run's own
	// SharedTargetFPS, if set, is the verdict's target of the runs that this one is compared with.
	SharedTargetFPS float64
	// Pace, if set, is shared with the runs that this one is compared with. It changes the figures, and not the verdict.
	Pace *SharedPacing

	Detail Detail
}

// Detail says how much a summary holds. What is left out costs more the longer the run is.
type Detail int

// The levels of detail.
const (
	Everything Detail = iota
	WithoutOverview
	// WithoutSoak also leaves out the figures of a long run.
	WithoutSoak
	// AtAGlance also leaves out the segments, the series and the threads.
	AtAGlance
)

func (v View) hasWindow() bool { return v.From > 0 || v.To > 0 }

// ErrNoTimeline is the error for a view of some times in a file that does not hold each frame.
var ErrNoTimeline = errors.New("this file does not say when each frame came, so a part of its time needs the run's recording")

// scope is a View's part of one run, as times.
type scope struct {
	// whole says that it is all that the data holds. The other fields but part are then not set.
	whole bool
	part  *summary.Excerpt
	// playOfWhole says that it is the whole run but for its loads and its time away, which a live run keeps count of.
	playOfWhole bool

	// planned is the time that the view picks. It may reach past the run's end, to where the run should have ended.
	planned span.Set
	// withIgnored is planned with the ignored scenes put back.
	withIgnored span.Set
	// measured is planned, as far as the run went.
	measured span.Set
	// segments are the indexes of those that make up the scope.
	// It is nil if a window of time cuts through them, and empty but not nil if all are ignored.
	segments []int
}

func (sc *scope) ignores() bool { return sc.part != nil && len(sc.part.Ignored) > 0 }

// onlyIgnores reports whether the scope is the whole run but for some scenes.
func (sc *scope) onlyIgnores() bool { return sc.part != nil && !sc.part.Picks() }

// excerpt words a view for this run. It is nil for the whole.
func (r *Run) excerpt(v View) *summary.Excerpt {
	part := summary.Excerpt{
		Segment: maybe.Of(v.Segment),
		FromS:   maybe.Of(units.Seconds(v.From)),
		ToS:     maybe.Of(units.Seconds(v.To)),
	}
	if len(v.Ignore) > 0 {
		part.Ignored = r.presentAmong(slices.Concat(v.Ignore, maybe.Value(r.Part).Ignored), v.Segment == "")
	}
	if part.Equal(summary.Excerpt{}) {
		return nil
	}
	return &part
}

// presentAmong keeps what the run has of some things to ignore: its scenes first, and then the rest.
func (r *Run) presentAmong(ignore []string, withScenes bool) (present []string) {
	if withScenes {
		present = r.data.segments().namesAmong(ignore)
	}
	for _, text := range slices.Sorted(slices.Values(ignore)) {
		_, _, isTime := IgnoredTime(text)
		if (isTime || text == AwayName && len(r.Away) > 0) && !slices.Contains(present, text) {
			present = append(present, text)
		}
	}
	return present
}

// ignoredTimes are those of the things to ignore that are no scenes. givenAsTime says that not only "away" is among them.
func (r *Run) ignoredTimes(ignored []string) (times span.Set, givenAsTime bool) {
	for _, text := range ignored {
		if from, to, isTime := IgnoredTime(text); isTime {
			times = append(times, span.Of(from, to))
			givenAsTime = true
		} else if text == AwayName {
			times = append(times, r.awayTime()...)
		}
	}
	return span.Union(times), givenAsTime
}

// resolve finds the times of a view.
func (r *Run) resolve(v View) (*scope, error) {
	part := r.excerpt(v)
	if r.isAllOf(part) {
		return &scope{whole: true, part: r.Part}, nil
	}
	if r.Part != nil && r.Part.Picks() {
		return nil, fmt.Errorf("the summary is of one part already, %s; another needs the whole run", r.Part)
	}
	ignoredTimes, givenAsTime := r.ignoredTimes(part.Ignored)
	hasTimeline := !r.data.timeline().Empty()
	if (v.hasWindow() || givenAsTime) && !hasTimeline {
		return nil, ErrNoTimeline
	}

	segments := r.data.segments()
	plannedEnd := r.plannedEnd()
	window := span.Set{span.Of(v.From, cmp.Or(v.To, plannedEnd))}
	sc := &scope{part: part}
	if v.Segment != "" {
		sc.segments = segments.named(v.Segment)
		if sc.segments == nil && len(segments.each) > 0 && r.BeforeRun.Index(v.Segment) >= 0 {
			sc.segments = []int{} // it was over before the run began, and has only its length
		}
		if sc.segments == nil {
			return nil, segments.noneNamed(v.Segment)
		}
		sc.withIgnored = segments.times(sc.segments, plannedEnd).Intersect(window)
		sc.planned = sc.withIgnored
	} else {
		sc.withIgnored = span.Union(window)
		sc.planned = sc.withIgnored
	}
	if v.Segment == "" && sc.ignores() && len(segments.each) > 0 {
		sc.segments = segments.namedOtherThan(part.Ignored)
		cutOff := span.Of(r.end(), max(plannedEnd, v.To))
		sc.planned = span.Union(append(segments.times(sc.segments, plannedEnd), cutOff)).Intersect(window)
	}
	sc.planned = sc.planned.Minus(ignoredTimes)
	if v.hasWindow() || len(ignoredTimes) > 0 && hasTimeline {
		sc.segments = nil
	}
	sc.measured = sc.planned.Intersect(span.Set{span.Of(span.All.From, r.end())})
	return sc, nil
}

// isAllOf reports whether the run's data holds just that part.
func (r *Run) isAllOf(part *summary.Excerpt) bool {
	switch {
	case part == nil:
		return true
	case r.Part == nil:
		return false
	case r.Part.Picks():
		// Such a summary cannot be cut further, so a scene that is still in it counts.
		return !part.Picks() || part.PicksLike(*r.Part)
	}
	return part.Equal(*r.Part)
}

// end is when the run ended, as a summary rounds it. Length is less than that for a summary without some scenes.
func (r *Run) end() time.Duration {
	if all := r.data.segments().each; r.Part != nil && len(all) > 0 {
		return all[len(all)-1].Span().To
	}
	return units.FromSeconds(units.Seconds(r.Length))
}

// plannedEnd is later than end if a signal cut the run off.
func (r *Run) plannedEnd() time.Duration {
	end := r.end()
	for _, missing := range r.Missing.Parts {
		end = max(end, missing.Span().To)
	}
	return end
}
