//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"frametop/device/link"
	"frametop/device/sim"
	"frametop/device/sim/loopback"
	"frametop/stats/sample"
	"frametop/stats/summary"
)

// process is frametop with real signals, a real clock and, if asked for, a terminal that never answers.
type process struct {
	*exec.Cmd
	tb       testing.TB
	terminal *os.File
	drained  chan struct{}

	mu     sync.Mutex
	output bytes.Buffer
}

func (p *process) Write(b []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.Write(b)
}

func (p *process) printed() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.String()
}

func start(tb testing.TB, onTerminal bool, env []string, program string, args ...string) *process {
	tb.Helper()
	p := &process{Cmd: exec.CommandContext(tb.Context(), program, args...), tb: tb, drained: make(chan struct{})}
	p.Dir, p.Env = tb.TempDir(), append(append(os.Environ(), "TERM=xterm-256color", "CI="), env...)
	var err error
	if onTerminal {
		p.terminal, err = pty.StartWithSize(p.Cmd, &pty.Winsize{Cols: 120, Rows: 40})
	} else {
		p.Stdout, p.Stderr, p.WaitDelay = p, p, time.Second
		err = p.Start()
	}
	if err != nil {
		tb.Fatal(err)
	}
	go func() {
		defer close(p.drained)
		if onTerminal {
			_, _ = io.Copy(p, p.terminal) // it ends with an error when the process does
			_ = p.terminal.Close()
		}
	}()
	return p
}

// eventually has a deadline only so that a failure ends.
func eventually(tb testing.TB, what string, done func() bool) {
	tb.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			tb.Fatalf("still waiting for %s", what)
		}
	}
}

func (p *process) await(text string) {
	p.tb.Helper()
	eventually(p.tb, text, func() bool { return strings.Contains(p.printed(), text) })
}

func (p *process) press(keys string) {
	p.tb.Helper()
	if _, err := p.terminal.WriteString(keys); err != nil {
		p.tb.Fatal(err)
	}
}

func (p *process) signal(s os.Signal) {
	p.tb.Helper()
	if err := p.Process.Signal(s); err != nil {
		p.tb.Fatal(err)
	}
}

func (p *process) wantsExit(code int) {
	p.tb.Helper()
	_ = p.Wait() // the code says it all
	<-p.drained
	if got := p.ProcessState.ExitCode(); got != code {
		p.tb.Fatalf("exit code %d, want %d:\n%s", got, code, p.printed())
	}
}

func (p *process) summary() (s summary.Summary) {
	p.tb.Helper()
	files, _ := filepath.Glob(filepath.Join(p.Dir, "*.json"))
	if len(files) != 1 {
		p.tb.Fatalf("summaries: %q", files)
	}
	data, err := os.ReadFile(files[0])
	if err != nil || json.Unmarshal(data, &s) != nil || s.Timestats == nil {
		p.tb.Fatalf("%v: %s", err, data)
	}
	return s
}

func plugIn(tb testing.TB, cfg sim.Config) (*sim.Phone, *loopback.Rig) {
	tb.Helper()
	phone := sim.New(cfg, link.WallClock{})
	return phone, loopback.Start(tb, phone)
}

func TestDashboardThroughRealADB(t *testing.T) {
	t.Parallel()
	cfg := sim.Game(sim.Every(1))
	const name = "SurfaceView[com.example.game/'\"$(echo >ran)`echo >ran`\x1b]0;title\a 漢字 frametop-END 0](BLAST)#1"
	cfg.Layers[0] = sim.Layer{Name: name, Start: time.Second, Stop: 2*time.Second + 5*time.Millisecond, Pace: sim.Every(1)}
	phone, rig := plugIn(t, cfg)

	p := start(t, true, rig.Env, realProgram)
	p.await("no frames for")
	p.press("q")
	p.wantsExit(0)
	if s := p.summary(); *s.Layer.Name != name || s.Timestats.Frames != 60 || s.Exact.Frames != 60 || s.Source != sample.FromPhone {
		t.Errorf("%q: %d and %d frames, want 60", *s.Layer.Name, s.Timestats.Frames, s.Exact.Frames)
	}
	if _, err := os.Stat(filepath.Join(rig.Dir, "ran")); err == nil || strings.Contains(p.printed(), "\x1b]") || phone.Counting() {
		t.Errorf("the name was run or printed raw, the terminal was queried, or timestats is still on (%v)", phone.Counting())
	}
}

func TestLiveRunThroughAnADBThatWritesCRLF(t *testing.T) {
	t.Parallel()
	phone, rig := plugIn(t, sim.Game(sim.Every(1)))
	p := start(t, false, rig.Env, realProgram, "--adb", "adb-crlf", "--record", "run.jsonl")
	recorded := func(text string) func() bool {
		return func() bool {
			data, _ := os.ReadFile(filepath.Join(p.Dir, "run.jsonl"))
			return strings.Contains(string(data), text)
		}
	}
	p.await("frames · average")
	phone.Log("main", "Unity", "frametop: boss")
	eventually(t, "the scene", recorded(`"boss"`))
	p.signal(syscall.SIGINT)
	p.wantsExit(0)

	s := p.summary()
	if s.Exact == nil || math.Round(s.Exact.AvgFPS) != 60 || math.Round(s.Timestats.AvgFPS) != 60 || phone.Counting() {
		t.Errorf("timestats on: %v\n%s", phone.Counting(), p.printed())
	}
	parts := []string{"Demo phone · DEMO1", "Android 15", "1.4.0 (140)", "plugged in"}
	if runtime.GOOS == "linux" { // the phone's /proc is this computer's
		parts = append(parts, "Available memory  ")
	}
	for _, part := range parts {
		if !strings.Contains(p.printed(), part) {
			t.Errorf("no word of %q in:\n%s", part, p.printed())
		}
	}
	if recorded(`\r`)() {
		t.Error("a carriage return was taken for part of a text")
	}
}

func TestSignalsEndTheRunInGoodOrder(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			phone, rig := plugIn(t, sim.Game(sim.Every(1)))
			p := start(t, true, rig.Env, realProgram)
			p.await("exact")
			p.signal(signal)
			p.signal(signal) // as timeout(1) does
			p.wantsExit(0)
			const leaveAltScreen = "\x1b[?1049l"
			if _, after, _ := strings.Cut(p.printed(), leaveAltScreen); !strings.Contains(after, "Average 60.0 FPS") || phone.Counting() {
				t.Errorf("timestats on: %v; after the screen: %q", phone.Counting(), after)
			}
			p.summary()
		})
	}
}

func TestKilledRunLeavesItsRecordingAndNothingOnThePhone(t *testing.T) {
	t.Parallel()
	phone, rig := plugIn(t, sim.Game(sim.Every(1)))
	p := start(t, false, rig.Env, realProgram, "--record", "run.jsonl")
	p.await("frames · average")
	phone.Log("main", "Unity", "frametop: boss")
	eventually(t, "the scene", func() bool {
		data, _ := os.ReadFile(filepath.Join(p.Dir, "run.jsonl"))
		return bytes.Contains(data, []byte(`"boss"`)) && phone.Logcats() == 1
	})
	p.signal(syscall.SIGKILL)
	p.wantsExit(-1)
	eventually(t, "the phone's trap", func() bool { return !phone.Counting() && phone.Logcats() == 0 })

	report := start(t, false, nil, realProgram, "report", filepath.Join(p.Dir, "run.jsonl"), "--require", "frames>=20,unfinished<=1")
	report.wantsExit(0)
	report.await("no end mark")
}

func TestReconnectsAfterWiFiDropsAndTheServerRestarts(t *testing.T) {
	t.Parallel()
	phone, rig := plugIn(t, sim.Game(sim.Every(1)))
	p := start(t, false, rig.Env, realProgram, "--record", "run.jsonl")
	recorded := func(text string, times int) func() bool {
		return func() bool {
			data, _ := os.ReadFile(filepath.Join(p.Dir, "run.jsonl"))
			return strings.Count(string(data), text) >= times
		}
	}
	eventually(t, "frames", recorded(`"frames"`, 1))
	rig.DropLinks()
	eventually(t, "the first gap to end", recorded(`"kind":"gap"`, 1))
	rig.ADB("kill-server")
	eventually(t, "the second gap to end", recorded(`"kind":"gap"`, 2))
	p.signal(syscall.SIGINT)
	p.wantsExit(0)
	if s := p.summary(); len(s.Gaps) < 2 || s.Exact.JankyFrames > 0 || phone.Counting() {
		t.Errorf("gaps %v, %d janky, timestats on: %v", s.Gaps, s.Exact.JankyFrames, phone.Counting())
	}
}

func TestWithoutAPhone(t *testing.T) {
	t.Parallel()
	_, rig := plugIn(t, sim.Game(sim.Every(1)))
	devices := start(t, false, rig.Env, realProgram, "devices")
	devices.wantsExit(0)
	devices.await(rig.Serial + "  device  Demo phone")

	other := start(t, false, append(rig.Env, "ANDROID_SERIAL=other"), realProgram)
	other.wantsExit(1)
	other.await("other is not connected")

	rig.ADB("disconnect")
	headless := start(t, false, rig.Env, realProgram, "--record", "run.jsonl")
	headless.wantsExit(1)
	headless.await("no phone found")
	if left, _ := os.ReadDir(headless.Dir); len(left) > 0 {
		t.Errorf("it left %v", left)
	}

	dashboard := start(t, true, rig.Env, realProgram)
	dashboard.await("USB debugging")
	rig.ADB("connect", rig.Serial)
	dashboard.await("exact")
	dashboard.press("\x03")
	dashboard.wantsExit(0)
}

func TestTraceThroughRealADB(t *testing.T) {
	t.Parallel()
	cfg, err := sim.Scenario("causes", 1)
	if err != nil {
		t.Fatal(err)
	}
	phone, rig := plugIn(t, cfg)
	p := start(t, false, rig.Env, realProgram, "trace", "--package", sim.Package, "--until-over", "45ms")
	p.wantsExit(0)
	p.await("Choreographer#doFrame ›")
	if phone.TraceLeft() || phone.Counting() {
		t.Errorf("trace left: %v, timestats on: %v", phone.TraceLeft(), phone.Counting())
	}

	killed := start(t, false, rig.Env, realProgram, "trace")
	killed.await("Tracing for")
	killed.signal(syscall.SIGKILL)
	killed.wantsExit(-1)
	eventually(t, "the phone's trap", func() bool { return !phone.TraceLeft() })
}

func TestKeysReachTheRun(t *testing.T) {
	t.Parallel()
	p := start(t, true, nil, realProgram, "--demo=smooth")
	p.await("exact")
	p.press("mgone\rrmboss\r")
	p.press("5")
	eventually(t, "frames in the segment", func() bool { return regexp.MustCompile(`boss .* s +\d+\.\d `).MatchString(p.printed()) })
	p.press("q")
	p.wantsExit(0)
	if files, _ := filepath.Glob(filepath.Join(p.Dir, "*.json")); len(files) != 2 {
		t.Fatalf("the run before the reset should be kept: %q", files)
	}
	_, last, _ := strings.Cut(p.printed(), "frametop report ")
	var s summary.Summary
	data, _ := os.ReadFile(filepath.Join(p.Dir, strings.TrimSpace(last)))
	if err := json.Unmarshal(data, &s); err != nil || len(s.Segments) != 2 || s.Segments[1].Name != "boss" {
		t.Errorf("segments: %+v", s.Segments)
	}
}

func TestChoosingAmongPhones(t *testing.T) {
	t.Parallel()
	_, rig := plugIn(t, sim.Game(sim.Every(1)))
	second := strings.Replace(rig.Serial, "127.0.0.1", "localhost", 1) // the same phone, under another serial
	rig.ADB("connect", second)
	rig.ADB("-s", second, "wait-for-device")

	start(t, false, rig.Env, realProgram, "--duration", "1s").wantsExit(1)
	start(t, false, rig.Env, realProgram, "--duration", "1s", "-s", second).wantsExit(0)
	p := start(t, true, rig.Env, realProgram)
	p.await("Which phone?")
	p.press("\r")
	p.await("exact")
	p.press("q")
	p.wantsExit(0)
}

func TestPicturesThroughRealADBAndReplayAtATime(t *testing.T) {
	t.Parallel()
	_, rig := plugIn(t, sim.Game(sim.Every(1)))
	p := start(t, false, rig.Env, realProgram, "--duration", "1500ms", "--screenshots", "1s", "--record", "run.jsonl")
	p.wantsExit(0)
	if data, _ := os.ReadFile(filepath.Join(p.Dir, "run.jsonl")); !bytes.Contains(data, []byte(`"jpeg":"/9j/`)) {
		t.Errorf("no picture was recorded:\n%s", p.printed())
	}
	recording, _ := filepath.Abs("testdata/v1/b027902/recording.jsonl")
	replay := start(t, true, nil, realProgram, "replay", recording, "--at", "1h")
	replay.await("replay ended")
	replay.press("q")
	replay.wantsExit(0)
	if strings.Contains(replay.printed(), "► replay") {
		t.Error("it played from the start")
	}
}
