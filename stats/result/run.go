// Package result is a finished run: it opens a saved one, cuts out a part, and judges several alike.
package result

import (
	"frametop/stats/internal/span"
	"frametop/stats/render"
	"frametop/stats/stack"
	"frametop/stats/summary"
	"frametop/stats/timeline"
)

// Run is a Summary with the detail that charts and per-frame exports need, where the source has it.
type Run struct {
	Summary  summary.Summary
	Timeline timeline.Timeline
	Renders  []render.Frame // of a saved gfxinfo dump
	// CallStacks are all of which the Summary lists the first.
	CallStacks []stack.Cluster
	StacksIn   func(span.Set) []stack.Cluster // of a part of a trace; nil without samples
}

// SetCallStacks gives the summary the costliest.
func (r *Run) SetCallStacks(all []stack.Cluster) {
	const inSummary = 200
	r.CallStacks, r.Summary.Causes.CallStacks = all, all[:min(len(all), inSummary)]
}
