package group

import (
	"cmp"
	"slices"
)

// SortedBy returns the items in the order of their keys, and equal ones as they came. It works each key out once, and moves each item once.
func SortedBy[T, K any](items []T, key func(T) K, compare func(x, y K) int) []T {
	keys, order := Map(items, key), Indexes(len(items))
	slices.SortFunc(order, func(i, j int) int { return cmp.Or(compare(keys[i], keys[j]), i-j) })
	return Map(order, func(i int) T { return items[i] })
}

// HeaviestFirst is SortedBy for falling weights.
func HeaviestFirst[T any](items []T, weight func(T) float64) []T {
	return SortedBy(items, weight, func(x, y float64) int { return cmp.Compare(y, x) })
}
