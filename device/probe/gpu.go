package probe

import (
	"bytes"
	"context"
	"math"
	"regexp"
	"strconv"
	"time"

	"frametop/stats/series"
)

// gpuCounters are the files in which makers let the shell read the GPU's load. A clock is never taken for load.
var gpuCounters = []struct {
	path  string
	parse func([]byte) (percent float64, ok bool)
}{
	{"/sys/kernel/gpu/gpu_busy", parsePercent},        // Samsung
	{"/sys/class/kgsl/kgsl-3d0/gpubusy", parseAdreno}, // Qualcomm
	{"/sys/class/kgsl/kgsl-3d0/gpu_busy_percentage", parsePercent},
}

func parsePercent(text []byte) (float64, bool) {
	n, ok := firstNumber(text)
	return float64(n), ok
}

// parseAdreno reads the busy and the total time of the last window. They do not accumulate, and are both 0 while the GPU sleeps.
func parseAdreno(text []byte) (float64, bool) {
	times := parseNumbers(text)
	if len(times) != 2 {
		return 0, false
	}
	return 100 * float64(times[0]) / float64(times[1]), true
}

// gpuClocks are the files with the GPU's clock and its limit. The first pair is Samsung's, and the second Qualcomm's.
var gpuClocks = [][]string{
	{"/sys/kernel/gpu/gpu_clock", "/sys/kernel/gpu/gpu_max_clock"},
	{"/sys/class/kgsl/kgsl-3d0/gpuclk", "/sys/class/kgsl/kgsl-3d0/max_gpuclk"},
}

// gpu reads the first of the counters that the phone has, and the clock beside it.
type gpu struct {
	topLimit int64
	searched bool
	counter  int // in gpuCounters, or -1
	reason   string
}

func (g *gpu) find(ctx context.Context, sh Shell) error {
	if g.searched {
		return nil
	}
	g.counter, g.reason = -1, "this phone has no GPU counter that can be read"
	for i, counter := range gpuCounters {
		out, err := readFile(ctx, sh, counter.path)
		if err != nil {
			return err
		}
		if _, ok := counter.parse(out); ok && bytes.HasSuffix(out, []byte("\n")) {
			g.counter = i
			break
		}
		if bytes.Contains(out, []byte("denied")) {
			g.reason = "the phone denies access to " + counter.path
		}
	}
	g.searched = true
	return nil
}

func (g *gpu) paths() []string {
	if g.counter < 0 {
		return nil
	}
	return append([]string{gpuCounters[g.counter].path}, g.clockFiles()...)
}

func (g *gpu) clockFiles() []string { return gpuClocks[min(g.counter, len(gpuClocks)-1)] }

// readClock needs no unit, which differs between makers.
func (g *gpu) readClock(c *contents, r *series.Reading) {
	files := g.clockFiles()
	clock, _ := firstNumber(c.byPath[files[0]])
	limit, _ := firstNumber(c.byPath[files[1]])
	if limit == 0 {
		r.Lack(c.why(files[1]), series.GPUClock, series.GPULimit)
		return
	}
	g.topLimit = max(g.topLimit, limit)
	r.Add(series.GPULimit, 100*float64(limit)/float64(g.topLimit))
	if clock == 0 {
		r.Lack(c.why(files[0]), series.GPUClock)
		return
	}
	r.Add(series.GPUClock, min(100, 100*float64(clock)/float64(limit)))
}

func (g *gpu) read(c *contents, r *series.Reading) {
	if g.counter < 0 {
		r.Lack(g.reason, series.GPUClock, series.GPULimit)
		return // gpuWork has the last word on the load
	}
	g.readClock(c, r)
	counter := gpuCounters[g.counter]
	switch percent, ok := counter.parse(c.byPath[counter.path]); {
	case !ok:
		r.Lack(c.why(counter.path), series.GPU)
	case math.IsNaN(percent):
		r.Lack("the GPU's counter stands still", series.GPU)
	default:
		r.Add(series.GPU, percent)
	}
}

// gpuWork stands in for a counter from Android 13, where the driver reports each app's time.
// That comes in lumps and late, so it is averaged over 5 s.
type gpuWork struct {
	gpu         *gpu
	game        *processes
	unavailable bool
	uid, active int64 // active is in ns
	at          time.Duration
	still       int // readings in a row without a rise
}

func (w *gpuWork) Every() time.Duration {
	switch {
	case w.unavailable || w.gpu.searched && w.gpu.counter >= 0:
		return 1000 * time.Hour
	case w.uid == 0:
		return time.Second
	case w.still >= 3:
		return time.Minute
	}
	return 5 * time.Second
}

var gpuWorkRow = regexp.MustCompile(`(?m)^(?:\[errors:\d+\])?\s*\d+ (\d+) (\d+) \d+\s*$`)

// parseGPUWork returns the time for which the GPUs have worked for a uid.
func parseGPUWork(text []byte, uid int64) (ns int64, available bool) {
	for _, m := range gpuWorkRow.FindAllSubmatch(text, -1) {
		if owner, _ := number(m[1]); owner == uid {
			active, _ := strconv.ParseInt(string(m[2]), 10, 60)
			ns += active
		}
	}
	return ns, bytes.Contains(text, []byte("total_active_duration_ns"))
}

func (w *gpuWork) Read(ctx context.Context, sh Shell, _ Game) (r Result, err error) {
	r.At = sh.Now()
	if !w.gpu.searched || w.gpu.counter >= 0 || w.game.uid == 0 && w.at > 0 {
		return r, nil
	}
	out, err := askService(ctx, sh, "gpu", "--gpuwork")
	if err != nil {
		return r, err
	}
	r.At = max(sh.Now(), time.Microsecond)
	active, available := parseGPUWork(out, w.game.uid)
	switch rise := active - w.active; {
	case !available:
		w.unavailable = true
		r.Lack(w.gpu.reason, series.GPU)
	case w.uid != w.game.uid || w.uid == 0 || rise < 0 || w.still >= 3 && rise > 0: // statsd clears the counters
		w.still = 0
		r.Lack("the GPU's time for the game takes 5 s to read", series.GPU)
	case rise == 0:
		w.still++
		r.Lack("the driver reports no GPU time for the game", series.GPU)
	default:
		const lump = time.Second
		w.still, r.Over = 0, r.At-w.at
		percent := 100 * float64(rise) / float64(r.Over)
		if time.Duration(rise) <= r.Over+lump {
			percent = min(percent, 100)
		}
		r.Add(series.GPU, percent)
	}
	w.uid, w.active, w.at = w.game.uid, active, r.At
	return r, nil
}
