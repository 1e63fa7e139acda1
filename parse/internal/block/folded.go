package block

import "github.com/pgverdict/pgverdict/internal/sets"

// Folded names the labels that the block's samples keep outside their Labels.
func (b *Block) Folded() []string {
	if b.Along == "" {
		return b.Builds
	}
	return append([]string{b.Along}, b.Builds...)
}

// Unfolded returns one of the block's samples with those among its labels.
func (b *Block) Unfolded(s Sample) Sample {
	if b.Along != "" || s.Build != nil {
		s.Labels, s.Build = sets.LabelsOfRun(s.Labels, b.Along, &s.Sample), nil
	}
	return s
}

// Unfold does so to all, which then take several times the room.
func (b *Block) Unfold() {
	if len(b.Folded()) > 0 {
		b.Samples.Update(func(s *Sample) { *s = b.Unfolded(*s) })
		b.Along, b.Builds = "", nil
	}
}
