package sample

import (
	"time"

	"frametop/stats/cause"
	"frametop/stats/stack"
)

// Traced is what the search of a trace found. It may have no hitch.
type Traced struct {
	Hitches []TracedHitch // in order of time
	// Excerpt is nil for a trace of the whole run.
	Excerpt *Excerpt
}

// Excerpt is a few seconds of trace that were saved while the run went on.
type Excerpt struct {
	// File is relative to the run's summary, with forward slashes. It is empty if no file was kept.
	File string
	// SavedFrom and SavedTo are when the phone was busy saving it, which can hold frames up.
	SavedFrom, SavedTo time.Duration
	// Removed are the files of earlier excerpts that had to make room.
	Removed []string
}

// TracedHitch is the cause that a trace gives for the frame that ends at a time.
type TracedHitch struct {
	End    time.Duration
	Length time.Duration
	cause.Finding
	// Stacks are the call stacks that were sampled in it. Only an excerpt has them.
	Stacks []stack.Cluster
}
