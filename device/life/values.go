package life

import (
	"fmt"
	"math"
	"slices"
	"time"

	"frametop/stats/sample"
	"frametop/stats/series"
)

// values thins out the values that the game logs. Of the lines within one tenth of a second, the last value of each name is kept.
// So is a new highest or lowest value of the scene, or a limit could pass over a spike of one frame.
type values struct {
	names []*valueState // in the order in which they were first logged
	// These wait until the current tenth of a second is over. The first of them was logged at pendingAt.
	latest, highs, lows []series.Point
	pendingAt           time.Duration

	sceneAt                     time.Duration // when the scene began
	warnedOfLimit, warnedOfPair bool
}

// valueState is what is known of one name.
type valueState struct {
	name             series.Name
	value            float64 // NaN if none holds, so that the next is kept whatever it is
	lowest, highest  float64 // in this scene
	loggedAt         time.Duration
	isOfEarlierScene bool // it has not been logged since the scene began
	second           time.Duration
	readingsInIt     int // in that second
}

const (
	// lineDelay is how long after its time a line may still arrive.
	lineDelay = 300 * time.Millisecond
	// mostInASecond leaves room for a game that aims at ten lines a second, and is not exact.
	mostInASecond = 15
	// A value that is logged this soon after a scene's line counts from that line. Otherwise each scene would begin with the last one's.
	sceneGrace = time.Second
	// placeLasts is how long the player's place (x, y and z) holds. Unlike another value, one that is no longer logged is most likely out of date.
	placeLasts = 5 * time.Second
)

func (w *Watcher) takeValues(text string, at time.Duration) {
	at = max(at, 0)
	w.flushValues(at)
	line := parseValues(text)
	ofSceneStart := series.Reading{At: w.values.sceneAt}
	for _, p := range line.points {
		state := w.values.findOrAdd(p.Name)
		if state == nil || state.count(at) > mostInASecond {
			w.warnOfTooManyValues()
		}
		if state == nil {
			continue
		}
		if state.isOfEarlierScene && at-w.values.sceneAt <= sceneGrace {
			ofSceneStart.Points = append(ofSceneStart.Points, p)
			state.hold(p.Value)
		} else if state.value != p.Value {
			w.values.addPending(state, p, at)
		}
		state.isOfEarlierScene = false
		state.loggedAt = at
	}
	w.addValues(ofSceneStart)
	for _, state := range w.values.names {
		if slices.Contains(line.unreadable, state.name) {
			w.endValue(state, at)
		}
	}
	if line.hasBadPair {
		w.warnOfBadPair()
	}
}

// findOrAdd is nil for a name beyond the limit.
func (v *values) findOrAdd(name series.Name) *valueState {
	if i := slices.IndexFunc(v.names, func(s *valueState) bool { return s.name == name }); i >= 0 {
		return v.names[i]
	}
	if len(v.names) == series.MostValues {
		return nil
	}
	state := &valueState{name: name, value: math.NaN(), lowest: math.Inf(1), highest: math.Inf(-1)}
	v.names = append(v.names, state)
	return state
}

// count notes a reading, and returns how many there have been in its second.
func (s *valueState) count(at time.Duration) int {
	if second := at.Truncate(time.Second); second != s.second {
		s.second = second
		s.readingsInIt = 0
	}
	s.readingsInIt++
	return s.readingsInIt
}

func (s *valueState) hold(value float64) {
	s.value = value
	s.lowest = min(s.lowest, value)
	s.highest = max(s.highest, value)
}

func (v *values) addPending(state *valueState, p series.Point, at time.Duration) {
	if len(v.latest) == 0 {
		v.pendingAt = at
	}
	v.latest = withPoint(v.latest, p)
	// A scene's first value is both its highest and its lowest.
	if p.Value > state.highest {
		v.highs = withPoint(v.highs, p)
	}
	if p.Value < state.lowest {
		v.lows = withPoint(v.lows, p)
	}
	state.hold(p.Value)
}

// withPoint replaces any earlier point of the same series.
func withPoint(points []series.Point, p series.Point) []series.Point {
	return append(slices.DeleteFunc(points, func(old series.Point) bool { return old.Key == p.Key }), p)
}

func (w *Watcher) addValues(r series.Reading) {
	if len(r.Points)+len(r.Absent) > 0 {
		w.news.Series = append(w.news.Series, r)
	}
}

// flushValues hands the pending values over once their tenth of a second has passed, and ends a place that has grown old.
func (w *Watcher) flushValues(now time.Duration) {
	if now.Truncate(series.ValueEvery) > w.values.pendingAt {
		w.handOverPending()
	}
	for _, state := range w.values.names {
		if expires := state.loggedAt + placeLasts; state.name.IsOfPlace() && now > expires {
			w.endValue(state, expires)
		}
	}
}

// handOverPending reports the latest values. Before them goes each extreme that they replaced, for the shortest time that a series can store.
func (w *Watcher) handOverPending() {
	v := &w.values
	at := v.pendingAt
	for _, extremes := range [][]series.Point{v.highs, v.lows} {
		replaced := slices.DeleteFunc(extremes, func(p series.Point) bool { return slices.Contains(v.latest, p) })
		if len(replaced) > 0 {
			w.addValues(series.Reading{At: at, Points: replaced})
			at += series.Grain
		}
	}
	w.addValues(series.Reading{At: at, Points: v.latest})
	v.latest = nil
	v.highs = nil
	v.lows = nil
}

// endValue says that a name has no value from a time on.
func (w *Watcher) endValue(state *valueState, at time.Duration) {
	if math.IsNaN(state.value) {
		return
	}
	w.handOverPending()
	state.value = math.NaN()
	ended := series.Reading{At: at}
	ended.Lack("the game stopped logging it", state.name)
	w.addValues(ended)
}

// startValuesOfScene ends the place, so that a menu does not get the one at which the level ended.
func (w *Watcher) startValuesOfScene(at time.Duration) {
	w.handOverPending()
	w.values.sceneAt = max(at, 0)
	for _, state := range w.values.names {
		state.isOfEarlierScene = true
		state.lowest = math.Inf(1)
		state.highest = math.Inf(-1)
		if state.name.IsOfPlace() {
			w.endValue(state, w.values.sceneAt)
		}
	}
}

// forget has each value kept when it is next logged, even if it is as before. A new process may start where the old one ended.
func (v *values) forget() {
	for _, state := range v.names {
		state.value = math.NaN()
	}
}

func (w *Watcher) warnOfTooManyValues() {
	if !w.values.warnedOfLimit {
		w.values.warnedOfLimit = true
		w.addEvent(sample.Warning(fmt.Sprintf("The game logs more values than are kept, which is %d names, and %d readings a second of each.",
			series.MostValues, time.Second/series.ValueEvery)))
	}
}

func (w *Watcher) warnOfBadPair() {
	if !w.values.warnedOfPair {
		w.values.warnedOfPair = true
		w.addEvent(sample.Warning("Some of the game's values could not be read. " +
			"Spaces must separate the pairs, a name has only ASCII letters, digits and _, and a number has no unit."))
	}
}
