package life

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"frametop/stats/sample"
)

// exit is a fault or the end of a process, as far as one source knows it.
type exit struct {
	process     string
	pid         int32 // 0 if it is not known
	user        int   // Android's number for the user, or unknownUser
	at          time.Duration
	reason      sample.ExitReason // empty if it is not known yet
	gone        bool              // the process has ended, which it need not have after an ANR or a crash
	background  bool
	recoverable bool // Android lets the process go on after this crash
	mayPredate  bool // the phone has set its clock back, so it may be from before the run
	// These explain an end for which Android gives no reason.
	evicted    bool // Android killed it in the background
	afterClose bool // the game had just closed an activity
}

const unknownUser = -1

// perceptibleScore is the highest oom_score_adj of a process that the user would miss.
const perceptibleScore = 200

// UIDsPerUser is the number of uids that each of Android's users has.
const UIDsPerUser = 100_000

// parseEvent reads a line of the event log, such as "[0,7120,com.example.game,900,cached]".
func parseEvent(e entry) (_ exit, isExit bool) {
	const userField, pidField, processField, scoreField, killReasonField = 0, 1, 2, 3, 4
	fields := strings.Split(strings.Trim(e.text, "[]"), ",")
	if len(fields) < 4 {
		return exit{}, false
	}
	out := exit{process: fields[processField], pid: number(fields[pidField]), user: int(number(fields[userField])), at: e.at}
	switch e.tag {
	case "am_crash":
		// This event has the user where the others have the pid. Its own pid is of no use: a native crash has the system's there.
		out.user = int(number(fields[pidField]))
		out.pid = 0
		out.reason = sample.Crash
		if slices.Contains(fields, "Native crash") {
			out.reason = sample.NativeCrash
			// Before Android added this last field, the event ended with a line number, which is 0 for a native crash.
			out.recoverable = fields[len(fields)-1] == "1"
		}
	case "am_anr":
		out.reason = sample.ANR
	case "am_proc_died":
		out.gone = true
		out.background = number(fields[scoreField]) > perceptibleScore
	case "am_kill":
		out.gone = true
		out.background = number(fields[scoreField]) > perceptibleScore
		out.evicted = out.background
		if len(fields) > killReasonField && isUsersStop(fields[killReasonField]) {
			out.reason = sample.Stopped
		}
	default:
		return exit{}, false
	}
	return out, true
}

func isUsersStop(killReason string) bool {
	return strings.HasPrefix(killReason, "stop ") || killReason == "remove task"
}

var exitField = regexp.MustCompile(`(?:^|\s)(pid|realUid|process|reason|status|importance|description)=(\S+)|(timestamp)=(\d\S+ \S+)`)

// parseExitInfo lists the exits that Android remembers, from version 11. Their times are the phone's local ones, read as if that were UTC.
func parseExitInfo(text []byte) (out []exit, available bool) {
	for _, record := range bytes.Split(text, []byte("ApplicationExitInfo #"))[1:] {
		fields := map[string]string{}
		for _, m := range exitField.FindAllStringSubmatch(string(record), -1) {
			// Only one of the expression's two halves has matched, and the other's groups are empty.
			key, value := m[1]+m[3], m[2]+m[4]
			fields[key] = cmp.Or(fields[key], value)
		}
		recoverable := fields["description"] == "recoverable_crash"
		e := exit{
			process:     fields["process"],
			pid:         number(fields["pid"]),
			user:        unknownUser,
			gone:        !recoverable,
			recoverable: recoverable,
			background:  isBackground(number(fields["importance"])),
		}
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

// isBackground takes Android's importance of a process, which is lower the more the user sees of it.
func isBackground(importance int32) bool {
	const (
		foregroundService = 125
		topSleeping       = 325 // in front, behind a screen that has gone dark
	)
	return importance > foregroundService && importance != topSleeping
}

// The reasons of Android's ApplicationExitInfo. Their labels change between versions, and their numbers do not.
const (
	reasonUnknown          = 0
	reasonExitSelf         = 1
	reasonSignalled        = 2
	reasonLowMemory        = 3
	reasonCrash            = 4
	reasonNativeCrash      = 5
	reasonANR              = 6
	reasonInitFailure      = 7
	reasonPermissionChange = 8
	reasonUserRequested    = 10
	reasonUserStopped      = 11
	reasonPackageState     = 15
	reasonPackageUpdated   = 16
)

var (
	stopReasons = []int32{reasonPermissionChange, reasonUserRequested, reasonUserStopped, reasonPackageState, reasonPackageUpdated}
	// crashSignals are SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGSEGV and SIGSYS.
	crashSignals = []int32{4, 5, 6, 7, 8, 11, 31}
)

// reasonOf is empty while Android does not know. status is the exit code or the signal.
func reasonOf(reason, status int32, description string, background bool) sample.ExitReason {
	switch {
	case reason == reasonUnknown:
		return ""
	case reason == reasonExitSelf && status == 0:
		return sample.OwnExit
	case reason == reasonExitSelf:
		return sample.ErrorExit
	case reason == reasonNativeCrash, reason == reasonSignalled && slices.Contains(crashSignals, status):
		return sample.NativeCrash
	case reason == reasonCrash, reason == reasonInitFailure:
		return sample.Crash
	case reason == reasonANR:
		return sample.ANR
	case reason == reasonLowMemory, strings.HasPrefix(description, "MemoryLimiter"):
		return sample.LowMemory
	case slices.Contains(stopReasons, reason):
		return sample.Stopped
	case background:
		return sample.Evicted
	}
	return sample.Killed
}
