package verdict

import (
	"cmp"
	"slices"
	"time"

	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/frames"
)

// This file finds hitches that come on a beat, as garbage collection does.

// hitchGroup is the hitches of one episode.
type hitchGroup struct {
	cause.HitchGroup
	blamed cause.Hitch   // the one whose cause is told
	beat   time.Duration // 0 unless they come on one
}

// groupsByBeat returns the groups that are not frozen. Like hitches on one beat are joined, whatever cause each of them got.
func (j *judge) groupsByBeat() (out []hitchGroup) {
	like := likeTheMiddleOne(j.Hitches.Timed)
	sharedBeat := j.beatOf(like)
	timed := j.byGroup(j.Hitches.Timed)
	timedAndLike := j.byGroup(like)
	var onSharedBeat []cause.HitchGroup
	var apart []hitchGroup // the same, in case they cannot be joined
	for i, group := range j.Hitches.Groups {
		if group.Frozen {
			continue
		}
		own := timed[i]
		alone := hitchGroup{HitchGroup: group, blamed: group.Worst}
		if !group.SomeUntimed {
			alone.beat = fitting(j.beatOf(own), group)
		}
		nearlyAllAreLike := len(own) > 0 && isNearlyAll(len(timedAndLike[i]), len(own))
		// A trace has shown where these were, which need not hold for others on the beat.
		standsAlone := group.SomeUntimed || group.Worst.Innermost() != ""
		if sharedBeat > 0 && nearlyAllAreLike && !standsAlone {
			onSharedBeat = append(onSharedBeat, group)
			apart = append(apart, alone)
		} else {
			out = append(out, alone)
		}
	}
	if len(onSharedBeat) == 0 || causesDisagree(onSharedBeat) {
		return append(out, apart...)
	}
	joined := join(onSharedBeat)
	joined.beat = fitting(sharedBeat, joined.HitchGroup)
	return append(out, joined)
}

// fitting is 0 for a beat that does not account for a group's count, since some of its hitches are slight or come in clusters.
func fitting(beat time.Duration, group cause.HitchGroup) time.Duration {
	const most = 1.25 // hitches for each beat
	if beat == 0 || 2*group.Slight.Count > group.Count {
		return 0
	}
	beats := float64(group.Span.Length())/float64(beat) + 1
	if float64(group.Count) > most*beats {
		return 0
	}
	return beat
}

// causesDisagree reports whether no one cause has most of the hitches that have any.
func causesDisagree(groups []cause.HitchGroup) bool {
	var known, most int
	for _, group := range groups {
		if group.Worst.Cause != cause.Unknown {
			known += group.Count
			most = max(most, group.Count)
		}
	}
	return known > 0 && 2*most <= known
}

func isNearlyAll(part, whole int) bool { return reachesPercent(part, whole, 80) }

// byGroup has a list for each of the tally's groups.
func (j *judge) byGroup(hitches []cause.TimedHitch) [][]cause.TimedHitch {
	lists := make([][]cause.TimedHitch, len(j.Hitches.Groups))
	for _, h := range hitches {
		lists[h.Group] = append(lists[h.Group], h)
	}
	return lists
}

// likeTheMiddleOne keeps the hitches that are about as long as the median one.
func likeTheMiddleOne(hitches []cause.TimedHitch) []cause.TimedHitch {
	const alike = 2.1 // times as long, or as short
	if len(hitches) == 0 {
		return nil
	}
	middle := float64(median(coll.Map(hitches, cause.TimedHitch.Length)))
	return coll.Without(hitches, func(h cause.TimedHitch) bool {
		return float64(h.Length()) > alike*middle || alike*float64(h.Length()) < middle
	})
}

func median(times []time.Duration) time.Duration {
	sorted := slices.Clone(times)
	slices.Sort(sorted)
	return sorted[len(times)/2]
}

// beatOf is 0 unless nearly all the gaps between some hitches are alike. A gap may be twice as long, where one hitch was too small to see.
func (j *judge) beatOf(hitches []cause.TimedHitch) time.Duration {
	const (
		fewestGaps = 3
		oneEvent   = 250 * time.Millisecond // hitches closer than this are one
		pollDoubt  = 500 * time.Millisecond // by which the time of a frame without a timestamp may be off
	)
	gaps := make([]time.Duration, 0, len(hitches))
	for i := 1; i < len(hitches); i++ {
		if gap := hitches[i].From - hitches[i-1].From; gap > oneEvent {
			gaps = append(gaps, gap)
		}
	}
	if len(gaps) < fewestGaps {
		return 0
	}
	usual := median(gaps)
	if usual < 3*oneEvent { // it may be no more than the time between polls
		return 0
	}
	tolerance := usual / 8
	if _, basis := j.Summary.Best(); basis == frames.Timestats {
		tolerance = min(max(tolerance, pollDoubt+pollDoubt/10), usual/3)
	}
	var onBeat, doubled int
	var sum time.Duration
	for _, gap := range gaps {
		if (gap - usual).Abs() <= tolerance {
			onBeat++
			sum += gap
		} else if (gap - 2*usual).Abs() <= tolerance {
			doubled++
		}
	}
	if onBeat < fewestGaps || !isNearlyAll(onBeat+doubled, len(gaps)) || doubled > onBeat/2 {
		return 0
	}
	return sum / time.Duration(onBeat)
}

// join takes the cause that most hitches got. Where as many have a cause as have none, it takes that cause.
func join(groups []cause.HitchGroup) hitchGroup {
	weight := func(g cause.HitchGroup) float64 {
		if g.Worst.Cause == cause.Unknown {
			return float64(g.Count) - 0.5
		}
		return float64(g.Count)
	}
	most := slices.MaxFunc(groups, func(a, b cause.HitchGroup) int { return cmp.Compare(weight(a), weight(b)) })
	all := groups[0]
	for _, g := range groups[1:] {
		all.Count += g.Count
		all.Lost += g.Lost
		all.Slight.Count += g.Slight.Count
		all.Slight.Lost += g.Slight.Lost
		all.Spikes += g.Spikes
		all.SpikeTime += g.SpikeTime
		all.Span = all.Span.Cover(g.Span)
		all.Longest = all.Longest.With(g.Longest...)
		if g.Worst.Ms > all.Worst.Ms {
			all.Worst = g.Worst
		}
	}
	return hitchGroup{HitchGroup: all, blamed: most.Worst}
}
