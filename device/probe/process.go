package probe

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"frametop/stats/cause"
	"frametop/stats/sample"
	"frametop/stats/series"
)

var processSeries = []series.Name{series.GameCPU, series.BusiestThread, series.RSS, series.Swap, series.MajorFaults}

// process follows the game's process, through restarts.
type process struct {
	game   Game
	search retry
	seen   map[int32]int64 // the ticks of the app's processes at the last search
	pid    int32           // 0 while it is not known
	uid    int64
	idle   bool // it hardly ran, so another of the app's processes may be the one that draws

	// At the previous reading.
	last       task
	threads    map[int32]task
	uptime, at time.Duration

	death *death
}

func (p *process) file(name string) string { return fmt.Sprintf("/proc/%d/%s", p.pid, name) }

func (p *process) paths() []string {
	if p.pid == 0 {
		return nil
	}
	return []string{p.file("status"), p.file("stat"), p.file("task/*/stat")}
}

func (p *process) follow(pid int32) {
	if pid != p.pid {
		p.pid, p.threads, p.idle = pid, nil, false
	}
}

// find scans all the phone's processes, which is costly. So it does so only for a new surface, and ever more rarely while it has no good answer.
func (p *process) find(ctx context.Context, sh Shell, game Game) error {
	if game.Package != p.game.Package {
		p.follow(0)
	}
	if game.Package != p.game.Package || game.Surface != p.game.Surface {
		p.game, p.search = game, retry{}
	} else if p.pid != 0 && !p.idle {
		return nil
	}
	if game.Package == "" || !p.search.due(sh.Now(), time.Second) {
		return nil
	}
	out, err := sh.Run(ctx, "ps", "-A", "-o", "PID,NAME")
	if err != nil {
		return err
	}
	pids := parsePIDs(out, game.Package)
	// A process that has gone is left for read to notice.
	if p.pid != 0 && !slices.Contains(pids, p.pid) || len(pids) == 0 {
		return nil
	}
	if len(pids) == 1 {
		p.follow(pids[0])
		return nil
	}
	return p.chooseAmong(ctx, sh, pids)
}

func parsePIDs(ps []byte, pkg string) (pids []int32) {
	const most = 6
	for line := range bytes.Lines(ps) {
		if words := bytes.Fields(line); len(words) == 2 && sample.OwnsProcess(pkg, string(words[1])) && len(pids) < most {
			if pid, err := strconv.ParseInt(string(words[0]), 10, 32); err == nil && pid > 0 {
				pids = append(pids, int32(pid))
			}
		}
	}
	return pids
}

// chooseAmong takes the process whose engine has run most, else the one that has run most since the last search.
func (p *process) chooseAmong(ctx context.Context, sh Shell, pids []int32) error {
	seen, best, merit := map[int32]int64{}, p.pid, []int64{0, 0}
	for _, pid := range pids {
		out, err := sh.Cat(ctx, fmt.Sprintf("/proc/%d/task/*/stat", pid))
		if err != nil {
			return err
		}
		var engine int64
		for _, t := range parseTasks(out) {
			seen[pid] += t.ticks
			if cause.RoleOf(t.name).Engine {
				engine += t.ticks
			}
		}
		if own := []int64{engine, seen[pid] - p.seen[pid]}; best == 0 || slices.Compare(own, merit) > 0 {
			best, merit = pid, own
		}
	}
	p.seen = seen
	p.follow(best)
	return nil
}

// read takes the ticks of all cores since the previous reading, or 0.
func (p *process) read(c *contents, allTicks int64, clusters *clusters, r *Result) {
	if p.pid == 0 {
		r.Lack("the game's process was not found", processSeries...)
		return
	}
	stat := c.byPath[p.file("stat")]
	now := cmp.Or(parseTasks(stat)...)
	switch gone := bytes.Contains(stat, []byte("No such")); {
	case gone || now.id != 0 && p.threads != nil && now.start != p.last.start:
		p.death = &death{pid: p.pid, pkg: p.game.Package, at: c.at}
		p.follow(0)
		p.search = retry{}
		r.Lack("the game's process ended", processSeries...)
		return
	case now.id == 0:
		r.Lack(c.why(p.file("stat")), processSeries...)
		return
	}
	status := c.byPath[p.file("status")]
	p.uid, _ = named(status, "Uid")
	for _, m := range []struct {
		name series.Name
		key  string
	}{{series.RSS, "VmRSS"}, {series.Swap, "VmSwap"}} {
		if kB, ok := named(status, m.key); ok {
			r.Add(m.name, float64(kB)/1024)
		} else {
			r.Lack(c.why(p.file("status")), m.name)
		}
	}
	p.readThreads(c, now, allTicks, clusters, r)
}

func (p *process) readThreads(c *contents, now task, allTicks int64, clusters *clusters, r *Result) {
	// Over less, a tick more or less would be a large share.
	const shortest = 30 * sample.Tick
	elapsed := c.uptime - p.uptime
	if p.threads != nil && elapsed >= 0 && elapsed < shortest {
		return
	}
	tasks := parseTasks(c.byPath[p.file("task/*/stat")])
	before, last, from := p.threads, p.last, p.at
	p.threads, p.last, p.uptime, p.at = make(map[int32]task, len(tasks)), now, c.uptime, c.at
	for _, t := range tasks {
		p.threads[t.id] = t
	}
	if before == nil || elapsed < 0 || now.ticks < last.ticks {
		return
	}
	load := &sample.Load{
		From: from, To: c.at, Doubt: c.doubt, Elapsed: elapsed,
		CPU: time.Duration(now.ticks-last.ticks) * sample.Tick, Faults: int(max(now.faults-last.faults, 0)),
	}
	p.idle = load.CPU < elapsed/20
	if allTicks > 0 {
		r.Add(series.GameCPU, min(100, 100*float64(now.ticks-last.ticks)/float64(allTicks)))
	}
	r.Add(series.MajorFaults, float64(load.Faults)/elapsed.Seconds())
	if len(tasks) == 0 || len(before) == 0 {
		r.Lack("the game's threads cannot be read", series.BusiestThread)
		return
	}
	load.Threads = busiest(tasks, before, elapsed, clusters)
	var top time.Duration
	if len(load.Threads) > 0 {
		top = load.Threads[0].CPU
	}
	r.Add(series.BusiestThread, min(100, 100*float64(top)/float64(elapsed)))
	r.Load = load
}

func busiest(tasks []task, before map[int32]task, elapsed time.Duration, clusters *clusters) (out []sample.ThreadLoad) {
	const always = 4
	for _, t := range tasks {
		if old := before[t.id]; old.start == t.start { // otherwise it is new, and all its time is
			t.ticks -= old.ticks
		}
		// More than the time that passed: the previous reading must have missed the thread.
		if cpu := time.Duration(t.ticks) * sample.Tick; cpu > 0 && cpu <= elapsed*5/4 {
			clock, size := clusters.speedOf(t.core)
			out = append(out, sample.ThreadLoad{TID: t.id, Name: t.name, CPU: cpu, Clock: clock, Cluster: size})
		}
	}
	slices.SortStableFunc(out, func(a, b sample.ThreadLoad) int { return cmp.Compare(b.CPU, a.CPU) })
	n := min(len(out), sample.MaxThreads)
	for n > always && out[n-1].CPU < sample.Listed {
		n--
	}
	return out[:n]
}
