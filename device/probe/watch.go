package probe

import (
	"bytes"
	"cmp"
	_ "embed" // the shell's functions
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"frametop/stats/coll"
	"frametop/stats/engine"
	"frametop/stats/sample"
)

//go:embed reader.sh
var reader string

// Reader defines the shell functions behind Shell.Cat. A shell that lacks what they need gets cat, and no samples.
func Reader() string {
	return `if [ -n "$KSH_VERSION" ] && [ -n "$EPOCHREALTIME" ]; then eval ` + shellescape.Quote(strings.ReplaceAll(reader, "\r", "")) +
		`; else frametop_read() { cat $*; }; frametop_idle() { :; }; fi`
}

// counters are a thread's schedstat. A kernel that does not count them prints zeros.
type counters struct {
	ran, waited time.Duration
	slices      int64
}

// counterWords is the number of words in a schedstat file.
const counterWords = 3

func parseCounters(words [][]byte) (c counters) {
	n := func(i int) int64 {
		v, _ := strconv.ParseInt(string(words[i]), 10, 60)
		return max(v, 0)
	}
	return counters{ran: time.Duration(n(0)), waited: time.Duration(n(1)), slices: n(2)}
}

// since is how far the counters have moved from an earlier sample.
func (c counters) since(old counters) sample.ThreadTimes {
	return sample.ThreadTimes{
		Ran:    c.ran.Round(sample.StepGrain) - old.ran.Round(sample.StepGrain),
		Waited: max(c.waited.Round(sample.StepGrain)-old.waited.Round(sample.StepGrain), 0),
	}
}

// watch has the shell sample the two threads that make the frames, many times between two readings.
type watch struct {
	threads [2]task // the main thread and the render thread, which may be the same; the ids are 0 for none
	sampled [2]task // those that the shell was last asked for
	clock   bootClock

	last   threadSample
	lastAt time.Duration // 0 if there is no sample to go on from
}

// threadSample is the two threads' counters at one moment.
type threadSample struct{ main, render counters }

func (t task) watched() sample.WatchedThread {
	if t.id == t.pid {
		return sample.WatchedThread{TID: t.id, Name: engine.NameOfFirstThread(t.name)}
	}
	return sample.WatchedThread{TID: t.id, Name: t.name}
}

func (t task) schedFile() string {
	if t.id == 0 {
		return ""
	}
	return fmt.Sprintf("/proc/%d/task/%d/schedstat", t.pid, t.id)
}

func (w *watch) path() string {
	return "samples:" + w.threads[0].schedFile() + ":" + w.threads[1].schedFile()
}

// read returns what was sampled since the last reading, or nil.
// The shell prints a line that names the two files, and then each sample after a comma.
func (w *watch) read(c *contents) *sample.Watched {
	const longestStep = 5 * time.Second // A longer one means that the phone's clock was set.
	main, render := w.sampled[0], w.sampled[1]
	w.sampled = w.threads
	header, samples, _ := bytes.Cut(c.byPath[w.path()], []byte(","))
	if c.epoch == 0 || string(header) != "S "+main.schedFile()+" "+render.schedFile() {
		w.lastAt = 0
		return nil
	}
	now, _ := w.clock.place(c.epoch, c.asked, c.replied)
	out := &sample.Watched{From: w.lastAt, Main: main.watched(), Render: render.watched()}
	for text := range bytes.SplitSeq(samples, []byte(",")) {
		words := bytes.Fields(text)
		if len(words) != 1+2*counterWords { // A thread has ended.
			continue
		}
		epoch, _ := time.ParseDuration(string(words[0]) + "s")
		at := (now + epoch - c.epoch).Round(time.Millisecond)
		next := threadSample{main: parseCounters(words[1:]), render: parseCounters(words[1+counterWords:])}
		countersFell := next.main.ran < w.last.main.ran || next.render.ran < w.last.render.ran
		switch {
		case w.lastAt == 0 || (at-w.lastAt).Abs() > longestStep || countersFell:
			out.From = at
			out.Steps = ""
		case at <= w.lastAt:
			continue
		default:
			step := sample.Step{Length: at - w.lastAt, Main: next.main.since(w.last.main), Render: next.render.since(w.last.render)}
			out.Steps = out.Steps.Append(step)
		}
		w.last = next
		w.lastAt = at
	}
	if main.id != w.threads[0].id || render.id != w.threads[1].id {
		w.lastAt = 0
	}
	if out.Steps == "" || out.From < 0 {
		return nil
	}
	return out
}

// choose finds the threads by their names, and otherwise takes the busiest two that wake for every frame.
// tasks hold what each did over a time, in which the game drew so many frames.
func (w *watch) choose(tasks []task, over time.Duration, frames float64) {
	tasks = coll.Without(tasks, func(t task) bool { return t.sched.ran <= 0 })
	slices.SortStableFunc(tasks, func(a, b task) int { return cmp.Compare(b.sched.ran, a.sched.ran) })
	// The thread that is watched stays, unless one with as good a claim is far busier.
	first := func(fits func(task, engine.Role) bool) task {
		all := coll.Without(tasks, func(t task) bool { return !fits(t, engine.RoleOf(t.name)) })
		if i := slices.IndexFunc(all, func(t task) bool { return t.id == w.threads[0].id || t.id == w.threads[1].id }); i >= 0 && 2*all[i].sched.ran > all[0].sched.ran {
			return all[i]
		}
		return cmp.Or(all...)
	}
	main := first(func(_ task, r engine.Role) bool { return r.RunsGame() })
	render := first(func(_ task, r engine.Role) bool { return r.OfEngine && r.Renders })
	wakes := func(t task, r engine.Role) bool {
		perFrame := float64(t.sched.slices) / frames
		return t.id != main.id && t.id != render.id && !r.OfEngine && !r.Background && perFrame >= 0.8 && perFrame <= 20 && t.sched.ran > over/100 && t.sched.ran < over*97/100
	}
	if main.id+render.id == 0 {
		render = first(func(t task, r engine.Role) bool { return r.Renders && wakes(t, r) })
	}
	if main.id == 0 && render.id != 0 { // the UI toolkit and Flutter build their frames on the process's first thread
		main = first(func(t task, _ engine.Role) bool { return t.id == render.pid })
	}
	if main.id == 0 {
		main = first(wakes)
		render = cmp.Or(render, first(wakes))
	}
	// In a freeze no thread shows itself.
	if main = cmp.Or(main, render); main.id != 0 {
		if render.id == 0 && main.id == w.threads[0].id {
			render = w.threads[1]
		}
		w.threads = [2]task{main, cmp.Or(render, main)}
	}
}
