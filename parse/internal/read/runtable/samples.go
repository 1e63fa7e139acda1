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

// addSamples makes one of each value in each row.
func (s *sheet) addSamples(b *block.Block, values []*valueColumn) error {
	clock := s.foldableClock()
	if clock != nil {
		s.labelValues(clock) // for its notes
		b.Along = clock.name
	}
	labels, kinds := s.labelRows(slices.DeleteFunc(s.withRole(factorRole), func(c *column) bool { return c == clock }))
	b.Samples.Grow(len(s.rows) * len(values))
	return s.eachSample(values, func(row int, sample *block.Sample) {
		if sample.Labels = labels[kinds[row]]; !b.MayBePasted() && b.Samples.Len() >= block.MostPastedRows {
			sample.Text = "" // the ledger reads no further
		}
		b.Samples.Add(*sample)
	})
}
