package cause

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/incident"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/pace"
)

// Samples are the looks at pg_stat_activity during one run.
type Samples struct {
	Looks []Look
	// Span is the time that the sampler covered, and Interval its usual step.
	pace.Span
	Interval float64
	// Coarse says that the times were cut to whole seconds.
	Coarse bool
	// OmitsIdle says that a look at which no session was at work leaves no trace.
	OmitsIdle bool
}

// Look is one sample.
type Look struct {
	At float64
	measure.Origin
	Sessions []block.Session
}

// EventOf is the wait event of a client's session that is at work, and empty for any other.
//
//	active, Lock, relation               Lock:relation
//	active, without a wait event         CPU
//	idle; or a checkpointer              nothing
func EventOf(a *block.Activity) string {
	switch {
	case a.Backend != "" && a.Backend != "client backend", a.State == "idle", a.WaitType == "Activity", strings.HasPrefix(a.WaitEvent, "Vacuum"):
		return ""
	case a.WaitType == "" && a.WaitEvent == "" && strings.HasPrefix(a.State, "idle"):
		return clientRead
	case a.WaitType == "" || a.WaitEvent == "" || a.WaitType == a.WaitEvent:
		return cmp.Or(a.WaitType, a.WaitEvent, incident.Running)
	}
	return a.WaitType + ":" + a.WaitEvent
}

// ApplicationOf is the name by which pgbench's sessions are known in some looks, or empty if none has it.
func ApplicationOf(looks []Look) string {
	for _, look := range looks {
		for _, s := range look.Sessions {
			if strings.HasPrefix(s.Application, "pgbench") {
				return s.Application
			}
		}
	}
	return ""
}

const clientRead = "Client:ClientRead"

// TypeOf is "Lock" for "Lock:relation".
func TypeOf(event string) string {
	kind, _, _ := strings.Cut(event, ":")
	return kind
}

func (s *Samples) covers(span pace.Span) bool { return s.Overlap(span) >= span.Length()/2 }

// Within returns the looks from the start of a span up to, but not including, its end.
func (s *Samples) Within(span pace.Span) []Look {
	index := func(at float64) int {
		i, _ := slices.BinarySearchFunc(s.Looks, at, func(look Look, at float64) int { return cmp.Compare(look.At, at) })
		return i
	}
	return s.Looks[index(span.Start):max(index(span.Start), index(span.End))]
}

// tally sums up some looks.
type tally struct {
	looks []Look
	first measure.Origin
	// counts tells whose sessions were summed up, by their pid.
	counts func(pid int) bool
	// events counts the sessions that were at work, over all looks.
	events    map[string]float64
	processes map[int]*process
}

// process is one session over those looks.
type process struct {
	atWork   int
	events   map[string]float64
	blockers map[int]float64
	// activity is the last that was seen.
	activity *block.Activity
}

func tallyOf(looks []Look) tally { return tallyOfSome(looks, func(int) bool { return true }) }

func tallyOfSome(looks []Look, counts func(pid int) bool) tally {
	t := tally{looks: looks, counts: counts, events: map[string]float64{}, processes: map[int]*process{}}
	if len(looks) > 0 {
		t.first = looks[0].Origin
	}
	names := map[*block.Activity]string{}
	for _, look := range looks {
		for _, s := range look.Sessions {
			if !counts(int(s.PID)) {
				continue
			}
			event, named := names[s.Activity]
			if !named {
				event = EventOf(s.Activity)
				names[s.Activity] = event
			}
			if event != "" {
				t.events[event] += float64(s.Count)
			}
			if s.PID != 0 {
				t.addProcess(s, event)
			}
		}
	}
	return t
}

func (t tally) addProcess(s block.Session, event string) {
	p := t.processes[int(s.PID)]
	if p == nil {
		p = &process{events: map[string]float64{}, blockers: map[int]float64{}}
		t.processes[int(s.PID)] = p
	}
	if p.activity = s.Activity; event != "" {
		p.atWork++
		p.events[event]++
	}
	if s.Blockers != nil {
		for _, blocker := range *s.Blockers {
			p.blockers[blocker]++
		}
	}
}

func (t tally) hasPIDs() bool { return len(t.processes) > 0 }

// mean is the number of sessions in the events that pass a test.
func (t tally) mean(test func(event string) bool) float64 {
	total := 0.0
	for event, count := range t.events {
		if test(event) {
			total += count
		}
	}
	return total / float64(max(1, len(t.looks)))
}

// typical is that number at the middle look. At a stall's edges the clients are still piling up, or already let go.
func (t tally) typical(test func(event string) bool) float64 {
	if len(t.looks) == 0 {
		return 0
	}
	return median(group.Map(t.looks, func(look Look) float64 { return tallyOfSome([]Look{look}, t.counts).mean(test) }))
}

// commonest returns the key of the highest count, and of equal ones the lowest.
func commonest[K cmp.Ordered](counts map[K]float64) (key K) {
	most := 0.0
	for _, candidate := range slices.Sorted(maps.Keys(counts)) {
		if counts[candidate] > most {
			key, most = candidate, counts[candidate]
		}
	}
	return key
}

func (in *inquiry) calmWaits() tally {
	if in.Waits == nil {
		return tallyOf(nil)
	}
	return tallyOf(group.Filter(in.Waits.Looks, func(look Look) bool { return in.isCalm(pace.Span{Start: look.At, End: look.At}) }))
}

// leastCalmLooks is what it takes to know the usual waits.
const leastCalmLooks = 5

// waitsDuring is empty unless the sampler looked about as often as usual: a look or two at the edge of a gap say nothing of it.
func (in *inquiry) waitsDuring(stall pace.Span) tally {
	if in.Waits == nil || len(in.calm.looks) < leastCalmLooks {
		return tallyOf(nil)
	}
	if in.Waits.Coarse { // a look may be a second later than it says
		stall.End -= min(1000, stall.Length()/2)
	}
	looks := in.Waits.Within(stall)
	if float64(len(looks)) < math.Floor(stall.Length()/in.Waits.Interval)/2 {
		return tallyOf(nil)
	}
	return tallyOf(looks)
}

// samplerPause tells of a sampler that was running before and after the stall, but has nothing of it.
func (in *inquiry) samplerPause(stall pace.Span, during tally) (f finding) {
	if in.Waits == nil || len(during.looks) > 0 || !in.Waits.covers(stall) || len(in.Waits.Looks) == 0 {
		return f
	}
	if len(in.calm.looks) < leastCalmLooks {
		f.add(incident.Missing, in.Waits.Looks[0].Origin, "The wait samples show too little of the rest of the run to set the stall against.")
		return f
	}
	middle := (stall.Start + stall.End) / 2
	before, after := in.Waits.Within(pace.Span{Start: math.Inf(-1), End: middle}), in.Waits.Within(pace.Span{Start: middle, End: math.Inf(1)})
	if len(before) == 0 || len(after) == 0 {
		return f
	}
	switch gap := after[0].At - before[len(before)-1].At; {
	case gap < 2*in.Waits.Interval:
		f.add(incident.Missing, after[0].Origin, "The wait samples are %s apart, and too few to tell.", unit.Duration(in.Waits.Interval))
	case in.Waits.OmitsIdle:
		f.add(incident.Symptom, after[0].Origin, "The wait samples stop for %s too: the sampler paused, or no session was at work.", phrase.Seconds(gap))
	default:
		f.add(incident.Symptom, after[0].Origin, "The sampler of waits paused for %s too, so more than the benchmark stood still.", phrase.Seconds(gap))
	}
	return f
}
