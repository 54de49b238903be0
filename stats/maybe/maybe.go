// Package maybe handles values that may be absent. One that was not measured is nil, which JSON writes as null.
package maybe

// Of turns a zero value into nil.
func Of[T comparable](v T) *T {
	var zero T
	if v == zero {
		return nil
	}
	return &v
}

// Value undoes Of.
func Value[T any](p *T) (v T) {
	if p != nil {
		v = *p
	}
	return v
}
