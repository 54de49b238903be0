// Package tracing records a Perfetto trace on the phone, and copies it to the computer.
package tracing

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"time"

	"frametop/device/dumpsys"
	"frametop/device/link"
	"frametop/stats/sample"
)

// FrameTimelineSDK is that of Android 12, the first whose traces have frames.
const FrameTimelineSDK = 31

const (
	flushTimeout = 30 * time.Second
	// startTime is enough for Perfetto to begin recording, or to find out that it cannot.
	startTime = time.Second
	// Perfetto may write nowhere else.
	traceFolder = "/data/misc/perfetto-traces/"
)

var (
	packageName = regexp.MustCompile(`^[A-Za-z][\w.:]*$`)
	printedPID  = regexp.MustCompile(`(?m)^(\d+)\r?$`)
)

// The ways in which Perfetto ends before it is told to. Its file may then still hold the start of the trace.
var (
	ErrDied    = errors.New("perfetto or its service, traced, died")
	ErrAtLimit = errors.New("perfetto reached its limit of time or size")
)

// TooOldError is for a phone that can never give a trace with frames.
type TooOldError struct{ Android string }

func (e TooOldError) Error() string {
	return fmt.Sprintf("the phone runs Android %s, and a trace has frames only from Android 12", e.Android)
}

// CheckPackage refuses a name that no app can have, before it goes into a trace's configuration.
func CheckPackage(pkg string) error {
	if !packageName.MatchString(pkg) {
		return fmt.Errorf("%q is not a package name", pkg)
	}
	return nil
}

// Capture is a Perfetto trace that is being recorded. If this process dies, the phone stops and removes it.
type Capture struct {
	Phone sample.Phone
	// NoStacks is set if call stacks were asked for, and the phone says beforehand why there will be none.
	NoStacks string

	phone       link.Phone
	shell       link.Shell
	clock       link.Clock
	path, pid   string
	began       time.Time
	limit       time.Duration
	startOutput string // what perfetto printed beside its id
}

// Start begins the trace. Close must follow.
func (p Plan) Start(ctx context.Context, phone link.Phone, clock link.Clock) (*Capture, error) {
	shell, err := phone.Connect(ctx)
	if err != nil {
		return nil, err
	}
	c := &Capture{phone: phone, shell: shell, clock: clock, limit: p.Limit, path: traceFolder + "frametop-" + rand.Text() + ".pftrace"}
	if err := c.start(ctx, p); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *Capture) start(ctx context.Context, plan Plan) (err error) {
	c.Phone, err = link.Describe(c.phone, func(cmd link.Command) ([]byte, error) {
		reply, err := c.run(ctx, cmd)
		return bytes.Clone(reply.Output), err
	})
	if err != nil {
		return err
	}
	if c.Phone.SDK > 0 && c.Phone.SDK < FrameTimelineSDK {
		return TooOldError{Android: c.Phone.Android}
	}
	var processes []string
	if plan.Stacks {
		list, err := c.run(ctx, link.ListProcesses())
		if err != nil {
			return err
		}
		processes = dumpsys.ParseProcessNames(list.Output, plan.Package)
		_, c.NoStacks, err = AskSampling(plan.app(), func(cmd link.Command) (link.Reply, error) { return c.run(ctx, cmd) })
		if err != nil {
			return err
		}
	}
	// The clean-up comes first, since the connection may end at any moment while Perfetto starts.
	stopAtExit := link.Command{Args: []string{"kill", "-TERM"}, OnDaemon: true}
	if err := c.shell.AtExit(ctx, stopAtExit, c.remove()); err != nil {
		return err
	}
	cmd := link.NewCommand("perfetto", "--background", "--txt", "-c", "-", "-o", c.path)
	cmd.Stdin = plan.config(processes)
	cmd.Daemon = true
	reply, err := c.run(ctx, cmd)
	if err != nil {
		return err
	}
	if err := reply.Err(cmd); err != nil {
		return err
	}
	m := printedPID.FindSubmatch(reply.Output)
	if m == nil {
		return fmt.Errorf("perfetto did not print its process id, but %.200q", reply.Output)
	}
	c.pid = string(m[1])
	c.began = c.clock.Now()
	c.startOutput = string(bytes.TrimSpace(printedPID.ReplaceAll(reply.Output, nil)))
	return nil
}

func (c *Capture) stop() link.Command   { return link.NewCommand("kill", "-TERM", c.pid) }
func (c *Capture) remove() link.Command { return link.NewCommand("rm", "-f", c.path) }

func (c *Capture) run(ctx context.Context, cmd link.Command) (link.Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, 3*link.ReplyTimeout)
	defer cancel()
	return c.shell.Run(ctx, cmd)
}

func (c *Capture) alive(ctx context.Context) (bool, error) {
	reply, err := c.run(ctx, link.NewCommand("test", "-d", "/proc/"+c.pid))
	return err == nil && reply.Status == 0, err
}

// Check returns nil while Perfetto runs. Otherwise it returns ErrDied, ErrAtLimit, or why the phone cannot be asked.
func (c *Capture) Check(ctx context.Context) error {
	if alive, err := c.alive(ctx); alive || err != nil {
		return err
	}
	size, _, err := c.size(ctx)
	if err != nil {
		return err
	}
	const nearlyFull = maxTraceBytes * 99 / 100 // Perfetto stops at the first packet that does not fit.
	outOfTime := size > 0 && c.clock.Now().Sub(c.began) >= c.limit
	if size >= nearlyFull || outOfTime {
		return ErrAtLimit
	}
	return ErrDied
}

// AwaitStart returns after startTime, or when ctx ends. Perfetto prints its id before it knows whether it can start, so it may fail now.
func (c *Capture) AwaitStart(ctx context.Context) error {
	const checks = 4
	for range checks {
		select {
		case <-ctx.Done():
			return nil
		case <-c.clock.After(startTime / checks):
		}
		// A command that is cut off would end the shell, and the trace with it.
		if _, err := c.CheckStart(context.WithoutCancel(ctx)); err != nil {
			return err
		}
	}
	return nil
}

// CheckStart is AwaitStart for a caller that cannot wait. It is asked until it says that Perfetto records.
func (c *Capture) CheckStart(ctx context.Context) (records bool, _ error) {
	hadTime := c.clock.Now().Sub(c.began) >= startTime
	err := c.Check(ctx)
	if errors.Is(err, ErrDied) {
		return false, c.neverStarted()
	}
	return hadTime && err == nil, err
}

func (c *Capture) neverStarted() error {
	said := ""
	if c.startOutput != "" {
		said = fmt.Sprintf(" It said %.300q.", c.startOutput)
	}
	return fmt.Errorf("perfetto ended without recording anything.%s "+
		"Its service may be off: try adb shell setprop persist.traced.enable 1. "+
		"Or five traces are running, which is the most that it allows: adb shell perfetto --query lists them. "+
		"adb logcat -s perfetto says more", said)
}

// size is 0 for a file that is not there.
func (c *Capture) size(ctx context.Context) (size int64, said []byte, _ error) {
	reply, err := c.run(ctx, link.NewCommand("stat", "-c", "%s", c.path))
	said = bytes.TrimSpace(reply.Output)
	size, _ = strconv.ParseInt(string(said), 10, 64)
	return size, said, err
}

// Finish ends the trace and copies it to w.
func (c *Capture) Finish(ctx context.Context, w io.Writer) error {
	if err := c.stopAndWait(ctx); err != nil {
		return err
	}
	// The phone must no longer kill that id at exit, since another process may get it.
	if err := c.shell.AtExit(ctx, c.remove()); err != nil {
		return err
	}

	size, said, err := c.size(ctx)
	if err != nil {
		return err
	}
	if size == 0 {
		return fmt.Errorf("perfetto wrote no trace; the phone says %.200q", said)
	}
	counted := &countingWriter{Writer: w}
	if err := c.phone.Pull(ctx, c.path, counted); err != nil {
		return cmp.Or(counted.err, err) // After a full disk, adb knows only of a broken pipe.
	}
	if counted.n != size {
		return fmt.Errorf("%d of the trace's %d bytes arrived", counted.n, size)
	}
	_, _ = c.run(ctx, c.remove()) // The copy is whole. If the connection has gone, the phone removes its file by itself.
	return nil
}

// stopAndWait returns once Perfetto has gone. It writes its buffers out after the signal, so the file is whole only then.
func (c *Capture) stopAndWait(ctx context.Context) error {
	began := c.clock.Now()
	signalled := false
	for {
		alive, err := c.alive(ctx)
		if err != nil || !alive {
			return err
		}
		if !signalled {
			signalled = true
			if _, err := c.run(ctx, c.stop()); err != nil {
				return err
			}
		}
		if c.clock.Now().Sub(began) > flushTimeout {
			return errors.New("perfetto did not finish writing the trace")
		}
		<-c.clock.After(100 * time.Millisecond)
	}
}

// Close leaves nothing running or stored on the phone.
func (c *Capture) Close() { c.shell.Close() }

type countingWriter struct {
	io.Writer
	n   int64
	err error // of the first write that failed
}

func (w *countingWriter) Write(p []byte) (int, error) {
	n, err := w.Writer.Write(p)
	w.n += int64(n)
	w.err = cmp.Or(w.err, err)
	return n, err
}
