package cause

import (
	"slices"
	"sort"
	"time"

	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/maybe"
	"frametop/stats/units"
)

// HitchesListed is the number of hitches in a summary.
const HitchesListed = 20

// standsOutFactor is how many times longer than its neighbours a hitch must be to count towards stutter.
const standsOutFactor = 1.6

// Length is how long the frame took.
func (h Hitch) Length() time.Duration { return units.FromMillis(h.Ms) }

// Span is the time that the frame took up.
func (h Hitch) Span() span.Span {
	start := units.FromSeconds(h.AtS)
	return span.Of(start, start+h.Length())
}

// Baseline is what a long frame is measured against.
type Baseline struct {
	Pace   time.Duration // the frame time to expect there
	Usual  time.Duration // the mean of the frames around it
	InTime time.Duration // the longest frame that meets the target
	// InSlowStretch says that the frame lies in a slow stretch, and Overworked that a thread or the GPU is to blame for that stretch.
	InSlowStretch, Overworked bool
}

// FeltLateness is how late a frame must be for a player to feel it by itself.
const FeltLateness = 25 * time.Millisecond

// jitter keeps frames that are just on a limit, as three refreshes at 120 Hz are on 25 ms, from falling on both sides of it.
const jitter = 500 * time.Microsecond

func (b Baseline) isFelt(length time.Duration) bool {
	return length+jitter-b.Pace >= FeltLateness
}

func (b Baseline) standsOut(length time.Duration) bool {
	return float64(length+jitter) >= standsOutFactor*float64(b.Usual)
}

// isSlight holds for a hitch that only many of its like make noticeable, as uneven frames.
func (b Baseline) isSlight(length time.Duration) bool {
	return !b.isFelt(length) && !b.standsOut(length)
}

// Hitches is a number of them, and the time that they lost.
type Hitches struct {
	Count int
	Lost  time.Duration // over the pace around them; all of a frozen frame
}

func (h *Hitches) add(count int, lostByEach time.Duration) {
	h.Count += count
	h.Lost += time.Duration(count) * lostByEach
}

// HitchTally sums up the hitches of a run, its dips and its uneven frames. The zero value has none. Call Finish before reading it.
type HitchTally struct {
	Groups  []HitchGroup
	Dips    []DipGroup
	Longest []Hitch // longest first
	// StandingOut counts the hitches that are long enough, beside their neighbours, to be stutter.
	StandingOut int
	Felt        Hitches // without the frozen frames
	Uneven      UnevenFrames
	// Timed are the first hitches that are neither slight nor frozen, in order. They show whether hitches come on a beat.
	Timed []TimedHitch

	burst burst
	// A slow stretch counts its own lost time, so the hitches within one must be taken out of that.
	lostInStretches []runningLoss
}

// mostTimed bounds HitchTally.Timed, which each snapshot searches for a beat.
const mostTimed = 500

// TimedHitch is when a hitch came. Group is an index into HitchTally.Groups.
type TimedHitch struct {
	span.Span
	Group int
}

// runningLoss is the time that hitches have lost up to a moment.
type runningLoss struct{ at, total time.Duration }

// HitchGroup is the hitches of one cause and thread. Frozen frames have groups of their own.
type HitchGroup struct {
	Frozen bool
	Hitches
	Slight Hitches // those among them that neither stand out nor are felt
	Worst  Hitch
	// Spikes counts those that are spikes, and SpikeTime adds up their lengths.
	Spikes    int
	SpikeTime time.Duration
	// Span reaches from the start of the first to the end of the last, unless SomeUntimed is set.
	Span    span.Span
	Longest span.Longest
	// A hitch that is known only from a histogram has no time.
	SomeUntimed, WorstUntimed bool
}

// Add counts a hitch. They must come in order of time.
func (t *HitchTally) Add(h Hitch, baseline Baseline) {
	t.addToBurst(alikeHitches{Hitch: h, count: 1, baseline: baseline})
}

// AddPolled is Add for a number of hitches of one poll, which are taken to lie in its middle.
func (t *HitchTally) AddPolled(h Hitch, count int, baseline Baseline) {
	t.addToBurst(alikeHitches{Hitch: h, count: count, baseline: baseline, polled: true})
}

// addToGroup counts hitches that are no part of a dip.
func (t *HitchTally) addToGroup(h alikeHitches) {
	index := t.groupOf(h.Hitch)
	group := &t.Groups[index]
	if group.Count == 0 {
		group.Span = h.Span()
	}
	group.Span = group.Span.Cover(h.Span())
	group.Longest = group.Longest.With(h.Span())
	if h.Ms > group.Worst.Ms {
		group.Worst = h.Hitch
		group.WorstUntimed = false
	}
	t.count(group, h.Length(), h.count, h.baseline)

	if !group.Frozen && !h.baseline.isSlight(h.Length()) && len(t.Timed) < mostTimed {
		t.Timed = append(t.Timed, TimedHitch{Span: h.Span(), Group: index})
	}
	if h.baseline.InSlowStretch {
		t.lostInStretches = append(t.lostInStretches, runningLoss{at: h.Span().Middle(), total: t.lostBefore(span.All.To) + h.lost()})
	}
}

// AddUntimed counts hitches of which only the length is known.
func (t *HitchTally) AddUntimed(length time.Duration, count int, baseline Baseline) {
	h := Hitch{Ms: units.RoundMs(length), Cause: Unknown}
	index := t.groupOf(h)
	group := &t.Groups[index]
	group.SomeUntimed = true
	if h.Ms > group.Worst.Ms {
		group.Worst = h
		group.WorstUntimed = true
	}
	t.count(group, h.Length(), count, baseline)
}

// groupOf returns an index into Groups. It starts a group for a hitch that is unlike any before it.
func (t *HitchTally) groupOf(h Hitch) int {
	frozen := h.Length() > frames.FrozenLimit
	for i := range t.Groups {
		if group := &t.Groups[i]; group.Frozen == frozen && sameCause(group.Worst, h) {
			return i
		}
	}
	t.Groups = append(t.Groups, HitchGroup{Frozen: frozen})
	return len(t.Groups) - 1
}

// sameCause does not compare the threads where the cause is unknown, since a trace then names a thread only as a hint.
func sameCause(a, b Hitch) bool {
	sameThread := a.Cause == Unknown || maybe.Value(a.Thread) == maybe.Value(b.Thread)
	sameWork := maybe.Value(a.Work) == maybe.Value(b.Work) && a.Innermost() == b.Innermost()
	sameCircumstances := a.Screenshot == b.Screenshot && a.DuringSave == b.DuringSave
	return a.Cause == b.Cause && sameCircumstances && sameThread && sameWork
}

func (t *HitchTally) count(group *HitchGroup, length time.Duration, count int, baseline Baseline) {
	if group.Frozen {
		group.add(count, length)
		return
	}
	lateness := length - baseline.Pace
	group.add(count, lateness)
	if frames.IsSpike(length, baseline.Pace) {
		group.Spikes += count
		group.SpikeTime += time.Duration(count) * length
	}
	if baseline.standsOut(length) {
		t.StandingOut += count
	}
	if baseline.isFelt(length) {
		t.Felt.add(count, lateness)
	}
	if baseline.isSlight(length) {
		group.Slight.add(count, lateness)
	}
}

// FeltOrFrozen counts the hitches that a player feels.
func (t *HitchTally) FeltOrFrozen() int {
	count := t.Felt.Count
	for i := range t.Groups {
		if t.Groups[i].Frozen {
			count += t.Groups[i].Count
		}
	}
	return count
}

// list keeps a hitch if it is among the longest.
func (t *HitchTally) list(h Hitch) {
	place := sort.Search(len(t.Longest), func(i int) bool { return t.Longest[i].Ms < h.Ms })
	if place < HitchesListed {
		withRoom := t.Longest[:min(len(t.Longest), HitchesListed-1)]
		t.Longest = slices.Insert(withRoom, place, h)
	}
}

func (t *HitchTally) lostBefore(at time.Duration) time.Duration {
	earlier := sort.Search(len(t.lostInStretches), func(i int) bool { return t.lostInStretches[i].at >= at })
	if earlier == 0 {
		return 0
	}
	return t.lostInStretches[earlier-1].total
}

// LostIn is the time that the hitches within a slow stretch lost.
func (t *HitchTally) LostIn(stretch span.Span) time.Duration {
	return t.lostBefore(stretch.To) - t.lostBefore(stretch.From)
}

// Lost is the time that all hitches and dips lost.
func (t *HitchTally) Lost() (sum time.Duration) {
	for i := range t.Groups {
		sum += t.Groups[i].Lost
	}
	for i := range t.Dips {
		sum += t.Dips[i].Lost
	}
	return sum
}

// Clone returns a tally that goes on by itself.
func (t HitchTally) Clone() HitchTally {
	t.Groups = slices.Clone(t.Groups)
	t.Dips = slices.Clone(t.Dips)
	t.Longest = slices.Clone(t.Longest)
	t.Timed = slices.Clip(t.Timed)
	t.burst = slices.Clip(t.burst)
	t.lostInStretches = slices.Clip(t.lostInStretches)
	return t
}

// UnevenFrames sums up the frames that are no hitch, but are longer than the frame before them.
type UnevenFrames struct {
	Count       int
	Lost        time.Duration // outside slow stretches, which count their own
	Span        span.Span
	Short, Long time.Duration // the latest pair of lengths
}

// Add counts changes from a short frame to a long one, which ends at a time.
func (u *UnevenFrames) Add(count int, end, short, long time.Duration, baseline Baseline) {
	// At 60 Hz, 25 ms of work gives frames of 17 and 33 ms. The slow stretch reports that, so they do not count as uneven.
	if baseline.Overworked {
		return
	}
	if u.Count == 0 {
		u.Span.From = max(end-long, 0)
	}
	u.Span.To = end
	u.Count += count
	u.Short = short
	u.Long = long

	meetsTarget := long <= baseline.InTime
	if !baseline.InSlowStretch && !meetsTarget {
		u.Lost += time.Duration(count) * (long - short)
	}
}

// Span is the time of a slow stretch.
func (s SlowStretch) Span() span.Span {
	return span.Of(units.FromSeconds(s.StartS), units.FromSeconds(s.StartS+s.DurationS))
}
