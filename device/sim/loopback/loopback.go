// Package loopback serves a simulated phone to the real adb, for tests and benchmarks. Commands run
// in a real shell, Android's own mksh if it is installed, so quoting and traps are tried for real.
// It has an adb server of its own, and never touches the user's.
package loopback

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"frametop/device/link"
	"frametop/device/sim"
)

// Rig is a phone with its adb server.
type Rig struct {
	Serial string
	// Env makes a process see this phone and no other. It goes after os.Environ.
	Env []string
	// Dir is the working directory of the phone's shell.
	Dir string

	tb    testing.TB
	phone *sim.Phone
	mu    sync.Mutex
	links []net.Conn
	// intercept, if set, may answer a command in place of the simulator.
	intercept func(link.Command) (reply link.Reply, answered bool)
	unplugged bool
}

// The tool passes its arguments and input to the simulator, and prints the reply.
const toolScript = `#!/usr/bin/env bash
input=; [ "$1" = perfetto ] && input=$(cat)
exec 3<>/dev/tcp/127.0.0.1/%d
printf '%%s\0' $# "$@" "$input" >&3
read -r status <&3
[ "$1" = follow ] && exec cat <&3
cat <&3
exit "$status"
`

// Start skips the test if adb or bash is missing.
func Start(tb testing.TB, phone *sim.Phone) *Rig {
	tb.Helper()
	for _, program := range []string{"adb", "bash"} {
		if _, err := exec.LookPath(program); err != nil {
			tb.Skipf("%s is not installed", program)
		}
	}
	r := &Rig{tb: tb, phone: phone, Dir: tb.TempDir()}
	script := fmt.Sprintf(toolScript, r.listen(r.serveTool))
	if err := os.WriteFile(filepath.Join(r.Dir, "tool"), []byte(script), 0o600); err != nil {
		tb.Fatal(err)
	}
	r.Serial = "127.0.0.1:" + strconv.Itoa(r.listen(r.serveLink))

	free := r.newListener()
	r.Env = []string{
		"ANDROID_ADB_SERVER_PORT=" + strconv.Itoa(port(free)), "HOME=" + r.Dir, "TMPDIR=" + r.Dir, "ANDROID_SERIAL=",
		// No search for emulators or for phones on the network.
		"ADB_MDNS=0", "ADB_EMU=0", "ADB_LOCAL_TRANSPORT_MAX_PORT=5554",
	}
	_ = free.Close() // adb's server takes the port
	tb.Cleanup(func() {
		r.ADB("kill-server")
		r.DropLinks()
	})
	r.ADB("connect", r.Serial)
	r.ADB("-s", r.Serial, "wait-for-device")
	return r
}

// ADB runs an adb command against the rig's server.
func (r *Rig) ADB(args ...string) {
	r.tb.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, "adb", args...)
	cmd.Env = append(os.Environ(), r.Env...)
	if err := cmd.Run(); err != nil {
		r.tb.Errorf("adb %v: %v", args, err)
	}
}

// DropLinks cuts the connection, as when Wi-Fi drops.
func (r *Rig) DropLinks() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, conn := range r.links {
		_ = conn.Close() // it may be closed already
	}
	r.links = nil
}

// Unplug cuts the connection for good, as a pulled cable does.
func (r *Rig) Unplug() {
	r.mu.Lock()
	r.unplugged = true
	r.mu.Unlock()
	r.DropLinks()
}

func port(l net.Listener) int { return l.Addr().(*net.TCPAddr).Port }

func (r *Rig) newListener() net.Listener {
	l, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		r.tb.Fatal(err)
	}
	return l
}

func (r *Rig) listen(serve func(net.Conn)) int {
	l := r.newListener()
	r.tb.Cleanup(func() { _ = l.Close() })
	go func() {
		for {
			conn, err := l.Accept()
			if err != nil {
				return
			}
			go func() {
				serve(conn)
				_ = conn.Close()
			}()
		}
	}()
	return port(l)
}

func (r *Rig) serveTool(conn net.Conn) {
	in := bufio.NewReader(conn)
	next := func() string {
		field, _ := in.ReadString(0) // a tool that was killed leaves a command that does nothing
		return strings.TrimSuffix(field, "\x00")
	}
	count, _ := strconv.Atoi(next())
	cmd := link.Command{Args: make([]string, max(count, 1))}
	for i := range cmd.Args {
		cmd.Args[i] = next()
	}
	cmd.Stdin = next()
	if cmd.Args[0] == "follow" {
		r.follow(conn, cmd)
		return
	}
	reply := r.exec(cmd)
	_, _ = fmt.Fprintf(conn, "%d\n%s", reply.Status, reply.Output)
}

func (r *Rig) exec(cmd link.Command) link.Reply {
	r.mu.Lock()
	intercept := r.intercept
	r.mu.Unlock()
	if intercept != nil {
		if reply, answered := intercept(cmd); answered {
			return reply
		}
	}
	return r.phone.Exec(cmd)
}

// follow is a logcat that goes on printing until it is killed, as a phone's does.
func (r *Rig) follow(conn net.Conn, cmd link.Command) {
	log, _ := r.phone.Stream(cmd) // the simulator's cannot fail
	defer log.Close()
	for lines, ended := []string{"0"}, false; !ended; lines, ended = log.Lines() {
		_, _ = io.WriteString(conn, strings.Join(append(lines, ""), "\n")) // a dead link shows on the reading side
		_ = conn.SetReadDeadline(time.Now().Add(100 * time.Millisecond))
		if _, err := conn.Read(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) {
			return
		}
	}
}
