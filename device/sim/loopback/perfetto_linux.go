package loopback

import (
	"bytes"
	"context"
	"crypto/rand"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"frametop/device/link"
)

const phoneTraceFolder = "/data/misc/perfetto-traces/"

// Perfetto is the real perfetto command and its service, traced, on a Rig's phone.
// They have sockets of their own, and trace nothing of this computer: the simulator writes the packets.
type Perfetto struct {
	rig     *Rig
	command []string // that runs perfetto
	env     []string
	folder  string // stands for the phone's folder of traces
	traced  *exec.Cmd

	mu      sync.Mutex
	daemons []int // the ids that perfetto --background has printed
}

// StartPerfetto puts the real programs in the place of the simulator's. It skips the test if they are missing.
func (r *Rig) StartPerfetto() *Perfetto {
	r.tb.Helper()
	command := findProgram("perfetto", "usr/bin")
	service := findProgram("traced", "usr/sbin")
	if command == nil || service == nil {
		r.tb.Skip("perfetto and traced are neither on PATH nor in FRAMETOP_PERFETTO")
	}
	// An abstract socket has no path that could be too long.
	producerSocket := "@frametop-producer-" + rand.Text()
	consumerSocket := "@frametop-consumer-" + rand.Text()
	p := &Perfetto{
		rig:     r,
		command: command,
		env:     []string{"PERFETTO_PRODUCER_SOCK_NAME=" + producerSocket, "PERFETTO_CONSUMER_SOCK_NAME=" + consumerSocket},
		folder:  r.tb.TempDir(),
	}
	p.traced = p.program(service)
	if err := p.traced.Start(); err != nil {
		r.tb.Fatal(err)
	}
	r.tb.Cleanup(p.KillTraced)
	_ = p.dial(consumerSocket).Close() // It only shows that traced listens.

	r.phone.SetClocks(clockNow(unix.CLOCK_MONOTONIC), clockNow(unix.CLOCK_BOOTTIME))
	source, err := newProducer(p.dial(producerSocket), r.phone)
	if err != nil {
		r.tb.Fatal(err)
	}
	go source.serve()

	r.mu.Lock()
	defer r.mu.Unlock()
	r.intercept = p.answer
	return p
}

// findProgram returns the command line that runs one of Perfetto's programs, or nil.
// FRAMETOP_PERFETTO names a folder into which Debian's perfetto package was unpacked, with the C libraries that it needs.
func findProgram(name, inFolder string) []string {
	root := os.Getenv("FRAMETOP_PERFETTO")
	if root == "" {
		if path, err := exec.LookPath(name); err == nil {
			return []string{path}
		}
		root = cachedPerfetto()
	}
	loaders, _ := filepath.Glob(filepath.Join(root, "usr/lib/*-linux-gnu/ld-linux*"))
	if root == "" || len(loaders) == 0 {
		return nil
	}
	libraries := filepath.Dir(loaders[0]) + ":" + filepath.Join(root, "usr/lib/perfetto")
	return []string{loaders[0], "--library-path", libraries, filepath.Join(root, inFolder, name)}
}

// cachedPerfetto returns the folder that .ci/run has left in the user's cache, or "".
func cachedPerfetto() string {
	cache, err := os.UserCacheDir()
	folders, _ := filepath.Glob(filepath.Join(cache, "frametop", "perfetto-*"))
	if err != nil || len(folders) == 0 {
		return ""
	}
	return folders[0]
}

func clockNow(clock int32) time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(clock, &now) // Linux has both clocks.
	return time.Duration(now.Nano())
}

func (p *Perfetto) program(line []string) *exec.Cmd {
	cmd := exec.CommandContext(context.Background(), line[0], line[1:]...)
	cmd.Env = p.env
	return cmd
}

// dial waits for traced to listen. It has a deadline only so that a failure ends.
func (p *Perfetto) dial(socket string) net.Conn {
	deadline := time.Now().Add(time.Minute)
	for {
		conn, err := new(net.Dialer).DialContext(context.Background(), "unix", socket)
		if err == nil {
			return conn
		}
		if time.Now().After(deadline) || !isAlive(p.traced.Process.Pid) {
			p.rig.tb.Fatal("traced did not start: ", err)
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// KillTraced kills the service, and each perfetto process ends with it.
func (p *Perfetto) KillTraced() {
	_ = p.traced.Process.Kill() // It may have been killed before.
	_ = p.traced.Wait()
}

// Left lists the perfetto processes that still run, and the files of traces.
func (p *Perfetto) Left() []string {
	left, _ := filepath.Glob(filepath.Join(p.folder, "*"))
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, pid := range p.daemons {
		if isAlive(pid) {
			left = append(left, "perfetto "+strconv.Itoa(pid))
		}
	}
	return left
}

// isAlive is false for a zombie. Android reaps one at once, but a container may never do so.
func isAlive(pid int) bool {
	stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	return err == nil && !bytes.Contains(stat, []byte(") Z "))
}

// answer takes the commands that concern a trace. They reach only the rig's own processes and its own folder.
func (p *Perfetto) answer(cmd link.Command) (reply link.Reply, answered bool) {
	tool := cmd.Args[0]
	last := cmd.Args[len(cmd.Args)-1]
	pid, isDaemon := p.daemon(strings.TrimPrefix(last, "/proc/"))
	switch {
	case tool == "perfetto":
		return p.runPerfetto(cmd), true
	case tool == "kill" && isDaemon:
		return succeededIf(isAlive(pid) && syscall.Kill(pid, syscall.SIGTERM) == nil), true
	case tool == "test" && isDaemon:
		return succeededIf(isAlive(pid)), true
	case strings.HasPrefix(last, phoneTraceFolder):
		return p.run(cmd.Args, ""), true
	}
	return link.Reply{}, false
}

func succeededIf(ok bool) link.Reply {
	if ok {
		return link.Reply{}
	}
	return link.Reply{Status: 1}
}

func (p *Perfetto) daemon(id string) (pid int, isDaemon bool) {
	pid, _ = strconv.Atoi(id)
	p.mu.Lock()
	defer p.mu.Unlock()
	return pid, slices.Contains(p.daemons, pid)
}

func (p *Perfetto) runPerfetto(cmd link.Command) link.Reply {
	reply := p.run(slices.Concat(p.command, cmd.Args[1:]), cmd.Stdin)
	if pid, err := strconv.Atoi(string(bytes.TrimSpace(reply.Output))); err == nil {
		p.mu.Lock()
		p.daemons = append(p.daemons, pid)
		p.mu.Unlock()
	}
	p.rig.phone.Exec(cmd) // The simulator begins to keep its frames for the producer.
	return reply
}

// run runs a program of this computer, with the rig's folder in place of the phone's. It gives errors only if the program fails.
func (p *Perfetto) run(line []string, stdin string) link.Reply {
	line = slices.Clone(line)
	for i, arg := range line {
		if strings.HasPrefix(arg, phoneTraceFolder) {
			line[i] = filepath.Join(p.folder, filepath.Base(arg))
		}
	}
	var stderr bytes.Buffer
	cmd := p.program(line)
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return link.Reply{Output: append(out, stderr.Bytes()...), Status: 1}
	}
	return link.Reply{Output: out}
}
