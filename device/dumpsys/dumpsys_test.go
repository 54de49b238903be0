package dumpsys

import (
	"bytes"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"frametop/stats/frames"
	"frametop/stats/render"
	"frametop/stats/sample"
)

func saved(tb testing.TB, name string) []byte {
	tb.Helper()
	data, err := os.ReadFile("../../testdata/dumps/" + name)
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func describe(d *Timestats) string {
	var blocks []string
	for _, b := range d.Blocks {
		h, _ := b.Intervals.MarshalJSON()
		blocks = append(blocks, fmt.Sprintf("%s@%d %s", b.Surface, b.RefreshRate, h))
	}
	return strings.Join(blocks, "; ")
}

func TestTimestatsForms(t *testing.T) {
	const heading = "present2present histogram is as below:\n"
	for name, c := range map[string]struct{ text, want string }{
		"empty": {"", ""},
		"Android 9": {
			"SurfaceFlinger TimeStats:\nstatsStart= 5\ntotalFrames= 9\nlayerName= a#0\npackageName= \nstatsStart= 6\ntotalFrames= 2\n" +
				heading + "16ms=2\nlayerName= b#0\ntotalFrames= 1\n" + heading + "33ms=1\n",
			`a#0@0 {"16":2}; b#0@0 {"33":1}`,
		},
		"Android 10 counts whole seconds": {"layerName = a\ntotalFrames = 3\n" + heading + "16ms=2 1000ms=7\n", `a@0 {"16":2,"1000":1}`},
		"the display's is no layer's":     {"statsStart = 5\ntotalFrames = 4\npresentToPresent histogram is as below:\n16ms=4\n", ""},
		"no name":                         {"totalFrames = 4\npresentToPresent histogram is as below:\n16ms=3 ...\n... 33ms=1\n", `@0 {"16":3,"33":1}`},
		"buckets alone":                   {"16ms=3, 33ms=1", `@0 {"16":3,"33":1}`},
		"on the heading's line":           {"layerName = a\npresent2present histogram is as below: 16ms=3\n", `a@0 {"16":3}`},
		"a rate that is not the layer's":  {"layerName = a\ntotalFrames = 1\n" + heading + "8ms=1\n\ndisplayRefreshRate = 120 fps\n", `a@0 {"8":1}`},
		"a name that looks like syntax": {
			"layerName = x = 16ms=9 histogram is as below: totalFrames = 7 \x1b[2J#1\ntotalFrames = 1\n" + heading + "8ms=1\n",
			"x = 16ms=9 histogram is as below: totalFrames = 7 \x1b[2J#1@0 {\"8\":1}",
		},
	} {
		d, err := ParseTimestats([]byte(c.text))
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := describe(d); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestTimestatsWholeDump(t *testing.T) {
	d, err := ParseTimestats(saved(t, "timestats.txt"))
	if err != nil {
		t.Fatal(err)
	}
	gpu, _ := d.Display.Get(sample.GPUComposited)
	app, _ := d.Blocks[1].Counters.Get(sample.BlameApp)
	if d.End-d.Start != 40 || len(d.Blocks) != 4 || d.PoolUse != 5 || gpu != 125 || app != 6 || d.Cut != nil || d.Short != nil {
		t.Errorf("%+v; GPU %d, app %d", d, gpu, app)
	}
	if b := d.Blocks[0]; b.RefreshRate != 60 || b.UID != 10144 || b.PostToPresent[28] != 1800 || b.PostToAcquire[3] != 1800 {
		t.Errorf("%+v", b)
	}
}

func TestTimestatsErrorsNameTheLine(t *testing.T) {
	const start = "layerName = a\ntotalFrames = 10\npresent2present histogram is as below:\n"
	for text, want := range map[string]string{
		start + "16ms=4 17ms=1":                   "line 4: the present2present histogram is cut off: it holds 5 of",
		start + "16ms=10 17m":                     "line 4: the histogram is cut off or damaged",
		start + "16ms=99999999999":                "line 4: the histogram is cut off or damaged",
		start + "35ms=10":                         "line 4: timestats has no bucket 35ms",
		start + "16ms=5\n16ms=5":                  "line 5: bucket 16ms is repeated",
		start + "16ms=10\ntotalFrames = 3":        "line 5: a second totalFrames",
		"layerName = a\ntotalFrames = 10":         "line 1: the present2present histogram is cut off",
		"layerName = a\ntotalFrames = -1":         "line 2: totalFrames",
		"layerName = a\ntotalFrames = 1,00":       "line 2: totalFrames",
		timestatsTitle + "\n\n" + timestatsTitle:  "line 3: a second dump",
		strings.Repeat("layerName = a\n", 10_001): "more than the limit of 10000",
	} {
		if _, err := ParseTimestats([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.90q: got %v, want %s", text, err, want)
		}
	}
}

func TestLatency(t *testing.T) {
	got, err := ParseLatency([]byte("2026 was the year\n8333333\n0\t0\t0\n1 2000 3\n4 9223372036854775807 5\n\n$ again\n16666666\n1 3000 3\n1 40"))
	type times = []time.Duration
	want := []Latency{{8333333, times{0, 2000, Pending}, times{0, 1, 4}, times{0, 3, 5}, 2, 0}, {16666666, times{3000}, times{1}, times{3}, 8, 0}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := ParseLatency([]byte("8333333\n1 2 3\n...\n7 8 9\n")); err == nil || !strings.Contains(err.Error(), "line 3") {
		t.Errorf("a missing row would make a false long frame: %v", err)
	}
}

func TestGfxinfo(t *testing.T) {
	g, err := ParseGfxinfo(saved(t, "gfxinfo.txt"), frames.DefaultPeriod)
	if err != nil {
		t.Fatal(err)
	}
	const us = time.Microsecond
	p := g.Processes[0]
	want := render.Frame{
		At: 5000200 * time.Millisecond, Total: 26000 * us, Deadline: 11111 * us, Period: 11111 * us, Touch: true,
		Stages: [...]time.Duration{500 * us, 100 * us, 200 * us, 20000 * us, 2000 * us, 200 * us, 1000 * us, 500 * us, 2000 * us},
	}
	if len(p.Frames) != 5 || p.Frames[1] != want || p.Totals.Rendered != 40 || *p.Totals.Janky != 4 || *p.Totals.P50Ms != 6 {
		t.Errorf("%d frames, the second %+v; totals %+v", len(p.Frames), p.Frames[1], p.Totals)
	}
}

func TestGfxinfoOldColumnsAndDamage(t *testing.T) {
	const head = "Flags,IntendedVsync,NewestInputEvent,SwapBuffers,FrameCompleted,\n"
	g, err := ParseGfxinfo([]byte(head+"0,1000000,5,3000000,21000000,\n0,2000000,0,0,0,\n0,30"), frames.DefaultPeriod)
	if err != nil {
		t.Fatal(err)
	}
	f := g.Processes[0].Frames
	if len(f) != 1 || !f[0].Touch || f[0].Deadline != 16667*time.Microsecond ||
		f[0].Stages[render.Swap] != 18*time.Millisecond || f[0].Stages[render.GPU] != render.Unmeasured {
		t.Errorf("%+v", f)
	}
	if _, err := ParseGfxinfo([]byte(head+"0,1.5E+12,0,0,0\n"+profileFence), frames.DefaultPeriod); err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("numbers that a spreadsheet rounded: %v", err)
	}
}

func TestConditions(t *testing.T) {
	status, r := ParseThermal([]byte("Thermal Status: 3\r\n")).Status, ParseBattery([]byte("  AC powered: false\n  USB powered: true\n  Wireless powered: false\n"+
		"  level: 100\n  scale: 200\n  temperature: 405\n"))
	if *status != 3 || *r.Celsius != 40.5 || *r.Percent != 50 || !*r.Powered {
		t.Errorf("%+v", r)
	}
	if r := ParseBattery([]byte("present: false\nlevel: 42\ntemperature: 424")); r != (Battery{}) {
		t.Errorf("no battery gives %+v", r)
	}
	const skin = "Current temperatures from HAL:\nTemperature{mValue=31.5, mType=3, mName=SKIN, mStatus=0}\n"
	for text, known := range map[string]bool{
		"Thermal Status: 0\nHAL Ready: true\n" + skin:        true,
		"Thermal Status: 0\nHAL Ready: false\n" + skin:       false,
		"Thermal Status: 0\nHAL Ready: true\n":               false,
		"IsStatusOverride: true\nThermal Status: 2\n" + skin: false,
	} {
		if r := ParseThermal([]byte(text)); (r.Status != nil) != known {
			t.Errorf("%q gives %+v", text, r)
		}
	}
	got := ParsePhone([]byte("[ro.product.model]: [A: [B]]\n[ro.build.version.sdk]: [35]\n"), []byte("Physical size: 2x4\nOverride size: 1x2\n"))
	if want := (sample.Phone{Model: "A: [B]", SDK: 35, Resolution: "1x2"}); got != want {
		t.Errorf("%+v", got)
	}
}

func TestFailureIsNotFooledByALayerName(t *testing.T) {
	if Failure([]byte("layerName = Permission Denial\n")) != nil || Failure([]byte("a\nPermission Denial: can't dump\n")) == nil {
		t.Error("only the start of a line counts")
	}
}

func FuzzTimestats(f *testing.F) {
	f.Add(saved(f, "timestats.txt"))
	f.Add(saved(f, "guide-excerpt.txt"))
	f.Fuzz(func(t *testing.T, text []byte) {
		d, err := ParseTimestats(text)
		if err != nil {
			return
		}
		for _, b := range d.Blocks {
			if b.Intervals.Total() <= 0 || b.Intervals[frames.OpenBucket] < 0 || !(b.Vote >= 0) {
				t.Errorf("%+v", b)
			}
		}
	})
}

func FuzzLatency(f *testing.F) {
	f.Add(saved(f, "latency.txt"))
	f.Fuzz(func(t *testing.T, text []byte) {
		tables, _ := ParseLatency(text)
		for _, table := range tables {
			for _, at := range table.Presents {
				if at < 0 || at > maxUptime && at != Pending || table.Period != 0 && !plausiblePeriod(table.Period) {
					t.Errorf("time %d, period %d", at, table.Period)
				}
			}
		}
	})
}

func FuzzGfxinfo(f *testing.F) {
	f.Add(saved(f, "gfxinfo.txt"))
	f.Fuzz(func(t *testing.T, text []byte) {
		g, err := ParseGfxinfo(text, frames.DefaultPeriod)
		if err != nil {
			return
		}
		for _, p := range g.Processes {
			for _, frame := range p.Frames {
				if frame.Total <= 0 || frame.Deadline <= 0 || frame.Period <= 0 {
					t.Errorf("%+v", frame)
				}
			}
		}
	})
}

func FuzzConditions(f *testing.F) {
	f.Add([]byte("Thermal Status: 1\nlevel: 5\nscale: 100\ntemperature: 312\n[ro.product.model]: [x]\nPhysical size: 1x2"))
	f.Add([]byte("voltage: 4000\ncurrent now: -5\nCurrent temperatures from HAL:\nTemperature{mValue=43.1, mType=3, mName=S, mStatus=2}\n" +
		"{.type = SKIN, .name = S, .hotThrottlingThresholds = [NaN, 1, 2, 45.0"))
	f.Fuzz(func(t *testing.T, text []byte) {
		if heat, battery := ParseThermal(text), ParseBattery(text); heat.Headroom != nil && !(*heat.Headroom >= 0) || battery.Amps != nil && *battery.Amps <= 0 {
			t.Errorf("%+v %+v", heat, battery)
		}
		_ = ParseThermal(text)
		r, phone := ParseBattery(text), ParsePhone(text, text)
		if r.Percent != nil && (*r.Percent < 0 || *r.Percent > 100) || strings.Contains(phone.Model, "\n") {
			t.Errorf("%+v %+v", r, phone)
		}
	})
}

func BenchmarkParse200Blocks(b *testing.B) {
	parts := bytes.Split(saved(b, "timestats.txt"), []byte("\n\n"))
	// A phone prints three more histograms for each layer than the sample has.
	_, histogram, _ := bytes.Cut(parts[3], []byte("post2acquire"))
	block := fmt.Sprintf("\n\n%s\nlatch2present%s\ndesired2present%[2]s\nacquire2present%[2]s", parts[3], histogram)
	dump := []byte(string(parts[0]) + strings.Repeat(block, PoolSize))
	b.SetBytes(int64(len(dump)))
	for b.Loop() {
		if d, err := ParseTimestats(dump); err != nil || len(d.Blocks) != PoolSize {
			b.Fatal(err)
		}
	}
}
