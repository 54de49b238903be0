package trace

import (
	"cmp"
	"slices"
	"strings"

	"frametop/stats/summary"
)

// JankMask is FrameTimeline's verdict on a frame.
type JankMask uint32

const (
	jankNone JankMask = 1
	// jankStuffing says that the frame queued behind another. It comes late, but as evenly as any.
	jankStuffing JankMask = 128
	jankOfApp    JankMask = 64 | 256 | 4096
)

// In the order, and with the words, of Perfetto's trace processor.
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

func countJankTypes(frames []Frame) (out []summary.JankCount) {
	type verdict struct {
		jank    JankMask
		present PresentType
	}
	counts := map[verdict]int{}
	for _, f := range frames {
		counts[verdict{f.Jank, f.Present}]++
	}
	for v, n := range counts {
		out = append(out, summary.JankCount{JankType: v.jank.String(), PresentType: v.present.String(), Frames: n})
	}
	slices.SortFunc(out, func(a, b summary.JankCount) int {
		return cmp.Or(cmp.Compare(b.Frames, a.Frames), cmp.Compare(a.JankType, b.JankType), cmp.Compare(a.PresentType, b.PresentType))
	})
	return out
}
