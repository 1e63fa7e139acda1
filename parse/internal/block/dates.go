package block

import (
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
)

// Dated returns one of the block's samples with its date among its labels, if the block runs Along its dates.
func (b *Block) Dated(s Sample) Sample {
	if b.Along != "" {
		s.Labels = label.Merge(s.Labels, measure.Labels{b.Along: s.When})
	}
	return s
}

// LabelDates does so to all, which then take several times the room.
func (b *Block) LabelDates() {
	if b.Along != "" {
		b.Samples.Update(func(s *Sample) { *s = b.Dated(*s) })
		b.Along = ""
	}
}
