package sim

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"frametop/device/link"
)

type logLine struct {
	at        time.Duration
	buffer    string
	pid       int
	tag, text string
}

// wallClock is the phone's own, which is not the computer's. Nor is its time zone.
func wallClock(at time.Duration) time.Duration { return 1_773_480_000*time.Second + at }

// stamp is the wall clock after any SetWallClock.
func (p *Phone) stamp(at time.Duration) time.Duration {
	shown := wallClock(at)
	if at >= p.clockSet.at {
		shown += p.clockSet.by
	}
	return shown
}

// clockJump is a change of the phone's wall clock.
type clockJump struct{ at, by time.Duration }

// SetWallClock moves the phone's wall clock, as the network's time may. It works once.
func (p *Phone) SetWallClock(by time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.advance()
	p.clockSet = clockJump{at: p.now, by: by}
}

var zone = time.FixedZone("", -(3*3600 + 1800))

const systemPID = 800

// Secret is the private data in the message of each crash.
const Secret = "ann@example.com"

// logLife writes what Android logs of the game's processes, up to now.
func (p *Phone) logLife() {
	name := cmp.Or(p.cfg.Process, Package)
	for _, g := range p.games() {
		once := func(at time.Duration, buffer string, pid int, tag string, lines ...string) {
			key := logLine{buffer: buffer, pid: g.pid, tag: tag}
			if at > p.now || p.logged[key] || p.boots > 0 && at < p.bootedAt {
				return
			}
			p.logged[key] = true
			for _, text := range lines {
				p.log = append(p.log, logLine{at: at, buffer: buffer, pid: pid, tag: tag, text: text})
			}
		}
		if g.born > 0 {
			once(g.born, "events", systemPID, "am_proc_start", fmt.Sprintf("[0,%d,%d,%s,activity,{}]", g.pid, AppUID, name))
		}
		if g.anr != 0 {
			once(g.anr, "events", systemPID, "am_anr", fmt.Sprintf("[0,%d,%s,0,Input dispatching timed out (%s)]", g.pid, name, Secret))
		}
		switch {
		case g.failed != 0 && g.reason == NativeCrash:
			once(g.failed, "crash", g.pid, "libc", fmt.Sprintf("Fatal signal 11 (SIGSEGV), code 1 (SEGV_MAPERR), "+
				"fault addr 0x18 in tid %d (UnityMain), pid %d (om.example.game)", g.pid+1, g.pid))
			once(g.failed+g.dumping+50*millisecond, "crash", g.pid+150, "DEBUG",
				"*** *** *** ***",
				fmt.Sprintf("pid: %d, tid: %d, name: UnityMain  >>> %s <<<", g.pid, g.pid+1, name),
				"signal 11 (SIGSEGV), code 1 (SEGV_MAPERR), fault addr 0x18",
				"Abort message: 'no wave for "+Secret+"'",
				"    x0  0000000000000000  x1  0000007fd1a2c4e0",
				"backtrace:",
				"      #00 pc 000000000061c0a4  libil2cpp.so (Spawner::SpawnWave()+44)",
				"      #01 pc 0000000000619f10  libil2cpp.so (World::Update()+212)")
			once(g.failed+g.dumping+100*millisecond, "events", systemPID, "am_crash",
				fmt.Sprintf("[%d,0,%s,0,Native crash,Segmentation fault,unknown,0]", systemPID, name))
		case g.failed != 0:
			once(g.failed, "crash", g.pid, "AndroidRuntime",
				"FATAL EXCEPTION: main",
				fmt.Sprintf("Process: %s, PID: %d", name, g.pid),
				"java.lang.IllegalStateException: no shop for "+Secret,
				"\tat Shop.open(Shop.java:7)")
			once(g.failed+10*millisecond, "events", systemPID, "am_crash",
				fmt.Sprintf("[%d,0,%s,0,java.lang.IllegalStateException,no shop for %s,Shop.java,7]", g.pid, name, Secret))
		}
		if g.finishes {
			once(g.died-exitLag, "events", systemPID, "am_finish_activity", "[0,5123,41,"+activity+",app-request]")
		}
		if g.reason != 0 {
			once(g.died, "events", systemPID, "am_proc_died", fmt.Sprintf("[0,%d,%s,0,2]", g.pid, name))
		}
	}
}

// Log writes a line into one of the log's buffers, as another app might.
func (p *Phone) Log(buffer, tag, text string) { p.LogAs(9000, buffer, tag, text) }

// LogAs writes a line as the process with an id.
func (p *Phone) LogAs(pid int, buffer, tag, text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.advance()
	p.log = append(p.log, logLine{at: p.now, buffer: buffer, pid: pid, tag: tag, text: text})
}

// logcat knows -b, -T and -e.
type logcat struct {
	phone   *Phone
	buffers []string
	since   float64
	started time.Duration
	filter  *regexp.Regexp
	next    int
	vital   func(line string) bool
}

func (p *Phone) newLogcat(args []string) *logcat {
	l := &logcat{phone: p, started: p.now, filter: regexp.MustCompile("")}
	for i := 1; i < len(args); i++ {
		switch args[i-1] {
		case "-b":
			l.buffers = append(l.buffers, args[i])
		case "-T":
			l.since, _ = strconv.ParseFloat(args[i], 64)
		case "-e":
			l.filter = regexp.MustCompile(args[i])
		}
	}
	return l
}

func (l *logcat) linesUntil(at time.Duration) (lines []string) {
	for p := l.phone; l.next < len(p.log) && p.log[l.next].at <= at && !p.cfg.SilentLog; l.next++ {
		e := p.log[l.next]
		stamp := p.stamp(e.at).Seconds()
		isRecent := e.at > l.started || stamp >= l.since-1e-6 // -T picks only among the lines that were there already.
		if slices.Contains(l.buffers, e.buffer) && isRecent && l.filter.MatchString(e.text) {
			lines = append(lines, fmt.Sprintf("%19.6f %5d %5d I %-8s: %s", stamp, e.pid, e.pid+1, e.tag, e.text))
		}
	}
	return lines
}

const logRefused = "logcat: Permission denied"

func (p *Phone) dumpLog(args []string) link.Reply {
	if p.cfg.NoLog {
		return link.Reply{Output: []byte(logRefused + "\n"), Status: 1}
	}
	lines := p.newLogcat(args).linesUntil(p.now)
	return link.Reply{Output: []byte(strings.Join(append(lines, ""), "\n"))}
}

// Stream implements link.Phone, for logcat.
func (p *Phone) Stream(cmd link.Command) (link.Stream, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	l := p.newLogcat(cmd.Args)
	l.vital = cmd.Vital
	if !p.unplugged {
		p.streams = append(p.streams, l)
	}
	return l, nil
}

// Logcats is the number of those that follow the log.
func (p *Phone) Logcats() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.streams)
}

// EndLogcats ends each one that follows the log, as logd does to a slow reader.
func (p *Phone) EndLogcats() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.streams = nil
}

func (l *logcat) Lines() (lines []string, ended bool) {
	const delay = 80 * time.Millisecond
	p := l.phone
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.cfg.NoLog {
		return []string{logRefused}, true
	}
	ended = !slices.Contains(p.streams, l)
	if ended || p.hung {
		return nil, ended
	}
	p.advance()
	backlog := link.Backlog{Vital: l.vital}
	for _, line := range l.linesUntil(p.now - delay - p.delay([]string{"logcat"})/2) {
		backlog.Add(line)
	}
	p.forgetOldLines()
	return backlog.Take(), false
}

// forgetOldLines keeps the main buffer from growing for ever, as a phone's does not. It drops only lines that every logcat has read.
func (p *Phone) forgetOldLines() {
	const kept = 2000
	old := len(p.log) - kept
	for _, l := range p.streams {
		old = min(old, l.next)
	}
	if old < kept {
		return
	}
	others := slices.DeleteFunc(slices.Clone(p.log[:old]), func(e logLine) bool { return e.buffer == "main" })
	p.log = append(others, p.log[old:]...)
	for _, l := range p.streams {
		l.next -= old - len(others)
	}
}

func (l *logcat) Close() {
	l.phone.mu.Lock()
	defer l.phone.mu.Unlock()
	l.phone.streams = slices.DeleteFunc(l.phone.streams, func(o *logcat) bool { return o == l })
}
