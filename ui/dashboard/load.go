package dashboard

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"frametop/stats/maybe"
	"frametop/stats/series"
	"frametop/stats/words"
	"frametop/ui/grid"
	"frametop/ui/plain"
)

// moment is the time that the panels beside a chart describe: the middle of the cursor's frame, or now.
func (m *model) moment(b *bars) time.Duration {
	if b.cursor >= 0 && b.frames[b.cursor].Time > 0 {
		f := b.frames[b.cursor]
		return f.At - f.Span().Length()/2
	}
	return m.cursorOrNow()
}

// drawLoad lists the threads and the cores, like top.
func (m *model) drawLoad(a grid.Area, b *bars) {
	at := m.moment(b)
	cores := m.state.Timeline.Readings.Instances(series.SystemCPU)
	clusters := m.state.Timeline.Readings.Instances(series.CPUClock)
	rows := max(len(clusters), 1)
	if a.H >= 2*len(cores)+8 {
		rows = len(cores)
	}
	if len(cores) == 0 {
		m.drawThreads(a, at)
		return
	}
	threads, box := a.SplitY(a.H - rows - 2)
	m.drawThreads(threads, at)
	inside := box.Box("Cores")
	if rows == len(cores) {
		for y, core := range cores {
			clock := ""
			for _, c := range clusters {
				if inCluster(c.Instance, core.Instance) {
					clock = m.clock(c, at)
				}
			}
			m.drawGauge(inside.Row(y), fmt.Sprintf("%-2s %s", core.Instance, clock), core.Current(at), grid.Accent)
		}
		return
	}
	for y := range rows {
		name := "all"
		if len(clusters) > 0 {
			name = fmt.Sprintf("%-3s %s", clusters[y].Instance, m.clock(clusters[y], at))
		}
		loads := ""
		for _, core := range cores {
			if len(clusters) == 0 || inCluster(clusters[y].Instance, core.Instance) {
				loads += loadBar(core.Current(at))
			}
		}
		inside.Right(y, loads, grid.Accent).Text(0, y, name, grid.Normal)
	}
}

// loadBar draws a core's load in one cell. It is blank if the load is unknown.
func loadBar(percent *float64) string {
	// This is just under 8 steps for 100%, so that a full core gets the last bar.
	const stepsPerPercent = 0.079
	if percent == nil {
		return " "
	}
	return string([]rune("▁▂▃▄▅▆▇█")[int(*percent*stepsPerPercent)])
}

// inCluster reports whether a core is in a cluster, whose name is a range such as 4-6, or one core such as 7.
func inCluster(cluster, core string) bool {
	from, to, _ := strings.Cut(cluster, "-")
	number := func(s string) int {
		n, _ := strconv.Atoi(s)
		return n
	}
	return number(core) >= number(from) && number(core) <= number(cmp.Or(to, from))
}

// clock gives a cluster's clock, and its limit where that is lowered.
func (m *model) clock(cluster *series.Track, at time.Duration) string {
	text := plain.Unknown
	if mhz := cluster.Current(at); mhz != nil {
		text = fmt.Sprintf("%.1f GHz", *mhz/1000)
	}
	limits := m.state.Timeline.Readings.Instance(series.Key{Name: series.CPULimit, Instance: cluster.Instance})
	if limit := limits.Current(at); limit != nil && *limit < 100 {
		text += fmt.Sprintf(" ≤%.0f%%", *limit)
	}
	return text
}

func (m *model) drawThreads(a grid.Area, at time.Duration) {
	inside := a.Box("Threads · " + words.Clock(at))
	threads := m.state.Timeline.Threads.BusiestAt(at, inside.H)
	if len(threads) == 0 {
		message(inside, "not read at this time", grid.Dim)
	}
	for y, t := range threads {
		m.drawGauge(inside.Row(y), t.Label(), &t.MeanPercent, grid.Orange)
	}
}

func (m *model) drawGauge(row grid.Area, name string, percent *float64, style grid.Style) {
	const longestName = 16
	label, bar := row.Right(0, fmt.Sprintf("%4s", plain.Or("%.0f%%", percent)), grid.Normal).SplitX(longestName)
	label.Text(0, 0, name, grid.Normal)
	m.bars.Row(bar, 0, maybe.Value(percent)/100, style)
}
