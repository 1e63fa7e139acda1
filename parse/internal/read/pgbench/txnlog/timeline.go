package txnlog

import (
	"math"

	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/pace"
)

// offset is a time in milliseconds since the start of the run.
func (l *Log) offset(time int64) float64 { return float64(time-l.Start) / millisecond }

// span is the part of some slots that the kept part of the run covers.
func (l *Log) span(g grid, first, last int64) pace.Span {
	return pace.Span{Start: l.offset(max(g.start(first), l.from)), End: l.offset(min(g.start(last+1), l.End))}
}

// Course is the run's throughput, as finely as it was kept.
func (l *Log) Course() pace.Course {
	g, list := l.beats.grid, l.beats.appendTo(nil)
	course := pace.Course{Steps: make([]pace.Step, 0, len(list)+1)}
	add := func(first, last, count int64) {
		if span := l.span(g, first, last); span.Length() > 0 {
			course.Steps = append(course.Steps, pace.Step{Span: span, Count: float64(count)})
		}
	}
	next, lateStart := g.slot(l.from), len(list) > 0 && l.startsLate(list[0].first)
	if lateStart {
		course.Pauses = append(course.Pauses, pace.Span{Start: l.offset(l.from), End: l.offset(list[0].first)})
	}
	for i, b := range list {
		slot := g.slot(b.first)
		if slot > next && (i > 0 || l.Aggregate || lateStart) {
			add(next, slot-1, 0)
		}
		add(slot, slot, b.count)
		next = slot + 1
		if i > 0 && !l.Aggregate && b.first-list[i-1].last >= second {
			course.Pauses = append(course.Pauses, pace.Span{Start: l.offset(list[i-1].last), End: l.offset(b.first)})
		}
	}
	// Idle or failing to the end: the last slot stands alone, as it is never judged.
	if last := g.slot(l.End - 1); last >= next {
		add(next, last-1, 0)
		add(last, last, 0)
	}
	return course
}

// startsLate reports whether the wait for the first success is a pause, rather than the length of a usual transaction.
func (l *Log) startsLate(first int64) bool {
	usual := l.service
	if usual.count == 0 {
		for _, s := range l.scripts {
			usual.addMoments(s.latency)
		}
	}
	return !l.Aggregate && first-l.from >= second && float64(first-l.from) > 10*usual.mean()
}

// Timelines are for charts, and have about so many points each.
func (l *Log) Timelines(points int) []measure.Timeline {
	const perPoint = 50 // transactions, so that a sparse log is not all noise
	c := l.cells.within(max(16, min(int64(points), l.Kept.Succeeded/perPoint)))
	spans, tallies := l.columns(c)
	if len(spans) == 0 {
		return nil
	}
	curve := func(metric string, value func(tally) float64) measure.Timeline {
		t := measure.Timeline{Metric: metric, Unit: "ms", Labels: measure.Labels{}, Points: make([]measure.Point, len(spans))}
		for i, span := range spans {
			if t.Points[i] = (measure.Point{Start: span.Start, End: span.End}); tallies[i].count > 0 {
				t.Points[i].Value = new(value(tallies[i]) / millisecond)
			}
		}
		return t
	}
	throughput := l.throughput(c.width, spans, tallies)
	peak := curve(metric.TransactionLatency.Figure("max").Name, func(t tally) float64 { return float64(t.max) })
	if l.Aggregate {
		return []measure.Timeline{throughput, curve(metric.LatencyAvg.Name, tally.mean), peak}
	}
	return []measure.Timeline{
		throughput, curve("latency_p50", func(t tally) float64 { return t.roughPercentile(50) }),
		curve("latency_p99", func(t tally) float64 { return t.roughPercentile(99) }), peak, heat(spans, tallies),
	}
}

// columns fills in the empty slots, and joins a sliver at either end to its neighbour.
func (l *Log) columns(c cells) (spans []pace.Span, tallies []tally) {
	half := float64(c.width) / 2 / millisecond
	for i, one := range c.list {
		if i > 0 {
			for slot := c.list[i-1].slot + 1; slot < one.slot; slot++ {
				spans, tallies = append(spans, l.span(c.grid, slot, slot)), append(tallies, tally{})
			}
		}
		span := l.span(c.grid, one.slot, one.slot)
		if l.Aggregate && one.slot == c.slot(l.Start) {
			span.Start = l.offset(max(l.Start, c.start(one.slot)))
		}
		if n := len(spans) - 1; n >= 0 && min(spans[n].Length(), span.Length()) < half {
			spans[n].End, tallies[n] = span.End, tallies[n].plus(one.tally)
		} else {
			spans, tallies = append(spans, span), append(tallies, one.tally)
		}
	}
	if len(spans) == 1 && spans[0].Length() <= 0 {
		return nil, nil
	}
	return spans, tallies
}

// throughput takes a long run's points from its Course, where a short stall still shows.
func (l *Log) throughput(width int64, spans []pace.Span, tallies []tally) measure.Timeline {
	var steps []pace.Step
	if width >= l.beats.width {
		steps = l.Course().Thin(len(spans))
	} else {
		if lead := (pace.Span{Start: l.offset(l.from), End: spans[0].Start}); lead.Length() >= second/millisecond {
			steps = append(steps, pace.Step{Span: lead})
		}
		for i, span := range spans {
			steps = append(steps, pace.Step{Span: span, Count: float64(tallies[i].count)})
		}
	}
	t := measure.Timeline{Metric: metric.TPS.Name, Unit: metric.TPS.Unit, Labels: measure.Labels{}}
	if l.Sampled() {
		t.Metric = "sampled_tps"
	}
	for _, step := range steps {
		t.Points = append(t.Points, measure.Point{Start: step.Start, End: step.End, Value: new(step.Rate())})
	}
	return t
}

// roughPercentile reads coarse keys, and is within 6.25% of the value at that rank.
func (t tally) roughPercentile(percent float64) float64 {
	left := percent / 100 * float64(t.count)
	for key, count := range t.keys.all() {
		if left <= float64(count) {
			low, high := float64(coarseLow(key)), float64(min(coarseLow(key+1)-1, t.max))
			return math.Round(low + (high-low)*left/float64(count))
		}
		left -= float64(count)
	}
	return float64(t.max)
}

// heat counts each column's latencies in bands of a quarter, a half or a whole doubling.
func heat(spans []pace.Span, tallies []tally) measure.Timeline {
	const maxBands = 24
	lowest, highest := int64(coarseKeys), int64(0)
	for _, t := range tallies {
		for key := range t.keys.all() {
			lowest, highest = min(lowest, key), max(highest, key)
		}
	}
	keys := int64(1 << coarseBits / 4)
	for highest/keys-lowest/keys >= maxBands {
		keys *= 2
	}
	t := measure.Timeline{Metric: metric.TransactionLatency.Name, Unit: "events", Labels: measure.Labels{}}
	for band := lowest / keys; band <= highest/keys; band++ {
		t.Bands = append(t.Bands, bounds(coarseLow(band*keys), coarseLow((band+1)*keys)))
	}
	for i, span := range spans {
		counts := make([]int64, len(t.Bands))
		for key, count := range tallies[i].keys.all() {
			counts[key/keys-lowest/keys] += count
		}
		t.Points = append(t.Points, measure.Point{Start: span.Start, End: span.End, Value: new(float64(tallies[i].count)), Counts: counts})
	}
	return t
}
