package trace

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"frametop/stats/summary"
	"frametop/stats/words"
)

// JankMask has a bit for each reason that FrameTimeline gives for a late frame.
type JankMask uint32

const (
	jankNone JankMask = 1
	// jankStuffing says that the frame queued behind another. It comes late, but as evenly as any.
	jankStuffing JankMask = 128
	// jankOfApp has the reasons that may lie with the app: a missed deadline, unknown jank and resynced jitter.
	jankOfApp JankMask = 64 | 256 | 4096
)

// jankNames have the order and the words of Perfetto's trace processor.
var jankNames = []struct {
	bit  JankMask
	name string
}{
	{2, "SurfaceFlinger Scheduling"}, {4, "Prediction Error"}, {8, "Display HAL"},
	{16, "SurfaceFlinger CPU Deadline Missed"}, {32, "SurfaceFlinger GPU Deadline Missed"},
	{64, "App Deadline Missed"}, {4096, "App Resynced Jitter"}, {128, "Buffer Stuffing"}, {256, "Unknown Jank"},
	{512, "SurfaceFlinger Stuffing"}, {1024, "Dropped Frame"}, {2048, "Non Animating"}, {8192, "Display not ON"},
	{16384, "ModeChange in progress"}, {32768, "PowerModeChange in progress"},
}

func (m JankMask) janky() bool     { return m&^jankStuffing > jankNone }
func (m JankMask) blamesApp() bool { return m&jankOfApp != 0 }

func (m JankMask) String() string {
	if m == jankNone {
		return "None"
	}
	var names []string
	for _, j := range jankNames {
		if m&j.bit != 0 {
			names = append(names, j.name)
		}
	}
	return cmp.Or(strings.Join(names, ", "), "Unspecified")
}

// PresentType is how a frame reached the display, by FrameTimeline's numbers.
type PresentType uint8

const presentDropped PresentType = 4

func (p PresentType) String() string {
	names := []string{"Unspecified Present", "On-time Present", "Late Present", "Early Present", "Dropped Frame", "Unknown Present"}
	return names[min(int(p), len(names)-1)]
}

// countJankTypes counts the frames by what Android says of them, commonest first.
func countJankTypes(frames []Frame) []summary.JankCount {
	type kind struct {
		jank    JankMask
		present PresentType
	}
	byKind := map[kind]int{}
	for _, f := range frames {
		byKind[kind{jank: f.Jank, present: f.Present}]++
	}
	var counts []summary.JankCount
	for k, n := range byKind {
		counts = append(counts, summary.JankCount{JankType: k.jank.String(), PresentType: k.present.String(), Frames: n})
	}
	slices.SortFunc(counts, func(a, b summary.JankCount) int {
		return cmp.Or(cmp.Compare(b.Frames, a.Frames), cmp.Compare(a.JankType, b.JankType), cmp.Compare(a.PresentType, b.PresentType))
	})
	return counts
}

// jankNote says why Android's count of janky frames is not that of the frame times. It is nil if they agree.
func (l *followed) jankNote(sum *summary.Summary) *string {
	var byAndroid, stuffed, byTimes int
	for _, f := range l.frames {
		if f.Jank.janky() {
			byAndroid++
		} else if f.Jank&jankStuffing != 0 {
			stuffed++
		}
	}
	if sum.Exact != nil {
		byTimes = sum.Exact.JankyFrames
	}
	if byAndroid == byTimes && stuffed == 0 {
		return nil
	}
	note := fmt.Sprintf("Android calls %s janky.", words.Plural(byAndroid, "frame"))
	if stuffed > 0 {
		note += fmt.Sprintf(" Buffer stuffing alone, as in %d more, adds lag but is no jank.", stuffed)
	}
	switch {
	case byAndroid == byTimes:
	case l.ownFrames:
		note += fmt.Sprintf(" The frame times count %d, since they go by the time between frames: "+
			"frames that are all late alike come evenly, and one that was dropped makes the next look late.", byTimes)
	default:
		note += fmt.Sprintf(" The frame times count %d: "+
			"Android judges only the display's own work here, and cannot tell that a game's frame came late.", byTimes)
	}
	return &note
}
