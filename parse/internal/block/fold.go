package block

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
)

// Fold holds the runs of a long table in a tenth of the room. The block's Samples are then only the first
// of each series, which is enough for their names and labels. Len and At give every run.
type Fold struct {
	// Along is the name of a column of dates that the labels of the Samples lack, or empty.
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

// RunsOfSamples tells how many runs each of the Samples stands for.
func (b *Block) RunsOfSamples() []int {
	if !b.IsFolded() {
		return slices.Repeat([]int{1}, len(b.Samples))
	}
	counts := make([]int, len(b.Samples))
	for _, run := range b.Fold.runs {
		counts[run.sample]++
	}
	return counts
}

// RunAt is At without the labels. It also returns the index of the one among the Samples that stands for the run.
func (b *Block) RunAt(i int) (sample int, run measure.Sample) {
	if !b.IsFolded() {
		return i, b.Samples[i].Sample
	}
	return int(b.Fold.runs[i].sample), b.Fold.whole(b.Fold.runs[i])
}

// IsFolded is false of a block that was emptied.
func (b *Block) IsFolded() bool { return b.Fold != nil && len(b.Samples) > 0 }

// Len counts the samples of all runs.
func (b *Block) Len() int {
	if b.IsFolded() {
		return len(b.Fold.runs)
	}
	return len(b.Samples)
}

// At is one of those.
func (b *Block) At(i int) Sample {
	if !b.IsFolded() {
		return b.Samples[i]
	}
	sample := b.Samples[b.Fold.runs[i].sample]
	if sample.Sample = b.Fold.whole(b.Fold.runs[i]); b.Fold.Along != "" {
		sample.Labels = label.Merge(sample.Labels, measure.Labels{b.Fold.Along: sample.When})
	}
	return sample
}

// ValueAt is quicker than At.
func (b *Block) ValueAt(i int) float64 {
	if b.IsFolded() {
		return b.Fold.runs[i].value
	}
	return b.Samples[i].Value
}

// Unfold gives the block a sample for each run, for the steps that change or drop single ones.
func (b *Block) Unfold() {
	if b.IsFolded() {
		all := make([]Sample, b.Len())
		for i := range all {
			all[i] = b.At(i)
		}
		b.Samples = all
	}
	b.Fold = nil
}

// Len counts the samples of all its blocks.
func (f *File) Len() (count int) {
	for _, b := range f.Blocks {
		count += b.Len()
	}
	return count
}

// All yields them.
func (f *File) All(yield func(Sample) bool) {
	for _, b := range f.Blocks {
		for i := range b.Len() {
			if !yield(b.At(i)) {
				return
			}
		}
	}
}

// Unfold unfolds all its blocks.
func (f *File) Unfold() {
	for _, b := range f.Blocks {
		b.Unfold()
	}
}
