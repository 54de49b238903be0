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
var gpuCounters = []gpuCounter{
	{path: "/sys/kernel/gpu/gpu_busy", parse: parsePercent, clock: samsungClock},
	{path: "/sys/class/kgsl/kgsl-3d0/gpubusy", parse: parseAdreno, clock: qualcommClock},
	{path: "/sys/class/kgsl/kgsl-3d0/gpu_busy_percentage", parse: parsePercent, clock: qualcommClock},
}

type gpuCounter struct {
	path  string
	parse func([]byte) (percent float64, ok bool)
	clock gpuClockFiles
}

type gpuClockFiles struct{ current, limit string }

var (
	samsungClock  = gpuClockFiles{current: "/sys/kernel/gpu/gpu_clock", limit: "/sys/kernel/gpu/gpu_max_clock"}
	qualcommClock = gpuClockFiles{current: "/sys/class/kgsl/kgsl-3d0/gpuclk", limit: "/sys/class/kgsl/kgsl-3d0/max_gpuclk"}
)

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

// gpu reads the first of the counters that the phone has, and the clock beside it.
type gpu struct {
	topLimit int64
	searched bool
	counter  *gpuCounter // nil if the phone has none
	reason   string      // why it has none
}

func (g *gpu) find(ctx context.Context, sh Shell) error {
	if g.searched {
		return nil
	}
	g.reason = "this phone has no GPU counter that can be read"
	for i, counter := range gpuCounters {
		out, err := readFile(ctx, sh, counter.path)
		if err != nil {
			return err
		}
		if _, ok := counter.parse(out); ok && bytes.HasSuffix(out, []byte("\n")) {
			g.counter = &gpuCounters[i]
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
	if g.counter == nil {
		return nil
	}
	return []string{g.counter.path, g.counter.clock.current, g.counter.clock.limit}
}

// readClock needs no unit, which differs between makers.
func (g *gpu) readClock(c *contents, r *series.Reading) {
	files := g.counter.clock
	clock, _ := firstNumber(c.byPath[files.current])
	limit, _ := firstNumber(c.byPath[files.limit])
	if limit == 0 {
		r.Lack(c.why(files.limit), series.GPUClock, series.GPULimit)
		return
	}
	g.topLimit = max(g.topLimit, limit)
	r.Add(series.GPULimit, 100*float64(limit)/float64(g.topLimit))
	if clock == 0 {
		r.Lack(c.why(files.current), series.GPUClock)
		return
	}
	r.Add(series.GPUClock, min(100, 100*float64(clock)/float64(limit)))
}

func (g *gpu) read(c *contents, r *series.Reading) {
	if g.counter == nil {
		r.Lack(g.reason, series.GPUClock, series.GPULimit)
		return // gpuWork gives the load, or says why there is none.
	}
	g.readClock(c, r)
	percent, ok := g.counter.parse(c.byPath[g.counter.path])
	switch {
	case !ok:
		r.Lack(c.why(g.counter.path), series.GPU)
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
	memory      *gpuMemory
	unavailable bool

	// These are of the last reading.
	uid    int64
	active time.Duration
	at     time.Duration
	still  int // readings in a row without a rise
}

func (w *gpuWork) Every() time.Duration {
	switch {
	case w.unavailable || w.gpu.counter != nil:
		return notAgain
	case w.uid == 0:
		return time.Second
	case w.still >= maxFailures:
		return time.Minute
	}
	return 5 * time.Second
}

var gpuWorkRow = regexp.MustCompile(`(?m)^(?:\[errors:\d+\])?\s*\d+ (\d+) (\d+) \d+\s*$`)

// parseGPUWork returns the time for which the GPUs have worked for a uid.
func parseGPUWork(text []byte, uid int64) (active time.Duration, available bool) {
	for _, m := range gpuWorkRow.FindAllSubmatch(text, -1) {
		if owner, _ := number(m[1]); owner == uid {
			ns, _ := strconv.ParseInt(string(m[2]), 10, 60)
			active += time.Duration(ns)
		}
	}
	return active, bytes.Contains(text, []byte("total_active_duration_ns"))
}

func (w *gpuWork) Read(ctx context.Context, sh Shell, _ Game) (r Result, err error) {
	r.At = sh.Now()
	needed := w.gpu.searched && w.gpu.counter == nil
	// Until the game is found, one reading is enough to learn whether the phone reports the GPU's work.
	awaitsGame := w.game.uid == 0 && w.at > 0
	if !needed || awaitsGame {
		return r, nil
	}
	out, err := askService(ctx, sh, "gpu", "--gpuwork", gpuMemoryFlag)
	if err != nil {
		return r, err
	}
	r.At = max(sh.Now(), time.Microsecond)
	w.memory.share(out, &r.Reading)
	active, available := parseGPUWork(out, w.game.uid)
	rise := active - w.active
	otherApp := w.uid != w.game.uid || w.uid == 0
	cleared := rise < 0 // statsd clears the counters.
	resumed := w.still >= maxFailures && rise > 0
	switch {
	case !available:
		w.unavailable = true
		r.Lack(w.gpu.reason, series.GPU)
	case otherApp || cleared || resumed:
		w.still = 0
		r.Lack("the GPU's time for the game takes 5 s to read", series.GPU)
	case rise == 0:
		w.still++
		r.Lack("the driver reports no GPU time for the game", series.GPU)
	default:
		const maxLate = time.Second // Work that is reported late can make a reading exceed 100% by this much.
		w.still = 0
		r.Over = r.At - w.at
		percent := 100 * float64(rise) / float64(r.Over)
		if rise <= r.Over+maxLate {
			percent = min(percent, 100)
		}
		r.Add(series.GPU, percent)
	}
	w.uid = w.game.uid
	w.active = active
	w.at = r.At
	return r, nil
}
