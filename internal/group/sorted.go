package group

import (
	"cmp"
	"slices"
)

// SortedBy returns the items in the order of their keys, and equal ones as they came. It works each key out once, and moves each item once.
func SortedBy[T, K any](items []T, key func(T) K, compare func(x, y K) int) []T {
	type keyed struct {
		key K
		at  int
	}
	order := make([]keyed, len(items))
	for i := range items {
		order[i] = keyed{key(items[i]), i}
	}
	slices.SortFunc(order, func(x, y keyed) int {
		if sign := compare(x.key, y.key); sign != 0 {
			return sign
		}
		return x.at - y.at
	})
	return Map(order, func(k keyed) T { return items[k.at] })
}

// HeaviestFirst is SortedBy for falling weights.
func HeaviestFirst[T any](items []T, weight func(T) float64) []T {
	return SortedBy(items, weight, func(x, y float64) int { return cmp.Compare(y, x) })
}
