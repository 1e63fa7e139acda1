package witness

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/cause"
	"github.com/pgverdict/pgverdict/parse/internal/pace"
)

// takeGauges keeps a monitor's reports during the run for its stalls, and returns them as timelines.
// A figure that another monitor gave already, as vmstat and iostat both give the CPU, is left out.
func (r *Run) takeGauges(c *chain, offset func(lex.Moment) float64) []measure.Timeline {
	earlier := len(r.seen.Gauges)
	for _, p := range c.parts {
		ticks := p.Watch.Ticks
		first, _ := slices.BinarySearchFunc(ticks, 0.0, func(t block.Tick, at float64) int { return cmp.Compare(offset(t.At), at) })
		last, _ := slices.BinarySearchFunc(ticks, r.Pace.Length, func(t block.Tick, at float64) int { return cmp.Compare(offset(t.From), at) })
		for _, g := range p.Watch.Gauges {
			at := slices.IndexFunc(r.seen.Gauges, func(known cause.Gauge) bool { return known.Metric.Name == g.Metric.Name && known.Device == g.Device })
			if at < 0 && first < last {
				at, r.seen.Gauges = len(r.seen.Gauges), append(r.seen.Gauges, cause.Gauge{Metric: g.Metric, Device: g.Device, Source: p.file.Source})
			}
			for i := first; at >= earlier && i < last; i++ {
				point := measure.Point{Start: max(0, offset(ticks[i].From)), End: min(r.Pace.Length, offset(ticks[i].At)), Line: ticks[i].Line}
				if !math.IsNaN(g.Values[i]) {
					point.Value = &g.Values[i]
				}
				if point.End > point.Start {
					r.seen.Gauges[at].Points = append(r.seen.Gauges[at].Points, point)
				}
			}
		}
	}
	var timelines []measure.Timeline
	for _, g := range busiest(r.seen.Gauges[earlier:]) {
		if r.points == 0 || len(g.Points) == 0 {
			continue
		}
		t := measure.Timeline{Metric: g.Metric.Name, Unit: g.Metric.Unit, Labels: measure.Labels{},
			Origin: measure.Origin{Source: g.Source, Line: g.Points[0].Line}, Points: r.thin(g.Points)}
		if g.Device != "" {
			t.Labels[label.Device] = g.Device
		}
		timelines = append(timelines, t)
	}
	return timelines
}

// noteUnwatchedStalls tells of a monitor that covers a part of the run, but has no report of a stall.
func (r *Run) noteUnwatchedStalls(c *chain) []measure.Note {
	at := slices.IndexFunc(r.seen.Gauges, func(g cause.Gauge) bool { return g.Source == c.file().Source })
	for _, stall := range r.Pace.Stalls {
		if at >= 0 && !slices.ContainsFunc(r.seen.Gauges[at].Points, func(p measure.Point) bool {
			return 4*stall.Overlap(pace.Span{Start: p.Start, End: p.End}) >= p.End-p.Start
		}) {
			return []measure.Note{note.PartialCover.Say("This monitor has no report from within the stall %s into the run.", phrase.Seconds(stall.Start)).
				Advise("Let it report each second, from before the run until after it. If summer time began or ended meanwhile, give --tz.").In(c.file().Source)}
		}
	}
	return nil
}

// busiest keeps the gauges of the machine, and of the few devices that moved the most.
func busiest(gauges []cause.Gauge) []cause.Gauge {
	const most = 4
	moved := map[string]float64{}
	for _, g := range gauges {
		if g.Device != "" && (g.Metric.Name == metric.DeviceRead.Name || g.Metric.Name == metric.DeviceWrite.Name) {
			moved[g.Device] += *cmp.Or(meanOf(g.Points).Value, new(0.0))
		}
	}
	devices := slices.SortedFunc(maps.Keys(moved), func(x, y string) int { return cmp.Or(cmp.Compare(moved[y], moved[x]), cmp.Compare(x, y)) })
	return group.Filter(gauges, func(g cause.Gauge) bool { return slices.Index(devices, g.Device) < most })
}

// thin averages neighbouring points to fit the run's room. It never joins one in a stall with one outside.
func (r *Run) thin(points []measure.Point) []measure.Point {
	size := (len(points) + r.points - 1) / r.points
	stalls := slices.SortedFunc(slices.Values(r.Pace.Stalls), func(x, y pace.Step) int { return cmp.Compare(y.Length(), x.Length()) })
	stalls = stalls[:min(len(stalls), r.points/4)]
	isStalled := func(p measure.Point) bool {
		return slices.ContainsFunc(stalls, func(s pace.Step) bool { return s.Overlap(pace.Span{Start: p.Start, End: p.End}) > 0 })
	}
	var thinned []measure.Point
	for from, i := 0, 1; i <= len(points); i++ {
		if i == len(points) || i-from == size || isStalled(points[i]) != isStalled(points[from]) {
			thinned, from = append(thinned, meanOf(points[from:i])), i
		}
	}
	return thinned
}

func meanOf(points []measure.Point) (mean measure.Point) {
	var sum, length float64
	for i, p := range points {
		if mean.End = p.End; i == 0 {
			mean = p
		}
		if p.Value != nil {
			sum, length = sum+*p.Value*(p.End-p.Start), length+p.End-p.Start
		}
	}
	if len(points) > 1 && length > 0 {
		mean.Value = new(sum / length)
	}
	return mean
}
