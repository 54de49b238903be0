package report

import (
	"fmt"

	"frametop/stats/maybe"
	"frametop/stats/summary"
	"frametop/stats/units"
	"frametop/stats/words"
)

// This file shows the notes that the user took. Each is told once: beside its episode, or else in a list of its own.

// withNotes appends notes to an episode's text.
func withNotes(text string, notes []summary.Note) string {
	for _, note := range notes {
		text += fmt.Sprintf(` Note at %s: "%s"`, words.At(note.AtS), note.Text)
	}
	return text
}

// notesOfEpisodes has an entry for each episode. Only those that every format lists get notes.
func notesOfEpisodes(s *summary.Summary) [][]summary.Note {
	all := make([][]summary.Note, len(maybe.Value(s.Verdict).Episodes))
	ofListed, _ := s.NotesBeside(listedEpisodes(s))
	copy(all, ofListed)
	return all
}

// notesSection lists the notes that fall in none of the episodes that the verdict lists.
func notesSection(s *summary.Summary) section {
	_, loose := s.NotesBeside(listedEpisodes(s))
	t := table{head: []string{"At", "Scene", "Note"}, wraps: true}
	for _, note := range loose {
		t.add(words.At(note.AtS), segmentAt(s, note.AtS), note.Text)
		t.times = append(t.times, timeRange{FromS: note.AtS, ToS: note.AtS})
	}
	return section{title: "Notes", table: t.withoutEmptyColumn(1)}
}

// segmentAt is empty in a run without markers. It is also empty at the very start, which stands for all of the warm-up.
func segmentAt(s *summary.Summary, atS float64) string {
	if atS == 0 {
		return ""
	}
	return maybe.Value(s.Markers().SegmentAt(units.FromSeconds(atS)))
}
