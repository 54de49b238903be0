package plot

import (
	"fmt"
	"slices"
	"strings"

	"frametop/stats/frames"
	"frametop/stats/render"
	"frametop/stats/summary"
	"frametop/stats/units"
)

// Bar is one or more neighbouring buckets.
type Bar struct {
	first, last frames.Bucket
	Count       int
	Share       float64 // of the longest bar, on a log scale
	Band        frames.Band
	Janky       bool
	Shade       Shade
	Marks       string // the percentiles that fall in it: "P90 P99"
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

// Verdict says what the bar's frames are. The bars that say janky add up to the janky frames.
func (b Bar) Verdict() string {
	switch {
	case b.Janky && b.Band != frames.Janky:
		return "janky, " + b.Band.String()
	case b.Janky && b.Shade != Shade(frames.Janky):
		return "janky only beside faster scenes"
	}
	return b.Shade.String()
}

// Bars returns the buckets that hold frames, in at most n bars. A bucket whose frames were judged differently,
// at different refresh rates, has a bar for each. To fit, it joins the emptiest neighbours that were
// judged alike, so that no slow frame is dropped.
func Bars(s *summary.Summary, m *frames.Metrics, n int) (bars []Bar) {
	if s.VerdictTarget() != s.Aim() {
		m = m.Against(s.VerdictTarget())
	}
	capFPS := slowestCapFPS(s)
	for _, g := range m.Groups() {
		bar := Bar{first: g.Bucket, last: g.Bucket, Count: g.Frames, Band: g.Band, Janky: g.Janky}
		bar.Shade = shadeUnder(s, capFPS, units.Millis(g.Bucket.LabelTime()), g.Band, g.BelowTarget)
		if last := len(bars) - 1; last >= 0 && bars[last].last == g.Bucket && bars[last].Verdict() == bar.Verdict() {
			bars[last].Count += g.Frames
		} else {
			bars = append(bars, bar)
		}
	}
	for len(bars) > max(n, 1) {
		i := cheapestJoin(bars, m.Frames)
		bars = slices.Replace(bars, i, i+2, join(bars[i], bars[i+1]))
	}
	most := 0
	for _, b := range bars {
		most = max(most, b.Count)
	}
	for i := range bars {
		bars[i].Share = logShare(float64(bars[i].Count), float64(most))
	}
	if m.P90Ms != nil {
		mark(bars, frames.PercentileRank(m.Frames, 900), "P90")
	}
	if m.P99Ms != nil {
		mark(bars, frames.PercentileRank(m.Frames, 990), "P99")
	}
	return bars
}

// cheapestJoin returns the bar that loses least by being joined with the next.
// Bars that were judged alike go first, the emptiest first. Then come the slowest bars of different shades,
// and last a janky bar beside one that is not.
func cheapestJoin(bars []Bar, allFrames int) (best int) {
	overAnyCount := allFrames + len(bars)
	cost := func(i int) int {
		a, b := bars[i], bars[i+1]
		switch {
		case a.Janky != b.Janky:
			return 2 * overAnyCount
		case a.Shade != b.Shade:
			return overAnyCount - i
		default:
			return a.Count + b.Count
		}
	}
	for i := range len(bars) - 1 {
		if cost(i) < cost(best) {
			best = i
		}
	}
	return best
}

// join makes one bar of two neighbours. It has the colour of most of its frames.
func join(faster, slower Bar) Bar {
	joined := slower
	if faster.Count > slower.Count {
		joined = faster
	}
	joined.first = faster.first
	joined.last = slower.last
	joined.Count = faster.Count + slower.Count
	return joined
}

// mark adds a name to the bar that holds the frame of a rank, counted from 1.
func mark(bars []Bar, rank int, name string) {
	for i := range bars {
		rank -= bars[i].Count
		if rank <= 0 {
			bars[i].Marks = strings.TrimSpace(bars[i].Marks + " " + name)
			return
		}
	}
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
