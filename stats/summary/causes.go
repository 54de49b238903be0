package summary

import (
	"frametop/stats/frames"
	"frametop/stats/stack"
)

// Causes says where to look. A part that was not measured is nil, and NotMeasured says why.
type Causes struct {
	Blame                 *Blame              `json:"blame"`
	DroppedFrames         *int                `json:"dropped_frames"`
	LateAcquireFrames     *int                `json:"late_acquire_frames"`
	BadDesiredPresent     *int                `json:"bad_desired_present_frames"`
	GPUCompositionPercent *float64            `json:"gpu_composition_percent"` // of the whole display's frames
	PostToAcquire         *frames.Percentiles `json:"post_to_acquire"`         // bucket labels
	PostToPresent         *frames.Percentiles `json:"post_to_present"`
	JankTypes             []JankCount         `json:"jank_types"`
	JankStacks            []JankStack         `json:"jank_stacks"`
	JankNote              *string             `json:"jank_note"` // why those counts differ from the frame times'
	CallStacks            []stack.Cluster     `json:"call_stacks"`
	Samples               *SampleCounts       `json:"samples"`
	NotMeasured           NotMeasured         `json:"not_measured"`
}

// NotMeasured holds a reason for each part that is missing.
type NotMeasured struct {
	Blame      string `json:"blame,omitempty"`
	Pipeline   string `json:"pipeline,omitempty"`
	Stages     string `json:"stages,omitempty"`
	JankStacks string `json:"jank_stacks,omitempty"`
	CallStacks string `json:"call_stacks,omitempty"`
}

// Blame is Android's own verdict on the frames that it could follow. One frame can have several causes.
type Blame struct {
	TimelineFrames int     `json:"timeline_frames"`
	JankyFrames    int     `json:"janky_frames"`
	Causes         []Cause `json:"causes"` // most frames first
}

// Cause is a reason and the number of frames that it is given for.
type Cause struct {
	Cause  string `json:"cause"`
	Frames int    `json:"frames"`
}

// Display holds the four figures of the SQL query in Android's frame rate guide.
// They cover the whole display, idle time included.
type Display struct {
	TotalPresentedFrames int      `json:"total_presented_frames"`
	AverageFPS           *float64 `json:"average_fps"`
	Low10FPS             *float64 `json:"low_10_fps"`
	Low1FPS              *float64 `json:"low_1_fps"`
}

// JankCount is the number of a layer's frames with one verdict.
type JankCount struct {
	JankType    string `json:"jank_type"`
	PresentType string `json:"present_type"`
	Frames      int    `json:"frames"`
}

// SampleCounts are of the app's samples that have a stack.
type SampleCounts struct {
	All    int          `json:"all"`
	Janky  int          `json:"in_janky_frames"`
	Leaves []stack.Leaf `json:"leaves"` // in janky frames
}

// JankStack is a cluster of equal slice stacks that overlap janky frames.
type JankStack struct {
	Stack   []string `json:"stack"`    // outermost first
	Frames  int      `json:"frames"`   // janky frames that it overlaps
	TotalMs float64  `json:"total_ms"` // overlap with those frames, inner slices included
	SelfMs  float64  `json:"self_ms"`  // the same without inner slices
	WorstMs float64  `json:"worst_ms"` // the longest overlap of one slice with one frame
	Thread  *string  `json:"thread"`   // the one that it overlaps them on most
}
