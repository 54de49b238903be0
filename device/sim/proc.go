package sim

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"frametop/device"
)

// Machine describes a phone's CPU, GPU and battery. The zero value is a Samsung on USB whose clocks stay up.
type Machine struct {
	GPU       GPUCounter
	Unplugged bool
	// Limit is the faster clusters' clock limit as a share of their top, and Clock every clock as a share of its limit. Both default to 1.
	Limit, Clock func(at time.Duration) float64
	SkinC        func(at time.Duration) float64 // default: by the thermal status
	GrowMB       float64                        // the game's memory, each minute
	// Background is the share of a core that a thread of the game takes whatever the frames do.
	Background float64
	Denied     []string // parts of the paths that the shell may not read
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
	slept    = 50 * time.Minute // /proc/uptime counts sleep, and the frames' clock does not
)

// idleThreads have the kinds of names that real ones do.
var idleThreads = []string{"Signal Catcher", "RenderThread", "binder:1_2", "pool (2) thread", "", "Thread-7", "Thread-7", "a) S 1\n(b"}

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

// game is a life of the game's process: the surfaces up to one that ends with an exit.
type game struct {
	pid      int
	spent    spent
	born     time.Duration
	died     time.Duration
	reason   int
	anyLayer bool
}

// exitLag is the time from a game's last frame until its process has gone.
const exitLag = 200 * time.Millisecond

func (p *Phone) ofGame(s *surface) bool {
	return s.uid() == AppUID && (s.Cost != nil || strings.HasPrefix(s.Name, "SurfaceView") || s.Toolkit || s == p.surfaces[0])
}

func (p *Phone) games() (out []game) {
	g := game{pid: appPID}
	for _, s := range p.surfaces {
		if !p.ofGame(s) {
			continue
		}
		if !g.anyLayer {
			g.anyLayer, g.born = true, s.Start-time.Second
		}
		own := s.spentBy(p.now)
		g.spent = spent{g.spent.main + own.main, g.spent.render + own.render, g.spent.loader + own.loader, g.spent.gpu + own.gpu, g.spent.faults + own.faults}
		if s.Exit != 0 {
			g.died, g.reason = s.Stop+exitLag, s.Exit
			out, g = append(out, g), game{pid: g.pid + 1000}
		}
	}
	if g.anyLayer {
		out = append(out, g)
	}
	return out
}

func (g *game) dead(now time.Duration) bool { return g.reason != 0 && now >= g.died }

func (p *Phone) living() *game {
	for _, g := range p.games() {
		if p.now >= g.born && !g.dead(p.now) {
			return &g
		}
	}
	return nil
}

func (p *Phone) total() (sum spent) {
	for _, g := range p.games() {
		sum = spent{sum.main + g.spent.main, sum.render + g.spent.render, sum.loader + g.spent.loader, sum.gpu + g.spent.gpu, 0}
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
	m.at, m.gpuMarks = p.now, append(m.gpuMarks, gpuMark{p.now, p.total().gpu})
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

func (p *Phone) cat(paths []string) (reply device.Reply) {
	for _, path := range paths {
		text, exists := p.file(path)
		switch {
		case slices.ContainsFunc(p.cfg.Machine.Denied, func(part string) bool { return strings.Contains(path, part) }):
			text, reply.Status = fmt.Appendf(nil, "cat: %s: Permission denied\n", path), 1
		case !exists:
			text, reply.Status = fmt.Appendf(nil, "cat: %s: No such file or directory\n", path), 1
		}
		reply.Output = append(reply.Output, text...)
	}
	return reply
}

func (p *Phone) file(path string) ([]byte, bool) {
	switch counter := p.cfg.Machine.GPU; {
	case path == "/proc/uptime":
		return append(strconv.AppendFloat(nil, (p.uptime+slept+p.now).Truncate(10*time.Millisecond).Seconds(), 'f', 2, 64), " 9.00\n"...), true
	case path == "/proc/stat":
		return p.procStat(), true
	case path == "/proc/meminfo":
		return fmt.Appendf(nil, "MemTotal:        7800000 kB\nMemAvailable:    %d kB\n", max(3_000_000-p.rssKB(), 0)), true
	case path == "/sys/kernel/gpu/gpu_busy" && counter == SamsungCounter:
		return fmt.Appendf(nil, "%.0f %%\n", 100*p.gpuShare(p.now)), true
	case path == "/sys/class/kgsl/kgsl-3d0/gpubusy" && counter == AdrenoCounter:
		const window = 1004 * time.Millisecond // it gives the last window that has ended
		busy := p.gpuShare((p.now + window/2).Truncate(window) - window/2)
		return fmt.Appendf(nil, "%7.0f %7.0f\n", busy*1_004_000, math.Ceil(busy)*1_004_000), true
	}
	if rest, is := strings.CutPrefix(path, "/sys/devices/system/cpu/cpufreq/policy"); is {
		return p.policyFile(rest)
	}
	return p.processFile(path)
}

func (p *Phone) procStat() []byte {
	sum, all := p.total(), float64(time.Minute+p.now)
	busy := [numCores]float64{7: sum.main, 6: sum.render, 5: sum.loader, 4: p.cfg.Machine.Background * all}
	var rows []byte
	var allBusy float64
	row := func(out []byte, name string, busy, all float64) []byte {
		return fmt.Appendf(out, "cpu%s %d 0 500 %d 10 0 0 0 0 0\n", name, int(busy/tick), int((all-busy)/tick))
	}
	for core, work := range busy {
		work = 0.95*work + 0.05*all
		rows, allBusy = row(rows, strconv.Itoa(core), work, all), allBusy+work
	}
	return append(row(nil, " ", allBusy, numCores*all), rows...)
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
			return fmt.Appendf(nil, "%.0f\n", p.limitKHz(i)), true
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

func (p *Phone) rssKB() int {
	return int(1024 * (800 + p.cfg.Machine.GrowMB*p.now.Minutes() + 3*math.Sin(p.now.Seconds()/7)))
}

func appendTask(out []byte, id int, name string, ns, faults float64, born time.Duration, core int) []byte {
	ticks := int(ns / tick)
	return fmt.Appendf(out, "%d (%s) S 700 700 0 0 -1 4194624 9000 0 %d 0 %d %d 0 0 10 -10 40 0 %d 18082758656 204800 18446744073709551615 "+
		"1 1 0 0 0 0 4612 1 1619039484 0 0 0 17 %d 0 0 0 0 0 0 0 0 0 0 0 0 0\n", id, name, int(faults), ticks-ticks/5, ticks/5, 9e6+born/10/time.Millisecond, core)
}

func (p *Phone) processFile(path string) (out []byte, exists bool) {
	if p.cfg.Process != "" && path == fmt.Sprintf("/proc/%d/task/*/stat", launcherPID) { // it has run for longer than the game
		return appendTask(nil, launcherPID, "xample.game", float64(time.Hour), 0, -time.Hour, 0), true
	}
	g := p.living()
	if g == nil {
		return nil, false
	}
	age := float64(p.now - g.born)
	background := p.cfg.Machine.Background * age
	// A thread of a pool lives for three seconds, and works a little.
	const life, poolShare = 3 * time.Second, 0.04
	generation := int((p.now - g.born) / life)
	switch strings.TrimPrefix(path, fmt.Sprintf("/proc/%d/", g.pid)) {
	case "status":
		return fmt.Appendf(nil, "Name:\tom.example.game\nUid:\t%d\t%[1]d\nVmRSS:\t%8d kB\nVmSwap:\t    2048 kB\n", AppUID, p.rssKB()), true
	case "stat":
		all := g.spent.main + g.spent.render + g.spent.loader + background + poolShare*age
		return appendTask(nil, g.pid, "om.example.game", all, g.spent.faults, g.born, 0), true
	case "task/*/stat":
		out = appendTask(out, g.pid, "om.example.game", 0, 0, g.born, 0)
		out = appendTask(out, g.pid+1, "UnityMain", g.spent.main, g.spent.faults, g.born, 7)
		out = appendTask(out, g.pid+2, "UnityGfxDeviceW", g.spent.render, 0, g.born, 6)
		out = appendTask(out, g.pid+3, "Loading.Preload", g.spent.loader, 0, g.born, 5)
		out = appendTask(out, g.pid+4, "AudioMixer", background, 0, g.born, 4)
		for i, name := range idleThreads {
			out = appendTask(out, g.pid+5+i, name, 0, 0, g.born, i%4)
		}
		out = fmt.Appendf(out, "cat: /proc/%d/task/%d/stat: No such process\n", g.pid, g.pid+99+generation)
		began := g.born + time.Duration(generation)*life
		return appendTask(out, g.pid+100+generation, fmt.Sprint("Thread-", generation), poolShare*float64(p.now-began), 0, began, 1), true
	}
	return nil, false
}

func (p *Phone) ps(columns string) []byte {
	out := []byte("  PID NAME\n    1 init\n")
	row := func(pid int, name string) {
		if strings.Contains(columns, "PID") {
			out = fmt.Appendf(out, "%d ", pid)
		}
		out = append(append(out, name...), '\n')
	}
	if p.cfg.Process != "" {
		row(launcherPID, Package)
	}
	if g := p.living(); g != nil {
		row(g.pid, cmp.Or(p.cfg.Process, Package))
	}
	return out
}
