package cause

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/incident"
	"github.com/pgverdict/pgverdict/internal/unit"
)

const (
	// A class of waits explains a stall if it holds most clients, and so many points more of them than usual.
	mostClients, leastRise = 0.5, 0.3
)

func isLock(event string) bool { return TypeOf(event) == "Lock" }

// classOf is the cause that a wait event stands for, or empty. The spelling of events changed in 13 and in 17.
func classOf(event string) string {
	kind, name, _ := strings.Cut(strings.ToLower(strings.ReplaceAll(event, "_", "")), ":")
	if name == "" && kind != "io" {
		kind, name = "", kind
	}
	switch {
	case name == "syncrep" && kind != "lwlock":
		return incident.Replication
	case strings.HasPrefix(name, "wal") && slices.Contains([]string{"io", "lwlock", ""}, kind):
		return incident.WAL
	case kind == "io", name == "bufferio":
		return incident.IO
	}
	return ""
}

// isStranger reports a session that is surely none of the benchmark's: it is of another application,
// or it did nothing but wait for a lock while the run went on.
func (in *inquiry) isStranger(pid int, during tally) bool {
	const stuck = 0.25 // of the calm looks
	if p := cmp.Or(during.processes[pid], in.calm.processes[pid]); p != nil && in.application != "" {
		return p.activity.Application != in.application
	}
	p := in.calm.processes[pid]
	return p != nil && len(p.events) == 1 && isLock(commonest(p.events)) && float64(p.atWork) >= max(3, min(stuck*float64(len(in.calm.looks)), 2000/in.Waits.Interval))
}

// isRegular reports a session that was at work outside the stalls, as the benchmark's own are.
func (in *inquiry) isRegular(pid int) bool {
	p := in.calm.processes[pid]
	return p != nil && p.atWork >= 2 && !in.isStranger(pid, in.calm)
}

// areRegular reports whether the benchmark's sessions can be told from strangers by the rest of the run. Under pgbench -C
// they cannot, nor under a load so light that some of them were never caught at work.
func (in *inquiry) areRegular(during tally) bool {
	const oftenSeen = 8
	lead := 0
	var sightings []float64
	for pid, p := range during.processes {
		if in.isRegular(pid) {
			lead, sightings = lead+p.atWork, append(sightings, float64(in.calm.processes[pid].atWork))
		} else if !in.isStranger(pid, during) {
			lead -= p.atWork
		}
	}
	return lead > 0 && (len(sightings) >= in.Clients || median(sightings) >= oftenSeen)
}

// ofClients leaves out the sessions that came only with the stall, where they can be told.
func (in *inquiry) ofClients(during tally) tally {
	if !in.areRegular(during) {
		return tallyOfSome(during.looks, func(pid int) bool { return !in.isStranger(pid, during) })
	}
	return tallyOfSome(during.looks, in.isRegular)
}

// serverClients is the number of sessions that the benchmark had, which behind a pooler is less than its clients. It is 0 if unknown.
func (in *inquiry) serverClients(during tally) int {
	if !in.areRegular(during) {
		return in.Clients
	}
	known := 0
	for pid, p := range in.calm.processes {
		if (p.atWork > 0 || during.processes[pid] != nil && during.processes[pid].atWork > 0) && !in.isStranger(pid, during) {
			known++
		}
	}
	return min(known, cmp.Or(in.Clients, known))
}

// shareOf is the part of the clients that were in some events. Those that wait for a lock are left out, since they follow its holder.
func shareOf(t tally, clients int, test func(string) bool) float64 {
	free := max(t.mean(func(event string) bool { return !isLock(event) }), float64(clients)-t.mean(isLock))
	if free <= 0 {
		return 0
	}
	return t.mean(func(event string) bool { return !isLock(event) && test(event) }) / free
}

// standOut tests whether some events stood out, and words what was seen of the one of them that rose most.
func (in *inquiry) standOut(during tally, test func(string) bool) (event, words string) {
	own, clients := in.ofClients(during), in.serverClients(during)
	if now := shareOf(own, clients, test); len(own.looks) == 0 || now < mostClients || now-shareOf(in.calmClients, clients, test) < leastRise {
		return "", ""
	}
	rises := map[string]float64{}
	for event := range own.events {
		if is := func(other string) bool { return other == event }; test(event) && !isLock(event) {
			rises[event] = 1 + shareOf(own, clients, is) - shareOf(in.calmClients, clients, is)
		}
	}
	event = commonest(rises)
	is := func(other string) bool { return other == event }
	what := "waited on " + event
	if event == incident.Running {
		what = "ran without a wait event"
	}
	words = fmt.Sprintf("%s %s, against %s in the rest of the run.", in.sessions(own.typical(is)), what, usualSessions(in.calmClients.mean(is)))
	return event, words
}

func usualSessions(mean float64) string {
	if mean == 0 {
		return "none"
	}
	return unit.Short(mean, 2)
}

func (in *inquiry) waitClass(during tally, class string) (f finding) {
	if event, words := in.standOut(during, func(event string) bool { return classOf(event) == class }); event != "" {
		f.cause, f.waitEvent = class, event
		if behind := math.Round(in.ofClients(during).typical(isLock)); behind > 0 {
			words += fmt.Sprintf(" Another %.0f waited for locks, as clients do behind one that is stuck.", behind)
		}
		f.add(incident.Cause, during.first, "%s", words)
	}
	return f
}

func (in *inquiry) replication(during tally) finding {
	return in.waitClass(during, incident.Replication)
}

func (in *inquiry) storageWaits(during tally) finding {
	if f := in.waitClass(during, incident.WAL); f.cause != "" {
		return f
	}
	return in.waitClass(during, incident.IO)
}

// otherWaits tells what the clients did in a stall that no wait explains.
func (in *inquiry) otherWaits(during tally) (f finding) {
	if len(during.looks) == 0 {
		return f
	}
	own := in.ofClients(during)
	others := maps.Clone(own.events)
	maps.DeleteFunc(others, func(event string, _ float64) bool { return isLock(event) })
	top := commonest(others)
	event, words := in.standOut(during, func(event string) bool { return event == top })
	switch atWork := own.mean(func(event string) bool { return event != clientRead && !isLock(event) }); {
	case atWork < 0.5 && (own.mean(isLock) < 0.5 || top == clientRead):
		f.add(incident.Symptom, during.first, "The server was waiting for the clients, so look at their machine and the network.")
	case event != "" && event != incident.Running:
		f.waitEvent = event
		fallthrough
	case event != "":
		f.add(incident.Symptom, during.first, "%s", words)
	case top != "":
		f.add(incident.RuledOut, during.first, "No wait event stood out: the commonest, %s, is common in the rest of the run too.", top)
	}
	return f
}
