package runtable

import (
	"math"
	"slices"
	"time"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/unit"
)

const (
	// leastTicks is how many readings show that a clock ticks, and mostTicks how many are looked at.
	leastTicks, mostTicks = 4, 200
	// shortTick is a step, in seconds, that is too short for one benchmark run after another.
	shortTick = 5
)

// monitorWord names what is watched on a machine or a server while it works.
var monitorWord = anyWord(`cpu|idle|iowait|util|load|loadavg|rss|free|used|swap|await|active|waiting|xact_commit|numbackends`)

// isLoose reports whether the table may be something else than a benchmark's runs.
func (s *sheet) isLoose(values []*valueColumn) bool {
	if s.givenHeader != nil || len(s.values) > 0 {
		return false
	}
	results := group.Filter(values, func(v *valueColumn) bool { return v.Quantity == metric.Rate || v.template.Unit == unit.Milliseconds })
	// Data has hours and minutes too.
	isFine := func(v *valueColumn) bool {
		length, _ := unit.ToMilliseconds(1, v.timeUnit)
		return length < float64(time.Minute.Milliseconds()) || v.Quantity == metric.Rate
	}
	if len(results) == 0 || !slices.ContainsFunc(results, isFine) && !s.hasRepeatsOrVariants() {
		return true
	}
	return len(s.withRole(orderRole)) == 0 && (s.isMonitor() || s.onlySumsUp(results))
}

// onlySumsUp reports whether each case has one row, of figures worked out from its
// runs. A throughput decides, since a single run has an average latency too.
//
//	build    tps_mean  tps_stddev  latency_ms
//	master   5120.4    31.2        1.56
//	patched  5377.9    28.0        1.49
func (s *sheet) onlySumsUp(results []*valueColumn) bool {
	if rates := group.Filter(results, func(v *valueColumn) bool { return v.Quantity == metric.Rate }); len(rates) > 0 {
		results = rates
	}
	isOfOneRun := func(v *valueColumn) bool { return !namesStatistic(v.name) }
	return !slices.ContainsFunc(results, isOfOneRun) && s.partition(s.withRole(factorRole)).count() == len(s.rows)
}

// namesStatistic is true of "mean_ms" and "tps_max". A total is a figure of one run.
func namesStatistic(name string) bool {
	return slices.ContainsFunc(lex.Words(name), func(word string) bool {
		statistic := lex.StatisticOf(word)
		return statistic != "" && statistic != lex.Total && statistic != lex.Change
	})
}

// isMonitor reports whether the rows are readings at the ticks of a clock. Runs of
// equal length tick too, so the ticks must be short or the columns a monitor's.
//
//	time      blks_read  blk_read_time
//	10:05:00  1200       31.5
//	10:05:30  1950       48.0
func (s *sheet) isMonitor() bool {
	if s.has(func(c *column) bool { return c.role == factorRole && s.holdsBaseline(c) && s.countDistinct(c, 2) > 1 }) {
		return false
	}
	return s.has(func(clock *column) bool {
		step := s.tick(clock)
		return step > 0 && (step <= shortTick || s.has(func(c *column) bool {
			return c != clock && (monitorWord.MatchString(c.name) || c.measured && s.isRunningTotal(c))
		}))
	})
}

// tick returns the even step by which a column of times advances, in seconds, or 0.
func (s *sheet) tick(c *column) float64 {
	if c.kind != moment && (!c.vague || c.Quantity != metric.Duration) {
		return 0
	}
	var steps []float64
	previous := math.NaN()
	for row := 0; row < len(s.rows) && len(steps) < mostTicks; row++ {
		if row > 0 && s.cell(row, c) == s.cell(row-1, c) {
			continue
		}
		now, ok := s.seconds(c, s.cell(row, c))
		if !ok {
			return 0
		}
		if row > 0 && now != previous { // a tick may have a row for each device
			steps = append(steps, now-previous)
		}
		previous = now
	}
	if len(steps)+1 < leastTicks {
		return 0
	}
	slices.Sort(steps)
	step := steps[len(steps)/2]
	slack := step / 2
	if c.kind != moment {
		slack = step / 100 // times that were measured may rise too, but not so evenly
	}
	if even := group.Filter(steps, func(other float64) bool { return math.Abs(other-step) <= slack }); 5*len(even) < 4*len(steps) {
		return 0
	}
	return step
}

// seconds reads a date, a time of day or a count of seconds.
func (s *sheet) seconds(c *column, cell string) (float64, bool) {
	if when, ok := lex.ParseDate(cell, lex.UnknownOrder); ok && c.kind == moment {
		return float64(when.UnixMilli()) / 1000, true
	}
	if when, err := time.Parse(time.TimeOnly, cell); err == nil {
		return float64(when.UnixMilli()) / 1000, true
	}
	n, ok := s.number(c, cell)
	return n.Value, ok
}

// isRunningTotal reports whether a column that is no throughput rises and never falls.
func (s *sheet) isRunningTotal(c *column) bool {
	previous := math.Inf(-1)
	for row := range min(len(s.rows), mostTicks) {
		n, ok := s.number(c, s.cell(row, c))
		if !ok || n.Value < previous {
			return false
		}
		previous = n.Value
	}
	return c.Quantity != metric.Rate && !c.Is(metric.Latency) && s.countDistinct(c, leastTicks) == leastTicks
}
