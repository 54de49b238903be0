package report

import (
	"encoding/csv"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"frametop/stats/compare"
	"frametop/stats/frames"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/stats/session"
	"frametop/stats/summary"
	"frametop/ui/plain"
)

const (
	period  = time.Second / 60
	hostile = "=1+1 <script>alert(1)</script> [x](http://a.test) | `b` @team \x1b[2J\u009b\u202e\n# c"
)

func runOf(t *testing.T, name string, intervals []time.Duration) *result.Summarized {
	t.Helper()
	s := session.New(sample.Options{Source: sample.FromPhone, Label: name})
	var end time.Duration
	for _, d := range intervals {
		end += d
	}
	s.Add(sample.Sample{Phone: &sample.Phone{Model: name}, Events: []sample.Event{
		{Kind: sample.EventMarker}, {Kind: sample.EventName, Text: name}, {Kind: sample.EventGap, Text: name}, sample.Warning(name),
	}})
	s.Add(sample.Sample{At: end, Presents: []sample.Presents{{Surface: name, Period: period, Intervals: intervals}}})
	run, err := s.Report()
	if err != nil {
		t.Fatal(err)
	}
	return &run
}

func steady(n int) []time.Duration { return slices.Repeat([]time.Duration{period}, n) }

func written(t testing.TB, r Report, f Format) string {
	t.Helper()
	var b strings.Builder
	if err := r.Write(&b, f); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestForeignTextStaysText(t *testing.T) {
	run := runOf(t, hostile, steady(200))
	run.Summary.Causes.JankStacks = []summary.JankStack{{Stack: []string{hostile}}}
	side := []compare.Entry{{Name: hostile, Summary: run.Summary}}
	comparison, err := compare.Options{}.Compare(side, side)
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range []Report{OfRun(run), OfComparison(comparison)} {
		for format, forbidden := range map[Format][]string{
			Text: {"\n# c"}, JSON: nil, CSV: {"\n# c"}, HTML: {"<script>alert", "(1)</script"},
			Markdown: {"<script", "[x](", " | `b", "@team", "\n# c", "p://"},
		} {
			out := written(t, r, format)
			if strings.ContainsFunc(out, func(r rune) bool { return r != '\n' && plain.Unsafe(r) }) {
				t.Errorf("%s holds a control character", format)
			}
			for _, bad := range forbidden {
				if strings.Contains(out, bad) {
					t.Errorf("%s holds %q", format, bad)
				}
			}
		}
	}

	var back summary.Summary
	if err := json.Unmarshal([]byte(written(t, OfRun(run), JSON)), &back); err != nil || *back.Label != hostile {
		t.Errorf("JSON must keep the text as it is: %v", err)
	}
	rows, err := csv.NewReader(strings.NewReader(written(t, OfRun(run), CSV))).ReadAll()
	if err != nil || len(rows) != 203 {
		t.Fatalf("%d rows, want a head, a warning, 200 frames and a stack: %v", len(rows), err)
	}
	for _, cell := range slices.Concat(rows[1], rows[2], rows[202]) {
		if strings.Contains(cell, "1+1") && !strings.HasPrefix(cell, "'=") {
			t.Errorf("a spreadsheet would compute %q", cell)
		}
	}
}

func TestLayerNameIsCodeInMarkdown(t *testing.T) {
	const name = "SurfaceView[a.b/a.b.C](BLAST)#412"
	if out := written(t, OfRun(runOf(t, name, steady(20))), Markdown); !strings.Contains(out, "| Layer | `"+name+"` |") {
		t.Error(out)
	}
}

func TestHourOfHTMLIsSmallAndKeepsEverySpike(t *testing.T) {
	intervals := steady(3600 * 120)
	for i := range intervals {
		intervals[i] += time.Duration(i*7919%9000) * time.Microsecond // so that neighbouring columns differ
		if i%90 == 45 {
			intervals[i] = 6 * period
		}
	}
	out := written(t, OfRun(runOf(t, "a", intervals)), HTML)
	_, text, _ := strings.Cut(out, `id="data">`)
	var data timelineData
	if err := json.NewDecoder(strings.NewReader(text)).Decode(&data); err != nil || len(data.Frames) != len(intervals) {
		t.Fatalf("%d frames: %v", len(data.Frames), err)
	}
	spikes := slices.DeleteFunc(data.Frames, func(code int64) bool { return code%shadeCount != int64(frames.Slow20) })
	if len(out) > 5e6 || len(spikes) != 4800 {
		t.Errorf("%d bytes, with %d spikes of 4800", len(out), len(spikes))
	}
	for _, external := range []string{"src=", "href=", "url(", "@import"} {
		if strings.Contains(out, external) {
			t.Errorf("the page holds %s", external)
		}
	}
}

// Over a slow link, timestamps arrive well after the poll that dates them.
func TestHTMLKeepsASpikeAfterTheLastPoll(t *testing.T) {
	s := session.New(sample.Options{Source: sample.FromPhone})
	intervals := append(steady(140), 6*period)
	s.Add(sample.Sample{At: 120 * period, Presents: []sample.Presents{{Surface: "a", Period: period, Intervals: intervals}}})
	run, err := s.Report()
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(written(t, OfRun(&run), HTML), `<path class="bars band3" d="M`) {
		t.Errorf("the chart lacks the run's one spike, of %v ms", run.Summary.Exact.MaxMs)
	}
}

func wants(t *testing.T, text string, partsInOrder ...string) {
	t.Helper()
	rest := strings.Join(strings.Fields(text), " ")
	for _, part := range partsInOrder {
		var found bool
		_, rest, found = strings.Cut(rest, part)
		if !found {
			t.Fatalf("no %q at its place in:\n%s", part, text)
		}
	}
}

func TestReportLeadsWithTheVerdict(t *testing.T) {
	run := simulate(t, "tour", 60, 80*time.Second, "menu", "menu", "crowd", "town", "fog", "town")
	run.Summary.Label = new("build 7")
	text := written(t, OfRun(run), Text)
	wants(t, text, "com.example.game · 1.4.0 (140) · build 7 · Demo phone",
		"Needs work: 51 FPS against 60", "01:06 town A freeze of 833 ms",
		"Scenes", "menu ×2 10.0 s", "fog 5.0 s 41.", "Frame times", "P99 33.3")
	wants(t, text, "town ×2 60.0 s")
	if strings.Contains(text, "P99 is the frame time") || !strings.Contains(written(t, OfRun(run), HTML), "P99 is the frame time") ||
		strings.Contains(text, "bucket") || strings.Contains(text, "Soak") {
		t.Error(text)
	}
	wants(t, written(t, OfRun(&result.Summarized{Summary: run.Summary}), CSV), "hitch,66.000,,0,,,,town,",
		",busy,833.3", "Loading.Preload,Loading.Preload ran",
		"stretch,20.000,", ",gpu,6000.000,,41.", ",gpu_percent,97,%")
}

func TestSoak(t *testing.T) {
	wants(t, written(t, OfRun(simulate(t, "throttling", 60, 9*time.Minute)), Text), "Throttling after 00:0", "Sustained rate 38.3 FPS",
		"Memory growth +2.0 MB a minute", "Battery 15.0% an hour", "Energy 86.", "08:00 38.", "42.0 °C", "severe")
	wants(t, written(t, OfRun(simulate(t, "smooth", 60, 301*time.Second)), Text), "Throttling none was seen", "Sustained rate 60.0 FPS",
		"Battery not measured: the phone was plugged in", "Energy not measured")
}

func TestComparisonLeadsWithTheLargestChange(t *testing.T) {
	side := func(intervals []time.Duration) []compare.Entry {
		return []compare.Entry{{Name: "run", Summary: runOf(t, "a", intervals).Summary}}
	}
	c, err := compare.Options{}.Compare(side(append(steady(1999), period+time.Microsecond)), side(append(steady(1999), 6*period)))
	if err != nil {
		t.Fatal(err)
	}
	text := written(t, OfComparison(c), Text)
	wants(t, text, "Less smooth in a: longest frame 17 to 100 ms.",
		"Longest frame (ms) +500.0% worse? 16.67 100.00", "other figures hardly moved")
	if strings.Contains(text, "p999") || strings.Contains(text, "-0.0%") {
		t.Error(text)
	}
}
