package life

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"frametop/device/internal/retry"
	"frametop/device/link"
	"frametop/stats/engine"
	"frametop/stats/units"
)

const (
	// sceneStart begins the message with which a game starts a scene.
	sceneStart = "frametop: "
	// eventStart matches an event about a process, as in [0,4242,com.example.game,…
	// and one about an activity that closes itself, as in [0,1,2,com.example.game/.Main,app-request].
	eventStart = `\[\d+,\d+,(?:\d+,)?[A-Za-z]\w*\.[\w.:]+(?:,|/.*,app-request)`
)

// wanted is what the logcat that follows the log lets through: such an event, a scene, the game's values, or an engine's work.
var wanted = startsWith(eventStart, engine.MessageStarts(`frametop(?:-values)?: `))

// startsWith returns a pattern for logcat's -e. The phone tries it at each byte of every app's every message,
// so all alternatives stand behind one ^, and no group captures. BenchmarkLogFilter measures what that saves.
func startsWith(alternatives ...string) string {
	return `^(?:` + strings.Join(alternatives, "|") + `)`
}

// isVital picks the lines that a loud log must not lose: all but the game's values and an engine's work.
func isVital(line string) bool {
	return strings.Contains(line, sceneStart) || strings.Contains(line, " am_") || strings.Contains(line, " wm_")
}

// logcat returns the command that prints the lines from a time on the phone's wall clock.
func logcat(since time.Duration, args ...string) link.Command {
	format := []string{"-v", "threadtime", "-v", "epoch", "-v", "usec", "-T", epochText(since)}
	return link.NewCommand(slices.Concat([]string{"logcat"}, args, format)...)
}

// entry is a line of the log. Its moment is known once it has been placed.
type entry struct {
	moment
	stamp     time.Duration
	pid       int32
	tag, text string
}

// isEvent reports whether the line is of Android's event log.
func (e entry) isEvent() bool {
	return strings.HasPrefix(e.tag, "am_") || strings.HasPrefix(e.tag, "wm_")
}

var logLine = regexp.MustCompile(`^ *(\d+\.\d+) +(\d{1,9}) +\d+ \w (.*?) *:(?: |$)(.*)`)

func parseEntry(line string) (entry, bool) {
	m := logLine.FindStringSubmatch(strings.TrimRight(line, "\r\n"))
	if m == nil {
		return entry{}, false
	}
	stamp, valid := epochTime(m[1])
	return entry{stamp: stamp, pid: number(m[2]), tag: m[3], text: m[4]}, valid
}

// complaintLine matches an error message of logcat, or that of a shell which cannot start it.
var complaintLine = regexp.MustCompile(`(?m)^(?:\S*sh: (?:\S+: )?)?logcat\b.*`)

// LogcatComplaint returns the first error message in logcat's output, or nothing. It is never a line that an app has logged.
func LogcatComplaint(output string) string {
	return strings.TrimSpace(complaintLine.FindString(output))
}

func number(text string) int32 {
	n, _ := strconv.ParseInt(text, 10, 32)
	return int32(n)
}

func epochTime(text string) (time.Duration, bool) {
	seconds, err := strconv.ParseFloat(text, 64)
	return units.FromSeconds(seconds), err == nil && seconds > 0 && seconds < 9e9
}

func epochText(at time.Duration) string { return fmt.Sprintf("%.6f", at.Seconds()) }

// follower reads the phone's log through one logcat, and starts another from the last line if that ends.
type follower struct {
	stream    link.Stream
	restart   retry.Backoff
	startedAt time.Duration // of the current logcat, in the run
	drainedAt time.Duration
	since     time.Duration // in unadjusted time: what is older has been read, or is of no interest
	complaint string        // the current logcat's first error message
	works     bool          // a logcat has lasted for a while
	failed    bool          // the log cannot be read, for the reason in complaint

	// A new logcat prints some lines again.
	events     map[string]entry // the last line of each event
	newest     entry            // of the other lines, which come in order
	catchingUp bool             // the current logcat has not got past that one
}

const (
	// overlap is how far back a new logcat starts, since the log's buffers are not merged in strict order.
	overlap = time.Second
	// duplicateWithin is how close in time two lines with the same text must be to count as one.
	duplicateWithin = 50 * time.Millisecond
	// provenAfter is how long a logcat must last to count as working. One that is refused ends sooner.
	provenAfter = 900 * time.Millisecond
	maxEvents   = 10_000
)

func (w *Watcher) logIsDue() bool {
	clockIsGood := w.clock.known && !w.clock.stale
	isLacking := w.opts.FollowLog && !w.end.reached && w.log.stream == nil
	return isLacking && clockIsGood && w.now() >= w.log.restart.Next
}

func (w *Watcher) startLog(context.Context) (err error) {
	w.placeLines() // Those of the last logcat must not count as this one's.
	f := &w.log
	f.restart.Due(w.now(), time.Second)
	f.startedAt = w.now()
	f.complaint = ""
	f.failed = false
	f.catchingUp = true
	f.since = w.unreadSince()
	cmd := logcat(w.clock.lowestStamp(f.since), "-b", "main", "-b", "events", "-e", wanted)
	cmd.Vital = isVital
	f.stream, err = w.phone.Stream(cmd)
	return err
}

// unreadSince is the unadjusted time from which the log may have lines that are new.
func (w *Watcher) unreadSince() time.Duration {
	since := cmp.Or(w.log.since, w.clock.unadjusted(w.from()))
	return min(since, w.clock.unadjusted(w.now())) // A line may have had a time that is yet to come.
}

// drain returns the lines that have come, and closes the stream if it has ended.
func (f *follower) drain(now time.Duration) (out []entry, ended bool) {
	f.drainedAt = now
	if f.stream == nil {
		return nil, false
	}
	lines, ended := f.stream.Lines()
	for _, line := range lines {
		if e, isEntry := parseEntry(line); isEntry {
			out = append(out, e)
		} else {
			f.complaint = cmp.Or(f.complaint, LogcatComplaint(line))
		}
	}
	switch {
	case ended:
		f.close()
		f.failed = f.complaint != "" && !f.works // A logcat that worked before is only started again.
	case now >= f.startedAt+provenAfter:
		f.restart.Wait = 0
		f.works = true
	}
	return out, ended
}

// admit is false for a line that has been read before.
func (f *follower) admit(e entry) bool {
	if e.isEvent() {
		return f.admitEvent(e)
	}
	isNewest := e.text == f.newest.text && (e.at-f.newest.at).Abs() < duplicateWithin
	if f.catchingUp && (e.earliest <= f.newest.at || isNewest) {
		return false
	}
	f.catchingUp = false
	f.newest = e
	return true
}

func (f *follower) admitEvent(e entry) bool {
	key := e.tag + e.text
	last, seen := f.events[key]
	if seen && (e.stamp == last.stamp || e.at < last.at+duplicateWithin) {
		return false
	}
	if f.events == nil || len(f.events) >= maxEvents {
		f.events = map[string]entry{}
	}
	f.events[key] = e
	return true
}

func (f *follower) close() {
	if f.stream != nil {
		f.stream.Close()
		f.stream = nil
	}
}
