package cumulative

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// fallenCounter describes the first counter that is lower in the later snapshot, or returns "".
func fallenCounter(earlier, later block.Snapshot) string {
	before := rowsByKey(&earlier)
	for _, row := range later.Rows {
		old := before[label.Key(row.Labels)].Values
		for _, counter := range later.View.Counters {
			// Times are doubles, and two ways of printing one can differ in the last digit.
			if value, known := row.Values[counter.Column]; known && value < old[counter.Column]*(1-1e-12) {
				return fmt.Sprintf("%s of %s fell from %s to %s", counter.Column, cmp.Or(label.Title(row.Labels), later.View.Name),
					unit.Short(old[counter.Column], 6), unit.Short(value, 6))
			}
		}
	}
	return ""
}

// differences subtracts first, if there is one, from last.
func differences(first *block.Snapshot, last block.Snapshot) []measure.Counters {
	before := rowsByKey(first)
	return group.Map(last.Rows, func(row block.Row) measure.Counters {
		out := countersOf(row, first, last)
		if old, hadRow := before[label.Key(row.Labels)]; hadRow {
			out.Values = growth(last.View, old, row)
		} else {
			out.Values = maps.Clone(row.Values)
		}
		return out
	})
}

// countersOf returns all of a difference but its values.
func countersOf(row block.Row, first *block.Snapshot, last block.Snapshot) measure.Counters {
	out := measure.Counters{View: last.View.Name, Labels: row.Labels, Origin: measure.Origin{Source: last.Source, Line: row.Line}, SinceReset: first == nil}
	if first != nil {
		out.Start, out.Elapsed = startOf(*first), elapsed(*first, last)
	}
	return out
}

// growth subtracts two readings of one row.
func growth(view *metric.View, old, row block.Row) map[string]float64 {
	values := maps.Clone(row.Values)
	for i := range view.Counters {
		column := view.Counters[i].Column
		value, counted := row.Values[column]
		if start, known := old.Values[column]; counted && known {
			values[column] = max(0, value-start)
		} else { // a column that the earlier query did not select has no known difference
			delete(values, column)
		}
	}
	return values
}

// rateTimelines charts each counter that moved, per second, with WAL apart from relations.
func rateTimelines(family []block.Snapshot, points []measure.Point) []measure.Timeline {
	type key struct{ object, counter string }
	sums := map[key][]float64{}
	var objects []string
	wasReset := resetSteps(family)
	for step := range points {
		if wasReset[step] {
			continue
		}
		for _, row := range differences(&family[step], family[step+1]) {
			object := row.Labels[label.Object]
			if !slices.Contains(objects, object) {
				objects = append(objects, object)
			}
			for counter, value := range row.Values {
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
	for _, counter := range family[0].View.Counters {
		for _, object := range objects {
			values := sums[key{object, counter.Column}]
			if values == nil || counter.View.Entries && counter.Noun == "" { // these views have too many to chart them all
				continue
			}
			timeline := measure.Timeline{
				Metric: counter.Name, Unit: counter.Unit + "/s", Labels: measure.Labels{},
				Origin: family[0].Origin, Start: startOf(family[0]), Points: slices.Clone(points),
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
