package scope

import (
	"cmp"
	"errors"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/latency"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/hist"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
)

// Merge drops some labels. Series that differed only in them become repeats,
// and each run's histograms and counters are added up.
func Merge(set *measure.Set, over []string) ([]measure.Note, error) {
	if len(over) == 0 {
		return nil, nil
	}
	values := LabelsOf(set)
	var names []string
	for _, asked := range over {
		name, err := values.Find("--merge", asked)
		if err != nil {
			return nil, err
		}
		if name == label.Variant {
			return nil, errors.New("--merge variant: variants cannot be pooled; describe them together with pgverdict report")
		}
		names = append(names, name)
	}
	sets.UnfoldDates(set, names)
	sets.VisitMeasured(set, func(item sets.Item) { *item.Labels = label.Without(*item.Labels, names...) })
	set.Series = sets.Pooled(set.Series) // which copies the runs
	sets.DropFromBuilds(set.Series, names)
	for _, series := range set.Series {
		slices.SortStableFunc(series.Runs, func(x, y measure.Sample) int { return cmp.Or(label.Compare(x.Source, y.Source), x.Line-y.Line) })
	}
	rows := sets.Counters(set)
	set.IO, set.Counters = nil, nil
	for _, same := range group.By(rows, func(row measure.Counters) [3]string { return [3]string{row.View, row.Run, label.Key(row.Labels)} }) {
		same[0].Values = sets.Sum(same)
		sets.AddCounters(set, same[0])
	}
	var notes []measure.Note
	alike := group.By(set.Distributions, func(d measure.Distribution) [3]string { return [3]string{d.Metric, d.Run, label.Key(d.Labels)} })
	for _, same := range alike {
		if hist.Mismatched(group.Map(same, func(d measure.Distribution) []measure.Bucket { return d.Buckets })...) {
			notes = append(notes, note.EdgesLost.
				Say("The histograms that --merge pools have different buckets, so the result has only the few edges that they share.").At(same[0].Origin))
		}
	}
	set.Distributions = group.Map(alike, latency.Pool)
	return notes, nil
}
