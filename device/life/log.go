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
	return entry{at, number(m[2]), m[3], m[4]}, valid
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
	stream      link.Stream
	again       retry.Backoff
	since       time.Duration // on the phone's wall clock: what is older has been read, or is of no interest
	recent      []entry       // which a new logcat may print again
	refusal     string        // the first line of this logcat that was no line of the log
	works, lost bool          // one has lasted from a round to the next; one has ended with a refusal
}

// rereads is how far back a new logcat starts, since the log's buffers are not merged in strict order.
const rereads = time.Second

// read returns the new lines. from is the time in the run at which the first logcat starts.
func (f *follower) read(ctx context.Context, ph Phone, from time.Duration) (out []entry, _ error) {
	if f.stream != nil {
		out = f.drain()
	}
	if f.stream != nil {
		f.again.Wait, f.works = 0, true
		return out, nil
	}
	if !f.again.Due(ph.Now(), time.Second) {
		return out, nil
	}
	zero, known, err := readClock(ctx, ph)
	if !known {
		f.refusal, f.lost = "its clock cannot be read", err == nil
		return out, err
	}
	f.since, f.refusal = min(cmp.Or(f.since, zero+from), zero+ph.Now()), "" // after a reboot the clock may be far behind
	f.stream, err = ph.Stream(slices.Concat([]string{"logcat", "-b", "main", "-b", "events"}, lineFormat, []string{"-T", epochText(f.since), "-e", wanted})...)
	if err == nil {
		out = append(out, f.drain()...)
	}
	return out, err
}

func (f *follower) drain() (out []entry) {
	const same = 50 * time.Millisecond
	lines, ended := f.stream.Lines()
	for _, line := range lines {
		switch e, isEntry := parseEntry(line); {
		case !isEntry && f.refusal == "" && strings.Contains(line, "logcat"):
			f.refusal = strings.TrimSpace(line)
		case isEntry && !slices.ContainsFunc(f.recent, func(o entry) bool { return o.text == e.text && (o.at-e.at).Abs() < same }):
			f.recent = append(slices.DeleteFunc(f.recent, func(o entry) bool { return (o.at - e.at).Abs() > rereads+same }), e)
			out, f.since = append(out, e), max(f.since, e.at-rereads)
		}
	}
	if ended {
		f.close()
		f.lost = f.refusal != "" && !f.works // one that worked before is only started again
	}
	return out
}

func (f *follower) close() {
	if f.stream != nil {
		f.stream.Close()
		f.stream = nil
	}
}

// readClock returns what the phone's wall clock showed at the start of the run. It is read for each use, since the phone may set its clock at any time.
// Android's shell knows the time itself, where the date command of Android 9 gives no fraction of a second.
func readClock(ctx context.Context, ph Phone) (zero time.Duration, known bool, _ error) {
	const tries, quickEnough = 3, 30 * time.Millisecond
	quickest := time.Hour
	for try := 0; try < tries && quickest > quickEnough; try++ {
		asked := ph.Now()
		out, err := ph.Run(ctx, "sh", "-c", `echo "${EPOCHREALTIME:-$(date +%s.%N)}"`)
		took := ph.Now() - asked
		now, valid := epochTime(string(bytes.TrimSpace(out)))
		if !valid {
			return zero, known, err
		}
		if took < quickest {
			zero, known, quickest = now-asked-took/2, true, took
		}
	}
	return zero, known, nil
}
