package session

import (
	"fmt"
	"slices"
	"sort"
	"time"

	"frametop/stats/sample"
	"frametop/stats/timeline"
)

// markerLog holds the starts of a run's segments. A marker comes from a key, or from a line in the phone's log.
type markerLog struct {
	list    []timeline.Mark // in order of time; timelines share it, so it is replaced to change it
	changes int
	scene   string // the name that was logged last
	// A key's marker is named a moment later, and a logged one may come in between.
	unnamed *timeline.Mark
}

// logged markers fall between polls and arrive late, so their segments cannot be counted as the frames come.
func (l *markerLog) logged() bool { return l.scene != "" }

func (r *runLog) addMarker(m timeline.Mark) (added bool) {
	l := &r.markers
	if len(l.list) >= sample.MaxMarkers {
		r.warn(fmt.Sprintf("More than %d markers were dropped; the later ones start no segment.", sample.MaxMarkers))
		return false
	}
	at := sort.Search(len(l.list), func(i int) bool { return l.list[i].From > m.From })
	l.list, l.changes = slices.Insert(slices.Clip(l.list), at, m), l.changes+1
	r.marks.Add(m)
	r.found.changedAt(m.From - 3*time.Second) // a slow stretch ends with its scene
	return true
}

func (r *runLog) renameMarker(m timeline.Mark, name string) {
	l := &r.markers
	l.list, l.changes = timeline.RenameMark(l.list, m, name), l.changes+1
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
func (r *runLog) markScene(name string, at time.Duration) {
	l := &r.markers
	switch {
	case name == "":
		return
	case at <= 0 && l.logged() && l.list[0].From == 0:
		r.renameMarker(l.list[0], name)
	default:
		r.addMarker(timeline.Mark{Kind: timeline.MarkUser, From: max(at, 0), To: max(at, 0), Text: name})
	}
	l.scene = name
}
