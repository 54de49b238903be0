package dumpsys

import (
	"bytes"
	"strconv"
	"time"

	"frametop/stats/render"
)

// columns gives the place of each framestats column. There are 14 to 26, by Android version.
type columns map[string]int

func cells(line []byte) [][]byte { return bytes.Split(bytes.TrimRight(line, ","), []byte(",")) }

func readColumns(header []byte) columns {
	cols := columns{}
	for i, name := range cells(header) {
		cols[string(bytes.TrimSpace(name))] = i
	}
	return cols
}

func (c columns) has(name string) bool {
	_, ok := c[name]
	return ok
}

type row struct {
	columns
	values []time.Duration
}

func (c columns) read(n int, line []byte) (row, error) {
	r := row{columns: c}
	for _, cell := range cells(line) {
		v, err := strconv.ParseInt(string(bytes.TrimSpace(cell)), 10, 64)
		if err != nil {
			return r, errorAt(n, "%s in a framestats row is not a whole number", clip(cell))
		}
		r.values = append(r.values, time.Duration(v))
	}
	if len(r.values) < len(c) {
		return r, errorAt(n, "the framestats row has %d of its %d columns", len(r.values), len(c))
	}
	return r, nil
}

// get returns the first of the named columns that exists, or 0.
func (r row) get(names ...string) time.Duration {
	for _, name := range names {
		if i, ok := r.columns[name]; ok && i < len(r.values) {
			return r.values[i]
		}
	}
	return 0
}

// between is render.Unmeasured unless both columns hold times, in order. Unset ones hold 0, -1 or leftovers.
func (r row) between(from string, to ...string) time.Duration {
	a, b := r.get(from), r.get(to...)
	if a <= 0 || b < a || b > maxUptime || b-a > time.Hour {
		return render.Unmeasured
	}
	return (b - a).Round(time.Microsecond)
}

// frame is false for a flagged row (a first draw, a skipped frame) and for one still in flight.
func (r row) frame(period time.Duration) (render.Frame, bool) {
	// Several versions print these two under each other's heading. The period is the small one.
	for _, name := range []string{"FrameInterval", "FrameStartTime"} {
		if v := r.get(name); plausiblePeriod(v) {
			period = v
		}
	}
	gpuFrom := "CommandSubmissionCompleted"
	if !r.has(gpuFrom) { // Android 12
		gpuFrom = "SwapBuffers"
	}
	f := render.Frame{
		At:       r.get("IntendedVsync"),
		Total:    r.between("IntendedVsync", "FrameCompleted"),
		Deadline: r.between("IntendedVsync", "FrameDeadline"),
		Period:   period.Round(time.Microsecond),
		Touch:    r.get("InputEventId", "NewestInputEvent") != 0,
		Stages: [...]time.Duration{
			render.Delay:     r.between("IntendedVsync", "HandleInputStart"),
			render.Input:     r.between("HandleInputStart", "AnimationStart"),
			render.Animation: r.between("AnimationStart", "PerformTraversalsStart"),
			render.Layout:    r.between("PerformTraversalsStart", "DrawStart"),
			render.Draw:      r.between("DrawStart", "SyncQueued"),
			render.Sync:      r.between("SyncStart", "IssueDrawCommandsStart"),
			render.Issue:     r.between("IssueDrawCommandsStart", "SwapBuffers"),
			render.Swap:      r.between("SwapBuffers", "SwapBuffersCompleted", "FrameCompleted"),
			render.GPU:       r.between(gpuFrom, "GpuCompleted"),
		},
	}
	if f.Deadline <= 0 {
		f.Deadline = f.Period
	}
	return f, r.get("Flags") == 0 && f.Total > 0
}

// profileStages maps the columns of the table that "Profile HWUI rendering" adds to a dump.
// Its Draw covers all that the UI thread does from the start of drawing.
var profileStages = map[string]render.Stage{
	"Draw": render.Draw, "Prepare": render.Sync, "Process": render.Issue, "Execute": render.Swap,
}

// profileHeader returns the stage of each column, or nil for any other line.
func profileHeader(line []byte) (out []render.Stage) {
	if !hasPrefix(line, "Draw") {
		return nil
	}
	for name := range bytes.FieldsSeq(line) {
		stage, known := profileStages[string(name)]
		if !known {
			return nil
		}
		out = append(out, stage)
	}
	return out
}

// profileFrame reads a row of milliseconds. It has no time of its own.
func profileFrame(n int, line []byte, stages []render.Stage, period time.Duration) (render.Frame, error) {
	period = period.Round(time.Microsecond)
	f := render.Frame{Deadline: period, Period: period}
	for i := range f.Stages {
		f.Stages[i] = render.Unmeasured
	}
	cells := bytes.Fields(line)
	if len(cells) != len(stages) {
		return f, errorAt(n, "the profile row has %d of its %d columns", len(cells), len(stages))
	}
	for i, cell := range cells {
		d, err := time.ParseDuration(string(cell) + "ms")
		if err != nil || d < 0 || d > time.Hour {
			return f, errorAt(n, "%s in a profile row is not a time", clip(cell))
		}
		f.Stages[stages[i]] = d
		f.Total += d
	}
	return f, nil
}
