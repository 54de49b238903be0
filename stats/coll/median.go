package coll

import "slices"

// MedianInPlace returns the middle value, or the mean of the two in the middle. It sorts values, which must not be empty.
func MedianInPlace[T ~float64 | ~int64](values []T) T {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
