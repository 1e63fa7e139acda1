package runtable

import (
	"slices"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// foldableClock returns the column of dates of a long history, if they can be kept with the runs and not among their labels.
func (s *sheet) foldableClock() *column {
	clock := s.firstOfKind(moment)
	if !s.given.FoldDates || len(s.rows) <= block.MostPastedRows || clock == nil || clock.role != factorRole {
		return nil
	}
	dates := map[string]bool{}
	for row := range s.rows {
		if cell := s.cell(row, clock); !dates[cell] {
			if dates[cell] = true; !lex.LooksLikeDate(cell) || lex.IsNumber(cell) {
				return nil
			}
		}
	}
	if len(dates) == 1 {
		return nil
	}
	return clock
}

// fold gives the block one sample for each case and value, and all runs in its Fold.
func (s *sheet) fold(b *block.Block, values []*valueColumn, clock *column) error {
	s.labelValues(clock) // for its notes
	labels, kinds := s.labelRows(slices.DeleteFunc(s.withRole(factorRole), func(c *column) bool { return c == clock }))
	b.Fold = block.NewFold(clock.name, len(s.rows)*len(values))
	// series has the place among the samples of each case's values, counted from 1.
	series := make([]int32, len(labels)*len(values))
	return s.eachSample(values, func(row, value int, sample *block.Sample) {
		at := &series[int(kinds[row])*len(values)+value]
		if *at == 0 {
			sample.Labels = labels[kinds[row]]
			b.Samples = append(b.Samples, *sample)
			*at = int32(len(b.Samples))
		}
		b.Fold.Add(int(*at-1), sample.Sample)
	})
}
