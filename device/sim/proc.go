package sim

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"frametop/device/link"
)

// Machine describes a phone's CPU, GPU and battery. The zero value is a Samsung on USB whose clocks stay up.
type Machine struct {
	GPU       GPUCounter
	Unplugged bool
	// Limit is the faster clusters' clock limit as a share of their top, and Clock every clock as a share of its limit.
	// Both default to 1.
	Limit, Clock       func(at time.Duration) float64
	GPULimit, GPUClock func(at time.Duration) float64 // likewise. Only a Samsung shows them
	// Engine names the game's main, render, loading and worker threads; the default is Unity.
	Engine [4]string
	// Renamed gives threads other names.
	Renamed     map[string]string
	Spinners    int  // how many of the workers never sleep
	PlainShell  bool // it has no builtins to read files with
	NoSchedstat bool // the kernel does not count threads' waits
	// NoSchedstatFiles is another kernel that does not count them. It lacks the files in which the first prints zeros.
	NoSchedstatFiles bool
	SkinC            func(at time.Duration) float64 // default: by the thermal status
	GrowMB           float64                        // the game's memory, each minute
	StepMB           func(at time.Duration) float64 // and what it has beside that
	GPUMB            func(at time.Duration) float64 // the game's GPU memory, beyond its first 300 MB
	// Background is the share of a core that a thread of the game takes whatever the frames do.
	Background float64
	Denied     []string // parts of the paths that the shell may not read
	Others     []Process
	// HardwareLimit has the Limit show only in a Snapdragon's own file.
	HardwareLimit bool
	// Offline says whether cores 1 to 3 are.
	Offline func(at time.Duration) bool
}

// GPUCounter is the way in which a phone tells its GPU's load.
type GPUCounter int

// The counters.
const (
	SamsungCounter GPUCounter = iota
	AdrenoCounter
	GPUWork
	NoCounter
)

var clusters = []struct {
	first, cores int
	topKHz       float64
}{{0, 4, 1.8e6}, {4, 3, 2.4e6}, {7, 1, 3e6}}

const (
	numCores = 8
	tick     = float64(10 * time.Millisecond)
)

// machineState is what the files accumulate.
type machineState struct {
	at       time.Duration
	byClock  [3]map[int]float64 // ticks by kHz, of each cluster
	gpuMarks []gpuMark
}

type gpuMark struct {
	at   time.Duration
	busy float64
}

func share(f func(time.Duration) float64, at time.Duration) float64 {
	if f == nil {
		return 1
	}
	return f(max(at, 0))
}

func (p *Phone) clockShare(at time.Duration) float64 {
	return share(p.cfg.Machine.Clock, at-p.life.began)
}

func (p *Phone) limitKHz(cluster int) float64 {
	if cluster == 0 {
		return clusters[0].topKHz
	}
	return clusters[cluster].topKHz * share(p.cfg.Machine.Limit, p.now-p.life.began)
}

func (p *Phone) total() (sum spent) {
	for _, g := range p.games() {
		sum = sum.and(g.spent)
	}
	return sum
}

// accumulate brings the clocks' and the GPU's counters up to now.
func (p *Phone) accumulate() {
	m := &p.machine
	for i := range clusters {
		if m.byClock[i] == nil {
			m.byClock[i] = map[int]float64{300_000: 100}
		}
		m.byClock[i][int(p.limitKHz(i)*p.clockShare((m.at+p.now)/2)/1e5+0.5)*1e5] += float64(p.now-m.at) / tick
	}
	m.at = p.now
	m.gpuMarks = append(m.gpuMarks, gpuMark{at: p.now, busy: p.total().gpu})
	for len(m.gpuMarks) > 2 && m.gpuMarks[1].at < p.now-3*time.Second {
		m.gpuMarks = m.gpuMarks[1:]
	}
}

// gpuBusyBy is the GPU's time so far at a moment of the last seconds.
func (p *Phone) gpuBusyBy(at time.Duration) float64 {
	marks := p.machine.gpuMarks
	for i := len(marks) - 1; i > 0; i-- {
		if a, b := marks[i-1], marks[i]; a.at <= at && a.at < b.at {
			return a.busy + (b.busy-a.busy)*float64(at-a.at)/float64(b.at-a.at)
		}
	}
	return marks[0].busy
}

func (p *Phone) gpuShare(until time.Duration) float64 {
	return min(1, (p.gpuBusyBy(until)-p.gpuBusyBy(until-time.Second))/float64(time.Second))
}

func (p *Phone) cat(paths []string) (reply link.Reply) {
	for _, path := range paths {
		text, exists := p.file(path)
		switch {
		case p.denied(path):
			text = fmt.Appendf(nil, "cat: %s: Permission denied\n", path)
			reply.Status = 1
		case !exists:
			text = fmt.Appendf(nil, "cat: %s: No such file or directory\n", path)
			reply.Status = 1
		}
		reply.Output = append(reply.Output, text...)
	}
	return reply
}

func (p *Phone) file(path string) ([]byte, bool) {
	switch counter := p.cfg.Machine.GPU; {
	case path == "/proc/uptime":
		uptime := (p.uptime + p.slept + p.now).Truncate(10 * time.Millisecond)
		return append(strconv.AppendFloat(nil, uptime.Seconds(), 'f', 2, 64), " 9.00\n"...), true
	case path == "/proc/stat":
		return p.procStat(), true
	case path == "/proc/meminfo":
		return fmt.Appendf(nil, "MemTotal:        7800000 kB\nMemAvailable:    %d kB\n", max(3_000_000-p.rssKB(), 0)), true
	case path == "/sys/kernel/gpu/gpu_busy" && counter == SamsungCounter:
		return fmt.Appendf(nil, "%.0f %%\n", 100*p.gpuShare(p.now)), true
	case path == "/sys/kernel/gpu/gpu_max_clock" && counter == SamsungCounter:
		return fmt.Appendf(nil, "%.0f\n", 900_000*share(p.cfg.Machine.GPULimit, p.playedFor())), true
	case path == "/sys/kernel/gpu/gpu_clock" && counter == SamsungCounter:
		limit := 900_000 * share(p.cfg.Machine.GPULimit, p.playedFor())
		return fmt.Appendf(nil, "%.0f\n", limit*share(p.cfg.Machine.GPUClock, p.playedFor())), true
	case path == "/sys/class/kgsl/kgsl-3d0/gpubusy" && counter == AdrenoCounter:
		const window = 1004 * time.Millisecond // it gives the last window that has ended
		busy := p.gpuShare((p.now + window/2).Truncate(window) - window/2)
		return fmt.Appendf(nil, "%7.0f %7.0f\n", busy*1_004_000, math.Ceil(busy)*1_004_000), true
	}
	if rest, is := strings.CutPrefix(path, "/sys/devices/system/cpu/cpufreq/policy"); is {
		return p.policyFile(rest)
	}
	for i, c := range clusters {
		if p.cfg.Machine.HardwareLimit && path == fmt.Sprintf("/sys/devices/system/cpu/cpu%d/dcvsh_freq_limit", c.first) {
			limit := p.limitKHz(i)
			if limit >= c.topKHz {
				limit = math.MaxUint32 // no limit
			}
			return fmt.Appendf(nil, "%.0f\n", limit), true
		}
	}
	return p.processFile(path)
}

func (p *Phone) procStat() []byte {
	sum := p.total()
	all := float64(time.Minute + p.now)
	busy := [numCores]float64{7: sum.main, 6: sum.render, 5: sum.loader, 4: p.cfg.Machine.Background * all}
	var rows []byte
	var allBusy, lost float64
	row := func(out []byte, name string, busy, all float64) []byte {
		return fmt.Appendf(out, "cpu%s %d 0 500 %d 10 0 0 0 0 0\n", name, int(busy/tick), int((all-busy)/tick))
	}
	for core, work := range busy {
		work = 0.95*work + 0.05*all + 0.9*sum.starved // what starves the game fills every core
		allBusy += work
		if offline := p.cfg.Machine.Offline; core < 1 || core > 3 || offline == nil || !offline(p.now) {
			rows = row(rows, strconv.Itoa(core), work, all)
		} else { // the sum then takes that core's idle time from another count
			lost += float64(20 * time.Second)
		}
	}
	return append(row(nil, " ", allBusy, numCores*all-lost), rows...)
}

func (p *Phone) policyFile(path string) (out []byte, exists bool) {
	for i, c := range clusters {
		switch strings.TrimPrefix(path, strconv.Itoa(c.first)+"/") {
		case "related_cpus":
			for core := range c.cores {
				out = fmt.Appendf(out, "%d ", c.first+core)
			}
			return append(out, '\n'), true
		case "cpuinfo_max_freq":
			return fmt.Appendf(nil, "%.0f\n", c.topKHz), true
		case "scaling_max_freq":
			limit := p.limitKHz(i)
			if p.cfg.Machine.HardwareLimit {
				limit = c.topKHz
			}
			return fmt.Appendf(nil, "%.0f\n", limit), true
		case "scaling_cur_freq":
			return fmt.Appendf(nil, "%.0f\n", p.limitKHz(i)*p.clockShare(p.now)), true
		case "stats/time_in_state":
			for _, kHz := range slices.Sorted(maps.Keys(p.machine.byClock[i])) {
				out = fmt.Appendf(out, "%d %d\n", kHz, int(p.machine.byClock[i][kHz]))
			}
			return out, true
		}
	}
	return nil, false
}

func (p *Phone) denied(path string) bool {
	if strings.HasSuffix(path, "policy0/scaling_max_freq") { // Android hides it on every phone.
		return true
	}
	return slices.ContainsFunc(p.cfg.Machine.Denied, func(part string) bool { return strings.Contains(path, part) })
}
