package compare

import (
	"cmp"
	"errors"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/hist"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
)

// merge drops some labels. Series that differed only in them become repeats,
// and each run's histograms and I/O rows are added up.
func (a *analysis) merge(over []string) error {
	if len(over) == 0 {
		return nil
	}
	values := a.labelValues()
	var names []string
	for _, asked := range over {
		name, err := knownLabel("--merge", asked, values)
		if err != nil {
			return err
		}
		if name == label.Variant {
			return errors.New("--merge variant: variants cannot be pooled; describe them together with pgverdict report")
		}
		names = append(names, name)
	}
	a.eachMeasurement(func(_ string, labels *measure.Labels) bool {
		*labels = label.Without(*labels, names...)
		return true
	})
	a.Series = group.Map(group.By(a.Series, func(s measure.Series) [3]string { return [3]string{s.Metric, s.Unit, label.Key(s.Labels)} }),
		func(same []measure.Series) measure.Series {
			merged := same[0]
			merged.Runs = slices.Concat(group.Map(same, func(s measure.Series) []measure.Sample { return s.Runs })...)
			slices.SortStableFunc(merged.Runs, func(x, y measure.Sample) int { return cmp.Or(label.Compare(x.Source, y.Source), x.Line-y.Line) })
			return merged
		})
	a.Distributions = group.Map(group.By(a.Distributions, func(d measure.Distribution) [3]string {
		return [3]string{d.Metric, d.Run, label.Key(d.Labels)}
	}), func(same []measure.Distribution) measure.Distribution {
		if hist.Mismatched(group.Map(same, func(d measure.Distribution) []measure.Bucket { return d.Buckets })...) {
			a.note(measure.Note{Code: "edges-differ", Severity: measure.Warning, Origin: same[0].Origin,
				Message: "The histograms that --merge pools have different buckets, so the result has only the few edges that they share."})
		}
		return pool(same)
	})
	a.IO = group.Map(group.By(a.IO, func(row measure.IO) [2]string {
		return [2]string{row.Run, label.Key(row.Labels)}
	}), func(same []measure.IO) measure.IO {
		merged := same[0]
		merged.Counters = sumCounters(same)
		delete(merged.Counters, ioTime)
		return merged
	})
	return nil
}
