package result

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"frametop/stats/internal/span"
	"frametop/stats/summary"
)

// segmentList is a run's segments, found by name in constant time: a run may have thousands, and each may be summarised.
type segmentList struct {
	each   []summary.Segment
	pooled []summary.Segment // one for each name that several have

	names      []string // in the order of their first appearance
	indexes    map[string][]int
	pooledName map[string]int
}

func newSegmentList(each, pooled []summary.Segment) *segmentList {
	l := &segmentList{each: each, pooled: pooled, indexes: map[string][]int{}, pooledName: map[string]int{}}
	for i := range each {
		name := each[i].Name
		if l.indexes[name] == nil {
			l.names = append(l.names, name)
		}
		l.indexes[name] = append(l.indexes[name], i)
	}
	for i := range pooled {
		l.pooledName[pooled[i].Name] = i
	}
	return l
}

// named is nil if no segment has that name.
func (l *segmentList) named(name string) []int { return l.indexes[name] }

func (l *segmentList) namedOtherThan(names []string) []int {
	indexes := []int{}
	for i := range l.each {
		if !slices.Contains(names, l.each[i].Name) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// among keeps those of some segments whose name fits. nil stands for all, and is what a run without segments gives.
func (l *segmentList) among(indexes []int, fits func(name string) bool) []int {
	if len(l.each) == 0 {
		return nil
	}
	if indexes == nil {
		indexes = l.namedOtherThan(nil)
	}
	return slices.DeleteFunc(slices.Clone(indexes), func(i int) bool { return !fits(l.each[i].Name) })
}

// namesAmong returns those of the names that a segment has.
func (l *segmentList) namesAmong(names []string) (found []string) {
	for _, name := range l.names {
		if slices.Contains(names, name) {
			found = append(found, name)
		}
	}
	return found
}

// ErrNoSegment is the error for a view of a scene that the run lacks.
var ErrNoSegment = errors.New("the run has no scene")

func (l *segmentList) noneNamed(name string) error {
	var quoted []string
	for _, other := range l.names {
		quoted = append(quoted, fmt.Sprintf("%q", other))
	}
	return fmt.Errorf("%w %q; it has %s", ErrNoSegment, name, cmp.Or(strings.Join(quoted, ", "), "no scenes"))
}

// times are those of some segments, given in ascending order. The run's last segment should have lasted until plannedEnd.
func (l *segmentList) times(indexes []int, plannedEnd time.Duration) span.Set {
	var spans []span.Span
	previous := -1
	for _, i := range indexes {
		during := l.each[i].Span()
		if i == len(l.each)-1 {
			during.To = plannedEnd
		}
		// The times are rounded, which must not leave a gap between neighbours.
		if len(spans) > 0 && previous == i-1 {
			spans[len(spans)-1].To = during.To
		} else {
			spans = append(spans, during)
		}
		previous = i
	}
	return span.Union(spans)
}

// scene returns all segments of a name as one.
func (l *segmentList) scene(name string) *summary.Segment {
	if i, several := l.pooledName[name]; several {
		return &l.pooled[i]
	}
	return &l.each[l.indexes[name][0]]
}

// scenesOf returns the scenes that some segments belong to.
func (l *segmentList) scenesOf(indexes []int) (scenes []*summary.Segment) {
	for _, i := range indexes {
		name := l.each[i].Name
		if l.indexes[name][0] == i {
			scenes = append(scenes, l.scene(name))
		}
	}
	return scenes
}

// pool joins all but the frames of some whole scenes.
func (l *segmentList) pool(indexes []int) (all summary.Segment) {
	for n, scene := range l.scenesOf(indexes) {
		if n == 0 {
			all = *scene
		} else {
			all.Pool(scene)
		}
	}
	return all
}

// listedIn returns the segments that a summary of the scope lists. Ignored scenes stay in the list, since their lengths matter.
func (l *segmentList) listedIn(sc *scope) (each, pooled []summary.Segment) {
	if sc.whole || sc.onlyIgnores() {
		return l.each, l.pooled
	}
	each = []summary.Segment{}
	pooled = []summary.Segment{}
	if sc.segments == nil {
		for i := range l.each {
			outside := span.Set{l.each[i].Span()}.Minus(sc.withIgnored).Length()
			if outside <= time.Millisecond && l.each[i].DurationS > 0 {
				each = append(each, l.each[i])
			}
		}
		return each, pooled
	}
	for _, i := range sc.segments {
		if l.each[i].DurationS > 0 {
			each = append(each, l.each[i])
		}
	}
	if i, several := l.pooledName[*sc.part.Segment]; several {
		pooled = append(pooled, l.pooled[i])
	}
	return each, pooled
}
