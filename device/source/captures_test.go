package source

import (
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"frametop/stats/cause"
	"frametop/stats/maybe"
	"frametop/stats/sample"
	"frametop/stats/summary"
)

// capture reads a real phone's output. Those files are other people's, so they are not in the repository.
func capture(t *testing.T, name string) []byte {
	t.Helper()
	dir := os.Getenv("FRAMETOP_CAPTURES")
	if dir == "" {
		t.Skip("FRAMETOP_CAPTURES is not set")
	}
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func summaryOf(t *testing.T, name, layer string) summary.Summary {
	t.Helper()
	run, err := load(capture(t, name), sample.Options{Filter: sample.Filter{Layer: layer}})
	if err != nil {
		t.Fatal(err)
	}
	return run.Summary
}

func table(t *testing.T, name string) [][]string {
	t.Helper()
	r := csv.NewReader(strings.NewReader(string(capture(t, name))))
	r.Comma, r.LazyQuotes = '\t', true
	rows, err := r.ReadAll()
	if err != nil || len(rows) < 2 {
		t.Fatal(err)
	}
	return rows[1:]
}

func TestRealDumps(t *testing.T) {
	describe := func(s summary.Summary) string {
		if st := s.Stages; st != nil {
			return fmt.Sprintf("%d frames, longest %.2f; %d rendered, %d janky", st.Frames,
				*st.MaxTotalMs, st.DeviceTotals.Rendered, *st.DeviceTotals.Janky)
		}
		if m := s.Exact; m != nil && m.P99Ms != nil {
			return fmt.Sprintf("%d at %.2f, P90 %.2f, P99 %.2f, longest %.2f", m.Frames, m.AvgFPS, *m.P90Ms, *m.P99Ms, m.MaxMs)
		} else if m != nil {
			return fmt.Sprintf("%d at %.2f, longest %.2f", m.Frames, m.AvgFPS, m.MaxMs)
		}
		m, name := s.Timestats, *s.Layer.Name
		return fmt.Sprintf("%s: %d at %.1f, P90 %v, P99 %v, %d slow, %d frozen, slow session %v",
			name[strings.LastIndex(name, "#"):], m.Frames, m.AvgFPS, *m.P90Ms, *m.P99Ms, m.Slow20Frames, m.FrozenFrames, m.SlowSession30FPS)
	}
	for name, want := range map[string]string{
		"timestats/pixel9pro-unity-60fps-whole.txt":         "#5458: 6673 at 60.0, P90 16, P99 16, 2 slow, 0 frozen, slow session false",
		"timestats/pixel9pro-unity-30fps-extract.txt":       "#8777: 1448 at 31.2, P90 33, P99 33, 2 slow, 0 frozen, slow session false",
		"timestats/pixel5-a14-surfaceview-prose-header.txt": "#492: 530 at 35.9, P90 16, P99 1000, 6 slow, 6 frozen, slow session false",
		"latency/pixel5-a14-prose-header.txt":               "125 at 39.87, P90 16.88, P99 17.08, longest 1067.13",
		"latency/studio-full-127-rows.txt":                  "126 at 58.97, P90 16.84, P99 20.13, longest 33.42",
		"latency/studio-leading-zero-rows.txt":              "35 at 56.23, longest 50.44",
		"gfxinfo/120hz-23col-utf8bom.txt":                   "120 frames, longest 77.22; 516 rendered, 113 janky",
		"gfxinfo/pixel6a-24col-workloadtarget-utf16.txt":    "1 frames, longest 4.35; 1 rendered, 0 janky",
	} {
		if got := describe(summaryOf(t, name, "")); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", name, got, want)
		}
	}
	if got := summaryOf(t, "timestats/pixel9pro-unity-30fps-extract.txt", "#8729").Timestats.Frames; got != 120 {
		t.Errorf("the earlier surface has %d frames", got)
	}
	janky := 0
	for _, g := range summaryOf(t, "timestats/pixel9pro-unity-30fps-extract.txt", "").Timestats.Groups() {
		if g.Janky {
			janky += g.Frames
		}
	}
	if janky != 4 {
		t.Errorf("the histogram shows %d of the 4 janky frames", janky)
	}
	if got := summaryOf(t, "timestats/pixel5-a14-surfaceview-prose-header.txt",
		"").Warnings; !strings.Contains(got[0].String(), "no upper end") {
		t.Errorf("warnings: %q", got)
	}
	for _, name := range []string{
		"latency/studio-all-zero-rows.txt", "latency/pixel9pro-header-only.txt", "gfxinfo/pixel9pro-unity-no-frames.txt",
	} {
		if _, err := load(capture(t, name), sample.Options{}); err == nil || !strings.HasPrefix(err.Error(), "no frames: ") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestRealTracesAgreeWithTheTraceProcessor(t *testing.T) {
	for _, row := range table(t, "traces/EXPECTED.tsv") {
		d := summaryOf(t, "traces/"+row[0], "").Display
		if got := fmt.Sprintf("%d %.2f %.2f %.2f", d.TotalPresentedFrames, *d.AverageFPS,
			*d.Low10FPS, *d.Low1FPS); got != strings.Join(row[1:], " ") {
			t.Errorf("got %s, want %s", got, row)
		}
	}
	for _, row := range table(t, "traces/LAYERS.tsv") {
		frames, _ := strconv.Atoi(row[5])
		got := summaryOf(t, "traces/"+row[0], row[1]).Causes.JankTypes
		if !slices.Contains(got, summary.JankCount{JankType: row[3], PresentType: row[4], Frames: frames}) {
			t.Errorf("got %v, want %s", got, row)
		}
	}
}

func TestRealJankStacks(t *testing.T) {
	const file = "a13_nowinandroid_no_package_list.pftrace"
	stacks := summaryOf(t, "traces/"+file, "").Causes.JankStacks
	for _, name := range []string{"AndroidOwner:measureAndLayout", "Recomposer:recompose", "Recomposer:animation"} {
		longest := 0.0
		for _, row := range table(t, "traces/OVERLAP.tsv") {
			if ns, _ := strconv.ParseFloat(row[8], 64); row[0] == file && row[7] == name {
				longest = max(longest, ns/1e6)
			}
		}
		i := slices.IndexFunc(stacks, func(s summary.JankStack) bool { return slices.Equal(s.Stack, []string{name}) })
		if i < 0 || i > 4 || fmt.Sprintf("%.3f", longest) != fmt.Sprintf("%.3f", stacks[i].WorstMs) {
			t.Errorf("%s should rank high with a worst case of %.3f ms: %v", name, longest, stacks)
		}
	}
}

func TestRealDumpsAndTheGPU(t *testing.T) {
	for name, want := range map[string]bool{
		"load/gpu/a15-timestats-gpu-bound.txt":        true,
		"timestats/pixel9pro-unity-30fps-extract.txt": false,
	} {
		s := summaryOf(t, name, "")
		if len(s.SlowStretches) != 1 || (s.SlowStretches[0].Bound == cause.GPU) != want ||
			strings.Contains(fmt.Sprint(s.Advice), "GPU-bound") != want {
			t.Errorf("%s: %+v, %q", name, s.SlowStretches, s.Advice)
		}
	}
}

func TestRealRestsAndThreads(t *testing.T) {
	s := summaryOf(t, "traces/a13_nowinandroid_no_package_list.pftrace", "")
	if h := s.Hitches[0]; math.Round(s.Exact.MaxMs) != 75 || *h.Thread != "main thread" ||
		!slices.Contains(h.Stack, "AndroidOwner:measureAndLayout") {
		t.Errorf("longest %v ms: %+v", s.Exact.MaxMs, h)
	}
	if c := s.Causes; *c.JankStacks[0].Thread != "main thread" || !strings.Contains(*c.JankNote, "16 frames janky") {
		t.Errorf("%+v", c)
	}
}

func TestRealCallStacks(t *testing.T) {
	c := summaryOf(t, "traces/a12_call_stack_samples.pftrace", "chrome.Main").Causes
	sum := 0
	for _, s := range c.CallStacks {
		sum += s.Samples
		if strings.HasPrefix(s.Lead, "_") && !strings.HasPrefix(s.Lead, "__") || strings.Contains(s.Lead, "__start_thread") {
			t.Errorf("it leads with %s", s.Lead)
		}
	}
	if got := fmt.Sprint(c.Samples.All, c.Samples.Janky, sum, c.Samples.Leaves[0]); got != "130 99 99 {read_hpet 25}" {
		t.Error(got)
	}
}

func TestRealThreadStates(t *testing.T) {
	for _, row := range table(t, "traces/STATES.tsv") {
		number := func(i int) float64 { v, _ := strconv.ParseFloat(row[i], 64); return v }
		var got cause.StateTimes
		var hitch cause.Hitch
		for _, h := range summaryOf(t, "traces/"+row[0], row[1]).Hitches {
			if i := slices.IndexFunc(h.Threads, func(s cause.StateTimes) bool { return s.Name == row[6] }); i >= 0 &&
				math.Abs(h.AtS-number(2)) < 0.002 {
				got, hitch = h.Threads[i], h
			}
		}
		for i, ms := range []float64{got.RunningMs, got.ReadyMs, got.AsleepMs, maybe.Value(got.BlockedMs)} {
			if math.Abs(ms-number(8+i)) > 0.5 {
				t.Errorf("got %+v, want %s", got, row)
			}
		}
		if number(9) > number(3)/2 && hitch.Cause != cause.Starved {
			t.Errorf("%s: %s", row, hitch.Why())
		}
	}
}
