package result

import (
	"slices"

	"frametop/stats/maybe"
)

// rereadFor returns the run with its frames, if the view needs them and they can be had. Otherwise it is nil.
func (r *Run) rereadFor(v View) *Run {
	saved, isSaved := r.data.(*savedData)
	if !isSaved || r.Reread == nil || r.Part != nil {
		return nil
	}
	otherTarget := v.Target.FPS > 0 && v.Target != saved.target()
	if !otherTarget && r.excerpt(v) == nil {
		return nil
	}
	again, err := r.Reread()
	if err != nil || !r.hasFramesOf(again) {
		return nil // the summary's estimate says that it is one
	}
	exact := again.WithNotesOf(r)
	if own := saved.target(); own.FPS != exact.data.target().FPS {
		own.Given = true // the summary was made with --target-fps
		exact.data = exact.data.against(own)
	}
	return exact
}

// BeganWith reports whether two files are of one measurement.
func (r *Run) BeganWith(other *Run) bool {
	sameStart := r.StartedAt != nil && r.StartedAt.Equal(maybe.Value(other.StartedAt))
	return sameStart && maybe.Value(r.Device.Serial) == maybe.Value(other.Device.Serial)
}

// hasFramesOf is false for a summary that was made from the recording with other choices, or before that had ended.
func (r *Run) hasFramesOf(other *Run) bool {
	sameLayer := slices.Equal(r.Layer.Surfaces, other.Layer.Surfaces)
	sameRests := maybe.Value(r.Counters.Rests).OverMs == maybe.Value(other.Counters.Rests).OverMs
	sameEnd := r.end() == other.end() && r.Unfinished == other.Unfinished && slices.Equal(r.Failures, other.Failures)
	sameStart := maybe.Value(r.StartedAt).Equal(maybe.Value(other.StartedAt))
	return sameStart && sameEnd && sameLayer && sameRests
}

// WithNotesOf returns the run with the label and the tags of another, which may have been given later.
func (r *Run) WithNotesOf(other *Run) *Run {
	noted := &Run{Facts: r.Facts, data: r.data}
	noted.Label = other.Label
	noted.Notes = other.Notes
	return noted
}
