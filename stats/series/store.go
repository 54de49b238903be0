package series

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"sort"
	"time"
)

const (
	// Grain is the resolution of stored times. 32 bits of it last over a year.
	Grain = 10 * time.Millisecond
	// staleAfter is how many readings may be late before the last value no longer holds.
	staleAfter = 3
	maxTracks  = 400 // every series, and a hundred cores with their clusters
)

// step is a value that holds from its time until the next step's. NaN is no value.
type step struct {
	from  uint32
	value float32
}

func (s step) at() time.Duration { return time.Duration(s.from) * Grain }
func (s step) blank() bool       { return s.value != s.value }

// Track is one line of values. It holds only the changes, and only ever grows at its end, so a copy never changes.
type Track struct {
	Def
	Instance        string
	Over            time.Duration // how far back a reading has reached, if further than usual
	steps           []step
	readAt          time.Duration
	reason          string  // of the latest absence
	lowest, highest float64 // of all its values
}

func (t *Track) spread() float64 { return t.highest - t.lowest }

// widen takes a value into lowest and highest. It must come before put.
func (t *Track) widen(v float64) {
	switch {
	case math.IsNaN(v):
	case t.Measured():
		t.lowest = min(t.lowest, v)
		t.highest = max(t.highest, v)
	default:
		t.lowest = v
		t.highest = v
	}
}

func (t *Track) put(from time.Duration, v float64) {
	s := step{uint32(min(max(from/Grain, 0), math.MaxUint32)), float32(v)} //nolint:gosec // it is bounded right here
	if n := len(t.steps); n > 0 {
		last := t.steps[n-1]
		if s.value == last.value || s.blank() && last.blank() {
			return
		}
		s.from = max(s.from, last.from)
	}
	t.steps = append(t.steps, s)
}

// add returns the earliest time whose value it changed.
func (t *Track) add(at, over time.Duration, v float64) (changedFrom time.Duration) {
	reach := max(t.Every, over)
	first := len(t.steps) == 0
	stale := !first && at-t.readAt > staleAfter*reach

	from := at
	switch {
	case !t.Rate:
	case first || stale:
		from = at - reach
	case over > 0:
		from = at - over
	default:
		from = t.readAt
	}
	changedFrom = from
	if stale && !t.steps[len(t.steps)-1].blank() {
		// The last value was taken to hold on while the next reading might still come. Now it turns out not to have.
		changedFrom = min(from, t.readAt+t.Every)
		t.put(t.readAt+t.Every, math.NaN())
	}
	t.widen(v)
	t.put(from, v)
	t.readAt = at
	t.Over = max(t.Over, over)
	return changedFrom
}

// Mean is the mean over a time, or nil unless there are values for most of it.
func (t *Track) Mean(from, to time.Duration) *float64 {
	var sum, seconds float64
	for s := range t.Spans(from, to) {
		sum += s.Value * s.seconds()
		seconds += s.seconds()
	}
	if seconds <= (to-from).Seconds()/2 {
		return nil
	}
	return new(sum / seconds)
}

// Means returns the mean over each of n steps of time, or NaN for a step without a value.
func (t *Track) Means(from, step time.Duration, n int) []float64 {
	sums, seconds := make([]float64, n), make([]float64, n)
	for s := range t.Spans(from, from+step*time.Duration(n)) {
		for i := int((s.From - from) / step); i < n && s.From < s.To; i++ {
			end := min(s.To, from+step*time.Duration(i+1))
			inStep := (end - s.From).Seconds()
			sums[i] += s.Value * inStep
			seconds[i] += inStep
			s.From = end
		}
	}
	for i := range sums {
		sums[i] /= seconds[i]
	}
	return sums
}

// Span is a time in which a track had one value.
type Span struct {
	From, To time.Duration
	Value    float64
}

func (s Span) seconds() float64 { return (s.To - s.From).Seconds() }

// stepEnd is the time until which step i holds. The last value holds until it is stale.
// A rate, however, says nothing of the time after its reading.
func (t *Track) stepEnd(i int) time.Duration {
	switch {
	case i+1 < len(t.steps):
		return t.steps[i+1].at()
	case t.Rate:
		return t.readAt
	default:
		return t.readAt + staleAfter*t.Every
	}
}

// Spans yields the values between two times, with their spans cut to those times.
func (t *Track) Spans(from, to time.Duration) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		first := max(0, sort.Search(len(t.steps), func(i int) bool { return t.steps[i].at() > from })-1)
		for i := first; i < len(t.steps) && t.steps[i].at() <= to; i++ {
			s := t.steps[i]
			end := t.stepEnd(i)
			// A rate that begins at the very end says nothing of the time before.
			rateBeginsAtEnd := t.Rate && s.at() == to && from < to
			if s.blank() || end < from || rateBeginsAtEnd {
				continue
			}
			if !yield(Span{From: max(s.at(), from), To: min(end, to), Value: t.Round(float64(s.value))}) {
				return
			}
		}
	}
}

// Within is Spans for a part of a run. A game logs a scene and its values together, but times are stored only to a Grain.
// So a value that reaches over an edge by no more than that belongs to the other side.
func (t *Track) Within(from, to time.Duration) iter.Seq[Span] {
	mayBeMisplaced := t.Name.IsValue() && to-from > 2*Grain
	return func(yield func(Span) bool) {
		for s := range t.Spans(from, to) {
			isSliver := s.To <= from+Grain || s.From >= to-Grain
			if mayBeMisplaced && isSliver {
				continue
			}
			if !yield(s) {
				return
			}
		}
	}
}

// At returns the value that held at a time, or nil.
func (t *Track) At(at time.Duration) (v *float64) {
	for s := range t.Spans(at, at) {
		v = &s.Value
	}
	return v
}

// Current is like At, but for a time shortly after the last reading it falls back to that reading.
func (t *Track) Current(at time.Duration) *float64 {
	const old = 7 * time.Second
	if at > t.readAt && at-t.readAt < old {
		return cmp.Or(t.At(at), t.At(t.readAt))
	}
	return t.At(at)
}

// Measured reports whether there has ever been a value.
func (t *Track) Measured() bool { return len(t.steps) > 1 || len(t.steps) == 1 && !t.steps[0].blank() }

// Reason says why the latest failed reading gave no value.
func (t *Track) Reason() string { return t.reason }

// Store holds a run's readings. The zero value is empty.
type Store struct{ tracks []Track }

// Defs are those of the series that a summary of the run has.
func (s *Store) Defs() Defs {
	all := Builtin()
	for _, t := range s.Values() {
		all = append(all, t.Def)
	}
	return all
}

// Add takes a reading, whose time counts from origin. It returns the earliest time whose values it changed.
func (s *Store) Add(r Reading, origin time.Duration) (changedFrom time.Duration) {
	at := max(r.At-origin, 0)
	changedFrom = at
	for _, p := range r.Points {
		// A rate that was read before the origin is of no part of the run.
		if t := s.open(p.Key); t != nil && (at > 0 || !t.Rate) {
			changedFrom = min(changedFrom, t.add(at, r.Over, p.Value))
		}
	}
	for _, a := range r.Absent {
		if t := s.open(Key{Name: a.Name}); t != nil {
			changedFrom = min(changedFrom, t.add(at, r.Over, math.NaN()))
			t.reason = a.Reason
		}
	}
	return changedFrom
}

func (s *Store) find(key Key) int {
	for i := range s.tracks {
		if t := &s.tracks[i]; t.Name == key.Name && t.Instance == key.Instance {
			return i
		}
	}
	return -1
}

func (s *Store) open(key Key) *Track {
	if i := s.find(key); i >= 0 {
		return &s.tracks[i]
	}
	def, known := Lookup(key.Name)
	oneValueTooMany := key.Name.IsValue() && len(s.Values()) == MostValues
	if !known || len(s.tracks) == maxTracks || oneValueTooMany {
		return nil
	}
	s.tracks = append(s.tracks, Track{Def: def, Instance: key.Instance})
	return &s.tracks[len(s.tracks)-1]
}

// Track returns a series as a whole. It is empty if there never was a reading.
func (s *Store) Track(name Name) *Track { return s.Instance(Key{Name: name}) }

// Instance is Track for a core or a cluster.
func (s *Store) Instance(key Key) *Track {
	if i := s.find(key); i >= 0 {
		return &s.tracks[i]
	}
	def, _ := Lookup(key.Name)
	return &Track{Def: def}
}

// Instances returns a series' cores or clusters, in the order of their first readings.
func (s *Store) Instances(name Name) (out []*Track) {
	for i := range s.tracks {
		if t := &s.tracks[i]; t.Name == name && t.Instance != "" {
			out = append(out, t)
		}
	}
	return out
}

// Clone returns an independent copy. The two share the values so far, which never change.
func (s *Store) Clone() Store {
	tracks := slices.Clone(s.tracks)
	for i := range tracks {
		tracks[i].steps = slices.Clip(tracks[i].steps)
	}
	return Store{tracks}
}

// Restarted returns a store whose clock starts at a time of this one's, with the values that held then.
func (s *Store) Restarted(at time.Duration) (out Store) {
	for _, t := range s.tracks {
		fresh := Track{Def: t.Def, Instance: t.Instance, reason: t.reason}
		if v := t.At(at); v != nil && !t.Rate {
			fresh.add(0, 0, *v)
		}
		out.tracks = append(out.tracks, fresh)
	}
	return out
}
