package bench

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"
)

// shell runs a command line until it or ctx ends.
type shell func(ctx context.Context, line string, env []string) error

// helpers are the user's commands of one run, and whatever those leave running. Their output goes to the run's log.
type helpers struct {
	shell   shell // nil for the computer's own
	log     string
	timeout time.Duration // 0 for none
	env     []string
	started []*os.Process
}

func (h *helpers) run(ctx context.Context, what, line string) error {
	run := h.shell
	if run == nil {
		run = h.inShell
	}
	if h.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, h.timeout)
		defer cancel()
	}
	if err := run(ctx, line, h.env); err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fmt.Errorf("%s was ended after the --timeout of %v%s", what, h.timeout, h.lastWords())
	} else if err != nil {
		return fmt.Errorf("%s failed (%w)%s", what, err, h.lastWords())
	}
	return nil
}

func (h *helpers) inShell(ctx context.Context, line string, env []string) error {
	log, err := os.OpenFile(h.log, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666) //nolint:gosec // the umask decides
	if err != nil {
		return err
	}
	cmd := shellCommand(ctx, line)
	cmd.Env = append(os.Environ(), env...)
	cmd.Stdout = log
	cmd.Stderr = log
	cmd.Cancel = func() error { return askToEnd(cmd.Process) }
	cmd.WaitDelay = time.Second
	err = cmd.Run()
	if cmd.Process != nil && hasFamily(cmd.Process) {
		h.started = append(h.started, cmd.Process)
	}
	return errors.Join(err, log.Close())
}

func (h *helpers) lastWords() string {
	const tail = 200
	log, err := os.Open(h.log)
	if err != nil {
		return ""
	}
	defer func() { _ = log.Close() }() // it was only read
	end, _ := log.Seek(0, io.SeekEnd)
	text := make([]byte, tail)
	n, _ := log.ReadAt(text, max(end-tail, 0))
	text = bytes.TrimSpace(text[:n])
	if len(text) == 0 {
		return ""
	}
	return ": " + string(text[bytes.LastIndexAny(text, "\r\n")+1:])
}

// stop ends what is left running, and removes a log that says nothing.
func (h *helpers) stop() {
	for _, p := range h.started {
		killFamily(p)
	}
	if info, err := os.Stat(h.log); err == nil && info.Size() == 0 {
		_ = os.Remove(h.log) // if it stays, it is only empty
	}
}
