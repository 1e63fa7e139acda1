package block

import (
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
)

// Fold holds the runs of a long table of dates in a tenth of the room. The block's Samples are
// then only the first of each case and value, without the date among their labels.
type Fold struct {
	// Along is the name of the column of dates.
	Along string
	runs  []foldedRun
	// rests has each different sample without its value and its line.
	rests  []measure.Sample
	places map[measure.Sample]int32
}

type foldedRun struct {
	value              float64
	line, sample, rest int32
}

// NewFold makes room for so many runs.
func NewFold(along string, runs int) *Fold {
	return &Fold{Along: along, runs: make([]foldedRun, 0, runs), places: map[measure.Sample]int32{}}
}

// Add keeps a run of the series that begins with the block's sample of that index.
func (f *Fold) Add(sample int, run measure.Sample) {
	folded := foldedRun{value: run.Value, line: int32(run.Line), sample: int32(sample)}
	run.Value, run.Line = 0, 0
	known := len(f.runs) > 0 && f.rests[f.runs[len(f.runs)-1].rest] == run
	if known {
		folded.rest = f.runs[len(f.runs)-1].rest
	} else if folded.rest, known = f.places[run]; !known {
		run.When, run.Commit = strings.Clone(run.When), strings.Clone(run.Commit) // copies let go of the file's text
		folded.rest, f.places[run] = int32(len(f.rests)), int32(len(f.rests))
		f.rests = append(f.rests, run)
	}
	f.runs = append(f.runs, folded)
}

func (f *Fold) whole(run foldedRun) measure.Sample {
	sample := f.rests[run.rest]
	sample.Value, sample.Line = run.value, int(run.line)
	return sample
}

// FoldedRuns has all the runs of each sample's series.
func (b *Block) FoldedRuns() [][]measure.Sample {
	counts := make([]int, len(b.Samples))
	for _, run := range b.Fold.runs {
		counts[run.sample]++
	}
	all := group.Map(counts, func(count int) []measure.Sample { return make([]measure.Sample, 0, count) })
	for _, run := range b.Fold.runs {
		all[run.sample] = append(all[run.sample], b.Fold.whole(run))
	}
	return all
}

// Unfold gives the block a sample for each run, as the steps need that hold one block against another.
func (b *Block) Unfold() {
	if b.Fold == nil {
		return
	}
	b.Samples = group.Map(b.Fold.runs, func(run foldedRun) Sample {
		sample := b.Samples[run.sample]
		sample.Sample = b.Fold.whole(run)
		sample.Labels = label.Merge(sample.Labels, measure.Labels{b.Fold.Along: sample.When})
		return sample
	})
	b.Fold = nil
}

// Unfold unfolds all its blocks.
func (f *File) Unfold() {
	for _, b := range f.Blocks {
		b.Unfold()
	}
}
