package figure

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"frametop/stats/series"
)

// table holds every figure, with the defaults of its row filled in.
type table struct {
	all    []*Figure
	byName map[string]*Figure
}

var theTable = sync.OnceValue(buildTable)

func buildTable() *table {
	t := &table{byName: map[string]*Figure{}}
	for _, row := range frameRows {
		row.FromFrameTimes = true
		row.read = metricsReader(row.Name)
		t.add(row)
	}
	for _, row := range slices.Concat(costRows(), seriesRows()) {
		t.add(row)
	}
	for _, row := range runRows {
		if row.read == nil {
			row.read = summaryReader(row.Name)
		}
		t.add(row)
	}
	for _, number := range summaryFields {
		if row, found := pathRowFor(number); found {
			t.add(row)
		}
	}
	return t
}

func (t *table) add(f Figure) {
	if f.Title == "" {
		f.Title = f.Name
	}
	if f.Range == (Range{}) {
		f.Range = defaultRange
		if f.Unit == Percent {
			f.Range = percentRange
		}
	}
	t.all = append(t.all, &f)
	t.byName[f.Name] = &f
}

// pathRowFor makes the figure for a number of the summary, from the last of the pathRows that covers it.
func pathRowFor(number field) (row Figure, found bool) {
	for _, row := range slices.Backward(pathRows) {
		if !number.isUnder(row.Name) {
			continue
		}
		row.Name = number.path
		if !number.inList {
			row.read = summaryReader(number.path)
		}
		return row, true
	}
	return Figure{}, false
}

// Lookup finds a figure by a name that the user gave. Its error suggests the nearest.
func Lookup(name string) (*Figure, error) {
	// battery_c.max and main_ms may also be named by their full paths in the JSON summary.
	byName := theTable().byName
	f := byName[strings.TrimPrefix(name, "series.")]
	if bare := byName[strings.TrimPrefix(name, "frame_cost.")]; bare != nil && bare.OfCost {
		f = bare
	}
	if f == nil {
		f = ofValue(strings.TrimPrefix(name, "series."))
	}
	if f == nil || f.read == nil {
		return nil, unknownFigure(name)
	}
	return f, nil
}

// MustLookup is Lookup for a name that the program itself gives. It panics if there is no such figure.
func MustLookup(name string) *Figure {
	f, err := Lookup(name)
	if err != nil {
		panic(err)
	}
	return f
}

// Listed returns the figures of a list, in order. The caller may change the slice.
func Listed(list List) []*Figure {
	var listed []*Figure
	for _, f := range theTable().all {
		if f.Places[list] > 0 {
			listed = append(listed, f)
		}
	}
	slices.SortStableFunc(listed, func(a, b *Figure) int { return cmp.Compare(a.Places[list], b.Places[list]) })
	return listed
}

// InRange reports whether a real run can give a value at a JSON path of its summary.
func InRange(path string, v float64) bool { return rangeAt(path).contains(v) }

// rangeAt drops names from the front of a path until it names a figure. So segments.exact.janky_percent has the range of janky_percent.
func rangeAt(path string) Range {
	byName := theTable().byName
	for {
		if f := byName[path]; f != nil {
			return f.Range
		}
		if strings.HasPrefix(path, series.GamePrefix) || strings.HasPrefix(path, "place.") {
			return Range{Min: -series.LargestValue, Max: series.LargestValue}
		}
		_, rest, found := strings.Cut(path, ".")
		if !found {
			return defaultRange
		}
		path = rest
	}
}
