package rank

import (
	"maps"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// DropContinued takes from each file the results at its start that are the whole of another, as
// where a session or an appended log was saved once before a change and once after it.
//
//	before.txt  8.046 ms
//	after.txt   8.046 ms, 14.125 ms  only the second counts
func DropContinued(files []*block.File) []measure.Note {
	files = group.Filter(files, func(f *block.File) bool {
		return f.Kind() == block.Results && !f.Prose && len(f.Blocks) > 0 && f.Blocks[0].Samples.Len() > 0 && !f.Blocks[0].Compares
	})
	var notes []measure.Note
	for _, files := range group.By(files, func(f *block.File) float64 { return f.Blocks[0].Samples.ValueAt(0) }) {
		if len(files) < 2 {
			continue
		}
		alike := group.Map(files, resultsOf)
		slices.SortStableFunc(alike, func(x, y results) int { return y.Samples.Len() - x.Samples.Len() })
		for _, later := range alike {
			at := slices.IndexFunc(alike, func(earlier results) bool { return continues(later.Block, earlier.Block) })
			if at < 0 {
				continue
			}
			file, count := later.file, alike[at].Samples.Len()
			notes = append(notes, note.SetAside.Say("The file begins with all the results of %s, so only those after line %d count.",
				alike[at].file.Source, later.Samples.At(count-1).Line).Advise("").At(later.Samples.At(0).Origin))
			for ; count >= file.Blocks[0].Samples.Len(); file.Blocks = file.Blocks[1:] {
				count -= file.Blocks[0].Samples.Len()
			}
			first := &file.Blocks[0].Samples
			*first = first.Slice(count, first.Len())
		}
	}
	return notes
}

// results has all the samples that a file began with, as one block.
type results struct {
	file *block.File
	*block.Block
}

func resultsOf(file *block.File) results {
	if first := file.Blocks[0]; first.Samples.Len() == file.Len() {
		return results{file, &block.Block{Samples: first.Samples, Along: first.Along}}
	}
	all := &block.Block{}
	for _, b := range file.Blocks {
		for s := range b.Samples.All {
			all.Samples.Add(b.Unfolded(s))
		}
	}
	return results{file, all}
}

// continues asks for more digits that agree than chance gives, and for a new line where the earlier file ends.
func continues(later, earlier *block.Block) bool {
	count := earlier.Samples.Len()
	if count >= later.Samples.Len() {
		return false
	}
	if next := later.Samples.At(count); next.Metric != later.Samples.At(0).Metric || next.Line <= later.Samples.At(count-1).Line {
		return false
	}
	digits := 0.0
	for i := range count {
		s, again := earlier.Unfolded(earlier.Samples.At(i)), later.Unfolded(later.Samples.At(i))
		if s.Value != again.Value || s.Metric != again.Metric || !maps.Equal(s.Labels, again.Labels) {
			return false
		}
		digits += max(0, math.Log10(math.Abs(s.Value)/stepOf(&s)))
	}
	return digits >= -math.Log10(byChance)
}
