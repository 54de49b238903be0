package report

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"

	"frametop/stats/coll"
	"frametop/stats/result"
	"frametop/stats/series"
	"frametop/stats/words"
	"frametop/ui/plain"
	"frametop/ui/plot"
)

// This file puts a map of each scene on the page.

// mostMaps bounds the page's size.
const mostMaps = 12

type pageMaps struct {
	Scenes []sceneMap
	Legend []legendItem
	Notes  []string
}

type sceneMap struct {
	Name, Caption string
	SVG           template.HTML
}

type legendItem struct{ Class, Name string }

// mapSection needs a timeline. A summary has only the mean place over each step of its overview, where the player may never have been.
func mapSection(run *result.Summarized) section {
	return section{title: "Map", chart: chart{maps: func() *pageMaps { return newPageMaps(run) }}}
}

// newPageMaps is nil if no play has a place.
func newPageMaps(run *result.Summarized) *pageMaps {
	axes, logged := run.Timeline.Readings.Axes()
	if !logged {
		return nil
	}
	walks := walksOf(run, axes)
	if len(walks) == 0 {
		return nil
	}
	maps := &pageMaps{Notes: []string{"A square has the colour of the slowest tenth of the time spent in it. " +
		"A dot has the colour of its worst visit, where that was slower. " +
		"The line is the player's path from the ring, and triangles are the run's longest hitches. Only play is on the map."}}
	if len(walks) > mostMaps {
		maps.Notes = append(maps.Notes, fmt.Sprintf("These are the %d of %d scenes with the most time in slow frames. "+
			"For another, use report --segment.", mostMaps, len(walks)))
		slices.SortStableFunc(walks, func(a, b *walk) int { return cmp.Compare(b.slowTime(), a.slowTime()) })
		walks = walks[:mostMaps]
	}
	maps.Scenes = coll.Map(walks, func(w *walk) sceneMap { return newSceneMap(run, axes, w) })
	maps.Legend = coll.Map(plot.Shades[:], func(s plot.Shade) legendItem { return legendItem{shadeClass(s), s.String()} })
	return maps
}

func newSceneMap(run *result.Summarized, axes series.Axes, w *walk) sceneMap {
	m := mapDrawing{grid: newGrid(w.stays), walk: w, acrossName: axes.Across.Title, alongName: axes.Along.Title}
	caption := fmt.Sprintf("%.0f s of play", w.times.total().Seconds())
	if far := coll.Without(w.stays, func(s stay) bool { return m.holds(s.point) }); len(far) > 0 {
		caption += fmt.Sprintf(", with %s far off the map", words.Plural(len(far), "reading"))
	}
	//nolint:gosec // the drawing escapes all that is not a number
	return sceneMap{Name: plain.Safe(w.scene), Caption: caption, SVG: template.HTML(m.draw(&run.Summary))}
}
