package life

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"frametop/device/link"
	"frametop/stats/maybe"
	"frametop/stats/sample"
)

// A crash's report begins within these times before and after the crash is first known.
const (
	reportLead = 10 * time.Second
	reportLag  = 500 * time.Millisecond
)

// lacksBacktrace returns an exit whose report is still to be read, or nil.
func (w *Watcher) lacksBacktrace() *trackedExit {
	for _, t := range w.unreported() {
		if t.wantsBacktrace() && w.clock.known {
			return t
		}
	}
	return nil
}

func (t *trackedExit) wantsBacktrace() bool {
	mayHaveOne := t.reason == sample.Crash || t.reason == sample.NativeCrash || t.reason == sample.ErrorExit
	return mayHaveOne && !t.backtraceAsked
}

func (w *Watcher) readBacktrace(ctx context.Context) error {
	t := w.lacksBacktrace()
	since := w.clock.lowestStamp(w.clock.unadjusted(t.at - reportLead))
	reply, err := w.runCommand(ctx, logcat(since, "-b", "crash", "-d"))
	if err != nil && !errors.Is(err, link.ErrNoAnswer) {
		return err // A phone that was away is asked again, and one that hangs is not.
	}
	t.backtraceAsked = true
	report := backtrace(reply.Output, t.process, w.clock.stamp(t.at+reportLag))
	if !w.opts.CrashMessages {
		report = sample.WithoutMessages(report)
	}
	t.backtrace = sample.Shortened(report)
	return err
}

// registers are the lines of a native crash that say nothing without a debugger.
var registers = regexp.MustCompile(`^\s*(?:\w{2,3} +[0-9a-f]{8,16} *)+$|^(?:\*\*\* ?)+$|^\s*$`)

// backtrace picks a process's last report up to a time from the crash buffer.
// A native report is written by another process, and names the one that crashed.
func backtrace(buffer []byte, process string, until time.Duration) []string {
	var found *[]string
	reports := map[int32]*[]string{} // the latest report of each process that writes one
	for line := range strings.Lines(string(buffer)) {
		e, isEntry := parseEntry(line)
		if !isEntry {
			continue
		}
		startsReport := strings.HasPrefix(e.text, "*** ***") || strings.HasPrefix(e.text, "FATAL EXCEPTION")
		if reports[e.pid] == nil || startsReport {
			reports[e.pid] = &[]string{}
		}
		if report := reports[e.pid]; !registers.MatchString(e.text) {
			*report = append(*report, fmt.Sprintf("%.400s", strings.ReplaceAll(e.text, "\t", "    ")))
		}
		namesProcess := strings.Contains(e.text, ">>> "+process+" <<<") || strings.HasPrefix(e.text, "Process: "+process+", ")
		// A later report is that of another crash, unless there is no other.
		if namesProcess && (e.stamp <= until || found == nil) {
			found = reports[e.pid]
		}
	}
	return maybe.Value(found)
}
