package verdict

import (
	"cmp"
	"slices"
	"time"

	"frametop/stats/coll"
	"frametop/stats/internal/span"
	"frametop/stats/maybe"
	"frametop/stats/summary"
	"frametop/stats/units"
	"frametop/stats/words"
)

// episode is a summary's Episode, with what the grade and the order need to know of it.
type episode struct {
	summary.Episode
	diagnoses  []summary.Diagnosis
	noticeable bool           // to a player
	worstAt    *time.Duration // nil for an episode that has no such moment
	// unexplained says that the cause is unknown, and that the text does not say so. See sayUnknownOnce.
	unexplained bool
	// capClause is set for a rate that looks like a cap, and so loses no time. It words that for the headline.
	capClause string
	caps      []summary.LowerCap
}

// setLost rounds the time as a summary gives it.
func (e *episode) setLost(lost time.Duration) { e.LostS = new(units.Seconds(max(lost, 0))) }

func (e *episode) lost() time.Duration { return units.FromSeconds(maybe.Value(e.LostS)) }

// leads holds for what makes all else doubtful.
func (e *episode) leads() bool {
	return e.Kind == summary.ExitEpisode || e.Kind == summary.MissingEpisode
}

func (e *episode) isTrifle() bool { return !e.noticeable && len(e.diagnoses) == 0 }

// place gives an episode its time and its segment.
func (j *judge) place(e *episode, during span.Span) {
	e.Segment = j.Markers.SegmentOf(during)
	if j.timed {
		e.StartS = new(units.Seconds(during.From))
		e.DurationS = new(units.Seconds(during.Length()))
	}
}

// setTimes says when an episode happened, if the source tells.
func (j *judge) setTimes(e *episode, longest span.Longest) {
	if j.timed {
		e.Times = coll.Map(longest, summary.IntervalOf)
	}
}

// longestFrom continues a sentence on several times with the start of the longest. It is empty if that is the episode's own start.
func (j *judge) longestFrom(longest span.Longest, start time.Duration) string {
	if !j.timed || len(longest) < 2 || words.Clock(longest[0].From) == words.Clock(start) {
		return ""
	}
	return ", the longest from " + words.Clock(longest[0].From)
}

// tenths is a time that is known only to about a tenth of a second.
func tenths(d time.Duration) *float64 { return new(units.Round(d.Seconds(), 1)) }

type episodes []episode

// sorted goes by the time that was lost, so that a list can be cut anywhere. A crash and missing time come first.
// A fault that costs no time, such as a leak, follows the last episode that is more than a trifle.
func (all episodes) sorted() episodes {
	var leading, costly, costless episodes
	for _, e := range all {
		switch {
		case e.leads():
			leading = append(leading, e)
		case e.LostS == nil:
			costless = append(costless, e)
		default:
			costly = append(costly, e)
		}
	}
	slices.SortStableFunc(costly, func(a, b episode) int { return cmp.Compare(b.lost(), a.lost()) })
	trifles := len(costly)
	for trifles > 0 && (costly[trifles-1].isTrifle() || costly[trifles-1].lost() == 0) {
		trifles--
	}
	return slices.Concat(leading, costly[:trifles], costless, costly[trifles:])
}

// sayUnknownOnce has the first episode without a cause say so for all of them, and say what would tell.
func (all episodes) sayUnknownOnce(whatWouldTell string) {
	count := len(coll.Without(all, func(e episode) bool { return !e.unexplained }))
	if count == 0 {
		return
	}
	unknown := "Cause not known"
	if count > 1 {
		unknown += ", here and in " + words.Plural(count-1, "more episode")
	}
	if whatWouldTell == "" {
		unknown += "."
	} else {
		unknown += "; " + whatWouldTell
	}
	first := all.first(func(e *episode) bool { return e.unexplained })
	first.Text = sentences(first.Text, unknown)
}

func (all episodes) firstCap() *episode {
	return all.first(func(e *episode) bool { return e.capClause != "" })
}

// lowerCaps is never nil.
func (all episodes) lowerCaps() []summary.LowerCap {
	caps := []summary.LowerCap{}
	for i := range all {
		caps = append(caps, all[i].caps...)
	}
	slices.SortFunc(caps, func(a, b summary.LowerCap) int { return cmp.Compare(a.StartS, b.StartS) })
	return caps
}

// first is nil if no episode fits.
func (all episodes) first(fits func(*episode) bool) *episode {
	for i := range all {
		if fits(&all[i]) {
			return &all[i]
		}
	}
	return nil
}

func (all episodes) firstWith(d summary.Diagnosis) *episode {
	return all.first(func(e *episode) bool { return slices.Contains(e.diagnoses, d) })
}

func (all episodes) firstNoticeable() *episode {
	return all.first(func(e *episode) bool { return e.noticeable })
}

// has reports whether an episode has one of the diagnoses.
func (all episodes) has(diagnoses ...summary.Diagnosis) bool {
	return slices.ContainsFunc(diagnoses, func(d summary.Diagnosis) bool { return all.firstWith(d) != nil })
}

// lost adds up the time that the episodes of some kinds lost, or that all did if no kind is given.
func (all episodes) lost(kinds ...summary.EpisodeKind) time.Duration {
	var seconds float64
	for i := range all {
		if len(kinds) == 0 || slices.Contains(kinds, all[i].Kind) {
			seconds += maybe.Value(all[i].LostS)
		}
	}
	return units.FromSeconds(seconds)
}

func (all episodes) forSummary() []summary.Episode {
	out := make([]summary.Episode, len(all))
	for i := range all {
		out[i] = all[i].Episode
	}
	return out
}
