package report

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"frametop/device"
	"frametop/device/sim"
	"frametop/stats/compare"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/ui/live"
)

// pictured is the length of a run that simulate takes pictures of.
const pictured = 46 * time.Second

// simulate has the names marked at 0, 5, 10 s and so on.
func simulate(tb testing.TB, scenario string, hz float64, length time.Duration, marks ...string) *result.Summarized {
	tb.Helper()
	cfg, err := sim.Scenario(scenario, 1)
	if err != nil {
		tb.Fatal(err)
	}
	var r *live.Monitor
	cfg.Hz, cfg.Tamper = sim.Steady(hz), func(args []string, out []byte) []byte {
		if len(marks) > 0 && slices.Contains(args, "thermalservice") {
			r.Send(sample.Event{Kind: sample.EventMarker})
			r.Send(sample.Event{Kind: sample.EventName, Text: marks[0]})
			marks = marks[1:]
		}
		return out
	}
	clock := &sim.Clock{}
	poll := device.Config{Interval: time.Second / 2, Duration: length, Clock: clock}
	if length == pictured {
		poll.Screenshots = 5 * time.Second
	}
	r, _ = live.NewMonitor(sim.New(cfg, clock), poll, sample.Options{Source: sample.FromSimulator}, nil)
	err = r.Measure(tb.Context())
	run, noResult := r.Report()
	if err != nil || noResult != nil {
		tb.Fatal(err, noResult)
	}
	return &run
}

// browser fails its test on any message in the console, and on any request but for the page.
type browser struct {
	testing.TB
	ctx context.Context //nolint:containedctx // chromedp's tab
}

func startBrowser(tb testing.TB) browser {
	tb.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		tb.Skip("chromium is not installed")
	}
	ctx, stopWaiting := context.WithTimeout(context.Background(), 2*time.Minute)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	if os.Geteuid() == 0 { // Chromium does not start as root with its sandbox
		options = append(options, chromedp.NoSandbox)
	}
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	var mu sync.Mutex
	var faults []string
	b := browser{tb, ctx}
	b.must(chromedp.Listen(ctx, func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch e := event.(type) {
		case *runtime.EventExceptionThrown:
			faults = append(faults, fmt.Sprint(e.ExceptionDetails.Exception.Description))
		case *runtime.EventConsoleAPICalled:
			faults = append(faults, "console."+string(e.Type))
		case *log.EventEntryAdded:
			faults = append(faults, e.Entry.Text)
		case *network.EventRequestWillBeSent:
			if !strings.HasSuffix(e.Request.URL, "/page.html") && !strings.HasPrefix(e.Request.URL, "data:") {
				faults = append(faults, "a request for "+e.Request.URL)
			}
		}
	}))
	tb.Cleanup(func() {
		closeTab()
		stopBrowser()
		stopWaiting()
		mu.Lock()
		defer mu.Unlock()
		if len(faults) > 0 {
			tb.Errorf("%q", faults)
		}
	})
	b.do(chromedp.EmulateViewport(1200, 1400))
	return b
}

func (b browser) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	b.must(chromedp.Do(b.ctx, steps...))
}

func (b browser) save(r Report) (url string, size int) {
	b.Helper()
	path, page := filepath.Join(b.TempDir(), "page.html"), written(b, r, HTML)
	b.must(os.WriteFile(path, []byte(page), 0o600))
	return "file://" + path, len(page)
}

func (b browser) open(r Report) {
	b.Helper()
	url, _ := b.save(r)
	b.do(chromedp.Navigate(url))
}

// wants looks for each part in the value of a script's expression.
func (b browser) wants(expression string, parts ...string) {
	b.Helper()
	got, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	for _, part := range parts {
		if err != nil || !strings.Contains(got, part) {
			b.Errorf("no %q in %s, which is %.300q: %v", part, expression, got, err)
		}
	}
}

// place is where a time lies in the window.
func (b browser) place(seconds float64) (x, y float64) {
	b.Helper()
	point := fmt.Sprintf("[chart.getBoundingClientRect().left + x(%v), chart.getBoundingClientRect().top + 100]", seconds)
	at, err := chromedp.Run(b.ctx, chromedp.Evaluate[[2]float64](point))
	b.must(err)
	return at[0], at[1]
}

func (b browser) hover(seconds float64) {
	b.Helper()
	x, y := b.place(seconds)
	b.do(chromedp.MouseEvent(chromedp.MouseMoved, x, y))
}

func (b browser) click(selector string) {
	b.Helper()
	at, err := chromedp.Run(b.ctx, chromedp.Evaluate[[2]float64](fmt.Sprintf(
		"{ const e = document.querySelector(%q); e.scrollIntoView(); const r = e.getBoundingClientRect(); [r.left + 5, r.top + 5] }", selector)))
	b.must(err)
	b.do(chromedp.MouseClickXY(at[0], at[1]))
}

func (b browser) drag(from, to float64) {
	b.Helper()
	left, y := b.place(from)
	right, _ := b.place(to)
	b.do(chromedp.DragAndDropXY(left, y, right, y, 2))
}

// preferDark shows the page on a medium, to a reader who has chosen dark colours.
func (b browser) preferDark(medium string) {
	b.Helper()
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Media: medium, Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}},
	})
	b.must(err)
}

const (
	readout   = "document.getElementById('readout').textContent"
	shownTime = "document.getElementById('range').textContent"
)

func TestPageInABrowser(t *testing.T) {
	const name = "</script><!--<img src=//a.test onerror=console.log(1)>"
	b, run := startBrowser(t), simulate(t, "tour", 60, 80*time.Second, "menu", name, "crowd")
	b.open(OfRun(run))
	b.wants(shownTime, "00:00 to 01:20")
	b.wants("chart.textContent", "Frame rate", "GPU (%)", "Power (W)", "crowd")
	b.wants("data.stretches.map(s => s.labels)", "CPU, hot")
	b.hover(12.3)
	b.wants(readout, "crowd", "33.3", "janky", "CPU-bound: UnityMain needs 2")
	b.wants("overlay.textContent", "3000 MHz", "°C")
	b.hover(7)
	b.wants(readout, name)

	b.drag(37.02, 40.02)
	b.drag(37.9, 38.4)
	b.wants(shownTime, "00:37.9", "to 00:38.")
	b.wants("['band0', 'band3'].map(c => chart.querySelector('.frames.' + c).getAttribute('d').split('M').length - 1)"+
		".join().replace(/^1[234]/, 'a dozen')", "a dozen,1")
	b.hover(38.35)
	b.wants(readout, "16.6", "on pace")
	b.click("#whole")
	b.wants(shownTime, "00:00 to 01:20")

	b.run(unfold)
	b.click("section:not(.verdict) tr[data-from]")
	b.wants(shownTime, "00:36.5", "to 00:39.8")
	b.click(".verdict tr[data-from^='66']")
	b.wants(shownTime, "01:04.5", "to 01:08.3")
	b.wants("byId('timeline').getBoundingClientRect().top > -1 && chart.getBoundingClientRect().top + PLOTS_HEIGHT <= innerHeight", "true")
	b.do(chromedp.MouseEvent(chromedp.MouseMoved, 1, 1))
	b.wants(readout, "833.3", "frozen", "Loading.Preload ran")

	b.do(chromedp.EmulateViewport(360, 700), chromedp.Reload())
	b.wants("[document.documentElement.scrollWidth <= innerWidth, chart.getBoundingClientRect().right <= innerWidth]", "true,true")
	const ink = "getComputedStyle(document.body).color"
	b.preferDark("print")
	b.wants(ink, "rgb(31, 35, 40)")
	b.preferDark("screen")
	b.wants(ink, "rgb(230, 237, 243)")

	b.do(chromedp.EmulateViewport(1200, 1400))
	b.open(OfRun(&result.Summarized{Summary: run.Summary}))
	b.hover(31)
	b.wants(readout, "worst frame: 33.3", "30.0 FPS", "looks like a cap")

	side := []compare.Entry{{Name: name, Summary: run.Summary}}
	both, err := compare.Options{}.Compare(side, side)
	b.must(err)
	b.open(OfComparison(both))
	b.wants("[...document.querySelectorAll('.curve')].map(c => c.classList[1])", "quiet,accent,quiet,accent")

	_, err = chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	b.must(err)
	b.open(OfRun(run))
	b.wants("[document.getElementById('chart'), document.querySelectorAll('#timeline .curve').length, "+
		"document.getElementById('controls').hidden]", fmt.Sprintf(",%d,true", 1+len(run.Summary.Overview.Series))) // the frame rate, and each series
	const showsFoldedRow = "document.body.innerText.includes('Loading.Preload ran')"
	b.wants("document.body.innerText", "Needs work")
	b.wants(showsFoldedRow, "false")
	b.click(".verdict .fold summary")
	b.wants(showsFoldedRow, "true")
}

func BenchmarkPageOfAnHour(b *testing.B) {
	tab := startBrowser(b)
	url, size := tab.save(OfRun(simulate(b, "stutter", 120, time.Hour)))
	for b.Loop() {
		tab.do(chromedp.Navigate(url))
		tab.wants(shownTime, "1:00:00")
	}
	b.ReportMetric(float64(size)/1e6, "MB")
}
