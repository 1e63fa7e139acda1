package runtable

import (
	"cmp"
	"hash/maphash"
	"math"
	"math/bits"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
)

// partition sorts the rows into classes by some of their cells. A row's key is the
// sum of the hashes of those, so that a column is added or taken out in one pass.
type partition struct {
	sheet *sheet
	seed  maphash.Seed
	keys  []uint64
}

// partition puts rows into one class if they agree in all of the columns.
func (s *sheet) partition(columns []*column) partition {
	return partition{sheet: s, seed: maphash.MakeSeed(), keys: make([]uint64, len(s.rows))}.with(columns...)
}

func (p partition) with(columns ...*column) partition { return p.add(1, columns) }

// without takes out columns that the partition has.
func (p partition) without(columns ...*column) partition { return p.add(math.MaxUint64, columns) } // which is -1

func (p partition) add(times uint64, columns []*column) partition {
	p.keys = slices.Clone(p.keys)
	for _, c := range columns {
		cells := p.sheet.encode(c)
		hashes := group.Map(group.Indexes(len(cells.cells)), func(cell int) uint64 {
			return times * maphash.Comparable(p.seed, struct {
				*column
				int
			}{c, cell})
		})
		for row, cell := range cells.ofRow {
			p.keys[row] += hashes[cell]
		}
	}
	return p
}

// firsts has for each row the first of its class.
func (p partition) firsts() []int32 {
	// The keys are hashes already, which a map would hash again. A slot has a row, from 1 on.
	slots, firsts := make([]int32, 1<<bits.Len(uint(len(p.keys)*3/2))), make([]int32, len(p.keys))
	mask := uint64(len(slots) - 1)
	for row, key := range p.keys {
		at := key & mask
		for slots[at] != 0 && p.keys[slots[at]-1] != key {
			at = (at + 1) & mask
		}
		slots[at] = cmp.Or(slots[at], int32(row+1))
		firsts[row] = slots[at] - 1
	}
	return firsts
}

// count is the number of classes.
func (p partition) count() (count int) {
	for row, first := range p.firsts() {
		if int(first) == row {
			count++
		}
	}
	return count
}

// classes lists the rows of each class, in the order of their first rows.
func (p partition) classes() [][]int {
	numbers, count := p.firsts(), int32(0)
	for row, first := range numbers {
		if numbers[row] = numbers[first]; int(first) == row {
			numbers[row] = count
			count++
		}
	}
	return group.ByNumbers(group.Indexes(len(numbers)), numbers, int(count))
}

// countValues tells how often each value of a column occurs in some rows.
func (s *sheet) countValues(c *column, rows []int) map[string]int {
	counts := map[string]int{}
	for _, row := range rows {
		counts[s.cell(row, c)]++
	}
	return counts
}
