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
	times int
	retry time.Duration
	said  []byte
}

// contents are files as they were at one moment.
type contents struct {
	byPath map[string][]byte // valid until the shell's next command
	uptime time.Duration
	at     time.Duration // on the run's clock
	doubt  time.Duration
	// The phone's wall clock at the end of the reply, or 0; and the run's times around it.
	epoch, asked, replied time.Duration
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

// read returns nil if the reply makes no sense. cat does not say where a file ends, so /proc/uptime
// stands before each; no other file has a line like its one. Paths with a * come last, and all that they match goes under the first of them.
func (f *files) read(ctx context.Context, sh Shell, paths ...string) (*contents, error) {
	c, asked := &contents{byPath: make(map[string][]byte, len(paths))}, sh.Now()
	var args, wanted []string
	for _, path := range paths {
		if failed := f.failures[path]; failed != nil && asked < failed.retry {
			c.byPath[path] = failed.said
		} else if len(wanted) > 0 && strings.Contains(wanted[len(wanted)-1], "*") {
			args = append(args, path)
		} else {
			args, wanted = append(args, uptimeFile, path), append(wanted, path)
		}
	}
	if len(wanted) == 0 {
		return nil, nil
	}
	out, err := sh.Cat(ctx, args...)
	if err != nil {
		return nil, err
	}
	out, c.epoch = cutEpoch(out)
	c.asked, c.replied = asked, sh.Now()
	n, from, at := 0, 0, 0
	for line := range bytes.Lines(out) {
		if n == len(wanted) {
			break
		}
		at += len(line)
		if uptime, is := parseUptime(line); is {
			if n > 0 {
				c.byPath[wanted[n-1]] = out[from : at-len(line)]
			}
			n, from, c.uptime = n+1, at, uptime
		}
	}
	if n < len(wanted) {
		return nil, nil
	}
	c.byPath[wanted[n-1]] = out[from:]
	for _, path := range wanted {
		f.note(path, c.byPath[path], asked)
	}
	c.at, c.doubt = f.clock.place(c.uptime, asked, sh.Now())
	return c, nil
}

func isComplaint(text []byte) bool { return len(text) == 0 || bytes.HasPrefix(text, []byte("cat: ")) }

func (f *files) note(path string, text []byte, now time.Duration) {
	const patience = 3
	if !isComplaint(text) || strings.Contains(path, "*") {
		delete(f.failures, path)
		return
	}
	if f.failures == nil || len(f.failures) > 100 { // those of processes that have ended
		f.failures = map[string]*failure{}
	}
	failed := cmp.Or(f.failures[path], &failure{})
	failed.times, failed.said, f.failures[path] = failed.times+1, bytes.Clone(text), failed
	if failed.times >= patience {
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
	least, most := uptime-replied, uptime-asked+sample.Tick
	if c.known && c.least-slack <= most && c.most+slack >= least { // otherwise one side has slept
		least, most = max(least, c.least-slack), min(most, c.most+slack)
	}
	*c = bootClock{true, least, most, replied}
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
