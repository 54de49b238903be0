package verdict

import (
	"fmt"

	"frametop/stats/cause"
	"frametop/stats/frames"
	"frametop/stats/maybe"
	"frametop/stats/summary"
	"frametop/stats/words"
)

// A gfxinfo dump says how long the app worked on each frame, and not when that was shown. So it is judged by missed deadlines.

const (
	missedStutterPercent = 5
	// fewestMissed keeps an app's first frames, which are always late, from being stutter.
	fewestMissed = 10
)

type deadlines struct{ frames, missed int }

// deadlines is zero for any other source. It prefers the app's own totals, which reach further back than the dump's rows.
func (j *judge) deadlines() deadlines {
	stages := j.Summary.Stages
	if stages == nil || j.metrics != nil {
		return deadlines{}
	}
	if totals := stages.DeviceTotals; totals != nil && totals.Janky != nil && totals.Rendered >= stages.Frames {
		return deadlines{frames: totals.Rendered, missed: *totals.Janky}
	}
	if stages.OverDeadline != nil {
		return deadlines{frames: stages.Frames, missed: *stages.OverDeadline}
	}
	return deadlines{}
}

func (j *judge) missedDeadlines() episodes {
	d := j.deadlines()
	if d.missed == 0 {
		return nil
	}
	e := episode{
		noticeable: reachesPercent(d.missed, d.frames, frames.StutterPercent),
		Episode: summary.Episode{
			Kind:  summary.HitchesEpisode,
			Count: d.missed,
			Cause: new(cause.Unknown),
			Text:  j.missedDeadlinesText(d),
			Brief: words.Plural(d.missed, "missed deadline"),
		},
	}
	if d.missed >= fewestMissed && reachesPercent(d.missed, d.frames, missedStutterPercent) {
		e.diagnoses = []summary.Diagnosis{Stutter}
	}
	return episodes{e}
}

func (j *judge) missedDeadlinesText(d deadlines) string {
	stages := j.Summary.Stages
	if len(stages.Stages) == 0 || stages.Stages[0].BlamedFrames == 0 {
		return words.Plural(d.missed, "missed deadline") + ". Cause not known."
	}
	worst := stages.Stages[0]
	listed := words.Plural(maybe.Value(stages.OverDeadline), "missed deadline")
	text := fmt.Sprintf("The dump lists %s; in %d the longest stage is %q", listed, worst.BlamedFrames, worst.Name)
	for _, other := range stages.Stages[1:] {
		if other.BlamedFrames == worst.BlamedFrames {
			text += fmt.Sprintf(", and in %d it is %q", other.BlamedFrames, other.Name)
		}
	}
	return text + "."
}
