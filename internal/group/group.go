// Package group splits lists by a key without losing their order, which maps would.
package group

// By returns the items of each key, the keys in the order of their first appearance.
func By[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		at, seen := index[k]
		if !seen {
			at = len(groups)
			index[k], groups = at, append(groups, nil)
		}
		groups[at] = append(groups[at], item)
	}
	return groups
}

// Map returns what convert makes of each item.
func Map[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// Filter returns a new list of the items that pass.
func Filter[T any](items []T, pass func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if pass(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Unique returns each item once, in the order of their first appearance.
func Unique[T comparable](items []T) []T {
	return Map(By(items, func(item T) T { return item }), func(same []T) T { return same[0] })
}
