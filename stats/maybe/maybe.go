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

// If is v, or the zero value unless the condition holds.
func If[T any](holds bool, v T) (zero T) { return Either(holds, v, zero) }

// Either picks one of two values. Both are worked out in any case.
func Either[T any](holds bool, then, otherwise T) T {
	if holds {
		return then
	}
	return otherwise
}

// Value undoes Of.
func Value[T any](p *T) (v T) {
	if p != nil {
		v = *p
	}
	return v
}
