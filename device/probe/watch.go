package probe

import (
	"bytes"
	_ "embed" // the shell's functions
	"fmt"
	"strconv"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"frametop/stats/engine"
	"frametop/stats/sample"
	"frametop/stats/threads"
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
	finder  threads.Finder
	threads framePair
	sampled framePair // those that the shell was last asked for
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
	return "samples:" + w.threads.main.schedFile() + ":" + w.threads.render.schedFile()
}

// read returns what was sampled since the last reading, or nil.
// The shell prints a line that names the two files, and then each sample after a comma.
func (w *watch) read(c *contents) *sample.Watched {
	const longestStep = 5 * time.Second // A longer one means that the phone's clock was set.
	main, render := w.sampled.main, w.sampled.render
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
	if main.id != w.threads.main.id || render.id != w.threads.render.id {
		w.lastAt = 0
	}
	if out.Steps == "" || out.From < 0 {
		return nil
	}
	return out
}
