package cause

import (
	"cmp"
	"slices"
	"time"

	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/units"
)

// A dip is a slow time that is too short for a slow stretch. Its frames come as hitches, one right after the other.

// DipGroup is the dips of one cause and thread.
type DipGroup struct {
	Count                  int
	Length, Lost           time.Duration // of all of them
	Felt                   Hitches       // those of their frames that a player feels by themselves
	SlowestFPS, FastestFPS float64
	Span                   span.Span // from the start of the first to the end of the last
	Longest                span.Longest
	// Typical is a frame with the cause that most frames of the first dip got.
	Typical Hitch
}

// alikeHitches are one hitch, or those of one length in one poll.
type alikeHitches struct {
	Hitch
	count    int
	baseline Baseline
	polled   bool
}

func (h alikeHitches) lost() time.Duration {
	return time.Duration(h.count) * (h.Length() - h.baseline.Pace)
}

// mayBeInDip is false for a frame that is told in another way.
func (h alikeHitches) mayBeInDip() bool {
	isSpike := frames.IsSpike(h.Length(), h.baseline.Pace)
	return !isSpike && !h.baseline.InSlowStretch
}

// burst is the latest hitches, while they follow each other closely enough to become a dip.
type burst []alikeHitches

func (b burst) goesOnWith(h alikeHitches) bool {
	const (
		mostBetween  = 4                      // frames on pace: with more, the rate is no longer slow
		betweenPolls = 600 * time.Millisecond // at the usual interval
	)
	if len(b) == 0 || !h.mayBeInDip() {
		return false
	}
	gap := h.Span().From - b[len(b)-1].Span().To
	if h.polled {
		return gap <= betweenPolls
	}
	// In badly paced frames a short one makes up for each long one, and the rate does not fall.
	const rounding = 2500 * time.Microsecond
	onlyFramesOnPace := (gap - gap.Round(h.baseline.Pace)).Abs() <= rounding
	return gap <= mostBetween*h.baseline.Pace && onlyFramesOnPace
}

func (t *HitchTally) addToBurst(h alikeHitches) {
	t.list(h.Hitch)
	if !t.burst.goesOnWith(h) {
		t.Finish()
	}
	if h.mayBeInDip() {
		t.burst = append(t.burst, h)
	} else {
		t.addToGroup(h)
	}
}

// Finish counts the newest hitches, which were held back in case a dip had begun.
func (t *HitchTally) Finish() {
	if dip, isDip := t.burst.asDip(); isDip {
		t.addDip(dip)
	} else {
		for _, h := range t.burst {
			t.addToGroup(h)
		}
	}
	t.burst = nil
}

func (b burst) asDip() (dip DipGroup, isDip bool) {
	const (
		shortest     = 500 * time.Millisecond
		fewestFrames = 6
		// Polled frames have no times, so they are a dip only if they fill this much of their polls.
		leastFilled = 0.75
	)
	if len(b) == 0 {
		return dip, false
	}
	var count int
	var together time.Duration
	dip = DipGroup{Count: 1, Span: b[0].Span()}
	for _, h := range b {
		count += h.count
		together += time.Duration(h.count) * h.Length()
		dip.Lost += h.lost()
		if h.baseline.isFelt(h.Length()) {
			dip.Felt.add(h.count, h.Length()-h.baseline.Pace)
		}
		dip.Span = dip.Span.Cover(h.Span())
	}
	dip.Length = dip.Span.Length()
	dip.Longest = span.Longest{dip.Span}
	if b[0].polled {
		if float64(together) < leastFilled*float64(dip.Length) {
			return dip, false
		}
		dip.Length = together
	}
	if dip.Length < shortest || count < fewestFrames {
		return dip, false
	}
	onPace := float64(dip.Length-together) / float64(b[0].baseline.Pace)
	dip.SlowestFPS = (float64(count) + onPace) / dip.Length.Seconds()
	dip.FastestFPS = dip.SlowestFPS
	dip.Typical = b.typical()
	return dip, frames.FallsShort(dip.SlowestFPS, units.Hertz(b[0].baseline.Pace))
}

// typical returns a frame with the commonest cause.
func (b burst) typical() Hitch {
	var kinds []alikeHitches
	for _, h := range b {
		if i := slices.IndexFunc(kinds, func(kind alikeHitches) bool { return sameCause(kind.Hitch, h.Hitch) }); i >= 0 {
			kinds[i].count += h.count
		} else {
			kinds = append(kinds, h)
		}
	}
	return slices.MaxFunc(kinds, func(a, b alikeHitches) int { return cmp.Compare(a.count, b.count) }).Hitch
}

func (t *HitchTally) addDip(dip DipGroup) {
	t.Felt.Count += dip.Felt.Count
	t.Felt.Lost += dip.Felt.Lost
	i := slices.IndexFunc(t.Dips, func(group DipGroup) bool { return sameCause(group.Typical, dip.Typical) })
	if i < 0 {
		t.Dips = append(t.Dips, dip)
		return
	}
	group := &t.Dips[i]
	group.Count++
	group.Length += dip.Length
	group.Lost += dip.Lost
	group.Felt.Count += dip.Felt.Count
	group.Felt.Lost += dip.Felt.Lost
	group.SlowestFPS = min(group.SlowestFPS, dip.SlowestFPS)
	group.FastestFPS = max(group.FastestFPS, dip.FastestFPS)
	group.Span = group.Span.Cover(dip.Span)
	group.Longest = group.Longest.With(dip.Span)
}
