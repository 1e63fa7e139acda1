package txnlog

import (
	"math"

	"github.com/pgverdict/pgverdict/internal/hist"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/measure"
)

// Latency describes the whole run.
func (l *Log) Latency(percents []float64) measure.Distribution {
	var all tally
	for _, s := range l.scripts {
		all = all.plus(s.latency)
	}
	d := all.describe(metric.TransactionLatency.Name, percents)
	d.Skipped, d.Failed = l.Kept.Skipped, l.Kept.Failed
	return d
}

// Scripts lists the scripts that ran, numbered from 0.
func (l *Log) Scripts() []int {
	var numbers []int
	for i, s := range l.scripts {
		if s.latency.count+s.skipped+s.failed > 0 {
			numbers = append(numbers, i)
		}
	}
	return numbers
}

// Script describes one of the Scripts.
func (l *Log) Script(number int, percents []float64) measure.Distribution {
	s := l.scripts[number]
	d := s.latency.describe(metric.TransactionLatency.Name, percents)
	d.Skipped, d.Failed = s.skipped, s.failed
	return d
}

// Throttled splits the latency of a run under -R into service time and lag.
func (l *Log) Throttled(percents []float64) (service, lag measure.Distribution) {
	service, lag = l.service.describe(metric.ServiceTime.Name, percents), l.seventh.describe(metric.Lag.Name, percents)
	if l.Aggregate && lag.Count > 0 {
		service.Count, service.Mean = lag.Count, new((l.scripts[0].latency.mean()-l.seventh.mean())/millisecond)
	}
	return service, lag
}

// Ambiguous reports whether the last column can be either lag or retries.
func (l *Log) Ambiguous() bool { return !l.Aggregate && l.Columns == 7 }

// HasLag tells whether the run was under -R. If the log is Ambiguous, that is
// a guess, for the reason given.
func (l *Log) HasLag() (lag bool, reason string) {
	const fewRetries = 20
	switch {
	case l.Aggregate:
		return l.Columns == 10 || l.Columns == 11 || l.seventh.sum > 0 || l.Whole.Skipped > 0, ""
	case !l.Ambiguous():
		return l.Columns == 8, ""
	case l.Whole.Skipped > 0:
		return true, "transactions were skipped, which happens only under -R"
	case l.notLag:
		return false, "it is set on a failed transaction, or exceeds the latency"
	}
	var zero, small int64
	for value, count := range l.seventh.keys.all() {
		if value == 0 {
			zero = count
		}
		if value <= fewRetries {
			small += count
		}
	}
	if small == l.seventh.count || 10*zero >= l.seventh.count && 20*small >= 19*l.seventh.count {
		return false, "its values are small"
	}
	return true, "its values are too large, or too seldom 0, for retries"
}

func (t tally) describe(name string, percents []float64) measure.Distribution {
	d := measure.Distribution{Metric: name, Unit: "ms", Labels: measure.Labels{}, Count: t.count, Percentiles: map[string]measure.Estimate{}}
	if t.count == 0 {
		return d
	}
	d.Mean, d.Max = new(t.mean()/millisecond), new(float64(t.max)/millisecond)
	// Dividing by the count, not by one less, is what pgbench does.
	d.Stddev = new(math.Sqrt(t.spread/float64(t.count)) / millisecond)
	if len(t.keys) > 0 {
		hist.Counted{Cells: t.cells, Count: t.count, Max: t.max}.Describe(&d, percents)
	}
	return d
}

func (t tally) cells(yield func(hist.Cell) bool) {
	for key, count := range t.keys.all() {
		if low, high := valuesOf(key); !yield(hist.Cell{Low: low, High: high, Count: count}) {
			return
		}
	}
}

func bounds(low, high int64) measure.Bounds {
	return measure.Bounds{Low: float64(low) / millisecond, High: new(float64(high) / millisecond)}
}
