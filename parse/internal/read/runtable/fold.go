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
	return clock
}

// addSamples folds the rows of a long table that has several for each case, or dates to keep with them.
func (s *sheet) addSamples(b *block.Block, values []*valueColumn) error {
	clock, along := s.foldableClock(), ""
	if clock != nil {
		s.labelValues(clock) // for its notes
		along = clock.name
	}
	labels, kinds := s.labelRows(slices.DeleteFunc(s.withRole(factorRole), func(c *column) bool { return c == clock }))
	b.IsTable = true
	if clock == nil && (len(s.rows) <= block.MostPastedRows || len(s.rows) < 2*len(labels)) {
		b.Samples = make([]block.Sample, 0, len(s.rows)*len(values))
		return s.eachSample(values, func(row, _ int, sample *block.Sample) {
			sample.Labels = labels[kinds[row]]
			b.Samples = append(b.Samples, *sample)
		})
	}
	b.Samples, b.Fold = make([]block.Sample, 0, len(labels)*len(values)), block.NewFold(along, len(s.rows)*len(values))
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
