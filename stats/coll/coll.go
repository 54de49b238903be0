// Package coll holds the helpers for maps and slices that the standard library lacks.
package coll

import (
	"maps"
	"slices"
)

// Entry returns the value under key, making the map and the value on first use.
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

// CloneEach copies a map and what its values point to.
func CloneEach[K comparable, V any](m map[K]*V, clone func(V) V) map[K]*V {
	out := maps.Clone(m)
	for key, v := range m {
		out[key] = new(clone(*v))
	}
	return out
}

// Without leaves its argument as it is, and keeps a nil.
func Without[T any](list []T, drop func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), drop)
}

// Map applies f to each item.
func Map[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}
