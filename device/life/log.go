package life

import (
	"bytes"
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

// wanted is what logcat lets through: a marker, an event whose first text is the name of a process, or an engine's work.
const wanted = `frametop: |^\[\d+,\d+,(\d+,)?[A-Za-z]\w*\.[\w.:]+,|` + engine.WorkLineFilter

var lineFormat = []string{"-v", "threadtime", "-v", "epoch", "-v", "usec"}

// entry is a line of the log. Its time is on the phone's wall clock.
type entry struct {
	at        time.Duration
	pid       int32
	tag, text string
}

var logLine = regexp.MustCompile(`^ *(\d+\.\d+) +(\d{1,9}) +\d+ \w (.*?) *:(?: |$)(.*)`)

func parseEntry(line string) (entry, bool) {
	m := logLine.FindStringSubmatch(strings.TrimRight(line, "\r\n"))
	if m == nil {
		return entry{}, false
	}
	at, valid := epochTime(m[1])
	return entry{at: at, pid: number(m[2]), tag: m[3], text: m[4]}, valid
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
	since     time.Duration // on the phone's wall clock: what is older has been read, or is of no interest
	recent    []entry       // which a new logcat may print again
	complaint string        // the current logcat's first error message
	works     bool          // a logcat has lasted from one round to the next
	failed    bool          // the log cannot be read, for the reason in complaint
}

const (
	// overlap is how far back a new logcat starts, since the log's buffers are not merged in strict order.
	overlap = time.Second
	// duplicateWithin is how close in time two lines with the same text must be to count as one.
	duplicateWithin = 50 * time.Millisecond
)

// read returns the new lines. from is the time in the run at which the first logcat starts.
func (f *follower) read(ctx context.Context, ph Phone, from time.Duration) (out []entry, _ error) {
	if f.stream != nil {
		out = f.drain()
	}
	if f.stream != nil { // drain did not find it ended
		f.restart.Wait = 0
		f.works = true
		return out, nil
	}
	if !f.restart.Due(ph.Now(), time.Second) {
		return out, nil
	}
	startEpoch, known, err := readClock(ctx, ph)
	if !known {
		f.complaint = "its clock cannot be read"
		f.failed = err == nil
		return out, err
	}
	f.complaint = ""
	f.since = cmp.Or(f.since, startEpoch+from)
	f.since = min(f.since, startEpoch+ph.Now()) // After a reboot the clock may be far behind.
	buffers := []string{"logcat", "-b", "main", "-b", "events"}
	f.stream, err = ph.Stream(slices.Concat(buffers, lineFormat, []string{"-T", epochText(f.since), "-e", wanted})...)
	if err == nil {
		out = append(out, f.drain()...)
	}
	return out, err
}

// drain returns the lines that have come, and closes the stream if it has ended.
func (f *follower) drain() (out []entry) {
	lines, ended := f.stream.Lines()
	for _, line := range lines {
		e, isEntry := parseEntry(line)
		switch {
		case !isEntry && f.complaint == "":
			f.complaint = LogcatComplaint(line)
		case isEntry && !f.isDuplicate(e):
			f.remember(e)
			out = append(out, e)
		}
	}
	if ended {
		f.close()
		f.failed = f.complaint != "" && !f.works // A logcat that worked before is only started again.
	}
	return out
}

func (f *follower) isDuplicate(e entry) bool {
	return slices.ContainsFunc(f.recent, func(old entry) bool { return old.text == e.text && (old.at-e.at).Abs() < duplicateWithin })
}

func (f *follower) remember(e entry) {
	f.recent = slices.DeleteFunc(f.recent, func(old entry) bool { return (old.at - e.at).Abs() > overlap+duplicateWithin })
	f.recent = append(f.recent, e)
	f.since = max(f.since, e.at-overlap)
}

func (f *follower) close() {
	if f.stream != nil {
		f.stream.Close()
		f.stream = nil
	}
}

// readClock returns what the phone's wall clock showed at the start of the run.
// It is read for each use, since the phone may set its clock at any time.
func readClock(ctx context.Context, ph Phone) (startEpoch time.Duration, known bool, _ error) {
	const (
		tries       = 3
		quickEnough = 30 * time.Millisecond
	)
	quickest := time.Hour
	for try := 0; try < tries && quickest > quickEnough; try++ {
		asked := ph.Now()
		// Android's shell knows the time itself, where the date command of Android 9 gives no fraction of a second.
		out, err := ph.Run(ctx, "sh", "-c", `echo "${EPOCHREALTIME:-$(date +%s.%N)}"`)
		took := ph.Now() - asked
		now, valid := epochTime(string(bytes.TrimSpace(out)))
		if !valid {
			return startEpoch, known, err
		}
		if took < quickest {
			quickest = took
			startEpoch = now - asked - took/2
			known = true
		}
	}
	return startEpoch, known, nil
}
