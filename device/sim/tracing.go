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
	file    []byte
	began   time.Duration // a moment after the command
	lost    int           // frames that the ring has overwritten
}

type tracedFrame struct {
	surface *surface
	frame
}

// ringFrames is what 8 MB holds.
const ringFrames = 23_400

func (t *tracing) record(s *surface, f frame) {
	if !t.running || f.at < t.began {
		return
	}
	t.frames = append(t.frames, tracedFrame{surface: s, frame: f})
	if len(t.frames) > ringFrames && !strings.Contains(t.config, "write_into_file: true") {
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

func (p *Phone) traceCommand(cmd link.Command) link.Reply {
	t := &p.tracing
	last := cmd.Args[len(cmd.Args)-1]
	switch tool := cmd.Args[0]; {
	case tool == "perfetto" && cmd.Stdin != "" && slices.Contains(cmd.Args, "--background"):
		*t = tracing{running: !p.cfg.TracingOff, path: last, config: cmd.Stdin, began: p.now + 300*millisecond}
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
		t.running = false
		t.file = p.writeTrace()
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
