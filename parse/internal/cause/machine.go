package cause

import (
	"cmp"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/incident"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/pace"
)

// Gauge is one figure of a system monitor during one run.
type Gauge struct {
	Metric         metric.Metric
	Device, Source string
	// Points ascend. Their times are cut to whole seconds, so each may be up to a second later than it says.
	Points []measure.Point
}

func spanOf(p measure.Point) pace.Span { return pace.Span{Start: p.Start, End: p.End} }

// during returns the reports that lie at least half within a span.
func (g Gauge) during(span pace.Span) []measure.Point {
	first, _ := slices.BinarySearchFunc(g.Points, span.Start, func(p measure.Point, at float64) int { return cmp.Compare(p.End, at) })
	var points []measure.Point
	for _, p := range g.Points[first:] {
		if p.Start >= span.End {
			break
		}
		if own := spanOf(p); own.Overlap(span) >= own.Length()/2 {
			points = append(points, p)
		}
	}
	return points
}

func valuesOf(points []measure.Point) []float64 {
	return group.Map(group.Filter(points, func(p measure.Point) bool { return p.Value != nil }), func(p measure.Point) float64 { return *p.Value })
}

// usualOf is NaN where too little of the run is calm.
func (in *inquiry) usualOf(g Gauge) float64 {
	const leastCalm = 3
	values := valuesOf(group.Filter(g.Points, func(p measure.Point) bool { return in.isCalm(spanOf(p)) }))
	if len(values) < leastCalm {
		return math.NaN()
	}
	return median(values)
}

// reading is a gauge in a stall and outside it.
type reading struct {
	device           string
	now, peak, usual float64
	measure.Origin
}

// readings has one for each device, or for the machine. It is empty if no monitor shows the figure both in and outside the stall.
func (in *inquiry) readings(m metric.Metric, stall pace.Span) []reading {
	var all []reading
	for i, g := range in.Gauges {
		if g.Metric.Name != m.Name || math.IsNaN(in.usual[i]) {
			continue
		}
		points := g.during(stall)
		if values := valuesOf(points); len(values) > 0 {
			all = append(all, reading{g.Device, median(values), slices.Max(values), in.usual[i], measure.Origin{Source: g.Source, Line: points[0].Line}})
		}
	}
	return all
}

// total adds up some figures of the machine. It reports false if none is known.
func (in *inquiry) total(stall pace.Span, metrics ...metric.Metric) (sum reading, known bool) {
	for _, m := range metrics {
		for _, r := range in.readings(m, stall) {
			sum.now, sum.usual, sum.Origin, known = sum.now+r.now, sum.usual+r.usual, r.Origin, true
		}
	}
	return sum, known
}

func (in *inquiry) memory(stall pace.Span) (f finding) {
	const least, times = 1 << 20, 10 // bytes a second
	switch swap, known := in.total(stall, metric.SwapIn, metric.SwapOut); {
	case !known:
	case swap.now >= max(least, times*swap.usual):
		f.cause = incident.Memory
		f.add(incident.Cause, swap.Origin, "The machine swapped %s a second, against %s in the rest of the run.", unit.Size(swap.now), unit.Size(swap.usual))
	default:
		f.add(incident.RuledOut, swap.Origin, "The machine swapped no more than usual.")
	}
	return f
}

func (in *inquiry) cpu(stall pace.Span) (f finding) {
	const times, more, noIdle, stolen = 3, 8, 95, 50 // the last two are percentages
	queue, hasQueue := in.total(stall, metric.RunQueue)
	busy, _ := in.total(stall, metric.CPUUser, metric.CPUSystem, metric.CPUSteal)
	steal, _ := in.total(stall, metric.CPUSteal)
	switch {
	case steal.now >= max(stolen, times*steal.usual):
		f.cause = incident.CPU
		f.add(incident.Cause, steal.Origin, "The host took %.0f%% of the CPU time from this virtual machine, against %.0f%% in the rest of the run.", steal.now, steal.usual)
	case !hasQueue:
	case busy.now >= noIdle && queue.now >= max(times*queue.usual, queue.usual+more) && queue.now > queue.usual+float64(in.Clients):
		f.cause = incident.CPU
		f.add(incident.Cause, queue.Origin, "The CPU had no idle time, and %.0f processes wanted it, against %.0f in the rest of the run.", queue.now, queue.usual)
	case queue.now >= max(times*queue.usual, queue.usual+more):
		// So many may be the clients' own sessions, spinning or all woken at once.
		f.add(incident.Symptom, queue.Origin, "%.0f processes wanted the CPU, against %.0f in the rest of the run; it was %.0f%% busy.", queue.now, queue.usual, busy.now)
	default:
		f.add(incident.RuledOut, queue.Origin, "The CPU's run queue held %.0f, against %.0f in the rest of the run.", queue.now, queue.usual)
	}
	return f
}

// device finds a disk that hung. A request is counted when it ends, so the report after the stall counts too.
func (in *inquiry) device(stall pace.Span) (f finding) {
	const times, leastWait, leastBusy = 10, 10, 50 // a ratio, milliseconds, a percentage
	waits := group.Filter(in.readings(metric.DeviceWait, pace.Span{Start: stall.Start, End: stall.End + 1000}), func(r reading) bool { return r.usual > 0 })
	if len(waits) == 0 {
		return f
	}
	busy := map[string]float64{}
	for _, r := range in.readings(metric.DeviceBusy, stall) {
		busy[r.device] = r.peak
	}
	for _, r := range waits {
		if share, known := busy[r.device]; r.peak >= max(leastWait, times*r.usual) && (!known || share >= leastBusy) {
			f.cause = incident.IO
			f.add(incident.Cause, r.Origin, "Requests to %s took up to %s, against %s in the rest of the run.", r.device, unit.Duration(r.peak), unit.Duration(r.usual))
			return f
		}
	}
	f.add(incident.RuledOut, waits[0].Origin, "No disk was both busy and ten times as slow as usual.")
	return f
}

// monitorPause tells of a report that came far too late.
func (in *inquiry) monitorPause(stall pace.Span) (f finding) {
	for _, g := range in.Gauges {
		usual := median(group.Map(g.Points[:min(len(g.Points), 100)], func(p measure.Point) float64 { return p.End - p.Start }))
		for _, p := range g.during(stall) {
			if length := p.End - p.Start; length >= max(usual+2000, 2*usual) {
				f.add(incident.Symptom, measure.Origin{Source: g.Source, Line: p.Line}, "The system monitor paused for %s too, so the whole machine may have stood still.", phrase.Seconds(length))
				return f
			}
		}
	}
	return f
}
