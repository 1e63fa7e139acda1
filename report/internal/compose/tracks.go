package compose

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// maxTrackCurves is the number of colours that a track has for its lines.
const maxTrackCurves = 8

// track describes one panel of a stack.
type track struct {
	title string
	takes func(measure.Timeline) bool
	// curve names a timeline, and gives it its look.
	curve      func(measure.Timeline) doc.Curve
	piled, log bool
	// end, unless it is 0, is the top of the axis.
	end float64
	// standsIn marks what tells of the load where no load generator does.
	standsIn bool
}

// loadTracks show what a load generator saw. Its times always count from the start of the run.
func loadTracks() []track {
	return []track{
		{title: "Throughput", takes: func(t measure.Timeline) bool { return t.Unit == unit.TPS }, curve: func(t measure.Timeline) doc.Curve {
			if t.Metric == metric.TPS.Name {
				return doc.Curve{}
			}
			return doc.Curve{Name: t.Metric}
		}},
		{title: "Latency", log: true, takes: func(t measure.Timeline) bool {
			whole, _ := metric.SplitFigure(t.Metric)
			return whole == metric.TransactionLatency.Name
		}, curve: latencyCurve},
	}
}

// watchedTracks show what logs and samplers saw. Only stacks draw that.
func watchedTracks() (server, machine []track) {
	server = []track{
		{title: metric.LoggedStatements.Title, standsIn: true, takes: isOneOf(metric.LoggedStatements), curve: unnamedCurve},
		{title: metric.SlowestStatement.Title, standsIn: true, log: true, takes: isOneOf(metric.SlowestStatement), curve: unnamedCurve},
		{title: "Waits", piled: true, takes: isOneOf(metric.Sessions), curve: func(t measure.Timeline) doc.Curve {
			return doc.Curve{Name: t.Labels[label.WaitType], Hue: hueOfWait(t.Labels[label.WaitType])}
		}},
	}
	cpu := ofMachine("CPU", metric.CPUUser, metric.CPUSystem, metric.CPUIOWait, metric.CPUSteal)
	cpu.piled, cpu.end = true, 100
	return server, []track{
		ofMachine("Disk", metric.DeviceRead, metric.DeviceWrite), ofMachine("Disk wait", metric.DeviceWait), ofMachine("Disk busy", metric.DeviceBusy),
		cpu, ofMachine("Run queue", metric.RunQueue, metric.Blocked), ofMachine("Swap", metric.SwapIn, metric.SwapOut),
	}
}

// allTracks are in the order in which a stack has them.
func allTracks() []track {
	server, machine := watchedTracks()
	return slices.Concat(loadTracks(), server, []track{ofIO("I/O time", unit.Milliseconds), ofIO("I/O", unit.Bytes)}, machine)
}

func isIn(tracks []track, t measure.Timeline) bool {
	return slices.ContainsFunc(tracks, func(one track) bool { return one.takes(t) })
}

func isOfLoad(t measure.Timeline) bool { return isIn(loadTracks(), t) }

func isWatched(t measure.Timeline) bool { return isIn(slices.Concat(watchedTracks()), t) }

// isOneOf asks for the unit too, since pg_stat_database also counts "sessions".
func isOneOf(metrics ...metric.Metric) func(measure.Timeline) bool {
	return func(t measure.Timeline) bool {
		return slices.ContainsFunc(metrics, func(m metric.Metric) bool { return m.Name == t.Metric && m.Unit == t.Unit })
	}
}

func unnamedCurve(measure.Timeline) doc.Curve { return doc.Curve{} }

// latencyCurve tells the figures of a latency apart by their names and dashes.
func latencyCurve(t measure.Timeline) doc.Curve {
	_, figure := metric.SplitFigure(t.Metric)
	if t.Metric == metric.LatencyAvg.Name {
		figure = "mean"
	}
	return doc.Curve{Name: cmp.Or(figure, t.Metric), Dash: map[string]int{"p99": 1, "max": 2}[figure]}
}

func ofMachine(title string, metrics ...metric.Metric) track {
	hues := map[string]doc.Hue{metric.CPUUser.Name: "work", metric.CPUSystem.Name: "system", metric.CPUIOWait.Name: "io", metric.CPUSteal.Name: "other"}
	return track{title: title, takes: isOneOf(metrics...), curve: func(t measure.Timeline) doc.Curve {
		curve := doc.Curve{Name: t.Labels[label.Device], Hue: hues[t.Metric]}
		if len(metrics) > 1 {
			curve.Name = joined(" ", curve.Name, metrics[slices.IndexFunc(metrics, func(m metric.Metric) bool { return m.Name == t.Metric })].Title)
		}
		return curve
	}}
}

// ofIO takes the rates of pg_stat_io and pg_stat_wal that count a unit.
func ofIO(title, counted string) track {
	return track{
		title: title,
		takes: func(t measure.Timeline) bool {
			return t.Unit == counted+"/s" && slices.Contains([]*metric.View{metric.StatIO, metric.StatWAL}, metric.OfDerived(t.Metric).View)
		},
		curve: func(t measure.Timeline) doc.Curve {
			return doc.Curve{Name: joined(" ", t.Labels[label.Object], t.Metric)}
		},
	}
}

// choose returns the timelines of one file, since iostat and vmstat both count the same CPU time.
// That file is the one that tells the most apart, and then the one with the most points.
func (t track) choose(all []measure.Timeline) []measure.Timeline {
	files := group.By(group.Filter(all, t.takes), func(t measure.Timeline) string { return t.Source })
	if len(files) == 0 || t.standsIn && slices.ContainsFunc(all, isOfLoad) {
		return nil
	}
	return slices.MaxFunc(files, func(x, y []measure.Timeline) int {
		return cmp.Or(cmp.Compare(len(x), len(y)), cmp.Compare(len(x[0].Labels), len(y[0].Labels)), cmp.Compare(len(x[0].Points), len(y[0].Points)))
	})
}

// stacked returns the timelines that its tracks take.
func (c course) stacked() []measure.Timeline {
	return slices.Concat(group.Map(allTracks(), func(t track) []measure.Timeline { return t.choose(c.timelines) })...)
}

// tracks leaves out what was zero throughout, such as idle disks, unless it is the load.
func (c course) tracks(length float64, points int) []doc.Track {
	var tracks []doc.Track
	for _, t := range allTracks() {
		timelines := group.Map(t.choose(c.timelines), func(t measure.Timeline) measure.Timeline {
			t.Points = group.Filter(t.Points, func(p measure.Point) bool { return p.End > 0 && p.Start < length })
			return t
		})
		timelines = group.Filter(timelines, func(t measure.Timeline) bool { return peakOf(t) > 0 || t.Unit == unit.TPS && len(t.Points) > 0 })
		if len(timelines) > 0 {
			tracks = append(tracks, t.draw(timelines, c.stalls, timeAxis(length), points))
		}
	}
	return tracks
}

func (t track) draw(timelines []measure.Timeline, stalls []measure.Stall, x unit.Scale, points int) doc.Track {
	y := unit.Scale{Name: timelines[0].Unit, Factor: 1}
	t.log = t.log && spansDecades(timelines)
	if !t.log {
		y = unit.ScaleFor(y.Name, peakOf(timelines...))
	}
	drawn := doc.Track{Y: doc.Axis{Title: withUnit(t.title, y), Log: t.log, End: t.end}, Piled: t.piled}
	if t.piled {
		slices.SortStableFunc(timelines, func(x, y measure.Timeline) int { return compareHues(t.curve(x).Hue, t.curve(y).Hue) })
		drawn.Curves = piled(timelines, stalls, points/min(len(timelines), 3), x, y)
	} else {
		if all := len(timelines); all > maxTrackCurves {
			slices.SortStableFunc(timelines, func(x, y measure.Timeline) int { return cmp.Compare(peakOf(y), peakOf(x)) })
			timelines = timelines[:maxTrackCurves]
			drawn.Y.Title += fmt.Sprintf(", the highest %d of %d", maxTrackCurves, all)
		}
		drawn.Curves = group.Map(timelines, func(t measure.Timeline) doc.Curve { return stepped(t, stalls, points, x, y) })
	}
	for i, timeline := range timelines {
		look := t.curve(timeline)
		drawn.Curves[i].Name, drawn.Curves[i].Hue, drawn.Curves[i].Dash = look.Name, look.Hue, look.Dash
	}
	if len(timelines) == 1 { // the first colour would pass for the baseline's
		drawn.Curves[0].Variant = timelines[0].Labels[label.Variant]
	}
	return drawn
}

// spansDecades reports whether a linear axis would flatten the lower values.
func spansDecades(timelines []measure.Timeline) bool {
	flat := peakOf(timelines...) / 20
	return slices.ContainsFunc(timelines, func(t measure.Timeline) bool {
		return slices.ContainsFunc(t.Points, func(p measure.Point) bool { return p.Value != nil && *p.Value > 0 && *p.Value < flat })
	})
}

func peakOf(timelines ...measure.Timeline) float64 {
	peak := 0.0
	for _, t := range timelines {
		for _, point := range t.Points {
			if point.Value != nil {
				peak = max(peak, *point.Value)
			}
		}
	}
	return peak
}
