package probe

import (
	"cmp"
	"slices"
	"time"

	"frametop/stats/sample"
	"frametop/stats/series"
)

// readThreads adds what the processes and their threads have done since the previous reading. text holds the threads' stat files.
func (p *processes) readThreads(c *contents, text []byte, stats map[*process]task, allTicks int64, clusters *clusters, r *Result) {
	// Over a shorter time, a tick more or less would be a large share.
	const shortest = 30 * sample.Tick
	elapsed := c.uptime - p.uptime
	if p.threads != nil && elapsed >= 0 && elapsed < shortest {
		return
	}
	tasks := parseTasks(text)
	before := p.threads
	load := &sample.Load{From: p.at, To: c.at, Doubt: c.doubt, Elapsed: elapsed}
	p.uptime = c.uptime
	p.at = c.at
	p.threads = make(map[int32]task, len(tasks))
	for _, t := range tasks {
		p.threads[t.id] = t
	}
	for each, now := range stats {
		if each.last.id == 0 { // a process that is new to us has no baseline, nor have its threads
			before = nil
		}
		load.CPU += time.Duration(max(now.ticks-each.last.ticks, 0)) * sample.Tick
		load.Faults += int(max(now.faults-each.last.faults, 0))
		each.last = now
	}
	if before == nil || elapsed < 0 {
		p.watch.choose(tasks, 0, 0) // by name alone
		return
	}
	tasks = since(tasks, before)
	p.watch.choose(tasks, elapsed, p.game.FPS*elapsed.Seconds())
	if allTicks > 0 {
		r.Add(series.GameCPU, min(100, 100*float64(load.CPU/sample.Tick)/float64(allTicks)))
	}
	r.Add(series.MajorFaults, float64(load.Faults)/elapsed.Seconds())
	if len(tasks) == 0 || len(before) == 0 {
		r.Lack("the game's threads cannot be read", series.BusiestThread)
		return
	}
	load.Threads = busiest(tasks, elapsed, clusters)
	var top time.Duration
	if len(load.Threads) > 0 {
		top = load.Threads[0].CPU
	}
	r.Add(series.BusiestThread, min(100, 100*float64(top)/float64(elapsed)))
	r.Load = load
}

// since turns the threads' counts into what each did after the previous reading.
func since(tasks []task, before map[int32]task) []task {
	for i := range tasks {
		t := &tasks[i]
		if old, known := before[t.id]; known && old.start == t.start {
			t.ticks -= old.ticks
			t.schedBefore = old.sched
		} else if known { // a new thread with an old id
			t.schedBefore = counters{}
		}
		t.hasSched = t.sched.ran > 0 || t.schedBefore.ran > 0
		if t.sched.ran > 0 {
			t.sched.ran -= t.schedBefore.ran
			t.sched.waited -= t.schedBefore.waited
			t.sched.slices -= t.schedBefore.slices
		}
	}
	return tasks
}

// busiest lists the threads that ran most, the busiest first.
func busiest(tasks []task, elapsed time.Duration, clusters *clusters) (out []sample.ThreadLoad) {
	const alwaysListed = 4 // however little they ran
	for _, t := range tasks {
		load := sample.ThreadLoad{TID: t.id, Name: t.name, CPU: time.Duration(t.ticks) * sample.Tick}
		if t.hasSched {
			load.CPU = t.sched.ran.Round(time.Millisecond)
			load.Waited = max(t.sched.waited, 0).Round(time.Millisecond)
			load.HasWaited = true
		}
		// If a thread ran for more than the time that passed, the previous reading must have missed it.
		if load.CPU >= sample.Tick/2 && load.CPU <= elapsed*5/4 {
			clusters.setSpeed(t.core, &load)
			out = append(out, load)
		}
	}
	slices.SortStableFunc(out, func(a, b sample.ThreadLoad) int { return cmp.Compare(b.CPU, a.CPU) })
	n := min(len(out), sample.MaxThreads)
	for n > alwaysListed && out[n-1].CPU < sample.ListedCPU {
		n--
	}
	return out[:n]
}
