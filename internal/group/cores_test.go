package group_test

import (
	"runtime"
	"slices"
	"strconv"
	"testing"

	"github.com/pgverdict/pgverdict/internal/group"
)

func TestAllCoresGiveEachResultOnceAndInOrder(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	for _, count := range []int{0, 1, 2, 79, 80, 81, 1003} {
		items, calls := make([]int, count), make([]int, count)
		for i := range items {
			items[i] = i
		}
		got := group.MapOnAllCores(items, func(i int) int { calls[i]++; return i })
		if !slices.Equal(got, items) || slices.ContainsFunc(calls, func(n int) bool { return n != 1 }) {
			t.Errorf("%d items: %v", count, calls)
		}
	}
}

func TestWorkIsRememberedForAMapAndNotForItsEqual(t *testing.T) {
	calls := 0
	size := group.Remember(func(m map[string]int) int { calls++; return len(m) })
	one := map[string]int{"a": 1}
	if size(one)+size(one) != 2 || size(map[string]int{"a": 1}) != 1 || size(nil) != 0 || calls != 3 {
		t.Errorf("%d calls", calls)
	}
}

func TestAMemoGivesEachTextItsOwnResult(t *testing.T) {
	calls := 0
	double := group.Memo(func(text string) string { calls++; return text + text })
	if double("a")+double("a") != "aaaa" || calls != 1 {
		t.Errorf("%d calls", calls)
	}
	for i := range 10_000 {
		if text := strconv.Itoa(i % 3000); double(text) != text+text {
			t.Fatalf("%s became %s", text, double(text))
		}
	}
}
