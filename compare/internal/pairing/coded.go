package pairing

import (
	"encoding/binary"
	"slices"
	"sync"

	"github.com/pgverdict/pgverdict/internal/group"
)

// coded has the labels of two sides' series as numbers, since they are grouped once for each label that may be incidental.
type coded struct {
	sides [2][]int
	names []string
	// columns give, for each name, a number for the value of each series of each side. It is 0 for a label that is absent.
	columns []func() [2][]uint32
}

func (s Sides) code(sides [2][]int, names []string) coded {
	return coded{sides, names, group.Map(names, func(name string) func() [2][]uint32 {
		return sync.OnceValue(func() [2][]uint32 { return s.column(sides, name) })
	})}
}

// column is empty for a label that no series has.
func (s Sides) column(sides [2][]int, name string) (column [2][]uint32) {
	numbers := map[string]uint32{}
	for side, indexes := range sides {
		for at, i := range indexes {
			value, present := s.series[i].Labels[name]
			if !present {
				continue
			}
			if len(numbers) == 0 {
				column = [2][]uint32{make([]uint32, len(sides[0])), make([]uint32, len(sides[1]))}
			}
			if numbers[value] == 0 {
				numbers[value] = uint32(len(numbers) + 1)
			}
			column[side][at] = numbers[value]
		}
	}
	return column
}

// alike returns the groups of the series that agree in all but some labels, as far as they have series of both
// sides. It returns none if no label is left out, since those that agree in all are paired already.
func (c coded) alike(but []string) [][2][]int {
	agreeing := group.Filter(group.Indexes(len(c.names)), func(at int) bool { return !slices.Contains(but, c.names[at]) })
	if len(agreeing) == len(c.names) {
		return nil
	}
	columns := group.MapOnAllCores(agreeing, func(at int) [2][]uint32 { return c.columns[at]() })
	columns = group.Filter(columns, func(column [2][]uint32) bool { return column[0] != nil })
	var groups [][2][]int
	var key []byte
	places := make(map[string]int, len(c.sides[1]))
	for _, side := range []int{1, 0} {
		for at, i := range c.sides[side] {
			key = key[:0]
			for _, column := range columns {
				key = binary.AppendUvarint(key, uint64(column[side][at]))
			}
			place, known := places[string(key)]
			if !known && side == 1 {
				place, known, groups = len(groups), true, group.Append(groups, [2][]int{})
				places[string(key)] = place
			}
			if known {
				groups[place][side] = append(groups[place][side], i)
			}
		}
	}
	return slices.DeleteFunc(groups, func(g [2][]int) bool { return len(g[0]) == 0 })
}
