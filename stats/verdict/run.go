package verdict

import (
	"fmt"

	"frametop/stats/coll"
	"frametop/stats/maybe"
	"frametop/stats/summary"
	"frametop/stats/units"
	"frametop/stats/words"
)

// The episodes that do not come from the frame times.

// crashes has one episode for all crashes that are alike.
func (j *judge) crashes() (out episodes) {
	for _, alike := range j.Summary.AlikeCrashes() {
		first := alike[0]
		what := first.Fault().String()
		if what == "" {
			what = "the game " + first.Reason.Phrase()
		}
		if len(alike) > 1 {
			what += ", " + words.Plural(len(alike), "time")
		}
		e := episode{
			diagnoses: []summary.Diagnosis{Crashed},
			worstAt:   new(units.FromSeconds(first.AtS) - momentBefore),
			Episode: summary.Episode{
				Kind:    summary.ExitEpisode,
				StartS:  &first.AtS,
				Segment: first.Segment,
				Count:   len(alike),
				Text:    sentences(words.Sentence(what), j.surgeBefore(first)),
				Brief:   what,
			},
		}
		j.setTimes(&e, longestOf(coll.Map(alike, func(exit summary.Exit) summary.Interval { return summary.Interval{StartS: exit.AtS} })))
		out = append(out, e)
	}
	return out
}

func (j *judge) isIncomplete() bool {
	return maybe.Value(j.Summary.MissingPercent) > summary.MaxMissingPercent
}

func (j *judge) missingTime() episodes {
	s := j.Summary
	worst, found := s.WorstMissing()
	if !found || !j.isIncomplete() {
		return nil
	}
	brief := fmt.Sprintf("%.0f%% of the run has no frames", *s.MissingPercent)
	if j.mostlyLeftOut() { // a load may well have frames
		brief = "most of the run was not play"
	}
	text := words.Capital(brief) + "; " + worst.String() + "."
	if worst.Kind == summary.MissingPause || s.IsLeftByCrash(worst) { // a freeze or an exit tells of it
		text = words.Capital(brief) + "."
	}
	return episodes{{
		diagnoses: []summary.Diagnosis{Incomplete},
		Episode: summary.Episode{
			Kind:      summary.MissingEpisode,
			StartS:    &s.Missing[0].StartS,
			DurationS: new(units.Round(summary.MissingS(s.Missing), 1)),
			Count:     len(s.Missing),
			Text:      text,
			Brief:     brief,
		},
	}}
}
