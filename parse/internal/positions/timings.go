package positions

import (
	"iter"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// Timings are the unechoed runs, which join no series until they have names. The zero value is empty.
type Timings struct {
	runs block.Samples
	// after has, for each run, the number of the set's series that came before it. The stand-ins at the end have none, and join no series.
	after []int32
}

// Add takes a sample with all its labels, that came after so many series.
func (all *Timings) Add(s block.Sample, after int) {
	s.Traits = block.Traits{Metric: s.Metric, Unit: s.Unit, Better: s.Better, Role: s.Role, Unechoed: true}
	all.runs.Add(s)
	all.after = group.Append(all.after, int32(after))
}

// Grow makes room for so many more.
func (all *Timings) Grow(more int) {
	all.runs.Grow(more)
	all.after = slices.Grow(all.after, more)
}

// takeStored moves the unechoed runs of stored results out of a set.
func (all *Timings) takeStored(set *measure.Set) {
	echoed := set.Series[:0]
	for _, series := range set.Series {
		if !series.Unechoed {
			echoed = append(echoed, series)
			continue
		}
		traits := block.Traits{Metric: series.Metric, Unit: series.Unit, Better: series.Better, Role: series.Role}
		for _, run := range series.Runs {
			all.Add(block.Sample{Traits: traits, Labels: series.Labels, Sample: run}, len(echoed))
		}
	}
	set.Series = echoed
}

// Among yields the series, and in its place among them one for each timing, which is valid until the next.
func (all *Timings) Among(series []measure.Series) iter.Seq[*measure.Series] {
	return func(yield func(*measure.Series) bool) {
		var single measure.Series
		run, next := make([]measure.Sample, 1), 0
		for i := range len(series) + 1 {
			for ; next < len(all.after) && int(all.after[next]) == i; next++ {
				s := all.runs.At(next)
				single, run[0] = s.Series(), s.Sample
				if single.Runs = run; !yield(&single) {
					return
				}
			}
			if i < len(series) && !yield(&series[i]) {
				return
			}
		}
	}
}
