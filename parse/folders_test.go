package parse_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse"
)

// both puts the same names into r/master and r/patch. The patch is 3% higher, and each file a little different.
func both(contents map[string]func(factor float64) string) tree {
	files := tree{}
	for name, content := range contents {
		files["r/master/"+name], files["r/patch/"+name] = content(1), content(1.03)
	}
	return files
}

// levels names files by a format and a number, with a throughput each.
func levels(format string, tps ...float64) tree {
	contents := map[string]func(float64) string{}
	for i, value := range tps {
		contents[fmt.Sprintf(format, i+1)] = func(factor float64) string { return pgbench(8, "simple", value*factor+0.123456) }
	}
	return both(contents)
}

// tight gives each name three close timings around its level.
func tight(names string, times ...float64) tree {
	contents := map[string]func(float64) string{}
	for i, name := range strings.Fields(names) {
		contents[name] = func(f float64) string {
			return timed("VACUUM t;\nVACUUM\n", times[i]*f, times[i]*f*1.01, times[i]*f*0.99)
		}
	}
	return both(contents)
}

func (files tree) with(more tree) tree {
	all := maps.Clone(files)
	maps.Copy(all, more)
	return all
}

func TestResultsOverruleTheNamesOfRepeats(t *testing.T) {
	clients := func(count int) func(float64) string {
		return func(f float64) string { return pgbench(count, "simple", 100*f) }
	}
	const quiet = "!grouping-doubt"
	for _, g := range []grouping{
		{name: "tight files far apart", files: tight("run1 run2", 10, 200), want: "case=run1 3v3; case=run2 3v3", notes: quiet},
		{name: "tight files alike", files: tight("run1 run2", 10, 11), want: "6v6", notes: quiet},
		{name: "tight files in between", files: tight("run1 run2", 10, 35), want: "6v6", notes: "grouping-doubt"},
		{name: "tight files a little apart", files: tight("1 2 3 4", 100, 130, 90, 120), want: "12v12", notes: quiet},
		{name: "a cold first file", files: tight("1 2 3", 300, 100, 101), want: "9v9", notes: quiet},
		{name: "tight days far apart", files: tight("2026-03-01 2026-03-02", 10, 200), want: "6v6", notes: "grouping-doubt"},
		{name: "numbers that do not count up", files: tight("10/out 25/out", 10, 10.2), want: "case=10 3v3; case=25 3v3", notes: quiet},
		{name: "results follow the number", files: levels("%d.txt", 100, 150, 900), want: "case=1 1v1; case=2 1v1; case=3 1v1", notes: quiet},
		{name: "results follow it a little", files: levels("%d.txt", 100, 120, 265), want: "3v3", notes: "grouping-doubt"},
		{name: "a third side that ends in a shared dip", roots: "r", want: "6v6; master>v3 6v3",
			files: levels("%d.txt", 100, 101, 30, 99, 102, 98).with(tree{"r/patch/5.txt": pgbench(8, "simple", 31),
				"r/v3/1.txt": pgbench(8, "simple", 100.1), "r/v3/2.txt": pgbench(8, "simple", 100.2), "r/v3/3.txt": pgbench(8, "simple", 30.3)})},
		{name: "a third side with the first few", roots: "r", want: "6v6; master>v3 6v3", notes: "grouping-doubt",
			files: levels("%d.txt", 100, 101, 99, 150, 190, 230).with(tree{
				"r/v3/1.txt": pgbench(8, "simple", 100.1), "r/v3/2.txt": pgbench(8, "simple", 100.2), "r/v3/3.txt": pgbench(8, "simple", 100.3)})},
		{name: "a machine that wanders", files: levels("run%d.txt", 100, 120, 265), want: "3v3", notes: quiet},
		{name: "a cold first run", files: levels("%d.txt", 20, 120, 121), want: "3v3", notes: quiet},
		{name: "tests that look like runs", files: levels("test%d.txt", 100, 101, 99), want: "case=test1 1v1; case=test2 1v1; case=test3 1v1", notes: "grouping-doubt"},
		{name: "tests that do not", files: levels("test%d.txt", 100, 301, 59), want: "case=test1 1v1; case=test2 1v1; case=test3 1v1", notes: quiet},
		{name: "numbers with settings of their own", want: "case=x_1, clients=1 1v1; case=x_2, clients=2 1v1; case=x_3, clients=4 1v1; case=x_4, clients=4 1v1",
			files: both(map[string]func(float64) string{"x_1": clients(1), "x_2": clients(2), "x_3": clients(4), "x_4": clients(4)})},
		{name: "numbers in brackets", files: tree{"r/master/run (1)": timed("", 5), "r/master/run (2)": timed("", 5.1), "r/patch/run (1)": timed("", 6)}, want: "2v1"},
		{name: "process ids", files: runs("r/master/4021 r/master/4187 r/patch/4233 r/patch/4391"), want: "2v2", notes: quiet},
		{name: "a number after the variant", roots: "r", files: runs("r/master_16 r/master_32 r/patch_16 r/patch_32"), want: "case=16 1v1; case=32 1v1"},
		{name: "a first run without a number", files: mirrored("q1 q1_2 q1_3"), want: "3v3"},
	} {
		t.Run(g.name, g.check)
	}
}

func TestAnyFieldMayBeTheVariant(t *testing.T) {
	base := func(name string) compare.Options { return compare.Options{Base: name} }
	loads := tree{"r/ext4/base": pgbench(1, "simple", 101), "r/ext4/big": pgbench(8, "simple", 702),
		"r/xfs/base": pgbench(1, "simple", 103), "r/xfs/big": pgbench(8, "simple", 704)}
	modes := tree{"r/a_x": pgbench(1, "simple", 101), "r/a_y": pgbench(1, "prepared", 122),
		"r/b_x": pgbench(1, "simple", 303), "r/b_y": pgbench(1, "prepared", 344)}
	for _, g := range []grouping{
		{name: "in the middle", files: runs("r/b_15_ro r/b_15_rw r/b_18_ro r/b_18_rw"), options: base("15"), want: "15>18 case=b_ro 1v1; 15>18 case=b_rw 1v1"},
		{name: "inside a word", files: runs("r/q1h1 r/q1h2 r/q2h1 r/q2h2"), options: base("h1"), want: "h1>h2 case=q1 1v1; h1>h2 case=q2 1v1"},
		{name: "of several fields", files: runs("r/x-no-jit-8 r/x-jit-on-8 r/x-no-jit-64 r/x-jit-on-64"), options: base("no-jit"),
			want: "no-jit>jit-on case=x-64 1v1; no-jit>jit-on case=x-8 1v1"},
		{name: "beside a case named as a change", files: runs("r/new_order_master r/new_order_patch r/pay_master r/pay_patch"), want: "case=new_order 1v1; case=pay 1v1"},
		{name: "a longer name is a variant", files: runs("r/pg16 r/pg16_tuned r/pg17"), options: base("pg16"), want: "pg16>pg16_tuned 1v1; pg16>pg17 1v1"},
		{name: "sides that say more", files: runs("r/a_before r/a_after r/b_before_heap r/b_after_parted"), want: "before>after case=a 1v1; before>after_parted case=b 1v1"},
		{name: "an unmarked baseline", files: runs("r/a.txt r/a.after.txt r/b.txt r/b.after.txt"), want: "before>after case=a 1v1; before>after case=b 1v1"},
		{name: "an unmarked name beside other variants", files: runs("r/pg16/a r/pg16/a_indexed r/pg17/a r/pg17/a_indexed"), wantError: "the variants are pg16, pg17,"},
		{name: "everyday words inside a column", wantError: "--base",
			files: tree{"r/all.csv": "build,query,tps\nx,before_insert,5\nx,after_insert,6\nx,before_delete,7\nx,after_delete,8\ny,before_insert,9\n"}},
		{name: "inside a column", options: base("heap"), want: "heap>brin table=t_1m 1v1; heap>brin table=t_9m 1v1",
			files: tree{"r/all.csv": "table,tps\nt_heap_1m,50\nt_brin_1m,61\nt_heap_9m,20\nt_brin_9m,33\n"}},
		{name: "before a day and a time", files: runs("r/old_20260302_1005 r/new_20260302_1010"), pattern: "{variant}_{date}", want: "old>new 1v1"},
		{name: "a date", files: runs("r/2026-03-01/1 r/2026-03-02/1"), options: base("2026-03-01"), want: "2026-03-01>2026-03-02 1v1"},
		{name: "the list follows a setting", files: modes, wantError: "the variants are x, y,"},
		{name: "the list leaves out the load", files: tree{"r/c1_a": pgbench(1, "simple", 11), "r/c1_b": pgbench(1, "simple", 12),
			"r/c8_a": pgbench(8, "simple", 83), "r/c8_b": pgbench(8, "simple", 84)}, wantError: "the variants are a, b,"},
		{name: "a baseline's word on the load", files: loads, want: "base>big case=ext4 1v1; base>big case=xfs 1v1", notes: "grouping-doubt"},
		{name: "the baseline in two fields", files: runs("r/10/10 r/10/50 r/50/10 r/50/50"), options: base("10"), want: "10>50 case=10 1v1; 10>50 case=50 1v1", notes: "grouping-doubt"},
		{name: "archives of other depths", files: runs("r/a.tgz/out/master/1 r/a.tgz/out/patch/1 r/b.tgz/home/ci/out/master/1 r/b.tgz/home/ci/out/patch/1"),
			want: "case=a 1v1; case=b 1v1"},
	} {
		g.roots = "r"
		t.Run(g.name, g.check)
	}
}

func TestOnlyResultsCountWhereThereAreAny(t *testing.T) {
	const table = "| build | tps |\n|---|---|\n| master | 640 |\n| patch | 590 |\n"
	results, ragged := levels("run%d.log", 812, 815), "run,tps,latency\n1,5,2\n2,6,2\n3,7\n4,5,2\n"
	tps := func(files ...string) (lines string) {
		for _, name := range files {
			_, figure, _ := strings.Cut(results[name], "tps = ")
			lines += "tps = " + figure
		}
		return lines
	}
	for _, g := range []grouping{
		{name: "a README", files: results.with(tree{"r/README.md": table}), want: "2v2", notes: "skipped-file"},
		{name: "a README alone", files: tree{"r/README.md": table}, want: "1v1"},
		{name: "a warm-up", files: results.with(levels("warmup%d.log", 300)), want: "2v2", notes: "set-aside"},
		{name: "a warm-up alone", files: levels("warmup%d.log", 300), want: "1v1", notes: "!set-aside"},
		{name: "a query named summary", files: tight("orders order_summary bench.r", 5, 9, 14), want: "case=bench.r 3v3; case=order_summary 3v3; case=orders 3v3"},
		{name: "a load that is run once", files: results.with(runs("r/master/load.log r/patch/load.log")), want: "2v2", notes: "set-aside"},
		{name: "a load that is run as often", files: results.with(levels("load/%d.log", 300, 302)), want: "case=load 2v2; case=run 2v2", notes: "!set-aside"},
		{name: "a variant named prewarm", files: runs("r/master/1 r/prewarm/1"), want: "master>prewarm 1v1"},
		{name: "a side that has only a document", files: runs("r/master/1 r/patch/1 r/v2/results.md"), want: "1v1; master>v2 1v1"},
		{name: "a variant named after a warm-up", files: runs("r/master_1 r/master_2 r/fix-warmup_1 r/fix-warmup_2"), want: "master>fix-warmup 2v2"},
		{name: "a side's warm-up", files: runs("r/master_1 r/master_2 r/master_warmup r/patch_1 r/patch_2 r/patch_warmup"), want: "2v2", notes: "set-aside"},
		{name: "a case in a document", files: mirrored("ro.txt rw.md"), want: "case=ro 1v1; case=rw 1v1"},
		{name: "a backup", files: runs("r/master.txt r/master.txt.bak r/patch.txt"), want: "1v1"},
		{name: "a broken table of another name", wantError: "r/v2.csv:3", files: tree{
			"r/master.csv": "run,tps\n1,5\n", "r/patch.csv": "run,tps\n1,6\n", "r/v2.csv": "run,tps\n1,3\n2,timeout\n"}},
		{name: "monitors named like the runs", files: results.with(tree{"r/vmstat/run1.log": "procs memory\n"}), want: "2v2", notes: "!missing-run"},
		{name: "a result after a monitor's samples", want: "1v1", files: tree{"r/patch/out": timed("", 6),
			"r/master/out": "Linux 6.8.0 (db1) 03/02/26 _x86_64_ (8 CPU)\n" + strings.Repeat("10:00:01 all 1.0 0.0 2.0\n", 6000) + timed("", 5)}},
		{name: "a stray", files: runs("r/b_master_1 r/b_master_2 r/b_patch_1 r/b_patch_2 r/v2_1"), want: "2v2", notes: "stray-file"},
		{name: "a side that only failed", files: results.with(tree{"r/v2/run1.log": "could not connect\n"}), want: "2v2", notes: "missing-run"},
		{name: "a long log in German", want: "case=a 1v1; case=b 1v1", files: both(map[string]func(float64) string{
			"a": func(f float64) string { return timed("", 5*f) },
			"b": func(f float64) string {
				return strings.Repeat("make: nothing to do here\n", 3000) + fmt.Sprintf("Zeit: %.3f ms\n", 9*f)
			}})},
		{name: "a broken table beside results", files: results.with(tree{"r/master/stat.csv": ragged}), want: "2v2", notes: "skipped-file"},
		{name: "a broken table among tables", files: tree{"r/master/1.csv": "run,tps\n1,5\n", "r/patch/1.csv": "run,tps\n1,6\n", "r/patch/2.csv": ragged}, wantError: "r/patch/2.csv:4"},
		{name: "grepped lines", files: results.with(tree{"r/master/tps": tps("r/master/run1.log", "r/master/run2.log")}), want: "2v2", notes: "set-aside !unmatched"},
		{name: "a table below the output", want: "2v2", notes: "set-aside", files: both(map[string]func(float64) string{"out": func(f float64) string {
			return pgbench(8, "simple", 812.345678*f) + pgbench(8, "simple", 815.987654*f) +
				fmt.Sprintf("\n| phase | tps |\n|---|---|\n| Run 1 | %.2f |\n| Run 2 | %.2f |\n", 812.345678*f, 815.987654*f)
		}})},
		{name: "a copy", files: results.with(tree{"r/patch/run1 (copy).log": results["r/patch/run1.log"]}), want: "2v2", notes: "set-aside !unmatched"},
		{name: "a backup", files: results.with(tree{"r/zz/patch/run1.log": results["r/patch/run1.log"]}), want: "2v2", notes: "set-aside !unmatched"},
		{name: "equal sides", files: results.with(tree{"r/patch/run1.log": results["r/master/run1.log"]}), want: "2v2", notes: "!set-aside"},
		{name: "equal by chance", files: tree{"r/master/1": timed("", 0.123), "r/master/2": timed("", 0.123), "r/patch/1": timed("", 0.2)}, want: "2v1"},
		{name: "a session that goes on", files: tree{"r/master": timed("", 41.125, 40.377), "r/patch": timed("", 41.125, 40.377, 20.5, 21.5)}, want: "2v2", notes: "set-aside"},
		{name: "a table beside its script's trace", files: tree{"r/all.csv": "build,run,tps\nmaster,1,5\npatch,1,6\n", "r/trace.log": timed("", 7)}, want: "1v1"},
		{name: "a long log that ends in a result", want: "1v1", files: tree{
			"r/master/out": strings.Repeat("NOTICE: still going\n", 4000) + timed("", 5), "r/patch/out": timed("", 6)}},
	} {
		g.roots = "r"
		t.Run(g.name, g.check)
	}
}

func TestCasesPairDespiteIncidentals(t *testing.T) {
	run := func(script string, clients, threads int) string {
		return strings.NewReplacer("<builtin: select only>", script, "threads: 1", fmt.Sprint("threads: ", threads)).Replace(pgbench(clients, "simple", 100))
	}
	const summary = "duration=10s, pgbench_version=18.1, scale=10, server_version=18.1, threads=1, workload=builtin: select-only"
	bare := "tps = 100.500000 (without initial connection time)\n"
	for _, g := range []grouping{
		{name: "scripts of other names", want: "case=r 1v1; case=w 1v1", notes: "settings-differ !unmatched", files: tree{
			"r/master/r": run("r1.sql", 8, 1), "r/master/w": run("w1.sql", 8, 1), "r/patch/r": run("r2.sql", 8, 1), "r/patch/w": run("w2.sql", 8, 1)}},
		{name: "scripts without a case's name", want: "workload=a.sql 1v1", notes: "unmatched", files: tree{
			"r/master": run("a.sql", 8, 1) + run("b.sql", 8, 1), "r/patch": run("a.sql", 8, 1) + run("c.sql", 8, 1)}},
		{name: "threads", want: "clients=1, threads=1 1v1; clients=8 1v1", files: tree{
			"r/master": run("a.sql", 1, 1) + run("a.sql", 8, 4), "r/patch": run("a.sql", 1, 1) + run("a.sql", 8, 8)}},
		{name: "never the load", want: "case=r, clients=1 1v1", notes: "unmatched", files: tree{
			"r/master/r": run("a.sql", 1, 1), "r/master/w": run("a.sql", 8, 1), "r/patch/r": run("a.sql", 1, 1), "r/patch/w": run("a.sql", 16, 1)}},
		{name: "trimmed summaries", want: "case=r 1v1; case=w 1v1", files: tree{
			"r/master/r": run("a.sql", 1, 1), "r/master/w": run("a.sql", 8, 1), "r/patch/r": bare, "r/patch/w": bare}},
		{name: "a word of each side", files: runs("r/master/a_pg16 r/master/b_pg16 r/patch/a_pg17 r/patch/b_pg17"), want: "case=a 1v1; case=b 1v1",
			notes: "settings-differ !grouping-doubt"},
		{name: "a word that may be a benchmark's", files: runs("r/master/a_read r/master/b_read r/patch/a_write r/patch/b_write"), want: "case=a 1v1; case=b 1v1",
			notes: "grouping-doubt"},
		{name: "a word for the load", files: runs("r/master/a_sf100 r/master/b_sf100 r/patch/a_sf10 r/patch/b_sf10"), notes: "unmatched"},
		{name: "a setting that a table beside the runs lacks", want: "1v1; clients=1, " + summary + " 1v1; clients=8, " + summary + " 1v1", notes: "!unmatched", files: tree{
			"r/master": "run,tps\n1,5\n\n" + pgbench(1, "simple", 90) + pgbench(8, "simple", 700),
			"r/patch":  "run,tps\n1,6\n\n" + pgbench(1, "prepared", 99) + pgbench(8, "prepared", 770)}},
		{name: "a column that restates the result", want: "6v6", files: tree{
			"r/master": "each,tps\n0.21,4.7619\n0.25,4\n0.23,4.3478\n0.17,5.8824\n0.19,5.2632\n0.22,4.5455\n",
			"r/patch":  "each,tps\n0.21,4.7619\n0.31,3.2258\n0.33,3.0303\n0.27,3.7037\n0.29,3.4483\n0.32,3.125\n"}},
		{name: "round amounts", notes: "unmatched", files: tree{
			"r/master": "query,rows,time_ms\na,1000,5\nb,2000,9\n", "r/patch": "query,rows,time_ms\na,100,1\nb,200,2\n"}},
		{name: "a rewritten query", want: "benchmark=VACUUM a, case=a 1v1; case=b 1v1", notes: "statements-differ", files: tree{
			"r/master/a": timed("VACUUM a;\nVACUUM\n", 1), "r/master/b": timed("VACUUM b;\nVACUUM\n", 2),
			"r/patch/a": timed("VACUUM a;\nVACUUM\n", 3), "r/patch/b": timed("VACUUM FULL b;\nVACUUM\n", 4)}},
		{name: "an outcome in a file of each side", want: "query=a 1v1; query=b 1v1", notes: "grouping-doubt", files: tree{
			"r/master": "query,how,time_ms\na,seq,5\nb,sort,9\n", "r/patch": "query,how,time_ms\na,index,1\nb,merge,2\n"}},
	} {
		t.Run(g.name, g.check)
	}
}

func TestTheFlagsOfADoubtSettleIt(t *testing.T) {
	files := levels("%d.txt", 100, 120, 265)
	doubts := group.Filter(files.compared(t, "r").Notes, func(n measure.Note) bool { return n.Code == "grouping-doubt" })
	patterns := regexp.MustCompile(`--pattern '([^']*)'`).FindAllStringSubmatch(doubts[0].Advice, -1)
	if len(patterns) != 2 {
		t.Fatalf("want a flag for each reading: %s", doubts[0].Advice)
	}
	for i, want := range []string{"case=1 1v1; case=2 1v1; case=3 1v1", "3v3"} {
		grouping{files: files, roots: "r", pattern: patterns[i][1], want: want, notes: "!grouping-doubt"}.check(t)
	}
}

func TestPlansAndTimesAsPeopleExportThem(t *testing.T) {
	quoted := func(time string) string {
		return "\"QUERY PLAN\"\n\"Seq Scan on t  (cost=0.00..9.00 rows=5 width=4) (actual time=0.1..2.0 rows=5 loops=1)\"\n" +
			"\"  Filter: (\"\"A\"\" = 1)\"\n\"Execution Time: " + time + " ms\"\n\nSummary:\n- Execution time: " + time + " ms\n"
	}
	distributed := func(time string) string {
		return " Custom Scan  (cost=0.00..0.00 rows=9 width=8) (actual time=1.0..2.0 rows=4 loops=1)\n   ->  Task\n" +
			"         ->  Seq Scan on t_1  (cost=0.00..9.00 rows=5 width=4) (actual time=0.1..2.0 rows=5 loops=1)\n" +
			"             Planning Time: 0.101 ms\n             Execution Time: 12.500 ms\n Planning Time: 0.532 ms\n Execution Time: " + time + " ms\n"
	}
	wrapped := func(time string) string {
		return "      QUERY PLAN\n  \n--------------------\n--------\n" + distributed(time) + "(7 rows)\n"
	}
	sides := func(master, patch string) tree { return tree{"r/master": master, "r/patch": patch} }
	for _, g := range []grouping{
		{name: "quoted, and restated below", files: sides(quoted("2.551"), quoted("1.207")), want: "1v1", notes: "!bad-lines"},
		{name: "times on many levels", files: sides(timed("", 0.2, 46, 4), timed("", 0.1, 28, 0.9)),
			want: "benchmark=statement 1 1v1; benchmark=statement 2 1v1; benchmark=statement 3 1v1"},
		{name: "a repeated load in JSON", want: "group=load 3v3; group=query 1v1", files: sides(
			`{"load": [{"time_ms": 91.5}, {"time_ms": 92.1}, {"time_ms": 90.3}], "query": [{"time_ms": 4.1}]}`,
			`{"load": [{"time_ms": 81.5}, {"time_ms": 82.1}, {"time_ms": 80.3}], "query": [{"time_ms": 4.2}]}`)},
		{name: "the times of a task inside a plan", files: sides(distributed("41.250"), distributed("38.125")), want: "1v1"},
		{name: "repeats without their plans", want: "3v3", files: sides(
			distributed("41.250")+"\nExecution Time: 41.1 ms\n\nExecution Time: 42.6 ms\n", distributed("38.125")+"\nExecution Time: 37.2 ms\n\nExecution Time: 39.4 ms\n")},
		{name: "a plan whose rule a terminal wrapped", want: "1v1", files: sides(wrapped("41.250"), wrapped("38.125"))},
		{name: "keys in camel case", files: sides(`{"samples": [{"durationMs": 5.1}, {"durationMs": 5.3}]}`, `{"samples": [{"durationMs": 4.1}, {"durationMs": 4.2}]}`), want: "2v2"},
		{name: "a column for each run", files: sides("query,exec_time_iter_1\na,5\n", "query,exec_time_iter_1,exec_time_iter_2\na,3,4\n"), want: "1v2"},
		{name: "runs beside their median", files: sides(`{"median_ms": 5.2, "runs": [4.1, 5.2, 6.3]}`, `{"median_ms": 2.9, "runs": [3.1, 2.7]}`), want: "3v2"},
	} {
		t.Run(g.name, g.check)
	}
}

func TestCommentsInASessionDoNotHideOrSplitItsRuns(t *testing.T) {
	statement := func(text string, times ...float64) string { return timed(text+";\nSELECT 1\n", times...) }
	for name, c := range map[string][2]string{
		"setup": {statement("select 1", 5, 5.1) + "-- setup\n" + statement("create table b as select 1", 80) + statement("select 2", 9, 9.1),
			"benchmark=select 2"},
		"warm-up": {statement("select 1", 5, 5.1) + "-- warm up the cache\n" + statement("select pg_prewarm('b')", 80) + statement("select 2", 9, 9.1),
			"benchmark=select 2"},
		"chatter": {"-- first try\n" + statement("select 1", 5) + "-- looks stable\n" + statement("select 1", 5.1) + "-- one for luck\n" + statement("select 1", 5.05),
			"benchmark=select 1"},
	} {
		series := group.Filter(tree{"s": c[0]}.described(t, "s").Series, func(s measure.Series) bool { return strings.Contains(label.Pairs(s.Labels), c[1]) })
		if len(series) != 1 || len(series[0].Runs) < 2 {
			t.Errorf("%s: want one series of several runs, got %+v", name, series)
		}
	}
}

func TestRawFilesAreReadAsTheStoredResultBesideThem(t *testing.T) {
	files := mirrored("s_1_1 s_1_2 s_1_3 s_16_1 s_16_2 s_16_3")
	store := func(pattern string) tree {
		set, err := parse.Read(files.inputs("r/master"), parse.Options{Pattern: pattern})
		if err != nil {
			t.Fatal(err)
		}
		result, _ := compare.Describe(set, compare.Options{})
		data, _ := json.Marshal(result)
		return files.with(tree{"master.json": string(data)})
	}
	grouping{files: store(""), roots: "master.json r/patch", want: "case=s_1 3v3; case=s_16 3v3", notes: "!grouping-doubt"}.check(t)
	files = tight("10 25 50", 10, 25, 50)
	grouping{files: store("{run}"), roots: "master.json r/patch", want: "9v9", notes: "grouping-doubt"}.check(t)
}

func TestAPatternListsVariantsThatHoldASeparator(t *testing.T) {
	files := runs("r/big_scan_no_index r/big_scan_index r/join_no_index r/join_index")
	result, err := files.compare("r", "", compare.Options{Base: "no_index"})
	if err != nil || result.Pattern != "{case}_{variant=index,no_index}" {
		t.Fatalf("got %+v, %v", result, err)
	}
	grouping{files: files, roots: "r", pattern: result.Pattern, options: compare.Options{Base: "no_index"},
		want: "no_index>index case=big_scan 1v1; no_index>index case=join 1v1"}.check(t)
}

func TestAPatternMayBePastedAsItWasWrapped(t *testing.T) {
	grouping{files: runs("r/master/a.txt r/patch/a.log"), roots: "r", pattern: "{variant}/\n  {case}.txt |\n  {variant}/{case}.log", want: "case=a 1v1"}.check(t)
}

func TestAFolderThatMayNotBeOpenedStopsOnlyTheGate(t *testing.T) {
	for name, want := range map[string]string{"v2": "unreadable", "pgdata": "!unreadable skipped-file"} {
		input := mirrored("run1 run2").inputs("r")[0]
		readable := input.Files
		input.Files = func(yield func(parse.File, error) bool) {
			if yield(parse.File{Source: "r/" + name, Path: name, Content: iotest.ErrReader(fs.ErrPermission)}, nil) {
				readable(yield)
			}
		}
		set, err := parse.Read([]parse.Input{input}, parse.Options{Compare: true})
		if err != nil {
			t.Fatal(err)
		}
		checkNotes(t, &compare.Result{Set: *set}, want)
	}
}
