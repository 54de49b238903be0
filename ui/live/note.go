package live

import (
	"strings"

	"frametop/stats/sample"
)

// This file holds the note that the user is typing. The Monitor keeps it, so that it is not lost if the run ends first.

// BeginNote starts a note on this moment. The run must have started.
func (r *Monitor) BeginNote() {
	now := r.poller.Elapsed()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.draft = sample.Event{Kind: sample.EventNote, Since: now}
}

// EditNote replaces the text of the note that was begun.
func (r *Monitor) EditNote(text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.draft.Text = strings.TrimSpace(text)
}

// EndNote adds the note to the run, unless it is empty.
func (r *Monitor) EndNote() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.draft.Kind == sample.EventNote && r.draft.Text != "" {
		r.add(sample.Sample{At: r.last, Events: []sample.Event{r.draft}})
	}
	r.draft = sample.Event{}
}
