package report

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"frametop/device"
	"frametop/device/sim"
	"frametop/stats/compare"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/stats/series"
	"frametop/stats/timeline"
	"frametop/stats/trend"
	"frametop/ui/live"
	"frametop/ui/plot"
)

// logging is a run whose game logs values ten times a second.
func logging(tb testing.TB, scenario string, length time.Duration, values func(seconds float64) string) *result.Summarized {
	tb.Helper()
	cfg, err := sim.Scenario(scenario, 1)
	if err != nil {
		tb.Fatal(err)
	}
	cfg.Hz = sim.Steady(60)
	cfg.ValuesEvery = series.ValueEvery
	cfg.Values = func(at time.Duration) string { return values(at.Seconds()) }
	clock := &sim.Clock{}
	poll := device.Config{Interval: time.Second / 2, Duration: length, Clock: clock, LogMarkers: true}
	r, _ := live.NewMonitor(sim.New(cfg, clock), poll, sample.Options{Source: sample.FromSimulator}, nil)
	err = r.Measure(tb.Context())
	run, noResult := r.Report()
	if err != nil || noResult != nil {
		tb.Fatal(err, noResult)
	}
	return &run
}

func placeAt(x, z float64) string { return fmt.Sprintf("x=%.2f z=%.2f", x, z) }
func circling(s float64) string   { return placeAt(50*math.Cos(s/15), 50*math.Sin(s/15)) }

func manyValues(s float64) string {
	text := placeAt(100*math.Sin(s/7), 100*math.Sin(s/11.3))
	for i := range series.MostValues - 2 {
		text += fmt.Sprintf(" v%d=%.0f", i, 1000*math.Sin(s+float64(i)))
	}
	return text
}

// inScenes divides a run's timeline into scenes of one length.
func inScenes(run *result.Summarized, length time.Duration, name func(i int) string) *result.Summarized {
	run.Timeline.Markers = nil
	for i := range int(run.Timeline.End / length) {
		mark := timeline.Mark{Kind: timeline.MarkUser, Text: name(i)}
		mark.From = time.Duration(i) * length
		run.Timeline.Markers = append(run.Timeline.Markers, mark)
	}
	return run
}

func TestMapOfOddWalks(t *testing.T) {
	wild := func(s float64, usual string) string {
		if s > 10 && s < 10.3 {
			return placeAt(9e9, 3)
		}
		return usual
	}
	for name, c := range map[string]struct {
		place func(s float64) string
		scale string
		legs  int
		far   bool
	}{
		"line":           {place: func(s float64) string { return placeAt(5*s, 7) }, scale: ">25 units", legs: 1},
		"upright":        {place: func(s float64) string { return placeAt(7, -5*s) }, scale: ">25 units", legs: 1},
		"still":          {place: func(float64) string { return placeAt(3, 4) }, scale: ">5 units"},
		"teleport":       {place: func(s float64) string { return placeAt(5*s, 40*math.Floor(s/12)) }, scale: ">25 units", legs: 2},
		"wild":           {place: func(s float64) string { return wild(s, placeAt(5*s, 7)) }, scale: ">25 units", legs: 2, far: true},
		"still and wild": {place: func(s float64) string { return wild(s, placeAt(3, 4)) }, scale: ">5 units", far: true},
	} {
		m := newPageMaps(inScenes(logging(t, "stutter", 20*time.Second, c.place), 20*time.Second, func(int) string { return name })).Scenes[0]
		path := regexp.MustCompile(`class="walked" d="[^"]*`).FindString(string(m.SVG))
		isAsWanted := strings.Contains(string(m.SVG), c.scale) && strings.Count(path, "M") == c.legs
		if !isAsWanted || strings.Contains(m.Caption, "far off") != c.far || strings.Contains(string(m.SVG), "NaN") {
			t.Errorf("%s: %s, %s, %s", name, m.Caption, path, m.SVG[len(m.SVG)-300:])
		}
	}
}

func TestMapHasThePlayWhereItWas(t *testing.T) {
	run := logging(t, "tour", 100*time.Second, func(s float64) string { return placeAt(s, 0) })
	axes, _ := run.Timeline.Readings.Axes()
	var stays []stay
	var hitches []placedHitch
	for _, w := range walksOf(run, axes) {
		stays = append(stays, w.stays...)
		hitches = append(hitches, w.hitches...)
	}
	for x, want := range map[float64]string{3: "on pace", 12: "janky"} {
		i := slices.IndexFunc(stays, func(s stay) bool { return s.across >= x })
		if shade, at := stays[i].times.slowest(); shade.String() != want || math.Abs(at.FromS-x) > 1 {
			t.Errorf("at x=%v: %s, %v", x, shade, at)
		}
	}
	if len(hitches) == 0 || slices.ContainsFunc(hitches, func(h placedHitch) bool { return math.Abs(h.across-h.AtS) > 1.5 }) {
		t.Errorf("hitches: %v", hitches)
	}
	if len(run.Summary.LeftOut()) < 2 {
		t.Fatal("the tour has no load and advert")
	}
	for _, out := range run.Summary.LeftOut() {
		inner := out.Interval
		inner.StartS += 0.2
		inner.DurationS -= 0.4
		if slices.ContainsFunc(stays, func(s stay) bool { return inner.Overlaps(s.from, s.to) }) {
			t.Errorf("%v is on the map", out)
		}
	}
	if page := written(t, OfRun(&result.Summarized{Summary: run.Summary}), HTML); strings.Contains(page, "<h2>Map") {
		t.Error("a summary alone has a map")
	}
}

func TestSquareGoesByItsSlowestTenth(t *testing.T) {
	for slow, want := range map[time.Duration]plot.Shade{5: plot.Shades[0], 15: plot.Shades[2]} {
		if got, _ := (&shadeTimes{0: {total: 100 - slow}, 2: {total: slow}}).slowest(); got != want {
			t.Errorf("%d%% slow: %s", slow, got)
		}
	}
}

func TestMapsOfManyScenes(t *testing.T) {
	run := logging(t, "tour", 30*time.Second, func(s float64) string { return placeAt(min(s, 20), 0) })
	maps := newPageMaps(inScenes(run, time.Second/10, func(i int) string { return fmt.Sprint(i / 10) }))
	hasSlowScene := slices.ContainsFunc(maps.Scenes, func(m sceneMap) bool { return m.Name == "15" })
	if len(maps.Scenes) != mostMaps || !hasSlowScene || !regexp.MustCompile(`12 of 3[01] scenes`).MatchString(maps.Notes[1]) {
		t.Errorf("%d maps, slow scene %v, %q", len(maps.Scenes), hasSlowScene, maps.Notes)
	}
}

func TestMapOfAnHourIsSmall(t *testing.T) {
	var w walk
	for at := time.Duration(0); at < time.Hour; at += series.ValueEvery {
		here := point{118 * math.Sin(at.Seconds()/7), 118 * math.Sin(at.Seconds()/11.3)}
		w.stays = append(w.stays, stay{point: here, from: at, to: at + series.ValueEvery})
	}
	m := mapDrawing{grid: newGrid(w.stays), walk: &w}
	if drawn := m.draw(nil); len(drawn) > 150_000 || !strings.Contains(drawn, "walked long") {
		t.Errorf("%d bytes", len(drawn))
	}
}

func TestLanesOfManyValues(t *testing.T) {
	run := logging(t, "stutter", 4*time.Minute, manyValues)
	run.Summary.Verdict.Episodes[0].Follows = new("v20")
	var shown []string
	values, spans := 0, 0
	for _, l := range newTimelineData(run).Lanes {
		if !l.isValue {
			continue
		}
		values++
		spans += len(l.spans)
		if l.Key && l.Low < -900 && l.Decimals == 0 {
			shown = append(shown, l.Title)
		}
	}
	if values != 30 || spans > 60_000 || len(shown) != 4 || !slices.Contains(shown, "v20") {
		t.Errorf("%d lanes with %d spans show %v", values, spans, shown)
	}
	if n := strings.Count(timelineSVG(run), `"start">v`); n != 4 {
		t.Errorf("%d lanes of values without scripts", n)
	}
}

func TestTrendShowsValuesUnjudged(t *testing.T) {
	var nights []trend.Night
	for i := range 8 {
		run := logging(t, "stutter", 10*time.Second, func(float64) string { return fmt.Sprintf("x=1 z=2 fog=0.0%d5", 1+i/4*7) })
		nights = append(nights, trend.Night{Name: fmt.Sprint(i), Runs: []compare.Entry{{Name: "run", Summary: run.Summary}}})
	}
	page := written(t, OfTrend(trend.New(nights, 0)), HTML)
	isJudged := strings.Contains(page, `class="limit band`) || strings.Contains(page, "verdict bad")
	if isJudged || !strings.Contains(page, "fog, mean") || !strings.Contains(page, "0.085") || strings.Contains(page, ">x, mean") {
		t.Error(page)
	}
}

func TestMapInABrowser(t *testing.T) {
	const name = "</svg><img src=//a.test onerror=console.log(1)>"
	b := startBrowser(t)
	run := inScenes(logging(t, "tour", 80*time.Second, circling), 80*time.Second, func(int) string { return name })
	b.open(OfRun(run))
	b.wants("document.querySelector('.maps b').textContent", name)
	b.wants("(r => Math.abs(r.width / r.height - 1) < 0.03)(document.querySelector('.walked').getBBox())", "true")
	at, err := chromedp.Run(b.ctx, chromedp.Evaluate[[2]float64](`{ const e = document.querySelector('.hitch.band4'); e.scrollIntoView();
		const r = e.getBoundingClientRect(); [r.left + r.width / 2, r.top + r.height / 2] }`))
	b.must(err)
	b.do(chromedp.MouseClickXY(at[0], at[1]), chromedp.MouseEvent(chromedp.MouseMoved, 1, 1))
	b.wants(readout, "833.3")
	b.click(".square.band1")
	b.do(chromedp.MouseEvent(chromedp.MouseMoved, 1, 1))
	b.wants(readout, "janky")

	_, err = chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	b.must(err)
	b.do(chromedp.EmulateViewport(390, 800), chromedp.Reload())
	b.wants("[document.documentElement.scrollWidth <= innerWidth, document.querySelectorAll('.square').length > 40]", "true,true")
	b.wants("[...document.querySelectorAll('.maps text')].every(e => e.getScreenCTM().a > 0.95)", "true")
}

func TestAWalkFarAwayIsOnTheMap(t *testing.T) {
	var stays []stay
	for i := range 4000 {
		at := time.Duration(i) * series.ValueEvery
		s := stay{point: point{across: float64(i % 50)}, from: at, to: at + series.ValueEvery}
		if i >= 2000 && i < 2100 {
			s.across += 5000
		}
		stays = append(stays, s)
	}
	if across, _ := bounds(stays); !across.holds(5000) || !across.holds(5049) {
		t.Errorf("the map is of %v", across)
	}
}
