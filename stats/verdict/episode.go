package verdict

import (
	"cmp"
	"slices"
	"time"

	"frametop/stats/internal/span"
	"frametop/stats/maybe"
	"frametop/stats/summary"
	"frametop/stats/units"
)

// episode is a summary's Episode, with what the grade and the order need to know of it.
type episode struct {
	summary.Episode
	diagnoses     []summary.Diagnosis
	noticeable    bool // to a player
	maybeIntended bool // as a cap on the frame rate is
}

// setLost rounds the time as a summary gives it.
func (e *episode) setLost(lost time.Duration) { e.LostS = new(units.Seconds(max(lost, 0))) }

func (e *episode) lost() time.Duration { return units.FromSeconds(maybe.Value(e.LostS)) }

// rank is an episode's place in a verdict. Episodes of one rank go by the time that they lost.
type rank int

const (
	rankCrash rank = iota
	rankMissing
	rankTrouble
	rankLeak
	rankMaybeIntended
	rankTrifle
)

func (e *episode) rank() rank {
	switch {
	case e.Kind == summary.ExitEpisode:
		return rankCrash
	case e.Kind == summary.MissingEpisode:
		return rankMissing
	case e.Kind == summary.LeakEpisode:
		return rankLeak
	case e.maybeIntended:
		return rankMaybeIntended
	case !e.noticeable && len(e.diagnoses) == 0:
		return rankTrifle
	}
	return rankTrouble
}

// place gives an episode its time and its segment.
func (j *judge) place(e *episode, during span.Span) {
	e.Segment = j.Markers.SegmentOf(during)
	if j.timed {
		e.StartS = new(units.Seconds(during.From))
		e.DurationS = new(units.Seconds(during.Length()))
	}
}

// tenths is a time that is known only to about a tenth of a second.
func tenths(d time.Duration) *float64 { return new(units.Round(d.Seconds(), 1)) }

type episodes []episode

func (all episodes) sort() {
	slices.SortStableFunc(all, func(a, b episode) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(b.lost(), a.lost()))
	})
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
