package txnlog

import (
	"encoding/binary"
	"iter"
	"math/bits"
)

// A value below exactBelow is its own key. Above, each doubling has 2^fineBits
// keys, so that a key's values lie within 0.0062% of each other.
const (
	exactBits  = 20
	exactBelow = 1 << exactBits
	fineBits   = 14
	pageSize   = 1024
)

func keyOf(value int64) int64 {
	if value < exactBelow {
		return value
	}
	doublings := bits.Len64(uint64(value)) - exactBits - 1
	return exactBelow + int64(doublings-1)<<fineBits + value>>(doublings+exactBits-fineBits)
}

// valuesOf returns the least and the greatest value that have a key.
func valuesOf(key int64) (low, high int64) {
	if key < exactBelow {
		return key, key
	}
	shift := (key-exactBelow)>>fineBits + exactBits - fineBits
	low = (1<<fineBits + key&(1<<fineBits-1)) << shift
	return low, low + 1<<shift - 1
}

// counter counts values while a file is read. Small counts on pages made as
// needed keep it within the processor's cache.
type counter struct {
	pages []*[pageSize]uint16
	// carried holds what did not fit on a page.
	carried map[int64]int64
	// large has the moments of the values that their keys only approximate.
	large tally
}

func (c *counter) addRare(value int64) {
	if value >= exactBelow {
		c.large.addMoments(tally{count: 1, sum: float64(value), max: value})
	}
	key := keyOf(value)
	for int64(len(c.pages)) <= key/pageSize {
		c.pages = append(c.pages, nil)
	}
	if c.pages[key/pageSize] == nil {
		c.pages[key/pageSize] = new([pageSize]uint16)
	}
	count := &c.pages[key/pageSize][key%pageSize]
	if *count == 1<<16-1 {
		if c.carried == nil {
			c.carried = map[int64]int64{}
		}
		c.carried[key], *count = c.carried[key]+int64(*count), 0
	}
	*count++
}

// tally empties the counter, and packs in a scratch buffer that it may grow.
func (c *counter) tally(keys *packer) tally {
	var t tally
	*keys = packer{bytes: keys.bytes[:0]}
	for number, page := range c.pages {
		if page == nil {
			continue
		}
		for i, count := range page {
			if count == 0 {
				continue
			}
			key := int64(number*pageSize + i)
			total := int64(count) + c.carried[key]
			if keys.add(key, total); key < exactBelow {
				t.addMoments(tally{count: total, sum: float64(key * total), max: key})
			}
		}
	}
	t.addMoments(c.large)
	t.keys, *c = keys.done(), counter{}
	return t
}

// tally is a finished count of values. That of an aggregate log has no keys.
type tally struct {
	count, max int64
	// spread is the sum of the squared distances from the mean.
	sum, spread float64
	keys        packed
}

func tallyOfSums(count int64, sum, squares, largest float64) tally {
	if count <= 0 {
		return tally{}
	}
	return tally{count: count, max: int64(largest), sum: sum, spread: max(0, squares-sum*sum/float64(count))}
}

func (t tally) mean() float64 { return t.sum / float64(t.count) }

// addMoments follows Chan, Golub and LeVeque (1979), which loses no digits to cancellation.
func (t *tally) addMoments(u tally) {
	if t.count > 0 && u.count > 0 {
		apart := t.mean() - u.mean()
		t.spread += apart * apart * float64(t.count) * float64(u.count) / float64(t.count+u.count)
	}
	t.count, t.max, t.sum, t.spread = t.count+u.count, max(t.max, u.max), t.sum+u.sum, t.spread+u.spread
}

func (t tally) plus(u tally) tally {
	t.addMoments(u)
	t.keys = t.keys.plus(u.keys)
	return t
}

// packed holds ascending keys and their counts in about two bytes a pair, so
// that thousands of files fit in memory. It is never changed.
type packed []byte

type packer struct {
	bytes []byte
	last  int64
}

func (p *packer) add(key, count int64) {
	p.bytes = withRoom(p.bytes, 4)
	p.bytes = binary.AppendUvarint(binary.AppendUvarint(p.bytes, uint64(key-p.last)), uint64(count))
	p.last = key
}

// withRoom doubles a list that is nearly full. Append grows a long one by
// less, and so leaves four times its length in garbage.
func withRoom[T any](list []T, room int) []T {
	if cap(list)-len(list) >= room {
		return list
	}
	return append(make([]T, 0, 2*len(list)+room), list...)
}

// done gives back the room that append left.
func (p *packer) done() packed { return append(packed(nil), p.bytes...) }

type unpacker struct {
	rest       []byte
	key, count int64
}

func (u *unpacker) number() int64 {
	if first := u.rest[0]; first < 0x80 {
		u.rest = u.rest[1:]
		return int64(first)
	}
	value, length := binary.Uvarint(u.rest)
	u.rest = u.rest[length:]
	return int64(value)
}

func (u *unpacker) next() bool {
	if len(u.rest) == 0 {
		return false
	}
	u.key += u.number()
	u.count = u.number()
	return true
}

func (p packed) all() iter.Seq2[int64, int64] {
	return func(yield func(key, count int64) bool) {
		for u := (unpacker{rest: p}); u.next(); {
			if !yield(u.key, u.count) {
				return
			}
		}
	}
}

func (p packed) plus(q packed) packed {
	if len(p) == 0 {
		return q
	}
	if len(q) == 0 {
		return p
	}
	sum := packer{bytes: make([]byte, 0, min(len(p)+len(q), 3*max(len(p), len(q))/2))}
	other := unpacker{rest: q}
	more := other.next()
	for key, count := range p.all() {
		for ; more && other.key <= key; more = other.next() {
			if other.key == key {
				count += other.count
			} else {
				sum.add(other.key, other.count)
			}
		}
		sum.add(key, count)
	}
	for ; more; more = other.next() {
		sum.add(other.key, other.count)
	}
	return sum.bytes
}
