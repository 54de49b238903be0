package summary

import (
	"slices"
	"time"

	"frametop/stats/units"
)

// Note is what the user wrote about a moment of the run.
type Note struct {
	AtS  float64 `json:"at_s"`
	Text string  `json:"text"`
}

// reaction is how long after seeing a fault a tester may reach the key.
const reaction = 5 * time.Second

// isAbout reports whether the note was taken during an episode, or just after one of its times.
func (n Note) isAbout(e Episode) bool {
	at := units.FromSeconds(n.AtS)
	for _, t := range e.Times {
		during := t.Span()
		if at >= during.From && at <= during.To+reaction {
			return true
		}
	}
	return false
}

// NotesBeside gives each note to the first of some episodes that it falls in. The others are loose.
func (s *Summary) NotesBeside(episodes []Episode) (ofEach [][]Note, loose []Note) {
	ofEach = make([][]Note, len(episodes))
	for _, note := range s.Notes {
		if i := slices.IndexFunc(episodes, note.isAbout); i >= 0 {
			ofEach[i] = append(ofEach[i], note)
		} else {
			loose = append(loose, note)
		}
	}
	return ofEach, loose
}
