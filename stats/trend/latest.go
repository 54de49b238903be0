package trend

import "frametop/stats/compare"

// This file judges one figure of the last night. It covers the first nights of a change, until that has lasted.

const (
	// longestLevel is how many nights before the last one it is set against.
	longestLevel = 14
	// shortestLevel is how many it takes to know their scatter, and so to tell a small change.
	shortestLevel = 4
)

// worseLastNight finds the level that the last night has fallen from, and the night on which it fell.
func (h *history) worseLastNight(steps []change) (_ change, found bool) {
	last := len(h.values) - 1
	if last == 0 || h.nights[last] != h.lastNight() || h.phone.Stopped {
		return change{}, false
	}
	if c, found := h.clearFall(); found && h.matters(c) {
		return c, true
	}
	c, found := h.fallFromUsual(steps)
	return c, found && h.matters(c)
}

// clearFall sets the newest nights against the level just before them, however short that is.
func (h *history) clearFall() (_ change, found bool) {
	last := len(h.values) - 1
	c := change{is: h.values[last], at: last, to: last + 1}
	for c.at > 0 && !h.clearlyDiffer(h.values[c.at-1], c.is) {
		c.at--
	}
	if c.at == 0 || c.to-c.at > lasting {
		return c, false
	}
	c.from = c.at - 1
	for c.from > max(c.at-longestLevel, 0) && !h.clearlyDiffer(h.values[c.from-1], h.values[c.at-1]) {
		c.from--
	}
	c.was = compare.Median(h.values[c.from:c.at])
	// Only a mean of all frames is steady enough for a single night to be a level.
	isLevel := h.field.IsMean || c.at-c.from >= lasting
	return h.placed(c), isLevel && h.isWorse(c.is, c.was) && h.clearlyDiffer(c.is, c.was)
}

// fallFromUsual sets the last night against the nights since the last step that has lasted. It finds small changes too.
func (h *history) fallFromUsual(steps []change) (_ change, found bool) {
	const sure = 0.999
	last := len(h.values) - 1
	c := change{is: h.values[last], from: max(last-longestLevel, 0), at: last, to: last + 1}
	for _, step := range steps {
		if step.at <= last-lasting {
			c.from = max(c.from, step.at)
		}
	}
	c.was = compare.Median(h.values[c.from:last])
	isClear := h.isWorse(c.is, c.was) && h.clearlyDiffer(c.is, c.was)
	// The nights that have already fallen are no part of the usual level.
	for c.at > c.from+1 && h.hasFallen(c, h.values[c.at-1]) {
		c.at--
	}
	if c.to-c.at > lasting && !h.clearlyDiffer(c.is, c.was) {
		return c, false // a warm week
	}
	if c.at-c.from < shortestLevel {
		return c, isClear && h.field.IsMean
	}
	shift := compare.ShiftOf(h.values[c.from:c.at], h.values[last:])
	c.was = shift.From
	return c, shift.Beyond(0, h.field.Worse) >= sure
}

func (h *history) hasFallen(c change, value float64) bool {
	clearlyWorse := h.isWorse(value, c.was) && h.clearlyDiffer(value, c.was)
	return clearlyWorse || c.isAtNewLevel(value)
}
