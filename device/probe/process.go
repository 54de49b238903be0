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

var processSeries = []series.Name{
	series.GameCPU, series.BusiestThread, series.RSS, series.Swap, series.Heap, series.FileMemory, series.GPUMemory, series.MajorFaults,
}

// process is one of the game's processes.
type process struct {
	pid  int32
	name string
	last task // at the previous reading; its id is 0 before the first
}

func (p *process) file(name string) string { return fmt.Sprintf("/proc/%d/%s", p.pid, name) }

// processes follows all of the game's processes, through restarts.
type processes struct {
	game   Game
	search retry.Backoff
	all    []*process
	uid    int64
	watch  watch
	bornAt map[int32]time.Duration // of the threads that have begun of late

	// At the previous reading. threads is nil before the first.
	threads    map[int32]task
	uptime, at time.Duration
}

func (p *processes) paths() (out []string) {
	var tasks []string
	for _, each := range p.all {
		out = append(out, each.file("status"), each.file("stat"))
		tasks = append(tasks, each.file("task/*/stat"))
	}
	return slices.Concat(out, []string{p.watch.path()}, tasks)
}

const (
	maxProcesses = 8
	// These are the first waits between scans of the phone's processes.
	scanWhileMissing = time.Second
	scanOnceFound    = 30 * time.Second
)

// forget drops all that is known of the game's processes.
func (p *processes) forget() {
	p.all = nil
	p.threads = nil
	p.watch.threads = framePair{}
}

// find scans all the phone's processes, which is costly. So it does so for a new surface or process, and otherwise ever more rarely.
func (p *processes) find(ctx context.Context, sh Shell, game Game) error {
	if game.Package != p.game.Package || game.UID != p.game.UID {
		p.forget()
	}
	p.game.FPS, p.game.Hz = game.FPS, game.Hz // A change of these is no reason to scan.
	if game != p.game {
		p.game = game
		p.search = retry.Backoff{}
	}
	wait := scanOnceFound
	if len(p.all) == 0 {
		wait = scanWhileMissing
	}
	if game.Package == "" || !p.search.Due(sh.Now(), wait) {
		return nil
	}
	out, err := sh.Run(ctx, "ps", "-A", "-o", "PID,NAME")
	if err != nil {
		return err
	}
	// A process that has gone is left for read to notice.
	found := slices.DeleteFunc(parseProcesses(out, game.Package), p.isKnown)
	if len(found) == 0 {
		return nil
	}
	found, err = p.keepOwn(ctx, sh, found)
	room := maxProcesses - len(p.all)
	p.all = append(p.all, found[:min(len(found), room)]...)
	if len(p.all) > 0 {
		p.search.Next = sh.Now() + scanOnceFound
	}
	return err
}

func (p *processes) isKnown(other *process) bool {
	return slices.ContainsFunc(p.all, func(known *process) bool { return known.pid == other.pid })
}

// isRenderer reports whether a process draws some app's WebView. It has a uid of its own, and the name of the WebView's package.
func isRenderer(name string) bool { return strings.Contains(name, ":sandboxed_process") }

func parseProcesses(ps []byte, pkg string) (out []*process) {
	for line := range bytes.Lines(ps) {
		words := strings.Fields(string(line))
		if len(words) != 2 || len(out) >= 4*maxProcesses {
			continue
		}
		name := words[1]
		if !sample.OwnsProcess(pkg, name) && !isRenderer(name) {
			continue
		}
		if pid, err := strconv.ParseInt(words[0], 10, 32); err == nil && pid > 0 {
			out = append(out, &process{pid: int32(pid), name: name})
		}
	}
	return out
}

// keepOwn leaves out the processes of a copy of the game that another user has, and the renderers of apps in the background.
func (p *processes) keepOwn(ctx context.Context, sh Shell, found []*process) ([]*process, error) {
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
		uid, _ := namedNumber(c.byPath[each.file("status")], "Uid")
		return uid
	}
	// Before Android 12 a surface does not say whose it is. The uid is then that of the processes so far, or else of the one in front.
	uid := int64(p.game.UID)
	if len(p.all) > 0 {
		uid = cmp.Or(uid, p.uid)
	}
	front := coll.Without(found, func(each *process) bool { return !inFront(each) })
	for _, each := range slices.Concat(front, found) {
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
	first := p.all[0]
	stats := p.readStats(c, r)
	switch {
	case !slices.ContainsFunc(p.all, func(each *process) bool { return !isRenderer(each.name) }):
		p.forget()
		r.Lack("the game's process ended", processSeries...)
	case len(stats) == 0:
		r.Lack(c.why(first.file("stat")), processSeries...)
	default:
		p.readMemory(c, r)
		p.readThreads(c, c.byPath[first.file("task/*/stat")], stats, allTicks, clusters, r)
		if r.Load != nil {
			r.Load.Watched = watched
		}
	}
}

// readStats returns the stat file of each process that has one, and drops the processes that have gone.
func (p *processes) readStats(c *contents, r *Result) map[*process]task {
	stats := map[*process]task{}
	var living []*process
	for _, each := range p.all {
		text := c.byPath[each.file("stat")]
		now := cmp.Or(parseTasks(text)...)
		pidReused := now.id != 0 && each.last.id != 0 && now.start != each.last.start
		if bytes.Contains(text, []byte("No such")) || pidReused {
			r.Gone = append(r.Gone, life.Gone{Process: each.name, PID: each.pid, At: c.at})
			p.search = retry.Backoff{}
			continue
		}
		living = append(living, each)
		if now.id != 0 {
			stats[each] = now
			r.PIDs = append(r.PIDs, each.pid)
		}
	}
	p.all = living
	return stats
}

func (p *processes) readMemory(c *contents, r *Result) {
	rss := p.statusMB(c, "VmRSS")
	swap := p.statusMB(c, "VmSwap")
	heap := p.statusMB(c, "RssAnon")
	if heap != nil {
		*heap += maybe.Value(swap)
	}
	unread := c.why(p.all[0].file("status"))
	series.AddOr(&r.Reading, series.RSS, rss, unread)
	series.AddOr(&r.Reading, series.Swap, swap, unread)
	if rss != nil {
		unread = "the phone's kernel does not tell the kinds of memory apart"
	}
	series.AddOr(&r.Reading, series.Heap, heap, unread)
	series.AddOr(&r.Reading, series.FileMemory, p.statusMB(c, "RssFile"), unread)
}

// statusMB adds up a line of the processes' status files. It is nil if none has that line.
func (p *processes) statusMB(c *contents, key string) (sum *float64) {
	for _, each := range p.all {
		if kB, ok := namedNumber(c.byPath[each.file("status")], key); ok {
			sum = new(maybe.Value(sum) + float64(kB)/1024)
		}
	}
	return sum
}
