package life

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"frametop/stats/maybe"
	"frametop/stats/sample"
)

// end is a fault or the end of a process, as far as one witness knows it.
type end struct {
	process    string
	pid        int32 // 0 if it is not known
	user       int   // Android's; -1 if it is not known
	at         time.Duration
	reason     sample.ExitReason // empty if it is not known yet
	gone       bool              // the process is no more
	background bool
}

// UIDsPerUser is the number of uids that each of Android's users has.
const UIDsPerUser = 100_000

// parseEvent reads a line of the event log. A crash does not give its process's id: a native one has the system's there.
func parseEvent(e entry) (_ end, isEnd bool) {
	v := strings.Split(strings.Trim(e.text, "[]"), ",")
	if len(v) < 4 {
		return end{}, false
	}
	out := end{process: v[2], pid: number(v[1]), user: int(number(v[0])), at: e.at}
	switch e.tag {
	case "am_crash":
		out.pid, out.user, out.reason = 0, int(number(v[1])), sample.Crash
		if slices.Contains(v, "Native crash") {
			out.reason = sample.NativeCrash
		}
	case "am_anr":
		out.reason = sample.ANR
	case "am_proc_died":
		out.gone = true
	case "am_kill":
		out.gone = true
		if len(v) > 4 && (strings.HasPrefix(v[4], "stop ") || v[4] == "remove task") {
			out.reason = sample.Stopped
		}
	default:
		return end{}, false
	}
	return out, true
}

var exitField = regexp.MustCompile(`(?:^|\s)(pid|realUid|process|reason|status|importance|description)=(\S+)|(timestamp)=(\d\S+ \S+)`)

// parseExitInfo lists the ends that Android remembers, from version 11. Their times are the phone's local ones, read as if that were UTC.
func parseExitInfo(text []byte) (out []end, available bool) {
	for _, record := range bytes.Split(text, []byte("ApplicationExitInfo #"))[1:] {
		fields := map[string]string{}
		for _, m := range exitField.FindAllStringSubmatch(string(record), -1) {
			fields[m[1]+m[3]] = cmp.Or(fields[m[1]+m[3]], m[2]+m[4])
		}
		// A game in front, or behind a screen that has gone dark, has one of these.
		const foregroundService, topSleeping = 125, 325
		importance := number(fields["importance"])
		e := end{process: fields["process"], pid: number(fields["pid"]), user: -1, gone: true, background: importance > foregroundService && importance != topSleeping}
		if uid := number(fields["realUid"]); uid > 0 {
			e.user = int(uid / UIDsPerUser)
		}
		if at, err := time.Parse(time.DateTime, fields["timestamp"]); err == nil {
			e.at = time.Duration(at.UnixNano())
		}
		e.reason = reasonOf(number(fields["reason"]), number(fields["status"]), fields["description"], e.background)
		out = append(out, e)
	}
	return out, bytes.Contains(text, []byte("PROCESS EXIT INFO"))
}

// reasonOf goes by the numbers of Android's ApplicationExitInfo, since its labels change. It is empty while Android does not know.
func reasonOf(reason, status int32, description string, background bool) sample.ExitReason {
	const (
		notYet, exitSelf, signalled, lowMemory, crash, native, anr, initFailure = 0, 1, 2, 3, 4, 5, 6, 7
		permissionChange, userRequested, userStopped, packageState, updated     = 8, 10, 11, 15, 16
	)
	switch fatal := status >= 4 && status <= 8 || status == 11 || status == 31; { // SIGILL to SIGFPE, SIGSEGV and SIGSYS
	case reason == notYet:
		return ""
	case reason == exitSelf && status == 0:
		return sample.OwnExit
	case reason == exitSelf:
		return sample.ErrorExit
	case reason == native, reason == signalled && fatal:
		return sample.NativeCrash
	case reason == crash, reason == initFailure:
		return sample.Crash
	case reason == anr:
		return sample.ANR
	case reason == lowMemory, strings.HasPrefix(description, "MemoryLimiter"):
		return sample.LowMemory
	case slices.Contains([]int32{permissionChange, userRequested, userStopped, packageState, updated}, reason):
		return sample.Stopped
	case background:
		return sample.Evicted
	}
	return sample.Killed
}

// registers are the lines of a native crash that say nothing without a debugger.
var registers = regexp.MustCompile(`^\s*(?:\w{2,3} +[0-9a-f]{8,16} *)+$|^(?:\*\*\* ?)+$|^\s*$`)

// backtrace picks a process's last report from the crash buffer. A native one is written by another process, and names its victim.
func backtrace(buffer []byte, process string) []string {
	var found *[]string
	reports := map[int32]*[]string{} // the one that each writer is at
	for line := range strings.Lines(string(buffer)) {
		e, isEntry := parseEntry(line)
		if !isEntry {
			continue
		}
		if reports[e.pid] == nil || strings.HasPrefix(e.text, "*** ***") || strings.HasPrefix(e.text, "FATAL EXCEPTION") {
			reports[e.pid] = &[]string{}
		}
		if report := reports[e.pid]; len(*report) < sample.MaxBacktrace && !registers.MatchString(e.text) {
			*report = append(*report, fmt.Sprintf("%.400s", strings.ReplaceAll(e.text, "\t", "    ")))
		}
		if strings.Contains(e.text, ">>> "+process+" <<<") || strings.HasPrefix(e.text, "Process: "+process+", ") {
			found = reports[e.pid]
		}
	}
	return maybe.Value(found)
}
