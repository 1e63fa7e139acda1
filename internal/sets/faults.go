package sets

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/hist"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/plans"
	"github.com/pgverdict/pgverdict/measure"
)

func reversed(b measure.Bounds) bool { return b.Low < 0 || b.High != nil && *b.High < b.Low }

func negative[T int64 | float64](values ...*T) bool {
	return slices.ContainsFunc(values, func(v *T) bool { return v != nil && *v < 0 })
}

func seriesFault(s measure.Series) string {
	name := "(" + strings.TrimSpace(s.Metric+" "+label.Title(s.Labels)) + ") "
	switch {
	case s.Metric == "":
		return "has no metric"
	case len(s.Runs) == 0:
		return name + "has no runs"
	case !slices.Contains([]measure.Direction{measure.Higher, measure.Lower, measure.Neither}, s.Better):
		return fmt.Sprintf("%shas better %q, not higher, lower or neither", name, s.Better)
	case !slices.Contains([]measure.Role{measure.Primary, measure.Detail, measure.Setup}, s.Role):
		return fmt.Sprintf("%shas role %q, not primary, detail or setup", name, s.Role)
	case slices.ContainsFunc(s.Runs, func(r measure.Sample) bool { return r.Resolution < 0 || r.Bounds != nil && reversed(*r.Bounds) }):
		return name + "has a run with a negative resolution or reversed bounds"
	}
	return ""
}

func distributionFault(d measure.Distribution) string {
	switch {
	case d.Metric == "":
		return "has no metric"
	case negative(&d.Count, &d.Skipped, &d.Failed):
		return fmt.Sprintf("has a negative count, %d", min(d.Count, d.Skipped, d.Failed))
	case negative(d.Mean, d.Stddev, d.Max):
		return "has a negative mean, stddev or max"
	case d.Count == 0 && (d.Mean != nil || len(d.Percentiles) > 0):
		return "has figures, but a count of 0"
	case d.Count > 0 && len(d.Buckets) == 0 && (d.Mean == nil || d.MeanBounds != nil):
		return "has neither buckets nor an exact mean"
	case d.MeanBounds != nil && reversed(*d.MeanBounds):
		return "has reversed bounds on its mean"
	case slices.ContainsFunc(d.Modes, func(m measure.Mode) bool { return m.TimeShare.High == nil || reversed(m.Bounds) || reversed(m.Range) }):
		return "has a mode with missing or reversed bounds"
	}
	return cmp.Or(bucketsFault(d), percentilesFault(d))
}

func bucketsFault(d measure.Distribution) string {
	var total int64
	end := 0.0
	for _, b := range d.Buckets {
		switch {
		case b.Count < 0 || b.Count > math.MaxInt64-total:
			return fmt.Sprintf("has a negative or too large count, %d, in the bucket from %v", b.Count, b.Low)
		case b.Low < end*(1-1e-9) || b.High != nil && *b.High <= b.Low:
			return fmt.Sprintf("has buckets that overlap or do not ascend, at %v", b.Low)
		}
		total, end = total+b.Count, *cmp.Or(b.High, new(math.Inf(1)))
	}
	if len(d.Buckets) > 0 && total != d.Count {
		return fmt.Sprintf("has a count of %d, but %d events in its buckets", d.Count, total)
	}
	return ""
}

func percentilesFault(d measure.Distribution) string {
	percents := hist.Percents(d)
	if len(percents) < len(d.Percentiles) {
		return "has a percentile that is not named like p99"
	}
	for _, percent := range percents {
		e, named := d.Percentiles[hist.Name(percent)]
		if !named || !(percent >= 0 && percent <= 100) || reversed(e.Bounds) || (e.Value == nil) != (e.High == nil) ||
			e.Value != nil && (*e.Value < e.Low*(1-1e-9) || *e.Value > *e.High*(1+1e-9)) {
			return fmt.Sprintf("has a %s that is misnamed or does not fit its bounds", hist.Name(percent))
		}
	}
	return ""
}

func countersFault(row measure.Counters) string {
	for _, name := range slices.Sorted(maps.Keys(row.Values)) {
		if row.Values[name] < 0 {
			return fmt.Sprintf("has a negative %s, %v", name, row.Values[name])
		}
	}
	switch {
	case row.View == "":
		return "has no view"
	case negative(row.Elapsed):
		return "has a negative elapsed"
	}
	return ""
}

func planFault(plan measure.Plan) string {
	if len(plan.Nodes) == 0 {
		return "has no nodes"
	}
	for i, node := range plan.Nodes {
		switch {
		case (node.Depth == 0) != (i == 0) || node.Depth < 0 || node.Depth > plans.MaxDepth || i > 0 && node.Depth > plan.Nodes[i-1].Depth+1:
			return fmt.Sprintf("has node %d at depth %d, which makes no tree", i+1, node.Depth)
		case node.Type == "":
			return fmt.Sprintf("has no type for node %d", i+1)
		case slices.ContainsFunc(slices.Collect(maps.Values(node.Values)), func(value float64) bool { return value < 0 }):
			return fmt.Sprintf("has a negative value in node %d", i+1)
		}
	}
	return ""
}

func eventFault(event measure.Event) string {
	if event.Kind == "" || negative(event.Duration) {
		return "has no kind, or a negative duration"
	}
	return ""
}

func stallFault(stall measure.Stall) string {
	if negative(&stall.Duration, &stall.Speed) {
		return "has a negative duration or speed"
	}
	return ""
}

func waitsFault(waits measure.Waits) string {
	if waits.Samples <= 0 || slices.ContainsFunc(slices.Collect(maps.Values(waits.Sessions)), func(n float64) bool { return n < 0 }) {
		return "has no samples, or a negative number of sessions"
	}
	return ""
}

func timelineFault(t measure.Timeline) string {
	switch {
	case len(t.Points) == 0:
		return "has no points"
	case slices.ContainsFunc(t.Bands, reversed):
		return "has a band with reversed bounds"
	}
	for _, p := range t.Points {
		switch {
		case p.End < p.Start:
			return fmt.Sprintf("has a point from %v that ends before it starts", p.Start)
		case len(p.Counts) > 0 && (len(p.Counts) != len(t.Bands) || slices.Min(p.Counts) < 0):
			return fmt.Sprintf("has a point from %v whose counts are negative or do not match the bands", p.Start)
		}
	}
	return ""
}

func runFault(run measure.Run) string {
	if negative(run.Transactions, run.Failed, run.Skipped, run.Retried, run.Late) || negative(run.Duration) {
		return "has a negative count or duration"
	}
	if run.RateBounds != nil && reversed(*run.RateBounds) {
		return "has reversed bounds on its rate"
	}
	return ""
}
