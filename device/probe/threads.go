package probe

import (
	"cmp"
	"maps"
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
		p.watch.chooseAtStart(tasks)
		return
	}
	p.noteBirths(tasks, before, c.at)
	tasks = since(tasks, before)
	if allTicks > 0 {
		r.Add(series.GameCPU, min(100, 100*float64(load.CPU/sample.Tick)/float64(allTicks)))
	}
	r.Add(series.MajorFaults, float64(load.Faults)/elapsed.Seconds())
	if len(tasks) == 0 || len(before) == 0 {
		r.Lack("the game's threads cannot be read", series.BusiestThread)
		return
	}
	p.listBusiest(tasks, clusters, load)
	p.watch.choose(load, tasks, p.game)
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

// noteBirths finds the threads that neither the shell nor the previous reading has seen, and forgets those that are no longer young.
func (p *processes) noteBirths(tasks []task, before map[int32]task, now time.Duration) {
	const youngFor = 5 * time.Second // as far as the rules for a hitch look back for what is usual
	maps.DeleteFunc(p.bornAt, func(_ int32, at time.Duration) bool { return now-at > youngFor })
	if p.bornAt == nil {
		p.bornAt = map[int32]time.Duration{}
	}
	for _, t := range tasks {
		if _, known := before[t.id]; !known && t.schedBefore.ran == 0 {
			p.bornAt[t.id] = now
		}
	}
}

// listBusiest gives a load the threads that ran most, the busiest first, and the time of the others.
func (p *processes) listBusiest(tasks []task, clusters *clusters, load *sample.Load) {
	const alwaysListed = 4 // however little they ran
	var all []sample.ThreadLoad
	for _, t := range tasks {
		own := sample.ThreadLoad{TID: t.id, Name: t.name, CPU: time.Duration(t.ticks) * sample.Tick}
		_, own.Young = p.bornAt[t.id]
		if t.hasSched {
			own.CPU = t.sched.ran.Round(time.Millisecond)
			own.Waited = max(t.sched.waited, 0).Round(time.Millisecond)
			own.HasWaited = true
			own.Wakings = int(max(t.sched.slices, 0))
		}
		// If a thread ran for more than the time that passed, the previous reading must have missed it.
		if own.CPU > 0 && own.CPU <= load.Elapsed*5/4 {
			clusters.setSpeed(t.core, &own)
			all = append(all, own)
		}
	}
	slices.SortStableFunc(all, func(a, b sample.ThreadLoad) int { return cmp.Compare(b.CPU, a.CPU) })
	for i, t := range all {
		isBusy := t.CPU >= sample.ListedCPU || i < alwaysListed && t.CPU >= sample.Tick/2
		if isBusy && i < sample.MaxThreads {
			load.Threads = append(load.Threads, t)
		} else {
			load.Unlisted += t.CPU
		}
	}
}
