package verdict

import (
	"fmt"
	"slices"
	"time"

	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/summary"
)

// sameMomentS is how many seconds apart two witnesses may date the start of one silence.
const sameMomentS = 1

// freezes tells of frozen frames, of pauses and of a hang at the end. A pause cannot be told from a hang.
func (j *judge) freezes() (out episodes) {
	for _, group := range j.Hitches.Groups {
		if group.Frozen {
			e := j.groupEpisode(group, summary.FreezeEpisode, "freeze")
			e.noticeable = true
			e.diagnoses = []summary.Diagnosis{Freezes}
			out = append(out, e)
		}
	}
	if pauses := coll.Without(j.Summary.Pauses, j.toldOtherwise); len(pauses) > 0 {
		out = append(out, j.pausesEpisode(pauses))
	}
	if open := j.Summary.OpenFrame; open != nil {
		e := j.silenceEpisode([]summary.Period{*open}, fmt.Sprintf("No frame for the last %.1f s", open.DurationS))
		e.diagnoses = []summary.Diagnosis{Freezes}
		out = append(out, e)
	}
	return out
}

// toldOtherwise reports whether a pause is the hang at the end, or the silence after the game has ended.
func (j *judge) toldOtherwise(pause summary.Period) bool {
	if open := j.Summary.OpenFrame; open != nil && pause.StartS >= open.StartS-sameMomentS {
		return true
	}
	return slices.ContainsFunc(j.Summary.Exits, func(exit summary.Exit) bool {
		return exit.AtS >= pause.StartS-sameMomentS && exit.AtS <= pause.StartS+pause.DurationS
	})
}

func (j *judge) pausesEpisode(pauses []summary.Period) episode {
	what := fmt.Sprintf("No frame for %.1f s", totalLength(pauses).Seconds())
	if len(pauses) > 1 {
		what += fmt.Sprintf(", in %d pauses", len(pauses))
	}
	e := j.silenceEpisode(pauses, what)
	if !j.isIncomplete() {
		e.diagnoses = []summary.Diagnosis{Freezes}
	}
	return e
}

func (j *judge) silenceEpisode(silences []summary.Period, what string) episode {
	length := totalLength(silences)
	e := episode{
		noticeable: true,
		Episode: summary.Episode{
			Kind:  summary.FreezeEpisode,
			Count: len(silences),
			Cause: new(cause.Unknown),
			Text:  what + ": the game hung, or left the screen.",
			Brief: fmt.Sprintf("no frames for %.1f s", length.Seconds()),
		},
	}
	if j.MayRest {
		e.Text = sentences(e.Text, RestAdvice)
	}
	e.setLost(length)
	j.place(&e, silences[0].Span().Cover(silences[len(silences)-1].Span()))
	return e
}

func totalLength(periods []summary.Period) (sum time.Duration) {
	for _, p := range periods {
		sum += p.Span().Length()
	}
	return sum
}
