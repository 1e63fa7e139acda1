package report_test

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/incident"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/measure"
)

// wantInText checks that the text report has some phrases in their order, whatever the spaces, and that it fits a mail.
func wantInText(t *testing.T, r *recording, phrases ...string) string {
	t.Helper()
	text := written(t, "text", &r.Result)
	for line := range strings.Lines(text) {
		if len(line) > 73 {
			t.Errorf("this is too wide: %s", line)
		}
	}
	rest := strings.Join(strings.Fields(text), " ")
	for _, phrase := range phrases {
		_, after, found := strings.Cut(rest, phrase)
		if !found {
			t.Fatalf("%q is missing or out of order in:\n%s", phrase, text)
		}
		rest = after
	}
	return text
}

func TestTextListsTheLongestStallsButNotTheOnlyOne(t *testing.T) {
	r := lockedRun("orders")
	if text := wantInText(t, r); strings.Contains(text, "Stalls") {
		t.Errorf("the only stall is told twice:\n%s", text)
	}
	for i, length := range []int{1, 2, 1, 2, 2, 2} {
		r.stop(24+2*i, length)
	}
	text := wantInText(t, r, "12:00:20.0 20.0 s 3.0 s lock Lock:relation, pid 13238", "12:00:26.0 26.0 s 2.0 s not known", "Not shown: 2 more rows")
	if strings.Contains(text, "24.0 s") {
		t.Errorf("a short stall is listed:\n%s", text)
	}
}

func TestALengthThatIsOnlyTheLeastSaysSoWhereverItStands(t *testing.T) {
	r := lockedRun("orders")
	r.Stalls[0].Resolution, r.Stalls[0].Time = 1000, new(after(19.96))
	r.Events[1].Values = map[string]float64{"unfinished": 1}
	r.stop(30, 2)
	wantInText(t, r, "12:00:20.0 20.0 s at least 3.0 s lock", "30.0 s 2.0 s not known")
	page := written(t, "html", &r.Result)
	for _, want := range []string{">at least 3.0 s<", "Stall 1: at least 3.0 s,", "Stall of at least 3.0 s:", "lock wait of at least 3 s"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	wantInCSV(t, r, []string{"code", "value", "low", "high"}, "lock|3000|3000|5000", "|2000||", "lock_wait||3000|")
}

func TestEventsAreCountedWithThoseThatWereFolded(t *testing.T) {
	r := lockedRun("orders")
	r.log(incident.Checkpoint, 30, 20, "wal").Values = map[string]float64{"unfinished": 1}
	r.log(incident.TempFile, 1, 0, "").Values = map[string]float64{"bytes": 1 << 20}
	folded := r.log(incident.TempFile, 2, 0, "")
	folded.Folded, folded.Values, folded.Run = 99, map[string]float64{"bytes": 2 << 20}, ""
	common := r.log(incident.Error, 3, 0, "ERROR")
	common.Text, common.Folded = "no", 1500
	wantInText(t, r, "during the run", "checkpoint 2 at least 20 s", "held by pid 13238", "error 1,501", "no (1,500), 1 more", "temporary file 1 0 ms 1 MiB in all")
	if page := written(t, "html", &r.Result); !strings.Contains(page, "3 MiB in all") || !strings.Contains(page, "no (1,500), orders (1)") {
		t.Error("the page does not count all events")
	}
}

func TestEventsOfVariantsStandSideBySideWithTheBaselineFirst(t *testing.T) {
	r := manyRuns(2, 10, func(r *recording, run int) {
		for range run + 1 {
			r.log(incident.Autovacuum, 1, float64(2*run+1), "db.public.orders")
		}
	})
	r.log(incident.Checkpoint, 1, 5, "wal")
	slices.Reverse(r.Events)
	wantInText(t, r, "master -> patch", "checkpoint 0 -> 1 n/a -> 5 s patch: reason: wal", "autovacuum 1 -> 2 1 s -> 3 s longest: orders")
}

func TestLoggedStatementsAreOneTableRankedByTheirTotalTime(t *testing.T) {
	r := &recording{}
	add := func(variant, query string, calls int64, mean float64) {
		r.Latencies = append(r.Latencies, compare.Latency{Variant: variant, Runs: 1, Case: measure.Labels{"query": query}, Pooled: measure.Distribution{
			Metric: metric.StatementDuration.Name, Labels: measure.Labels{"query": query}, Count: calls, Mean: &mean, Max: new(3 * mean),
		}})
	}
	for i := range 300 {
		add("old", fmt.Sprint("select rare", i), 1, 1)
	}
	add("old", "select slow", 2, 900)
	add("old", "select often", 5000, 1)
	text := wantInText(t, r, "select often 5,000 5000 ms 1 ms 3 ms", "select slow 2 1800 ms 900 ms 2700 ms", "Not shown: 296 more rows")
	if lines := strings.Count(text, "\n"); lines > 20 {
		t.Errorf("the text has %d lines", lines)
	}
	add("new", "select slow", 4, 2000)
	wantInText(t, r, "old -> new", "select slow 2 -> 4 1.8 s -> 8 s 900 ms -> 2 s", "select often 5,000 -> n/a 5 s -> n/a")
	if page := written(t, "html", &r.Result); strings.Contains(page, `class="chart`) || !strings.Contains(page, "max 2.7 s -&gt; 6 s") {
		t.Error("a statement has a chart of its own, or the page lacks its maximum")
	}
}

func TestWaitsAreComparedPerTransactionOnlyWhereEverySideHasAThroughput(t *testing.T) {
	r := &recording{}
	r.WaitProfiles = []compare.WaitProfile{
		profile("master", []string{"CPU", "IO:WalSync"}, 2, 1), profile("patch", []string{"LWLock:WALWrite", "CPU", "IO:WalSync"}, 3, 2.1, 0.5),
	}
	wantInText(t, r, "Time per transaction", "LWLock:WALWrite 0 ms 3 ms +3 ms", "IO:WalSync 1 ms 0.5 ms -0.5 ms", "CPU 2 ms 2.1 ms +0.1 ms")
	for i := range r.WaitProfiles[0].Events {
		r.WaitProfiles[0].Events[i].PerTransaction = nil
	}
	wantInText(t, r, "Mean number of sessions", "LWLock:WALWrite 0.00 1.50 +1.50", "IO:WalSync 0.50 0.25 -0.25")
}

func TestTheHeatMapIsThatOfTheRunWithTheStall(t *testing.T) {
	r := manyRuns(6, 30, func(r *recording, run int) {
		heat := r.add(metric.TransactionLatency, fmt.Sprint("log", run), level(1))
		heat.Bands = []measure.Bounds{{Low: 1, High: new(2.0)}}
		if run == 3 {
			r.stop(10, 2)
		}
	})
	page := written(t, "html", &r.Result)
	for _, want := range []string{"master: latency heat map (run 1 of 3)", "patch: latency heat map (run 2 of 3)", "The latencies of log3 "} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

func TestCSVHasStallsEvidenceWaitsAndEvents(t *testing.T) {
	r := lockedRun("=orders")
	r.WaitProfiles = []compare.WaitProfile{profile("master", []string{"IO:WalSync"}, 3)}
	r.Events[0].Time = 0
	wantInCSV(t, r, []string{"record", "code", "value", "time", "start", "message"},
		"stall|lock|3000|2026-03-02T12:00:20.000Z|20000|", "evidence|ruled-out||2026-03-02T12:00:20.000Z|20000|The checkpoint had ended.",
		"wait|IO:WalSync|1.5|||", "wait|IO:WalSync|3|||", "event|checkpoint|15000|||time", "event|error||2026-03-02T12:00:30.000Z||'=orders")
	wantInCSV(t, r, []string{"code", "labels"}, "lock_wait|blocker=13238")
}

// wantInCSV looks for lines whose cells in some columns, joined by bars, are as wanted.
func wantInCSV(t *testing.T, r *recording, columns []string, lines ...string) {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(written(t, "csv", &r.Result))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, record := range records[1:] {
		var cells []string
		for _, column := range columns {
			cells = append(cells, record[slices.Index(records[0], column)])
		}
		got = append(got, strings.Join(cells, "|"))
	}
	for _, want := range lines {
		if !slices.Contains(got, want) {
			t.Errorf("%q is not among %q", want, got)
		}
	}
}
