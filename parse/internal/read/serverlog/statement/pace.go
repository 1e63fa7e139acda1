package statement

import (
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog/entry"
	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog/record"
)

const (
	mostPoints = 256
	// LeastForPace is the fewest executions that are worth a timeline.
	LeastForPace = 50
	second       = 1000 * millisecond
)

// Pace counts executions by the time when they ended.
type Pace struct {
	from entry.Stamp
	// length and width are in microseconds. The last interval also takes what is left of the length.
	length, width   int64
	counts, slowest []int64
	origin          measure.Origin
}

// NewPace covers so many microseconds, which must be above 0.
func NewPace(from entry.Stamp, length int64) *Pace {
	// Whole seconds, since %t has no finer ones.
	width := int64(second)
	for _, seconds := range [...]int64{2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 3 * 3600, 6 * 3600, 12 * 3600, 24 * 3600} {
		if length/width > mostPoints {
			width = seconds * second
		}
	}
	for length/width > mostPoints {
		width *= 2
	}
	points := max(1, length/width)
	return &Pace{from: from, length: length, width: width, counts: make([]int64, points), slowest: make([]int64, points)}
}

// Add passes over an execution that ended outside of its time.
func (p *Pace) Add(e *Execution) {
	if since, known := record.Between(p.from, e.End); known && since >= 0 && since <= p.length {
		i := min(since/p.width, int64(len(p.counts)-1))
		p.counts[i], p.slowest[i] = p.counts[i]+1, max(p.slowest[i], e.Duration)
		if p.origin.Source == "" {
			p.origin = e.Origin
		}
	}
}

// Timelines has the executions a second and the slowest of them, or nothing if there were none.
func (p *Pace) Timelines() []measure.Timeline {
	if p.origin.Source == "" {
		return nil
	}
	timeline := func(m metric.Metric) measure.Timeline {
		t := measure.Timeline{Metric: m.Name, Unit: m.Unit, Labels: measure.Labels{}, Origin: p.origin}
		if p.from.Basis == entry.Absolute {
			t.Start = new(measure.Instant(p.from.Micros))
		}
		return t
	}
	rate, slowest := timeline(metric.LoggedStatements), timeline(metric.SlowestStatement)
	for i, count := range p.counts {
		start, end := int64(i)*p.width, int64(i+1)*p.width
		if i == len(p.counts)-1 {
			end = p.length
		}
		point := measure.Point{Start: float64(start) / millisecond, End: float64(end) / millisecond}
		rate.Points, slowest.Points = append(rate.Points, point), append(slowest.Points, point)
		rate.Points[i].Value = new(float64(count) * second / float64(end-start))
		if count > 0 {
			slowest.Points[i].Value = new(float64(p.slowest[i]) / millisecond)
		}
	}
	return []measure.Timeline{rate, slowest}
}
