package group

import (
	"reflect"
	"slices"
	"strconv"
	"testing"
)

func TestByKeepsTheOrderOfFirstAppearance(t *testing.T) {
	got := By([]int{5, 3, 8, 4, 6, 2}, func(n int) int { return n % 3 })
	if want := [][]int{{5, 8, 2}, {3, 6}, {4}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSortingKeepsEqualItemsInTheirOrder(t *testing.T) {
	words := []string{"b", "dd", "a", "ccc", "aa"}
	if got := HeaviestFirst(words, func(w string) float64 { return float64(len(w)) }); !slices.Equal(got, []string{"ccc", "dd", "aa", "b", "a"}) || words[0] != "b" {
		t.Errorf("%v from %v", got, words)
	}
}

func TestFilterAndMapLeaveTheirInputAlone(t *testing.T) {
	items := []int{1, 2, 3, 4}
	got := Map(Filter(items, func(n int) bool { return n%2 == 0 }), strconv.Itoa)
	if !slices.Equal(got, []string{"2", "4"}) || !slices.Equal(items, []int{1, 2, 3, 4}) {
		t.Errorf("got %v from %v", got, items)
	}
}
