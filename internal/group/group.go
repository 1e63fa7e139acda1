// Package group splits lists by a key without losing their order, which maps would.
package group

import (
	"iter"
	"slices"
)

// By returns the items of each key, the keys in the order of their first appearance.
func By[T any, K comparable](items []T, key func(T) K) [][]T {
	index, places := map[K]int32{}, make([]int32, len(items))
	var latest K
	var at, count int32
	for i := range items {
		if k := key(items[i]); i == 0 || k != latest {
			var seen bool
			if at, seen = index[k]; !seen {
				at, index[k] = count, count
				count++
			}
			latest = k
		}
		places[i] = at
	}
	return ByNumbers(items, places, int(count))
}

// ByNumbers is By where each item has the number of its group, which is below count.
func ByNumbers[T any](items []T, numbers []int32, count int) [][]T {
	if len(items) == 0 {
		return nil
	}
	sizes := make([]int32, count)
	for _, at := range numbers {
		sizes[at]++
	}
	groups, room := make([][]T, count), make([]T, len(items))
	for at, size := range sizes {
		groups[at], room = room[:0:size], room[size:]
	}
	for i, at := range numbers {
		groups[at] = append(groups[at], items[i])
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

// Filter returns a new list of the items that pass, which is nil if none does.
func Filter[T any](items []T, pass func(T) bool) []T {
	// Marking them first lets a long list be allocated once.
	marks, count := make([]bool, len(items)), 0
	for i := range items {
		if marks[i] = pass(items[i]); marks[i] {
			count++
		}
	}
	kept := slices.Grow([]T(nil), count)
	for i := 0; len(kept) < count; i++ {
		if marks[i] {
			kept = append(kept, items[i])
		}
	}
	return kept
}

// Unique returns each item once, in the order of their first appearance.
func Unique[T comparable](items []T) []T {
	seen, kept := map[T]bool{}, []T{}
	for i, item := range items {
		if (i == 0 || item != items[i-1]) && !seen[item] {
			seen[item], kept = true, append(kept, item)
		}
	}
	return kept
}

// Append is append for a list that may grow very long. It doubles the room, where append adds a quarter and so copies five times as much.
func Append[T any](list []T, items ...T) []T {
	if len(list)+len(items) > cap(list) {
		list = slices.Grow(list, max(len(list), len(items)))
	}
	return append(list, items...)
}

// Pointers lets large items be sorted and grouped without being copied.
func Pointers[T any](items []T) []*T {
	pointers := make([]*T, len(items))
	for i := range items {
		pointers[i] = &items[i]
	}
	return pointers
}

// InTurns takes the first item of each key, then the second of each, and so on.
func InTurns[T any, K comparable](items []T, key func(T) K) (turns []T) {
	for groups := By(items, key); len(groups) > 0; groups = Filter(groups, func(rest []T) bool { return len(rest) > 0 }) {
		for i, rest := range groups {
			turns, groups[i] = append(turns, rest[0]), rest[1:]
		}
	}
	return turns
}

// Count tells how many of the items pass.
func Count[T any](items []T, pass func(T) bool) (count int) {
	for i := range items {
		if pass(items[i]) {
			count++
		}
	}
	return count
}

// ByKeys is By for keys that are known, one for each item.
func ByKeys[T any, K comparable](items []T, keys []K) [][]T {
	next := 0
	return By(items, func(T) K {
		next++
		return keys[next-1]
	})
}

// Batches yields so many items at a time, and the rest. A batch is valid until the next.
func Batches[T any](items iter.Seq[T], size int) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		var batch []T
		for item := range items {
			if batch = append(batch, item); len(batch) == size {
				if !yield(batch) {
					return
				}
				batch = batch[:0]
			}
		}
		if len(batch) > 0 {
			yield(batch)
		}
	}
}

// Chain yields the items of one sequence after another.
func Chain[T any](all ...iter.Seq[T]) iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, items := range all {
			for item := range items {
				if !yield(item) {
					return
				}
			}
		}
	}
}

// Indexes lists the numbers from 0 up to count.
func Indexes(count int) []int {
	all := make([]int, count)
	for i := range all {
		all[i] = i
	}
	return all
}
