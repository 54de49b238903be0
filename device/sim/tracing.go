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
	firstPerfettoPID    = 5_000_001
	// mostTraces is how many sessions Perfetto allows one user at a time.
	mostTraces = 5
)

// tracing is one session of Perfetto on the phone.
type tracing struct {
	running bool
	pid     string
	room    int // for frames, in a ring
	path    string
	config  string
	frames  []tracedFrame
	file    []byte        // nil if there is none; Perfetto makes an empty one at once
	began   time.Duration // a moment after the command
	lost    int           // frames that the ring has overwritten
	listed  bool          // TakeTraced has handed out the processes
	taken   int           // frames that TakeTraced has handed out
}

type tracedFrame struct {
	surface *surface
	frame
}

const (
	// framesInMB is how many frames a megabyte of a ring holds.
	framesInMB = 2925
	// writePeriod is how often a trace that is no ring reaches its file.
	writePeriod = 2500 * time.Millisecond
)

var bufferSize = regexp.MustCompile(`size_kb: (\d+)`)

// roomForFrames goes by the second buffer, into which frametop has the frames written.
func roomForFrames(config string) int {
	sizes := bufferSize.FindAllStringSubmatch(config, 2)
	if len(sizes) < 2 {
		return framesInMB
	}
	kB, _ := strconv.Atoi(sizes[1][1])
	return kB * framesInMB / 1024
}

func (t *tracing) isRing() bool { return !strings.Contains(t.config, "write_into_file: true") }

func (t *tracing) record(s *surface, f frame) {
	if !t.running || f.at < t.began {
		return
	}
	t.frames = append(t.frames, tracedFrame{surface: s, frame: f})
	if len(t.frames) > t.room && t.isRing() {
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
	return slices.ContainsFunc(p.traces, (*tracing).isLeft)
}

func (t *tracing) isLeft() bool { return t.running || t.file != nil }

// TracesRunning is the number of Perfetto's sessions.
func (p *Phone) TracesRunning() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.tracesRunning()
}

func (p *Phone) tracesRunning() (count int) {
	for _, t := range p.traces {
		if t.running {
			count++
		}
	}
	return count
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
	for _, t := range p.traces {
		p.killTrace(t)
	}
}

func (p *Phone) killTrace(t *tracing) {
	if t.running && t.file != nil && !t.isRing() {
		written := t.began + (p.now - t.began).Truncate(writePeriod)
		t.frames = slices.DeleteFunc(t.frames, func(f tracedFrame) bool { return f.at > written })
		t.file = p.writeTrace(t)
	}
	t.running = false
}

// stopTracing ends the trace in good order. A file that has been removed stays so.
func (p *Phone) stopTracing(t *tracing) {
	t.running = false
	if t.file != nil {
		t.file = append(p.writeTrace(t), pftrace.Stopped(p.bootTime(p.now))...)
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
	if len(p.traces) == 0 {
		return nil
	}
	t := p.traces[0] // The real Perfetto gets the commands that would end it.
	from := t.taken
	t.taken = len(t.frames)
	if newest := p.traces[len(p.traces)-1]; !newest.listed && len(newest.frames) > 0 { // each session gets the processes
		newest.listed = true
		return append(p.processPackets(), p.framePackets(t, from)...)
	}
	return p.framePackets(t, from)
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

// startTracing prints an id and makes an empty file even if the service is off or refuses, as the real command does.
func (p *Phone) startTracing(file, config string) link.Reply {
	t := &tracing{
		running: !p.cfg.TracingOff && p.tracesRunning() < mostTraces,
		pid:     strconv.Itoa(firstPerfettoPID + p.tracesBegun),
		path:    file, config: config, room: roomForFrames(config), file: []byte{}, began: p.now + 300*millisecond,
	}
	p.tracesBegun++
	p.traces = slices.DeleteFunc(p.traces, func(old *tracing) bool { return !old.isLeft() })
	p.traces = append(p.traces, t)
	return link.Reply{Output: []byte(t.pid + "\n")}
}

// traceNamed finds a session by its file or its process. Without one, it returns a session that has neither.
func (p *Phone) traceNamed(name string) *tracing {
	for _, t := range p.traces {
		if name == t.path || strings.TrimPrefix(name, "/proc/") == t.pid {
			return t
		}
	}
	return &tracing{}
}

func (p *Phone) traceCommand(cmd link.Command) link.Reply {
	last := cmd.Args[len(cmd.Args)-1]
	t := p.traceNamed(last)
	switch tool := cmd.Args[0]; {
	case tool == "perfetto" && cmd.Stdin != "" && slices.Contains(cmd.Args, "--background"):
		return p.startTracing(last, cmd.Stdin)
	case tool == "perfetto" && last == "--query" && p.cfg.Android >= 12 && !p.cfg.TracingOff:
		return link.Reply{Output: []byte("DATA SOURCES REGISTERED:\n" +
			"android.surfaceflinger.frametimeline  /system/bin/surfaceflinger\ntrack_event  org.example.chat\n")}
	case tool == "simpleperf_app_runner" && !cmd.Piped: // it may not write to adb's socket
	case tool == "simpleperf_app_runner" && p.cfg.Android >= 12:
		if p.cfg.NotProfileable {
			return link.Reply{Output: []byte("non_profileable\n")}
		}
		return link.Reply{Output: []byte("profileable\n")}
	case tool == "test" && t.running:
	case tool == "kill" && t.running:
		p.stopTracing(t)
	case tool == "stat" && t.file != nil:
		return link.Reply{Output: []byte(strconv.Itoa(len(t.file)) + "\n")}
	case tool == "cat" && t.file != nil:
		return link.Reply{Output: t.file}
	case tool == "rm" && last == t.path:
		t.file = nil
	default:
		return link.Reply{Output: fmt.Appendf(nil, "%s: %s: not found\n", tool, last), Status: 1}
	}
	return link.Reply{}
}
