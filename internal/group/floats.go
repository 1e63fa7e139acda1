package group

import (
	"cmp"
	"math"
	"slices"
)

// longList is the length from which a sort by digits is quicker than one by comparing.
const longList = 1024

// SortFloats is slices.Sort, and quicker for the runs of a long series.
func SortFloats(values []float64) {
	if len(values) < longList || slices.IsSorted(values) {
		slices.Sort(values)
		return
	}
	unsorted := slices.Clone(values)
	for i, from := range Ascending(unsorted) {
		values[i] = unsorted[from]
	}
}

// Ascending has the indexes of the values from the lowest to the highest. Equal ones keep their order, and NaN is the lowest.
func Ascending(values []float64) []int {
	order := Indexes(len(values))
	if len(values) >= longList {
		return byDigits(order, values)
	}
	slices.SortFunc(order, func(a, b int) int {
		if order := cmp.Compare(values[a], values[b]); order != 0 {
			return order
		}
		return a - b
	})
	return order
}

// byDigits is a radix sort, from the last digit to the first.
func byDigits(order []int, values []float64) []int {
	const bits, digits = 11, 1 << 11
	keys, spare := make([]uint64, len(values)), make([]int, len(values))
	for i, value := range values {
		keys[i] = sortKey(value)
	}
	for shift := 0; shift < 64; shift += bits {
		var starts [digits + 1]int32
		for _, key := range keys {
			starts[key>>shift%digits+1]++
		}
		for digit := range digits {
			starts[digit+1] += starts[digit]
		}
		for _, i := range order {
			next := &starts[keys[i]>>shift%digits]
			spare[*next] = i
			*next++
		}
		order, spare = spare, order
	}
	return order
}

// sortKey orders as cmp.Compare does.
func sortKey(value float64) uint64 {
	const sign = 1 << 63
	switch {
	case math.IsNaN(value):
		return 0
	case value < 0:
		return ^math.Float64bits(value)
	}
	return math.Float64bits(value) | sign // and so -0 is 0
}
