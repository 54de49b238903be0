// Package sim is a simulated phone. It prints what a real one prints, into the same parsers,
// and knows the true time of every frame. It is behind --demo and the tests.
package sim

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"frametop/device/link"
)

// Config describes a phone and what runs on it. Times count from its first command.
type Config struct {
	Android int // 9 to 16
	// FirstRelease is Android 15 before its first quarterly update.
	FirstRelease bool
	LatencyRows  int // 0: --latency gives the period alone
	Seed         uint64
	Hz           func(at time.Duration) float64
	Thermal      func(at time.Duration) int // nil: the phone reports no conditions
	Layers       []Layer
	// RowsAfter is how many frames a new layer shows before --latency gives its rows, as on some builds of 15 and 16.
	RowsAfter int
	// RenderHz, if set, is the rate that the app may render at. From Android 14 the phone states it as the refresh rate.
	RenderHz       float64
	Process        string // the one that the app draws in, if not its main one
	NoSkinSensor   bool
	TracingOff     bool // Perfetto's service does not run
	NotProfileable bool
	NoSchedEvents  bool // its traces lack them
	SilentLog      bool // as some makers' phones are by default
	NoLog          bool // logcat is refused
	Machine        Machine
	Serial         string // default: DEMO1
	// Values, if set, gives what the game logs of its own values, such as "enemies=3", or "" for nothing.
	Values      func(at time.Duration) string
	ValuesEvery time.Duration // default: a quarter of a second
	// Launch, if set, gives the layers of the game's nth launch, from 0, with times from there. Default: the app's Layers.
	Launch func(n int) []Layer
	// Delay, if set, is how long a command takes through a shell.
	Delay func(args []string) time.Duration

	// Presented, if set, is told the truth.
	Presented func(layer string, at time.Duration)
	// Tamper, if set, may change any reply.
	Tamper func(args []string, output []byte) []byte
}

// Phone implements link.Phone. It is safe for concurrent use.
type Phone struct {
	cfg   Config
	clock link.Clock

	mu          sync.Mutex
	zero        time.Time
	now         time.Duration
	uptime      time.Duration // of the phone's monotonic clock at zero
	slept       time.Duration // by how much its boot clock, as in /proc/uptime and traces, is ahead of that
	surfaces    []*surface
	stats       timestats
	traces      []*tracing // that run, or have a file
	tracesBegun int
	machine     machineState
	reader      reader
	life        launches
	log         []logLine
	shells      []*shell
	streams     []*logcat
	logged      map[logLine]bool // what logLife has written
	unplugged   bool
	hung        bool
	boots       int // how often it has been rebooted
	bootedAt    time.Duration
	clockSet    clockJump
}

// New makes a phone that runs by clock.
func New(cfg Config, clock link.Clock) *Phone {
	p := &Phone{cfg: cfg, clock: clock, uptime: 26 * time.Hour, slept: 50 * time.Minute, logged: map[logLine]bool{}}
	for i, l := range cfg.Layers {
		p.surfaces = append(p.surfaces, newSurface(l, cfg.Seed, i))
	}
	return p
}

var errUnplugged = errors.New("the connection to the phone was lost")

// Connect implements link.Phone.
func (p *Phone) Connect(context.Context) (link.Shell, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.unplugged {
		return nil, errUnplugged
	}
	s := &shell{phone: p}
	p.shells = append(p.shells, s)
	return s, nil
}

// Pull implements link.Phone.
func (p *Phone) Pull(_ context.Context, path string, to io.Writer) error {
	p.mu.Lock()
	unplugged := p.unplugged
	p.mu.Unlock()
	if unplugged {
		return errUnplugged
	}
	_, err := to.Write(p.Exec(link.Command{Args: []string{"cat", path}}).Output)
	return err
}

// Exec runs a command as any tool on the phone might.
func (p *Phone) Exec(cmd link.Command) link.Reply {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.advance()
	p.accumulate()
	reply := p.dispatch(cmd)
	if p.cfg.Tamper != nil {
		reply.Output = p.cfg.Tamper(cmd.Args, reply.Output)
	}
	return reply
}

func (p *Phone) dispatch(cmd link.Command) link.Reply {
	switch args := cmd.Args[1:]; cmd.Args[0] {
	case "dumpsys":
		if len(args) > 2 && args[0] == "-t" {
			args = args[2:]
		}
		return link.Reply{Output: p.dumpsys(args)}
	case "screencap":
		return link.Reply{Output: screen()}
	case "getprop":
		sdk := p.cfg.Android + 19
		if p.cfg.Android > 12 { // 12L took a number
			sdk++
		}
		return link.Reply{Output: fmt.Appendf(nil, "[ro.build.version.release]: [%d]\n[ro.build.version.sdk]: [%d]\n"+
			"[ro.product.manufacturer]: [frametop]\n[ro.product.model]: [Demo phone]\n[ro.serialno]: [%s]\n"+
			"[ro.soc.model]: [Demo 1]\n[sys.init.perf_lsm_hooks]: [1]\n",
			p.cfg.Android, sdk, cmp.Or(p.cfg.Serial, "DEMO1"))}
	case "am":
		return link.Reply{Output: p.am(args)}
	case "sh":
		return link.Reply{Output: fmt.Appendf(nil, "%.6f 5f0c7e1a-%04d\n", p.stamp(p.now).Seconds(), p.boots)}
	case "log":
		p.log = append(p.log, logLine{at: p.now, buffer: "main", pid: 9000, tag: "log", text: strings.Join(args, " ")})
		return link.Reply{}
	case "ps":
		return link.Reply{Output: p.ps(strings.Join(args, " "))}
	case "cmd":
		return link.Reply{Output: p.cmd(args)}
	case "logcat":
		return p.dumpLog(args)
	case "date":
		return link.Reply{Output: []byte(time.Unix(0, 0).In(zone).Format("-0700\n"))}
	case "cat":
		if len(args) > 0 && !strings.HasPrefix(args[0], "/data/") {
			return p.cat(args)
		}
	case "frametop_read":
		return p.read(args)
	case "wm":
		return link.Reply{Output: []byte("Physical size: 1080x2400\n")}
	}
	return p.traceCommand(cmd)
}

func (p *Phone) dumpsys(args []string) []byte {
	args = append(slices.Clone(args), "", "", "")
	switch service := args[0]; {
	case service == "SurfaceFlinger" && args[1] == "--timestats":
		return p.timestats(args[2:])
	case service == "SurfaceFlinger" && args[1] == "--latency":
		return p.latency(args[2])
	case service == "gfxinfo":
		return p.gfxinfo(args[1])
	case service == "thermalservice" && p.cfg.Thermal != nil:
		return p.thermal()
	case service == "battery" && p.cfg.Thermal != nil:
		return p.battery()
	case service == "gpu":
		return p.gpuService(args[1:])
	case service == "package":
		return packageDump(args[1])
	case service == "activity" && args[1] == "activities":
		return p.activities()
	case service == "activity":
		return p.exitInfo()
	default:
		return fmt.Appendf(nil, "Can't find service: %s\n", service)
	}
}

// Counting reports whether timestats is on.
func (p *Phone) Counting() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.stats.enabled
}

// SetUnplugged pulls the cable, which ends every shell, or puts it back.
func (p *Phone) SetUnplugged(unplugged bool) {
	p.mu.Lock()
	p.unplugged = unplugged
	shells := slices.Clone(p.shells)
	if unplugged {
		p.streams = nil
	}
	p.mu.Unlock()
	for _, s := range shells {
		if unplugged {
			s.Close()
		}
	}
}

// SetHung makes every command that comes through a shell wait for ever, or ends that.
func (p *Phone) SetHung(hung bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.hung = hung
}

// Reboot restarts the phone's clock and SurfaceFlinger. The layers then draw on under the same names, in a new process.
func (p *Phone) Reboot() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.advance()
	p.streams = nil
	p.log = nil
	p.boots++
	p.bootedAt = p.now
	p.shells = nil
	p.stats = timestats{}
	p.killTracing()
	p.uptime = 20*time.Second - p.now
	for _, s := range p.surfaces {
		s.ring = nil
		s.counted = false
	}
}

type shell struct {
	phone  *Phone
	atExit []link.Command
	daemon string // the process id that a Daemon command printed
}

func (s *shell) state() (alive, hung bool) {
	s.phone.mu.Lock()
	defer s.phone.mu.Unlock()
	return slices.Contains(s.phone.shells, s), s.phone.hung
}

func (s *shell) Run(ctx context.Context, cmd link.Command) (link.Reply, error) {
	switch alive, hung := s.state(); {
	case !alive:
		return link.Reply{}, errUnplugged
	case hung || ctx.Err() != nil:
		<-ctx.Done()
		return link.Reply{}, link.ErrNoAnswer
	}
	delay := s.phone.delay(cmd.Args)
	if !s.wait(ctx, delay/2) {
		return link.Reply{}, link.ErrNoAnswer
	}
	reply := s.exec(cmd)
	if !s.wait(ctx, delay/2) {
		return link.Reply{}, link.ErrNoAnswer
	}
	return reply, nil
}

func (p *Phone) delay(args []string) time.Duration {
	if p.cfg.Delay == nil {
		return 0
	}
	return p.cfg.Delay(args)
}

func (s *shell) wait(ctx context.Context, d time.Duration) bool {
	if d == 0 {
		return true
	}
	select {
	case <-ctx.Done():
		return false
	case <-s.phone.clock.After(d):
		return true
	}
}

func (s *shell) AtExit(_ context.Context, cmds ...link.Command) error {
	s.phone.mu.Lock()
	defer s.phone.mu.Unlock()
	s.atExit = cmds
	return nil
}

func (s *shell) Close() {
	p := s.phone
	p.mu.Lock()
	var trap []link.Command
	if i := slices.Index(p.shells, s); i >= 0 {
		p.shells = slices.Delete(p.shells, i, i+1)
		trap = s.atExit
	}
	p.mu.Unlock()
	for _, cmd := range trap {
		s.exec(cmd)
	}
}

// Screencap implements link.Phone.
func (p *Phone) Screencap(_ context.Context, to io.Writer) error {
	_, err := to.Write(p.Exec(link.Command{Args: []string{"screencap"}}).Output)
	return err
}

// screen is a sky that gets lighter towards the ground.
func screen() []byte {
	const width, height = 600, 270
	const rgba, srgb = 1, 1
	out, _ := binary.Append(nil, binary.LittleEndian, []uint32{width, height, rgba, srgb})
	for y := range uint8(height / 2) {
		out = append(out, bytes.Repeat([]byte{40 + y, 90 + y, 220, 255}, 2*width)...)
	}
	return out
}
