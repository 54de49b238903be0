package report

import (
	"encoding/csv"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"frametop/stats"
	"frametop/stats/compare"
	"frametop/ui/plain"
)

const (
	period  = time.Second / 60
	hostile = "=1+1 <script>alert(1)</script> [x](http://a.test) | `b` @team \x1b[2J\u009b\u202e\n# c"
)

func runOf(t *testing.T, name string, intervals []time.Duration) *stats.Run {
	t.Helper()
	s := stats.NewSession(stats.Options{Source: stats.FromPhone, Label: name})
	var end time.Duration
	for _, d := range intervals {
		end += d
	}
	s.Add(stats.Sample{Phone: &stats.Phone{Model: name}, Events: []stats.Event{
		{Kind: stats.EventMarker}, {Kind: stats.EventName, Text: name}, {Kind: stats.EventGap, Text: name}, stats.Warning(name),
	}})
	s.Add(stats.Sample{At: end, Presents: []stats.Presents{{Surface: name, Period: period, Intervals: intervals}}})
	run, err := s.Report()
	if err != nil {
		t.Fatal(err)
	}
	return &run
}

func steady(n int) []time.Duration { return slices.Repeat([]time.Duration{period}, n) }

func render(t *testing.T, r Report, f Format) string {
	t.Helper()
	var b strings.Builder
	if err := r(&b, f); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestForeignTextStaysText(t *testing.T) {
	run := runOf(t, hostile, steady(200))
	run.Summary.Causes.JankStacks = []stats.JankStack{{Stack: []string{hostile}}}
	side := []compare.Run{{Name: hostile, Summary: run.Summary}}
	comparison, err := compare.New(side, side, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range []Report{OfRun(run), OfComparison(comparison)} {
		for format, forbidden := range map[Format][]string{
			Text: {"\n# c"}, JSON: nil, CSV: {"\n# c"}, HTML: {"<script"}, Markdown: {"<script", "[x](", " | `b", "@team", "\n# c", "p://"},
		} {
			out := render(t, r, format)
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

	var back stats.Summary
	if err := json.Unmarshal([]byte(render(t, OfRun(run), JSON)), &back); err != nil || *back.Label != hostile {
		t.Errorf("JSON must keep the text as it is: %v", err)
	}
	rows, err := csv.NewReader(strings.NewReader(render(t, OfRun(run), CSV))).ReadAll()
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
	if out := render(t, OfRun(runOf(t, name, steady(20))), Markdown); !strings.Contains(out, "| Layer | `"+name+"` |") {
		t.Error(out)
	}
}

func TestHourOfHTMLIsSmallAndKeepsEverySpike(t *testing.T) {
	intervals := steady(3600 * 60)
	for i := range intervals {
		intervals[i] += time.Duration(i*7919%9000) * time.Microsecond // so that neighbouring columns differ
		if i%90 == 45 {
			intervals[i] = 6 * period
		}
	}
	out := render(t, OfRun(runOf(t, "a", intervals)), HTML)
	_, spikes, _ := strings.Cut(out, `<path class="bars band3" d="`)
	spikes, _, _ = strings.Cut(spikes, `"`)
	if n := strings.Count(spikes, "M"); len(out) > 2e6 || n != 2400 {
		t.Errorf("%d bytes, with %d spikes of 2400", len(out), n)
	}
	for _, external := range []string{"src=", "href=", "url(", "@import"} {
		if strings.Contains(out, external) {
			t.Errorf("the page holds %s", external)
		}
	}
}

// Over a slow link, timestamps arrive well after the poll that dates them.
func TestHTMLKeepsASpikeAfterTheLastPoll(t *testing.T) {
	s := stats.NewSession(stats.Options{Source: stats.FromPhone})
	intervals := append(steady(140), 6*period)
	s.Add(stats.Sample{At: 120 * period, Presents: []stats.Presents{{Surface: "a", Period: period, Intervals: intervals}}})
	run, err := s.Report()
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(render(t, OfRun(&run), HTML), `<path class="bars band3" d="M`) {
		t.Errorf("the chart lacks the run's one spike, of %v ms", run.Summary.Exact.MaxMs)
	}
}
