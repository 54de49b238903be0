package stats

import (
	"fmt"
	"slices"
	"sort"
	"time"
)

// markerLog holds the starts of a run's segments. A marker comes from a key, or from a line in the phone's log.
type markerLog struct {
	list    []Mark // in order of time; timelines share it, so it is replaced to change it
	changes int
	scene   string // the name that was logged last
	// A key's marker is named a moment later, and a logged one may come in between.
	unnamed *Mark
}

// logged markers fall between polls and arrive late, so their segments cannot be counted as the frames come.
func (l *markerLog) logged() bool { return l.scene != "" }

func (s *Session) addMarker(m Mark) (added bool) {
	l := &s.markers
	if len(l.list) >= MaxMarkers {
		s.warn(fmt.Sprintf("More than %d markers were dropped; the later ones start no segment.", MaxMarkers))
		return false
	}
	at := sort.Search(len(l.list), func(i int) bool { return l.list[i].From > m.From })
	l.list, l.changes = slices.Insert(slices.Clip(l.list), at, m), l.changes+1
	s.marks.add(m)
	return true
}

func (s *Session) renameMarker(m Mark, name string) {
	l := &s.markers
	l.list, l.changes = renamed(l.list, m, name), l.changes+1
	s.marks = markList{own: renamed(s.marks.own, m, name)}
}

func renamed(marks []Mark, m Mark, name string) []Mark {
	marks = slices.Clone(marks)
	for i := range slices.Backward(marks) {
		if marks[i] == m {
			marks[i].Text = name
			break
		}
	}
	return marks
}

func (s *Session) markByKey() {
	m := Mark{MarkUser, s.now, s.now, fmt.Sprintf("marker %d", len(s.markers.list)+1)}
	s.markers.unnamed = nil
	if s.addMarker(m) {
		s.markers.unnamed = &m
	}
}

func (s *Session) nameMarker(name string) {
	if m := s.markers.unnamed; m != nil && name != "" {
		s.renameMarker(*m, name)
		s.markers.unnamed = &Mark{MarkUser, m.From, m.To, name}
	}
}

// markScene takes a scene that began before the run for the name of its first segment.
func (s *Session) markScene(name string, at time.Duration) {
	l := &s.markers
	switch {
	case name == "":
		return
	case at <= 0 && l.logged() && l.list[0].From == 0:
		s.renameMarker(l.list[0], name)
	default:
		s.addMarker(Mark{MarkUser, max(at, 0), max(at, 0), name})
	}
	l.scene = name
}
