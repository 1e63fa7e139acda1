// Package cause says why a run stalled, from what logs, samplers and monitors saw. It sets
// the stall against the rest of the run, and names no cause for nearness in time alone.
// docs/stalls.md has the rules. All times are milliseconds since the start of the run.
package cause

import (
	"cmp"
	"fmt"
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

// Seen is all that watched one run.
type Seen struct {
	Run *pace.Run
	// Clients is 0 if their number is not known.
	Clients int
	// Log is a file of the server's log, or empty if none covers the run.
	Log    string
	Events []measure.Event
	// Waits is nil if no samples cover the run.
	Waits  *Samples
	Gauges []Gauge
}

const noClock = "The run has no time of day, so no log or sample can be set beside it; pgbench prints one under --progress-timestamp or -l."

// finding is what one kind of evidence says.
type finding struct {
	// cause is empty if it explains nothing.
	cause, waitEvent string
	blocker          int
	evidence         []measure.Evidence
}

func (f *finding) add(bearing string, origin measure.Origin, format string, args ...any) {
	f.evidence = append(f.evidence, measure.Evidence{Bearing: bearing, Text: fmt.Sprintf(format, args...), Origin: origin})
}

// inquiry holds what is worked out once for all stalls of a run.
type inquiry struct {
	Seen
	// calm has all sessions outside the stalls, and calmClients all but the strangers.
	calm, calmClients tally
	// application is that of the benchmark's sessions, if it is known.
	application string
	usual       []float64
}

// Explain returns the run's stalls, without their labels and their run.
func Explain(seen Seen) []measure.Stall {
	if len(seen.Run.Stalls) == 0 {
		return nil
	}
	in := &inquiry{Seen: seen}
	in.calm, in.usual = in.calmWaits(), group.Map(seen.Gauges, in.usualOf)
	if seen.Waits != nil {
		in.application = ApplicationOf(seen.Waits.Looks)
	}
	in.calmClients = tallyOfSome(in.calm.looks, func(pid int) bool { return !in.isStranger(pid, in.calm) })
	usualRate, harmless := seen.Run.Usual(), in.harmlessWork()
	return group.Map(seen.Run.Stalls, func(step pace.Step) measure.Stall {
		stall := measure.Stall{Origin: measure.Origin{Source: seen.Run.Source, Line: step.Line}, Start: step.Start, Duration: step.Length(), Speed: step.Rate() / usualRate}
		stall.Resolution = seen.Run.ResolutionOf(step.Span)
		if seen.Run.Start == nil {
			stall.Evidence = []measure.Evidence{{Bearing: incident.Missing, Text: noClock}}
			return stall
		}
		f := in.explain(step.Span)
		stall.Time, stall.Evidence = new(seen.Run.At(step.Start)), slices.Concat(f.evidence, in.workDuring(step.Span, f), harmless)
		stall.Cause, stall.WaitEvent, stall.Blocker = unlessZero(f.cause), unlessZero(f.waitEvent), unlessZero(f.blocker)
		if f.cause == "" && !seen.Run.Unexplained(step.Span) {
			stall.Evidence = append(stall.Evidence, in.missing(step.Span)...)
		}
		return stall
	})
}

func unlessZero[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}

// explain takes the first cause that holds. Swapping and a lack of CPU go before the wait events,
// since a process that cannot run stays in the wait that it was last in.
func (in *inquiry) explain(stall pace.Span) finding {
	during := in.waitsDuring(stall)
	if f := in.clientPause(stall); len(f.evidence) > 0 {
		return f
	}
	all := []finding{in.restart(stall), in.lock(stall, during), in.replication(during), in.memory(stall), in.cpu(stall), in.storageWaits(during), in.device(stall)}
	at := slices.IndexFunc(all, func(f finding) bool { return f.cause != "" })
	var whole finding
	if at >= 0 {
		whole = all[at]
	} else {
		all = slices.Concat([]finding{in.samplerPause(stall, during), in.monitorPause(stall), in.otherWaits(during)}, all)
	}
	for i, f := range all {
		for _, e := range f.evidence {
			switch {
			case i == at, at >= 0 && e.Bearing == incident.RuledOut:
				continue
			case e.Bearing == incident.Cause:
				e.Bearing = incident.Symptom
			}
			whole.evidence = append(whole.evidence, e)
		}
		if at < 0 {
			whole.waitEvent = cmp.Or(whole.waitEvent, f.waitEvent)
		}
	}
	return whole
}

// clientPause tells of a stall that no transaction lasted through, and that the server so cannot have caused by making them wait.
func (in *inquiry) clientPause(stall pace.Span) (f finding) {
	if in.Run.Unexplained(stall) {
		if f = in.restart(stall); f.cause == "" {
			f.add(incident.Missing, measure.Origin{Source: in.Run.Source},
				"No transaction took that long, so look at the client first: it may have waited to connect, or its clock was set. The log's tps counts that time.")
		}
	}
	return f
}

// missing says what to collect next time.
func (in *inquiry) missing(stall pace.Span) []measure.Evidence {
	var wanted []string
	if in.Log == "" {
		wanted = append(wanted, "the server's log with log_lock_waits on")
	}
	if in.Waits == nil || !in.Waits.covers(stall) {
		wanted = append(wanted, "samples of pg_stat_activity")
	} else if !in.calm.hasPIDs() {
		wanted = append(wanted, "pid and pg_blocking_pids(pid) in the samples")
	}
	if len(in.readings(metric.RunQueue, stall)) == 0 {
		wanted = append(wanted, "vmstat -t 1")
	}
	if !slices.ContainsFunc(in.Gauges, func(g Gauge) bool { return g.Metric.Name == metric.DeviceWait.Name && len(g.during(stall)) > 0 }) {
		wanted = append(wanted, "iostat -xt 1")
	}
	text := "Next time, keep " + phrase.And(wanted) + "."
	if len(wanted) == 0 {
		text = "Next time, watch the client's machine, the network and the kernel's log too."
	}
	return []measure.Evidence{{Bearing: incident.Missing, Text: text}}
}

// isCalm reports whether a span keeps a second away from all stalls, whose edges are not exact.
func (in *inquiry) isCalm(span pace.Span) bool {
	const margin = 1000
	stalls := in.Run.Stalls
	next, _ := slices.BinarySearchFunc(stalls, span.Start-margin, func(s pace.Step, at float64) int { return cmp.Compare(s.End, at) })
	return next == len(stalls) || stalls[next].Start > span.End+margin
}

// sessions words a number of the run's clients: "All 4 clients", "3 of the 4 clients", "3 sessions".
func (in *inquiry) sessions(count float64) string {
	switch n := max(1, int(math.Round(count))); {
	case in.Clients == 0:
		return unit.Plural(n, "session")
	case in.Clients == 1:
		return "The client"
	case n >= in.Clients:
		return "All " + unit.Plural(in.Clients, "client")
	default:
		return fmt.Sprintf("%d of the %s", n, unit.Plural(in.Clients, "client"))
	}
}

func median(values []float64) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}
