package result

import (
	"slices"

	"frametop/stats/internal/span"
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
	exact.Notes = r.Notes
	flagGivesTarget := exact.data.target().Given
	if own := saved.target(); own.FPS != exact.data.target().FPS && !flagGivesTarget && !changed.Layer {
		own.Given = true // the summary was made with --target-fps
		exact.data = exact.data.against(own)
	}
	return exact
}

// rereadFor returns the run with its frames, if the view needs them and they can be had. Otherwise it is nil.
func (r *Run) rereadFor(v View) *Run {
	otherTarget := v.Target.FPS > 0 && v.Target != r.data.target()
	if !otherTarget && r.excerpt(v) == nil {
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
func (r *Run) withIgnoredScenes() *Run {
	if exact := r.reread(Choices{}); exact != nil {
		return exact
	}
	all := span.Set{span.Of(0, r.plannedEnd())}
	sc := &scope{
		part:        &summary.Excerpt{},
		planned:     all,
		withIgnored: all,
		measured:    span.Set{span.Of(0, r.end())},
		segments:    r.data.segments().namedOtherThan(nil),
	}
	whole := r.summarize(sc, View{Detail: WithoutOverview}).Summary
	whole.Part = nil
	return Saved(whole)
}
