package stack

import (
	"cmp"
	"slices"
	"strings"
	"unique"
)

// Lighten returns clusters that are cheap to keep for hours: they share the names of their calls, and have only what a file would.
func Lighten(clusters []Cluster) (light []Cluster) {
	shared := func(name string) string { return unique.Make(name).Value() }
	for _, c := range clusters {
		own := Cluster{Thread: shared(c.Thread), Lead: shared(c.Lead), Samples: c.Samples, TotalMs: c.TotalMs}
		for _, name := range c.Stack {
			own.Stack = append(own.Stack, shared(name))
		}
		light = append(light, own)
	}
	return light
}

// Merge joins the clusters of several traces that have one thread and one stack. Those with most samples come first.
func Merge(clusters []Cluster) (merged []Cluster) {
	indexOf := map[string]int{}
	for _, c := range clusters {
		key := c.Thread + keySeparator + strings.Join(c.Stack, keySeparator)
		i, known := indexOf[key]
		if !known {
			indexOf[key] = len(merged)
			merged = append(merged, c)
			continue
		}
		merged[i].Samples += c.Samples
		merged[i].TotalMs += c.TotalMs
	}
	slices.SortStableFunc(merged, func(a, b Cluster) int { return cmp.Compare(b.Samples, a.Samples) })
	return merged
}
