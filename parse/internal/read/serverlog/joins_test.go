package serverlog

import (
	"fmt"
	"strings"
	"testing"
)

// script makes a log of lines such as "1.5 41 LOG:  text": the seconds, the process, and the rest.
func script(t *testing.T, lines string) string {
	var log strings.Builder
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		var seconds float64
		var pid int
		parts := strings.SplitN(strings.TrimSpace(line), " ", 3)
		if _, err := fmt.Sscan(parts[0]+" "+parts[1], &seconds, &pid); err != nil {
			t.Fatal(err)
		}
		log.WriteString(at(seconds, pid, parts[2]))
	}
	return log.String()
}

func TestExecutions(t *testing.T) {
	for name, c := range map[string]struct{ log, statements, notes string }{
		"sessions mingle": {`
			1 41 LOG:  statement: a
			1 52 LOG:  statement: b
			1 41 LOG:  duration: 0.200 ms
			1 52 LOG:  duration: 0.100 ms`, "a: 1 in 0.200; b: 1 in 0.100", ""},
		"a portal is fetched from again": {`
			1 41 LOG:  duration: 0.100 ms  bind S_1/C_2: a
			1 41 LOG:  duration: 0.200 ms  execute S_1/C_2: a
			1 41 LOG:  duration: 0.400 ms  execute fetch from S_1/C_2: a
			1 41 LOG:  duration: 0.800 ms  execute fetch from S_1/C_2: a`, "a: 1 in 1.500", ""},
		"preparing is no execution": {`
			1 41 LOG:  duration: 0.100 ms  parse P_0: a
			1 41 LOG:  duration: 50.000 ms  parse P_1: b
			1 41 LOG:  duration: 0.200 ms  bind P_0: a
			1 41 LOG:  duration: 0.400 ms  execute P_0: a`, "a: 1 in 0.600", "loose-durations:1"},
		"above a threshold, a slow bind stands for its execution": {`
			1.1 41 LOG:  duration: 600.000 ms  bind P_0: a
			1.8 41 LOG:  duration: 700.000 ms  execute P_0: a
			5.1 41 LOG:  duration: 500.000 ms  bind P_0: a
			9.1 41 LOG:  duration: 800.000 ms  execute P_0: a`, "a: 3 in 2600.000", "slow-only:0"},
		"a statement that failed takes no later duration": {`
			1 41 LOG:  statement: a
			1 41 ERROR:  division by zero
			1 41 LOG:  duration: 0.100 ms`, "(statement not logged): 1 in 0.100", "loose-durations:3"},
		"log_statement = mod leaves out the text of a query": {`
			1 41 LOG:  duration: 0.100 ms
			1 41 LOG:  duration: 0.800 ms
			1 41 LOG:  duration: 0.020 ms
			1 41 LOG:  execute P_1: update
			1 41 LOG:  duration: 0.040 ms`, "(statement not logged): 2 in 0.900; update: 1 in 0.060", "loose-durations:1"},
		"no durations": {"1 41 LOG:  statement: a", "", "log-untimed:1"},
		"empty":        {"1 41 LOG:  duration: 0.100 ms  statement: -- ping", "(empty statement): 1 in 0.100", ""},
	} {
		set := whole(t, script(t, c.log))
		expect(t, name, spellStatements(set)+" | "+spellNotes(set.Notes), c.statements+" | "+c.notes)
	}
}

func TestAPlanIsAnExecutionOnlyWithoutAnother(t *testing.T) {
	plan := at(3, 41, "LOG:  duration: 2000.000 ms  plan:\n\tQuery Text: select\n\t  $1\n\tQuery Parameters: $1 = '7'\n\tResult  (cost=0.00..0.01 rows=1 width=4)")
	alone, both := whole(t, plan), whole(t, at(3, 41, "LOG:  duration: 2001.000 ms  execute <unnamed>: select $1")+plan)
	expect(t, "alone", spellStatements(alone)+" "+spellEvents(alone), "select $1: 1 in 2000.000 slow_statement[SELECT]@1+2000")
	expect(t, "both", spellStatements(both)+" "+spellEvents(both), "select $1: 1 in 2001.000 slow_statement[SELECT]@0.999+2001")
	expect(t, "the plan's line", both.Plans[0].Line, 6)
}

func TestDurationsApartNeedAProcess(t *testing.T) {
	set := whole(t, "LOG:  statement: a\nLOG:  duration: 0.100 ms\nLOG:  checkpoint starting: wal\n")
	expect(t, "read", spellStatements(set)+" "+spellNotes(set.Notes), "a: 1 in 0.100 loose-durations:2")
	expect(t, "the time", set.Events[0].LocalTime, "")
}

func TestEvents(t *testing.T) {
	const done = "complete: wrote 3 buffers (0.0%); write=1.000 s, sync=0.500 s, total=2.000 s; sync files=2"
	for name, c := range map[string][2]string{
		"holders change": {`
			2 41 LOG:  process 41 still waiting for ShareLock on tuple (0,1) of relation 9 of database 5 after 1000.000 ms
			2 41 DETAIL:  Processes holding the lock: 63, 52. Wait queue: 41.
			4 41 LOG:  process 41 still waiting for ShareLock on tuple (0,1) of relation 9 of database 5 after 3000.000 ms
			4 41 DETAIL:  Processes holding the lock: 52, 74. Wait queue: 41.
			9 30 LOG:  connection received`, "lock_wait[Lock:tuple]@1+3000?[63 52 74]"},
		"a timeout that a function caught": {`
			2 41 LOG:  process 41 still waiting for ShareLock on transaction 7 after 1000.000 ms
			8 41 ERROR:  division by zero`, "lock_wait[Lock:transactionid]@1+1000? error[ERROR]@8"},
		"a waiter is ended": {`
			2 41 LOG:  process 41 still waiting for ExclusiveLock on extension of relation 9 of database 5 after 1000.000 ms
			8 41 FATAL:  terminating connection due to administrator command`, "lock_wait[Lock:extend]@1+7000 error[FATAL]@8"},
		"the same lock, later": {`
			2 41 LOG:  process 41 still waiting for ShareLock on transaction 7 after 1000.000 ms
			9 41 LOG:  process 41 acquired ShareLock on transaction 7 after 1500.000 ms`, "lock_wait[Lock:transactionid]@1+1000? lock_wait[Lock:transactionid]@7.5+1500"},
		"checkpoints without their other half": {`
			3 30 LOG:  checkpoint ` + done + `
			5 30 LOG:  restartpoint starting: time
			7 30 LOG:  restartpoint ` + done + `
			8 30 LOG:  checkpoint starting: wal
			900 30 LOG:  checkpoint ` + done + `
			901 30 LOG:  checkpoint starting: time
			905 41 LOG:  connection received`, "checkpoint[]@1+2000 checkpoint[time]@5+2000 checkpoint[wal]@8? checkpoint[]@898+2000 checkpoint[time]@901+4000?"},
		"a restart whose end is missing": {`
			1 7 LOG:  received smart shutdown request
			2 41 LOG:  duration: 0.100 ms  statement: a
			3 7 LOG:  database system is shut down
			900 52 LOG:  duration: 0.100 ms  statement: a`, "restart[shutdown]@1+2000?"},
		"a standby": {`
			1 7 LOG:  starting PostgreSQL 18.1 on x86_64
			2 7 LOG:  database system is ready to accept read-only connections
			9 7 LOG:  database system is ready to accept connections`, "restart[start]@1+1000 restart[promotion]@9"},
		"upkeep": {`
			1 41 LOG:  duration: 2.000 ms  statement: create unique index on t (a)
			2 41 LOG:  statement: /* nightly */ Vacuum t
			3 41 LOG:  duration: 999.999 ms  statement: select 1
			9 30 LOG:  automatic aggressive vacuum to prevent wraparound of table "d.s.t": index scans: 0, elapsed: 1.50 s`,
			"slow_statement[CREATE INDEX]@0.998+2 slow_statement[VACUUM]@2 autovacuum[d.s.t]@7.5+1500"},
	} {
		expect(t, name, spellEvents(whole(t, script(t, c[0]))), c[1])
	}
}

func TestASettingLosesItsPassword(t *testing.T) {
	set := whole(t, at(1, 7, `LOG:  parameter "primary_conninfo" changed to "host=a password=abc port=1"`))
	expect(t, "text", set.Events[0].Text, `primary_conninfo changed to "host=a password=(hidden) port=1"`)
}
