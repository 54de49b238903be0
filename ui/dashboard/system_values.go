package dashboard

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"frametop/stats/series"
	"frametop/ui/grid"
)

// This file pages through the game's own values on the System tab. Page 0 has the phone's readings.

// valuesOnPage returns the values of the page that is shown, and how many come before them.
func (m *model) valuesOnPage() (_ []*series.Track, before int) {
	all := m.state.Timeline.Readings.Values()
	before = (m.valuePage - 1) * len(lanes)
	if m.valuePage == 0 || before >= len(all) { // a replay may have gone back to before they were logged
		return nil, 0
	}
	return all[before:min(before+len(lanes), len(all))], before
}

func (m *model) logsValues() bool { return len(m.state.Timeline.Readings.Values()) > 0 }

// turnValuePage goes to the first page of values, on to the next, and from the last back to the phone's readings.
func (m *model) turnValuePage(string) tea.Cmd {
	if !m.logsValues() {
		return m.say("The game has logged no values, such as frametop-values: enemies=42", grid.Dim)
	}
	if m.tab != systemTab || len(m.valueLanes()) == 0 {
		m.valuePage = 0 // start over, so that the first page of values comes next
	}
	m.tab = systemTab
	m.valuePage++
	if len(m.valueLanes()) == 0 {
		m.valuePage = 0
	}
	return nil
}

// valueLanes is empty on the page of the phone's readings.
func (m *model) valueLanes() (out []lane) {
	longestLabel := m.width / 3
	tracks, _ := m.valuesOnPage()
	for i, track := range tracks {
		out = append(out, lane{label: withoutMiddle(track.Title, longestLabel), style: lanes[i].style, series: []series.Name{track.Name}})
	}
	return out
}

// labelWidth is that of the column to the left of the lanes.
func (m *model) labelWidth() int {
	width := laneLabel
	for _, l := range m.valueLanes() {
		width = max(width, grid.Width(l.label)+1)
	}
	return width
}

func (m *model) describeValuePage() string {
	tracks, before := m.valuesOnPage()
	all := len(m.state.Timeline.Readings.Values())
	if len(tracks) == 0 || len(tracks) == all {
		return ""
	}
	return fmt.Sprintf("values %d-%d of %d", before+1, before+len(tracks), all)
}

// withoutMiddle shortens a name, which is ASCII. It keeps both ends, since names often differ at only one.
func withoutMiddle(name string, width int) string {
	if len(name) <= width {
		return name
	}
	kept := max(width-1, 0) / 2
	return name[:kept] + "…" + name[len(name)-kept:]
}
