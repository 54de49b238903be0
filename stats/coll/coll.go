// Package coll holds the helpers for maps and slices that the standard library lacks.
package coll

import (
	"maps"
	"slices"
)

// Entry returns the value under key. If there is none, it adds a zero value, and it makes the map if that is nil.
func Entry[K comparable, V any](m *map[K]*V, key K) *V {
	v := (*m)[key]
	if v == nil {
		if *m == nil {
			*m = map[K]*V{}
		}
		v = new(V)
		(*m)[key] = v
	}
	return v
}

// CloneEach returns a deep copy of a map of pointers, using clone to copy each value.
func CloneEach[K comparable, V any](m map[K]*V, clone func(V) V) map[K]*V {
	out := maps.Clone(m)
	for key, v := range m {
		out[key] = new(clone(*v))
	}
	return out
}

// Without returns a copy of list without the items for which drop is true. A nil list stays nil.
func Without[T any](list []T, drop func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), drop)
}

// Map returns the results of calling f on each item. The result is never nil.
func Map[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}
