package dashboard

import (
	"fmt"
	"math"
	"time"

	"frametop/stats/cost"
	"frametop/ui/grid"
)

// This file says in one line what changed from one segment to the next.

// judgedAfter is how long a segment must have lasted for the readings, which come each second, to say something of it.
const judgedAfter = 3 * time.Second

// phrase is one part of that line.
type phrase struct {
	text  string
	style grid.Style
}

// showsChange holds once the user has dropped a marker. The game's own scenes are no change that anyone made, but a replay cannot tell.
func (m *model) showsChange() bool {
	return m.droppedMarker || m.transport != nil && len(m.state.Timeline.Markers) > 0
}

func (m *model) drawChange(row grid.Area) {
	shown, before := m.shownSegments()
	if shown.metrics == nil || before.metrics == nil {
		return
	}
	x := 1
	for i, p := range describeChange(before, shown) {
		if i > 0 {
			x = row.Text(x, 0, " · ", grid.Dim)
		}
		x = row.Text(x, 0, p.text, p.style)
	}
}

func describeChange(before, now segment) (phrases []phrase) {
	if now.to-now.from < judgedAfter {
		return []phrase{{text: "Measuring what changed…", style: grid.Dim}}
	}
	for _, p := range []phrase{frameChange(before, now), hitchChange(before, now), partChange(before, now), powerChange(before, now)} {
		if p.text != "" {
			phrases = append(phrases, p)
		}
	}
	return phrases
}

// moved words a change of something of which less is better.
func moved(format string, from, to float64) phrase {
	style := grid.Good
	if to > from {
		style = grid.Red
	}
	return phrase{text: fmt.Sprintf(format, from, to), style: style}
}

func frameChange(before, now segment) phrase {
	from, to := before.metrics.AvgMs, now.metrics.AvgMs
	if isSameTime(from, to) {
		return phrase{text: fmt.Sprintf("Frame still %.1f ms", to), style: grid.Dim}
	}
	return moved("Frame %.1f → %.1f ms", from, to)
}

// hitchChange speaks only once the counts differ by more than chance would make them.
func hitchChange(before, now segment) phrase {
	const otherRate = 0.1
	const deviations = 1.7 // chance passes this about one time in ten
	all := float64(before.hitches + now.hitches)
	minutesBefore, minutesNow := (before.to - before.from).Minutes(), (now.to - now.from).Minutes()
	// A hitch is measured against the frames around it, so slow frames hide one that fast frames show.
	moreHitches := float64(now.hitches)/minutesNow > float64(before.hitches)/minutesBefore
	isFaster := now.metrics.AvgMs < before.metrics.AvgMs
	rateMoved := math.Abs(now.metrics.AvgMs-before.metrics.AvgMs) > before.metrics.AvgMs*otherRate
	if mayFollowFromRate := rateMoved && moreHitches == isFaster; all == 0 || mayFollowFromRate {
		return phrase{}
	}
	shareOfTime := minutesNow / (minutesBefore + minutesNow)
	byChance := deviations * math.Sqrt(all*shareOfTime*(1-shareOfTime))
	switch {
	case math.Abs(float64(now.hitches)-all*shareOfTime) > byChance:
		return moved("hitches %.0f → %.0f/min", float64(before.hitches)/minutesBefore, float64(now.hitches)/minutesNow)
	case now.hitches == 0:
		return phrase{text: "no hitch yet", style: grid.Dim}
	}
	return phrase{text: fmt.Sprintf("%.0f hitches/min", float64(now.hitches)/minutesNow), style: grid.Dim}
}

// partChange is of the part whose time moved most, if that is more than noise.
func partChange(before, now segment) (most phrase) {
	const leastShare, leastMs = 0.08, 0.5
	var mostMs float64
	for _, part := range cost.Parts {
		from, to := before.cost.Ms(part), now.cost.Ms(part)
		if from == nil || to == nil {
			continue
		}
		ms := math.Abs(*to - *from)
		if ms < max(*from*leastShare, leastMs, mostMs) {
			continue
		}
		mostMs = ms
		most = moved("%.1f → %.1f ms", *from, *to)
		if before.cost.IsUpperBound(part) || now.cost.IsUpperBound(part) {
			most = phrase{text: fmt.Sprintf("≤%.1f → ≤%.1f ms", *from, *to), style: grid.Normal}
		}
		most.text = now.cost.Title(part) + " " + most.text
	}
	return most
}

func powerChange(before, now segment) phrase {
	const leastShare = 0.05
	if before.powerW == nil || now.powerW == nil || math.Abs(*now.powerW-*before.powerW) < *before.powerW*leastShare {
		return phrase{}
	}
	return moved("%.1f → %.1f W", *before.powerW, *now.powerW)
}
