package trend

import (
	"math"
	"slices"

	"frametop/stats/coll"
	"frametop/stats/compare"
	"frametop/stats/figure"
	"frametop/stats/units"
)

// history is one figure of one phone, on the nights that have it. An index into values is called a place.
type history struct {
	*record
	field    *figure.Figure
	subjects [][]figure.Subject // of every night
	values   []float64
	nights   []int // where each value is among the phone's points
	noise    float64
}

// change is a move from one level to another. The old level has the places from..at, and the new one at..to.
type change struct {
	was, is      float64
	from, at, to int
}

// isAtNewLevel reports whether a value is nearer to the new level than to the old one.
func (c change) isAtNewLevel(value float64) bool { return math.Abs(value-c.is) < math.Abs(value-c.was) }

// isBackAtOldLevel reports whether a later value has undone nearly all of the change.
func (c change) isBackAtOldLevel(value float64) bool {
	const mostLeft = 0.25
	return (value-c.was)/(c.is-c.was) <= mostLeft
}

// historyOf also returns the figure as it is reported, with a value or nil for every night.
func (r *record) historyOf(field *figure.Figure) (*history, Figure) {
	runs := r.cohort.SoundGroups
	if field.Name == figure.Length { // a loading screen need not draw
		runs = coll.Map(r.all, func(night []compare.Entry) []compare.Entry {
			return coll.Without(night, func(run compare.Entry) bool {
				return run.Summary.FirstCrash() != nil || run.Summary.Unfinished || run.Summary.Part == nil
			})
		})
	}
	h := &history{record: r, field: field, subjects: coll.Map(runs, r.cohort.Subjects)}
	line := Figure{Name: field.Name, Values: make([]*float64, len(runs))}
	for night, subjects := range h.subjects {
		if side := compare.Over(subjects, field); side != nil && !h.isInDoubt(subjects) {
			line.Values[night] = &side.Median
			h.values = append(h.values, side.Median)
			h.nights = append(h.nights, night)
		}
	}
	h.noise = max(sigmaWithoutSteps(h.values), h.scatterOfRuns())
	return h, line
}

func (h *history) isInDoubt(night []figure.Subject) bool {
	return slices.ContainsFunc(night, func(s figure.Subject) bool { return !h.field.IsFirm(s) })
}

func (h *history) lastNightIsInDoubt() bool {
	return len(h.subjects) > 0 && h.isInDoubt(h.subjects[len(h.subjects)-1])
}

// scatterOfRuns is the least noise that a night's median has, by how its runs usually differ. A short history shows no other.
func (h *history) scatterOfRuns() float64 {
	sigmas := []float64{0}
	for _, runs := range h.subjects {
		if side := compare.Over(runs, h.field); side != nil && len(runs) > 1 {
			// For a few values, the range over their number is about the standard error of their mean.
			sigmas = append(sigmas, (side.Max-side.Min)/float64(len(runs)))
		}
	}
	return compare.Median(sigmas)
}

// search adds the figure's steps, its drift, and what is worse on the last night.
func (h *history) search() {
	if h.field.Name == "low_1_avg_fps" { // It jumps between two values, and p99_ms shows the same changes.
		return
	}
	steps := h.findSteps()
	for i, c := range steps {
		step := h.step(c)
		if last, mended := h.lastBeforeMending(c, steps[i+1:]); mended {
			until := h.phone.Points[h.nights[last]]
			step.Until = &until.Name
			step.UntilStartedAt = until.StartedAt
		}
		h.trend.Steps = append(h.trend.Steps, step)
	}
	if c, found := h.worseLastNight(steps); found {
		h.trend.Latest = append(h.trend.Latest, h.step(c))
	}
}

// findSteps returns the lasting changes in order. It adds a drift to the trend by itself.
func (h *history) findSteps() (steps []change) {
	n := len(h.values)
	if n < NightsForAStep {
		return h.stepAtStart(n)
	}
	calm := withoutOddNights(h.values)
	shape := bestShape(calm)
	level := func(from, to int) float64 { return compare.Median(calm[from:to]) }

	steps = h.stepAtStart(shape.bounds[1])
	for b := 1; b < len(shape.bounds)-1; b++ {
		c := change{from: shape.bounds[b-1], at: shape.bounds[b], to: shape.bounds[b+1]}
		c.was = level(c.from, c.at)
		c.is = level(c.at, c.to)
		c = h.placed(c)
		isKnown := len(steps) > 0 && steps[len(steps)-1].at == c.at
		hasLasted := c.to-c.at >= lasting
		if !isKnown && hasLasted && h.matters(c) {
			steps = append(steps, c)
		}
	}

	drift := change{was: level(0, lasting), at: n / 2, to: n}
	drift.is = drift.was + shape.slope*float64(n-1)
	if shape.slope != 0 && h.matters(drift) {
		step := h.phone.stepAt(h.field.Name, h.nights[0], drift.was, units.Round(drift.is, 3))
		h.trend.Drifts = append(h.trend.Drifts, step)
		if h.isStillFalling(drift) {
			h.phone.stillFalling = &step
		}
	}
	return steps
}

// isStillFalling holds for a frame rate that has drifted far down, and is at its lowest on the last night.
// No single night of such a drift need stand out from those before it.
func (h *history) isStillFalling(drift change) bool {
	const far = 0.9 // of the first level
	last := len(h.values) - 1
	isCurrent := h.nights[last] == h.lastNight() && !h.phone.Stopped
	isLowest := h.values[last] < slices.Min(h.values[:last])
	return h.field.Name == "avg_fps" && isCurrent && isLowest && drift.is < far*drift.was
}

// stepAtStart finds a step whose old level is too short for the search, since the history begins just before it.
// end is the index at which the first level ends. A single night that was better gets only a warning, as any odd night may be chance.
func (h *history) stepAtStart(end int) []change {
	for at := min(lasting-1, end-lasting); at >= 1 && h.field.IsMean; at-- {
		c := change{was: compare.Median(h.values[:at]), is: compare.Median(h.values[at:end]), at: at, to: end}
		oldLevelHeld := !slices.ContainsFunc(h.values[:at], func(v float64) bool { return !h.clearlyDiffer(v, c.is) || c.isAtNewLevel(v) })
		newLevelHeld := !slices.ContainsFunc(h.values[at:at+lasting], func(v float64) bool { return !c.isAtNewLevel(v) })
		switch {
		case !oldLevelHeld || !newLevelHeld:
		case at > 1:
			return []change{c}
		case h.isWorse(c.is, c.was) && h.field.Name == "avg_fps":
			h.trend.warn("%s ran at %.1f FPS on its first night, %s, and at %.1f after it. One night is too few to call that a step.",
				h.phone.Kind, c.was, h.phone.Points[h.nights[0]].Name, c.is)
		}
	}
	return nil
}

// placed moves a change until its first night is at the new level, and the night before it is not.
// The search goes by smoothed values, and so may be off by a night or two.
func (h *history) placed(c change) change {
	for c.at < c.to-1 && !c.isAtNewLevel(h.values[c.at]) {
		c.at++
	}
	for c.at > c.from+1 && c.isAtNewLevel(h.values[c.at-1]) {
		c.at--
	}
	return c
}

// lastBeforeMending returns the last place of a worse level, if a later step or the newest nights are back at the old one.
func (h *history) lastBeforeMending(c change, later []change) (place int, mended bool) {
	if !h.isWorse(c.is, c.was) {
		return 0, false
	}
	for _, next := range later {
		if c.isBackAtOldLevel(next.is) {
			return next.at - 1, true
		}
	}
	last := len(h.values) - 1
	place = last
	for place > c.at && c.isBackAtOldLevel(h.values[place]) && h.clearlyDiffer(h.values[place], c.is) {
		place--
	}
	return place, place < last
}

func (h *history) isWorse(value, than float64) bool { return (value-than)*float64(h.field.Worse) > 0 }

// clearlyDiffer holds for two values that are too far apart for the history's noise, and far enough for a player to notice.
func (h *history) clearlyDiffer(a, b float64) bool {
	const (
		clearShare  = 0.1
		clearSigmas = 6
	)
	gap := math.Abs(a - b)
	return gap > clearShare*min(math.Abs(a), math.Abs(b)) && gap > clearSigmas*h.noise
}

// pool joins the runs of the values from one place up to another.
func pool[T compare.Entry | figure.Subject](h *history, byNight [][]T, from, to int) (out []T) {
	for _, night := range h.nights[from:to] {
		out = append(out, byNight[night]...)
	}
	return out
}

// matters reports whether a change is worth telling.
func (h *history) matters(c change) bool {
	const (
		leastShare       = 0.05
		leastShareOfMean = 0.01
		errors           = 4 // more than a gate's, since the place was searched for
	)
	share := leastShare
	if h.field.IsMean {
		share = leastShareOfMean
	}
	if c.is == c.was || math.Abs(c.is-c.was) < max(share*math.Abs(c.was), h.field.MinChange) {
		return false
	}
	before := pool(h, h.subjects, c.from, c.at)
	after := pool(h, h.subjects, c.at, c.to)
	if h.field.GrowsWithFrameRate() && onlyWithRate(c, before, after) {
		return false
	}
	if h.isWorse(c.is, c.was) {
		return !compare.OnlyTipped(h.field, before, after, c.was, errors)
	}
	return !compare.OnlyTipped(h.field, after, before, c.is, errors)
}

// onlyWithRate reports whether a load moved just as far as the frame rate took it.
// A slower game's idler GPU is no gain, nor a faster one's busier GPU a loss.
func onlyWithRate(c change, before, after []figure.Subject) bool {
	const least = 0.05
	fps := figure.MustLookup("avg_fps")
	rateGain := compare.Over(after, fps).Median/compare.Over(before, fps).Median - 1
	loadGain := c.is/c.was - 1
	sameWay := rateGain*loadGain > 0
	return math.Abs(rateGain) >= least && sameWay && math.Abs(loadGain) < math.Abs(rateGain)+2*least
}

// step tells of a change.
func (h *history) step(c change) Step {
	night := h.nights[c.at]
	s := h.phone.stepAt(h.field.Name, night, c.was, c.is)
	s.follows(h.phone.Points[h.nights[c.at-1]])
	if _, known := h.whys[night]; !known {
		h.whys[night] = h.why(c)
	}
	s.Why = h.whys[night]
	return s
}

// why compares the nights around a change. It is nil if that finds nothing.
func (h *history) why(c change) *string {
	before := pool(h, h.cohort.SoundGroups, max(c.from, c.at-lasting), c.at)
	var after []compare.Entry
	for place := c.at; place < min(c.to, c.at+lasting); place++ {
		if !h.clearlyDiffer(h.values[place], c.is) { // a night at a third level would blur the comparison
			after = append(after, pool(h, h.cohort.SoundGroups, place, place+1)...)
		}
	}
	if len(before) == 0 || len(after) == 0 {
		return nil
	}
	compared, err := compare.Options{Unattended: true}.Compare(before, after)
	if err != nil || compared.Movement == compare.Unchanged {
		return nil
	}
	return &compared.Headline
}
