package life

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"frametop/stats/maybe"
	"frametop/stats/sample"
)

func readBacktrace(ctx context.Context, ph Phone, e *exit, withMessages bool) ([]string, error) {
	const reportLead = 10 * time.Second // how long before the exit its crash report may have begun
	startEpoch, known, err := readClock(ctx, ph)
	if !known {
		return nil, err
	}
	since := epochText(startEpoch + e.at - reportLead)
	out, err := ph.Run(ctx, slices.Concat([]string{"logcat", "-b", "crash", "-d"}, lineFormat, []string{"-T", since})...)
	report := backtrace(out, e.process)
	if !withMessages {
		report = sample.WithoutMessages(report)
	}
	return report[:min(len(report), sample.MaxBacktrace)], err
}

// registers are the lines of a native crash that say nothing without a debugger.
var registers = regexp.MustCompile(`^\s*(?:\w{2,3} +[0-9a-f]{8,16} *)+$|^(?:\*\*\* ?)+$|^\s*$`)

// backtrace picks a process's last report from the crash buffer.
// A native report is written by another process, and names the one that crashed.
func backtrace(buffer []byte, process string) []string {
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
		if strings.Contains(e.text, ">>> "+process+" <<<") || strings.HasPrefix(e.text, "Process: "+process+", ") {
			found = reports[e.pid]
		}
	}
	return maybe.Value(found)
}
