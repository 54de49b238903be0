package session

import (
	"slices"
	"time"

	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/stats/units"
)

// sceneClock times the scenes from their log lines, as far as they lie before the run. Its times are on the source's clock.
type sceneClock struct {
	name         string // of the scene that was logged last
	since        time.Duration
	startUnknown bool // it may have begun before that

	ended summary.ScenesBefore // clones share it, so it is replaced and never changed
}

// startScene takes an EventScene.
func (s *Session) startScene(e sample.Event) {
	at := e.Since - e.Before
	if c := &s.scenes; e.Text != "" && e.Text != c.name {
		end := min(at, s.origin)
		if s.warmingUp() {
			end = at
		}
		// An earlier release wrote any time before the run as 0.
		*c = sceneClock{name: e.Text, since: at, startUnknown: at == 0, ended: c.until(end)}
	}
	s.markScene(e.Text, at-s.origin)
}

// until returns the scenes that have ended, and the present one up to a time.
func (c *sceneClock) until(end time.Duration) summary.ScenesBefore {
	length := max(end-c.since, 0)
	if c.name == "" || length == 0 && !c.startUnknown {
		return c.ended
	}
	all := slices.Clone(c.ended)
	i := all.Index(c.name)
	if i < 0 && len(all) >= sample.MaxMarkers {
		return c.ended
	}
	if i < 0 {
		i = len(all)
		all = append(all, summary.SceneBefore{Name: c.name})
	}
	all[i].DurationS = units.Round(all[i].DurationS+length.Seconds(), 3)
	all[i].AtLeast = all[i].AtLeast || c.startUnknown
	return all
}
