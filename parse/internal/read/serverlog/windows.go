package serverlog

import (
	"cmp"
	"slices"
	"sort"

	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog/entry"
)

// spanIndex finds those among many spans that overlap another. They may overlap each other.
type spanIndex []indexedSpan

type indexedSpan struct {
	Span
	number int
	// reach is the latest end of this span and of all that start before it.
	reach measure.Instant
}

func indexOf(spans []Span) spanIndex {
	index := make(spanIndex, len(spans))
	for i, span := range spans {
		index[i] = indexedSpan{Span: span, number: i, reach: span.To}
	}
	slices.SortStableFunc(index, func(a, b indexedSpan) int { return cmp.Compare(a.From, b.From) })
	for i := 1; i < len(index); i++ {
		index[i].reach = max(index[i].reach, index[i-1].reach)
	}
	return index
}

// overlapping appends the numbers of the spans that overlap some microseconds from a start. A time with no known offset is in none.
func (x spanIndex) overlapping(numbers []int, start entry.Stamp, micros int64) []int {
	if start.Basis != entry.Absolute {
		return numbers
	}
	span := Span{measure.Instant(start.Micros), measure.Instant(start.Micros + micros)}
	for i := sort.Search(len(x), func(i int) bool { return x[i].reach >= span.From }); i < len(x) && x[i].From <= span.To; i++ {
		if x[i].overlaps(span) {
			numbers = append(numbers, x[i].number)
		}
	}
	return numbers
}
