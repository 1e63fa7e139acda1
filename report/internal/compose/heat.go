package compose

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/hist"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// heatMaps draws one run of each variant and case, which is enough to show the pattern: that with the
// longest stall, or else the first. It also counts those for which there is no room.
func (c *composer) heatMaps(separating []string) (maps []doc.Chart, more int) {
	const maxHeat = 6
	stalls := c.stallsByRun()
	worse := func(x, y measure.Timeline) int {
		return cmp.Compare(longestOf(stalls[x.Run]), longestOf(stalls[y.Run]))
	}
	cases := group.By(group.Filter(c.Timelines, func(t measure.Timeline) bool { return len(t.Bands) > 0 && len(t.Points) > 1 }),
		func(t measure.Timeline) string { return label.Key(t.Labels) })
	if len(cases) > maxHeat {
		slices.SortStableFunc(cases, func(x, y []measure.Timeline) int { return worse(slices.MaxFunc(y, worse), slices.MaxFunc(x, worse)) })
	}
	kept := cases[:min(len(cases), maxHeat)]
	shown := group.Map(kept, func(runs []measure.Timeline) measure.Timeline { return slices.MaxFunc(runs, worse) })
	for i, t := range shown {
		alike := group.Filter(shown, func(other measure.Timeline) bool { return other.Metric == t.Metric })
		chart := heatChart(t, alike, label.Only(t.Labels, append(separating, label.Variant)...))
		if runs := kept[i]; len(runs) > 1 {
			chart.Title += fmt.Sprintf(" (run %d of %d)", 1+slices.IndexFunc(runs, func(other measure.Timeline) bool { return other.Run == t.Run }), len(runs))
		}
		maps = append(maps, chart)
	}
	for _, alike := range group.By(maps, func(chart doc.Chart) string { return fmt.Sprint(chart.Heat.X, chart.Heat.Rows) }) {
		shareColours(alike)
	}
	return maps, len(cases) - len(maps)
}

// shareColours gives a count the same colour in each of some heat maps.
func shareColours(maps []doc.Chart) {
	var most int64
	for _, chart := range maps {
		for _, count := range slices.Concat(chart.Heat.Counts...) {
			most = max(most, count)
		}
	}
	for _, chart := range maps {
		chart.Heat.Most = most
	}
}

// heatChart draws a timeline on axes that hold all those which are alike, itself among them.
func heatChart(t measure.Timeline, alike []measure.Timeline, labels measure.Labels) doc.Chart {
	longest, width := sharedColumns(alike)
	rows, x := sharedRows(t, alike), timeAxis(longest)
	start, length := t.Points[0].Start, t.Points[len(t.Points)-1].End
	// Columns are equally long, so that a long interval does not pass for a burst.
	columns := int(max(1, math.Round((length-start)/width)))
	step := (length - start) / float64(columns)
	heat := &doc.Heat{X: untilEnd(longest), Y: "latency", Of: "events", Rows: group.Map(rows, bucketName), Start: start / x.Factor, Step: step / x.Factor}
	for n := range columns {
		heat.Counts = append(heat.Counts, hist.CountsIn(rows, eventsBetween(t, start+float64(n)*step, start+float64(n+1)*step)))
	}
	return doc.Chart{Title: named(labels, t.Metric+" heat map"), Heat: heat, Alt: fmt.Sprintf("The latencies of %s over %s, in buckets from %s to %s.",
		t.Source, unit.Duration(length), bucketName(t.Bands[0]), bucketName(t.Bands[len(t.Bands)-1]))}
}

// sharedColumns returns the end of the longest timeline, and a width of column that suits the coarsest.
func sharedColumns(timelines []measure.Timeline) (longest, width float64) {
	const maxColumns = 120
	for _, t := range timelines {
		lengths := slices.Sorted(slices.Values(group.Map(t.Points, func(p measure.Point) float64 { return p.End - p.Start })))
		end := t.Points[len(t.Points)-1].End
		longest, width = max(longest, end), max(width, lengths[len(lengths)/2], (end-t.Points[0].Start)/maxColumns)
	}
	return longest, width
}

// sharedRows spans the bands of all timelines, unless their edges do not line up.
func sharedRows(t measure.Timeline, alike []measure.Timeline) []measure.Bounds {
	all := group.Map(alike, func(one measure.Timeline) []measure.Bucket {
		return group.Map(one.Bands, func(band measure.Bounds) measure.Bucket { return measure.Bucket{Bounds: band, Count: 1} })
	})
	if len(alike) == 1 || hist.Mismatched(all...) {
		return t.Bands
	}
	return group.Map(hist.Contiguous(hist.Merge(all...)), func(b measure.Bucket) measure.Bounds { return b.Bounds })
}

// eventsBetween gives a stretch of time its share of each interval's events. Any share at all counts as one.
func eventsBetween(t measure.Timeline, from, to float64) []measure.Bucket {
	shares := make([]float64, len(t.Bands))
	for _, point := range t.Points {
		if overlap := min(to, point.End) - max(from, point.Start); overlap > (to-from)/1000 {
			for i, events := range point.Counts {
				shares[i] += float64(events) * overlap / (point.End - point.Start)
			}
		}
	}
	buckets := make([]measure.Bucket, len(shares))
	for i, events := range shares {
		buckets[i] = measure.Bucket{Bounds: t.Bands[i], Count: int64(max(math.Round(events), math.Ceil(min(events, 1))))}
	}
	return buckets
}
