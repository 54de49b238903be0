package figure

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"frametop/stats/frames"
	"frametop/stats/summary"
)

// A figure is read by its JSON name, through reflection. So a check always reads the number that the JSON summary shows.
var (
	summaryFields = numericFields(reflect.TypeFor[summary.Summary](), field{})
	metricsFields = numericFields(reflect.TypeFor[frames.Metrics](), field{})
)

// field locates a value inside nested structs.
type field struct {
	path   string // the JSON names that lead to it, as in "causes.dropped_frames"
	index  []int  // for reflect.Value.FieldByIndex
	inList bool   // the path leads through a slice, so index cannot reach it
}

// numericFields lists the numbers that JSON writes for a value of type t, which itself lies at parent.
func numericFields(t reflect.Type, parent field) []field {
	switch t.Kind() {
	case reflect.Int, reflect.Float64:
		return []field{parent}
	case reflect.Pointer:
		return numericFields(t.Elem(), parent)
	case reflect.Slice:
		parent.inList = true
		return numericFields(t.Elem(), parent)
	case reflect.Struct:
		var found []field
		for member := range t.Fields() {
			if child, inJSON := parent.child(member); inJSON {
				found = append(found, numericFields(member.Type, child)...)
			}
		}
		return found
	default:
		return nil
	}
}

// child locates a member of the struct at f. An embedded struct adds nothing to the path, as in JSON.
func (f field) child(member reflect.StructField) (child field, inJSON bool) {
	name, _, _ := strings.Cut(member.Tag.Get("json"), ",")
	hasName := name != "" && name != "-"
	if !hasName && !member.Anonymous {
		return field{}, false
	}
	return field{
		path:   strings.Trim(f.path+"."+name, "."),
		index:  slices.Concat(f.index, member.Index),
		inList: f.inList,
	}, true
}

// isUnder reports whether the field has the given path, or lies inside the object that has it.
func (f field) isUnder(path string) bool {
	return f.path == path || strings.HasPrefix(f.path, path+".")
}

// valueIn reads the field from a pointer to the outermost struct. It returns nil if any pointer on the way is nil.
func (f field) valueIn(pointer reflect.Value) *float64 {
	if pointer.IsNil() {
		return nil
	}
	value, err := pointer.Elem().FieldByIndexErr(f.index)
	if err != nil {
		return nil
	}
	value = reflect.Indirect(value)
	switch {
	case !value.IsValid():
		return nil
	case value.CanInt():
		return new(float64(value.Int()))
	default:
		return new(value.Float())
	}
}

// mustFind panics for a row of the table that names no field. Any test of this package then fails.
func mustFind(fields []field, path string) field {
	for _, f := range fields {
		if f.path == path {
			return f
		}
	}
	panic(fmt.Sprintf("figure: no numeric field has the JSON path %q", path))
}

// summaryReader reads the number at a JSON path of summary.Summary.
func summaryReader(path string) reader {
	f := mustFind(summaryFields, path)
	return func(s Subject) *float64 { return f.valueIn(reflect.ValueOf(s.Summary)) }
}

// metricsReader reads the field of frames.Metrics that has a JSON name.
func metricsReader(name string) reader {
	f := mustFind(metricsFields, name)
	return func(s Subject) *float64 { return f.valueIn(reflect.ValueOf(s.Metrics)) }
}
