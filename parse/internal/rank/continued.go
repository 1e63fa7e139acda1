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
	samples := map[*block.File][]block.Sample{}
	files = group.Filter(files, func(f *block.File) bool {
		return f.Kind() == block.Results && !f.Prose && len(f.Blocks) > 0 && len(f.Blocks[0].Samples) > 0 && !f.Blocks[0].Compares
	})
	var notes []measure.Note
	for _, alike := range group.By(files, func(f *block.File) float64 { return f.Blocks[0].Samples[0].Value }) {
		if alike = group.Filter(alike, func(f *block.File) bool { return len(alike) > 1 && mayBeContinuation(f, alike) }); len(alike) < 2 {
			continue
		}
		for _, file := range alike {
			file.Unfold()
			samples[file] = slices.Concat(group.Map(file.Blocks, func(b *block.Block) []block.Sample { return b.Samples })...)
		}
		slices.SortStableFunc(alike, func(x, y *block.File) int { return len(samples[y]) - len(samples[x]) })
		for _, file := range alike {
			at := slices.IndexFunc(alike, func(earlier *block.File) bool { return continues(samples[file], samples[earlier]) })
			if at < 0 {
				continue
			}
			count := len(samples[alike[at]])
			notes = append(notes, note.SetAside.Say("The file begins with all the results of %s, so only those after line %d count.",
				alike[at].Source, samples[file][count-1].Line).Advise("").At(samples[file][0].Origin))
			for ; count >= len(file.Blocks[0].Samples); file.Blocks = file.Blocks[1:] {
				count -= len(file.Blocks[0].Samples)
			}
			file.Blocks[0].Samples = file.Blocks[0].Samples[count:]
		}
	}
	return notes
}

// mayBeContinuation spares folded tables that begin with the same figure by chance the copying of their runs.
func mayBeContinuation(file *block.File, alike []*block.File) bool {
	const enough = 20
	return !file.Blocks[0].IsFolded() || slices.ContainsFunc(alike, func(other *block.File) bool {
		same := other != file && other.Len() != file.Len()
		for i := 0; same && i < min(enough, file.Blocks[0].Len(), other.Blocks[0].Len()); i++ {
			same = file.Blocks[0].ValueAt(i) == other.Blocks[0].ValueAt(i)
		}
		return same
	})
}

// continues asks for more digits that agree than chance gives, and for a new line where the earlier file ends.
func continues(later, earlier []block.Sample) bool {
	if len(earlier) >= len(later) || later[len(earlier)].Metric != later[0].Metric || later[len(earlier)].Line <= later[len(earlier)-1].Line {
		return false
	}
	digits := 0.0
	for i, s := range earlier {
		if s.Value != later[i].Value || s.Metric != later[i].Metric || !maps.Equal(s.Labels, later[i].Labels) {
			return false
		}
		digits += max(0, math.Log10(math.Abs(s.Value)/stepOf(&s)))
	}
	return digits >= -math.Log10(byChance)
}
