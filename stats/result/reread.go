package result

import (
	"slices"

	"frametop/stats/maybe"
	"frametop/stats/summary"
)

// This file gets from a saved summary back to the run's recording, for what the summary cannot answer.

// Choices names those that a summary is to be made anew with. Any other stays as the summary has it.
type Choices struct {
	Layer bool
	Rests bool
}

// Redo returns a saved summary's run from its recording. It is nil if there is none,
// if that is not of the very same measurement, or if the summary is of a part.
func (r *Run) Redo(changed Choices) *Run {
	if r.Part != nil {
		return nil
	}
	return r.reread(changed)
}

func (r *Run) reread(changed Choices) *Run {
	saved, isSaved := r.data.(*savedData)
	if !isSaved || r.Reread == nil {
		return nil
	}
	again, err := r.Reread()
	if err != nil || !r.isMeasuredLike(again, changed) {
		return nil
	}
	// The label and the tags may have been given later.
	exact := &Run{Facts: again.Facts, data: again.data}
	exact.Label = r.Label
	exact.Setup = r.Setup
	flagGivesTarget := exact.data.target().Given
	own := saved.target()
	// A summary of an earlier release does not say that its target was given.
	own.Given = own.Given || own.FPS != exact.data.target().FPS && !changed.Layer
	if own.Given && !flagGivesTarget {
		exact.data = exact.data.against(own)
	}
	return exact
}

// rereadFor returns the run with its frames, if the view needs them and they can be had. Otherwise it is nil.
func (r *Run) rereadFor(v View) *Run {
	otherTarget := v.Target.FPS > 0 && v.Target != r.data.target()
	otherVerdict := v.SharedTargetFPS > 0 && v.SharedTargetFPS != r.data.verdictTarget(&scope{whole: true}).FPS
	if !otherTarget && !otherVerdict && r.excerpt(v) == nil {
		return nil
	}
	return r.Redo(Choices{})
}

// isMeasuredLike is false for another run, for a recording that was torn off, and for a summary that was made with other choices.
func (r *Run) isMeasuredLike(other *Run, changed Choices) bool {
	sameLayer := changed.Layer || slices.Equal(r.Layer.Surfaces, other.Layer.Surfaces)
	sameRests := changed.Rests || maybe.Value(r.Counters.Rests).OverMs == maybe.Value(other.Counters.Rests).OverMs
	sameEnd := r.end() == other.end() && r.Unfinished == other.Unfinished && slices.Equal(r.Failures, other.Failures)
	samePhone := maybe.Value(r.Device.Serial) == maybe.Value(other.Device.Serial)
	sameStart := samePhone && maybe.Value(r.StartedAt).Equal(maybe.Value(other.StartedAt))
	return sameStart && sameEnd && sameLayer && sameRests
}

// leavesOutMoreThan reports whether the run is a saved summary without a scene that the view does not ignore.
func (r *Run) leavesOutMoreThan(v View) bool {
	if r.Part == nil || r.Part.Picks() {
		return false
	}
	return slices.ContainsFunc(r.Part.Ignored, func(name string) bool { return !slices.Contains(v.Ignore, name) })
}

// withIgnoredScenes makes a saved summary whole again: from its recording, or else from its list of segments, which has them all.
// It is nil if neither can do that.
func (r *Run) withIgnoredScenes() *Run {
	if exact := r.reread(Choices{}); exact != nil {
		return exact
	}
	if onlyScenes := len(r.data.segments().namesAmong(r.Part.Ignored)) == len(r.Part.Ignored); !onlyScenes {
		return nil
	}
	sc := r.allTimes()
	sc.part = &summary.Excerpt{}
	sc.segments = r.data.segments().namedOtherThan(nil)
	whole := r.summarize(&sc, View{Detail: WithoutOverview}).Summary
	whole.Part = nil
	return Saved(whole)
}
