package statement

import (
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/hist"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/measure"
)

// precision is how much of its durations a tally may keep.
type precision struct {
	// exact is the number that it keeps as they are. After that it counts them by their first
	// digits, which are below leading. The edges of the buckets have two, so those stay exact.
	exact   int
	leading int64
}

// precisionFor shares some bytes among tallies.
func precisionFor(tallies int) precision {
	const bytes, usualDecades = 16 << 20, 4
	values := bytes / 8 / max(1, tallies)
	p := precision{exact: max(32, values/2), leading: 100}
	for p.leading < 10_000 && 10*p.leading*usualDecades <= int64(values) {
		p.leading *= 10
	}
	return p
}

// tally counts the durations of one statement, in microseconds.
type tally struct {
	measure.Origin
	count, max int64
	// sum is exact up to 285 years. spread is the sum of the squared distances from the mean.
	sum, spread float64
	values      []int64
	// decades are by the number of digits that were dropped, and then by those that are left.
	decades [][]int64
}

func (t *tally) add(e *Execution, p precision) {
	if value := float64(e.Duration); t.count == 0 {
		t.Origin = e.Origin
	} else {
		// Welford (1962), which loses no digits to cancellation.
		apart := value - t.sum/float64(t.count)
		t.spread += float64(apart * apart * float64(t.count) / float64(t.count+1))
	}
	t.count, t.max, t.sum = t.count+1, max(t.max, e.Duration), t.sum+float64(e.Duration)
	if t.decades == nil && len(t.values) < p.exact {
		t.values = append(t.values, e.Duration)
		return
	}
	for _, value := range t.values {
		t.addRounded(value, p)
	}
	t.values = nil
	t.addRounded(e.Duration, p)
}

func (t *tally) addRounded(value int64, p precision) {
	dropped := 0
	for ; value >= p.leading; value /= 10 {
		dropped++
	}
	for len(t.decades) <= dropped {
		t.decades = append(t.decades, nil)
	}
	if t.decades[dropped] == nil {
		t.decades[dropped] = make([]int64, p.leading)
	}
	t.decades[dropped][value]++
}

func (t *tally) cells(yield func(hist.Cell) bool) {
	for _, value := range t.values {
		if !yield(hist.Cell{Low: value, High: value, Count: 1}) {
			return
		}
	}
	width := int64(1)
	for _, counts := range t.decades {
		for leading, count := range counts {
			if low := int64(leading) * width; count > 0 && !yield(hist.Cell{Low: low, High: low + width - 1, Count: count}) {
				return
			}
		}
		width *= 10
	}
}

const millisecond = 1000

func (t *tally) describe(text string, percents []float64) measure.Distribution {
	d := measure.Distribution{
		Metric: metric.StatementDuration.Name, Unit: metric.StatementDuration.Unit, Labels: measure.Labels{metric.Query: text}, Origin: t.Origin,
		Count: t.count, Mean: new(t.sum / float64(t.count) / millisecond), Max: new(float64(t.max) / millisecond),
		// Dividing by the count, not by one less, is what pgbench and pg_stat_statements do.
		Stddev:      new(math.Sqrt(t.spread/float64(t.count)) / millisecond),
		Percentiles: map[string]measure.Estimate{},
	}
	slices.Sort(t.values)
	hist.Counted{Cells: t.cells, Count: t.count, Max: t.max}.Describe(&d, percents)
	return d
}
