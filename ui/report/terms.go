package report

import (
	"slices"

	"frametop/stats/cause"
	"frametop/stats/gate"
	"frametop/stats/maybe"
	"frametop/stats/series"
	"frametop/stats/summary"
	"frametop/stats/words"
)

var meanings = map[words.Terms]string{
	words.Jank:        "A janky frame, or hitch, came at least one refresh of the screen later than the game's pace.",
	words.Percentile:  "P99 is the frame time that 99 frames in 100 stay within; likewise P50, P90 and P99.9.",
	words.Frozen:      "A frozen frame took over 700 ms.",
	words.Low:         "The 1% low is the rate of the slowest 1% of frames; likewise the 0.1% low.",
	words.HitchRate:   "The hitch rate is the time that janky frames add to each second.",
	words.SlowSession: "Google Play calls a session slow if over 25% of its frames are slower than 20 FPS, and reports the same for 30 FPS.",
	words.Basis:       "Exact figures come from each frame's timestamp. Timestats are Android's own counts, by ranges of frame time.",
	words.PerfDog:     "PerfDog's jank is a frame over 83 ms and twice the mean of the three before; big jank is over 125 ms; stutter is their share of the time.",
	words.Fence:       "Post to acquire runs from handing a frame over until the GPU has finished it; post to present, until it is on the screen.",
	words.Faults:      "A major page fault waits for memory to be read from storage or swap.",
	words.Headroom:    "At a thermal headroom of 1 the phone throttles severely.",
}

// explained adds each term's meaning to the section in which it first appears. Tiles are only on a page.
func explained(sections []section, page bool) []section {
	out, told := slices.Clone(sections), words.Terms(0)
	for i := range out {
		s := &out[i]
		for term := words.Terms(1); term <= s.terms && (!s.emptyAsText() || page && s.tiles != nil); term <<= 1 {
			if s.terms&^told&term != 0 {
				s.notes, told = append(slices.Clip(s.notes), meanings[term]), told|term
			}
		}
	}
	return out
}

// faultsIn is for hitches that may be put down to major page faults.
func faultsIn(s *summary.Summary, hitches []cause.Hitch) words.Terms {
	if maybe.Value(s.Series[series.MajorFaults]).Max >= cause.ManyFaults && slices.ContainsFunc(hitches, func(h cause.Hitch) bool { return h.Cause == cause.Waiting }) {
		return words.Faults
	}
	return 0
}

func termsOf(checks []gate.Verdict) (terms words.Terms) {
	for _, v := range checks {
		terms |= v.Terms
	}
	return terms
}
