package figure

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"frametop/stats/coll"
	"frametop/stats/frames"
	"frametop/stats/series"
	"frametop/stats/summary"
)

// number is where a struct keeps one. Its index is nil if it lies in a list.
type number struct {
	path  string
	index []int
}

// numbersOf finds a struct's numbers by their JSON tags.
func numbersOf(t reflect.Type, at number, listed bool) (out []number) {
	switch t.Kind() {
	case reflect.Pointer:
		return numbersOf(t.Elem(), at, listed)
	case reflect.Slice:
		return numbersOf(t.Elem(), number{path: at.path}, true)
	case reflect.Int, reflect.Float64:
		return []number{at}
	case reflect.Struct:
		for f := range t.Fields() {
			name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
			inner := number{path: strings.Trim(at.path+"."+name, ".")}
			if !listed {
				inner.index = slices.Concat(at.index, f.Index)
			}
			if f.Anonymous || name != "" && name != "-" {
				out = append(out, numbersOf(f.Type, inner, listed)...)
			}
		}
	default:
	}
	return out
}

var inSummary, inMetrics = numbersOf(reflect.TypeFor[summary.Summary](), number{}, false), numbersOf(reflect.TypeFor[frames.Metrics](), number{}, false)

// find panics, at the start of any test, for a row that names no field.
func find(among []number, path string) number {
	return among[slices.IndexFunc(among, func(n number) bool { return n.path == path })]
}

func (n number) in(pointer reflect.Value) *float64 {
	if pointer.IsNil() {
		return nil
	}
	v, err := pointer.Elem().FieldByIndexErr(n.index)
	if v = reflect.Indirect(v); err != nil || !v.IsValid() {
		return nil
	}
	return new(v.Convert(reflect.TypeFor[float64]()).Float())
}

// at reads a summary's number by its path.
func at(path string) func(Subject) *float64 {
	n := find(inSummary, path)
	return func(s Subject) *float64 { return n.in(reflect.ValueOf(s.Summary)) }
}

// table fills in what the rows leave to be worked out.
var table = sync.OnceValues(func() (all []*Figure, byName map[string]*Figure) {
	byName = map[string]*Figure{}
	add := func(f Figure) {
		f.Title, f.Range = cmp.Or(f.Title, f.Name), cmp.Or(f.Range, map[Unit]Range{Percent: percent}[f.Unit], Range{0, huge})
		all, byName[f.Name] = append(all, &f), &f
	}
	for _, f := range ofFrames {
		n := find(inMetrics, f.Name)
		f.FromFrameTimes, f.read = true, func(s Subject) *float64 { return n.in(reflect.ValueOf(s.Metrics)) }
		add(f)
	}
	for _, f := range append(ofSeries(), ofRun...) {
		if f.read == nil {
			f.read = at(f.Name)
		}
		add(f)
	}
	for _, n := range inSummary {
		for _, f := range slices.Backward(byPath) {
			if strings.HasPrefix(n.path+".", f.Name+".") {
				if f.Name = n.path; n.index != nil {
					f.read = at(n.path)
				}
				add(f)
				break
			}
		}
	}
	return all, byName
})

// Lookup is the one lookup of a figure by name. Its error lists the names that exist.
func Lookup(name string) (*Figure, error) {
	_, byName := table()
	if f := byName[strings.TrimPrefix(name, "series.")]; f != nil && f.read != nil {
		return f, nil
	}
	var names, readings []string
	for def := range series.All() {
		readings = append(readings, string(def.Name))
	}
	for _, f := range slices.Concat(ofFrames, ofRun) {
		names = append(names, f.Name)
	}
	return nil, fmt.Errorf("unknown figure %q; the figures are %s; the mean, min, max, start or end of %s, as in battery_c.max; "+
		"and any other number of the JSON summary by its path, such as causes.dropped_frames", name, strings.Join(names, ", "), strings.Join(readings, ", "))
}

// MustLookup is Lookup for a name that the program itself gives.
func MustLookup(name string) *Figure {
	f, err := Lookup(name)
	if err != nil {
		panic(err)
	}
	return f
}

// Listed returns a list's figures, in order.
func Listed(in List) []*Figure {
	all, _ := table()
	out := coll.Without(all, func(f *Figure) bool { return f.In[in] == 0 })
	slices.SortStableFunc(out, func(a, b *Figure) int { return cmp.Compare(a.In[in], b.In[in]) })
	return out
}

// InRange reports whether a run can give that value at a path of its summary. A figure may lie in a segment, a basis or both.
func InRange(path string, v float64) bool {
	_, byName := table()
	r := Range{0, huge}
	for more := true; more; _, path, more = strings.Cut(path, ".") {
		if f := byName[path]; f != nil {
			r = f.Range
			break
		}
	}
	return v >= r.Least && v <= r.Most
}
