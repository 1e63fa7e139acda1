package group

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// MapOnAllCores is Map for a function that several goroutines may call at once. The results keep the order of the items.
func MapOnAllCores[T, U any](items []T, convert func(T) U) []U {
	results := make([]U, len(items))
	InParts(len(items), func(from, to int) {
		for i := from; i < to; i++ {
			results[i] = convert(items[i])
		}
	})
	return results
}

// EachOnAllCores does some work on every item.
func EachOnAllCores[T any](items []T, work func(T)) {
	InParts(len(items), func(from, to int) {
		for _, item := range items[from:to] {
			work(item)
		}
	})
}

// InParts calls work on all cores, for ranges that together cover the indexes below count.
func InParts(count int, work func(from, to int)) {
	const partsEach = 16 // so that a core with slow ones does not keep the others waiting
	cores := min(count, runtime.GOMAXPROCS(0))
	if cores < 2 {
		work(0, count)
		return
	}
	size := max(1, count/(cores*partsEach))
	var taken atomic.Int64
	var unfinished sync.WaitGroup // of parts, so that nobody waits for a core that wakes too late to take any
	unfinished.Add((count + size - 1) / size)
	takeParts := func() {
		for from := int(taken.Add(1)-1) * size; from < count; from = int(taken.Add(1)-1) * size {
			work(from, min(count, from+size))
			unfinished.Done()
		}
	}
	for range cores - 1 {
		go takeParts()
	}
	takeParts()
	unfinished.Wait()
}

// ByOnAllCores is By for a costly key that several goroutines may work out at once.
func ByOnAllCores[T any, K comparable](items []T, key func(T) K) [][]T {
	return ByKeys(items, MapOnAllCores(items, key))
}
