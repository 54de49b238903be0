package report

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"frametop/device/sim"
	"frametop/stats/result"
)

func TestPageWithPointerAndKeys(t *testing.T) {
	b, run := startBrowser(t), simulate(t, "tour", 60, 80*time.Second, "menu", "crowd")
	b.do(chromedp.EmulateViewport(1280, 800))
	b.open(OfRun(run))
	b.click("tr[data-from]:nth-child(2)")
	b.wants("[chart.getBoundingClientRect().bottom <= innerHeight, document.activeElement === chart, data.lanes[0].low]", "true,true,0")
	b.wants("[...overlay.querySelectorAll('text')].every(v => v.getBBox().x >= view.width)", "true")

	b.drag(view(b, 0.4), view(b, 0.6))
	x, y := b.place(view(b, 0.5))
	b.do(chromedp.MouseEvent(chromedp.MouseMoved, x, y), chromedp.MouseClickXY(x, y), chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)))
	b.wants(shownTime, "00:00 to 01:20")

	x, y = b.place(66.4)
	b.do(chromedp.MouseClickXY(x, y))
	for range 4 {
		b.click("#closer")
	}
	b.wants(readout, "833.3")
	b.do(chromedp.Evaluate[chromedp.Void]("chart.focus()"), chromedp.KeyEvent(strings.Repeat(kb.ArrowRight, 20)))
	b.wants(readout, "01:07.", "on pace")

	b.wants(`[...document.querySelectorAll('.tile b')].every(e => {
		const c = new OffscreenCanvas(1, 1).getContext('2d');
		c.fillStyle = getComputedStyle(e).webkitTextFillColor;
		c.fillRect(0, 0, 1, 1);
		const [r, g, b] = [...c.getImageData(0, 0, 1, 1).data].map(v => ((v / 255 + 0.055) / 1.055) ** 2.4);
		return 1.05 / (0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05) >= 4.5;
	})`, "true")

	b.do(chromedp.EmulateViewport(390, 800), chromedp.Reload())
	b.wants("[...document.querySelectorAll('td.prose')].every(e => e.getBoundingClientRect().right <= innerWidth)", "true")
	b.wants("[...document.querySelectorAll('svg text')]"+
		".every(e => parseFloat(getComputedStyle(e).fontSize) * e.getScreenCTM().a >= 10.9)", "true")

	part, err := run.Run.Summarize(result.View{From: 20 * time.Second, To: 40 * time.Second})
	b.must(err)
	b.open(OfRun(&part))
	b.wants(shownTime, "00:20 to 00:40")

	b.open(OfRun(simulate(t, "crash", 60, 40*time.Second)))
	b.wants("[chart.textContent, document.querySelectorAll('.tile .band0').length]", "✕ ", ",0")
}

// view is the time at a share of the chart's width.
func view(b browser, share float64) float64 {
	at, err := chromedp.Run(b.ctx, chromedp.Evaluate[float64](fmt.Sprintf("view.from + %v * (view.to - view.from)", share)))
	b.must(err)
	return at
}

func TestQuittingLeavesLittle(t *testing.T) {
	for _, name := range sim.Scenarios() {
		run := simulate(t, name, 60, 100*time.Second, strings.Repeat("long ", 40), "b")
		text := written(t, OfRun(run).Briefly(80), Text)
		if strings.Count(text, "\n") > 19 || !strings.Contains(text, run.Summary.Verdict.Headline[:10]) || !strings.Contains(text, "P99") {
			t.Errorf("%s:\n%s", name, text)
		}
	}
}

func TestQuittingCutsNoAdvice(t *testing.T) {
	run := simulate(t, "tour", 60, 80*time.Second)
	for _, width := range []int{80, 200} {
		text := written(t, OfRun(run).Briefly(width), Text)
		hasWholeEpisode := strings.Contains(strings.Join(strings.Fields(text), " "), run.Summary.Verdict.Episodes[0].Text)
		usesTheWidth := strings.Contains(text, run.Summary.Verdict.Episodes[0].Text)
		if strings.Contains(text, "…") || !hasWholeEpisode || usesTheWidth != (width == 200) {
			t.Errorf("at %d columns:\n%s", width, text)
		}
	}
}
