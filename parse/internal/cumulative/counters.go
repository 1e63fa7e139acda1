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
	for i, partner := range partners(&earlier, later) {
		row := &later.Rows[i]
		if partner == nil || identityOf(partner) == identityOf(row) {
			continue
		}
		old := partner.Values
		for c := range later.View.Counters {
			counter := &later.View.Counters[c]
			// Times are doubles, and two ways of printing one can differ in the last digit.
			if value, known := row.Values[counter.Column]; known && value < old[counter.Column]*(1-1e-12) {
				return fmt.Sprintf("%s of %s fell from %s to %s", counter.Column, cmp.Or(label.Title(row.Labels), later.View.Name),
					unit.Short(old[counter.Column], 6), unit.Short(value, 6))
			}
		}
	}
	return ""
}

// differences subtracts first, if there is one, from last. Rows that shared their values share their difference.
func (s *subtraction) differences(first *block.Snapshot, last block.Snapshot) []measure.Counters {
	all, like := make([]measure.Counters, len(last.Rows)), countersOf(block.Row{}, first, last)
	for i, old := range partners(first, last) {
		row := &last.Rows[i]
		all[i] = like
		switch all[i].Labels, all[i].Line = row.Labels, row.Line; {
		case old == nil:
			all[i].Values = maps.Clone(row.Values)
		case identityOf(old) != identityOf(row):
			all[i].Values = growth(last.View, *old, *row)
		default:
			if s.unmoved[identityOf(row)] == nil {
				s.unmoved[identityOf(row)] = growth(last.View, *old, *row)
			}
			all[i].Values = s.unmoved[identityOf(row)]
		}
	}
	return all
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

// objectGrowth is what the rows of one object counted in one step, in the order of the view's counters.
type objectGrowth struct {
	object string
	counts []float64
}

func growthByObject(earlier, later *block.Snapshot) (all []objectGrowth) {
	for i, old := range partners(earlier, *later) {
		row := &later.Rows[i]
		object := row.Labels[label.Object]
		at := slices.IndexFunc(all, func(g objectGrowth) bool { return g.object == object })
		if at < 0 {
			at, all = len(all), append(all, objectGrowth{object, make([]float64, len(later.View.Counters))})
		}
		for c := 0; c < len(later.View.Counters) && (old == nil || identityOf(old) != identityOf(row)); c++ {
			column := later.View.Counters[c].Column
			value := row.Values[column]
			if value > 0 && old != nil {
				start, known := old.Values[column]
				if value -= start; !known {
					continue
				}
			}
			all[at].counts[c] += max(0, value)
		}
	}
	return all
}

// rateTimelines charts each counter that moved, per second, with WAL apart from relations.
func rateTimelines(family []block.Snapshot, points []measure.Point, wasReset []bool) []measure.Timeline {
	steps := make([][]objectGrowth, len(points))
	group.InParts(len(steps), func(from, to int) {
		for step := from; step < to; step++ {
			if !wasReset[step] {
				steps[step] = growthByObject(&family[step], &family[step+1])
			}
		}
	})
	objects := group.Unique(group.Map(slices.Concat(steps...), func(g objectGrowth) string { return g.object }))
	var timelines []measure.Timeline
	for c, counter := range family[0].View.Counters {
		for _, object := range objects {
			values := group.Map(steps, func(step []objectGrowth) float64 {
				if at := slices.IndexFunc(step, func(g objectGrowth) bool { return g.object == object }); at >= 0 {
					return step[at].counts[c]
				}
				return 0
			})
			if slices.Max(values) == 0 || counter.View.Entries && counter.Noun == "" { // these views have too many to chart them all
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
					values[step] = 1000 * values[step] / (point.End - point.Start)
					timeline.Points[step].Value = &values[step]
				}
			}
			timelines = append(timelines, timeline)
		}
	}
	return timelines
}
