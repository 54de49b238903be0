package report

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"frametop/stats/compare"
	"frametop/stats/gate"
	"frametop/stats/rack"
	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/stats/trend"
)

const sharedWarning = "The log was cut short."

// nightOf is three like runs on each phone. Each has the same warning.
func nightOf(run summary.Summary, folder string, day int, phones ...string) (out []compare.Entry) {
	for _, phone := range phones {
		for n := 1; n <= 3; n++ {
			s := run
			s.Device.Serial = &phone
			s.Bench = &sample.Turn{Variant: new("nightly"), Number: n}
			s.StartedAt = new(time.Date(2026, 3, 1+day, 2, n, 0, 0, time.UTC))
			s.Tags = map[string]string{"commit": strings.Repeat(fmt.Sprintf("c%03d", day), 10)}
			s.Warnings = []summary.Warning{{Text: sharedWarning}}
			out = append(out, compare.Entry{Name: fmt.Sprintf("%s/%s/run-%d.json", folder, phone, n), Summary: s})
		}
	}
	return out
}

// trendOf has a night for each letter: a slow one for "s", and otherwise a fast one.
func trendOf(pattern string, fast, slow summary.Summary) Report {
	var nights []trend.Night
	for day, letter := range pattern {
		run := fast
		if letter == 's' {
			run = slow
		}
		name := fmt.Sprint("night-", day)
		nights = append(nights, trend.Night{Name: name, Runs: nightOf(run, name, day, "A")})
	}
	return OfTrend(trend.New(nights, 0))
}

// fitsAPhone fails if a cell or a chart lies beside the screen, or a value lacks its head.
func (b browser) fitsAPhone() {
	b.Helper()
	b.wants(`[...document.querySelectorAll('details')].every(d => d.open = true)`, "true")
	b.textsFit()
	b.wants(`'beside: ' + [...document.querySelectorAll('td, section:not(#timeline) svg')]
		.filter(e => e.getBoundingClientRect().right > innerWidth).map(e => e.textContent) + '.'`, "beside: .")
	b.wants(`'bare: ' + [...document.querySelectorAll('td + td')].filter(td => {
		const head = td.closest('table').querySelectorAll('th')[td.cellIndex]
		const isLabelled = head?.checkVisibility() || getComputedStyle(td, '::before').content == JSON.stringify(head?.textContent)
		return td.textContent && head?.textContent && !isLabelled
	}).map(td => td.textContent) + '.'`, "bare: .")
}

func (b browser) textsFit() {
	b.Helper()
	b.wants(`'clipped: ' + [...document.querySelectorAll('section:not(#timeline) svg text')]
		.filter(e => e.getBoundingClientRect().right > e.ownerSVGElement.getBoundingClientRect().right + 1)
		.map(e => e.textContent) + '.'`, "clipped: .")
}

func TestPagesOfSeveralRunsInABrowser(t *testing.T) {
	const (
		chartTexts    = "[...document.querySelectorAll('svg text')].filter(e => e.getBoundingClientRect().width).map(e => e.textContent)"
		links         = "[...document.links].map(a => a.textContent + ' ' + a.getAttribute('href'))"
		failedRows    = "[...document.querySelectorAll('tr')].filter(tr => getComputedStyle(tr.cells[0]).boxShadow != 'none').map(tr => tr.textContent)"
		stepColours   = "'colours: ' + [...new Set([...document.querySelectorAll('.limit')].map(e => getComputedStyle(e).stroke))]"
		red           = "rgb(229, 56, 59)"
		verdictColour = "getComputedStyle(document.querySelector('.verdict')).borderLeftColor"
	)
	b := startBrowser(t)
	fast := simulate(t, "smooth", 60, 10*time.Second).Summary
	slow := simulate(t, "slow", 60, 10*time.Second).Summary
	show := func(r Report) {
		b.do(chromedp.EmulateViewport(1280, 800))
		b.open(r)
		b.textsFit()
		b.do(chromedp.EmulateViewport(390, 800))
	}
	toldOnce := func(r Report) {
		t.Helper()
		for _, format := range []Format{Text, Markdown, HTML} {
			if n := strings.Count(written(t, r, format), "cut short"); n != 1 {
				t.Errorf("%s has the warning %d times", format, n)
			}
		}
	}

	broken := trendOf("ffffffssssss", fast, slow)
	show(broken)
	b.wants(chartTexts, "c006c006c0", "c011c011c0", "Average rate · latest 16.", "Battery temperature, highest")
	b.wants("document.querySelector('table').innerText", "c010c010c0")
	b.wants(stepColours, red)
	command := "git bisect start " + strings.Repeat("c006", 10) + " " + strings.Repeat("c005", 10)
	b.wants("[document.querySelector('.command').offsetHeight < 50, document.querySelector('.command').innerText]", "true,"+command)
	b.fitsAPhone()
	if text := written(t, broken, Text); !strings.Contains(text, "\n    "+command+"\n") {
		t.Errorf("the command has no line of its own in:\n%s", text)
	}

	show(trendOf("ffffsssssssssffff", fast, slow))
	b.wants(chartTexts, ", mended")
	b.wants("("+stepColours+").includes('"+red+"') || "+verdictColour+" == '"+red+"'", "false")

	before := nightOf(fast, "old", 0, "A", "B")
	after := nightOf(slow, "new", 1, "A", "B")
	phones, err := rack.Against(before, after, compare.Options{})
	b.must(err)
	show(OfRack(phones))
	b.wants(verdictColour, red)
	b.wants("document.body.innerText", "A nightly against the base:")
	toldOnce(OfRack(phones))

	required, err := gate.Parse("avg_fps>=55")
	b.must(err)
	checked := compare.Options{Budget: gate.Budget{Flags: gate.Rule{Require: required}}}
	after[0].Summary = before[0].Summary
	phones, err = rack.Against(before, after, checked)
	b.must(err)
	onePhone, err := checked.Compare(before[:3], after[:3])
	b.must(err)
	for _, r := range []Report{OfRack(phones), OfComparison(onePhone)} {
		show(r.WithPages(RunPages{after[1].Name: "new/#2.html"}).In("reports"))
		b.wants(links, "Open the run ./../new/%232.html", "new/A/run-2.json ./../new/%232.html")
		b.wants(failedRows+"[0]", "new/A/run-2.json", "failed avg_fps>=55")
		b.fitsAPhone()
		toldOnce(r)
	}

	run := simulate(t, "tour", 60, 40*time.Second, "menu", "crowd")
	run.Summary.Causes.JankStacks = []summary.JankStack{{Stack: []string{"PlayerLoop", "Physics.Simulate"}, TotalMs: 120}}
	show(OfRun(run))
	b.fitsAPhone()
	b.wants("document.body.innerText", "Physics.Simulate")
}
