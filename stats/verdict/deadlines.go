package verdict

import (
	"cmp"
	"fmt"
	"slices"

	"frametop/stats/cause"
	"frametop/stats/frames"
	"frametop/stats/maybe"
	"frametop/stats/render"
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
			Brief: words.Plural(d.missed, "late frame"),
		},
	}
	if d.missed >= fewestMissed && reachesPercent(d.missed, d.frames, missedStutterPercent) {
		e.diagnoses = []summary.Diagnosis{Stutter}
	}
	return episodes{e}
}

func (j *judge) missedDeadlinesText(d deadlines) string {
	stages := j.Summary.Stages
	var worst render.StageFigures
	if len(stages.Stages) > 0 {
		worst = slices.MaxFunc(stages.Stages, func(a, b render.StageFigures) int { return cmp.Compare(a.BlamedFrames, b.BlamedFrames) })
	}
	if worst.BlamedFrames == 0 {
		return words.Plural(d.missed, "late frame") + ". Cause not known."
	}
	listed := words.Plural(maybe.Value(stages.OverDeadline), "late frame")
	return fmt.Sprintf("The dump lists %s; in %d the longest stage is %q.", listed, worst.BlamedFrames, worst.Name)
}
