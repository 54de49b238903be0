package probe

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"frametop/device/internal/retry"
	"frametop/device/life"
	"frametop/stats/coll"
	"frametop/stats/maybe"
	"frametop/stats/sample"
	"frametop/stats/series"
)

var processSeries = []series.Name{series.GameCPU, series.BusiestThread, series.RSS, series.Swap, series.MajorFaults}

// process is one of the game's.
type process struct {
	pid  int32
	name string
	last task // at the previous reading; its id is 0 before the first
}

func (p *process) file(name string) string { return fmt.Sprintf("/proc/%d/%s", p.pid, name) }

// processes follows all of the game's, through restarts.
type processes struct {
	game   Game
	search retry.Backoff
	all    []*process
	uid    int64
	watch  watch

	// At the previous reading. threads is nil before the first.
	threads    map[int32]task
	uptime, at time.Duration
}

func (p *processes) paths() (out []string) {
	var tasks []string
	for _, each := range p.all {
		out, tasks = append(out, each.file("status"), each.file("stat")), append(tasks, each.file("task/*/stat"))
	}
	return slices.Concat(out, []string{p.watch.path()}, tasks)
}

// find scans all the phone's processes, which is costly. So it does so for a new surface or process, and otherwise ever more rarely.
func (p *processes) find(ctx context.Context, sh Shell, game Game) error {
	if game.Package != p.game.Package || game.UID != p.game.UID {
		p.all, p.threads, p.watch.threads = nil, nil, [2]task{}
	}
	if p.game.FPS = game.FPS; game != p.game {
		p.game, p.search = game, retry.Backoff{}
	}
	if game.Package == "" || !p.search.Due(sh.Now(), maybe.Either(len(p.all) == 0, time.Second, 30*time.Second)) {
		return nil
	}
	out, err := sh.Run(ctx, "ps", "-A", "-o", "PID,NAME")
	if err != nil {
		return err
	}
	// A process that has gone is left for read to notice.
	found := slices.DeleteFunc(parseProcesses(out, game.Package), func(n *process) bool {
		return slices.ContainsFunc(p.all, func(o *process) bool { return o.pid == n.pid })
	})
	if len(found) == 0 {
		return nil
	}
	found, err = p.own(ctx, sh, found)
	if p.all = append(p.all, found[:min(len(found), mostProcesses-len(p.all))]...); len(p.all) > 0 {
		p.search.Next = sh.Now() + 30*time.Second
	}
	return err
}

const mostProcesses = 8

// isRenderer reports whether a process draws some app's WebView. It has a uid of its own, and the name of the WebView's package.
func isRenderer(name string) bool { return strings.Contains(name, ":sandboxed_process") }

func parseProcesses(ps []byte, pkg string) (out []*process) {
	for line := range bytes.Lines(ps) {
		words := strings.Fields(string(line))
		if len(words) == 2 && (sample.OwnsProcess(pkg, words[1]) || isRenderer(words[1])) && len(out) < 4*mostProcesses {
			if pid, err := strconv.ParseInt(words[0], 10, 32); err == nil && pid > 0 {
				out = append(out, &process{pid: int32(pid), name: words[1]})
			}
		}
	}
	return out
}

// own leaves out the processes of a copy of the game that another user has, and the renderers of apps in the background.
func (p *processes) own(ctx context.Context, sh Shell, found []*process) ([]*process, error) {
	var paths []string
	for _, each := range found {
		paths = append(paths, each.file("status"), each.file("cpuset"))
	}
	c, err := new(files).read(ctx, sh, paths...)
	if c == nil {
		return nil, err
	}
	inFront := func(each *process) bool { return bytes.Contains(c.byPath[each.file("cpuset")], []byte("top-app")) }
	uidOf := func(each *process) int64 {
		uid, _ := named(c.byPath[each.file("status")], "Uid")
		return uid
	}
	// Before Android 12 a surface does not say whose it is.
	uid := int64(p.game.UID)
	if len(p.all) > 0 {
		uid = cmp.Or(uid, p.uid)
	}
	for _, each := range slices.Concat(coll.Without(found, func(each *process) bool { return !inFront(each) }), found) {
		if !isRenderer(each.name) {
			uid = cmp.Or(uid, uidOf(each))
		}
	}
	p.uid = uid
	return slices.DeleteFunc(found, func(each *process) bool {
		if isRenderer(each.name) {
			return !inFront(each)
		}
		return uidOf(each) != uid && uidOf(each) != 0
	}), nil
}

// read takes the ticks of all cores since the previous reading, or 0.
func (p *processes) read(c *contents, allTicks int64, clusters *clusters, r *Result) {
	watched := p.watch.read(c)
	if len(p.all) == 0 {
		r.Lack("the game's process was not found", processSeries...)
		return
	}
	first, stats := p.all[0], map[*process]task{}
	p.all = slices.DeleteFunc(p.all, func(each *process) bool {
		text := c.byPath[each.file("stat")]
		now := cmp.Or(parseTasks(text)...)
		gone := bytes.Contains(text, []byte("No such")) || now.id != 0 && each.last.id != 0 && now.start != each.last.start
		if gone {
			r.Gone, p.search = append(r.Gone, life.Gone{Process: each.name, PID: each.pid, At: c.at}), retry.Backoff{}
		} else if now.id != 0 {
			stats[each], r.PIDs = now, append(r.PIDs, each.pid)
		}
		return gone
	})
	switch {
	case !slices.ContainsFunc(p.all, func(each *process) bool { return !isRenderer(each.name) }):
		p.all, p.threads, p.watch.threads = nil, nil, [2]task{}
		r.Lack("the game's process ended", processSeries...)
	case len(stats) == 0:
		r.Lack(c.why(first.file("stat")), processSeries...)
	default:
		p.readMemory(c, series.RSS, "VmRSS", r)
		p.readMemory(c, series.Swap, "VmSwap", r)
		p.readThreads(c, c.byPath[first.file("task/*/stat")], stats, allTicks, clusters, r)
		if r.Load != nil {
			r.Load.Watched = watched
		}
	}
}

func (p *processes) readMemory(c *contents, name series.Name, key string, r *Result) {
	sum, found := int64(0), false
	for _, each := range p.all {
		kB, ok := named(c.byPath[each.file("status")], key)
		sum, found = sum+kB, found || ok
	}
	if found {
		r.Add(name, float64(sum)/1024)
	} else {
		r.Lack(c.why(p.all[0].file("status")), name)
	}
}

func (p *processes) readThreads(c *contents, text []byte, stats map[*process]task, allTicks int64, clusters *clusters, r *Result) {
	// Over less, a tick more or less would be a large share.
	const shortest = 30 * sample.Tick
	elapsed := c.uptime - p.uptime
	if p.threads != nil && elapsed >= 0 && elapsed < shortest {
		return
	}
	tasks, before := parseTasks(text), p.threads
	load := &sample.Load{From: p.at, To: c.at, Doubt: c.doubt, Elapsed: elapsed}
	p.threads, p.uptime, p.at = make(map[int32]task, len(tasks)), c.uptime, c.at
	for _, t := range tasks {
		p.threads[t.id] = t
	}
	for each, now := range stats {
		if each.last.id == 0 { // a process that is new to us has no baseline, nor have its threads
			before = nil
		}
		load.CPU, load.Faults = load.CPU+time.Duration(max(now.ticks-each.last.ticks, 0))*sample.Tick, load.Faults+int(max(now.faults-each.last.faults, 0))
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
			t.ticks, t.was = t.ticks-old.ticks, old.sched
		} else if known { // a new thread with an old id
			t.was = counters{}
		}
		if t.sched.ran > 0 {
			t.sched, t.was = counters{t.sched.ran - t.was.ran, t.sched.waited - t.was.waited, t.sched.slices - t.was.slices}, t.sched
		}
	}
	return tasks
}

func busiest(tasks []task, elapsed time.Duration, clusters *clusters) (out []sample.ThreadLoad) {
	const always = 4
	for _, t := range tasks {
		load := sample.ThreadLoad{TID: t.id, Name: t.name, CPU: time.Duration(t.ticks) * sample.Tick}
		if t.was.ran > 0 {
			load.CPU, load.Waited, load.HasWaited = t.sched.ran.Round(time.Millisecond), max(t.sched.waited, 0).Round(time.Millisecond), true
		}
		// More than the time that passed: the previous reading must have missed the thread.
		if load.CPU >= sample.Tick/2 && load.CPU <= elapsed*5/4 {
			clusters.speedOf(t.core, &load)
			out = append(out, load)
		}
	}
	slices.SortStableFunc(out, func(a, b sample.ThreadLoad) int { return cmp.Compare(b.CPU, a.CPU) })
	n := min(len(out), sample.MaxThreads)
	for n > always && out[n-1].CPU < sample.ListedCPU {
		n--
	}
	return out[:n]
}
