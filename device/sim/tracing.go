package sim

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"frametop/device/link"
	"frametop/device/sim/pftrace"
)

const (
	compositorPID = 612
	// Above any real process id, so that a test which lets a kill or a path slip through to the host hits nothing.
	appPID, launcherPID = 5_007_120, 5_007_000
	perfettoPID         = "5000001"
)

// tracing is Perfetto on the phone.
type tracing struct {
	running bool
	path    string
	config  string
	frames  []tracedFrame
	file    []byte        // nil if there is none; Perfetto makes an empty one at once
	began   time.Duration // a moment after the command
	lost    int           // frames that the ring has overwritten
	taken   int           // frames that TakeTraced has handed out
}

type tracedFrame struct {
	surface *surface
	frame
}

const (
	// ringFrames is what 8 MB holds.
	ringFrames = 23_400
	// writePeriod is how often a trace that is no ring reaches its file.
	writePeriod = 2500 * time.Millisecond
)

func (t *tracing) isRing() bool { return !strings.Contains(t.config, "write_into_file: true") }

func (t *tracing) record(s *surface, f frame) {
	if !t.running || f.at < t.began {
		return
	}
	t.frames = append(t.frames, tracedFrame{surface: s, frame: f})
	if len(t.frames) > ringFrames && t.isRing() {
		t.frames = t.frames[1:]
		t.lost++
	}
}

// setting returns the quoted values of a key in the configuration.
func (t *tracing) setting(key string) (values []string) {
	for _, m := range regexp.MustCompile(key+`: "([^"]*)"`).FindAllStringSubmatch(t.config, -1) {
		values = append(values, m[1])
	}
	return values
}

// covers matches a list of patterns against the name of a process, as the phone does.
func covers(patterns []string, process string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, process)
		return matches
	})
}

// TraceLeft reports whether a trace is still running or stored.
func (p *Phone) TraceLeft() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.tracing.running || p.tracing.file != nil
}

// KillTraced kills Perfetto's service, and each perfetto process ends with it.
func (p *Phone) KillTraced() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.advance()
	p.killTracing()
}

// killTracing leaves a ring's file empty. Any other file keeps what had been written, without the event of the trace's end.
func (p *Phone) killTracing() {
	t := &p.tracing
	if t.running && t.file != nil && !t.isRing() {
		written := t.began + (p.now - t.began).Truncate(writePeriod)
		t.frames = slices.DeleteFunc(t.frames, func(f tracedFrame) bool { return f.at > written })
		t.file = p.writeTrace()
	}
	t.running = false
}

// stopTracing ends the trace in good order. A file that has been removed stays so.
func (p *Phone) stopTracing() {
	t := &p.tracing
	t.running = false
	if t.file != nil {
		t.file = append(p.writeTrace(), pftrace.Stopped(p.bootTime(p.now))...)
	}
}

// SetClocks makes the phone's monotonic and boot clocks show these times now, so that a real Perfetto can share them.
func (p *Phone) SetClocks(monotonic, boot time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.advance()
	p.uptime = monotonic - p.now
	p.slept = boot - monotonic
}

// TakeTraced returns the packets that the phone's data sources have written since the last call, for a real Perfetto.
func (p *Phone) TakeTraced() []byte {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.advance()
	t := &p.tracing
	from := t.taken
	t.taken = len(t.frames)
	if from == 0 && t.taken > 0 {
		return append(p.processPackets(), p.framePackets(from)...)
	}
	return p.framePackets(from)
}

// exec runs a command, and keeps or passes on the id of the shell's daemon as a real shell does.
func (s *shell) exec(cmd link.Command) link.Reply {
	if cmd.OnDaemon {
		s.phone.mu.Lock()
		cmd.Args = append(slices.Clone(cmd.Args), s.daemon)
		s.phone.mu.Unlock()
	}
	reply := s.phone.Exec(cmd)
	if cmd.Daemon {
		s.phone.mu.Lock()
		s.daemon = strings.TrimSpace(string(reply.Output))
		s.phone.mu.Unlock()
	}
	return reply
}

func (p *Phone) traceCommand(cmd link.Command) link.Reply {
	t := &p.tracing
	last := cmd.Args[len(cmd.Args)-1]
	switch tool := cmd.Args[0]; {
	case tool == "perfetto" && cmd.Stdin != "" && slices.Contains(cmd.Args, "--background"):
		*t = tracing{running: !p.cfg.TracingOff, path: last, config: cmd.Stdin, file: []byte{}, began: p.now + 300*millisecond}
		return link.Reply{Output: []byte(perfettoPID + "\n")}
	case tool == "perfetto" && last == "--query" && p.cfg.Android >= 12 && !p.cfg.TracingOff:
		return link.Reply{Output: []byte("DATA SOURCES REGISTERED:\n" +
			"android.surfaceflinger.frametimeline  /system/bin/surfaceflinger\ntrack_event  org.example.chat\n")}
	case tool == "simpleperf_app_runner" && !cmd.Piped: // it may not write to adb's socket
	case tool == "simpleperf_app_runner" && p.cfg.Android >= 12:
		if p.cfg.NotProfileable {
			return link.Reply{Output: []byte("non_profileable\n")}
		}
		return link.Reply{Output: []byte("profileable\n")}
	case tool == "test" && t.running && last == "/proc/"+perfettoPID:
	case tool == "kill" && t.running && last == perfettoPID:
		p.stopTracing()
	case tool == "stat" && t.file != nil && last == t.path:
		return link.Reply{Output: []byte(strconv.Itoa(len(t.file)) + "\n")}
	case tool == "cat" && t.file != nil && last == t.path:
		return link.Reply{Output: t.file}
	case tool == "rm" && last == t.path:
		t.file = nil
	default:
		return link.Reply{Output: fmt.Appendf(nil, "%s: %s: not found\n", tool, last), Status: 1}
	}
	return link.Reply{}
}
