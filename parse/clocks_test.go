package parse_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse"
)

// inZone writes the times of a log, which are in UTC, as a server with that offset and abbreviation would.
func inZone(log string, offset time.Duration, name string) string {
	var text strings.Builder
	const layout = "2006-01-02 15:04:05.000 MST"
	for line := range strings.Lines(log) {
		at, _ := time.Parse(layout, line[:len(layout)])
		text.WriteString(at.In(time.FixedZone(name, int(offset.Seconds()))).Format(layout) + line[len(layout):])
	}
	return text.String()
}

func TestALogIsSetBesideTheRunAcrossZones(t *testing.T) {
	short := logAround(loggedLockWaits(99, 11, 12, 13, 14))
	long := entry(-6*3600, 1, "LOG:  checkpoint starting: time") + short + entry(6*3600, 1, "LOG:  checkpoint starting: time")
	const india, found, none = 330 * time.Minute, "lock Lock:relation 99", "- - -"
	for name, c := range map[string]struct{ log, zone, want, notes string }{
		"an offset":                   {inZone(short, -3*time.Hour, "-03"), "", found, "!zone-assumed"},
		"one meaning":                 {inZone(short, time.Hour, "CET"), "", found, "!zone-assumed"},
		"several, of which one fits":  {inZone(short, india, "IST"), "", found, "zone-assumed"},
		"China or Chicago":            {inZone(short, 8*time.Hour, "CST"), "", found, "zone-assumed"},
		"several that fit":            {inZone(long, india, "IST"), "", none, "zone-unknown"},
		"several that fit, with --tz": {inZone(long, india, "IST"), "Asia/Kolkata", found, "!zone-unknown !zone-assumed"},
		"a --tz that does not fit":    {inZone(short, india, "IST"), "Europe/Berlin", found, "zone-assumed"},
		"another day":                 {strings.ReplaceAll(short, "03-20", "03-22"), "", none, "other-time"},
		"an hour off, in UTC":         {inZone(short, time.Hour, "UTC"), "", none, "other-time"},
	} {
		t.Run(name, func(t *testing.T) {
			result := tree{"r/pgbench.txt": stalledRun(0), "r/pg.log": c.log}.describedWith(t, "r", parse.Options{Zone: c.zone})
			checkStall(t, result, c.want, "")
			checkNotes(t, result, c.notes)
		})
	}
}

func TestAZoneThatIsNoneOrSeveralIsRefused(t *testing.T) {
	for zone, want := range map[string]string{"CST": "UTC-06:00", "Mars/Olympus": "is no time zone"} {
		if _, err := parse.Read(runs("r/a.txt").inputs("r"), parse.Options{Zone: zone}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", zone, err)
		}
	}
}

func TestRotatedFilesAreOneLog(t *testing.T) {
	before, after, _ := strings.Cut(logAround(loggedLockWaits(99, 11, 12, 13, 14)), "2026-03-20 10:00:13")
	result := tree{"r/pgbench.txt": stalledRun(0), "r/log/postgresql.log.1": before, "r/log/postgresql.log": "2026-03-20 10:00:13" + after}.described(t, "r")
	checkStall(t, result, "lock Lock:relation 99", "")
	checkNotes(t, result, "!second-witness")
}

func TestACopyOfALogIsNotCountedTwice(t *testing.T) {
	log := logAround(loggedLockWaits(99, 11, 12, 13, 14))
	result := tree{"r/pgbench.txt": stalledRun(0), "r/a.log": log, "r/b.log": log + entry(501, 1, "LOG:  checkpoint starting: time")}.described(t, "r")
	if checkNotes(t, result, "second-witness"); len(result.Events) != 4 {
		t.Errorf("the events are %+v", result.Events)
	}
}

// interleaved has six runs a side, 30 s apart. The fourth of master is slow.
func interleaved() tree {
	files := tree{}
	for i := range 6 {
		files[fmt.Sprintf("r/master/run%d.txt", i+1)] = steadyRun(float64(60*i), map[bool]float64{false: 1000 + float64(i), true: 600}[i == 3])
		files[fmt.Sprintf("r/patch/run%d.txt", i+1)] = steadyRun(float64(60*i+30), 1005-float64(i))
	}
	return files
}

func TestOneLogIsSharedOutAmongRuns(t *testing.T) {
	log := logAround(entry(182, 1, "LOG:  checkpoint starting: time"), entry(195, 1, checkpointEnd(13)))
	for name, roots := range map[string]string{"r/postgresql.log": "r", "server.log": "r/master r/patch server.log"} {
		files := interleaved()
		files[name] = log
		result := files.compared(t, roots)
		if len(result.Variants) != 2 || len(result.Events) != 1 || !strings.Contains(result.Events[0].Run, "master/run4") {
			t.Errorf("%s: variants %v, events %+v", roots, result.Variants, result.Events)
		}
		checkNotes(t, result, "uneven-events outside-runs")
		if !slices.ContainsFunc(result.Notes, func(n measure.Note) bool {
			return n.Code == "outlier" && strings.Contains(n.Message, "A checkpoint fell into that run, and into none of the 5 others")
		}) {
			t.Errorf("%s: the notes are %+v", roots, result.Notes)
		}
	}
}

func TestTheAnswerNamesTheRunThatStalled(t *testing.T) {
	files := interleaved()
	files["r/patch/run2.txt"] = stalledRun(90)
	if answer := answerOf(files.compared(t, "r")); !strings.Contains(answer, "from 10:01:40.0 UTC, 10.0 s into the run patch/run2") {
		t.Error(answer)
	}
}

func TestVariantsAreComparedByWhereTheyWaited(t *testing.T) {
	const working, locked = "11,,, 12,,, 13,,, 14,,,", "11,,, 12,,, 13,LWLock,LockManager, 14,LWLock,LockManager,"
	result := tree{
		"r/master/pgbench.txt": steadyRun(0, 1000), "r/master/waits.csv": sampled(working, working),
		"r/patch/pgbench.txt": steadyRun(0, 500), "r/patch/waits.csv": sampled(locked, locked),
	}.compared(t, "r")
	// Two sessions at 500 tps are 4 ms a transaction.
	if answer := answerOf(result); !strings.Contains(answer, "a transaction spends 4 ms in LWLock:LockManager, against 0") {
		t.Error(answer)
	}
}

func TestTwoLogsAreComparedByStatement(t *testing.T) {
	files := tree{}
	for run := range 5 {
		for variant, slow := range map[string]float64{"master": 2, "patch": 3} {
			var log strings.Builder
			for i := range 40 {
				log.WriteString(entry(float64(100*run+i), 7, fmt.Sprintf("LOG:  duration: %.3f ms  statement: select * from orders where id = %d", slow+float64(run)/100, i)))
				log.WriteString(entry(float64(100*run+i), 7, fmt.Sprintf("LOG:  duration: %.3f ms  statement: select %d", 0.5+float64(run)/1000, i)))
			}
			files[fmt.Sprintf("r/%s/run%d.log", variant, run+1)] = log.String()
		}
	}
	verdicts := map[string]compare.Verdict{}
	for _, c := range files.compared(t, "r").Comparisons {
		if c.Primary {
			verdicts[c.Labels["query"]] = c.Verdict
		}
	}
	if len(verdicts) != 2 || verdicts["select * from orders where id = $1"] != compare.Regressed || verdicts["select $1"] != compare.NoChange {
		t.Errorf("the verdicts are %v", verdicts)
	}
}

func TestAQuietLogStillNamesTheRunOfItsCheckpoint(t *testing.T) {
	files := interleaved()
	files["r/pg.log"] = entry(182, 1, "LOG:  checkpoint starting: time") + entry(195, 1, checkpointEnd(13))
	if notes := files.compared(t, "r").Notes; !slices.ContainsFunc(notes, func(n measure.Note) bool {
		return strings.Contains(n.Message, "fell into 1 of 12 runs: master/run4.txt. No log has entries both before and after 11 of the others")
	}) {
		t.Errorf("the notes are %+v", notes)
	}
}

func TestALogGoesOnAcrossTheEndOfSummerTime(t *testing.T) {
	log := "2026-10-25 02:59:58.000 CEST [1] LOG:  checkpoint starting: time\n2026-10-25 02:00:02.000 CET [1] " + checkpointEnd(4) + "\n"
	if events := (tree{"pg.log": log}).described(t, "pg.log").Events; len(events) != 1 || events[0].Time != measure.Instant(time.Date(2026, 10, 25, 0, 59, 58, 0, time.UTC).UnixMicro()) {
		t.Errorf("the events are %+v", events)
	}
}

func TestAnAbortIsPutDownToTheCrashInTheLog(t *testing.T) {
	result := tree{
		"r/pgbench.txt": steadyRun(0, 1000) + "pgbench: error: Run was aborted; the above results are incomplete.\n",
		"r/pg.log":      logAround(entry(20.5, 1, "LOG:  server process (PID 11) was terminated by signal 9: Killed"), entry(22, 1, "LOG:  database system is ready to accept connections")),
	}.described(t, "r")
	checkNotes(t, result, "server-down")
}
