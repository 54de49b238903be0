package result

import (
	"slices"

	"frametop/stats/maybe"
	"frametop/stats/sample"
	"frametop/stats/summary"
)

// listedLayers are those that a summary lists. People hand summaries on, and which other apps drew on the phone is private.
// A dump is a file that the user already has, and a saved summary stays as it is.
func (r *Run) listedLayers() []summary.LayerInfo {
	_, isSaved := r.data.(*savedData)
	fromPhone := r.Source.Traits().Live || r.Source == sample.FromTrace
	if isSaved || !fromPhone {
		return r.Layers
	}
	listed := []summary.LayerInfo{}
	for _, l := range r.Layers {
		if r.isOfGame(l) || r.warnsOf(l.Name) {
			listed = append(listed, l)
		}
	}
	return listed
}

func (r *Run) isOfGame(l summary.LayerInfo) bool {
	return l.Followed || l.Package != nil && *l.Package == maybe.Value(r.Layer.Package)
}

func (r *Run) warnsOf(layer string) bool {
	return slices.ContainsFunc(r.Warnings, func(w summary.Warning) bool { return w.Layer == layer || w.Other == layer })
}
