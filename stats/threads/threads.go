// Package threads finds out which of a game's threads make its frames, by what they do. Live runs, recordings and traces all use it.
//
// A thread that frames wait for wakes for each frame, and its load moves when the frame rate does.
// A thread that they do not wait for, such as an audio mixer, is as busy at one rate as at another.
// Until the rate changes, there is little else to go by but the threads' names.
//
// A governor is the part of the kernel that lowers a core's clock while it has time to spare. It keeps a thread's share high whatever its work.
package threads

import (
	"math"
	"slices"

	"frametop/stats/engine"
)

// Interval is what the threads did in some time, which is usually a second.
type Interval struct {
	FPS     float64 // 0 if no frame came, or if that is not known
	Hz      float64 // of the display, or 0
	Threads []Use
}

// Use is one thread's part of an Interval.
type Use struct {
	TID   int32
	Hint  engine.Hint // what its name suggests
	Share float64     // of a core
	// Speed is its core's clock as a share of the top clock, and Limit is the most that the clock may be. Each is 1 if unknown.
	Speed, Limit float64
	WakingsPerS  float64 // 0 if unknown
}

// Shares of a core.
const (
	// WholeCore is the share at which the scheduler has little more to give.
	WholeCore = 0.85
	// NeverSleeps is the share of a thread that may be spinning, which is waiting in a loop.
	NeverSleeps = 0.97
	// hardlyRuns is too little to be making frames.
	hardlyRuns = 0.01
)

// work is what the thread got done, as a share of what its core can do at its top clock.
func (u Use) work() float64 { return u.Share * u.Speed }

func (i Interval) find(tid int32) (Use, bool) {
	at := slices.IndexFunc(i.Threads, func(u Use) bool { return u.TID == tid })
	if at < 0 {
		return Use{}, false
	}
	return i.Threads[at], true
}

// mayWakeEachFrame is false for a thread that works in batches of several frames. A thread that never sleeps has no need to wake.
func (i Interval) mayWakeEachFrame(u Use) bool {
	const fewestWakings = 0.5 // for each frame: the rate may be of a slightly different time
	return u.WakingsPerS == 0 || u.Share >= WholeCore || u.WakingsPerS >= fewestWakings*i.FPS
}

// IsPaced reports whether each frame takes the same whole number of refreshes. The threads that make such frames sleep until the next.
func (i Interval) IsPaced() bool {
	const tolerance = 0.01
	refreshes := i.Hz / i.FPS
	return refreshes > 0 && math.Abs(refreshes-math.Round(refreshes)) <= tolerance*refreshes
}

// MaySetRate reports whether a thread's time for a frame accounts for the rate: it would not fit into a frame one refresh shorter.
func (i Interval) MaySetRate(u Use) bool {
	if !i.IsPaced() {
		return u.Share >= WholeCore
	}
	return !i.drawsAtEveryRefresh() && u.Share > 1-i.FPS/i.Hz
}

func (i Interval) drawsAtEveryRefresh() bool { return math.Round(i.Hz/i.FPS) == 1 }

// count is the number of threads that take at least a share of a core.
func (i Interval) count(share float64) (n int) {
	for _, u := range i.Threads {
		if u.Share >= share {
			n++
		}
	}
	return n
}

// Standing says whether frames wait for a thread.
type Standing int

// The standings.
const (
	Unclear   Standing = iota
	InFrames           // it works on each frame
	Bystander          // it is as busy whatever the frames do
)

// Roles is what is known of a game's threads at one time. The zero value knows only what their names suggest.
type Roles struct {
	// Main and Render are the ids of the two threads that most likely make the frames, or 0. Their standing may still be Unclear.
	Main, Render int32
	evidence     evidence
}

// Equal reports whether the two would give the same answers.
func (r Roles) Equal(other Roles) bool {
	return r.Main == other.Main && r.Render == other.Render && slices.Equal(r.evidence, other.evidence)
}

// Standing goes by what a thread was seen to do. Its name counts where that says little.
func (r Roles) Standing(tid int32, hint engine.Hint) Standing {
	points := r.evidence.of(tid).points
	switch {
	case points > 0:
		return standingIfSeenInFrames(points, hint)
	case points < 0:
		return standingIfSeenUnmoved(points, hint)
	case hint.MakesFrames:
		return InFrames
	}
	return Unclear
}

func standingIfSeenInFrames(points int, hint engine.Hint) Standing {
	// A loader is busiest just when the game is slow, so it has to show it more than once.
	if seenOnlyOnce := points <= follows; seenOnlyOnce && hint.Background {
		return Unclear
	}
	return InFrames
}

func standingIfSeenUnmoved(points int, hint engine.Hint) Standing {
	if hint.MakesGameFrames() { // an engine's own thread may spin while it waits
		return Unclear
	}
	if clearlyUnmoved := points <= unmoved; clearlyUnmoved || hint.Background {
		return Bystander
	}
	return Unclear
}

// SeenInFrames reports whether a thread's own load, and not only its name, shows that it works on each frame.
func (r Roles) SeenInFrames(tid int32) bool { return r.evidence.of(tid).points > 0 }

// SeenUnmoved reports whether a thread was as busy at another rate, or seems to spin.
func (r Roles) SeenUnmoved(tid int32) bool { return r.evidence.of(tid).points < 0 }

// InGrownPool reports whether a thread is one of several whose work grew when the game slowed down.
// A job may move among them from frame to frame, and then none of them seems busy.
func (r Roles) InGrownPool(tid int32) bool { return r.evidence.of(tid).inPool }

// MakesFrames reports whether frames are taken to wait for a thread: it is InFrames, or it is one of the likeliest two
// and nothing speaks against it.
func (r Roles) MakesFrames(tid int32, hint engine.Hint) bool {
	isPresumed := (tid == r.Main || tid == r.Render) && !r.SeenUnmoved(tid)
	return isPresumed || r.Standing(tid, hint) == InFrames
}
