package cause

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/incident"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/pace"
)

// waiter is a session that waited for a lock through most of a stall.
type waiter struct {
	pid     int
	event   string
	holders []int
	// query and since come only from the log.
	query string
	since measure.Instant
	// isOutsider marks one that cannot be a stalled client, though it may stand in their way.
	isOutsider bool
	measure.Origin
}

// waiters joins what the log and the samples say of each process.
func (in *inquiry) waiters(stall pace.Span, during tally) map[int]*waiter {
	all, waited := map[int]*waiter{}, map[int]float64{}
	logged := group.Filter(in.eventsDuring(stall, incident.LockWait), func(e measure.Event) bool { return e.PID != 0 && !strings.HasPrefix(e.Query, "autovacuum") })
	slices.SortStableFunc(logged, func(x, y measure.Event) int {
		return cmp.Compare(in.spanOf(x).Overlap(stall), in.spanOf(y).Overlap(stall))
	})
	for _, e := range logged { // the longest wait of each comes last
		if waited[e.PID] += in.spanOf(e).Overlap(stall); waited[e.PID] >= stall.Length()/2 {
			all[e.PID] = &waiter{e.PID, e.Subject, e.Holders, e.Query, e.Time, in.spanOf(e).End > stall.End+in.slack(stall), e.Origin}
		}
	}
	for pid, p := range during.processes {
		locks := tally{looks: during.looks, events: p.events}
		if locks.mean(isLock) < 0.5 {
			continue
		}
		if all[pid] == nil {
			all[pid] = &waiter{pid: pid, event: commonest(p.events), Origin: during.first}
		}
		if len(p.blockers) > 0 { // unlike the log's holders, these are the ones that are in its way
			all[pid].holders = []int{commonest(p.blockers)}
		}
	}
	for pid, w := range all {
		w.isOutsider = w.isOutsider || in.isStranger(pid, during)
	}
	// Clients may run into a lock one by one, but once all wait, nothing completes.
	if !slices.ContainsFunc(slices.Collect(maps.Values(all)), func(w *waiter) bool {
		return !w.isOutsider && (w.since == 0 || in.Run.Offset(w.since) >= stall.Start-in.slack(stall))
	}) {
		for _, w := range all {
			w.isOutsider = true
		}
	}
	return all
}

// slack is how far from a stall's edges its waits may begin and end. A log may cut its times to whole seconds.
func (in *inquiry) slack(stall pace.Span) float64 { return 1500 + in.Run.ResolutionOf(stall) }

// rootsOf follows a waiter's holders to those that wait for no lock themselves.
func rootsOf(w *waiter, all map[int]*waiter) []int {
	var roots []int
	queue, seen := slices.Clone(w.holders), map[int]bool{w.pid: true}
	for i := 0; i < len(queue); i++ {
		switch pid := queue[i]; {
		case seen[pid]:
		case all[pid] != nil:
			queue = append(queue, all[pid].holders...)
		default:
			roots = append(roots, pid)
		}
		seen[queue[i]] = true
	}
	return roots
}

// lock finds a lock that held the clients up from outside. One that a client holds is only a symptom of what that client waits for.
func (in *inquiry) lock(stall pace.Span, during tally) (f finding) {
	const nearlyAll = 0.8
	byPID, votes := in.waiters(stall, during), map[int]float64{}
	waiters := slices.SortedFunc(maps.Values(byPID), func(x, y *waiter) int { return cmp.Or(cmp.Compare(y.Source, x.Source), x.Line-y.Line, x.pid-y.pid) })
	queue, waiters := waiters, group.Filter(waiters, func(w *waiter) bool { return !w.isOutsider })
	for _, w := range waiters {
		for _, root := range rootsOf(w, byPID) {
			votes[root]++
		}
	}
	root, clients := commonest(votes), float64(in.serverClients(during))
	if root == 0 {
		return in.lockWithoutHolder(stall, waiters, during)
	}
	behind := group.Filter(waiters, func(w *waiter) bool { return len(w.holders) == 0 || slices.Contains(rootsOf(w, byPID), root) })
	count := max(float64(len(behind)), in.ofClients(during).typical(isLock))
	queue = group.Filter(queue, func(w *waiter) bool { return slices.Contains(rootsOf(w, byPID), root) })
	direct := queue[slices.IndexFunc(queue, func(w *waiter) bool { return slices.Contains(w.holders, root) })]
	event, doing := commonestEvent(behind), in.statementOf(root, stall)
	// If every client waits, the holder is none of them. One that is stuck in its commit is a victim too, whoever it is.
	switch isClient, isKnown := in.isClient(root, behind, during); {
	case doing != nil && isCommit(doing.Query), during.processes[root] != nil && classOf(commonest(during.processes[root].events)) == incident.Replication:
		f.add(incident.Symptom, direct.Origin, "%s waited for pid %d, but that was itself stuck in its commit.", in.sessions(count), root)
	case clients > 0 && count >= clients-0.25 && !in.isAmongClients(root, behind, during), isKnown && !isClient && count >= nearlyAll*clients:
		f.cause, f.waitEvent, f.blocker = incident.Lock, event, root
		f.add(incident.Cause, direct.Origin, "%s waited on %s, held by pid %d%s.", in.sessions(count), event, root, otherHolders(votes, root))
		f.evidence = slices.Concat(f.evidence, in.holderDoing(root, doing, during), queuedFirst(queue), in.holdersInTurn(stall, root))
	case isClient:
		f.add(incident.Symptom, direct.Origin, "%s waited for pid %d, but that is one of the stalled clients.", in.sessions(count), root)
	case isKnown:
		f.add(incident.Symptom, direct.Origin, "%s waited on %s, held by pid %d; that does not explain the others.", in.sessions(count), event, root)
	default:
		f.add(incident.Symptom, direct.Origin, "%s waited on %s, held by pid %d, which may be one of the stalled clients.", in.sessions(count), event, root)
	}
	return f
}

// lockWithoutHolder goes by the count alone.
func (in *inquiry) lockWithoutHolder(stall pace.Span, waiters []*waiter, during tally) (f finding) {
	own := in.ofClients(during)
	count, event, origin := own.typical(isLock), commonestEvent(waiters), during.first
	if len(during.looks) == 0 && len(waiters) > 0 {
		count, origin = float64(len(waiters)), waiters[0].Origin
	} else if len(waiters) == 0 {
		locks := maps.Clone(own.events)
		maps.DeleteFunc(locks, func(event string, _ float64) bool { return !isLock(event) })
		event = commonest(locks)
	}
	switch clients := float64(in.serverClients(during)); {
	case clients > 0 && count > max(clients-0.5, in.calmClients.mean(isLock)+0.25) && (len(during.looks) == 0 || own.hasPIDs() || in.areAllClients(stall, own, clients)):
		f.cause, f.waitEvent = incident.Lock, event
		f.add(incident.Cause, origin, "%s waited on %s.", in.sessions(count), event)
		if deadlocks := in.eventsDuring(pace.Span{Start: stall.Start, End: stall.End + 1000}, incident.Deadlock); len(deadlocks) > 0 {
			f.add(incident.Cause, deadlocks[0].Origin, "A deadlock was broken at %s.", phrase.TimeOfDay(deadlocks[0].Time))
		} else if slices.ContainsFunc(waiters, func(w *waiter) bool { return slices.Contains(w.holders, 0) }) {
			f.add(incident.Cause, origin, "A prepared transaction held it; pg_prepared_xacts lists those that are still open.")
		} else {
			f.add(incident.Missing, measure.Origin{}, "To see the holder, turn log_lock_waits on, or sample pg_blocking_pids(pid).")
		}
	case count >= 0.5 && count > clients-0.5 && clients > 0:
		f.add(incident.Symptom, origin, "As many sessions as there are clients waited on %s, but they may be others.", event)
	case count >= 0.5:
		f.add(incident.Symptom, origin, "%s waited on %s, which another client may have held.", in.sessions(count), event)
	case len(during.looks) > 0:
		f.add(incident.RuledOut, origin, "No client waited for a lock.")
	case in.Log != "":
		f.add(incident.RuledOut, measure.Origin{Source: in.Log}, "The log has no lock wait of that length; it would only under log_lock_waits.")
	}
	return f
}

// areAllClients tells, for samples that only count, whether those who wait for locks can be the clients: no more
// than one other session is at work, and fewer waited just before the stall and just after it.
func (in *inquiry) areAllClients(stall pace.Span, during tally, clients float64) bool {
	const beside = 2000
	slack := in.slack(stall)
	waitingIn := func(start float64) float64 {
		return tallyOf(in.Waits.Within(pace.Span{Start: start, End: start + beside})).typical(isLock)
	}
	return during.typical(func(event string) bool { return !isLock(event) }) <= 1 && max(waitingIn(stall.Start-slack-beside), waitingIn(stall.End+slack)) < clients
}

// holdersInTurn names others who held clients up for a second or more of the stall, and waited for nothing themselves.
func (in *inquiry) holdersInTurn(stall pace.Span, root int) []measure.Evidence {
	var f finding
	waits, named := in.eventsDuring(stall, incident.LockWait), map[int]bool{root: true, 0: true}
	for _, e := range waits {
		named[e.PID] = true
	}
	for _, e := range waits {
		own := in.spanOf(e)
		if length := own.Overlap(stall); len(e.Holders) == 1 && !named[e.Holders[0]] && length >= max(1000, own.Length()/2) && own.End <= stall.End+in.slack(stall) {
			named[e.Holders[0]] = true
			f.add(incident.Cause, e.Origin, "For %s of it, a lock was held by pid %d.", phrase.Seconds(length), e.Holders[0])
		}
	}
	return f.evidence
}

func commonestEvent(waiters []*waiter) string {
	counts := map[string]float64{}
	for _, w := range waiters {
		counts[w.event]++
	}
	return cmp.Or(commonest(counts), "a lock")
}

// otherHolders counts those who share the lock with the one that is named.
func otherHolders(votes map[int]float64, root int) string {
	others := -1
	for _, count := range votes {
		if count == votes[root] {
			others++
		}
	}
	if others == 0 {
		return ""
	}
	return " and " + unit.Plural(others, "other")
}

// queuedFirst names a statement such as ALTER TABLE, whose place in the queue kept the clients out of a lock that they could have shared.
func queuedFirst(behind []*waiter) []measure.Evidence {
	logged := group.Filter(behind, func(w *waiter) bool { return w.query != "" })
	if len(logged) < 2 {
		return nil
	}
	var f finding
	if first := slices.MinFunc(logged, func(x, y *waiter) int { return cmp.Compare(x.since, y.since) }); !ordinary.MatchString(first.query) {
		f.add(incident.Cause, first.Origin, "They queued behind pid %d: %s", first.pid, label.ShortQuery(first.query))
	}
	return f.evidence
}

var ordinary = regexp.MustCompile(`(?i)^\W*(select|insert|update|delete|merge|with|call|execute|values|table|begin)\b`)
