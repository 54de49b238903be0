package figure

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"frametop/stats/series"
)

// valueFigures has the figures of the game's own values that were asked for, so that one name always gives one Figure.
var valueFigures sync.Map

// ofValue returns the figure for a name such as game.enemies.max, or nil for any other kind of name.
// More counts as worse only so that --max-regression has a direction.
func ofValue(name string) *Figure {
	if known, found := valueFigures.Load(name); found {
		return known.(*Figure) //nolint:forcetypeassert // nothing else is stored
	}
	dot := max(strings.LastIndex(name, "."), 0)
	def, known := series.Lookup(series.Name(name[:dot]))
	stat := series.Stat(strings.TrimPrefix(name[dot:], "."))
	if !known || !def.Name.IsValue() || !slices.Contains(series.Stats[:], stat) {
		return nil
	}
	row := seriesRow(def, stat)
	row.Worse = higher
	row.ValueName = def.Title
	stored, _ := valueFigures.LoadOrStore(name, &row)
	return stored.(*Figure) //nolint:forcetypeassert // likewise
}

// OfValues has the mean of each value that any of some runs logs, except for the player's place.
func OfValues(runs []Subject) (figures []*Figure) {
	names := map[series.Name]bool{}
	for _, run := range runs {
		for name := range run.Series {
			names[name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if f := ofValue(string(name) + "." + string(series.Mean)); f != nil && !name.IsOfPlace() {
			figures = append(figures, f)
		}
	}
	return figures
}
