package probe

import (
	"bytes"
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"frametop/stats/sample"
)

const uptimeFile = "/proc/uptime"

// files reads many files with one command.
// A file that keeps failing is only tried now and then.
type files struct {
	failures map[string]*failure
	clock    bootClock
}

type failure struct {
	times     int
	retry     time.Duration
	complaint []byte
}

// contents are files as they were at one moment.
type contents struct {
	byPath map[string][]byte // valid until the shell's next command
	uptime time.Duration
	at     time.Duration // on the run's clock
	doubt  time.Duration // how far off at may be
	epoch  time.Duration // the phone's wall clock at the end of the reply, or 0

	asked, replied time.Duration // on the run's clock
}

func parseUptime(line []byte) (time.Duration, bool) {
	up, idle, _ := bytes.Cut(bytes.TrimSpace(line), []byte(" "))
	if len(line) > 40 || !bytes.Contains(up, []byte(".")) || !bytes.Contains(idle, []byte(".")) {
		return 0, false
	}
	d, err := time.ParseDuration(string(up) + "s")
	_, idleErr := strconv.ParseFloat(string(idle), 64)
	return d, err == nil && idleErr == nil
}

// read returns nil if the reply makes no sense. Paths with a * must come last, and all that they match goes under the first of them.
//
// cat does not say where a file ends, so /proc/uptime is read before each as a separator. No other file has a line like its one.
func (f *files) read(ctx context.Context, sh Shell, paths ...string) (*contents, error) {
	c := &contents{byPath: make(map[string][]byte, len(paths)), asked: sh.Now()}
	var args, wanted []string
	for _, path := range paths {
		failed := f.failures[path]
		followsGlob := len(wanted) > 0 && strings.Contains(wanted[len(wanted)-1], "*")
		switch {
		case failed != nil && c.asked < failed.retry:
			c.byPath[path] = failed.complaint
		case followsGlob:
			args = append(args, path)
		default:
			args = append(args, uptimeFile, path)
			wanted = append(wanted, path)
		}
	}
	if len(wanted) == 0 {
		return nil, nil
	}
	out, err := sh.Cat(ctx, args...)
	if err != nil {
		return nil, err
	}
	c.replied = sh.Now()
	out, c.epoch = cutEpoch(out)
	if !c.split(out, wanted) {
		return nil, nil
	}
	for _, path := range wanted {
		f.recordFailure(path, c.byPath[path], c.asked)
	}
	c.at, c.doubt = f.clock.place(c.uptime, c.asked, sh.Now())
	return c, nil
}

// split gives each path the text that follows its line of uptime. It reports whether there was a line for each.
func (c *contents) split(out []byte, paths []string) bool {
	var found, fileStart, offset int
	for line := range bytes.Lines(out) {
		lineStart := offset
		offset += len(line)
		uptime, isSeparator := parseUptime(line)
		if !isSeparator {
			continue
		}
		if found > 0 {
			c.byPath[paths[found-1]] = out[fileStart:lineStart]
		}
		c.uptime = uptime
		fileStart = offset
		found++
		if found == len(paths) {
			c.byPath[paths[found-1]] = out[fileStart:]
			return true
		}
	}
	return false
}

func isComplaint(text []byte) bool { return len(text) == 0 || bytes.HasPrefix(text, []byte("cat: ")) }

// recordFailure counts a file that could not be read, and forgets the failures of one that could.
func (f *files) recordFailure(path string, text []byte, now time.Duration) {
	if !isComplaint(text) || strings.Contains(path, "*") {
		delete(f.failures, path)
		return
	}
	if f.failures == nil || len(f.failures) > 100 { // The files of processes that have ended would pile up.
		f.failures = map[string]*failure{}
	}
	failed := cmp.Or(f.failures[path], &failure{})
	failed.times++
	failed.complaint = bytes.Clone(text)
	f.failures[path] = failed
	if failed.times >= maxFailures {
		failed.retry = now + time.Minute
	}
}

// why says why a file gave no value.
func (c *contents) why(path string) string {
	switch text := c.byPath[path]; {
	case bytes.Contains(text, []byte("denied")):
		return "the phone denies access to " + path
	case isComplaint(text):
		return "the phone has no " + path
	}
	return path + " does not hold it"
}

// bootClock maps /proc/uptime onto the run's clock. A reading was taken before its reply came,
// so the quickest reply gives the best estimate. Frames are placed in the same way.
type bootClock struct {
	known       bool
	least, most time.Duration // what uptime minus the run's time can be
	at          time.Duration
}

func (c *bootClock) place(uptime, asked, replied time.Duration) (at, doubt time.Duration) {
	const drift = 5000 // the clocks may part by one in this many
	slack := (replied - c.at) / drift
	least := uptime - replied
	most := uptime - asked + sample.Tick
	if c.known && c.least-slack <= most && c.most+slack >= least { // otherwise one side has slept
		least = max(least, c.least-slack)
		most = min(most, c.most+slack)
	}
	*c = bootClock{known: true, least: least, most: most, at: replied}
	return (uptime - least).Round(time.Microsecond), (most - least).Round(time.Millisecond)
}

// readFile returns one file, or cat's complaint about it.
func readFile(ctx context.Context, sh Shell, path string) ([]byte, error) {
	out, err := sh.Cat(ctx, path)
	out, _ = cutEpoch(out)
	return out, err
}

// cutEpoch takes off the time with which Reader ends a reply.
func cutEpoch(out []byte) (files []byte, epoch time.Duration) {
	last := bytes.LastIndexByte(bytes.TrimRight(out, "\r\n"), '\n') + 1
	if text, found := bytes.CutPrefix(bytes.TrimSpace(out[last:]), []byte("@ ")); found {
		if epoch, err := time.ParseDuration(string(text) + "s"); err == nil {
			return out[:last], epoch
		}
	}
	return out, 0
}
