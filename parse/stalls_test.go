package parse_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/measure"
)

// explanation writes a stall's cause, wait event and blocker, with a dash for each that is null.
func explanation(stall measure.Stall) string {
	words := []string{"-", "-", "-"}
	for i, known := range []*string{stall.Cause, stall.WaitEvent} {
		if known != nil {
			words[i] = *known
		}
	}
	if stall.Blocker != nil {
		words[2] = fmt.Sprint(*stall.Blocker)
	}
	return strings.Join(words, " ")
}

func checkStall(t *testing.T, result *compare.Result, want, says string) {
	t.Helper()
	if len(result.Stalls) != 1 {
		t.Fatalf("the stalls are %+v", result.Stalls)
	}
	stall, evidence := result.Stalls[0], ""
	for _, e := range stall.Evidence {
		evidence += e.Text + " "
	}
	if got := explanation(stall); got != want || !strings.Contains(evidence, says) {
		t.Errorf("got %q, want %q and %q in: %s", got, want, says, evidence)
	}
}

func TestRecordedIncidents(t *testing.T) {
	for folder, c := range map[string]struct{ want, says string }{
		"table-lock": {"lock Lock:relation 23679", "All 4 clients"},
		"row-lock":   {"lock Lock:transactionid 24286", "held by pid 24286"},
		"standby":    {"replication IPC:SyncRep -", "IPC:SyncRep"},
		"frozen":     {"- - -", "paused"},
		"busy-cpu":   {"cpu - -", "no idle time"},
		"no-clock":   {"- - -", "--progress-timestamp"},
	} {
		t.Run(folder, func(t *testing.T) {
			result := recorded(t, "incidents/"+folder+"/*").described(t, "incidents/"+folder)
			checkStall(t, result, c.want, c.says)
			checkNotes(t, result, "!skipped-file")
			if stall := result.Stalls[0]; math.Abs(stall.Start-11_500) > 1500 || (stall.Time == nil) != (folder == "no-clock") {
				t.Errorf("the stall is at %v ms, %v", stall.Start, stall.Time)
			}
		})
	}
}

func TestSnapshotsThatStartLateGoByTheirOverlap(t *testing.T) {
	result := recorded(t, "incidents/snapshots-start-late/*").described(t, "incidents")
	checkNotes(t, result, "partial-cover")
	objects := onlyProfile(t, result).Objects
	// Over the whole run it was 0.728.
	if !slices.ContainsFunc(objects, func(o compare.IOFigures) bool {
		return o.Labels["object"] == "wal" && math.Abs(o.Values["fsyncs_per_txn"]-0.728) < 0.03
	}) {
		t.Errorf("the objects are %+v", objects)
	}
}

// sceneStart is when the made-up runs begin: 10:00:00 UTC. They last 20 s, and stall from 10 s to 13 s.
var sceneStart = time.Date(2026, 3, 20, 10, 0, 0, 0, time.UTC)

func sceneTime(second float64) time.Time {
	return sceneStart.Add(time.Duration(second * float64(time.Second)))
}

func isStalled(second float64) bool { return second > 10 && second <= 13 }

// clockedRun is pgbench's output for four clients, with a progress line for each second from start.
func clockedRun(start float64, tps func(second float64) float64) string {
	var lines strings.Builder
	total := 0.0
	for second := 1.0; second <= 20; second++ {
		total += tps(second)
		fmt.Fprintf(&lines, "progress: %.3f s, %.1f tps, lat 4.000 ms stddev 0.100, 0 failed\n", float64(sceneTime(start+second).Unix()), tps(second))
	}
	summary := strings.NewReplacer("duration: 10 s", "duration: 20 s", fmt.Sprintf("processed: %.0f", total/2), fmt.Sprintf("processed: %.0f", total)).Replace(pgbench(4, "simple", total/20))
	return withProgress(summary, lines.String())
}

func stalledRun(start float64) string {
	return clockedRun(start, func(second float64) float64 { return map[bool]float64{false: 1000}[isStalled(second)] })
}

func steadyRun(start, tps float64) string {
	return clockedRun(start, func(float64) float64 { return tps })
}

// sampled has five looks a second. A session is "pid,type,event,blocker".
func sampled(calm, stalled string) string {
	text := "now,pid,wait_event_type,wait_event,pg_blocking_pids\n"
	for second := 0.1; second < 20; second += 0.2 {
		for session := range strings.FieldsSeq(map[bool]string{false: calm, true: stalled}[isStalled(second)]) {
			at := strings.LastIndex(session, ",")
			text += fmt.Sprintf("%s,%s,{%s}\n", sceneTime(second).Format("2006-01-02 15:04:05.000-07"), session[:at], session[at+1:])
		}
	}
	return text
}

// vmstat takes the columns r, si and id.
func vmstat(calm, stalled [3]int) string {
	text := "procs -----------memory---------- ---swap-- -----io---- -system-- ------cpu----- -----timestamp-----\n" +
		" r  b   swpd   free   buff  cache   si   so    bi    bo   in   cs us sy id wa st                 UTC\n"
	for second := 0.0; second <= 20; second++ {
		row := map[bool][3]int{false: calm, true: stalled}[isStalled(second)]
		text += fmt.Sprintf("%2d  0      0 900000  20000 700000 %4d    0    10    20 1000 2000 %2d  0 %2d  0  0 %s\n",
			row[0], row[1], 100-row[2], row[2], sceneTime(second).Format(time.DateTime))
	}
	return text
}

// iostat takes a disk's wait and how busy it is.
func iostat(calm, stalled [2]float64) string {
	text := "Linux 6.1.0 (db) \t03/20/26 \t_x86_64_\t(4 CPU)\n\n"
	for second := 0.0; second <= 20; second++ {
		row := map[bool][2]float64{false: calm, true: stalled}[isStalled(second)]
		text += fmt.Sprintf("%s\nDevice r/s rkB/s r_await w/s wkB/s w_await aqu-sz %%util\nsdb 0.00 0.00 0.00 50.00 400.00 %.2f 1.00 %.2f\n\n",
			sceneTime(second).Format("01/02/06 15:04:05"), row[0], row[1])
	}
	return text
}

// entry is a line of a server's log.
func entry(second float64, pid int, message string) string {
	return fmt.Sprintf("%s [%d] %s\n", sceneTime(second).Format("2006-01-02 15:04:05.000 MST"), pid, message)
}

func logAround(entries ...string) string {
	return entry(-30, 1, "LOG:  checkpoint starting: time") + entry(-29, 1, checkpointEnd(1)) + strings.Join(entries, "") + entry(500, 1, "LOG:  received SIGHUP, reloading configuration files")
}

func checkpointEnd(seconds float64) string {
	return fmt.Sprintf("LOG:  checkpoint complete: wrote 90 buffers (0.5%%); 0 WAL file(s) added, 0 removed, 0 recycled; write=0.100 s, sync=0.100 s, total=%.3f s; "+
		"sync files=3, longest=0.050 s, average=0.030 s; distance=700 kB, estimate=700 kB", seconds)
}

func loggedLockWaits(holder int, waiters ...int) (text string) {
	for _, pid := range waiters {
		text += entry(11, pid, fmt.Sprintf("LOG:  process %d still waiting for RowExclusiveLock on relation 500 of database 5 after 1000.100 ms", pid)) +
			entry(11, pid, fmt.Sprintf("DETAIL:  Process holding the lock: %d. Wait queue: %d.", holder, pid))
	}
	for _, pid := range waiters {
		text += entry(13, pid, fmt.Sprintf("LOG:  process %d acquired RowExclusiveLock on relation 500 of database 5 after 3000.200 ms", pid))
	}
	return text
}

func TestTheCauseOfAStall(t *testing.T) {
	const (
		working = "11,,, 12,,, 13,,, 14,,,"
		syncing = "11,IO,WalSync, 12,LWLock,WALWrite, 13,LWLock,WALWrite, 14,LWLock,WALWrite,"
		reading = "11,IO,DataFileRead, 12,IO,DataFileRead, 13,IO,DataFileRead, 14,IO,DataFileRead,"
	)
	behind := func(holder string, pids ...string) string {
		return strings.Join(pids, ",Lock,tuple,"+holder+" ") + ",Lock,tuple," + holder + " "
	}
	checkpoint := entry(9, 1, "LOG:  checkpoint starting: wal") + entry(14, 1, checkpointEnd(5))
	for name, c := range map[string]struct {
		files      tree
		want, says string
	}{
		"nothing watched":                             {tree{}, "- - -", "Next time, keep the server's log"},
		"an outsider's lock":                          {tree{"w.csv": sampled(working, behind("99", "11", "12", "13", "14")+"99,Timeout,PgSleep,")}, "lock Lock:tuple 99", "Timeout:PgSleep"},
		"a chain of waiters":                          {tree{"w.csv": sampled(working, behind("11", "12", "13", "14")+behind("99", "11"))}, "lock Lock:tuple 99", "All 4 clients"},
		"a lock without its holder":                   {tree{"w.csv": sampled(working, behind("", "11", "12", "13", "14"))}, "lock Lock:tuple -", "pg_blocking_pids"},
		"a light load":                                {tree{"w.csv": sampled("11,,, 12,,,", behind("", "11", "12", "13", "14"))}, "lock Lock:tuple -", "4 clients"},
		"a client's lock, behind a disk":              {tree{"w.csv": sampled(working, behind("11", "12", "13", "14")+"11,IO,DataFileRead,")}, "io IO:DataFileRead -", "one of the stalled clients"},
		"a client's lock and a stranger in the queue": {tree{"w.csv": sampled(working, behind("11", "12", "13", "14", "99")+"11,IPC,SyncRep,")}, "replication IPC:SyncRep -", "stuck in its commit"},
		"a client's lock, for no known reason":        {tree{"w.csv": sampled(working, behind("11", "12", "13", "14")+"11,,,")}, "- - -", "one of the stalled clients"},
		"strangers who wait all along":                {tree{"w.csv": sampled(working+" "+behind("99", "21", "22", "23", "24"), syncing+" "+behind("99", "21", "22", "23", "24"))}, "wal LWLock:WALWrite -", "3 of the 4"},
		"logged waits that outlast it":                {tree{"pg.log": logAround(strings.NewReplacer("10:00:13", "10:00:18", "3000.200", "8000.200").Replace(loggedLockWaits(99, 21, 22, 23, 24)))}, "- - -", ""},
		"a prepared transaction":                      {tree{"pg.log": logAround(loggedLockWaits(0, 11, 12, 13, 14))}, "lock Lock:relation -", "pg_prepared_xacts"},
		"the WAL":                                     {tree{"w.csv": sampled(working, syncing)}, "wal LWLock:WALWrite -", "3 of the 4 clients"},
		"a wait that is always there":                 {tree{"w.csv": sampled(syncing, syncing)}, "- - -", "No wait event stood out"},
		"reads during a checkpoint":                   {tree{"w.csv": sampled(working, reading), "pg.log": logAround(checkpoint)}, "io IO:DataFileRead -", "is the likely source"},
		"a checkpoint and nothing else":               {tree{"pg.log": logAround(checkpoint)}, "- - -", "by itself shows nothing"},
		"idle sessions":                               {tree{"w.csv": sampled(working, "11,Client,ClientRead, 12,Client,ClientRead,")}, "- - -", "waiting for the clients"},
		"a logged lock":                               {tree{"pg.log": logAround(loggedLockWaits(99, 11, 12, 13, 14))}, "lock Lock:relation 99", "All 4 clients"},
		"a logged lock of a client":                   {tree{"pg.log": logAround(loggedLockWaits(11, 12, 13, 14))}, "- - -", "may be one of the stalled clients"},
		"a restart": {tree{"pg.log": logAround(entry(10, 1, "LOG:  received fast shutdown request"), entry(11, 1, "LOG:  database system is shut down"),
			entry(13, 2, "LOG:  database system is ready to accept connections"))}, "restart - -", "was down for 3.0 s"},
		"no CPU to spare":            {tree{"vm.txt": vmstat([3]int{3, 0, 20}, [3]int{60, 0, 0})}, "cpu - -", "60 processes"},
		"a long queue and idle time": {tree{"vm.txt": vmstat([3]int{3, 0, 20}, [3]int{60, 0, 40})}, "- - -", "60% busy"},
		"swapping":                   {tree{"vm.txt": vmstat([3]int{3, 0, 20}, [3]int{3, 9000, 20}), "w.csv": sampled(working, reading)}, "memory - -", "swapped"},
		"a disk that hangs":          {tree{"io.txt": iostat([2]float64{0.5, 20}, [2]float64{900, 100})}, "io - -", "sdb"},
		"a slow disk that is idle":   {tree{"io.txt": iostat([2]float64{0.5, 20}, [2]float64{900, 2})}, "- - -", "No disk"},
	} {
		t.Run(name, func(t *testing.T) {
			files := tree{"r/pgbench.txt": stalledRun(0)}
			for file, content := range c.files {
				files["r/"+file] = content
			}
			checkStall(t, files.described(t, "r"), c.want, c.says)
		})
	}
}

func TestLooksWithoutRowsCountAsCalm(t *testing.T) {
	var kept strings.Builder
	for i, line := range strings.SplitAfter(sampled("11,,,", "11,IO,DataFileRead, 12,IO,DataFileRead, 13,IO,DataFileRead, 14,IO,DataFileRead,"), "\n") {
		if i < 2 || strings.Contains(line, "IO") || strings.Contains(line, ":19.9") {
			kept.WriteString(line)
		}
	}
	checkStall(t, tree{"r/pgbench.txt": stalledRun(0), "r/w.csv": kept.String()}.described(t, "r"), "io IO:DataFileRead -", "All 4 clients")
}

func TestACalmRunHasNoStallWhateverTheLogSays(t *testing.T) {
	result := tree{"r/pgbench.txt": steadyRun(0, 1000), "r/pg.log": logAround(loggedLockWaits(99, 11, 12, 13, 14))}.described(t, "r")
	if len(result.Stalls) > 0 || len(result.Events) != 4 {
		t.Errorf("stalls %+v, events %+v", result.Stalls, result.Events)
	}
}

func TestOfTwoSamplersTheOneThatKnowsHoldersIsUsed(t *testing.T) {
	samples := func(holder string) string {
		return sampled("11,,, 12,,, 13,,, 14,,,", strings.ReplaceAll("11,Lock,tuple,H 12,Lock,tuple,H 13,Lock,tuple,H 14,Lock,tuple,H", "H", holder))
	}
	result := tree{"r/pgbench.txt": stalledRun(0), "r/a.csv": samples(""), "r/b.csv": samples("99")}.described(t, "r")
	checkStall(t, result, "lock Lock:tuple 99", "")
	checkNotes(t, result, "second-witness")
}
