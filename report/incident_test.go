package report_test

import (
	"fmt"
	"math"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/incident"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/measure"
)

// noon is 2026-03-02 12:00:00 UTC, when every made-up run starts.
const noon = measure.Instant(1772452800e6)

func after(seconds float64) measure.Instant { return noon + measure.Instant(seconds*1e6) }

// recording makes up the results of runs, with a point for each second.
type recording struct {
	compare.Result
	seconds int
}

func (r *recording) addRun(id, variant string) {
	r.Runs = append(r.Runs, measure.Run{ID: id, Labels: measure.Labels{"variant": variant}, Start: new(noon), Duration: new(float64(r.seconds) * 1000)})
	r.add(metric.TPS, "pgbench.txt", func(s float64) float64 { return 1000 + 100*math.Sin(s) })
}

func (r *recording) run() measure.Run { return r.Runs[len(r.Runs)-1] }

// add gives the last run a timeline. Labels are names and values in turn.
func (r *recording) add(m metric.Metric, source string, at func(second float64) float64, labels ...string) *measure.Timeline {
	t := measure.Timeline{Metric: m.Name, Unit: m.Unit, Run: r.run().ID, Start: r.run().Start,
		Labels: measure.Labels{"variant": r.run().Labels["variant"]}, Origin: measure.Origin{Source: source}}
	for i := 0; i < len(labels); i += 2 {
		t.Labels[labels[i]] = labels[i+1]
	}
	for s := range r.seconds {
		t.Points = append(t.Points, measure.Point{Start: float64(s) * 1000, End: float64(s+1) * 1000, Value: new(at(float64(s)))})
	}
	r.Timelines = append(r.Timelines, t)
	return &r.Timelines[len(r.Timelines)-1]
}

// stop makes the last run complete nothing for some seconds.
func (r *recording) stop(from, length int) *measure.Stall {
	for _, t := range r.Timelines {
		if t.Run == r.run().ID && t.Metric == metric.TPS.Name {
			for _, point := range t.Points[from : from+length] {
				*point.Value = 0
			}
		}
	}
	r.Stalls = append(r.Stalls, measure.Stall{Run: r.run().ID, Labels: r.run().Labels, Origin: measure.Origin{Source: "pgbench.txt", Line: from},
		Time: new(after(float64(from))), Start: float64(from) * 1000, Duration: float64(length) * 1000})
	return &r.Stalls[len(r.Stalls)-1]
}

func (r *recording) log(kind string, from, length float64, subject string) *measure.Event {
	r.Events = append(r.Events, measure.Event{Kind: kind, Run: r.run().ID, Labels: r.run().Labels, Time: after(from), Duration: new(length * 1000),
		Subject: subject, Origin: measure.Origin{Source: "postgresql.log", Line: len(r.Events) + 1}})
	return &r.Events[len(r.Events)-1]
}

func level(value float64) func(float64) float64 { return func(float64) float64 { return value } }

// lockedRun has 40 s, of which those from 20 to 23 went to a lock, with a user's text wherever one can appear.
func lockedRun(text string) *recording {
	r := &recording{seconds: 40}
	r.Answer.Text = "Nothing completed for 3 s."
	r.addRun("pgbench.txt:1", "")
	during := func(inside, outside float64) func(float64) float64 {
		return func(s float64) float64 { return map[bool]float64{true: inside, false: outside}[s >= 20 && s < 23] }
	}
	r.add(metric.LatencyAvg, "pgbench.txt", during(2500, 4))
	r.add(metric.Sessions, "waits.csv", during(4, 0.5), "wait_event_type", "Lock")
	r.add(metric.Sessions, "waits.csv", during(0, 2), "wait_event_type", "CPU")
	r.add(metric.Sessions, "waits.csv", during(0, 1), "wait_event_type", text)
	r.add(metric.DeviceWrite, "iostat.log", during(0, 8<<20), "device", text)
	r.add(metric.DeviceRead, "iostat.log", during(0, 1<<20), "device", text)
	for _, source := range []string{"iostat.log", "vmstat.log"} {
		r.add(metric.CPUUser, source, during(1, 60))
		r.add(metric.CPUSystem, source, during(1, 25))
	}
	r.add(metric.SwapIn, "vmstat.log", level(0))
	r.log(incident.Checkpoint, -5, 15, "time")
	r.log(incident.LockWait, 20, 3, text).Holders = []int{13238}
	r.log(incident.Error, 30, 0, text).Duration = nil
	stall := r.stop(20, 3)
	stall.Cause, stall.WaitEvent, stall.Blocker = new(incident.Lock), new("Lock:relation"), new(13238)
	stall.Evidence = []measure.Evidence{
		{Bearing: incident.Cause, Text: "All 4 clients waited for " + text + ".", Origin: measure.Origin{Source: "waits.csv", Line: 412}},
		{Bearing: incident.RuledOut, Text: "The checkpoint had ended.", Origin: measure.Origin{Source: "postgresql.log", Line: 1}},
	}
	return r
}

// manyRuns has runs of two variants in turns, each with samples of its waits.
func manyRuns(runs, seconds int, each func(r *recording, run int)) *recording {
	r := &recording{seconds: seconds}
	r.Variants = []measure.Variant{{Name: "master"}, {Name: "patch"}}
	for run := range runs {
		r.addRun(fmt.Sprintf("results/%s/run%d.txt:1", r.Variants[run%2].Name, run/2+1), r.Variants[run%2].Name)
		r.add(metric.Sessions, "waits.csv", func(s float64) float64 { return 2 + math.Cos(s) }, "wait_event_type", "IO")
		each(r, run)
	}
	return r
}

// profile has the milliseconds that a transaction spent in some wait events, at 500 tps.
func profile(variant string, events []string, times ...float64) compare.WaitProfile {
	p := compare.WaitProfile{Variant: variant, Runs: 1, Samples: 200, Origin: measure.Origin{Source: variant + "/waits.csv", Line: 1}}
	for i, event := range events {
		p.Events = append(p.Events, compare.WaitShare{Event: event, Sessions: times[i] / 2, PerTransaction: &times[i]})
	}
	return p
}
