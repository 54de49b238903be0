package verdict

import (
	"fmt"
	"time"

	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/summary"
)

// sameMomentS is how many seconds apart two witnesses may date the start of one pause.
const sameMomentS = 1

// freezes tells of frozen frames, of pauses and of a hang at the end. A pause cannot be told from a hang.
func (j *judge) freezes() (out episodes) {
	for _, group := range j.Hitches.Groups {
		if group.Frozen {
			e := j.groupEpisode(hitchGroup{HitchGroup: group, blamed: group.Worst}, summary.FreezeEpisode, "freeze")
			e.noticeable = true
			e.diagnoses = []summary.Diagnosis{Freezes}
			out = append(out, e)
		}
	}
	if pauses := j.pausesWhileRunning(); len(pauses) > 0 {
		out = append(out, j.pausesEpisode(pauses))
	}
	if open := j.Summary.OpenFrame; open != nil {
		e := j.noFramesEpisode([]summary.Interval{*open}, fmt.Sprintf("No frame for the last %.1f s", open.DurationS))
		e.diagnoses = []summary.Diagnosis{Freezes}
		out = append(out, e)
	}
	return out
}

// pausesWhileRunning leaves out what other episodes tell: the hang at the end, a hang that ends in a crash,
// and the time after the game has ended.
func (j *judge) pausesWhileRunning() (pauses []summary.Interval) {
	for _, pause := range j.Summary.Pauses {
		if open := j.Summary.OpenFrame; open != nil && pause.StartS >= open.StartS-sameMomentS {
			continue
		}
		if exit := j.exitDuring(pause); exit != nil {
			pause.DurationS = exit.AtS - pause.StartS
			if exit.Reason.IsCrash() || pause.DurationS <= frames.PauseLimit.Seconds() {
				continue
			}
		}
		pauses = append(pauses, pause)
	}
	return pauses
}

func (j *judge) exitDuring(pause summary.Interval) *summary.Exit {
	for i, exit := range j.Summary.Exits {
		if exit.AtS >= pause.StartS-sameMomentS && exit.AtS <= pause.StartS+pause.DurationS {
			return &j.Summary.Exits[i]
		}
	}
	return nil
}

func (j *judge) pausesEpisode(pauses []summary.Interval) episode {
	what := fmt.Sprintf("No frame for %.1f s", totalLength(pauses).Seconds())
	if len(pauses) > 1 {
		what += fmt.Sprintf(", in %d pauses", len(pauses)) + j.longestFrom(longestOf(pauses), pauses[0].Span().From)
	}
	e := j.noFramesEpisode(pauses, what)
	if !j.isIncomplete() {
		e.diagnoses = []summary.Diagnosis{Freezes}
	}
	return e
}

func (j *judge) noFramesEpisode(times []summary.Interval, what string) episode {
	length := totalLength(times)
	e := episode{
		noticeable: true,
		Episode: summary.Episode{
			Kind:  summary.FreezeEpisode,
			Count: len(times),
			Cause: new(cause.Unknown),
			Text:  what + ": the game hung, or left the screen.",
			Brief: fmt.Sprintf("no frames for %.1f s", length.Seconds()),
		},
	}
	if j.MayRest {
		e.Text = sentences(e.Text, RestAdvice)
	}
	// A hang outside the play counts, but loses none of the time that is judged.
	notPlay := span.Union(coll.Map(j.LeftOut, func(l summary.LeftOut) span.Span { return l.Span() }))
	e.setLost(span.Union(coll.Map(times, summary.Interval.Span)).Minus(notPlay).Length())
	j.place(&e, times[0].Span().Cover(times[len(times)-1].Span()))
	j.setTimes(&e, longestOf(times))
	return e
}

func longestOf(times []summary.Interval) span.Longest {
	return span.Longest{}.With(coll.Map(times, summary.Interval.Span)...)
}

func totalLength(periods []summary.Interval) (sum time.Duration) {
	for _, p := range periods {
		sum += p.Span().Length()
	}
	return sum
}
