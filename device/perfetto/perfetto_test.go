package perfetto

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"frametop/device/sim/pftrace"
	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/stats/trace"
)

const (
	ms    = time.Millisecond
	layer = "TX - org.kite/org.kite.Main#4"
	pid   = 77
)

// frame returns the packets of an app's nth frame. Every tenth is janky, with a slice that moves between CPUs.
func frame(n int64, clock int, offset time.Duration) []byte {
	at := time.Second + time.Duration(n+n/10)*10*ms
	surface := pftrace.Frame{Cookie: 2*n + 1, Token: n, PID: pid, Start: at - 9*ms - offset, End: at - ms - offset, Jank: 1, Present: 1, Clock: clock}
	if n%10 == 0 {
		surface.Jank, surface.Present = 64|128, 2
	}
	return slices.Concat(
		pftrace.Bundle(1, pftrace.End(at-3*ms, pid), pftrace.End(at-2*ms, pid), pftrace.Begin(at-8*ms, 5, 5, "not ours"), pftrace.End(at, 5)),
		pftrace.Bundle(0, pftrace.Begin(at-8*ms, pid, pid, fmt.Sprint("doFrame ", n)), pftrace.Begin(at-7*ms, pid, pid, "a|b")),
		pftrace.SurfaceFrame(layer, surface),
		pftrace.DisplayFrame(pftrace.Frame{Cookie: 2 * n, Token: n, PID: 9, Start: at - 5*ms - offset, End: at - offset, Clock: clock}),
	)
}

func traceFile(clock int, offset time.Duration) (out []byte) {
	for n := range int64(101) {
		out = append(out, frame(n+1, clock, offset)...)
	}
	return out
}

func summarise(data []byte) (summary.Summary, error) {
	f, err := ReadFrames(bytes.NewReader(data), false)
	if err != nil {
		return summary.Summary{}, err
	}
	run, err := f.Report(sample.Options{}, trace.Reader{
		Slices:   func(pid int32, into *trace.SliceTree) error { return f.ReadSlices(bytes.NewReader(data), pid, into) },
		Schedule: func(into *trace.Schedule) error { return f.ReadSchedule(bytes.NewReader(data), into) },
	})
	return run.Summary, err
}

func mustSummarise(t *testing.T, data []byte) summary.Summary {
	t.Helper()
	s, err := summarise(data)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func compressed[W io.WriteCloser](open func(io.Writer) W, data []byte) []byte {
	var b bytes.Buffer
	w := open(&b)
	_, _ = w.Write(data)
	_ = w.Close()
	return b.Bytes()
}

func inZlibPacket(data []byte) []byte {
	return pftrace.Packet(pftrace.Nested(50, compressed(zlib.NewWriter, data)))
}

func TestFigures(t *testing.T) {
	s := mustSummarise(t, traceFile(0, 0))
	// 90 gaps of 10 ms and 10 of 20: the query's rank 90 is still a short one.
	if want := (summary.Display{TotalPresentedFrames: 100, AverageFPS: new(90.91), Low10FPS: new(100.0), Low1FPS: new(50.0)}); !reflect.DeepEqual(*s.Display, want) {
		t.Errorf("display: %+v", *s.Display)
	}
	if got := fmt.Sprint(s.Causes.JankTypes); got != "[{None On-time Present 91} {App Deadline Missed, Buffer Stuffing Late Present 10}]" {
		t.Errorf("jank types: %s", got)
	}
	for i := range s.Causes.JankStacks {
		s.Causes.JankStacks[i].Thread = nil
	}
	if got := fmt.Sprint(s.Causes.JankStacks); got != "[{[doFrame] 10 60 20 6 <nil>} {[doFrame a|b] 10 40 40 4 <nil>}]" {
		t.Errorf("jank stacks: %s", got)
	}
	if *s.Layer.Name != layer || s.Exact.Frames != 100 || s.Exact.MaxMs != 20 {
		t.Errorf("%s: %+v", *s.Layer.Name, s.Exact)
	}
}

func TestEveryFormGivesTheSameSummary(t *testing.T) {
	plain := traceFile(0, 0)
	var packets [][]byte
	for m := fieldsOf(plain); m.next(); {
		packets = append(packets, pftrace.Packet(m.data))
	}
	slices.Reverse(packets)
	clock := func(id int, at time.Duration) []byte {
		return pftrace.Nested(1, pftrace.Int(1, id), pftrace.Int(2, at))
	}
	want := mustSummarise(t, plain)
	for name, data := range map[string][]byte{
		"gzip":         compressed(gzip.NewWriter, plain),
		"zlib packets": slices.Concat(inZlibPacket(slices.Concat(packets[:300]...)), inZlibPacket(slices.Concat(packets[300:]...))),
		"backwards":    slices.Concat(packets...),
		"monotonic":    append(traceFile(3, 700*ms), pftrace.Packet(pftrace.Nested(6, clock(3, 2*time.Second), clock(6, 2700*ms)))...),
		"unfinished":   append(slices.Clone(plain), pftrace.DisplayFrame(pftrace.Frame{Cookie: 999, Token: 999, PID: 9, Start: time.Minute})...),
	} {
		if got := mustSummarise(t, data); !IsTrace(data) || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestCutTraceIsReadUpToTheCut(t *testing.T) {
	for _, data := range [][]byte{traceFile(0, 0), compressed(gzip.NewWriter, traceFile(0, 0))} {
		s := mustSummarise(t, data[:len(data)*3/4+1])
		if n := s.Display.TotalPresentedFrames; n < 50 || n > 90 || !strings.Contains(s.Warnings[0].String(), "cut short") {
			t.Errorf("%d frames, warnings %q", n, s.Warnings)
		}
	}
}

func TestRefusals(t *testing.T) {
	bomb := inZlibPacket(pftrace.Packet(pftrace.Nested(999, make([]byte, 30<<20))))
	for want, data := range map[string][]byte{
		"zstd":              pftrace.Packet(pftrace.Nested(133, []byte("x"))),
		"no FrameTimeline":  pftrace.Process(1, "init"),
		"limit of 64 MiB":   {packetTag, 0xff, 0xff, 0xff, 0xff, 0x07},
		"times its size":    bytes.Repeat(bomb, 6),
		"nested":            inZlibPacket(inZlibPacket(traceFile(0, 0))),
		"no Perfetto trace": compressed(gzip.NewWriter, []byte("hello")),
	} {
		if _, err := summarise(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTextThatStartsWithABlankLineIsNoTrace(t *testing.T) {
	for _, text := range []string{"\nSurfaceFlinger TimeStats:\n", "\n\n\n\n", "\n16666666\n", "\nCaf\xe9 " + strings.Repeat("notes ", 40)} {
		if IsTrace([]byte(text)) {
			t.Errorf("%q", text)
		}
	}
}

func TestFrameNumbersAreIgnored(t *testing.T) {
	for name, want := range map[string]string{
		"DrawFrames 1253174": "DrawFrames", "resynced to 12 in 4.5ms": "resynced to N in Nms", "Texture2D vec3": "Texture2D vec3", "7": "N", "VRI[a]#3": "VRI[a]#N",
	} {
		if got := string(appendWithoutNumbers(nil, []byte(name))); got != want {
			t.Errorf("%q became %q, want %q", name, got, want)
		}
	}
}

func FuzzTrace(f *testing.F) {
	small := slices.Concat(pftrace.Process(pid, "org.kite"), frame(9, 3, 0), frame(10, 0, 0), frame(11, 0, 0))
	f.Add(small)
	f.Add(slices.Concat(small, pftrace.Config("", "linux.perf")))
	f.Add(inZlibPacket(small))
	f.Fuzz(func(t *testing.T, data []byte) {
		IsTrace(data)
		if s, err := summarise(data); err == nil && s.Exact != nil && !(s.Exact.AvgFPS > 0 && s.Exact.AvgFPS < 1e12) {
			t.Errorf("average %v", s.Exact.AvgFPS)
		}
	})
}

// Each frame of the trace has forty slices of the app's, and no other event that would be cheaper to skip.
func BenchmarkTrace500MB(b *testing.B) {
	file, err := os.Create(filepath.Join(b.TempDir(), "big.pftrace"))
	if err != nil {
		b.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	w, size := bufio.NewWriter(file), 0
	for n := int64(1); size < 500e6; n++ {
		at := time.Second + time.Duration(n+n/10)*10*ms - 9*ms
		var events [][]byte
		for i := range time.Duration(40) {
			events = append(events, pftrace.Begin(at+i*200_000, pid, pid+1, fmt.Sprintf("RenderPass:Stage%d %d", i, n)), pftrace.End(at+i*200_000+150_000, pid+1))
		}
		written, _ := w.Write(append(frame(n, 0, 0), pftrace.Bundle(int(n%4), events...)...))
		size += written
	}
	if err := w.Flush(); err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(size))
	whole := func() io.Reader { return io.NewSectionReader(file, 0, int64(size)) }
	for b.Loop() {
		f, err := ReadFrames(whole(), false)
		if err != nil {
			b.Fatal(err)
		}
		run, err := f.Report(sample.Options{}, trace.Reader{Slices: func(pid int32, into *trace.SliceTree) error { return f.ReadSlices(whole(), pid, into) }})
		if err != nil || len(run.Summary.Causes.JankStacks) == 0 {
			b.Fatal(err)
		}
	}
	var mem runtime.MemStats
	runtime.ReadMemStats(&mem)
	b.ReportMetric(float64(mem.Sys)/1e6, "MB-reserved")
}
