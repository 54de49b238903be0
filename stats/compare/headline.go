package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/engine"
	"frametop/stats/explain"
	"frametop/stats/figure"
	"frametop/stats/gate"
	"frametop/stats/maybe"
	"frametop/stats/summary"
	"frametop/stats/timeline"
	"frametop/stats/words"
)

// explain says what changed, where and why. What is worse comes before what is better.
func (c *Comparison) explain() {
	subjects := func(runs []Entry) []figure.Subject {
		return coll.Map(runs, func(r Entry) figure.Subject { return figure.Best(&r.Summary) })
	}
	c.CallStacks = grownStacks(subjects(c.Counted[0]), subjects(c.Counted[1]))
	if crashed := coll.Without(c.New, func(r Entry) bool { return r.Summary.FirstCrash() == nil }); len(crashed) > 0 {
		c.doubtTheBetter(func(*figure.Figure) bool { return true }) // it never reached its hardest part
		c.Direction, c.Headline = 1, fmt.Sprintf("The new build crashed in %d of %s. %s", len(crashed), words.Plural(len(c.New), "run"), words.Sentence(crashed[0].Summary.FirstCrash().String()))
		return
	}
	whole := Segment{Changes: c.Changes, Threads: c.Threads, counted: c.Counted}
	avg := c.Changes[0]
	if avg.Delta == nil {
		c.Headline = "There is no comparison: one side has no run that is not spoiled."
		return
	}
	if avg.Moved() > 0 { // fewer frames are less work
		c.doubtTheBetter((*figure.Figure).GrowsWithFrameRate)
	}
	for _, c.Direction = range []int{1, -1} {
		for _, name := range felt {
			if place := c.placeOf(name, &whole); place != nil {
				c.Headline = place.tell(name, c.Direction)
				return
			}
		}
		if c.Headline = c.otherChange(); c.Headline != "" {
			return
		}
	}
	fps := Find(c.Changes, "avg_fps")
	c.Direction, c.Headline = 0, fmt.Sprintf("No significant change: %s.", fromTo(fps))
	if avg.Outcome == TooFewRuns {
		c.Headline = fmt.Sprintf("No large change: %s. A small one takes more runs to tell.", fromTo(fps))
	} else if math.Abs(*avg.DeltaPercent) > 3 || slices.ContainsFunc(c.Limits, func(v gate.Verdict) bool { return v.Unsure }) {
		c.Headline = fmt.Sprintf("Cannot tell: %s, but the runs range from %.1f to %.1f FPS.", fromTo(fps), min(fps.Base.Min, fps.New.Min), max(fps.Base.Max, fps.New.Max))
	}
}

// doubtTheBetter takes back gains that come from a loss.
func (c *Comparison) doubtTheBetter(of func(*figure.Figure) bool) {
	for _, changes := range append(coll.Map(c.Segments, func(s Segment) []Change { return s.Changes }), c.Changes) {
		for i := range changes {
			if changes[i].Moved() < 0 && of(figure.MustLookup(changes[i].Figure)) {
				changes[i].Outcome, changes[i].moved = CannotTell, 0
			}
		}
	}
}

// placeOf finds where a figure moved most in the comparison's direction. It is the whole run if every scene moved.
func (c *Comparison) placeOf(name string, whole *Segment) (place *Segment) {
	moved := func(s *Segment) bool {
		ch := Find(s.Changes, name)
		return ch.Moved() == c.Direction || s.failed && c.Direction > 0 && maybe.Value(ch.DeltaPercent) > 3
	}
	size := func(s *Segment) float64 { return math.Abs(*Find(s.Changes, name).Delta) }
	scenes, still := 0, 0
	for i := range c.Segments {
		if s := &c.Segments[i]; !s.minor {
			if scenes++; !moved(s) {
				still++
			} else if place == nil || size(s) > size(place) {
				place = s
			}
		}
	}
	whole.failed = slices.ContainsFunc(c.Limits, func(v gate.Verdict) bool { return v.Outcome() == gate.Fail && v.Of == "" })
	if moved(whole) && (place == nil || still == 0 && scenes > 1) {
		return whole
	}
	return place
}

func fromTo(ch Change) string {
	f, decimals := figure.MustLookup(ch.Figure), 0
	if math.Abs(*ch.Delta) < 3 {
		decimals = 1
	}
	return fmt.Sprintf("%.*f to %s", decimals, ch.Base.Median, f.Format(ch.New.Median, decimals))
}

func (s *Segment) where() string {
	if s.Name == "" {
		return ""
	}
	return " in " + s.Name
}

func (s *Segment) tell(name string, direction int) string {
	if name == "avg_ms" {
		word := map[int]string{1: "Slower", -1: "Faster"}[direction]
		return strings.TrimSpace(fmt.Sprintf("%s%s: %s. %s", word, s.where(), fromTo(Find(s.Changes, "avg_fps")), s.why(direction)))
	}
	word, what := map[int]string{1: "Less smooth", -1: "Smoother"}[direction], figure.MustLookup(name).Title
	if name != "p99_ms" {
		what = strings.ToLower(what)
	}
	return strings.TrimSpace(fmt.Sprintf("%s%s: %s %s. %s", word, s.where(), what, fromTo(Find(s.Changes, name)), s.byHitch(direction)))
}

// agreed returns what over half of the runs give, or the zero value.
func agreed[T comparable](runs []Entry, of func(*summary.Summary) T) (answer T) {
	votes := map[T]int{}
	for i := range runs {
		given := of(&runs[i].Summary)
		if votes[given]++; 2*votes[given] > len(runs) {
			answer = given
		}
	}
	return answer
}

type culprit struct {
	bound     cause.Cause
	thread    string
	throttled bool
}

// culpritOf is what held a run back for longest.
func culpritOf(s *summary.Summary) (longest culprit) {
	seconds := map[culprit]float64{}
	for _, st := range s.SlowStretches {
		if c := (culprit{st.Bound, maybe.Value(st.Thread), st.Throttled}); st.Bound != cause.Unknown {
			if seconds[c] += st.DurationS; seconds[c] > seconds[longest] {
				longest = c
			}
		}
	}
	return longest
}

// why goes by the causes that the slower side's own runs found. Without any, a thread is named only if its rise accounts for the change.
func (s *Segment) why(direction int) string {
	slower, word := 1, "up"
	if direction < 0 {
		slower, word = 0, "down"
	}
	found, avg := agreed(s.counted[slower], culpritOf), Find(s.Changes, "avg_ms")
	gpu := Find(s.Changes, "gpu_percent.mean")
	switch {
	case found.throttled && !agreed(s.counted[1-slower], culpritOf).throttled:
		return fmt.Sprintf("Heat had lowered the clocks in the %s runs.", [...]string{"base", "new"}[slower])
	case found.bound == cause.GPU && gpu.Delta != nil && math.Abs(*gpu.Delta) >= 5:
		return fmt.Sprintf("The GPU is %.0f%% busy, %s from %.0f%%.", gpu.New.Median, maybe.Either(*gpu.Delta > 0, "up", "down"), gpu.Base.Median)
	case found.bound == cause.GPU:
		return fmt.Sprintf("The GPU holds the %s build back.", [...]string{"base", "new"}[slower])
	case direction > 0 && found.bound == cause.Starved:
		return found.thread + " waits for a core."
	case direction > 0 && found.bound == cause.Waiting:
		return "No thread or GPU is overworked: look for a frame rate cap or a lock."
	}
	const busy = 0.6 // of a core
	for _, t := range s.Threads {
		shares := [2]float64{t.BaseMs / avg.Base.Median, t.NewMs / avg.New.Median}
		accounts := (t.NewMs-t.BaseMs) / *avg.Delta >= 0.5
		gpuFull := gpu.Delta != nil && max(gpu.Base.Median, gpu.New.Median) >= 85
		inferred := found.bound == "" && engine.RoleOf(t.Name).MakesFrames && shares[slower] >= busy && shares[slower] < explain.SpinningShare && shares[slower] > shares[1-slower] && !gpuFull
		if accounts && (t.Name == found.thread || inferred) {
			decimals := maybe.If(math.Abs(t.NewMs-t.BaseMs) < 3, 1)
			return fmt.Sprintf("%s needs %.*f ms a frame, %s from %.*f.", t.Name, decimals, t.NewMs, word, decimals, t.BaseMs)
		}
	}
	return s.byHitch(direction)
}

// byHitch is empty unless a new kind of hitch goes with a change for the worse.
func (s *Segment) byHitch(direction int) string {
	if h := s.newHitch(); h != nil && direction > 0 {
		return fmt.Sprintf("A new kind of hitch: %s.", h.Brief())
	}
	return ""
}

// newHitch is the cause of the longest hitch in most new runs, if no base run has one like it.
func (s *Segment) newHitch() *cause.Hitch {
	type kind struct {
		cause  cause.Cause
		thread string
		work   engine.WorkKind
	}
	kindOf := func(h cause.Hitch) kind { return kind{h.Cause, maybe.Value(h.Thread), maybe.Value(h.Work)} }
	examples := map[kind]cause.Hitch{}
	found := agreed(s.counted[1], func(run *summary.Summary) kind {
		if len(run.Hitches) == 0 {
			return kind{}
		}
		examples[kindOf(run.Hitches[0])] = run.Hitches[0]
		return kindOf(run.Hitches[0])
	})
	example := examples[found]
	if found.cause == "" || found.cause == cause.Unknown && found.work == "" || slices.ContainsFunc(s.counted[0], func(r Entry) bool {
		return slices.ContainsFunc(r.Summary.Hitches, func(h cause.Hitch) bool { return kindOf(h) == found && h.Ms > example.Ms/2 })
	}) {
		return nil
	}
	return &example
}

// otherChange tells of a scene's length, or else of the figure beyond the frames that moved most.
func (c *Comparison) otherChange() string {
	for _, s := range c.Segments {
		ended := slices.ContainsFunc(slices.Concat(s.counted[:]...), func(r Entry) bool { return r.Summary.CutShort })
		if ch := Find(s.Changes, figure.Length); ch.Moved() == c.Direction && !ended && math.Abs(*ch.Delta) >= 0.5 && s.Name != timeline.FirstSegment {
			return fmt.Sprintf("%s%s: %s.", map[int]string{1: "Longer", -1: "Shorter"}[c.Direction], s.where(), fromTo(ch))
		}
	}
	moved := coll.Without(c.Changes, func(ch Change) bool { return ch.Moved() != c.Direction || figure.MustLookup(ch.Figure).FromFrameTimes })
	if len(moved) == 0 {
		return ""
	}
	most := slices.MaxFunc(moved, func(a, b Change) int {
		return cmp.Compare(math.Abs(maybe.Value(a.DeltaPercent)), math.Abs(maybe.Value(b.DeltaPercent)))
	})
	// A faster game draws more frames, and so has a busier CPU and GPU. That is no loss.
	if c.Direction > 0 && c.Changes[0].Moved() < 0 && figure.MustLookup(most.Figure).Unit != "MB" {
		return ""
	}
	return fmt.Sprintf("%s: %s.", figure.MustLookup(most.Figure).Title, fromTo(most))
}
