package link

import (
	"bytes"
	"context"
	"time"
)

const (
	// ReplyTimeout is how long a reply may take.
	ReplyTimeout = 3 * time.Second
	// LastReplyTimeout is how long a reply may take once the run is over.
	// A slow phone still gets its last poll, and a hung one holds nothing up.
	LastReplyTimeout = time.Second
	// connectTimeout is longer, since the first call may have to start adb's server.
	connectTimeout = 5 * ReplyTimeout
)

// Conn is a shell on the phone that can be opened again. It gives up on a reply in good time, and closes a shell that has failed.
// It is not safe for concurrent use.
type Conn struct {
	phone Phone
	clock *RunClock
	stop  context.Context //nolint:containedctx // it ends when the user stops the run, which shortens each later wait
	shell Shell           // nil until it is opened, and after a failure
}

// NewConn returns a connection that is not open yet.
func NewConn(phone Phone, clock *RunClock) *Conn {
	return &Conn{phone: phone, clock: clock, stop: context.Background()}
}

// StopWith makes the end of ctx the end of the run. A reply then gets only LastReplyTimeout.
func (c *Conn) StopWith(ctx context.Context) { c.stop = ctx }

// Phone returns the phone that c reaches.
func (c *Conn) Phone() Phone { return c.phone }

// Shell returns the open shell or nil, for a command that needs a timeout of its own. If that command fails, the caller must close c.
func (c *Conn) Shell() Shell { return c.shell }

// Now returns the time since the start of the run.
func (c *Conn) Now() time.Duration { return c.clock.Elapsed() }

// IsOpen reports whether c has a shell.
func (c *Conn) IsOpen() bool { return c.shell != nil }

// RunIsOver reports whether the run has been stopped or has had its time.
func (c *Conn) RunIsOver() bool { return c.stop.Err() != nil || c.Now() >= c.clock.End }

// withTimeout returns the context for one reply. It ends after timeout, or LastReplyTimeout after the end of the run.
func (c *Conn) withTimeout(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	timeLeft := max(c.clock.End-c.Now(), 0)
	timeout = min(timeout, timeLeft+LastReplyTimeout)
	ctx, cancel := context.WithCancel(ctx)
	due := time.Now().Add(timeout)
	timer := time.AfterFunc(timeout, func() {
		// A timer that fires late was held up with the whole computer, as in sleep, and the reply may be waiting.
		late := time.Since(due)
		time.AfterFunc(min(late, LastReplyTimeout), cancel)
	})
	unwatch := context.AfterFunc(c.stop, func() { time.AfterFunc(LastReplyTimeout, cancel) })
	return ctx, func() {
		timer.Stop()
		unwatch()
		cancel()
	}
}

// Open opens a shell. The phone runs the atExit commands by itself when that shell ends.
func (c *Conn) Open(ctx context.Context, atExit ...Command) error {
	ctx, cancel := c.withTimeout(ctx, connectTimeout)
	defer cancel()
	shell, err := c.phone.Connect(ctx)
	if err != nil {
		return err
	}
	if len(atExit) > 0 {
		if err := shell.AtExit(ctx, atExit...); err != nil {
			shell.Close()
			return err
		}
	}
	c.shell = shell
	return nil
}

// ClearAtExit takes back the commands that Open was given. The connection must be open.
func (c *Conn) ClearAtExit(ctx context.Context) error {
	ctx, cancel := c.withTimeout(ctx, LastReplyTimeout)
	defer cancel()
	return c.shell.AtExit(ctx)
}

// Run returns what a command printed, which is valid until the next command. An error means that the connection is now closed.
func (c *Conn) Run(ctx context.Context, cmd Command) (Reply, error) {
	if !c.IsOpen() {
		return Reply{}, ErrNoAnswer
	}
	ctx, cancel := c.withTimeout(ctx, ReplyTimeout)
	defer cancel()
	reply, err := c.shell.Run(ctx, cmd)
	if err != nil {
		c.Close()
	}
	return reply, err
}

// RunOptional runs a command that the caller can do without. It returns a copy of the output, or nil if the command fails.
// Only a broken shell is an error.
func (c *Conn) RunOptional(ctx context.Context, cmd Command) ([]byte, error) {
	reply, err := c.Run(ctx, cmd)
	if err != nil || reply.Err(cmd) != nil {
		return nil, err
	}
	return bytes.Clone(reply.Output), nil
}

// Close ends the shell, if there is one.
func (c *Conn) Close() {
	if c.IsOpen() {
		c.shell.Close()
		c.shell = nil
	}
}
