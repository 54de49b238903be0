package adb

import (
	"bufio"
	"context"
	"io"
	"os/exec"
	"sync"
	"time"

	"frametop/device/link"
)

// stream is an `adb shell` of its own.
type stream struct {
	cmd   *exec.Cmd
	stdin io.Closer

	mu      sync.Mutex
	backlog link.Backlog
	ended   bool
}

// Stream implements link.Phone.
func (p *Phone) Stream(cmd link.Command) (link.Stream, error) {
	// A command that prints nothing would not notice that we have gone, so a second process ends it at the end of our input.
	// That one holds adb's socket open, so it must go too when the command ends by itself.
	line := "exec 3<&0; " + script(cmd) + " 2>&1 & c=$!; " +
		"(read -r _ <&3; kill $c) >/dev/null 2>&1 & w=$!; " +
		"trap 'kill $c $w' HUP TERM; wait $c; kill $w"
	s := &stream{cmd: p.adb.command(context.Background(), "-s", p.Address(), "shell", "-T", line)}
	s.backlog.Vital = cmd.Vital
	stdin, err := s.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := s.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := s.cmd.Start(); err != nil {
		return nil, err
	}
	s.stdin = stdin
	go s.collect(stdout)
	return s, nil
}

func (s *stream) collect(stdout io.Reader) {
	in := bufio.NewScanner(stdout)
	for more := true; more; {
		more = in.Scan()
		s.mu.Lock()
		if more {
			s.backlog.Add(in.Text())
			more = !s.backlog.Full()
		}
		s.ended = !more
		s.mu.Unlock()
	}
}

// Lines implements link.Stream.
func (s *stream) Lines() (lines []string, ended bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.backlog.Take(), s.ended
}

// Close implements link.Stream.
func (s *stream) Close() { hangUp(s.cmd, s.stdin, closeTimeout) }

const closeTimeout = 250 * time.Millisecond

// hangUp ends adb's input, which ends the phone's shell, and adb with it.
func hangUp(cmd *exec.Cmd, stdin io.Closer, timeout time.Duration) {
	_ = stdin.Close()
	kill := time.AfterFunc(timeout, func() { _ = cmd.Process.Kill() })
	defer kill.Stop()
	_ = cmd.Wait() // if adb failed, the reader has met that already
}
