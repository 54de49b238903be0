package plot

import (
	"fmt"
	"slices"
	"strings"

	"frametop/stats/frames"
	"frametop/stats/render"
)

// Bar is one or more neighbouring buckets.
type Bar struct {
	first, last        frames.Bucket
	Count              int
	Share              float64 // of the longest bar, on a log scale
	Band               frames.Band
	Janky, BelowTarget bool
	Marks              string // the percentiles that fall in it: "P90 P99"
}

// Label names the buckets: "16", "33–50" or "1000+".
func (b Bar) Label() string {
	label := fmt.Sprint(b.last.Label())
	if b.first != b.last {
		label = fmt.Sprintf("%d–%s", b.first.Label(), label)
	}
	if b.last == frames.OpenBucket {
		label += "+"
	}
	return label
}

// Shade is the bar's colour.
func (b Bar) Shade() Shade { return shadeOf(b.Band, b.BelowTarget) }

// Verdict says what the bar's frames are. The bars that say janky add up to the janky frames.
func (b Bar) Verdict() string {
	if b.Janky && b.Band != frames.Janky {
		return "janky, " + b.Band.String()
	}
	return b.Shade().String()
}

// Bars returns the buckets that hold frames, in at most n bars. A bucket whose frames were judged differently,
// at different refresh rates, has a bar for each. To fit, it joins the emptiest neighbours that were
// judged alike, so that no slow frame is dropped.
func Bars(m *frames.Metrics, n int) (bars []Bar) {
	for _, g := range m.Groups() {
		bar := Bar{first: g.Bucket, last: g.Bucket, Count: g.Frames, Band: g.Band, Janky: g.Janky, BelowTarget: g.BelowTarget}
		if last := len(bars) - 1; last >= 0 && bars[last].last == g.Bucket && bars[last].Verdict() == bar.Verdict() {
			bars[last].Count += g.Frames
		} else {
			bars = append(bars, bar)
		}
	}
	for len(bars) > max(n, 1) {
		cost := func(i int) int {
			switch a, b := bars[i], bars[i+1]; {
			case a.Janky != b.Janky:
				return 2 * (m.Frames + len(bars))
			case a.Shade() != b.Shade():
				return m.Frames + len(bars) - i
			}
			return bars[i].Count + bars[i+1].Count
		}
		best := 0
		for i := range len(bars) - 1 {
			if cost(i) < cost(best) {
				best = i
			}
		}
		joined := &bars[best+1]
		if most := bars[best]; most.Count > joined.Count { // a row has the colour of most of its frames
			joined.Band, joined.Janky, joined.BelowTarget = most.Band, most.Janky, most.BelowTarget
		}
		joined.first, joined.Count = bars[best].first, bars[best].Count+joined.Count
		bars = slices.Delete(bars, best, best+1)
	}
	most, before := 0, 0
	for _, b := range bars {
		most = max(most, b.Count)
	}
	for i := range bars {
		b := &bars[i]
		mark := func(ms *float64, percent int) string {
			if rank := (m.Frames*percent + 99) / 100; ms != nil && rank > before && rank <= before+b.Count {
				return fmt.Sprint("P", percent)
			}
			return ""
		}
		b.Share = logShare(float64(b.Count), float64(most))
		b.Marks = strings.TrimSpace(mark(m.P90Ms, 90) + " " + mark(m.P99Ms, 99))
		before += b.Count
	}
	return bars
}

// StageLetter stands for a stage in a stacked bar, where colour alone would not tell.
func StageLetter(s render.Stage) rune { return []rune("wiaLDsCxG")[s] }

// StageCells shares out n cells among a frame's stages, for a bar on which n cells are scaleMs long.
func StageCells(f render.WorstFrame, scaleMs float64, n int) (cells []render.Stage) {
	var sum float64
	for s := range render.NumStages {
		sum += f.Ms(s)
		for float64(len(cells))+0.5 < sum/scaleMs*float64(n) && len(cells) < n {
			cells = append(cells, s)
		}
	}
	return cells
}
