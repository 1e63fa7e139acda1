package cause

import (
	"cmp"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/incident"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/pace"
)

var commit = regexp.MustCompile(`(?i)^(commit|end|prepare transaction)\b`)

func isCommit(query string) bool { return commit.MatchString(query) }

// statementOf returns what the log shows a process to have been running for most of a stall, or nil.
func (in *inquiry) statementOf(pid int, stall pace.Span) *measure.Event {
	for _, e := range in.eventsDuring(stall, incident.SlowStatement) {
		if e.PID == pid && in.spanOf(e).Overlap(stall) >= stall.Length()/2 {
			return &e
		}
	}
	return nil
}

// isClient tells from the samples whether the holder of a lock is one of the benchmark's sessions:
// by its application, or by whether it was at work in the rest of the run as those behind it were.
func (in *inquiry) isClient(holder int, behind []*waiter, during tally) (isClient, isKnown bool) {
	applications, regular := map[string]float64{}, 0
	for _, w := range behind {
		if p := cmp.Or(during.processes[w.pid], in.calm.processes[w.pid]); p != nil {
			applications[p.activity.Application]++
		}
		if in.isRegular(w.pid) {
			regular++
		}
	}
	if p := cmp.Or(during.processes[holder], in.calm.processes[holder]); p != nil && len(applications) > 0 && p.activity.Application != commonest(applications) {
		return false, true
	}
	if 2*regular <= len(behind) {
		return false, false
	}
	// A client is seldom caught at work under a light load, so only busy ones show that the holder is unlike them.
	const busy = 10
	usual := median(group.Map(behind, func(w *waiter) float64 { return float64(cmp.Or(in.calm.processes[w.pid], &process{}).atWork) }))
	own := float64(cmp.Or(in.calm.processes[holder], &process{}).atWork)
	return own >= usual/5, own >= usual/5 || usual >= busy
}

// isAmongClients reports that the holder is a client though as many sessions wait as there are clients, since strangers wait too.
func (in *inquiry) isAmongClients(holder int, behind []*waiter, during tally) bool {
	isClient, _ := in.isClient(holder, behind, during)
	return isClient && len(group.Filter(behind, func(w *waiter) bool { return in.isRegular(w.pid) })) < in.serverClients(during)
}

// holderDoing tells what the holder did meanwhile, from its statement in the log or else from the samples.
func (in *inquiry) holderDoing(holder int, statement *measure.Event, during tally) []measure.Evidence {
	var f finding
	switch p := during.processes[holder]; {
	case statement != nil && statement.Query != "":
		f.add(incident.Cause, statement.Origin, "That process was running: %s", label.ShortQuery(statement.Query))
	case p != nil && strings.HasPrefix(p.activity.State, "idle in"):
		f.add(incident.Cause, during.first, "That process was idle in a transaction.")
	case p != nil && p.atWork > 0 && commonest(p.events) != incident.Running:
		f.add(incident.Cause, during.first, "That process was in %s.", commonest(p.events))
	}
	return f.evidence
}
