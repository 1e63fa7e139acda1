package parse_test

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report"
)

func viewRecording(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("../testdata/views", path))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func viewRecordings(t testing.TB, glob string) []string {
	t.Helper()
	paths, err := filepath.Glob("../testdata/views/" + glob)
	if err != nil || len(paths) == 0 {
		t.Fatalf("nothing matches %s: %v", glob, err)
	}
	return group.Map(paths, func(path string) string { return strings.TrimPrefix(filepath.ToSlash(path), "../testdata/views/") })
}

// counted writes each row as "name:value" for one column, marked with ! where it was reset.
func counted(result *compare.Result, column string) string {
	return strings.Join(group.Map(result.Counters, func(row measure.Counters) string {
		text := fmt.Sprintf("%s%s%s:%v", row.Labels["query"], row.Labels["relname"], row.Labels["datname"], row.Values[column])
		if row.WasReset {
			text += "!"
		}
		return text
	}), " ")
}

func noteCodes(result *compare.Result) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(group.Map(result.Notes, func(n measure.Note) string { return n.Code })))), " ")
}

func TestDescriptorsHaveEachVersionsColumns(t *testing.T) {
	for version := metric.OldestVersion; version <= metric.NewestVersion; version++ {
		for _, view := range metric.Views() {
			if view == metric.StatIO || view == metric.WALPosition {
				continue
			}
			data, _ := os.ReadFile(fmt.Sprintf("../testdata/views/versions/pg%d/%s.after.csv", version, view.Name)) // a version without the view has no dump
			header, _, _ := strings.Cut(string(data), "\n")
			if got := strings.Join(view.ColumnsIn(version), ","); got != header {
				t.Errorf("%s of %d is described as\n%s\nand dumped as\n%s", view.Name, version, got, header)
			}
		}
	}
}

func TestEveryFormGivesTheSameStatements(t *testing.T) {
	const awkward = `select count(*), max(title || $1 || "owner"), $2 + $3 as n from ticket where id < $4`
	want := map[string][2]float64{
		"select $1 || $2": {1, 1}, awkward: {1, 1},
		"select count(*) from ticket where owner = $1": {300, 300}, "update ticket set seen = seen + $1 where id = $2": {300, 300},
	}
	for _, path := range viewRecordings(t, "forms/*") {
		got := map[string][2]float64{}
		for _, row := range (tree{"dump.txt": viewRecording(t, path)}).described(t, "dump.txt").Counters {
			got[row.Labels["query"]] = [2]float64{row.Values["calls"], row.Values["rows"]}
		}
		if !maps.Equal(got, want) {
			t.Errorf("%s gives %v", path, got)
		}
	}
}

func TestAViewIsToldFromResults(t *testing.T) {
	for content, want := range map[string]string{
		"relname,seq_scan,n_live_tup\nt,3,9\n":                                                       "pg_stat_user_tables",
		"datname,blk_read_time,remark\nshop,3.5,fine\n":                                              "pg_stat_database",
		"queryid,wal_bytes,wal_records\n7,100,2\n":                                                   "pg_stat_statements",
		"wal_bytes,wal_records\n100,2\n":                                                             "pg_stat_wal",
		"write_time,sync_time,stats_reset\n1,2,2026-03-02 10:00:00+00\n":                             "pg_stat_checkpointer",
		"query,calls,total_exec_time\nselect 1,3,0.5\n":                                              "pg_stat_statements view-assumed",
		"xact_commit,blks_hit\n5,70\n9,90\n":                                                         "pg_stat_database view-assumed",
		"run,now,buffers_alloc,stats_reset\n1,2026-03-02 10:00:00+00,5,\n":                           "pg_stat_bgwriter",
		"query,calls,total_exec_time\nq1,3,0.5\nq2,3,0.7\n":                                          "",
		"query,rows,time_ms\nselect 1,3,0.5\n":                                                       "",
		"variant,query,calls,total_exec_time\na,select 1,3,0.5\n":                                    "",
		"variant,run,datname,blks_read\na,1,shop,5\nb,1,shop,7\n":                                    "",
		"mode,relname,seq_scan,time_ms\nfast,t,3,1.5\nslow,t,4,2.5\n":                                "",
		"write_time,sync_time\n1,2\n3,4\n":                                                           "",
		"tps,xact_commit\n812.5,9000\n":                                                              "",
		"relname,indexrelname,idx_scan,idx_tup_fetch\nt,t_pkey,3,3\n":                                "",
		"db=# select relname, idx_scan from pg_stat_user_indexes;\nrelname|idx_scan\nt|3\n(1 row)\n": "",
	} {
		result := tree{"in/dump.csv": content, "in/run.txt": pgbench(1, "simple", 100)}.described(t, "in")
		got := ""
		if len(result.Counters) > 0 {
			got = result.Counters[0].View
		}
		if hasNote(result, "view-assumed") {
			got += " view-assumed"
		}
		if got != want {
			t.Errorf("%q is read as %q, want %q", content, got, want)
		}
	}
}

func TestEntriesAreSubtractedOneByOne(t *testing.T) {
	const statements, dated = "queryid,query,calls\n", "queryid,query,calls,stats_since\n"
	const early, late = ",2026-03-02 09:00:00+00\n", ",2026-03-02 10:00:00+00\n"
	for name, c := range map[string]struct{ before, after, column, want, notes string }{
		"a new entry":         {statements + "1,a,5\n", statements + "2,b,3\n1,a,9\n", "calls", "a:4 b:3", ""},
		"a vanished one":      {statements + "1,a,5\n2,b,3\n", statements + "1,a,9\n", "calls", "a:4", "entries-vanished"},
		"one that fell":       {statements + "1,a,5\n2,b,8\n", statements + "1,a,9\n2,b,3\n", "calls", "a:4 b:3!", "stats-reset"},
		"one that is younger": {dated + "1,a,5" + early + "2,b,2" + early, dated + "1,a,9" + early + "2,b,3" + late, "calls", "a:4 b:3!", "stats-reset"},
		"most that fell":      {statements + "1,a,5\n2,b,8\n3,c,8\n", statements + "1,a,9\n2,b,3\n3,c,1\n", "calls", "a:9! b:3! c:1!", "stats-reset"},
		"one beyond a LIMIT":  {dated + "1,a,5" + late, dated + "1,a,9" + late + "2,b,700" + early, "calls", "a:4", "uneven-snapshots"},
		"one text, two ids":   {statements + "1,a,5\n2,a,1\n", statements + "2,a,4\n1,a,6\n", "calls", "a:1 a:3", ""},
		"means":               {"queryid,query,calls,mean_exec_time\n1,a,10,1.25\n", "queryid,query,calls,mean_exec_time\n1,a,20,2.125\n", "total_exec_time", "a:30", "total-from-mean"},
		"a gauge that fell":   {"relname,seq_scan,n_live_tup\nt,1,90\n", "relname,seq_scan,n_live_tup\nt,4,10\n", "n_live_tup", "t:0", ""},
		"a table made anew":   {"relid,relname,seq_scan\n7,t,2\n", "relid,relname,seq_scan\n8,t,5\n", "seq_scan", "t:5", "entries-vanished"},
		"a first reset":       {"datname,blks_hit,stats_reset\na,5,\nb,5,\n", "datname,blks_hit,stats_reset\na,9" + late + "b,6,\n", "blks_hit", "a:9! b:1", "stats-reset"},
		"a checkpoint":        {"checkpoints_req,buffers_alloc,stats_reset\n1,5" + early, "checkpoints_req,buffers_alloc,stats_reset\n3,9" + early, "checkpoints_req", ":2", "requested-checkpoint"},
		"an eviction":         {"dealloc,stats_reset\n1" + early, "dealloc,stats_reset\n2" + early, "dealloc", ":1", "entries-evicted"},
		"WAL positions":       {"0/FF000000\n", "1/1000010\n", "wal_bytes", ":3.3554448e+07", ""},
		"a lower position":    {"1/1000010\n", "0/FF000000\n", "wal_bytes", "", "lone-position"},
		"without a header":    {"1|0|50|2026-03-02 09:00:00+00\n", "1|0|80|2026-03-02 09:00:00+00\n", "buffers_alloc", ":30", ""},
	} {
		result := tree{"r/pg_stat_bgwriter.before.txt": c.before, "r/pg_stat_bgwriter.after.txt": c.after, "r/pgbench.txt": pgbench(1, "simple", 100)}.described(t, "r")
		if got, notes := counted(result, c.column), noteCodes(result); got != c.want || notes != c.notes {
			t.Errorf("%s: %q with the notes %q, want %q and %q", name, got, notes, c.want, c.notes)
		}
	}
}

func TestASeriesKeepsWhatAnEvictedEntryCounted(t *testing.T) {
	series := "now,queryid,query,calls\n2026-03-02 10:00:00+00,1,a,5\n2026-03-02 10:00:00+00,2,b,10\n" +
		"2026-03-02 10:00:10+00,1,a,6\n2026-03-02 10:00:10+00,2,b,17\n2026-03-02 10:00:20+00,1,a,9\n"
	result := tree{"poll.csv": series}.described(t, "poll.csv")
	if got := counted(result, "calls"); got != "a:4 b:7" || !hasNote(result, "entries-vanished") {
		t.Errorf("%q with the notes %q", got, noteCodes(result))
	}
}

func TestTwoDumpsOfOneServerNeedNoNames(t *testing.T) {
	const header = "queryid,query,calls,total_exec_time\n"
	for idle, want := range map[string]string{"0.0812349": "a:4 b:0", "0.0713577": "a:9 b:1 a:5 b:1"} {
		files := tree{"d/friday.csv": header + "1,a,9,9.5\n2,b,1," + idle + "\n", "d/monday.csv": header + "1,a,5,4.5\n2,b,1,0.0812349\n"}
		if got := counted(files.described(t, "d"), "calls"); got != want {
			t.Errorf("with an idle entry at %s: %q, want %q", idle, got, want)
		}
	}
}

func TestRenamedColumnsAndPositionsCompareAcrossVersions(t *testing.T) {
	files := tree{}
	for _, path := range viewRecordings(t, "versions/pg1[38]/*") {
		if !strings.Contains(path, "pg_stat_wal") {
			files[strings.NewReplacer("pg13", "master", "pg18", "patched").Replace(path)] = viewRecording(t, path)
		}
	}
	compared := group.Map(files.compared(t, "versions").Comparisons, func(c compare.Comparison) string { return c.Metric })
	for _, name := range []string{"num_requested_per_txn", "buffers_written_per_txn", "wal_bytes_per_txn", "mean_exec_time", "wal_bytes_per_call"} {
		if !slices.Contains(compared, name) {
			t.Errorf("%s is not among %v", name, group.Unique(compared))
		}
	}
}

// statementRuns has three runs of a variant, each with a pair of dumps. A row has a text, calls and a time that grows a little from run to run.
func statementRuns(files tree, variant string, rows ...string) {
	for run := 1; run <= 3; run++ {
		after := "queryid,toplevel,query,calls,total_exec_time\n0,t,select pg_stat_statements_reset(),1,0.5\n"
		folder := fmt.Sprintf("x/%s/run%d/", variant, run)
		files[folder+"pgss.before.csv"] = after
		for i, row := range rows {
			after += fmt.Sprintf("%d,%s.%d\n", 100*len(variant)+i, row, run)
		}
		files[folder+"pgss.after.csv"] = after
	}
}

func TestStatementsAreRankedByTheTimeThatTheyAdded(t *testing.T) {
	files := tree{}
	statementRuns(files, "master", "t,select a,10,100", "t,select b,10,500", "t,select old,10,30", "t,select * from pg_stat_wal,1,1", "f,select inner,10,50")
	statementRuns(files, "patched", "t,select b,10,500", "t,select a,4,100", "t,select a,6,300", "t,select fresh,10,40", "t,SET x = 1,1,9000", "f,select inner,10,70")
	result := files.compared(t, "x")
	ranking := result.Statements[0]
	got := group.Map(ranking.Statements, func(s compare.Statement) string {
		return fmt.Sprintf("%s %.0f%s", s.Labels["query"], *s.AddedTime, s.Presence)
	})
	if want := []string{"select a 300", "select fresh 40new", "select inner 20", "select b 0", "select old -30gone"}; !reflect.DeepEqual(got, want) {
		t.Errorf("the ranking is %q", got)
	}
	if ranking.SetAside != 1 || int(*ranking.BaseTime) != 630 {
		t.Errorf("%d are set aside, and the baseline took %v", ranking.SetAside, *ranking.BaseTime)
	}
	if result.Answer.Verdict != compare.Regressed || !strings.Contains(strings.Join(result.Answer.Details, " "), "4.0x slower and adds 300 ms a run: select a") {
		t.Errorf("with nothing else to go by, the answer is %+v", result.Answer)
	}
}

func TestCountersExplainButDoNotMoveTheAnswer(t *testing.T) {
	files := tree{}
	statementRuns(files, "master", "t,select a,10,100")
	statementRuns(files, "patched", "t,select a,10,900")
	for run := 1; run <= 3; run++ {
		for variant, scanned := range map[string]int{"master": 1e6, "patched": 5e7} {
			folder := fmt.Sprintf("x/%s/run%d/", variant, run)
			files[folder+"pgbench.txt"] = pgbench(1, "simple", 1000+float64(run))
			files[folder+"tables.before.csv"] = "relname,seq_tup_read,idx_scan\nticket,0,0\nother,0,0\n"
			files[folder+"tables.after.csv"] = fmt.Sprintf("relname,seq_tup_read,idx_scan\nticket,%d,%d\nother,50,0\n", scanned+run, 90000+run+len(variant))
		}
	}
	result := files.compared(t, "x")
	said := strings.Join(result.Answer.Details, " ")
	if result.Answer.Verdict != compare.NoChange || !strings.Contains(said, "reads 50x as many rows by sequential scan (ticket)") || len(result.MovedCounters) != 1 {
		t.Errorf("%+v, with %d counters that moved", result.Answer, len(result.MovedCounters))
	}
}

func TestThePageDoesNotGrowWithTheStatements(t *testing.T) {
	size := func(statements int) int {
		files := tree{}
		for _, variant := range []string{"master", "patched"} {
			var rows []string
			for i := range statements {
				rows = append(rows, fmt.Sprintf("t,select <i>%d</i>,10,%d", i, 1+len(variant)*100000/(i+1)/(i+1)))
			}
			statementRuns(files, variant, rows...)
		}
		var page bytes.Buffer
		if err := report.Write(&page, "html", files.compared(t, "x"), report.Options{}); err != nil || bytes.Contains(page.Bytes(), []byte("select <i>")) {
			t.Fatalf("the page fails, or has a statement as markup: %v", err)
		}
		return page.Len()
	}
	if few, many := size(200), size(2000); many > few+10_000 {
		t.Errorf("the page has %d bytes for 200 statements and %d for 2,000", few, many)
	}
}

func FuzzDumpsOfViews(f *testing.F) {
	for _, path := range slices.Concat(viewRecordings(f, "forms/*"), viewRecordings(f, "versions/pg16/*after*")) {
		if content := viewRecording(f, path); len(content) < 2500 {
			f.Add(content, strings.ReplaceAll(content, "3", "7"))
		}
	}
	f.Add("start_lsn|end_lsn\n0/10|0/20\n", "0/1000000\n0/2000000\n")
	f.Fuzz(func(t *testing.T, before, after string) {
		files := tree{"x/master/pg_stat_wal.before.txt": before, "x/master/pg_stat_wal.after.txt": after, "x/patched/dump.txt": before + after}
		result, err := files.compare("x", "", compare.Options{})
		if err != nil {
			return
		}
		for _, format := range []string{"text", "json", "csv"} {
			if err := report.Write(&bytes.Buffer{}, format, result, report.Options{}); err != nil {
				t.Fatalf("%s: %v", format, err)
			}
		}
	})
}

func TestACaseMayBeNamedLikeAView(t *testing.T) {
	files := tree{}
	for i, name := range []string{"user", "db"} {
		files["x/"+name+"_run1.txt"] = pgbench(1+i, "simple", 100)
		files["x/"+name+"_run1.wal.csv"] = "wal_records,wal_bytes\n1,100\n"
	}
	clients := group.Map(files.described(t, "x").Counters, func(row measure.Counters) string { return row.Labels["clients"] })
	if !slices.Equal(clients, []string{"2", "1"}) {
		t.Errorf("the dumps belong to the runs with %q clients", clients)
	}
}
