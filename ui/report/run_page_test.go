package report

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"frametop/device"
	"frametop/device/sim"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/ui/live"
)

// troubledRun has pictures, 11 episodes, many warnings and gaps, two notes, and three crashes that are alike.
func troubledRun(t *testing.T) *result.Summarized {
	t.Helper()
	run := simulate(t, "tour", 60, pictured, "menu", "town", "crowd")
	s := &run.Summary
	for i := len(s.Verdict.Episodes); i < 11; i++ {
		s.Verdict.Episodes = append(s.Verdict.Episodes, summary.Episode{StartS: new(1.0), Text: fmt.Sprintf("Episode %d.", i+1)})
	}
	s.Remarks = slices.Repeat([]string{strings.Repeat("A doubt. ", 20)}, 6)
	for i := range 12 {
		s.Gaps = append(s.Gaps, summary.Gap{Interval: summary.Interval{StartS: 26 + float64(i)/10, DurationS: 0.05}, Cause: "a slow reply"})
	}
	s.Notes = []summary.Note{{AtS: 28, Text: "<b>odd</b> shadows"}, {AtS: 44, Text: "the door sticks"}}
	backtrace := []string{"signal 6 (SIGABRT), code -1 (SI_QUEUE), fault addr --------", "#00 pc 01 /data/app/" + strings.Repeat("long/", 60) + "libgame.so (Door::Open+4)", "#01 pc 02 libc.so"}
	for _, at := range []float64{45.2, 45.4, 45.6} {
		s.Exits = append(s.Exits, summary.Exit{AtS: at, Reason: sample.NativeCrash, Backtrace: backtrace})
	}
	return run
}

func (b browser) run(script string) {
	b.Helper()
	b.do(chromedp.Evaluate[chromedp.Void](script))
}

// settles waits for an expression to hold, since the browser goes through its history in its own time.
func (b browser) settles(expression string) {
	b.Helper()
	for deadline := time.Now().Add(10 * time.Second); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](expression))
		if err == nil && holds {
			return
		}
	}
	b.Errorf("never true: %s", expression)
}

func (b browser) media(name string) {
	b.Helper()
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: name})
	b.must(err)
}

const (
	// groupedRow is the tour's 4 hitches, of which the first is at 00:03 and the longest at 00:38.
	groupedRow   = ".verdict tr[data-from^='38'][data-again]"
	unfold       = "document.querySelectorAll('.fold details').forEach(d => d.open = true)"
	visibleText  = "document.body.innerText"
	shownPicture = "[screenHere.querySelector('img').checkVisibility({visibilityProperty: true}), screenHere.textContent]"
)

func TestPageOfATroubledRun(t *testing.T) {
	shared, run := startBrowser(t), troubledRun(t)
	url, _ := shared.save(OfRun(run))
	for _, check := range []struct {
		name string
		of   func(browser)
	}{
		{"first screen", checkFirstScreen},
		{"folds", checkFolds},
		{"grouped row", checkGroupedRow},
		{"back", checkBack},
		{"slight move", checkSlightMove},
		{"pictures", checkPictures},
		{"notes", checkNotes},
		{"backtrace", checkBacktrace},
		{"print", checkPrint},
		{"narrow readout", checkNarrowReadout},
		{"portrait and old pictures", func(b browser) { checkLonePortrait(b, *run) }},
		{"rests", checkRests},
	} {
		t.Run(check.name, func(t *testing.T) {
			b := browser{t, shared.ctx}
			b.do(chromedp.EmulateViewport(1280, 800), chromedp.Navigate(url))
			b.run("scrollTo(0, 0)")
			check.of(b)
		})
	}
}

func checkFirstScreen(b browser) {
	b.wants(`['.verdict', '.verdict img', '.doubt h2', '.tiles', '#chart .curve'].map(s => {
		const box = document.querySelector(s).getBoundingClientRect();
		return box.height > 0 && box.bottom <= innerHeight;
	})`, "true,true,true,true,true")
	b.wants("chart.getBoundingClientRect().top + PLOTS_HEIGHT <= innerHeight", "true")
}

func checkFolds(b browser) {
	const gapsInView = "document.body.innerText.split('a slow reply').length - 1"
	b.wants(visibleText, "7 more, with", "2 shorter ones")
	b.wants("[/Episode 11|JSON summary/.test("+visibleText+"), "+gapsInView+"]", "false,10")
	b.click(".verdict .fold summary")
	b.click(".doubt .fold summary")
	b.wants("[/Episode 11/.test("+visibleText+"), "+gapsInView+"]", "true,12")
}

func checkGroupedRow(b browser) {
	b.run(unfold)
	b.wants(fmt.Sprintf("document.querySelector(%q).innerText", groupedRow), "00:03")
	b.click(groupedRow)
	b.wants(readout, "00:38.", "300.0", "UnityMain ran 283 ms")
	b.wants("byId('steps').innerText", "1 of the 4")
	b.click("#next")
	b.wants(readout, "66.6")
	b.wants("[byId('steps').innerText, view.to < 30]", "2 of the 4", "true")
	b.click("#previous")
	b.wants(readout, "300.0")
}

func checkBack(b browser) {
	b.drag(10, 30)
	b.drag(15, 18)
	b.run("history.back()")
	b.settles("Math.round(view.from) === 10 && Math.round(view.to) === 30")
	b.run("history.back()")
	b.settles(shownTime + " === '00:00 to 00:46'")
}

func checkSlightMove(b browser) {
	x, y := b.place(38.15)
	b.do(chromedp.MouseClickXY(x, y), chromedp.MouseEvent(chromedp.MouseMoved, x+9, y+2))
	b.wants(readout, "300.0")
	b.hover(41)
	b.wants(readout, "on pace")
}

func checkPictures(b browser) {
	b.hover(32)
	b.wants(shownPicture, "true,2.0 s before")
	b.hover(38.2) // the picture that was taken for the hitch
	b.wants(shownPicture, "true,0.3 s after")
	b.hover(9.7) // the one at 10 s is nearer, but of the next scene
	b.wants(shownPicture, "true,1.2 s before")
	b.click(".verdict img")
	b.wants("[enlarged.open, enlarged.querySelector('img').width > 400, "+shownTime+"]", "true,true,00:00 to 00:46")
	b.click("dialog img")
	b.wants("enlarged.open", "false")
}

func checkLonePortrait(b browser, run result.Summarized) {
	var portrait bytes.Buffer
	b.must(jpeg.Encode(&portrait, image.NewGray(image.Rect(0, 0, 180, 400)), nil))
	run.Timeline.Pictures = []sample.Picture{{From: 11 * time.Second, JPEG: portrait.Bytes()}}
	b.open(OfRun(&run))
	b.wants("[...document.querySelectorAll('.verdict img')].map(i => i.width >= 60).join() === 'true'", "true")
	b.wants("chart.getBoundingClientRect().top + PLOTS_HEIGHT <= innerHeight", "true")
	b.hover(30)
	b.wants(shownPicture, "false,No picture")
}

func checkNotes(b browser) {
	b.wants("chart.textContent", "<b>odd</b> shadows", "the door")
	b.wants("picture.textContent", "<b>odd</b> shadows") // what a reader without scripts sees
	b.hover(44)
	b.wants(readout, `Note: "the door sticks"`)
	b.wants("['shadows', 'sticks'].map(word => [...document.querySelectorAll('td')].filter(td => td.checkVisibility() && "+
		"td.textContent.includes(word)).length)", "1,1")
}

const backtraceFits = "(e => e.scrollWidth <= e.clientWidth)(document.querySelector('.backtrace pre'))"

func checkBacktrace(b browser) {
	b.wants("[document.querySelectorAll('.backtrace').length, "+backtraceFits+"]", "1,true")
	b.wants(visibleText, "It crashed in the same way at 00:45")
	b.run("addEventListener('copy', () => window.copied = String(getSelection()))")
	b.click(".backtrace button")
	b.wants("window.copied", "long/libgame.so (Door::Open+4)\n#01")
}

// checkPrint lays the page out in columns of a sheet's size, which break by the same rules as sheets do.
func checkPrint(b browser) {
	b.media("print")
	defer b.media("")
	b.wants(backtraceFits, "true")
	b.wants(visibleText, "Episode 11.")
	b.wants(`(() => {
		const left = (s) => document.querySelector(s).getBoundingClientRect().left;
		const sheet = document.querySelector('.verdict').offsetHeight + 20;
		document.body.style.cssText = 'column-count: 1; column-fill: auto; height: ' + sheet + 'px';
		return left('.lead') - left('h1') < 50;
	})()`, "true")
}

func checkNarrowReadout(b browser) {
	b.do(chromedp.EmulateViewport(390, 800), chromedp.Reload())
	b.wants("/Episode 11/.test("+visibleText+")", "false")
	b.run(unfold)
	b.click(".verdict tr[data-from^='2.']")
	b.wants(readout, "Kites/Cloth")
	b.wants("(e => e.scrollHeight <= e.clientHeight && e.getBoundingClientRect().bottom < innerHeight)(byId('readout'))", "true")
}

func checkRests(b browser) {
	cfg, err := sim.Scenario("tour", 1)
	b.must(err)
	clock := &sim.Clock{}
	poll := device.Config{Interval: time.Second / 2, Duration: 42 * time.Second, Clock: clock}
	// The tour's hitch of 300 ms at 00:38 is a rest by this rule.
	r, err := live.NewMonitor(sim.New(cfg, clock), poll, sample.Options{Source: sample.FromSimulator, IdleOver: time.Second / 4}, nil)
	b.must(err)
	b.must(r.Measure(b.Context()))
	run, err := r.Report()
	b.must(err)
	b.open(OfRun(&run))
	b.wants("Math.abs(data.lanes[0].steps.at(-2) - frames.to[frames.length - 1]) < 0.01", "true") // no rate after the last frame
	b.drag(37, 39)
	b.hover(38.15)
	b.wants(readout, "A rest")
	b.wants("[[...chart.querySelectorAll('text')].some(t => t.textContent === 'rest'), "+
		"meanOf(data.lanes[0], 38.1, 38.2) === null, meanOf(data.lanes[0], 37.5, 37.9) > 50]", "true,true,true")
}
