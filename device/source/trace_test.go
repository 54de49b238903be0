package source

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"frametop/device/sim/pftrace"
	"frametop/stats/cause"
	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/stats/trace"
	"frametop/stats/verdict"
)

const (
	milli        = time.Millisecond
	vsync        = time.Second / 60
	appPID       = 77
	traceStarted = 100 * time.Second
)

// tracer writes the trace of a 60 Hz app, frame by frame.
type tracer struct {
	data    []byte
	at      time.Duration // of the last presentation
	token   int64
	toolkit bool
}

func newTracer(toolkit bool) *tracer {
	return &tracer{data: pftrace.Process(appPID, "org.kite"), at: traceStarted, toolkit: toolkit}
}

func (t *tracer) add(packets ...[]byte) { t.data = append(t.data, slices.Concat(packets...)...) }

// frame is asked for after so many idle refreshes, starts that many late, and takes that many more than it should.
func (t *tracer) frame(idle, blocked, slow time.Duration, jank int) {
	due := t.at + (idle-1)*vsync
	t.token, t.at = t.token+1, due+(2+blocked+slow)*vsync
	t.add(pftrace.DisplayFrame(pftrace.Frame{Cookie: 3 * t.token, Token: t.token, PID: 9, Start: t.at - vsync, End: t.at, Jank: 1}))
	if t.toolkit {
		t.add(pftrace.Due(pftrace.Frame{Cookie: 3*t.token + 1, Token: t.token, PID: appPID, Start: due, End: due + vsync}),
			pftrace.SurfaceFrame("TX - org.kite/org.kite.Main#4",
				pftrace.Frame{
					Cookie: 3*t.token + 2, Token: t.token, PID: appPID, Start: due + blocked*vsync, End: t.at - 3*vsync/2, Jank: jank,
				}))
	} else {
		t.slice(renderThread, "queueBuffer", t.at-vsync, t.at-vsync+milli/10)
	}
}

func (t *tracer) steady(frames int) {
	for range frames {
		t.frame(0, 0, 0, 1)
	}
}

func (t *tracer) slice(thread int, name string, from, to time.Duration) {
	t.add(pftrace.Bundle(0, pftrace.Begin(from, appPID, thread, name), pftrace.End(to, thread)))
}

func (t *tracer) load(tb testing.TB, opts sample.Options, c Circumstances) summary.Summary {
	tb.Helper()
	opts.Source, opts.Filter.Package = sample.FromTrace, "org.kite"
	run, err := LoadCapture(bytes.NewReader(t.data), opts, c)
	if err != nil {
		tb.Fatal(err)
	}
	return run.Summary
}

func TestARestIsNoHitch(t *testing.T) {
	for name, c := range map[string]struct {
		odd     func(*tracer)
		longest float64
		rests   bool
	}{
		"idle":                         {func(t *tracer) { t.frame(30, 0, 0, 1) }, 17, true},
		"idle for longer than a pause": {func(t *tracer) { t.frame(600, 0, 0, 1) }, 17, true},
		"idle, then a slow frame":      {func(t *tracer) { t.frame(30, 0, 11, 64) }, 200, true},
		"a slow frame":                 {func(t *tracer) { t.frame(0, 0, 29, 64) }, 500, false},
		"blocked before the frame":     {func(t *tracer) { t.frame(0, 29, 0, 64) }, 500, false},
		"too busy to ask for a frame":  {func(t *tracer) { t.slice(appPID, "onClick", t.at, t.at+450*milli); t.frame(29, 0, 0, 1) }, 500, false},
		"a steady low rate": {func(t *tracer) {
			for range 300 {
				t.frame(3, 0, 0, 1)
			}
		}, 67, false},
	} {
		tr := newTracer(true)
		tr.steady(100)
		c.odd(tr)
		tr.steady(100)
		s := tr.load(t, sample.Options{}, Circumstances{})
		if math.Round(s.Exact.MaxMs) != c.longest || (s.Rests != nil) != c.rests || *s.MissingPercent != 0 {
			t.Errorf("%s: longest %v ms, rests %+v, missing %v", name, s.Exact.MaxMs, s.Rests, s.Missing)
		}
	}
}

func TestStuffingAloneIsNoJank(t *testing.T) {
	tr := newTracer(true)
	for range 100 {
		tr.frame(0, 0, 0, 128)
		tr.slice(appPID, "draw", tr.at-2*vsync, tr.at-vsync)
	}
	if c := tr.load(t, sample.Options{}, Circumstances{}).Causes; c.JankStacks != nil ||
		!strings.Contains(*c.JankNote, "0 frames janky. Buffer stuffing alone, as in 100") {
		t.Errorf("%+v", c)
	}
}

func TestLostFramesAreMissing(t *testing.T) {
	const frames, other = "android.surfaceflinger.frametimeline", "linux.ftrace"
	lostFirst := pftrace.Span(traceStarted-10*time.Second, traceStarted+10*time.Second)
	for name, c := range map[string]struct {
		packets [][]byte
		missing float64
		warning string
	}{
		"a ring that wrapped": {[][]byte{lostFirst, pftrace.Config("", other, frames), pftrace.Overwritten(0, 9)}, 50, "wrapped"},
		"without a config":    {[][]byte{lostFirst, pftrace.Overwritten(9, 0)}, 50, "wrapped"},
		"a watchdog's":        {[][]byte{lostFirst, pftrace.Config("frametop-watchdog-X", other, frames), pftrace.Overwritten(0, 9)}, 0, "only the last 10 s"},
		"another buffer":      {[][]byte{pftrace.Config("", other, frames), pftrace.Overwritten(9, 0)}, 0, "frames are whole"},
		"the game stops":      {[][]byte{pftrace.Span(traceStarted, traceStarted+40*time.Second)}, 75, ""},
	} {
		tr := newTracer(false)
		tr.steady(600)
		tr.add(c.packets...)
		s := tr.load(t, sample.Options{}, Circumstances{})
		if math.Round(*s.MissingPercent) != c.missing || !strings.Contains(fmt.Sprint(s.Warnings), c.warning) ||
			(s.Diagnosis[0] == verdict.Incomplete) != (c.missing > 0) {
			t.Errorf("%s: %v%% missing, %v, %q", name, *s.MissingPercent, s.Diagnosis, s.Warnings)
		}
	}

	tr := newTracer(false)
	tr.steady(120)
	tr.at += 2 * time.Second
	tr.add(pftrace.Packet(pftrace.Int(8, tr.at), pftrace.Int(42, 1), pftrace.Nested(76, pftrace.Nested(5, pftrace.Int(1, 1)))))
	tr.steady(120)
	if s := tr.load(t, sample.Options{}, Circumstances{}); math.Abs(*s.MissingPercent-33.5) > 0.5 || s.Exact.MaxMs > 17 {
		t.Errorf("a loss in the middle: %v%% missing, longest %v ms", *s.MissingPercent, s.Exact.MaxMs)
	}
}

func TestTheTriggerIsInTheReport(t *testing.T) {
	tr := newTracer(false)
	tr.steady(100)
	tr.frame(0, 0, 8, 1) // another layer cuts 400 ms in two
	tr.frame(0, 0, 14, 1)
	tr.steady(20)
	for trigger, want := range map[time.Duration]float64{400 * milli: 400, 250 * milli: 250, 4 * time.Second: 250} {
		s := tr.load(t, sample.Options{}, Circumstances{Capture: trace.Capture{Trigger: trigger, TriggerAgo: 400 * milli}})
		if math.Round(s.Exact.MaxMs) != want || (len(s.Failures) > 0) != (trigger > time.Second) {
			t.Errorf("after %v: longest %v ms, failures %q", trigger, s.Exact.MaxMs, s.Failures)
		}
	}
}

const renderThread, audioThread = appPID + 1, appPID + 2

func TestSlicesOfThreadsThatDrawComeFirst(t *testing.T) {
	tr := newTracer(true)
	tr.add(pftrace.Thread(appPID, renderThread, "RenderThread"))
	tr.steady(50)
	from := tr.at
	tr.frame(0, 0, 11, 64)
	tr.slice(audioThread, "NETWORK", from-time.Second, tr.at+time.Second)
	tr.slice(appPID, "postAndWait", from, from+170*milli)
	tr.slice(renderThread, "Texture upload", from, from+150*milli)
	tr.steady(50)
	s := tr.load(t, sample.Options{}, Circumstances{})
	if h := s.Hitches[0]; h.Cause != cause.Busy || *h.Thread != "RenderThread" ||
		h.Stack[0] != "Texture upload" || math.Abs(h.AtS-0.817) > 0.002 {
		t.Errorf("%+v", h)
	}
	if stacks := s.Causes.JankStacks; len(stacks) != 3 || stacks[2].Stack[0] != "NETWORK" {
		t.Errorf("%+v", stacks)
	}
}

// sampled is a game with a hitch of 400 ms, in which its main thread has those calls. A mixer runs all the time.
func sampled(hitch func(n int) []pftrace.Call) *tracer {
	tr, sampler := newTracer(false), pftrace.Sampler{Hz: 100}
	tr.add(pftrace.Thread(appPID, renderThread, "UnityMain"), pftrace.Thread(appPID, audioThread, "Mixer"))
	tr.steady(120)
	from := tr.at
	tr.frame(0, 0, 23, 1)
	to := tr.at
	tr.steady(120)
	for n, at := 0, traceStarted+5*milli; at < tr.at; n, at = n+1, at+10*milli {
		if n%110 == 0 {
			tr.add(sampler.Restart(at))
		}
		switch {
		case at > from && at < to && hitch != nil:
			tr.add(sampler.Sample(at, appPID, renderThread,
				append([]pftrace.Call{{Function: "__start_thread", Library: "libc.so"}}, hitch(n)...)...))
		case (at < from || at > to) && n%3 == 0:
			tr.add(sampler.Sample(at, appPID, renderThread, pftrace.Call{Function: "usual"}))
		}
		tr.add(sampler.Sample(at, appPID, audioThread, pftrace.Call{Function: "mix"}),
			sampler.Sample(at, 5, 5, pftrace.Call{Function: "another app"}))
	}
	return tr
}

func TestCallStacks(t *testing.T) {
	named := func(names ...string) (calls []pftrace.Call) {
		for _, name := range names {
			calls = append(calls, pftrace.Call{Function: name, Library: "libgame.so"})
		}
		return calls
	}
	s := sampled(func(n int) []pftrace.Call {
		if n%4 == 0 {
			return named("_ZN2Ui6LayoutEv", "c", "b", "a")
		}
		return named("_ZN2Ai5ThinkEif", "c", "b", "a")
	}).load(t, sample.Options{}, Circumstances{})
	var got []string
	for _, c := range s.Causes.CallStacks {
		got = append(got, fmt.Sprint(c.Thread, " ", c.TotalMs, " ", c.Lead))
	}
	if want := []string{"UnityMain 300 a ‹ … ‹ Ai::Think", "UnityMain 100 a ‹ … ‹ Ui::Layout", "Mixer 400 mix"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if h := s.Hitches[0]; h.Cause != cause.Busy || *h.Thread != "UnityMain" ||
		!slices.Equal(h.Stack, []string{"a", "b", "c", "Ai::Think", "__start_thread"}) {
		t.Errorf("%+v", h)
	}
	if h := sampled(nil).load(t, sample.Options{}, Circumstances{}).Hitches[0]; h.Cause == cause.Busy {
		t.Errorf("a thread that is always busy is blamed: %+v", h)
	}
}

// library writes an ELF file with a build ID of 8 bytes and one function, from 0x1000 to 0x1100.
func library(t *testing.T, path, buildID, function string) {
	t.Helper()
	pack := func(parts ...any) (out []byte) {
		for _, part := range parts {
			out, _ = binary.Append(out, binary.LittleEndian, part)
		}
		return out
	}
	body, sections := []byte{}, []elf.Section64{{}}
	for i, data := range [][]byte{
		[]byte("\x00" + function + "\x00"),
		pack(elf.Sym64{}, elf.Sym64{Name: 1, Info: byte(elf.STT_FUNC), Shndx: 1, Value: 0x1000, Size: 0x100}),
		pack([]uint32{4, 8, 3}, []byte("GNU\x00"+buildID)),
	} {
		kind := []elf.SectionType{elf.SHT_STRTAB, elf.SHT_SYMTAB, elf.SHT_NOTE}[i]
		sections = append(sections, elf.Section64{Type: uint32(kind), Off: uint64(64 + len(body)), Size: uint64(len(data)), Link: 1})
		body = append(body, data...)
	}
	header := elf.Header64{
		Ident:     [16]byte{0x7f, 'E', 'L', 'F', 2, 1, 1},
		Version:   1,
		Shoff:     uint64(64 + len(body)),
		Shentsize: 64,
		Shnum:     4,
		Shstrndx:  1,
	}
	if err := os.WriteFile(path, pack(header, body, sections), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestSymbolsNeedTheSameBuildID(t *testing.T) {
	const id = "\x01\x02\x03\x04\x05\x06\x07\x08"
	tr := sampled(func(n int) []pftrace.Call {
		return []pftrace.Call{
			{Library: "base.apk!libgame.so", BuildID: id, Offset: 0x1100},
			{Library: "base.apk!libgame.so", BuildID: id, Offset: 0x1010 + n%8},
		}
	})
	right, wrong := t.TempDir(), t.TempDir()
	library(t, filepath.Join(right, "renamed.debug"), id, "_ZN4Boss5SpawnEv")
	library(t, filepath.Join(wrong, "libgame.so"), "12345678", "_ZN5Wrong4NameEv")
	for dir, want := range map[string]string{"": "libgame.so+0x1010..0x1017", wrong: "libgame.so+0x1010..0x1017", right: "Boss::Spawn"} {
		s := tr.load(t, sample.Options{Symbols: dir}, Circumstances{})
		if top := s.Causes.CallStacks[0]; top.Lead != want+" ‹ libgame.so+0x1100" || top.Samples != 40 ||
			strings.Contains(fmt.Sprint(s.Warnings), "build ID") != (dir == wrong) {
			t.Errorf("%q: %+v, %q", dir, top, s.Warnings)
		}
	}
}

func FuzzSampledTrace(f *testing.F) {
	tr, sampler := newTracer(true), pftrace.Sampler{Hz: 100}
	tr.steady(2)
	tr.frame(9, 0, 9, 64)
	tr.add(sampler.Restart(tr.at), sampler.Sample(tr.at-3*vsync, appPID, appPID, pftrace.Call{Function: "_Z1fv", Library: "a.so"}),
		pftrace.Span(traceStarted, tr.at), pftrace.Config("", "linux.perf"), pftrace.Overwritten(1))
	f.Add(tr.data)
	f.Fuzz(func(t *testing.T, data []byte) {
		run, err := Load(bytes.NewReader(data), sample.Options{})
		if n := run.Summary.Causes.Samples; err == nil && n != nil && n.Janky > n.All {
			t.Errorf("%+v", n)
		}
	})
}

func TestSamplesOfSeveralAppsNeedAPackage(t *testing.T) {
	run, err := Load(bytes.NewReader(sampled(nil).data), sample.Options{})
	if c := run.Summary.Causes; err != nil || c.CallStacks != nil || !strings.Contains(c.NotMeasured.CallStacks, "--package") {
		t.Errorf("%v, %+v", err, c)
	}
}
