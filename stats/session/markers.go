package session

import (
	"fmt"
	"slices"
	"sort"
	"time"

	"frametop/stats/frames"
	"frametop/stats/sample"
	"frametop/stats/timeline"
)

// markerReach is how long before a marker the slow stretches may depend on it: one ends with its scene.
const markerReach = 3 * time.Second

// markerLog holds the starts of a run's segments. A marker comes from a key, or from a line in the phone's log.
type markerLog struct {
	list  timeline.Markers // timelines share it, so it is only appended to or replaced
	scene string           // the name that was logged last
	// A key's marker is named a moment later, and a logged one may come in between.
	unnamed *timeline.Mark
}

// logged markers fall between polls and arrive late, so their segments cannot be counted as the frames come.
func (l *markerLog) logged() bool { return l.scene != "" }

// overflowSegment names the rest of a run that has used up its markers.
// That must not stay in the last named scene, which a budget may ignore.
const overflowSegment = "unmarked"

// addMarker is false once the markers are used up.
func (r *runLog) addMarker(m timeline.Mark) (added bool) {
	list := r.markers.list
	switch left := sample.MaxMarkers - len(list); {
	case left > 1:
		r.insertMarker(m)
		return true
	case left == 1:
		from := max(m.From, list[len(list)-1].From)
		r.insertMarker(timeline.Mark{Kind: timeline.MarkUser, From: from, To: from, Text: overflowSegment})
		r.warn(fmt.Sprintf("The run used up its %d markers, so the rest of it is one scene, %q.", sample.MaxMarkers, overflowSegment))
	}
	return false
}

func (r *runLog) insertMarker(m timeline.Mark) {
	l := &r.markers
	if at := sort.Search(len(l.list), func(i int) bool { return l.list[i].From > m.From }); at == len(l.list) {
		l.list = append(l.list, m)
	} else {
		l.list = slices.Insert(slices.Clip(l.list), at, m)
	}
	r.marks.Add(m)
	r.found.MarkersChanged()
	r.found.ChangedAt(m.From - markerReach)
}

func (r *runLog) renameMarker(m timeline.Mark, name string) {
	r.markers.list = timeline.RenameMark(r.markers.list, m, name)
	r.found.MarkersChanged()
	r.marks.Rename(m, name)
}

func (r *runLog) markByKey(at time.Duration) {
	m := timeline.Mark{Kind: timeline.MarkUser, From: at, To: at, Text: fmt.Sprintf("marker %d", len(r.markers.list)+1)}
	r.markers.unnamed = nil
	if r.addMarker(m) {
		r.markers.unnamed = &m
	}
}

func (r *runLog) nameMarker(name string) {
	if m := r.markers.unnamed; m != nil && name != "" {
		r.renameMarker(*m, name)
		r.markers.unnamed = &timeline.Mark{Kind: timeline.MarkUser, From: m.From, To: m.To, Text: name}
	}
}

// markScene takes a scene that began before the run for the name of its first segment.
// A scene that is logged again while it lasts is the same segment.
func (r *runLog) markScene(name string, at time.Duration) {
	l := &r.markers
	switch {
	case name == "", name == l.scene:
		return
	case at <= 0 && l.logged() && l.list[0].From == 0:
		r.renameMarker(l.list[0], name)
	default:
		r.addMarker(timeline.Mark{Kind: timeline.MarkUser, From: max(at, 0), To: max(at, 0), Text: name})
	}
	l.scene = name
}

// segmentStarts has one for each segment, the one before the first marker included. It is empty in a run without markers.
func (s *Session) segmentStarts() timeline.Markers {
	starts := s.markers.list
	if len(starts) == 0 {
		return nil
	}
	if namedFromTheStart := s.markers.logged() && starts[0].From == 0; !namedFromTheStart {
		starts = append(timeline.Markers{{Text: timeline.FirstSegment}}, starts...)
	}
	// A marker can be logged a moment after the last poll.
	for starts[len(starts)-1].From > s.now {
		starts = starts[:len(starts)-1]
	}
	return starts
}

// segmentTallies is nil if a marker was logged. A key marks right after a poll, so both resolutions were split there as the frames came.
func (s *Session) segmentTallies(count int) []frames.Tally {
	if s.markers.logged() {
		return nil
	}
	tallies := make([]frames.Tally, count)
	for i := range tallies {
		tallies[i] = s.layers.InSegments([]int{i})
	}
	return tallies
}
