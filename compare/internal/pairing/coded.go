package pairing

import (
	"encoding/binary"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
)

// coded has the labels of two sides' series as numbers, since they are grouped once for each label that may be incidental.
type coded struct {
	sides [2][]int
	names []string
	// rows has, for each series by its index, a number for its value of each name. It is 0 for a label that is absent.
	rows map[int][]uint32
}

func (s Sides) code(sides [2][]int, names []string) coded {
	all := slices.Concat(sides[0], sides[1])
	c, room, numbers := coded{sides, names, make(map[int][]uint32, len(all))}, make([]uint32, len(all)*len(names)), map[string]uint32{}
	for _, i := range all {
		c.rows[i], room = room[:len(names)], room[len(names):]
		for at, name := range names {
			if value, present := s.series[i].Labels[name]; present {
				if numbers[value] == 0 {
					numbers[value] = uint32(len(numbers) + 1)
				}
				c.rows[i][at] = numbers[value]
			}
		}
	}
	return c
}

// alike returns the groups of the series that agree in all but some labels, as far as they have series of both sides.
func (c coded) alike(but []string) [][2][]int {
	agreeing := group.Filter(group.Indexes(len(c.names)), func(at int) bool { return !slices.Contains(but, c.names[at]) })
	var groups [][2][]int
	var key []byte
	places := make(map[string]int, len(c.sides[1]))
	for _, side := range []int{1, 0} {
		for _, i := range c.sides[side] {
			row := c.rows[i]
			key = key[:0]
			for _, at := range agreeing {
				key = binary.AppendUvarint(key, uint64(row[at]))
			}
			place, known := places[string(key)]
			if !known && side == 1 {
				place, known, groups = len(groups), true, append(groups, [2][]int{})
				places[string(key)] = place
			}
			if known {
				groups[place][side] = append(groups[place][side], i)
			}
		}
	}
	return slices.DeleteFunc(groups, func(g [2][]int) bool { return len(g[0]) == 0 })
}
