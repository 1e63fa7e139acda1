package txnlog

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

const (
	maxCells = 256
	// A cell has 2^coarseBits keys for each doubling of the latency.
	coarseBits = 4
	coarseKeys = (41 - coarseBits) << coarseBits
)

// coarseKey takes the exponent and the leading bits of the latency as a float.
func coarseKey(latency int64) int {
	if latency < 1<<coarseBits {
		return int(latency)
	}
	return int(math.Float64bits(float64(latency))>>(52-coarseBits)) - (1022+coarseBits)<<coarseBits
}

// coarseLow is the least latency that has a key.
func coarseLow(key int64) int64 {
	shift := max(0, key>>coarseBits-1)
	return (key - shift<<coarseBits) << shift
}

// openCell gathers the latencies of one slot.
type openCell struct {
	max int64
	// summed counts the transactions that are in sum, not in counts.
	summed int64
	sum    float64
	counts [coarseKeys]uint32
}

func (c *openCell) absorb(other *openCell) {
	c.max, c.summed, c.sum = max(c.max, other.max), c.summed+other.summed, c.sum+other.sum
	for key, count := range &other.counts {
		c.counts[key] += count
	}
}

// cell is a finished openCell. Its tally has coarse keys or a sum, and no spread.
type cell struct {
	slot int64
	tally
}

// cells ascend, and leave out the slots in which nothing succeeded.
type cells struct {
	grid
	list []cell
}

func packCells(open map[int64]*openCell, g grid) cells {
	result := cells{g, make([]cell, 0, len(open))}
	var keys packer
	for _, slot := range slices.Sorted(maps.Keys(open)) {
		o := open[slot]
		t := tally{count: o.summed, sum: o.sum, max: o.max}
		keys = packer{bytes: keys.bytes[:0]}
		for key, count := range &o.counts {
			if count > 0 {
				keys.add(int64(key), int64(count))
				t.count += int64(count)
			}
		}
		t.keys = keys.done()
		result.list = append(result.list, cell{slot, t})
	}
	return result
}

// on pools the cells of several lists in the slots of a grid that is no finer than theirs.
func (g grid) on(all ...cells) cells {
	var moved []cell
	for _, c := range all {
		for _, one := range c.list {
			moved = append(moved, cell{g.slot(c.start(one.slot) + c.width/2), one.tally})
		}
	}
	slices.SortStableFunc(moved, func(a, b cell) int { return cmp.Compare(a.slot, b.slot) })
	joined := moved[:0]
	for _, one := range moved {
		if n := len(joined) - 1; n >= 0 && joined[n].slot == one.slot {
			joined[n].tally = joined[n].plus(one.tally)
		} else {
			joined = append(joined, one)
		}
	}
	return cells{g, joined}
}

func (c cells) plus(other cells) cells { return coarser(c.grid, other.grid).on(c, other) }

// within coarsens until there are at most so many slots from the first cell to the last.
func (c cells) within(slots int64) cells {
	if len(c.list) == 0 {
		return c
	}
	g, first, last := c.grid, c.start(c.list[0].slot), c.start(c.list[len(c.list)-1].slot)
	for g.slot(last)-g.slot(first) >= slots {
		g.width *= 2
	}
	return g.on(c)
}
