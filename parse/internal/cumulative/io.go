package cumulative

import (
	"fmt"
	"slices"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

func rowsByKey(rows []block.IORow) map[string]block.IORow {
	byKey := make(map[string]block.IORow, len(rows))
	for _, row := range rows {
		byKey[label.Key(row.Labels)] = row
	}
	return byKey
}

func fallenCounter(earlier, later []block.IORow) string {
	before := rowsByKey(earlier)
	for _, row := range later {
		old := before[label.Key(row.Labels)].Counters
		for _, name := range measure.IOCounters() {
			// Times are doubles, and two ways of printing one can differ in the last digit.
			if value, known := row.Counters[name]; known && value < old[name]*(1-1e-12) {
				return fmt.Sprintf("%s of %s fell from %s to %s", name, label.Title(row.Labels), unit.Short(old[name], 6), unit.Short(value, 6))
			}
		}
	}
	return ""
}

// ioRows subtracts first, if there is one, from last.
func ioRows(first *block.Snapshot, last block.Snapshot) []measure.IO {
	var before map[string]block.IORow
	var length *float64
	if first != nil {
		before, length = rowsByKey(first.IO), elapsed(*first, last)
	}
	var rows []measure.IO
	for _, row := range last.IO {
		out := measure.IO{
			Labels: row.Labels, Origin: measure.Origin{Source: last.Source, Line: row.Line},
			Counters: map[string]float64{}, SinceReset: first == nil, Elapsed: length,
		}
		if row.OpBytes != 0 {
			out.OpBytes = &row.OpBytes
		}
		old, hadRow := before[label.Key(row.Labels)]
		for name, value := range row.Counters {
			// A column that the earlier query did not select has no known difference.
			if start, known := old.Counters[name]; known || !hadRow {
				out.Counters[name] = max(0, value-start)
			}
		}
		rows = append(rows, out)
	}
	return rows
}

// ioRates charts each counter that moved, per second, with WAL apart from relations.
func ioRates(family []block.Snapshot) []measure.Timeline {
	points := intervals(family)
	if points == nil || len(family[0].IO) == 0 {
		return nil
	}
	type key struct{ object, counter string }
	sums := map[key][]float64{}
	var objects []string
	wasReset := make([]bool, len(points))
	for step := range points {
		if wasReset[step] = resetBetween(family[step], family[step+1]) != ""; wasReset[step] {
			continue
		}
		for _, row := range ioRows(&family[step], family[step+1]) {
			object := row.Labels[label.Object]
			if !slices.Contains(objects, object) {
				objects = append(objects, object)
			}
			for counter, value := range row.Counters {
				if k := (key{object, counter}); value > 0 {
					if sums[k] == nil {
						sums[k] = make([]float64, len(points))
					}
					sums[k][step] += value
				}
			}
		}
	}
	var timelines []measure.Timeline
	for _, counter := range measure.IOCounters() {
		for _, object := range objects {
			values := sums[key{object, counter}]
			if values == nil {
				continue
			}
			timeline := measure.Timeline{
				Metric: counter, Unit: unit.OfName(counter) + "/s", Labels: measure.Labels{},
				Origin: family[0].Origin, Points: slices.Clone(points),
			}
			if object != "" {
				timeline.Labels[label.Object] = object
			}
			for step, point := range points {
				if !wasReset[step] {
					timeline.Points[step].Value = new(1000 * values[step] / (point.End - point.Start))
				}
			}
			timelines = append(timelines, timeline)
		}
	}
	return timelines
}
