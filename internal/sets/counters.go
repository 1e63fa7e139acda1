package sets

import (
	"iter"
	"maps"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/measure"
)

// Counters returns the rows of all statistics views, those of pg_stat_io among them.
func Counters(set *measure.Set) []measure.Counters {
	return append(group.Map(set.IO, ioAsCounters), set.Counters...)
}

// EachCounters yields them without a copy of all.
func EachCounters(set *measure.Set) iter.Seq[measure.Counters] {
	return group.Chain(func(yield func(measure.Counters) bool) {
		for i := 0; i < len(set.IO) && yield(ioAsCounters(set.IO[i])); {
			i++
		}
	}, slices.Values(set.Counters))
}

// Dumped names the views, other than pg_stat_io, of which the set has rows.
func Dumped(set *measure.Set) []string {
	return group.Unique(group.Map(set.Counters, func(row measure.Counters) string { return row.View }))
}

// AddCounters is the inverse of Counters: it shows the rows of pg_stat_io as IO.
func AddCounters(set *measure.Set, rows ...measure.Counters) {
	for i := range rows {
		row := &rows[i]
		if row.View != metric.StatIO.Name {
			set.Counters = append(slices.Grow(set.Counters, len(rows)-i), *row)
			continue
		}
		io := measure.IO{Labels: row.Labels, Run: row.Run, Origin: row.Origin, Counters: row.Values,
			SinceReset: row.SinceReset, WasReset: row.WasReset, Start: row.Start, Elapsed: row.Elapsed, Cover: row.Cover, Excluded: row.Excluded}
		if size, known := row.Values[metric.OpBytes]; known {
			io.OpBytes, io.Counters = &size, maps.Clone(row.Values)
			delete(io.Counters, metric.OpBytes)
		}
		set.IO = append(slices.Grow(set.IO, len(rows)-i), io)
	}
}

func ioAsCounters(io measure.IO) measure.Counters {
	row := measure.Counters{View: metric.StatIO.Name, Labels: io.Labels, Run: io.Run, Origin: io.Origin, Values: io.Counters,
		SinceReset: io.SinceReset, WasReset: io.WasReset, Start: io.Start, Elapsed: io.Elapsed, Cover: io.Cover, Excluded: io.Excluded}
	if io.OpBytes != nil {
		row.Values = map[string]float64{metric.OpBytes: *io.OpBytes}
		maps.Copy(row.Values, io.Counters)
	}
	return row
}

// Sum adds up the counters of some rows of one view. One that no row has is absent.
func Sum(rows []measure.Counters) map[string]float64 {
	if len(rows) == 0 || rows[0].Values == nil {
		rows = append([]measure.Counters{{Values: map[string]float64{}}}, rows...)
	}
	sums := maps.Clone(rows[0].Values)
	for _, row := range rows[1:] {
		for name, value := range row.Values {
			if sums[name] += value; name == metric.OpBytes {
				sums[name] = value
			}
		}
	}
	return sums
}
