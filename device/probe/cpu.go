package probe

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"frametop/device/internal/retry"
	"frametop/stats/sample"
	"frametop/stats/series"
)

const (
	coresFile = "/proc/stat"
	maxCores  = 16
)

// cores turns the cores' ticks into their load.
type cores struct {
	last  map[string]ticks
	count int // including those that are offline
}

// read returns the ticks of all cores together since the last reading, or 0.
func (s *cores) read(c *contents, r *series.Reading) (all int64) {
	now := parseCores(c.byPath[coresFile])
	before := s.last
	s.last = now
	if len(now) == 0 {
		r.Lack(c.why(coresFile), series.SystemCPU)
	}
	var each []series.Point
	inOrder := func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }
	for _, core := range slices.SortedFunc(maps.Keys(now), inOrder) {
		n, isCore := number([]byte(core))
		if !isCore {
			continue
		}
		if n < maxCores {
			s.count = max(s.count, int(n)+1)
		}
		old, known := before[core]
		busy := now[core].busy - old.busy
		total := now[core].all - old.all
		// Counters can step back when a core comes online.
		plausible := total > 0 && busy >= 0 && busy <= total
		if known && plausible {
			all += total
			each = append(each, series.Point{Key: series.Key{Instance: core}, Value: math.Round(100 * float64(busy) / float64(total))})
		}
	}
	// The sum's own idle time jumps as cores go offline and return, so the time comes from the cores that stayed.
	all = all * int64(s.count) / int64(max(len(each), 1))
	if busy := now[allCores].busy - before[allCores].busy; all > 0 && busy >= 0 {
		r.Add(series.SystemCPU, min(100, 100*float64(busy)/float64(all)))
	}
	for _, p := range each {
		r.AddOf(series.SystemCPU, p.Instance, p.Value)
	}
	return all
}

// cluster is a group of cores that share a clock.
type cluster struct {
	swing     float64 // as in sample.ThreadLoad, as a share
	dir, name string
	cores     []int64
	topKHz    float64
	// hasTimeInState says that the cluster counts its time at each clock, which gives a true mean.
	// The current clock is that of an instant, and the read itself may raise it.
	hasTimeInState bool
	last           residency
	// hasHardwareLimit says that hardware may hold the clock down, as on a Snapdragon, which only one file shows.
	hasHardwareLimit bool

	clockKHz, limitKHz float64 // at the last reading, or 0
}

func (c *cluster) clockFile() string {
	if c.hasTimeInState {
		return c.dir + "stats/time_in_state"
	}
	return c.dir + "scaling_cur_freq"
}

func (c *cluster) limitFile() string { return c.dir + "scaling_max_freq" }

// limitOrTopKHz falls back on the top clock, since Android hides the first cluster's limit from the shell.
func (c *cluster) limitOrTopKHz() float64 { return cmp.Or(c.limitKHz, c.topKHz) }

func hardwareLimitFile(core int64) string {
	return fmt.Sprintf("/sys/devices/system/cpu/cpu%d/dcvsh_freq_limit", core)
}

type clusters struct {
	all    []*cluster
	search retry.Backoff
	reason string
}

// find tries each path by itself: a folder may refuse to be listed though its files can be read.
// It looks again while cores are unaccounted for, since a cluster that is offline cannot be read.
func (s *clusters) find(ctx context.Context, sh Shell, cores int) error {
	found := 0
	for _, c := range s.all {
		found += len(c.cores)
	}
	complete := found > 0 && found >= cores
	if complete || !s.search.Due(sh.Now(), 15*time.Second) {
		return nil
	}
	dir := func(n int) string { return fmt.Sprintf("/sys/devices/system/cpu/cpufreq/policy%d/", n) }
	var paths []string
	for n := range maxCores {
		paths = append(paths, dir(n)+"related_cpus", dir(n)+"cpuinfo_max_freq", dir(n)+"stats/time_in_state", hardwareLimitFile(int64(n)))
	}
	got, err := new(files).read(ctx, sh, paths...)
	if got == nil {
		return err
	}
	s.all = nil
	s.reason = got.why(paths[0])
	for n := range maxCores {
		c := &cluster{dir: dir(n), cores: parseNumbers(got.byPath[dir(n)+"related_cpus"])}
		top, _ := firstNumber(got.byPath[dir(n)+"cpuinfo_max_freq"])
		if len(c.cores) == 0 || top == 0 {
			continue
		}
		_, c.hasTimeInState = parseResidency(got.byPath[dir(n)+"stats/time_in_state"])
		_, c.hasHardwareLimit = firstNumber(got.byPath[hardwareLimitFile(c.cores[0])])
		c.topKHz = float64(top)
		c.name = fmt.Sprint(c.cores[0])
		if len(c.cores) > 1 {
			c.name += fmt.Sprint("-", c.cores[len(c.cores)-1])
		}
		s.all = append(s.all, c)
	}
	return nil
}

func (s *clusters) paths() (out []string) {
	for _, c := range s.all {
		out = append(out, c.clockFile(), c.limitFile())
		if c.hasHardwareLimit {
			out = append(out, hardwareLimitFile(c.cores[0]))
		}
	}
	return out
}

func (s *clusters) read(got *contents, r *series.Reading) {
	if len(s.all) == 0 {
		r.Lack(s.reason, series.CPUClock, series.CPULimit)
		return
	}
	fastest := s.fastest()
	for _, c := range s.all {
		c.read(got)
		if hard, ok := firstNumber(got.byPath[hardwareLimitFile(c.cores[0])]); ok && hard > 0 {
			c.limitKHz = min(c.limitOrTopKHz(), float64(hard))
			c.clockKHz = min(c.clockKHz, float64(hard))
		}
		instances := []string{c.name}
		if c == fastest {
			instances = append(instances, "") // The fastest cluster also stands for the whole CPU.
			if c.limitKHz == 0 {
				r.Lack(got.why(c.limitFile()), series.CPULimit)
			}
			if c.clockKHz == 0 {
				r.Lack(got.why(c.clockFile()), series.CPUClock)
			}
		}
		for _, instance := range instances {
			if c.clockKHz > 0 {
				r.AddOf(series.CPUClock, instance, c.clockKHz/1000)
			}
			if c.limitKHz > 0 {
				r.AddOf(series.CPULimit, instance, min(100, 100*c.limitKHz/c.topKHz))
			}
		}
	}
}

func (s *clusters) fastest() *cluster {
	return slices.MaxFunc(s.all, func(a, b *cluster) int { return cmp.Compare(a.topKHz, b.topKHz) })
}

func (c *cluster) read(got *contents) {
	limit, _ := firstNumber(got.byPath[c.limitFile()])
	c.limitKHz = float64(limit)
	c.clockKHz = 0
	c.swing = 0
	if !c.hasTimeInState {
		clock, _ := firstNumber(got.byPath[c.clockFile()])
		c.clockKHz = float64(clock)
		return
	}
	now, _ := parseResidency(got.byPath[c.clockFile()])
	if c.last.ticks > 0 && now.ticks > c.last.ticks {
		c.clockKHz = max(0, (now.kHzTicks-c.last.kHzTicks)/(now.ticks-c.last.ticks))
		harmonicKHz := (now.ticks - c.last.ticks) / (now.ticksPerKHz - c.last.ticksPerKHz)
		if harmonicKHz > 0 && harmonicKHz < c.clockKHz {
			c.swing = 1 - harmonicKHz/c.clockKHz
		}
	}
	c.last = now
}

// setSpeed fills in how fast the core was that a thread ran on.
func (s *clusters) setSpeed(core int64, t *sample.ThreadLoad) {
	percent := func(part, whole float64) uint8 { return uint8(min(max(math.Round(100*part/whole), 1), 100)) }
	for _, c := range s.all {
		if !slices.Contains(c.cores, core) {
			continue
		}
		if c.clockKHz > 0 {
			t.Clock = percent(c.clockKHz, c.limitOrTopKHz())
			t.Swing = uint8(math.Round(100 * c.swing))
			t.Cluster = percent(c.limitOrTopKHz(), s.fastest().limitOrTopKHz())
		}
		if c.limitKHz > 0 {
			t.Limit = percent(c.limitKHz, c.topKHz)
		}
	}
}
