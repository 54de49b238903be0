package probe

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"frametop/stats/series"
)

const coresFile = "/proc/stat"

// cores turns the cores' ticks into their load.
type cores struct{ last map[string]ticks }

// read returns the ticks of all cores together since the last reading, or 0.
func (s *cores) read(c *contents, r *series.Reading) (all int64) {
	now, before := parseCores(c.byPath[coresFile]), s.last
	s.last = now
	if len(now) == 0 {
		r.Lack(c.why(coresFile), series.SystemCPU)
	}
	inOrder := func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }
	for _, core := range slices.SortedFunc(maps.Keys(now), inOrder) {
		old, known := before[core]
		// Counters can step back when a core comes online.
		busy, total := now[core].busy-old.busy, now[core].all-old.all
		switch percent := 100 * float64(busy) / float64(total); {
		case !known || total <= 0 || busy < 0 || busy > total:
		case core == allCores:
			all = total
			r.Add(series.SystemCPU, percent)
		default:
			r.AddOf(series.SystemCPU, core, math.Round(percent))
		}
	}
	return all
}

// cluster is a group of cores that share a clock.
type cluster struct {
	dir, name string
	cores     []int64
	topKHz    float64
	timed     bool // it has time_in_state, which gives a true mean. The current clock is of an instant that the read itself may raise
	last      residency

	clockKHz, limitKHz float64 // at the last reading, or 0
}

func (c *cluster) clockFile() string {
	if c.timed {
		return c.dir + "stats/time_in_state"
	}
	return c.dir + "scaling_cur_freq"
}

func (c *cluster) limitFile() string { return c.dir + "scaling_max_freq" }

type clusters struct {
	all    []*cluster
	search retry
	reason string
}

// find tries each path by itself: a folder may refuse to be listed though its files can be read.
// It looks again while cores are unaccounted for, since a cluster that is offline cannot be read.
func (s *clusters) find(ctx context.Context, sh Shell, cores int) error {
	const mostCores = 16
	for _, c := range s.all {
		cores -= len(c.cores)
	}
	if len(s.all) > 0 && cores <= 0 || !s.search.due(sh.Now(), 15*time.Second) {
		return nil
	}
	dir := func(n int) string { return fmt.Sprintf("/sys/devices/system/cpu/cpufreq/policy%d/", n) }
	var paths []string
	for n := range mostCores {
		paths = append(paths, dir(n)+"related_cpus", dir(n)+"cpuinfo_max_freq", dir(n)+"stats/time_in_state")
	}
	got, err := new(files).read(ctx, sh, paths...)
	if got == nil {
		return err
	}
	s.all, s.reason = nil, got.why(paths[0])
	for n := range mostCores {
		c := &cluster{dir: dir(n), cores: parseNumbers(got.byPath[dir(n)+"related_cpus"])}
		top, _ := firstNumber(got.byPath[dir(n)+"cpuinfo_max_freq"])
		if len(c.cores) == 0 || top == 0 {
			continue
		}
		_, c.timed = parseResidency(got.byPath[dir(n)+"stats/time_in_state"])
		c.topKHz, c.name = float64(top), fmt.Sprint(c.cores[0])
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
		instances := []string{c.name}
		if c == fastest {
			instances = append(instances, "")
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
	c.limitKHz, c.clockKHz = float64(limit), 0
	if !c.timed {
		clock, _ := firstNumber(got.byPath[c.clockFile()])
		c.clockKHz = float64(clock)
		return
	}
	now, _ := parseResidency(got.byPath[c.clockFile()])
	if c.last.ticks > 0 && now.ticks > c.last.ticks {
		c.clockKHz = max(0, (now.kHzTicks-c.last.kHzTicks)/(now.ticks-c.last.ticks))
	}
	c.last = now
}

// speedOf returns the two shares of a sample.ThreadLoad for a thread that ran on a core.
func (s *clusters) speedOf(core int64) (clock, size uint8) {
	percent := func(part, whole float64) uint8 { return uint8(min(max(math.Round(100*part/whole), 1), 100)) }
	for _, c := range s.all {
		if slices.Contains(c.cores, core) && c.clockKHz > 0 && c.limitKHz > 0 {
			return percent(c.clockKHz, c.limitKHz), percent(c.limitKHz, cmp.Or(s.fastest().limitKHz, s.fastest().topKHz))
		}
	}
	return 0, 0
}
