package dumpsys

import (
	"bytes"
	"cmp"
	"regexp"
	"strconv"
	"time"

	"frametop/stats/render"
)

const (
	profileFence   = "---PROFILEDATA---"
	processHeading = "** Graphics info for pid"
	renderedKey    = "Total frames rendered:"
	columnsStart   = "Flags,"
)

var processName = regexp.MustCompile(`(\d*) *\[(.*)\]`)

// Gfxinfo is the output of `dumpsys gfxinfo PKG [framestats]`.
type Gfxinfo struct {
	Uptime    time.Duration // the phone's monotonic clock, or 0
	Processes []*Process
}

// Process is one process's part of a dump.
type Process struct {
	Package string
	Totals  *render.Totals
	// Frames holds the finished, unflagged rows of all windows. At is on the phone's monotonic clock.
	Frames []render.Frame
	// PeriodAssumed is set if rows did not state their refresh period.
	PeriodAssumed bool

	PID, Line int
	Uptime    time.Duration // at its dump, or 0
	// Profiled holds the rows of the profile table, which say nothing of when they were drawn.
	Profiled []render.Frame
	// Failure is what the phone printed in place of the process's figures.
	Failure string
	// SurfaceView is set if the dump shows that the process draws into one.
	SurfaceView bool
}

// ParseGfxinfo takes period for the deadline of rows from before Android 12, which have none.
func ParseGfxinfo(text []byte, period time.Duration) (*Gfxinfo, error) {
	g := &Gfxinfo{}
	var (
		p        = &Process{}
		cols     columns
		profile  []render.Stage
		inWindow bool  // a window repeats the totals for itself
		damaged  error // reported only if another line follows: a last line may just be cut off
	)
	for n, line := range lines(text) {
		if damaged != nil {
			return nil, damaged
		}
		if !isDigit(line[0]) {
			profile = nil
		}
		p.SurfaceView = p.SurfaceView || bytes.Contains(line, []byte("SurfaceView"))
		switch {
		case hasPrefix(line, processHeading):
			g.add(p)
			p = &Process{Line: n, Uptime: g.Uptime}
			cols = nil
			inWindow = false
			if m := processName.FindSubmatch(line); m != nil {
				p.PID, _, _ = leadingCount(m[1])
				p.Package = string(m[2])
			}
		case hasPrefix(line, "Failure while dumping"), hasPrefix(line, "Got a RemoteException"), hasPrefix(line, "*** SERVICE"):
			p.Failure = string(line)
		case profileHeader(line) != nil:
			profile = profileHeader(line)
		case profile != nil:
			var f render.Frame
			f, damaged = profileFrame(n, line, profile, period)
			if damaged == nil {
				p.Profiled = append(p.Profiled, f)
			}
		case hasPrefix(line, "Uptime:"):
			ms, _ := strconv.ParseUint(string(firstField(line[len("Uptime:"):])), 10, 40)
			g.Uptime = time.Duration(ms) * time.Millisecond
		case hasPrefix(line, profileFence):
			cols = nil
		case hasPrefix(line, columnsStart):
			cols = readColumns(line)
			if !cols.has("IntendedVsync") || !cols.has("FrameCompleted") {
				return nil, errorAt(n, "the framestats header lacks IntendedVsync or FrameCompleted")
			}
			p.PeriodAssumed = p.PeriodAssumed || !cols.has("FrameDeadline")
		case cols != nil && isDigit(line[0]):
			var r row
			r, damaged = cols.read(n, line)
			if damaged == nil {
				if f, ok := r.frame(period); ok {
					p.Frames = append(p.Frames, f)
				}
			}
		case hasPrefix(line, "Profile data in ms"):
			inWindow = p.Totals != nil
		case !inWindow:
			p.readTotal(line)
		}
	}
	g.add(p)
	return g, nil
}

func (g *Gfxinfo) add(p *Process) {
	hasFigures := p.Totals != nil || len(p.Frames) > 0 || len(p.Profiled) > 0
	if p.Package != "" || hasFigures || p.Failure != "" {
		g.Processes = append(g.Processes, p)
	}
}

func firstField(b []byte) []byte {
	for field := range bytes.FieldsSeq(b) {
		return field
	}
	return nil
}

func (p *Process) readTotal(line []byte) {
	key, value, _ := bytes.Cut(line, []byte(":"))
	n, _, ok := leadingCount(bytes.TrimSpace(value))
	if !ok {
		return
	}
	if hasPrefix(line, renderedKey) {
		p.Totals = cmp.Or(p.Totals, &render.Totals{Rendered: n})
	}
	t := p.Totals
	if t == nil || t.Rendered == 0 { // with no frames, Android prints 4950 ms for each percentile
		return
	}
	first := func(into **float64) { *into = cmp.Or(*into, new(float64(n))) }
	switch string(key) {
	case "Janky frames":
		t.Janky = cmp.Or(t.Janky, &n)
	case "50th percentile":
		first(&t.P50Ms)
	case "90th percentile":
		first(&t.P90Ms)
	case "95th percentile":
		first(&t.P95Ms)
	case "99th percentile":
		first(&t.P99Ms)
	}
}
