package session

import (
	"slices"
	"time"

	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/stats/timeline"
	"frametop/stats/units"
)

// addNote takes a time since the last reset. A note of the warm-up goes to the start of the run.
func (r *runLog) addNote(at time.Duration, text string) {
	if text == "" || len(r.notes) >= sample.MaxMarkers {
		return
	}
	at = max(at, 0)
	note := timeline.Mark{Kind: timeline.MarkNote, From: at, To: at, Text: text}
	r.notes = append(r.notes, note)
	r.marks.Add(note)
}

// listedNotes is never nil. A note may have been taken after the last poll, and then belongs to the run's last moment.
func (s *Session) listedNotes() []summary.Note {
	notes := []summary.Note{}
	for _, note := range slices.SortedStableFunc(slices.Values(s.notes), timeline.ByStart) {
		notes = append(notes, summary.Note{AtS: units.Seconds(min(note.From, s.now)), Text: note.Text})
	}
	return notes
}
