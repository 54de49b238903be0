package device

import (
	"bytes"
	"context"
	"time"
)

const (
	replyTimeout = 3 * time.Second
	// lastReply is how long a reply may take once the run is over. A slow phone still gets its last poll, and a hung one holds nothing up.
	lastReply = time.Second
	never     = time.Duration(1 << 62)
)

// runClock tells the time since the phone was first reached.
type runClock struct {
	Clock
	zero time.Time
	end  time.Duration // of the run; never without a duration
}

func (c *runClock) started() bool { return !c.zero.IsZero() }

// now has the resolution of a recording.
func (c *runClock) now() time.Duration {
	if !c.started() {
		return 0
	}
	return c.Now().Sub(c.zero).Round(time.Microsecond)
}

// link is a shell on the phone. It gives up on a reply in good time, and closes a shell that has failed.
type link struct {
	phone Phone
	clock *runClock
	stop  context.Context //nolint:containedctx // it ends when the user stops the run, which shortens each later wait
	shell Shell           // nil until it is opened, and after a failure
}

func (l *link) up() bool { return l.shell != nil }

// over reports whether the run has been stopped or has had its time.
func (l *link) over() bool { return l.stop.Err() != nil || l.clock.now() >= l.clock.end }

// outlast returns a context that ends grace after ctx does.
func outlast(ctx context.Context, grace time.Duration) (context.Context, context.CancelFunc) {
	late, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	return late, func() { stop(); cancel() }
}

// patience returns the context for one reply.
func (l *link) patience(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	timeout = min(timeout, max(l.clock.end-l.clock.now(), 0)+lastReply)
	ctx, cancel := context.WithCancel(ctx)
	due := time.Now().Add(timeout)
	// A timer that fires late was held up with the whole computer, as in sleep, and the reply may be waiting.
	timer := time.AfterFunc(timeout, func() { time.AfterFunc(min(time.Since(due), lastReply), cancel) })
	unwatch := context.AfterFunc(l.stop, func() { time.AfterFunc(lastReply, cancel) })
	return ctx, func() { timer.Stop(); unwatch(); cancel() }
}

// open sets what the phone runs by itself when the shell ends.
func (l *link) open(ctx context.Context, atExit ...Command) error {
	// The first call may have to start adb's server.
	ctx, cancel := l.patience(ctx, 5*replyTimeout)
	defer cancel()
	shell, err := l.phone.Connect(ctx)
	if err != nil {
		return err
	}
	if len(atExit) > 0 {
		if err := shell.AtExit(ctx, atExit...); err != nil {
			shell.Close()
			return err
		}
	}
	l.shell = shell
	return nil
}

// reply returns what a command printed, which is valid until the next.
func (l *link) reply(ctx context.Context, cmd Command) (Reply, error) {
	if !l.up() {
		return Reply{}, ErrNoAnswer
	}
	ctx, cancel := l.patience(ctx, replyTimeout)
	defer cancel()
	reply, err := l.shell.Run(ctx, cmd)
	if err != nil {
		l.close()
	}
	return reply, err
}

// optional runs a command that the run can do without, and returns nil if it fails. Only a broken shell is an error.
func (l *link) optional(ctx context.Context, cmd Command) ([]byte, error) {
	reply, err := l.reply(ctx, cmd)
	if err != nil || reply.failure(cmd) != nil {
		return nil, err
	}
	return bytes.Clone(reply.Output), nil
}

func (l *link) close() {
	if l.up() {
		l.shell.Close()
		l.shell = nil
	}
}
