package plot

import (
	"fmt"
	"slices"
	"strings"

	"frametop/stats"
)

// Bar is one or more neighbouring buckets.
type Bar struct {
	first, last stats.Bucket
	Count       int
	Share       float64 // of the longest bar, on a log scale
	Band        stats.Band
	Marks       string // the percentiles that fall in it: "P90 P99"
}

// Label names the buckets: "16", "33–50" or "1000+".
func (b Bar) Label() string {
	label := fmt.Sprint(b.last.Label())
	if b.first != b.last {
		label = fmt.Sprintf("%d–%s", b.first.Label(), label)
	}
	if b.last == stats.OpenBucket {
		label += "+"
	}
	return label
}

// Bars returns the buckets that hold frames, in at most n bars. To fit, it joins the
// emptiest neighbours within a band, so that no slow frame is dropped or shown as a good one.
func Bars(m *stats.Metrics, n int) (bars []Bar) {
	for i, count := range m.Histogram {
		if b := stats.Bucket(i); count > 0 {
			lo, hi := b.Range()
			bars = append(bars, Bar{first: b, last: b, Count: count, Band: m.Band(stats.Millis(lo+hi) / 2)})
		}
	}
	for len(bars) > max(n, 1) {
		cost := func(i int) int {
			if bars[i].Band != bars[i+1].Band {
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
		next := bars[best+1]
		bars[best].last, bars[best].Band, bars[best].Count = next.last, next.Band, bars[best].Count+next.Count
		bars = slices.Delete(bars, best+1, best+2)
	}
	most := 0
	for _, b := range bars {
		most = max(most, b.Count)
	}
	for i := range bars {
		b := &bars[i]
		b.Share = logShare(float64(b.Count), float64(most))
		b.Marks = strings.TrimSpace(b.mark(m.P90Ms, "P90") + " " + b.mark(m.P99Ms, "P99"))
	}
	return bars
}

func (b Bar) mark(ms *float64, name string) string {
	if ms != nil && bucketOf(*ms) >= b.first && bucketOf(*ms) <= b.last {
		return name
	}
	return ""
}

// StageLetter stands for a stage in a stacked bar, where colour alone would not tell.
func StageLetter(s stats.Stage) rune { return []rune("wiaLDsCxG")[s] }

// StageCells shares out n cells among a frame's stages, for a bar on which n cells are scaleMs long.
func StageCells(f stats.WorstFrame, scaleMs float64, n int) (cells []stats.Stage) {
	var sum float64
	for s := range stats.NumStages {
		sum += f.StagesMs[s.String()]
		for float64(len(cells))+0.5 < sum/scaleMs*float64(n) && len(cells) < n {
			cells = append(cells, s)
		}
	}
	return cells
}
