package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"frametop/stats/coll"
	"frametop/stats/figure"
	"frametop/stats/gate"
	"frametop/stats/maybe"
	"frametop/stats/timeline"
	"frametop/stats/words"
)

// notablePercent is the change above which a headline does not call a figure unchanged, even if no test has confirmed it.
const notablePercent = 3

// setHeadline says what changed, where and why. What got worse comes before what got better.
func (c *Comparison) setHeadline() {
	crashed := coll.Without(c.New, func(r Entry) bool { return r.Summary.FirstCrash() == nil })
	if len(crashed) > 0 {
		// A build that crashed may never have reached its hardest part.
		c.discountGains(func(*figure.Figure) bool { return true })
		crash := words.Sentence(crashed[0].Summary.FirstCrash().String())
		c.Movement = Worsened
		c.Headline = fmt.Sprintf("The new build crashed in %d of %s. %s", len(crashed), words.Plural(len(c.New), "run"), crash)
		return
	}
	average := c.Average()
	if average.Delta == nil {
		c.Headline = "There is no comparison: one side has no run that is not spoiled."
		return
	}
	if average.Movement() == Worsened {
		// A slower build draws fewer frames, and so has less work to do.
		c.discountGains((*figure.Figure).GrowsWithFrameRate)
	}
	for _, movement := range []Movement{Worsened, Improved} {
		if headline := c.describe(movement); headline != "" {
			c.Movement = movement
			c.Headline = headline + c.gainBeside(movement)
			return
		}
	}
	c.Headline = c.describeNoChange()
}

// gainBeside returns a sentence to follow a headline on a loss. It names the segment that gained most speed, and is "" if none did.
func (c *Comparison) gainBeside(headline Movement) string {
	faster := coll.Without(c.Segments, func(s Segment) bool {
		return s.minor || s.Movement() != Improved || !s.shows("avg_ms", Improved)
	})
	if headline != Worsened || len(faster) == 0 {
		return ""
	}
	delta := func(s Segment) float64 { return *Find(s.Changes, "avg_ms").Delta }
	most := slices.MinFunc(faster, func(a, b Segment) int { return cmp.Compare(delta(a), delta(b)) })
	return fmt.Sprintf(" Faster%s: %s.", most.where(), fromTo(Find(most.Changes, "avg_fps")))
}

// discountGains turns an improvement into CannotTell for each figure that the function picks, in every segment too.
func (c *Comparison) discountGains(picks func(*figure.Figure) bool) {
	discount := func(changes []Change) {
		for i, ch := range changes {
			if ch.Movement() == Improved && picks(figure.MustLookup(ch.Figure)) {
				changes[i].Outcome = CannotTell
				changes[i].movement = Unchanged
			}
		}
	}
	discount(c.Changes)
	for _, s := range c.Segments {
		discount(s.Changes)
	}
}

// describe returns a headline for the most important change that went the given way, or "" if there is none.
func (c *Comparison) describe(movement Movement) string {
	for _, name := range noticeableFigures {
		place := c.placeOf(name, movement)
		if place == nil {
			continue
		}
		if name == "avg_ms" {
			return place.describeSpeed(movement)
		}
		return place.describeSmoothness(name, movement)
	}
	if headline := c.describeCost(movement); headline != "" {
		return headline
	}
	if headline := c.describeDoubtfulCost(); headline != "" && movement == Worsened && c.wholeRun().keepsItsRate() {
		return headline
	}
	if headline := c.describeLength(movement); headline != "" {
		return headline
	}
	return c.describeOtherFigure(movement)
}

// describeNoChange returns the headline of a comparison in which nothing moved. It says how far that can be trusted.
func (c *Comparison) describeNoChange() string {
	average := c.Average()
	fps := Find(c.Changes, "avg_fps")
	if average.Outcome == TooFewRuns {
		return fmt.Sprintf("No large change: %s. A small one takes more runs to tell.", fromTo(fps))
	}
	undecided := slices.IndexFunc(c.Limits, func(v gate.Verdict) bool { return v.Unsure })
	lowest := min(fps.Base.Min, fps.New.Min)
	highest := max(fps.Base.Max, fps.New.Max)
	if ratesAgree := highest-lowest < minChange*highest; ratesAgree && undecided >= 0 {
		return fmt.Sprintf("Cannot tell: still %.0f FPS, but %s is undecided.", fps.New.Median, c.Limits[undecided].Label())
	}
	if math.Abs(*average.DeltaPercent) > notablePercent || undecided >= 0 {
		return fmt.Sprintf("Cannot tell: %s, but the runs range from %.1f to %.1f FPS.", fromTo(fps), lowest, highest)
	}
	return fmt.Sprintf("No significant change: %s.", fromTo(fps))
}

// placeOf returns the segment in which a figure moved furthest the given way, or nil if it moved nowhere.
// If the figure moved in the whole run, and either in no segment or in all of several, the place is the whole run.
func (c *Comparison) placeOf(name string, movement Movement) *Segment {
	distance := func(s *Segment) float64 { return math.Abs(*Find(s.Changes, name).Delta) }
	var furthest *Segment
	var segments, segmentsMoved int
	for i := range c.Segments {
		s := &c.Segments[i]
		if s.minor {
			continue
		}
		segments++
		if !s.shows(name, movement) {
			continue
		}
		segmentsMoved++
		if furthest == nil || distance(s) > distance(furthest) {
			furthest = s
		}
	}
	whole := c.wholeRun()
	movedEverywhere := segments > 1 && segmentsMoved == segments
	if whole.shows(name, movement) && (furthest == nil || movedEverywhere) {
		return whole
	}
	return furthest
}

// wholeRun returns the comparison of the whole runs as a segment without a name.
func (c *Comparison) wholeRun() *Segment {
	failed := slices.ContainsFunc(c.Limits, func(v gate.Verdict) bool { return v.Outcome() == gate.Fail && v.Of == "" })
	return &Segment{Changes: c.Changes, Threads: c.Threads, counted: c.Counted, failedLimit: failed}
}

// shows reports whether one of the noticeableFigures went the given way in the segment.
// Where a limit has failed, any notable rise counts, so that the headline agrees with the check.
func (s *Segment) shows(name string, movement Movement) bool {
	ch := Find(s.Changes, name)
	if ch.Movement() == movement {
		return true
	}
	return movement == Worsened && s.failedLimit && maybe.Value(ch.DeltaPercent) > notablePercent
}

// describeSpeed returns a headline such as "Slower in boss: 60 to 45 FPS.", with the reason if one is known.
func (s *Segment) describeSpeed(movement Movement) string {
	word := "Faster"
	if movement == Worsened {
		word = "Slower"
	}
	fps := Find(s.Changes, "avg_fps")
	return strings.TrimSpace(fmt.Sprintf("%s%s: %s. %s", word, s.where(), fromTo(fps), s.speedReason(movement))) + s.valueReason()
}

// describeSmoothness returns a headline such as "Less smooth: longest frame 60 to 300 ms.", with the reason if one is known.
func (s *Segment) describeSmoothness(name string, movement Movement) string {
	word := "Smoother"
	if movement == Worsened {
		word = "Less smooth"
	}
	title := figure.MustLookup(name).Title
	if name != "p99_ms" { // "P99" keeps its capital
		title = strings.ToLower(title)
	}
	ch := Find(s.Changes, name)
	return strings.TrimSpace(fmt.Sprintf("%s%s: %s %s. %s", word, s.where(), title, fromTo(ch), s.hitchReason(movement)))
}

// describeLength returns a headline for the first segment whose length went the given way, or "" if there is none.
func (c *Comparison) describeLength(movement Movement) string {
	const leastSeconds = 0.5 // a smaller change is not worth a headline
	word := "Shorter"
	if movement == Worsened {
		word = "Longer"
	}
	for _, s := range c.Segments {
		// The game does not decide the length of the time before the first marker, or of a segment that the run's end cut off.
		cutShort := slices.ContainsFunc(slices.Concat(s.counted.Base, s.counted.New), func(r Entry) bool { return r.Summary.CutShort })
		if cutShort || s.Name == timeline.FirstSegment {
			continue
		}
		ch := Find(s.Changes, figure.Length)
		if ch.Movement() == movement && math.Abs(*ch.Delta) >= leastSeconds {
			return fmt.Sprintf("%s%s: %s.", word, s.where(), fromTo(ch))
		}
	}
	return ""
}

// describeOtherFigure returns a headline for a figure that is not of frame times, such as memory or power.
// It takes the one that went furthest the given way, and returns "" if there is none.
func (c *Comparison) describeOtherFigure(movement Movement) string {
	candidates := coll.Without(c.Changes, func(ch Change) bool {
		f := figure.MustLookup(ch.Figure)
		return ch.Movement() != movement || f.FromFrameTimes || f.OfCost
	})
	if len(candidates) == 0 {
		return ""
	}
	furthest := slices.MaxFunc(candidates, func(a, b Change) int {
		return cmp.Compare(math.Abs(maybe.Value(a.DeltaPercent)), math.Abs(maybe.Value(b.DeltaPercent)))
	})
	f := figure.MustLookup(furthest.Figure)
	// A faster game draws more frames, and so has a busier CPU and GPU. That is no loss, but more memory is.
	isFaster := c.Average().Movement() == Improved
	isMemory := f.Unit == "MB"
	if movement == Worsened && isFaster && !isMemory {
		return ""
	}
	return fmt.Sprintf("%s: %s.", f.Title, fromTo(furthest))
}

// where returns " in NAME", or "" for the whole run.
func (s *Segment) where() string {
	if s.Name == "" {
		return ""
	}
	return " in " + s.Name
}

// fromTo writes a change as in "60 to 45 FPS".
func fromTo(ch Change) string {
	decimals := decimalsFor(*ch.Delta)
	return fmt.Sprintf("%.*f to %s", decimals, ch.Base.Median, figure.MustLookup(ch.Figure).Format(ch.New.Median, decimals))
}

// decimalsFor returns how many decimals two numbers need to show the difference between them.
func decimalsFor(delta float64) int {
	const wholeNumbersFrom = 3
	if math.Abs(delta) < wholeNumbersFrom {
		return 1
	}
	return 0
}
