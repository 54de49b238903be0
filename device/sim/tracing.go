package sim

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"time"

	"frametop/device"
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
	file    []byte
}

type tracedFrame struct {
	surface *surface
	frame
}

func (t *tracing) record(s *surface, f frame) {
	if t.running {
		t.frames = append(t.frames, tracedFrame{s, f})
	}
}

var tracedApp = regexp.MustCompile(`atrace_apps: "([^"]*)"`)

// covers matches atrace's list of apps against the name of a process, as the phone does.
func (t *tracing) covers(process string) bool {
	return slices.ContainsFunc(tracedApp.FindAllStringSubmatch(t.config, -1), func(m []string) bool {
		matches, _ := path.Match(m[1], process)
		return matches
	})
}

// TraceLeft reports whether a trace is still running or stored.
func (p *Phone) TraceLeft() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.tracing.running || p.tracing.file != nil
}

func (p *Phone) traceCommand(cmd device.Command) device.Reply {
	t := &p.tracing
	last := cmd.Args[len(cmd.Args)-1]
	switch tool := cmd.Args[0]; {
	case tool == "perfetto" && cmd.Stdin != "" && slices.Contains(cmd.Args, "--background"):
		*t = tracing{running: true, path: last, config: cmd.Stdin}
		return device.Reply{Output: []byte(perfettoPID + "\n")}
	case tool == "test" && t.running && last == "/proc/"+perfettoPID:
	case tool == "kill" && t.running && last == perfettoPID:
		t.running, t.file = false, p.writeTrace()
	case tool == "stat" && t.file != nil && last == t.path:
		return device.Reply{Output: []byte(strconv.Itoa(len(t.file)) + "\n")}
	case tool == "cat" && t.file != nil && last == t.path:
		return device.Reply{Output: t.file}
	case tool == "rm" && last == t.path:
		t.file = nil
	default:
		return device.Reply{Output: fmt.Appendf(nil, "%s: %s: not found\n", tool, last), Status: 1}
	}
	return device.Reply{}
}

func (p *Phone) writeTrace() []byte {
	process := cmp.Or(p.cfg.Process, Package)
	out := pftrace.Process(appPID, process)
	if process != Package {
		out = append(out, pftrace.Process(launcherPID, Package)...)
	}
	cookie := int64(0)
	for i, f := range p.tracing.frames {
		if f.surface != p.surfaces[0] { // the status bar's frames share the display frames of the app's
			continue
		}
		token, at, began := int64(i+1), p.uptime+f.at, p.uptime+f.began()
		cookie += 2
		out = append(out, pftrace.DisplayFrame(pftrace.Frame{
			Cookie: cookie, Token: token, PID: compositorPID, Start: at - f.period, End: at, Jank: 1, Present: 1,
		})...)

		outer, inner := "PlayerLoop", []string{"Update", "Shader.Compile", "Texture.Upload"}
		if f.surface.Toolkit {
			outer, inner = fmt.Sprintf("Choreographer#doFrame %d", token), []string{"draw", "inflate", "measure"}
		} else {
			began += f.period // the game's work fills the interval itself
		}
		work, task, verdict := f.period/2, inner[0], pftrace.Frame{Jank: 1, Present: 1}
		if f.vsyncs > 1 {
			work += time.Duration(f.vsyncs-1) * f.period
			task, verdict = inner[1+int(f.luck*1.4)], pftrace.Frame{Jank: 64, Present: 2}
		}
		if f.surface.Toolkit {
			verdict.Cookie, verdict.Token, verdict.PID, verdict.Start, verdict.End = cookie+1, token, appPID, began, began+work
			out = append(out, pftrace.SurfaceFrame("TX - "+f.surface.Name, verdict)...)
		}
		if !p.tracing.covers(process) {
			continue
		}
		out = append(out, pftrace.Bundle(0,
			pftrace.Begin(began, appPID, appPID, outer), pftrace.Begin(began+f.period/4, appPID, appPID, task),
			pftrace.End(began+work-f.period/10, appPID), pftrace.End(began+work, appPID))...)
	}
	return out
}
