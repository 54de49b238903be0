package verdict

import (
	"fmt"

	"frametop/stats/maybe"
	"frametop/stats/summary"
	"frametop/stats/units"
	"frametop/stats/words"
)

// The episodes that do not come from the frame times.

func (j *judge) crashes() (out episodes) {
	for _, exit := range j.Summary.Exits {
		if !exit.Reason.IsCrash() {
			continue
		}
		out = append(out, episode{
			diagnoses: []summary.Diagnosis{Crashed},
			worstAt:   new(units.FromSeconds(exit.AtS) - momentBefore),
			Episode: summary.Episode{
				Kind:    summary.ExitEpisode,
				StartS:  &exit.AtS,
				Segment: exit.Segment,
				Count:   1,
				Text:    sentences("The game "+exit.Reason.Phrase()+".", j.surgeBefore(exit)),
				Brief:   "the game " + exit.Reason.Phrase(),
			},
		})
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
	if worst.Kind == summary.MissingPause { // a freeze or an exit tells of it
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
