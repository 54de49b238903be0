package sample

import (
	"maps"
	"time"
)

// Watch is what a Session wants to be read in detail.
type Watch struct {
	Surfaces []string // those whose timestamps matter, the most important first
	Package  string   // of the followed layer, or else the one that was asked for
	Newest   string   // its newest surface
	UID      int      // its owner, or 0
	FPS      float64  // of late, or 0
	Silent   bool     // it has stopped drawing
	// Uncontested says that it draws, and that no other layer may soon be followed in its place.
	Uncontested bool
	// FrontWanted asks for an EventFront.
	FrontWanted bool
	// UnknownUIDs are those of surfaces that name no app. Sample.Owners can tell whose they are.
	UnknownUIDs []int
}

// Limits on a run or a file, far above real use.
const (
	// MaxLayers bounds the number of surfaces.
	MaxLayers = 10_000
	// MaxMarkers bounds the number of segments.
	MaxMarkers = 5_000
)

// Options are the user's choices that shape the figures.
type Options struct {
	Source    Source
	Label     string
	Filter    Filter
	TargetFPS float64       // 0: the layer's vote, else 60
	Warmup    time.Duration // the source sends an EventReset when it is over
	Duration  time.Duration // the time asked for after the warm-up; 0 if the user ends the run
	IdleOver  time.Duration // a longer interval is a rest, not a frame; 0 for none
	Setup     Setup
	// RestsMarked says that the source tells rests from frames itself, with Presents.Resting.
	RestsMarked bool
	// NoOverview spares the reader of many summaries the largest part of each.
	NoOverview bool
	Symbols    string // a folder of unstripped libraries, to name the call stacks of a trace
	// CrashMessages keeps the messages in a backtrace, which may hold anything. A recording does not keep this choice.
	CrashMessages bool
}

// Setup is what the one who started a run knows of it.
type Setup struct {
	Tags     map[string]string `json:"tags"`
	LaunchMs *float64          `json:"launch_ms"`
	Bench    *Turn             `json:"bench"`
	// Ring is nil unless the flight recorder was asked to trace the run, which costs the game something.
	Ring *Ring `json:"ring"`
}

// Ring is how the flight recorder was set.
type Ring struct {
	OverMs float64 `json:"over_ms"`
	Stacks bool    `json:"stacks"`
}

// Turn is a run's place in a benchmark.
type Turn struct {
	Number  int     `json:"run"` // from 1, for each variant
	Variant *string `json:"variant"`
	// Address is adb's name for a phone whose own serial another phone has too.
	Address *string `json:"address"`
}

// With returns the setup with more tags, which replace those of the same key.
func (s Setup) With(more map[string]string) Setup {
	tags := map[string]string{}
	maps.Copy(tags, s.Tags)
	maps.Copy(tags, more)
	s.Tags = tags
	return s
}
