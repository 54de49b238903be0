package explain

import (
	"slices"
	"sort"
	"time"

	"frametop/stats/sample"
	"frametop/stats/threads"
	"frametop/stats/units"
)

// This file follows the roles of the game's threads through a run. Package threads has the rule.
// The probe runs the same rule on rougher frame rates to pick the threads that it samples, so those may differ for a moment.

// roleHistory is what was known of the threads at each time. It has an entry for each change, and only ever grows at its end.
type roleHistory []rolesSince

type rolesSince struct {
	since time.Duration
	roles threads.Roles
}

func (h roleHistory) at(at time.Duration) threads.Roles {
	later := sort.Search(len(h), func(i int) bool { return h[i].since > at })
	if len(h) == 0 {
		return threads.Roles{}
	}
	return h[max(later-1, 0)].roles
}

// roleFinder builds a roleHistory, window by window.
type roleFinder struct {
	finder  threads.Finder
	history roleHistory
}

func (f roleFinder) clone() roleFinder {
	f.history = slices.Clip(f.history)
	return f
}

// observe also gives the window its roles.
func (f *roleFinder) observe(w *window) {
	if w.load == nil {
		return
	}
	f.finder.Observe(w.interval())
	w.roles = f.finder.Roles()
	if n := len(f.history); n == 0 || !f.history[n-1].roles.Equal(w.roles) {
		f.history = append(f.history, rolesSince{since: w.From, roles: w.roles})
	}
}

// rate is the window's interval without its threads.
func (w *window) rate() threads.Interval {
	// A frame counts where it ends, so a window that has the end of a freeze, or its start, has no rate of its own.
	const leastCovered, mostCovered = 0.75, 1.33
	covered := w.frames.Ms / units.Millis(w.Length())
	if covered < leastCovered || covered > mostCovered {
		return threads.Interval{}
	}
	return threads.Interval{FPS: w.frames.fps(), Hz: units.Hertz(w.frames.Period)}
}

func (w *window) interval() threads.Interval {
	interval := w.rate()
	interval.Threads = make([]threads.Use, len(w.load.threads))
	for i, u := range w.load.threads {
		load := sample.ThreadLoad{TID: u.tid, CPU: units.FromMillis(float64(u.ranMs)), Clock: u.clock, Limit: u.limit, Wakings: int(u.wakings)}
		interval.Threads[i] = load.Use(u.hint, units.FromMillis(float64(w.load.elapsedMs)))
	}
	return interval
}

func (t *thread) standing(roles threads.Roles) threads.Standing { return roles.Standing(t.tid, t.hint) }
