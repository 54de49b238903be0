package report

import (
	"slices"
	"time"

	"frametop/stats/cause"
	"frametop/stats/maybe"
	"frametop/stats/result"
	"frametop/stats/series"
	"frametop/stats/timeline"
	"frametop/stats/units"
	"frametop/ui/plot"
)

// This file follows the player through each scene, and notes how the frames were at each place.

// point is a place in the game's own units.
type point struct{ across, along float64 }

// shadeTime is the time spent in frames of one shade, and the longest of those frames. A shade is the colour for how slow a frame is.
type shadeTime struct {
	total, longest time.Duration
	at             timeRange // of the longest
}

// shadeTimes has an item for each of plot.Shades, so it goes from best to worst.
type shadeTimes [len(plot.Shades)]shadeTime

func (t *shadeTime) add(other shadeTime) {
	t.total += other.total
	if other.longest > t.longest {
		t.longest = other.longest
		t.at = other.at
	}
}

func (t *shadeTimes) add(other *shadeTimes) {
	for i := range t {
		t[i].add(other[i])
	}
}

func (t *shadeTimes) total() (sum time.Duration) {
	for i := range t {
		sum += t[i].total
	}
	return sum
}

// slowestRank is the index of the worst shade such that over a tenth of the time was that slow or slower.
// A mean would hide a place that is often slow, and the worst frame would make a slow place of each hitch.
func (t *shadeTimes) slowestRank() int {
	tenth := t.total() / 10
	var soFar time.Duration
	for i := len(t) - 1; i > 0; i-- {
		soFar += t[i].total
		if soFar > tenth {
			return i
		}
	}
	return 0
}

// slowest is the shade of slowestRank, with a frame of that shade.
func (t *shadeTimes) slowest() (plot.Shade, timeRange) {
	rank := t.slowestRank()
	return plot.Shades[rank], t[rank].at
}

// isWorseThan goes by the shade, and then by the time spent in it.
func (t *shadeTimes) isWorseThan(other *shadeTimes) bool {
	rank := t.slowestRank()
	if otherRank := other.slowestRank(); rank != otherRank {
		return rank > otherRank
	}
	return t[rank].total > other[rank].total
}

// stay is a time of play at one place.
type stay struct {
	point
	from, to time.Duration
	times    shadeTimes
}

// isUnbroken is false if something that the map leaves out, such as a load, came between two times of play.
func isUnbroken(ended, began time.Duration) bool { return began-ended < series.ValueEvery }

// walk is all the play of one scene that has a place.
type walk struct {
	scene   string
	stays   []stay
	times   shadeTimes
	hitches []placedHitch
}

type placedHitch struct {
	cause.Hitch
	point
}

func (w *walk) slowTime() time.Duration { return w.times.total() - w.times[0].total }

// walker gathers the walks of a run.
type walker struct {
	run     *result.Summarized
	axes    series.Axes
	walks   []*walk // in the order of their starts
	byScene map[string]*walk
	current *walk
}

func walksOf(run *result.Summarized, axes series.Axes) []*walk {
	w := walker{run: run, axes: axes, byScene: map[string]*walk{}}
	for f := range run.Timeline.All() {
		w.addFrame(f)
	}
	for _, h := range run.Summary.HitchesInPlay() {
		if !h.TooShort {
			w.addHitch(h)
		}
	}
	return w.walks
}

// rankOf is an index into plot.Shades, or -1 for a frame that is not play.
// On a phone without timestamps, one Frame stands for all the frames of a poll.
// That goes by its frame rate, since nothing says when in the poll its worst frame came.
func (w *walker) rankOf(f timeline.Frame) int {
	shade := plot.FrameShade(w.run, f)
	if shade != plot.LeftOut && f.PollFrames > 0 && f.PollTime > 0 {
		shade = plot.RateShade(w.run, f.At, float64(f.PollFrames)/f.PollTime.Seconds())
	}
	return slices.Index(plot.Shades[:], shade)
}

// addFrame takes a poll or a long frame in pieces, since the place may change within it.
func (w *walker) addFrame(f timeline.Frame) {
	rank := w.rankOf(f)
	if rank < 0 {
		return
	}
	begin := f.Span().From
	whole := timeRange{FromS: units.Round(begin.Seconds(), 2), ToS: units.Round(f.At.Seconds(), 2)}
	for from := begin; from < f.At; from += series.ValueEvery {
		to := min(from+series.ValueEvery, f.At)
		if s := w.stayAt(from, to); s != nil {
			piece := shadeTime{total: to - from, longest: f.Time, at: whole}
			s.times[rank].add(piece)
			w.current.times[rank].add(piece)
		}
	}
}

// stayAt lengthens the last stay by a short time, or begins another. It is nil for a time that is not on the map.
func (w *walker) stayAt(from, to time.Duration) *stay {
	middle := (from + to) / 2
	across, along := w.axes.Across.At(middle), w.axes.Along.At(middle)
	isPlay := w.run.TimeIn(from, to) > 0 && !w.run.Timeline.IsLeftOut(timeline.Frame{At: to, Time: to - from})
	if across == nil || along == nil || !isPlay {
		return nil
	}
	here := point{*across, *along}
	scene := maybe.Value(w.run.Timeline.Markers.SegmentAt(middle))
	if w.current != nil {
		last := &w.current.stays[len(w.current.stays)-1]
		staysOn := last.point == here && w.current.scene == scene
		if staysOn && isUnbroken(last.to, from) && to-last.from <= longestVisit {
			last.to = to
			return last
		}
	}
	if w.byScene[scene] == nil {
		w.byScene[scene] = &walk{scene: scene}
		w.walks = append(w.walks, w.byScene[scene])
	}
	w.current = w.byScene[scene]
	w.current.stays = append(w.current.stays, stay{point: here, from: from, to: to})
	return &w.current.stays[len(w.current.stays)-1]
}

func (w *walker) addHitch(h cause.Hitch) {
	at := h.Span().Middle()
	for _, scene := range w.walks {
		if i := slices.IndexFunc(scene.stays, func(s stay) bool { return s.from <= at && at <= s.to }); i >= 0 {
			scene.hitches = append(scene.hitches, placedHitch{h, scene.stays[i].point})
			return
		}
	}
}
