package parse_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse"
)

func TestOfSeveralBrokenFilesTheFirstIsNamedOnAllCores(t *testing.T) {
	broken := "variant,time_ms\nmaster,1\npatched,2,3\nmaster,1\n"
	files := tree{"a.csv": "variant,time_ms\n" + strings.Repeat("master,1\n", 20_000) + "patched,2,3\nmaster,1\n", "b.csv": broken, "c.csv": broken}
	if _, err := parse.Read(files.inputs("a.csv b.csv c.csv"), parse.Options{}); err == nil || !strings.HasPrefix(err.Error(), "a.csv:20002: ") {
		t.Error(err)
	}
}

func TestATableOfTooManyColumnsIsRefusedByName(t *testing.T) {
	for content, want := range map[string]string{
		"variant,time_ms" + strings.Repeat(",c", 1599) + "\nmaster,1" + strings.Repeat(",1", 1599) + "\n": "a.csv:1: ",
		"so far\n" + strings.Repeat(",", 100_000) + "\n":                                                  "a.csv:2: ",
	} {
		_, err := parse.Read(tree{"a.csv": content}.inputs("a.csv"), parse.Options{})
		if err == nil || !strings.HasPrefix(err.Error(), want+"the line is over the limit of 1,600 columns") {
			t.Error(err)
		}
	}
}

func TestALongListInAStatementIsNoTable(t *testing.T) {
	statement := "select 1 from t where c in (" + strings.Repeat("'some words of a name',", 4000) + "'x');"
	files := tree{"r/run1.txt": timed(statement, 1.5, 1.6), "r/query.sql": statement + "\n"}
	result := files.described(t, "r")
	if checkNotes(t, result, "!unreadable"); len(result.Series) != 1 || len(result.Series[0].Runs) != 2 {
		t.Errorf("%d series", len(result.Series))
	}
}

func TestAResultAfterAMonitorCountsUnlessTheFileIsNamedForTheMonitor(t *testing.T) {
	samples := "Linux 6.1.0 (db) \t03/02/26 \t_x86_64_\t(4 CPU)\n" + strings.Repeat("10:00:01  all  61.20  0.00  9.80  4.10  0.00  24.90\n", 30_000)
	for name, want := range map[string]int{"run2.txt": 2, "sar-2.log": 1} {
		files := tree{"r/run1.txt": pgbench(4, "simple", 900), "r/" + name: samples + pgbench(4, "simple", 500)}
		if got := len(files.described(t, "r").Runs); got != want {
			t.Errorf("with %s there are %d runs", name, got)
		}
	}
}

func TestWhatDiffersOnlyInFiguresOrInQuotesIsSeenInALongText(t *testing.T) {
	var script, rows strings.Builder
	rows.WriteString("relation,lat_us,count\n")
	for i := range 600 {
		remark, bucket := "next run", 128
		if i == 333 {
			remark = "dropped the outliers"
		}
		if i > 100 && i < 120 {
			bucket = 4096
		}
		fmt.Fprintf(&script, "+ echo '%s'\n%s", remark, pgbench(4, "simple", 900+float64(i)))
		fmt.Fprintf(&rows, "t,%d,1\n", bucket)
	}
	checkNotes(t, tree{"a": script.String()}.described(t, "a"), "filtered-runs")
	if result := (tree{"a": rows.String()}).described(t, "a"); len(result.Distributions) == 0 {
		t.Errorf("no histogram, but %d series", len(result.Series))
	}
}

func TestManyUnechoedTimingsKeepTheirStatementsAndTheirOrder(t *testing.T) {
	const rounds = 150
	var transcript strings.Builder
	for i := range rounds {
		fmt.Fprintf(&transcript, " low \n-----\n   1\n(1 row)\n\nTime: 5.%03d ms\n high \n------\n    2\n(1 row)\n\nTime: 80.%03d ms\n", i, i)
	}
	result := tree{"a.txt": transcript.String()}.described(t, "a.txt")
	if len(result.Series) != 2 {
		t.Fatalf("%d series", len(result.Series))
	}
	for k, first := range []float64{5, 80} {
		runs := result.Series[k].Runs
		if len(runs) != rounds {
			t.Fatalf("%d runs in %v", len(runs), result.Series[k].Labels)
		}
		for i, run := range runs {
			if want := first + float64(i)/1000; math.Abs(run.Value-want) > 1e-9 || run.Line != 12*i+6*(k+1) {
				t.Fatalf("run %d is %v on line %d, want %v", i, run.Value, run.Line, want)
			}
		}
	}
}

func TestALongTableOfFewValuesMayBeginLikeAnother(t *testing.T) {
	table := func(filled int) string {
		rows := "query,time_ms\n"
		for i := range 600 {
			value := ""
			if i < filled {
				value = fmt.Sprintf("%d.25", 40+i%7)
			}
			rows += "q1," + value + "\n"
		}
		return rows
	}
	if result := (tree{"r/master.csv": table(11), "r/patch.csv": table(600)}).described(t, "r"); !slices.ContainsFunc(result.Series, func(s measure.Series) bool { return len(s.Runs) == 600-11 }) {
		t.Errorf("the runs after the common ones are not kept: %+v", result.Notes)
	}
}

func TestScriptsAndPDFsInAFolderGiveNoFigures(t *testing.T) {
	const code = "#!/bin/sh\nif quick; then\n\tT=\"timing (fast)\"\n\tU=\"elapsed [ms]\"\n\tCOL=\"7\"\nelse\n\tT=\"timing (slow)\"\n\tU=\"elapsed [ms]\"\n\tCOL=\"8\"\nfi\n"
	pdf := "%PDF-1.5\ntime: 12 s\n" + strings.Repeat("% a comment\n", 100)
	for c := range 256 {
		pdf += string([]byte{byte(c)})
	}
	files := tree{"r/draw.sh": code, "r/chart.pdf": pdf, "r/pasted.sh": "#!/bin/sh\ncat <<EOF\n" + pgbench(4, "simple", 900) + "EOF\n"}
	result := files.described(t, "r")
	skipped := map[string]string{}
	for _, file := range result.Files {
		skipped[file.Source] = file.Skipped
	}
	if len(result.Runs) != 1 || skipped["r/chart.pdf"] != "it is a binary file" || !strings.HasPrefix(skipped["r/draw.sh"], "it is a script") {
		t.Errorf("%d runs, and skipped are %q", len(result.Runs), skipped)
	}
	if set, err := parse.Read(tree{"r/draw.sh": code}.inputs("r"), parse.Options{}); err == nil {
		t.Errorf("a script alone gave %+v", set.Series)
	}
	if result := (tree{"r/latency.r": "run,latency_us\n1,410\n2,420\n"}).described(t, "r"); len(result.Series) != 1 {
		t.Errorf("a table that is only named as a script gave %+v", result.Series)
	}
	if result := (tree{"run.sh": "#!/bin/sh\n# master: 900 tps\n# patched: 990 tps\n"}).described(t, "run.sh"); len(result.Series) != 2 {
		t.Errorf("a script that was named gave %+v", result.Series)
	}
}

func TestResultsThatANULKeepsUnreadAreWarnedOf(t *testing.T) {
	files := tree{"r/a.txt": pgbench(4, "simple", 910), "r/b.txt": "start\npgbench\x00-S\x00\n" + pgbench(4, "simple", 900), "r/environ": "A=1\x00wait_ms=5\x00"}
	result, said := files.described(t, "r"), map[string]string{}
	for _, n := range result.Notes {
		said[n.Source] += string(n.Severity) + ": " + n.Message
	}
	if len(result.Runs) != 1 || !strings.HasPrefix(said["r/b.txt"], "warning") || !strings.Contains(said["r/b.txt"], "NUL byte on line 2") || !strings.HasPrefix(said["r/environ"], "info") {
		t.Errorf("%d runs, and the notes %q", len(result.Runs), said)
	}
}
