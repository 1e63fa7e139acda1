package txnlog

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// maxBeats seconds are 36 hours. A longer run is counted in longer slots.
const maxBeats = 1 << 17

// grid divides time into slots. It does not depend on when a thread began,
// so that the slots of threads line up.
type grid struct{ width, phase int64 }

func (g grid) slot(time int64) int64 {
	if time < g.phase {
		return -1
	}
	return (time - g.phase) / g.width
}

func (g grid) start(slot int64) int64 { return slot*g.width + g.phase }

func coarser(g, h grid) grid {
	if h.width > g.width {
		return h
	}
	return g
}

// beat counts the successes in one slot, and knows when the first and the last ended.
type beat struct{ first, last, count int64 }

// tidyBeats sorts beats, and joins them until there is one a slot and at most maxBeats.
func tidyBeats(list []beat, g grid) ([]beat, grid) {
	slices.SortFunc(list, func(a, b beat) int { return cmp.Compare(a.first, b.first) })
	for ; ; g.width *= 2 {
		joined := list[:0]
		for _, b := range list {
			if n := len(joined) - 1; n >= 0 && g.slot(joined[n].first) == g.slot(b.first) {
				joined[n].last, joined[n].count = max(joined[n].last, b.last), joined[n].count+b.count
			} else {
				joined = append(joined, b)
			}
		}
		if list = joined; len(list) <= maxBeats {
			return list, g
		}
	}
}

// beats is a tidy list in a few bytes a beat, with times to the millisecond.
type beats struct {
	grid
	count int
	bytes []byte
}

func packBeats(list []beat, g grid) beats {
	var p packer
	for _, b := range list {
		p.add(b.first/millisecond, b.count)
		p.bytes = binary.AppendUvarint(p.bytes, uint64(b.last/millisecond-b.first/millisecond))
	}
	return beats{g, len(list), p.done()}
}

func (b beats) appendTo(list []beat) []beat {
	list = slices.Grow(list, b.count)
	for u := (unpacker{rest: b.bytes}); u.next(); {
		list = append(list, beat{first: u.key * millisecond, last: (u.key + u.number()) * millisecond, count: u.count})
	}
	return list
}

func (b beats) plus(other beats) beats {
	if b.width == 0 {
		return other
	}
	if other.width == 0 {
		return b
	}
	return packBeats(tidyBeats(other.appendTo(b.appendTo(make([]beat, 0, b.count+other.count))), coarser(b.grid, other.grid)))
}
