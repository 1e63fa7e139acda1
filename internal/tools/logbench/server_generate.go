//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"time"
)

// serverLog imitates an application's day under log_min_duration_statement = 0.
type serverLog struct {
	out    *bufio.Writer
	random *rand.Rand
	now    time.Time
	pid    int
	bytes  int64
	// executions is what a reader must count.
	executions int64
}

// workload writes the next few entries.
type workload func(*serverLog)

// writeServerLog gives the number of executions in it.
func writeServerLog(w io.Writer, megabytes int, next workload) (int64, error) {
	l := &serverLog{out: bufio.NewWriter(w), random: rand.New(rand.NewPCG(1, 2)), now: time.Date(2026, 3, 2, 10, 0, 0, 0, time.UTC)}
	for l.bytes < int64(megabytes)*1e6 {
		l.now, l.pid = l.now.Add(time.Duration(l.random.IntN(4000))*time.Microsecond), 4100+l.random.IntN(40)
		next(l)
	}
	return l.executions, l.out.Flush()
}

func (l *serverLog) entry(severity, format string, args ...any) {
	// Flush reports any error.
	n, _ := fmt.Fprintf(l.out, "%s [%d] app@shop %s:  %s\n", l.now.Format("2006-01-02 15:04:05.000 MST"), l.pid, severity, fmt.Sprintf(format, args...))
	l.bytes += int64(n)
}

func (l *serverLog) millis(median float64) float64 { return median * math.Exp(l.random.NormFloat64()) }

// statements have a table's number, and then two values.
var statements = []string{
	"SELECT id, name, price, stock FROM product_%d WHERE id = %s AND category = %s",
	"UPDATE account_%d SET balance = balance + %s, changed = now() WHERE owner = %s",
	"INSERT INTO event_%d (customer, kind, at) VALUES (%s, %s, CURRENT_TIMESTAMP) RETURNING id",
	"SELECT o.id, o.placed, sum(i.price * i.quantity) AS total\n\t  FROM orders_%d o JOIN item i ON i.order_id = o.id\n\t" +
		" WHERE o.customer = %s AND o.state <> %s\n\t GROUP BY o.id, o.placed ORDER BY o.placed DESC LIMIT 20",
	"DELETE FROM cart_%d WHERE customer = %s AND session = %s /* controller: checkout */",
}

// application has 150 statements, a third of them in the extended protocol, and some of all else that servers log.
func application(l *serverLog) {
	table, text := int(30*math.Pow(l.random.Float64(), 3)), statements[l.random.IntN(len(statements))]
	number, name := fmt.Sprint(l.random.IntN(2_000_000)-1000), fmt.Sprintf("'%x'", l.random.Uint32())
	literal, prepared := fmt.Sprintf(text, table, number, name), fmt.Sprintf(text, table, "$1", "$2")
	switch chance := l.random.IntN(10_000); {
	case chance < 6500:
		l.executions++
		l.entry("LOG", "duration: %.3f ms  statement: %s", l.millis(0.4), literal)
	case chance < 9800:
		l.executions++
		l.entry("LOG", "duration: %.3f ms  parse <unnamed>: %s", l.millis(0.05), prepared)
		for _, step := range []string{"bind", "execute"} {
			l.entry("LOG", "duration: %.3f ms  %s <unnamed>: %s", l.millis(0.15), step, prepared)
			l.entry("DETAIL", "parameters: $1 = '%s', $2 = %s", number, name)
		}
	case chance < 9900:
		l.entry("LOG", "connection authorized: user=app database=shop application_name=web")
	default:
		incident(l)
	}
}

func incident(l *serverLog) {
	query := fmt.Sprintf(statements[1], l.random.IntN(30), "5", "'x'")
	switch chance := l.random.IntN(100); {
	case chance < 50:
		l.entry("ERROR", `duplicate key value violates unique constraint "account_%d_pkey"`, l.random.Uint32())
		l.entry("STATEMENT", "%s", query)
	case chance < 70:
		l.entry("LOG", `temporary file: path "base/pgsql_tmp/pgsql_tmp%d.0", size %d`, l.pid, 8192*l.random.IntN(10_000))
		l.entry("STATEMENT", "%s", query)
	case chance < 85:
		l.entry("LOG", "process %d still waiting for ShareLock on transaction 22130 after 1000.058 ms", l.pid)
		l.entry("DETAIL", "Process holding the lock: 4099. Wait queue: %d.", l.pid)
		l.entry("STATEMENT", "%s", query)
		l.entry("LOG", "process %d acquired ShareLock on transaction 22130 after %.3f ms", l.pid, 1001+l.millis(10))
	case chance < 99:
		l.entry("LOG", "automatic vacuum of table \"shop.public.cart_%d\": index scans: 1\n\tpages: 0 removed, 6587 remain, 6555 scanned (99.51%% of total)\n\t"+
			"tuples: 1700 removed, 400101 remain, 182 are dead but not yet removable\n\tbuffer usage: 12192 hits, 3829 misses, 1 dirtied\n\t"+
			"system usage: CPU: user: 0.02 s, system: 0.00 s, elapsed: %.2f s", l.random.IntN(30), l.millis(0.3))
	default:
		l.entry("LOG", "checkpoint starting: wal")
		l.entry("LOG", "checkpoint complete: wrote 6431 buffers (39.3%%); 0 WAL file(s) added, 0 removed, 3 recycled; write=0.151 s, sync=0.055 s, "+
			"total=0.225 s; sync files=56, longest=0.033 s, average=0.001 s; distance=55956 kB, estimate=55956 kB")
	}
}

// allDistinct never repeats a statement, nor stays with a process.
func allDistinct(l *serverLog) {
	l.executions++
	l.pid = 1 + l.random.IntN(4_000_000)
	l.entry("LOG", "duration: %.3f ms  statement: "+statements[l.random.IntN(len(statements))], l.millis(50), l.executions, "1", "2")
}
