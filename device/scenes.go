package device

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"frametop/stats/sample"
)

// sceneLine is a marker as logcat prints it. Unreal puts its own time and category in front of each message.
var sceneLine = regexp.MustCompile(`^ *(\d+\.\d+) +\d+ +\d+ \w .*?: (?:\[[^\]]*\])*(?:Log\w+: (?:\w+: )?)?frametop: +(\S.*)`)

// scene is a marker, with its time on the phone's wall clock.
type scene struct {
	name string
	at   time.Duration
}

// sceneReader follows the phone's log through one logcat, and starts another from the last marker if that ends.
type sceneReader struct {
	launched time.Time

	stream  Stream
	retry   backoff
	since   time.Duration // on the phone's wall clock: what is older has been read, or is of no interest
	recent  []scene       // which a new logcat may print again
	pending []scene       // read, but not yet placed on the run's clock
	refusal string        // the first line of this logcat that was no line of the log
}

func (r *sceneReader) read(ctx context.Context, l *link, n *notes) error {
	if r.stream != nil {
		r.drain(n)
	}
	if r.stream != nil {
		r.retry = backoff{}
	} else if r.retry.try(l.clock.now()) {
		if err := r.open(ctx, l, n); err != nil {
			return err
		}
	}
	if len(r.pending) == 0 {
		return nil
	}
	// The phone may set its clock at any time, so it is read anew for each marker.
	zero, known, err := wallClockZero(ctx, l)
	if !known {
		return err
	}
	for _, s := range r.pending {
		n.pending = append(n.pending, sample.Event{Kind: sample.EventScene, Text: s.name, Since: min(max(s.at-zero, 0), l.clock.now()).Round(time.Microsecond)})
	}
	r.pending = nil
	return nil
}

func (r *sceneReader) open(ctx context.Context, l *link, n *notes) error {
	phone, streams := l.phone.(Streamer)
	zero, known, err := wallClockZero(ctx, l)
	if err != nil {
		return err
	}
	if !known || !streams {
		n.warnOnce("The phone's clock or log could not be read, so log markers may be missing.")
		return nil
	}
	switch {
	case r.since > 0:
		r.since = min(r.since, zero+l.clock.now()) // after a reboot the clock may be far behind
	case r.launched.IsZero():
		r.since = zero
	default:
		r.since = zero + r.launched.Sub(l.clock.zero)
	}
	r.refusal = ""
	r.stream, err = phone.Stream(command("logcat", "-b", "main", "-v", "threadtime", "-v", "epoch", "-v", "usec",
		"-T", fmt.Sprintf("%.6f", r.since.Seconds()), "-e", "frametop: "))
	if err == nil {
		r.drain(n)
	}
	return err
}

func (r *sceneReader) drain(n *notes) {
	lines, ended := r.stream.Lines()
	for _, line := range lines {
		m := sceneLine.FindStringSubmatch(line)
		switch {
		case m != nil:
			if at, valid := epochTime(m[1]); valid {
				r.take(scene{fmt.Sprintf("%.200s", strings.TrimSpace(m[2])), at})
			}
		case r.refusal == "" && strings.Contains(line, "logcat") && !strings.Contains(line, "frametop: "):
			r.refusal = strings.TrimSpace(line)
		}
	}
	if !ended {
		return
	}
	r.close()
	if r.refusal != "" {
		n.warnOnce(fmt.Sprintf("Log markers may be missing; the phone says %.200q.", r.refusal))
	}
}

func (r *sceneReader) take(s scene) {
	const same = 50 * time.Millisecond
	if slices.ContainsFunc(r.recent, func(o scene) bool { return o.name == s.name && (o.at-s.at).Abs() < same }) {
		return
	}
	r.recent = append(slices.DeleteFunc(r.recent, func(o scene) bool { return (o.at - s.at).Abs() > same }), s)
	r.pending, r.since = append(r.pending, s), s.at
}

func (r *sceneReader) close() {
	if r.stream != nil {
		r.stream.Close()
		r.stream = nil
	}
}

func epochTime(text string) (time.Duration, bool) {
	seconds, err := strconv.ParseFloat(text, 64)
	return time.Duration(seconds * float64(time.Second)), err == nil && seconds > 0 && seconds < 9e9
}

// wallClockZero returns what the phone's wall clock showed at the start of the run.
// Android's shell knows the time itself, where the date command of Android 9 gives no fraction of a second.
func wallClockZero(ctx context.Context, l *link) (zero time.Duration, known bool, _ error) {
	const tries, quickEnough = 3, 30 * time.Millisecond
	quickest := never
	for try := 0; try < tries && quickest > quickEnough; try++ {
		asked := l.clock.now()
		out, err := l.optional(ctx, command("sh", "-c", `echo "${EPOCHREALTIME:-$(date +%s.%N)}"`))
		took := l.clock.now() - asked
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
