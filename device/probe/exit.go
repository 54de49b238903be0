package probe

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"frametop/stats/sample"
)

// death is the end of a process whose reason is not known yet.
type death struct {
	pid   int32
	pkg   string
	at    time.Duration
	tries int
}

// explainDeath asks a few times, since the phone notes an exit a moment after it. last says that there is no next time.
func (p *process) explainDeath(ctx context.Context, sh Shell, last bool) ([]sample.Death, error) {
	const patience = 3
	d := p.death
	if d == nil {
		return nil, nil
	}
	out, err := askService(ctx, sh, "activity", "exit-info", d.pkg)
	if err != nil {
		return nil, err
	}
	reason := parseExitInfo(out, d.pid)
	if reason == "" { // before Android 11 there is only the log
		out, err = sh.Run(ctx, "logcat", "-b", "events", "-d", "-s", "am_proc_start", "am_crash", "am_anr")
		reason = parseEvents(out, d.pid, d.pkg)
	}
	d.tries++
	if reason == "" && d.tries < patience && !last {
		return nil, err
	}
	p.death = nil
	return []sample.Death{{At: d.at, Reason: cmp.Or(reason, sample.UnknownExit)}}, err
}

var exitField = regexp.MustCompile(`(?:^|\s)(pid|reason|status)=(\d+)`)

// parseExitInfo goes by the reason's number, since its label holds brackets. It is empty if the process is not listed.
func parseExitInfo(text []byte, pid int32) sample.ExitReason {
	for entry := range bytes.SplitSeq(text, []byte("ApplicationExitInfo #")) {
		fields := map[string]string{}
		for _, m := range exitField.FindAllSubmatch(entry, -1) {
			fields[string(m[1])] = cmp.Or(fields[string(m[1])], string(m[2]))
		}
		if fields["pid"] != fmt.Sprint(pid) {
			continue
		}
		const signalled = "2"
		fatal := []string{"4", "5", "6", "7", "8", "11"} // SIGILL to SIGFPE, and SIGSEGV
		if fields["reason"] == signalled && slices.Contains(fatal, fields["status"]) {
			return sample.NativeCrash
		}
		return cmp.Or(map[string]sample.ExitReason{
			"1": sample.OwnExit, "3": sample.LowMemory, "4": sample.Crash, "5": sample.NativeCrash, "6": sample.ANR, "10": sample.Stopped,
		}[fields["reason"]], sample.UnknownExit)
	}
	return ""
}

var eventRow = regexp.MustCompile(`(am_\w+) *(?:\( *\d+\))?: \[(.*)`)

// parseEvents finds a crash or an ANR in the event log. A crash does not name the process's id, so it counts only after that one's start.
func parseEvents(text []byte, pid int32, pkg string) (reason sample.ExitReason) {
	started := false
	for _, m := range eventRow.FindAllSubmatch(text, -1) {
		values := strings.Split(string(m[2]), ",")
		if len(values) < 4 {
			continue
		}
		switch own := values[1] == fmt.Sprint(pid); string(m[1]) {
		case "am_proc_start":
			if sample.OwnsProcess(pkg, values[3]) {
				started = own || started && strings.Contains(values[3], ":")
			}
		case "am_anr":
			if own {
				reason = sample.ANR
			}
		case "am_crash":
			if started && sample.OwnsProcess(pkg, values[2]) {
				reason = sample.Crash
				if slices.Contains(values, "Native crash") {
					reason = sample.NativeCrash
				}
			}
		}
	}
	return reason
}
