package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
)

// merge pools each run's histograms and I/O rows over some labels.
func (a *analysis) merge(over []string) error {
	if len(over) == 0 {
		return nil
	}
	// Only these labels differ within a run; to drop another would pool unlike runs.
	mergeable := append(rowLabelNames(), label.IOType, "disk", "key")
	values := a.labelValues()
	var names []string
	for _, asked := range over {
		name, err := knownLabel("--merge", asked, values)
		if err != nil {
			return err
		}
		if !slices.Contains(mergeable, name) {
			return fmt.Errorf("--merge %s: this label tells runs apart, not the histograms or I/O rows within a run; those are %s",
				name, strings.Join(group.Filter(mergeable, func(n string) bool { return values[n] != nil }), ", "))
		}
		names = append(names, name)
	}
	a.Distributions = group.Map(group.By(a.Distributions, func(d measure.Distribution) [3]string {
		return [3]string{d.Metric, d.Run, label.Key(label.Without(d.Labels, names...))}
	}), func(same []measure.Distribution) measure.Distribution {
		merged := pool(same)
		merged.Labels = label.Without(merged.Labels, names...)
		return merged
	})
	a.IO = group.Map(group.By(a.IO, func(row measure.IO) [2]string {
		return [2]string{row.Run, label.Key(label.Without(row.Labels, names...))}
	}), func(same []measure.IO) measure.IO {
		merged := same[0]
		merged.Labels, merged.Counters = label.Without(merged.Labels, names...), sumCounters(same)
		delete(merged.Counters, ioTime)
		return merged
	})
	return nil
}
