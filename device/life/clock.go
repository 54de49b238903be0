package life

import (
	"context"
	"strings"
	"time"

	"frametop/device/internal/retry"
	"frametop/device/link"
	"frametop/stats/sample"
)

const (
	// clockSlack is how far from its arrival a line's time may seem to be.
	clockSlack = time.Second
	// clockKeepsFor is how long a reading serves. Each starts a process on the phone.
	clockKeepsFor = time.Minute
)

// clockScript prints the time and the id of this boot.
// Android's shell knows the time itself, where the date command of Android 9 gives no fraction of a second.
const clockScript = `{ read -r boot </proc/sys/kernel/random/boot_id; } 2>/dev/null; echo "${EPOCHREALTIME:-$(date +%s.%N)} $boot"`

// phoneClock relates the phone's wall clock, which the phone may set at any time, to the run's.
type phoneClock struct {
	known  bool
	start  time.Duration // what it showed at the start of the run
	doubt  time.Duration // by how much that may be off
	readAt time.Duration
	stale  bool // it may have been set since, or the phone rebooted
	retry  retry.Backoff

	current era // it has no end yet
	past    []era

	boot     string        // empty if the phone does not say
	lastSeen time.Duration // when the phone was last known to run that boot
}

func (c *phoneClock) inRun(unadjusted time.Duration) time.Duration {
	return (unadjusted - c.start).Round(time.Microsecond)
}

func (c *phoneClock) unadjusted(inRun time.Duration) time.Duration { return c.start + inRun }

// stamp is what the clock would have shown at a time in the run, as it is set now.
func (c *phoneClock) stamp(inRun time.Duration) time.Duration {
	return c.unadjusted(inRun) + c.current.ahead
}

// doubts reports whether the time of a line that came between two times in the run suggests that the clock has been set.
func (c *phoneClock) doubts(stamp, since, now time.Duration) bool {
	const justRead = 2 * time.Second
	at := c.inRun(stamp - c.current.ahead)
	fits := at >= since-clockSlack && at <= now+clockSlack
	return !fits && now > c.readAt+justRead
}

// take keeps an earlier reading that was more exact, unless the new one contradicts it.
func (c *phoneClock) take(onPhone, asked, replied time.Duration) {
	doubt := (replied - asked) / 2
	start := onPhone - c.current.ahead - asked - doubt
	off := start - c.start
	switch {
	case c.known && off.Abs() > c.doubt+doubt+clockSlack:
		c.jump(off, replied)
	case !c.known, doubt <= c.doubt, off.Abs() > doubt:
		c.start = start
		c.doubt = doubt
	}
	c.known = true
	c.readAt = replied
}

// Lost says that the phone has not answered since a time in the run. It may be rebooting.
func (w *Watcher) Lost(since time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.clock.lastSeen = max(w.clock.lastSeen, since)
	if !w.end.reached || !w.end.answered {
		w.clock.stale = true
	}
}

func (w *Watcher) clockIsDue() bool {
	c := &w.clock
	inUse := w.opts.FollowLog || w.end.reached
	isOld := inUse && w.now() > c.readAt+clockKeepsFor
	return (!c.known || c.stale || isOld) && w.now() >= c.retry.Next
}

// readClock tries the first reading a few times, since a slow reply says less of when it was made.
func (w *Watcher) readClock(ctx context.Context) error {
	const quickEnough = 15 * time.Millisecond // each way
	tries := 3
	if w.clock.known {
		tries = 1
	}
	for range tries {
		asked := w.now()
		reply, err := w.runCommand(ctx, link.NewCommand("sh", "-c", clockScript))
		if err != nil {
			return err
		}
		timeText, boot, _ := strings.Cut(strings.TrimSpace(string(reply.Output)), " ")
		onPhone, valid := epochTime(timeText)
		if !valid {
			w.clockFailed()
			return nil
		}
		w.clock.take(onPhone, asked, w.now())
		w.takeBoot(boot)
		if w.clock.doubt <= quickEnough || w.end.reached {
			break
		}
	}
	w.clock.stale = false
	w.clock.retry = retry.Backoff{}
	return nil
}

func (w *Watcher) clockFailed() {
	w.clock.retry.Due(w.now(), time.Second)
	if w.opts.FollowLog && !w.clock.known {
		w.log.complaint = "its clock cannot be read"
		w.log.failed = true
	}
}

func (w *Watcher) takeBoot(boot string) {
	c := &w.clock
	if boot == "" {
		return
	}
	if c.boot != "" && boot != c.boot {
		w.news.Deaths = append(w.news.Deaths, sample.Death{At: c.lastSeen, Reason: sample.Reboot})
		w.explainByReboot(c.lastSeen)
		w.log.newest = entry{}
	}
	c.boot = boot
	c.lastSeen = w.now()
}
