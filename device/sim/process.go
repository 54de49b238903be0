package sim

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"frametop/device/link"
)

// Process is one that runs beside the game's own, with a single thread.
type Process struct {
	Name, Thread string
	UID, MB      int
	Share        float64 // of a core
	Background   bool
}

const otherPID = 3100

// others includes the app's main process, if the game draws in another.
func (p *Phone) others() []Process {
	if p.cfg.Process == "" {
		return p.cfg.Machine.Others
	}
	return append([]Process{{Name: Package, Thread: "xample.game", UID: AppUID, MB: 90}}, p.cfg.Machine.Others...)
}

// game is a life of the game's process: the surfaces up to one that ends with an exit.
type game struct {
	pid            int
	spent          spent
	born           time.Duration
	died           time.Duration
	reason, status int
	failed, anr    time.Duration // when it crashed, and stopped responding; 0 for never
	dumping        time.Duration // see Layer.Dumping
	finishes       bool
	anyLayer       bool
}

// exitLag is the time from a game's last frame until its process has gone.
const exitLag = 200 * time.Millisecond

// usualDumping is the default of Layer.Dumping.
const usualDumping = 1200 * time.Millisecond

func (p *Phone) ofGame(s *surface) bool {
	drawsGame := s.Cost != nil || strings.HasPrefix(s.Name, "SurfaceView") || s.Toolkit || s == p.surfaces[0]
	return s.uid() == AppUID && drawsGame && s.Activity == ""
}

func (p *Phone) games() (out []game) {
	g := game{pid: appPID + 300*p.boots}
	for _, s := range p.surfaces {
		if !p.ofGame(s) {
			continue
		}
		if !g.anyLayer {
			g.anyLayer = true
			g.born = s.Start - time.Second
		}
		g.spent = g.spent.and(s.spentBy(p.now))
		g.anr = cmp.Or(s.ANRAt, g.anr)
		if s.Exit != 0 {
			if s.Exit == NativeCrash {
				g.dumping = cmp.Or(s.Dumping, usualDumping)
			}
			g.died = s.Stop + g.dumping + exitLag
			g.finishes = s.Finishes
			g.reason = s.Exit
			g.status = s.Status
			if s.Exit == NativeCrash || s.Exit == Exception {
				g.failed = s.Stop
			}
			if s.Dialog {
				g.died = link.Never
			}
			out = append(out, g)
			g = game{pid: g.pid + 1000}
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

func (p *Phone) rssKB() int {
	return int(1024 * (799 + share(p.cfg.Machine.StepMB, p.now) + p.cfg.Machine.GrowMB*p.now.Minutes() + 3*math.Sin(p.now.Seconds()/7)))
}

func appendTask(out []byte, id int, name string, ns, faults float64, born time.Duration, core int) []byte {
	ticks := int(ns / tick)
	return fmt.Appendf(out, "%d (%s) S 700 700 0 0 -1 4194624 9000 0 %d 0 %d %d 0 0 10 -10 40 0 %d "+
		"18082758656 204800 18446744073709551615 1 1 0 0 0 0 4612 1 1619039484 0 0 0 17 %d 0 0 0 0 0 0 0 0 0 0 0 0 0\n",
		id, name, int(faults), ticks-ticks/5, ticks/5, 9e6+born/10/time.Millisecond, core)
}

func (p *Phone) processFile(path string) (out []byte, exists bool) {
	for i, o := range p.others() {
		ran := o.Share * float64(time.Hour+p.now) // it has run for longer than the game
		switch pid := otherPID + 10*i; strings.TrimPrefix(path, fmt.Sprintf("/proc/%d/", pid)) {
		case "status":
			return fmt.Appendf(nil, "Uid:\t%d\t%[1]d\nVmRSS:\t%8d kB\nRssAnon:\t%8[2]d kB\nVmSwap:\t0 kB\n", o.UID, 1024*o.MB), true
		case "cpuset":
			if o.Background {
				return []byte("/background\n"), true
			}
			return []byte("/top-app\n"), true
		case "stat", "task/*/stat":
			return appendTask(nil, pid, o.Thread, ran, 0, -time.Hour, 4), true
		}
	}
	g := p.living()
	if g == nil {
		return nil, false
	}
	threads := p.threads(g)
	rest := strings.TrimPrefix(path, fmt.Sprintf("/proc/%d/", g.pid))
	switch rest {
	case "status":
		const fileKB = 250 * 1024
		out = fmt.Appendf(out, "Name:\tom.example.game\nUid:\t%d\t%[1]d\nVmRSS:\t%8d kB\n", AppUID, p.rssKB())
		return fmt.Appendf(out, "RssAnon:\t%8d kB\nRssFile:\t%8d kB\nVmSwap:\t    2048 kB\n", p.rssKB()-fileKB, fileKB), true
	case "cpuset":
		return []byte("/top-app\n"), true
	case "stat":
		all := poolShare * float64(threads[len(threads)-1].born-g.born) // of the pool's threads that have ended
		for _, t := range threads {
			all += t.ran
		}
		return appendTask(nil, g.pid, "om.example.game", all, g.spent.faults, g.born, 0), true
	case "task/*/stat":
		for i, t := range threads {
			if i == len(threads)-1 {
				out = fmt.Appendf(out, "cat: /proc/%d/task/%d/stat: No such process\n", g.pid, t.id-1)
			}
			faults := 0.0
			if i == 1 { // The main thread takes them all.
				faults = g.spent.faults
			}
			out = appendTask(out, t.id, t.name, t.ran, faults, t.born, t.core)
		}
		return out, true
	}
	return nil, false
}

func (p *Phone) schedstat(t thread) []byte {
	if p.cfg.Machine.NoSchedstatFiles {
		return nil
	}
	if p.cfg.Machine.NoSchedstat {
		return []byte("0 0 0")
	}
	const kernelTick = 4e6 // running time moves only at these, and when a thread stops
	return fmt.Appendf(nil, "%d %d %d", int64(t.ran/kernelTick+1)*kernelTick, int64(t.waited+t.ran/50), int64(t.slices))
}

type thread struct {
	id, core            int
	name                string
	ran, waited, slices float64 // ns, and how often it woke
	born                time.Duration
}

// UnityThreads is the default of Machine.Engine.
var UnityThreads = [4]string{"UnityMain", "UnityGfxDeviceW", "Loading.Preload", "Job.Worker "}

// audioBuffersPerS is how often the mixer wakes, whatever the frames do.
const audioBuffersPerS = 190

// A thread of a pool lives for three seconds, and works a little.
const poolLife, poolShare = 3 * time.Second, 0.04

// threads begins with the process's first, and ends with the pool's.
func (p *Phone) threads(g *game) (out []thread) {
	m := &p.cfg.Machine
	age := float64(p.now - g.born)
	names := cmp.Or(m.Engine, UnityThreads)
	add := func(name string, core int, ran, waited float64) {
		name = cmp.Or(m.Renamed[name], name)
		wakes := min(g.spent.frames, ran/1e6)
		out = append(out, thread{id: g.pid + len(out), core: core, name: name, ran: ran, waited: waited, slices: wakes, born: g.born})
	}
	add("om.example.game", 0, 0, 0)
	add(names[0], 7, g.spent.main, g.spent.starved)
	add(names[1], 6, g.spent.render, g.spent.starved/2)
	add(names[2], 5, g.spent.loader, 0)
	add("AudioMixer", 4, m.Background*age, 0)
	for i, name := range idleThreads {
		add(name, i%4, 0, 0)
	}
	out[1].slices = 2 * g.spent.frames
	out[2].slices = g.spent.frames
	out[4].slices = audioBuffersPerS * (p.now - g.born).Seconds()
	add(names[3]+"0", 5, g.spent.worker, 0)
	for i := range m.Spinners {
		add(names[3]+strconv.Itoa(1+i), 4+i%3, 0.99*age, 0)
	}
	generation := (p.now - g.born) / poolLife
	began := g.born + generation*poolLife
	return append(out, thread{
		id:     g.pid + 100 + int(generation),
		core:   1,
		name:   fmt.Sprint("Thread-", int(generation)),
		ran:    poolShare * float64(p.now-began),
		slices: 3,
		born:   began,
	})
}

func (p *Phone) ps(columns string) []byte {
	out := []byte("  PID NAME\n    1 init\n")
	row := func(pid int, name string) {
		if strings.Contains(columns, "PID") {
			out = fmt.Appendf(out, "%d ", pid)
		}
		out = append(append(out, name...), '\n')
	}
	for i, o := range p.others() {
		row(otherPID+10*i, o.Name)
	}
	if g := p.living(); g != nil {
		row(g.pid, cmp.Or(p.cfg.Process, Package))
	}
	return out
}

// idleThreads have the kinds of names that real ones do.
var idleThreads = []string{"Signal Catcher", "RenderThread", "binder:1_2", "pool (2) thread", "", "Thread-7", "Thread-7", "a) S 1\n(b"}
