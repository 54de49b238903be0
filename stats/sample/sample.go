// Package sample is what a source of frames delivers, and what the user asked of it.
package sample

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"frametop/stats/frames"
	"frametop/stats/render"
	"frametop/stats/series"
)

// Sample is what a source learned at one moment. Every part but At is optional.
// Times count from the start of the run. A Session keeps no reference to a Sample's slices.
type Sample struct {
	At       time.Duration
	Started  time.Time // wall clock at the start of the run
	Phone    *Phone
	App      *App
	Period   time.Duration // the refresh period, if it was just read
	Poll     *Poll
	Presents []Presents
	Series   []series.Reading
	Load     *Load
	Deaths   []Death
	Works    []Work
	Render   *render.Reading
	Picture  *Picture
	Owners   []Owner
	Traced   *Traced // a recording keeps only that of an excerpt
	Events   []Event // applied before the other parts
}

// Readings returns the parts of a sample that say nothing of frames: the readings, the scenes and the life of the game.
func (s Sample) Readings() Sample {
	out := Sample{At: s.At, Started: s.Started, App: s.App, Series: s.Series, Load: s.Load, Deaths: s.Deaths, Works: s.Works}
	for _, e := range s.Events {
		if slices.Contains(lifeEvents, e.Kind) {
			out.Events = append(out.Events, e)
		}
	}
	return out
}

// Picture is a capture of the screen, which kept the phone busy between two times, its transfer included.
// It shows the screen as of the first. JPEG is nil if it failed.
type Picture struct {
	From, To time.Duration
	JPEG     []byte
}

// Phone describes the device. An empty field is unknown.
type Phone struct {
	Manufacturer, Model, Android, Resolution string
	SDK                                      int
	Serial, SoC                              string
}

// App is the build of an app that is installed. What the phone did not say is nil.
type App struct {
	Package     string  `json:"-"`
	VersionName *string `json:"version_name"`
	VersionCode *int    `json:"version_code"`
}

// Version is the name with the code, as in 2.7.1 (412), or nil. a may be nil.
func (a *App) Version() *string {
	switch {
	case a == nil:
		return nil
	case a.VersionCode == nil:
		return a.VersionName
	case a.VersionName == nil:
		return new(strconv.Itoa(*a.VersionCode))
	}
	return new(fmt.Sprintf("%s (%d)", *a.VersionName, *a.VersionCode))
}

// The API levels of Android 12, 14 and 15.
const sdk12, sdk14, sdk15 = 31, 34, 35

// IgnoresPresentTimes reports whether timestats no longer counts frames with a bad desired present time.
func (p Phone) IgnoresPresentTimes() bool { return p.SDK >= sdk14 }

// StallsOnDrop reports whether timestats may stop counting after a dropped buffer, and so never count the drop.
// An update of Android 15 mends that, but has the same API level.
func (p Phone) StallsOnDrop() bool { return p.SDK >= sdk12 && p.SDK <= sdk15 }

// Owner says whose surfaces those with a uid are.
type Owner struct {
	UID     int
	Package string
}

// Poll is what timestats counted since the previous Poll.
type Poll struct {
	Layers  []Counts
	Display Counters
	Took    time.Duration // from the Sample's time until the phone's reply; 0 if unknown
}

// Counts is what timestats counted for one surface at one refresh rate.
type Counts struct {
	Surface       string
	Period        time.Duration // 0 if unknown
	Display       time.Duration // the display's own, where the app may render only at every so many refreshes
	Intervals     frames.Histogram
	PostToAcquire frames.Histogram
	PostToPresent frames.Histogram
	Counters      Counters
	Vote          float64 // the frame rate that the app asked for, or 0
	GameMode      string
	UID           int     // of the surface's app; 0 before Android 12
	PhoneFPS      float64 // a saved dump's averageFPS, or 0
}

// Presents is an unbroken run of one surface's exact frame times, at one refresh rate.
type Presents struct {
	Surface   string
	Period    time.Duration // 0 if unknown
	Start     time.Duration // the presentation that opens the first interval
	Intervals []time.Duration
	Offset    time.Duration // the phone's monotonic clock minus the run's; a recording does not keep it
	Handoffs  []Handoff
	AfterGap  bool // frames were missed between the surface's previous Presents and this one
	Resting   bool // the intervals are rests, whatever their length
}

// EventKind says what an Event is. The values are part of the recording format.
type EventKind string

// The kinds of Event.
const (
	EventGap        EventKind = "gap"         // nothing could be read since Since; Text is the cause
	EventWarning    EventKind = "warning"     // Text belongs in the summary
	EventMarker     EventKind = "marker"      // a new segment starts
	EventName       EventKind = "name"        // Text names the latest marker
	EventNote       EventKind = "note"        // the user wrote Text about the moment Since
	EventReset      EventKind = "reset"       // the figures start again
	EventFollow     EventKind = "follow"      // the user chose surface Text; empty returns to the automatic choice
	EventFront      EventKind = "front"       // activity Text had the focus at Since; empty if that could not be read
	EventBeside     EventKind = "beside"      // activity Text was in front too, beside that of the sample's EventFront
	EventChosen     EventKind = "chosen"      // the automatic choice has been surface Text since Since, on the run's clock
	EventHandover   EventKind = "handover"    // before the EventChosen, it was surface Text
	EventTarget     EventKind = "target"      // FPS takes the place of Options.TargetFPS, for the whole run
	EventScene      EventKind = "scene"       // a segment named Text began at Since, when the phone logged that
	EventSceneOlder EventKind = "scene-older" // the latest scene may have begun before the part of the log that was read
	EventFailure    EventKind = "failure"     // Text says what went wrong around the run, such as the command that plays the game
	EventFinished   EventKind = "finished"    // the game has played to its end, so the time after its last frame is not missing
	EventWatching   EventKind = "watching"    // a crash would be seen
	EventUnfinished EventKind = "unfinished"  // the samples stop before the run did
	EventUnwatched  EventKind = "unwatched"   // a crash near the end of the run may have gone unseen; Text says why
	EventSilent     EventKind = "silent"      // the game drew nothing in the moments after the last poll
)

// lifeEvents are the kinds that tell of the game's life.
var lifeEvents = []EventKind{EventScene, EventSceneOlder, EventWatching, EventUnwatched, EventSilent}

// Event is something that the user did or that went wrong.
type Event struct {
	Kind  EventKind
	Text  string
	Since time.Duration
	// Before is how long before the start of the run a scene began. Since is then 0, since an earlier release takes no less.
	Before time.Duration
	FPS    float64
}

// Warning makes an EventWarning.
func Warning(text string) Event { return Event{Kind: EventWarning, Text: text} }
