package event

import (
	"bytes"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/incident"
	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog/entry"
	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog/record"
)

// mostWaits bounds those that are open at once, and mostHolders the processes named for one.
const (
	mostWaits   = 5000
	mostHolders = 64
)

type lockWait struct {
	*Event
	// lock is such as "ShareLock on transaction 22130".
	lock string
}

// lockReport is one message about a wait.
//
//	process 41 still waiting for ShareLock on transaction 22130 after 1000.058 ms
//	process 41 avoided deadlock for ShareLock on relation 16395 of database 5 by rearranging queue order after 1000.1 ms
//	process 41 acquired ShareLock on transaction 22130 after 3004.488 ms
type lockReport struct {
	pid      int
	lock     string
	micros   int64
	acquired bool
}

func readLockReport(message []byte) (report lockReport, valid bool) {
	text, after, _ := strings.Cut(line(message), " after ")
	pid, text, _ := strings.Cut(strings.TrimPrefix(text, "process "), " ")
	if report.lock, report.acquired = strings.CutPrefix(text, "acquired "); !report.acquired {
		_, report.lock, _ = strings.Cut(strings.TrimSuffix(text, " by rearranging queue order"), " for ")
	}
	report.micros, _, valid = record.CutMillis([]byte(after))
	var err error
	report.pid, err = strconv.Atoi(pid)
	return report, valid && err == nil
}

func (j *Joiner) addWait(r *record.Record) {
	report, valid := readLockReport(r.Message)
	if !valid {
		return
	}
	began := record.Before(r.Time, report.micros)
	wait := j.waits[report.pid]
	if wait != nil {
		// The slack allows for times in whole seconds.
		later, known := record.Between(wait.Start, began)
		if wait.lock != report.lock || report.micros < wait.Micros || known && later > 2*second {
			j.abandonWait(report.pid)
			wait = nil
		}
	}
	if wait == nil {
		if len(j.waits) >= mostWaits {
			j.abandonWaits()
		}
		wait = &lockWait{newEvent(incident.LockWait, r), report.lock}
		wait.Start, wait.PID, wait.Subject, wait.Text = began, report.pid, waitEvent(report.lock), "waited for "+report.lock
		// "while updating tuple (4,193) in relation "pgbench_branches"" names what a transaction's number does not.
		if _, relation, found := strings.Cut(line(r.Context), ` in relation "`); found {
			wait.Text += ", for a row of " + strings.TrimSuffix(relation, `"`)
		}
		j.waits[report.pid] = wait
	}
	wait.lasts(report.micros)
	if _, holders, found := bytes.Cut(r.Detail, []byte(" holding the lock: ")); found {
		for _, pid := range processes(string(holders)) {
			if len(wait.Holders) < mostHolders && !slices.Contains(wait.Holders, pid) {
				wait.Holders = append(wait.Holders, pid)
			}
		}
	}
	if report.acquired {
		delete(j.waits, report.pid)
		j.emit(wait.Event)
	}
}

// processes reads "41, 52. Wait queue: ...".
func processes(text string) (pids []int) {
	list, _, _ := strings.Cut(text, ".")
	for word := range strings.SplitSeq(list, ", ") {
		if pid, err := strconv.Atoi(word); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

// endWaitBy takes any other record of a waiting process as a sign that it waits no more. Only
// an error that ends waits tells when, since a function may have caught that and gone on.
func (j *Joiner) endWaitBy(r *record.Record) {
	wait := j.waits[r.PID]
	if wait == nil {
		return
	}
	ends := func(words string) bool { return bytes.HasPrefix(r.Message, []byte(words)) }
	if r.Kind != record.Error || r.Severity == entry.Error && !ends("canceling ") && !ends(record.DeadlockMessage) {
		j.abandonWait(r.PID)
		return
	}
	wait.lastsUntil(r.Time)
	wait.Text += ", until: " + line(r.Message)
	delete(j.waits, r.PID)
	j.emit(wait.Event)
}

func (j *Joiner) abandonWait(pid int) {
	wait := j.waits[pid]
	wait.set(unfinished, 1)
	wait.Text += "; the end is not in the log"
	delete(j.waits, pid)
	j.emit(wait.Event)
}

func (j *Joiner) abandonWaits() {
	for _, pid := range slices.Sorted(maps.Keys(j.waits)) {
		j.abandonWait(pid)
	}
}

// lockTypes has how the log begins each type's object, and its wait event in pg_stat_activity.
var lockTypes = [...]struct{ object, event string }{
	{"relation ", "relation"}, {"transaction ", "transactionid"}, {"tuple ", "tuple"}, {"advisory lock ", "advisory"},
	{"extension of relation ", "extend"}, {"virtual transaction ", "virtualxid"}, {"page ", "page"}, {"object ", "object"},
	{"speculative token ", "spectoken"}, {"user lock ", "userlock"}, {"pg_database.datfrozenxid ", "frozenid"},
	{"remote transaction ", "applytransaction"},
}

func waitEvent(lock string) string {
	_, object, _ := strings.Cut(lock, " on ")
	for _, known := range lockTypes {
		if strings.HasPrefix(object, known.object) {
			return "Lock:" + known.event
		}
	}
	return "Lock"
}
