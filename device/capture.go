package device

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"time"

	"frametop/stats"
)

const (
	frameTimelineSDK = 31
	flushTimeout     = 30 * time.Second
	// Perfetto may write nowhere else.
	traceFolder = "/data/misc/perfetto-traces/"
)

var (
	packageName = regexp.MustCompile(`^[A-Za-z][\w.:]*$`)
	printedPID  = regexp.MustCompile(`(?m)^(\d+)\r?$`)
)

// CheckPackage refuses a name that no app can have, before it goes into a trace's configuration.
func CheckPackage(pkg string) error {
	if !packageName.MatchString(pkg) {
		return fmt.Errorf("%q is not a package name", pkg)
	}
	return nil
}

// traceConfig gives each source a ring of its own, so that slices cannot crowd out frames or the process list.
func traceConfig(pkg string, limit time.Duration) string {
	apps := `atrace_apps: "*"`
	if pkg != "" { // these are names of processes, and an engine may run in a child such as pkg:unity
		apps = fmt.Sprintf("atrace_apps: %q atrace_apps: %q", pkg, pkg+":*")
	}
	return fmt.Sprintf(`buffers { size_kb: 65536 fill_policy: RING_BUFFER }
buffers { size_kb: 8192 fill_policy: RING_BUFFER }
buffers { size_kb: 2048 fill_policy: DISCARD }
data_sources { config { name: "linux.ftrace" target_buffer: 0
  ftrace_config { atrace_categories: "gfx" atrace_categories: "view" %s } } }
data_sources { config { name: "android.surfaceflinger.frametimeline" target_buffer: 1 } }
data_sources { config { name: "linux.process_stats" target_buffer: 2
  process_stats_config { scan_all_processes_on_start: true } } }
duration_ms: %d
`, apps, limit.Milliseconds())
}

// Capture is a Perfetto trace that is being recorded. If this process dies, the phone stops and removes it.
type Capture struct {
	Phone stats.Phone

	phone     Phone
	shell     Shell
	clock     Clock
	path, pid string
}

// StartCapture traces pkg, or all apps if it is empty. The trace ends by itself after limit.
// Close must follow.
func StartCapture(ctx context.Context, phone Phone, clock Clock, pkg string, limit time.Duration) (*Capture, error) {
	shell, err := phone.Connect(ctx)
	if err != nil {
		return nil, err
	}
	c := &Capture{phone: phone, shell: shell, clock: clock, path: traceFolder + "frametop-" + rand.Text() + ".pftrace"}
	if err := c.start(ctx, pkg, limit); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *Capture) start(ctx context.Context, pkg string, limit time.Duration) (err error) {
	c.Phone, err = describe(c.phone, func(cmd Command) ([]byte, error) {
		reply, err := c.run(ctx, cmd)
		return bytes.Clone(reply.Output), err
	})
	if err != nil {
		return err
	}
	if c.Phone.SDK > 0 && c.Phone.SDK < frameTimelineSDK {
		return fmt.Errorf("the phone runs Android %s, and a trace has frames only from Android 12", c.Phone.Android)
	}
	cmd := command("perfetto", "--background", "--txt", "-c", "-", "-o", c.path)
	cmd.Stdin = traceConfig(pkg, limit)
	reply, err := c.run(ctx, cmd)
	if err != nil {
		return err
	}
	if err := reply.failure(cmd); err != nil {
		return err
	}
	m := printedPID.FindSubmatch(reply.Output)
	if m == nil {
		return fmt.Errorf("perfetto did not print its process id, but %.200q", reply.Output)
	}
	c.pid = string(m[1])
	return c.shell.AtExit(ctx, c.stop(), c.remove())
}

func (c *Capture) stop() Command   { return command("kill", "-TERM", c.pid) }
func (c *Capture) remove() Command { return command("rm", "-f", c.path) }

func (c *Capture) run(ctx context.Context, cmd Command) (Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, 3*replyTimeout)
	defer cancel()
	return c.shell.Run(ctx, cmd)
}

// Finish ends the trace and copies it to w.
func (c *Capture) Finish(ctx context.Context, w io.Writer) error {
	// Perfetto writes its buffers out after the signal, so the file is whole only once the process has gone.
	for began, signalled := c.clock.Now(), false; ; signalled = true {
		alive, err := c.run(ctx, command("test", "-d", "/proc/"+c.pid))
		if err != nil {
			return err
		}
		if alive.Status != 0 {
			break
		}
		if !signalled {
			if _, err := c.run(ctx, c.stop()); err != nil {
				return err
			}
		}
		if c.clock.Now().Sub(began) > flushTimeout {
			return errors.New("perfetto did not finish writing the trace")
		}
		<-c.clock.After(100 * time.Millisecond)
	}
	if err := c.shell.AtExit(ctx, c.remove()); err != nil { // drop the kill from the trap: another process may get that id
		return err
	}

	reply, err := c.run(ctx, command("stat", "-c", "%s", c.path))
	if err != nil {
		return err
	}
	size, err := strconv.ParseInt(string(bytes.TrimSpace(reply.Output)), 10, 64)
	if err != nil || size == 0 {
		return fmt.Errorf("perfetto wrote no trace; the phone says %.200q", bytes.TrimSpace(reply.Output))
	}
	counted := &countingWriter{Writer: w}
	if err := c.phone.Pull(ctx, c.path, counted); err != nil {
		return err
	}
	if counted.n != size {
		return fmt.Errorf("%d of the trace's %d bytes arrived", counted.n, size)
	}
	_, err = c.run(ctx, c.remove())
	return err
}

// Close leaves nothing running or stored on the phone.
func (c *Capture) Close() { c.shell.Close() }

type countingWriter struct {
	io.Writer
	n int64
}

func (w *countingWriter) Write(p []byte) (int, error) {
	n, err := w.Writer.Write(p)
	w.n += int64(n)
	return n, err
}
