package adb

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"frametop/device/link"

	"al.essio.dev/pkg/shellescape"
)

// maxReply is some thirty times a dump with a full pool of layers.
const maxReply = 32 << 20

// shell is one long-lived `adb shell`. A command through it costs the host a thirtieth of starting adb.
type shell struct {
	cmd          *exec.Cmd
	stdin        io.WriteCloser
	stdout       io.ReadCloser
	stderr       bytes.Buffer
	buf          []byte
	stuck        bool              // a reply was given up on, so Close does not wait for adb
	lines        map[string]string // the same few commands come again and again, and quoting them is a tenth of a run's work
	hasFunctions bool              // the Functions of a Command have been defined
}

func openShell(a ADB, serial string) (*shell, error) {
	s := &shell{cmd: a.command(context.Background(), "-s", serial, "shell", "-T")}
	s.cmd.Stderr = &s.stderr
	var err error
	s.stdin, err = s.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	s.stdout, err = s.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	s.stdin = quiet(s.stdin)
	s.stdout = quiet(s.stdout)
	return s, s.cmd.Start()
}

// daemonVariable is where the phone's shell keeps the id of its latest link.Command.Daemon.
const daemonVariable = "frametop_daemon"

// script returns the line of shell that runs a command.
func script(cmd link.Command) string {
	line := shellescape.QuoteCommand(cmd.Args)
	if cmd.OnDaemon {
		line = fmt.Sprintf(`[ -n "$%s" ] && %s "$%[1]s"`, daemonVariable, line)
	}
	switch {
	case cmd.Stdin != "":
		line = "printf %s " + shellescape.Quote(cmd.Stdin) + " | " + line
	case cmd.LinesWith != "":
		line += " </dev/null 2>&1 | grep -F -e " + shellescape.Quote(cmd.LinesWith)
	case cmd.Piped:
		line += " </dev/null 2>&1 | cat"
	default:
		line += " </dev/null" // The command must not read the shell's own input.
	}
	if cmd.Daemon {
		// The shell finishes an assignment before it runs a trap, so the trap cannot miss the id.
		line = fmt.Sprintf(`{ %s=$(%s) && echo "$%[1]s"; }`, daemonVariable, line)
	}
	return line
}

// Run implements link.Shell.
func (s *shell) Run(ctx context.Context, cmd link.Command) (link.Reply, error) {
	line := s.line(cmd)
	if cmd.Functions != "" && !s.hasFunctions {
		s.hasFunctions = true
		line = cmd.Functions + "; " + line
	}
	return s.exchange(ctx, line)
}

func (s *shell) line(cmd link.Command) string {
	const maxCached = 64
	hasPipe := cmd.Stdin != "" || cmd.LinesWith != "" || cmd.Piped
	if hasPipe || cmd.Daemon || cmd.OnDaemon {
		return script(cmd) + " 2>&1"
	}
	key := strings.Join(cmd.Args, "\x00") // no argument of a program can hold that byte
	if s.lines[key] == "" {
		if s.lines == nil || len(s.lines) == maxCached {
			s.lines = map[string]string{}
		}
		s.lines[key] = script(cmd) + " 2>&1"
	}
	return s.lines[key]
}

// AtExit implements link.Shell. When the host has gone, the shell gets a signal and the end of its input at about the same time.
// mksh then skips an EXIT trap that it reaches through a signal's trap, so each of them runs the commands itself.
func (s *shell) AtExit(ctx context.Context, cmds ...link.Command) error {
	const signals = "HUP INT TERM PIPE"
	var action strings.Builder
	action.WriteString("trap '' " + signals + "; trap - EXIT; ") // It runs once, and nothing interrupts it.
	for _, cmd := range cmds {
		action.WriteString(script(cmd) + " >/dev/null 2>&1; ")
	}
	action.WriteString("exit")
	_, err := s.exchange(ctx, "trap "+shellescape.Quote(action.String())+" EXIT "+signals)
	return err
}

// exchange runs a line of shell. Its reply ends with a marker that is new each time, so no layer's name can hold it.
func (s *shell) exchange(ctx context.Context, line string) (link.Reply, error) {
	if ctx.Err() != nil {
		return link.Reply{}, link.ErrNoAnswer
	}
	marker := "\nframetop-" + rand.Text() + " "
	// Closing the pipes ends a blocked read or write even if a child of adb keeps them open.
	unwatch := context.AfterFunc(ctx, func() {
		_ = s.stdin.Close()
		_ = s.stdout.Close()
	})
	line += `; echo "` + marker + `$?"`
	if s.hasFunctions {
		line = "\n" + line + "; frametop_idle"
	}
	_, err := io.WriteString(s.stdin, line+"\n")
	var reply link.Reply
	if err == nil {
		reply, err = s.readUntil([]byte(marker))
	}
	switch {
	case !unwatch():
		s.stuck = true
		return link.Reply{}, link.ErrNoAnswer
	case errors.Is(err, errTooLong):
		s.stuck = true
	case err != nil:
		s.Close()
		err = errors.New(strings.TrimSuffix("the connection to the phone was lost: "+lastLine(s.stderr.String()), ": "))
	}
	return reply, err
}

var errTooLong = fmt.Errorf("the phone's reply is over the limit of %d MiB", maxReply>>20)

func (s *shell) readUntil(marker []byte) (link.Reply, error) {
	s.buf = s.buf[:0]
	for from := 0; len(s.buf) <= maxReply; {
		s.buf = slices.Grow(s.buf, 32<<10)
		n, err := s.stdout.Read(s.buf[len(s.buf):cap(s.buf)])
		s.buf = s.buf[:len(s.buf)+n]
		if i := bytes.Index(s.buf[from:], marker); i < 0 {
			from = max(0, len(s.buf)-len(marker))
		} else if status, _, whole := bytes.Cut(s.buf[from+i+len(marker):], []byte("\n")); whole {
			code, err := strconv.Atoi(string(bytes.TrimSpace(status)))
			// adb on Windows ends lines with CRLF, the marker's among them.
			return link.Reply{Output: bytes.TrimSuffix(s.buf[:from+i], []byte("\r")), Status: code}, err
		}
		if err != nil {
			return link.Reply{}, err
		}
	}
	return link.Reply{}, errTooLong
}

// Close implements link.Shell.
func (s *shell) Close() {
	switch {
	case s.cmd.ProcessState != nil:
	case s.stuck:
		hangUp(s.cmd, s.stdin, 0)
	default:
		hangUp(s.cmd, s.stdin, closeTimeout)
	}
}
