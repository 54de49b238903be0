package loopback

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
)

// The phone's tools are shell functions, so that those which a shell has built in, such as kill,
// reach the simulator too and never the host. A shell may signal only itself.
// Without its clock it reads files with cat, and so the simulator's rather than the host's.
const prelude = `unset EPOCHREALTIME
for t in am dumpsys getprop wm ps cmd sh screencap date perfetto stat cat rm test; do eval "$t() { bash ./tool $t \"\$@\"; }"; done
logcat() { case " $* " in *" -d "*) bash ./tool logcat "$@" ;; *) exec bash ./tool follow "$@" ;; esac; }
kill() { if [ "$1" = -TERM ]; then bash ./tool kill "$@"; else command kill "$@"; fi; }
`

// header starts each message of adb's transport protocol.
type header struct {
	Command                             [4]byte
	Local, Remote, Length, Check, Magic uint32
}

// transport is one connection from adb's server.
type transport struct {
	conn    net.Conn
	dir     string
	writing sync.Mutex
}

//nolint:gosec // payloads are small
func (t *transport) send(command string, local, remote uint32, payload []byte) {
	h := header{Command: [4]byte([]byte(command)), Local: local, Remote: remote, Length: uint32(len(payload))}
	h.Magic = ^binary.LittleEndian.Uint32(h.Command[:])
	message, _ := binary.Append(nil, binary.LittleEndian, h) // a fixed-size struct cannot fail
	t.writing.Lock()
	defer t.writing.Unlock()
	_, _ = t.conn.Write(append(message, payload...)) // a dead link shows on the reading side
}

func (r *Rig) serveLink(conn net.Conn) {
	r.mu.Lock()
	r.links = append(r.links, conn)
	unplugged := r.unplugged
	r.mu.Unlock()
	if unplugged {
		return
	}
	t := &transport{conn: conn, dir: r.Dir}
	streams := map[uint32]*stream{}
	defer func() {
		for _, s := range streams {
			s.hangUp()
		}
	}()
	for {
		var h header
		if binary.Read(conn, binary.LittleEndian, &h) != nil {
			return
		}
		payload := make([]byte, h.Length)
		if _, err := io.ReadFull(conn, payload); err != nil {
			return
		}
		// Both ends number a stream as the server does.
		switch s, id := streams[h.Local], h.Local; {
		case string(h.Command[:]) == "CNXN":
			const version, maxPayload = 0x01000001, 1 << 18
			t.send("CNXN", version, maxPayload, []byte("device::ro.product.model=Demo_phone;features=shell_v2"))
		case string(h.Command[:]) == "OPEN":
			if s := t.open(id, strings.TrimRight(string(payload), "\x00")); s != nil {
				streams[id] = s
			} else {
				t.send("CLSE", 0, id, nil)
			}
		case s == nil:
		case string(h.Command[:]) == "OKAY":
			s.acked <- struct{}{}
		case string(h.Command[:]) == "WRTE":
			s.receive(payload)
			t.send("OKAY", id, id, nil)
		case string(h.Command[:]) == "CLSE":
			delete(streams, id)
			s.hangUp()
		}
	}
}

// The channels of adb's shell protocol.
const (
	stdinChannel  = 0
	stdoutChannel = 1
	exitChannel   = 3
	closeChannel  = 4
	frameHeader   = 5
)

// stream is one shell or exec service.
type stream struct {
	*transport
	id      uint32
	framed  bool
	cmd     *exec.Cmd
	stdin   *net.TCPConn
	pending bytes.Buffer
	acked   chan struct{}
}

func (t *transport) open(id uint32, service string) *stream {
	kind, line, _ := strings.Cut(service, ":")
	if kind != "exec" && !strings.HasPrefix(kind, "shell") {
		return nil
	}
	mksh, _ := exec.LookPath("mksh")
	s := &stream{transport: t, id: id, framed: strings.Contains(kind, ",v2"), acked: make(chan struct{}, 1)}
	s.cmd = exec.CommandContext(context.Background(), cmp.Or(mksh, "sh"))
	// As adbd does, it gives the shell one socket for both ways, and relays until every process has closed that.
	ours, theirs, err := socketPair()
	if err != nil {
		return nil
	}
	defer func() { _ = theirs.Close() }() // the shell has its own copy
	s.stdin = ours
	s.cmd.Dir = t.dir
	s.cmd.Stdin = theirs
	s.cmd.Stdout = theirs
	s.cmd.Stderr = theirs
	t.send("OKAY", id, id, nil)
	if s.cmd.Start() != nil {
		return nil
	}
	if line != "" {
		line += "; exit\n"
	}
	_, _ = io.WriteString(s.stdin, prelude+line)
	go func() {
		_, _ = io.Copy(s, ours)
		_ = s.cmd.Wait()
		_ = ours.Close()
		if s.framed {
			s.write(exitChannel, []byte{byte(s.cmd.ProcessState.ExitCode())}) //nolint:gosec // a status is a byte
		}
		t.send("CLSE", id, id, nil)
	}()
	return s
}

func socketPair() (ours *net.TCPConn, theirs *os.File, _ error) {
	l, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = l.Close() }() // it has served its one connection
	ours, err = net.DialTCP("tcp", nil, l.Addr().(*net.TCPAddr))
	if err != nil {
		return nil, nil, err
	}
	other, err := l.AcceptTCP()
	if err != nil {
		return nil, nil, err
	}
	theirs, err = other.File()
	return ours, theirs, errors.Join(err, other.Close())
}

// Write takes the shell's output.
func (s *stream) Write(p []byte) (int, error) {
	s.write(stdoutChannel, p)
	return len(p), nil
}

func (s *stream) write(channel byte, p []byte) {
	if s.framed {
		p = append(binary.LittleEndian.AppendUint32([]byte{channel}, uint32(len(p))), p...) //nolint:gosec // one read's worth
	}
	s.send("WRTE", s.id, s.id, p)
	<-s.acked
}

// receive ignores errors: the shell may have ended.
func (s *stream) receive(p []byte) {
	s.pending.Write(p)
	for s.framed && s.pending.Len() >= frameHeader {
		size := frameHeader + int(binary.LittleEndian.Uint32(s.pending.Bytes()[1:]))
		if s.pending.Len() < size {
			return
		}
		switch frame := s.pending.Next(size); frame[0] {
		case stdinChannel:
			_, _ = s.stdin.Write(frame[frameHeader:])
		case closeChannel:
			_ = s.stdin.CloseWrite()
		}
	}
}

// hangUp does what adbd does when the host has gone. The shell gets SIGHUP, the end of its input, and SIGPIPE if it writes.
func (s *stream) hangUp() {
	close(s.acked)
	_ = s.cmd.Process.Signal(syscall.SIGHUP)
	_ = s.stdin.Close()
}
