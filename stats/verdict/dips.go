package verdict

import (
	"fmt"

	"frametop/stats/cause"
	"frametop/stats/summary"
)

// dips has an episode for the dips of each cause.
func (j *judge) dips() (out episodes) {
	for _, group := range j.Hitches.Dips {
		rate := rateRange(group.SlowestFPS, group.FastestFPS)
		what := fmt.Sprintf("A dip to %s for %.1f s.", rate, group.Length.Seconds())
		brief := "a dip to " + rate
		if group.Count > 1 {
			brief = fmt.Sprintf("%d dips to %s", group.Count, rate)
			what = fmt.Sprintf("%s, of about %.1f s each.", brief, group.Length.Seconds()/float64(group.Count))
		}
		typical := group.Typical
		e := episode{
			noticeable: true,
			diagnoses:  []summary.Diagnosis{LoadBound},
			Episode: summary.Episode{
				Kind:  summary.SlowEpisode,
				Count: group.Count,
				Cause: &typical.Cause,
				Text:  sentences(what, dipCause(typical), typical.Advice()),
				Brief: brief,
			},
		}
		if typical.Cause != cause.Unknown {
			e.Thread = typical.Thread
			e.Brief += ": " + typical.Brief()
		}
		if group.Felt.Count > 0 && j.stutters() {
			e.diagnoses = append(e.diagnoses, Stutter)
		}
		e.setLost(group.Lost)
		e.unexplained = typical.Cause == cause.Unknown
		j.place(&e, group.Span)
		j.setTimes(&e, group.Longest)
		out = append(out, e)
	}
	return out
}

// dipCause gives no numbers, since the readings cannot tell one frame of a dip from the next.
func dipCause(typical cause.Hitch) string {
	if typical.Cause == cause.Unknown {
		return typical.Gist()
	}
	return "Cause: " + typical.Brief() + "."
}
