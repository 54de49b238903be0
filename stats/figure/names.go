package figure

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"frametop/stats/coll"
	"frametop/stats/series"
)

// Names lists the figures that have a name of their own, and the readings, whose figures are such as battery_c.max.
func Names() (figures, readings []string) {
	figures = coll.Map(slices.Concat(frameRows, costRows(), runRows), func(row Figure) string { return row.Name })
	readings = coll.Map(series.Builtin(), func(def series.Def) string { return string(def.Name) })
	return figures, readings
}

func unknownFigure(name string) error {
	const list = "frametop help figures lists them all"
	if near := nearest(name); len(near) > 0 {
		return fmt.Errorf("unknown figure %q; did you mean %s? %s", name, strings.Join(near, " or "), list)
	}
	return fmt.Errorf("unknown figure %q; %s", name, list)
}

// nearest returns the few names that a mistyped one may stand for: those that have it as a part, or else differ in a few letters.
func nearest(typed string) []string {
	const (
		mostSuggested = 3
		longestName   = 80
	)
	if len(typed) > longestName {
		return nil
	}
	if ofValue(typed+".max") != nil {
		return []string{typed + ".max"}
	}
	typed = strings.ToLower(typed)
	figures, _ := Names()
	var others []string
	for name, f := range theTable().byName {
		if f.read != nil && !slices.Contains(figures, name) {
			others = append(others, name)
		}
	}
	slices.Sort(others)
	all := slices.Concat(figures, others)

	if slices.Contains(all, typed) {
		return []string{typed}
	}
	near := coll.Without(all, func(name string) bool { return !strings.Contains(name, typed) })
	if len(near) == 0 {
		distance := func(name string) int { return levenshtein.ComputeDistance(typed, name) }
		least := distance(slices.MinFunc(all, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) }))
		isTypo := 3*least <= len(typed)
		near = coll.Without(all, func(name string) bool { return !isTypo || distance(name) > least })
	}
	return near[:min(len(near), mostSuggested)]
}
