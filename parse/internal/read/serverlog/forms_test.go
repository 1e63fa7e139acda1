package serverlog

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

var plainLog = at(1, 41, "LOG:  duration: 0.500 ms  statement: SELECT a -- first\n\t  FROM t") +
	at(2, 52, "LOG:  process 52 still waiting for ShareLock on transaction 7 after 1000.000 ms") +
	at(2, 52, "DETAIL:  Process holding the lock: 41. Wait queue: 52.") +
	at(3, 52, "LOG:  process 52 acquired ShareLock on transaction 7 after 2000.000 ms")

const plainStatements, plainEvents = "SELECT a FROM t: 1 in 0.500", "lock_wait[Lock:transactionid]@1+2000[41]"

type wrapping func(line string) string

func (w wrapping) all(log string) (wrapped string) {
	for line := range strings.Lines(log) {
		wrapped += w(strings.TrimSuffix(line, "\n")) + "\n"
	}
	return wrapped
}

func before(start string) wrapping { return func(line string) string { return start + line } }

func replacing(old, with string) wrapping {
	return func(line string) string { return strings.ReplaceAll(line, old, with) }
}

var wrappings = map[string]wrapping{
	"CRLF":            func(line string) string { return line + "\r" },
	"tabs as spaces":  replacing("\t", "        "),
	"single spaces":   replacing("  ", " "),
	"no-break spaces": replacing("  ", "\u00a0 "),
	"verbose":         replacing("LOG:  ", "LOG:  00000: "),
	"bare pid":        func(line string) string { return strings.NewReplacer("[", "", "]", "").Replace(line) },
	"compose":         before("db-1  | "),
	"colours":         before("\x1b[36mdb-1  |\x1b[0m "),
	"timestamps":      before("2026-03-02T10:00:09.123456789Z "),
	"CRI":             before("2026-03-02T10:00:09.123456789Z stderr F "),
	"journald":        before("Mar 02 10:00:09 host postgres[7]: "),
	"RFC 5424":        before("<134>1 2026-03-02T10:00:09.1+00:00 host postgres 7 - - "),
	"Heroku":          before("2026-03-02T10:00:09+00:00 app[postgres.7]: [GREEN] "),
	"json-file": func(line string) string {
		quoted, _ := json.Marshal(line + "\n")
		return fmt.Sprintf(`{"log":%s,"stream":"stderr","time":"2026-03-02T10:00:09.1Z"}`, quoted)
	},
}

func TestWrappedLogs(t *testing.T) {
	for name, wrap := range wrappings {
		content := wrap.all(plainLog)
		set := whole(t, content)
		expect(t, name, fmt.Sprint(Detect([]byte(content)), spellStatements(set), spellEvents(set), spellNotes(set.Notes)), fmt.Sprint(true, plainStatements, plainEvents, ""))
	}
}

func TestSyslogPiecesAreJoined(t *testing.T) {
	long := "LOG:  duration: 0.250 ms  statement: SELECT" + strings.Repeat(" ", 850)
	set := whole(t, strings.Join([]string{
		"Mar  2 10:00:05 host postgres[41]: [7-1] LOG:  duration: 0.500 ms  statement: SELECT a",
		"Mar  2 10:00:05 host postgres[52]: [7-1] " + long + "b,",
		"Mar  2 10:00:05 host postgres[41]: [7-2] #011  FROM t",
		"Mar  2 10:00:05 host postgres[52]: [7-2]  another",
		"Mar  2 10:00:06 host postgres[52]: [8-1] ERROR:  division by zero\n",
	}, "\n"))
	expect(t, "statements", spellStatements(set), plainStatements+"; SELECT b, another: 1 in 0.250")
	e := set.Events[0]
	expect(t, "a time without a year", fmt.Sprintf("%d %s %d", e.Time, e.LocalTime, e.PID), "0 Mar 2 10:00:06.000 52")
}

func TestCloudNativePG(t *testing.T) {
	content := `{"level":"info","logger":"postgres","msg":"record","record":{"log_time":"2026-03-02 10:00:02.000 UTC","process_id":"41",` +
		`"error_severity":"LOG","message":"duration: 1500.000 ms  statement: SELECT \"\u00e4\ud83d\ude00\""}}` + "\n" +
		strings.Repeat(`{"level":"info","logger":"wal-archive","msg":"archived"}`+"\n", 5)
	set := whole(t, content)
	expect(t, "detected", Detect([]byte(content)), true)
	expect(t, "read", spellStatements(set)+" "+spellEvents(set), `SELECT "ä😀": 1 in 1500.000 slow_statement[SELECT]@0.5+1500`)
}

func TestTheFirstStartOfAContainerIsALog(t *testing.T) {
	chatter := strings.Repeat("creating something ... ok\n", 20)
	expect(t, "with its end", Detect([]byte(chatter+"PostgreSQL init process complete; ready for start up.\n"+plainLog)), true)
	expect(t, "without", Detect([]byte(chatter+plainLog)), false)
}

func TestOtherTextsAreNoLogs(t *testing.T) {
	for _, content := range []string{
		"", "psql:a.sql:3: ERROR:  division by zero\n", "ERROR:  relation \"t\" does not exist\nLINE 1: select * from t\n",
		"pgbench: error: client 0 script 0 aborted in command 4 query 0: ERROR:  deadlock detected\n",
		"2026-03-02T10:00:05.1Z ERROR:  division by zero\n", "2026-03-02 10:00:05 UTC [7] WARN:  disk is full\n",
		"2026-03-02 10:00:05.120 UTC [7] LOG C-0x55: db/app@127.0.0.1:5000 login attempt\n",
		"time,pid,wait_event\n2026-03-02 10:00:05.120+00,41,WALSync\n",
		"Hi,\nthe server said\n" + at(0, 7, "LOG:  checkpoint starting: wal") + "during both runs:\ntps = 10\ntps = 12\n",
	} {
		expect(t, fmt.Sprintf("%q is detected", content), Detect([]byte(content)), false)
	}
}

func TestNoLineIsDroppedSilently(t *testing.T) {
	good := at(1, 41, "LOG:  duration: 0.500 ms  statement: SELECT a FROM t")
	csv := func(message string) string {
		return `2026-03-02 10:00:01.000 UTC,"a","b",41,"[local]",69a55fa0.29,1,"",2026-03-02 10:00:00 UTC,1/1,0,LOG,00000,"` + message + "\n"
	}
	goodCSV := csv(`duration: 0.500 ms  statement: SELECT a FROM t",,,,,,,,,"psql"`)
	goodJSON := `{"timestamp":"2026-03-02 10:00:01.000 UTC","pid":41,"error_severity":"LOG","message":"duration: 0.500 ms  statement: SELECT a FROM t"}` + "\n"
	for _, c := range [][2]string{
		{"\t  FROM u\n" + at(0, 52, "STATEMENT:  select 1") + good, "log-damaged:1"},
		{good + strings.TrimSuffix(at(2, 41, "LOG:  duration: 12"), "\n"), "log-damaged:2 log-cut:2"},
		{good + at(2, 52, "DETAIL:  of another process"), "log-damaged:2"},
		{good + "\x00\x00\x00" + at(2, 52, "LOG:  connection received"), ""},
		{good + "ERROR:  from psql\n", "log-mingled:2"},
		{good + at(2, 41, "LOG:  checkpoint starting: "+strings.Repeat("x", 2<<20)), "log-cut:2"},
		{good + at(2, 41, "LOG:  connection received") + goodCSV, "log-damaged:3"},
		{csv("duration: 9.000 ms  statement: SELECT") + goodCSV, "log-damaged:1"},
		{goodCSV + csv("duration: 9.000 ms  statement: SELECT"), "log-damaged:2"},
		{goodCSV + csv(`duration: 9.000 ms",,`), "log-damaged:2"},
		{goodCSV + strings.Replace(goodCSV, ",41,", ",4.1E+01,", 1), "log-damaged:2"},
		{goodJSON[:100] + "\n" + goodJSON, "log-damaged:1"},
	} {
		set := whole(t, c[0])
		expect(t, fmt.Sprintf("%.200q", c[0]), spellStatements(set)+" "+spellNotes(set.Notes), plainStatements+" "+c[1])
	}
}

func TestForeignLinesAreHandedOn(t *testing.T) {
	_, logs := readAll(t, Options{}, plainLog+"tps = 812.4\n"+at(4, 41, "LOG:  duration: 1.000 ms  statement: select 1")+"     count\n-------\n")
	expect(t, "foreign", fmt.Sprint(string(logs[0].Foreign), logs[0].ForeignLines), "tps = 812.4\n     count\n-------\n[6 8 9]")
}

func TestAReshapedLogIsRefusedWithItsCause(t *testing.T) {
	csv, lines := recordings(t)["pg18.csv"], strings.TrimSpace(recordings(t)["pg18.json"])
	for _, c := range [][2]string{
		{strings.ReplaceAll(plainLog, "\n", "\r"), "CR alone"}, {strings.ReplaceAll(csv, "\n", "\r"), "CR alone"},
		{strings.ReplaceAll(csv, ",", ";"), "commas"}, {strings.ReplaceAll(csv, ",", "\t"), "commas"},
		{"[\n" + strings.ReplaceAll(lines, "\n", ",\n") + "]", "jq"}, {strings.ReplaceAll(lines, `{"timestamp"`, "{\n \"timestamp\""), "jq"},
	} {
		_, err := readOne(NewReader(Options{}), "a.log", c[0])
		if !Detect([]byte(c[0])) || err == nil || !strings.HasPrefix(err.Error(), "a.log:1: ") || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.60q gives %v", c[0], err)
		}
	}
}
