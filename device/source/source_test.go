package source

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/ui/report"
)

var samples = []string{
	"dumps/timestats.txt", "dumps/guide-excerpt.txt", "dumps/latency.txt", "dumps/gfxinfo.txt", "v1/summary.json", "v1/recording.jsonl",
}

func read(tb testing.TB, name string) []byte {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join("../../testdata", name))
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func load(data []byte, opts sample.Options) (result.Summarized, error) {
	return Load(bytes.NewReader(data), opts)
}

func asJSON(t *testing.T, data []byte) []byte {
	t.Helper()
	run, err := load(data, sample.Options{})
	if err != nil {
		t.Fatal(err)
	}
	out, err := json.Marshal(run.Summary)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	lineEnds := func(end string) func(string) string {
		return func(s string) string { return strings.ReplaceAll(s, "\n", end) }
	}
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(s string) string {
			out, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(lineEnds("\r\n")(s))
			return out
		}
	}
	forms := map[string]func(string) string{
		"PowerShell": utf16(unicode.LittleEndian), "UTF-16BE": utf16(unicode.BigEndian),
		"CRLF": lineEnds("\r\n"), "CRCRLF": lineEnds("\r\r\n"), "indented": lineEnds("\n    "), "padded": lineEnds("  \n"), "spaced": lineEnds("\n\n"),
		"UTF-8 BOM":        func(s string) string { return "\ufeff" + s },
		"no last line end": strings.TrimSpace,
		"blank first line": func(s string) string { return "\n" + s },
		"prompts": func(s string) string {
			return "PS C:\\> adb shell dumpsys SurfaceFlinger --latency\n" + s + "PS C:\\>\n"
		},
		"title": func(s string) string { return "# Caf\xe9 level, build 2041\n\n```\n" + s + "```\n" },
	}
	for _, name := range samples {
		clean := read(t, name)
		want := asJSON(t, clean)
		for form, save := range forms {
			t.Run(name+"/"+form, func(t *testing.T) {
				if got := asJSON(t, []byte(save(string(clean)))); !bytes.Equal(got, want) {
					t.Errorf("got  %s\nwant %s", got, want)
				}
			})
		}
	}
}

func TestDumpsAsPeopleCopyThem(t *testing.T) {
	for _, name := range samples[:4] {
		clean := read(t, name)
		for _, copied := range []*strings.Replacer{
			strings.NewReplacer("\n", "\r"), strings.NewReplacer(" ", "\u00a0"), strings.NewReplacer("Frames",
				"\x1b[01;31m\x1b[KFrames\x1b[m\x1b[K"),
		} {
			if got, want := asJSON(t, []byte(copied.Replace(string(clean)))), asJSON(t, clean); !bytes.Equal(got, want) {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		}
	}
	const name = "a.b/\x1b[31mc\u00a0#1"
	if run, err := load([]byte("layerName = "+name+"\n16ms=5\n"), sample.Options{}); err != nil || *run.Summary.Layer.Name != name {
		t.Errorf("the name must stay as it is: %v", err)
	}
}

// holds reports the path of the first value of want that got lacks. Later releases may add fields.
func holds(got, want any, path string) string {
	switch w := want.(type) {
	case map[string]any:
		g, _ := got.(map[string]any)
		for key := range w {
			if _, ok := g[key]; !ok {
				return path + "." + key
			}
			if at := holds(g[key], w[key], path+"."+key); at != "" {
				return at
			}
		}
	case []any:
		g, _ := got.([]any)
		if len(g) != len(w) {
			return path
		}
		for i := range w {
			if at := holds(g[i], w[i], path+"[]"); at != "" {
				return at
			}
		}
	default:
		if !reflect.DeepEqual(got, want) {
			return path
		}
	}
	return ""
}

// The samples in testdata/v1 are as they were released, and must never be regenerated.
func TestVersion1FilesOpenWhole(t *testing.T) {
	for file, summary := range map[string]string{
		"v1/summary.json": "v1/summary.json", "v1/recording.jsonl": "v1/summary.json", "v1/trace-summary.json": "v1/trace-summary.json",
		"v1/b027902/summary.json": "v1/b027902/summary.json", "v1/b027902/recording.jsonl": "v1/b027902/summary.json",
		"v1/b027902/bench/DEMO1/a/run-1.json": "v1/b027902/bench/DEMO1/a/run-1.json", "v1/b027902/bench/DEMO1/a/run-1.jsonl": "v1/b027902/bench/DEMO1/a/run-1.json",
	} {
		var got, want any
		if json.Unmarshal(asJSON(t, read(t, file)), &got) != nil || json.Unmarshal(read(t, summary), &want) != nil {
			t.Fatal("not JSON")
		}
		if strings.HasSuffix(file, ".jsonl") { // a recording is put into today's words
			without(want, "advice", "evidence", "worst_hitch", "hitches", "diagnosis") // and gets today's verdict
			delete(want.(map[string]any), "layers")                                    // its summary leaves out those of other apps
			// Android 15 may be unable to move these two, so their 0 is no measurement.
			delete(want.(map[string]any)["causes"].(map[string]any), "dropped_frames")
			delete(want.(map[string]any)["causes"].(map[string]any), "bad_desired_present_frames")
		}
		if at := holds(got, want, ""); at != "" {
			t.Errorf("%s differs from %s at %s", file, summary, at)
		}
	}
}

func TestRecordingReportsOnAnyLayer(t *testing.T) {
	run, err := load(read(t, "v1/recording.jsonl"), sample.Options{Filter: sample.Filter{Layer: "StatusBar"}})
	if err != nil || run.Summary.Exact != nil || run.Summary.Timestats.AvgFPS != 1 {
		t.Errorf("%v, %+v", err, run.Summary.Figures)
	}
}

func TestBadFilesNameTheCause(t *testing.T) {
	summary := string(read(t, "v1/summary.json"))
	for text, want := range map[string]string{
		"":                                     "line 1: the file is empty",
		"\n\nDear diary\n":                     `line 3: "Dear diary" begins no format`,
		"l\x00a\x00y\x00e\x00r\x00":            "UTF-16 without a byte order mark",
		"Can't find service: SurfaceFlinger\n": "Can't find service",
		"SurfaceFlinger TimeStats:\nstatsStart = 1\n": "no layer presented any",
		"16666666\n":                            "no rows",
		"** Graphics info for pid 1 [a.b] **\n": "Use timestats",
		"x\n" + strings.Repeat("y", 2<<20):      "line 2: longer than the limit",
		`{"schema": 1}`:                         "not a frametop summary",
		`{"comparison_schema": 1}`:              "a comparison",
		summary[:300]:                           "cut off or damaged",
		summary + summary:                       "more JSON follows",
		strings.Replace(summary, `"janky_percent"`, `"x"`, 1):                      "timestats.janky_percent is missing",
		strings.Replace(summary, `"frozen_frames": 0`, `"frozen_frames": null`, 2): "timestats.frozen_frames is missing",
		strings.Replace(summary, `"pauses"`, `"x"`, 1):                             "pauses is missing",
		strings.Replace(summary, `"schema": 1`, `"schema": 2`, 1):                  "schema 2",
		strings.Replace(summary, `"frames": `, `"frames": 1000`, 1):                "do not add up",
	} {
		if _, err := load([]byte(text), sample.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
	for _, opts := range []sample.Options{{TargetFPS: 30}, {Filter: sample.Filter{Layer: "StatusBar"}}} {
		if _, err := load([]byte(summary), opts); err == nil || !strings.Contains(err.Error(), "finished figures") {
			t.Errorf("a summary cannot be computed again for %+v: %v", opts, err)
		}
	}
}

func TestDumpCutBetweenHistogramsWarns(t *testing.T) {
	dump := read(t, "dumps/timestats.txt")
	cut := bytes.Index(dump, []byte("28ms=1800"))
	run, err := load(dump[:cut], sample.Options{})
	if err != nil || !strings.Contains(run.Summary.Warnings[0].String(), "cut short") || run.Summary.Causes.PostToPresent != nil {
		t.Errorf("%v, %q", err, run.Summary.Warnings)
	}
}

func TestRoundedRateInADump(t *testing.T) {
	run, err := load([]byte("displayRefreshRate = 150 fps\nlayerName = a.b/c\npresent2present histogram is as below:\n6ms=200"),
		sample.Options{})
	if err != nil || run.Summary.Timestats.AvgFPS != 144 ||
		!strings.Contains(run.Summary.Warnings[0].String(), "150 Hz is taken to be 144") {
		t.Errorf("%v, %+v", err, run.Summary)
	}
}

func TestAppendedLatencyRepliesAreStitched(t *testing.T) {
	run, err := load([]byte("10000000\n1 2000000000 1\n1 2010000000 1\n10000000\n1 2010000000 1\n1 2020000000 1\n"+
		"10000000\n1 4000000000 1\n1 4010000000 1\n"), sample.Options{})
	if s := run.Summary; err != nil || s.Exact.Frames != 3 || s.Exact.MaxMs != 10 || len(s.Gaps) != 1 {
		t.Errorf("%v, %+v", err, s.Gaps)
	}
}

// Whatever loads must also print, in every format.
func FuzzLoad(f *testing.F) {
	for _, name := range append(samples, "v1/trace-summary.json") {
		f.Add(read(f, name))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		run, err := load(data, sample.Options{})
		if err != nil {
			return
		}
		for _, format := range report.Formats() {
			if err := report.OfRun(&run).Write(io.Discard, report.Format(format)); err != nil {
				t.Errorf("%s: %v", format, err)
			}
		}
	})
}

// without deletes members of some names, at any depth.
func without(v any, names ...string) {
	switch v := v.(type) {
	case map[string]any:
		for name, member := range v {
			if without(member, names...); slices.Contains(names, name) {
				delete(v, name)
			}
		}
	case []any:
		for _, item := range v {
			without(item, names...)
		}
	}
}
