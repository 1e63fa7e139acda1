package crosstab

import (
	"testing"

	"github.com/pgverdict/pgverdict/parse/internal/readertest"
)

const (
	ambiguous = "master (ms) | patched (ms)\n1,234 | 1,300"
	unitless  = "master  patched\n2  3"
)

func shapes() []readertest.Shape {
	return []readertest.Shape{
		{Name: "aligned", Input: "test   master (ms)   v3 (ms)\n-----------\nbig scan   47.4   1.2 s", Samples: "master, big scan time 47.4; v3, big scan time 1200"},
		{Name: "markdown runs", Input: "| run | patched_tps | tps_master |\n|---|--:|--:|\n| 1 | 2,094.5 | **10** |\n| 2 | 2,095.5 | 20 |\n| avg | 2,095.0 | 18 |",
			Samples: "patched tps 2094.5; master tps 10; patched tps 2095.5; master tps 20", Notes: "stated-figure"},
		{Name: "box with sections", Input: "+------+-------+--------+------+\n| Conf | PATCH | MASTER | Diff |\n+------+-------+--------+------+\n| cold |                      |\n|  a 1 | 90 TPS| 100 TPS| -10% |\n+------+-------+--------+------+\n| warm                         |\n|  a 1 | 50 TPS| 100 TPS| -20% |",
			Samples: "PATCH, a 1, group=cold tps 90; MASTER, a 1, group=cold tps 100; PATCH, a 1, group=warm tps 50; MASTER, a 1, group=warm tps 100", Notes: "stated-figure"},
		{Name: "cases on the right", Input: "master (ms),patched (ms),query\n41.5,35.5,scan\n20.5,18.5,sort",
			Samples: "master, scan time 41.5; patched, scan time 35.5; master, sort time 20.5; patched, sort time 18.5"},
		{Name: "words on the right", Input: "master (ms),patched (ms),op\n41.5,35.5,scan\n20.5,18.5,sort",
			Samples: "master time 41.5; patched time 35.5; master time 20.5; patched time 18.5", Notes: "grouping-doubt"},
		{Name: "a statement as a remark", Input: "test,master (ms),patched (ms),query\nscan,41.5,35.5,table a\nsort,20.5,18.5,table b",
			Samples: "master, scan time 41.5; patched, scan time 35.5; master, sort time 20.5; patched, sort time 18.5"},
		{Name: "spanning header", Input: "|         |   master    |   patched   |\n| clients | tps | lat ms| tps | lat ms|\n| 8       | 100 | 2.5   | 110 | 2.25  |",
			Samples: "master, clients=8 tps 100; master, clients=8 time 2.5; patched, clients=8 tps 110; patched, clients=8 time 2.25"},
		{Name: "variants as rows", Input: "| Version | Size 10 | Size 8K |\n| With fix | 9 TPS | 8 TPS |\n| On Master | 7 TPS | timeout |",
			Samples: "With fix, Size 10 tps 9; With fix, Size 8K tps 8; On Master, Size 10 tps 7", Notes: "missing-values"},
		{Name: "runs as columns", Input: "Times in seconds:\n\n         run 1   run 2   avg   speedup\nmaster   1.0     3.0     2.0\nio_uring  0.5    1.5     1.0   2.0x",
			Samples: "master time 1000; master time 3000; io_uring time 500; io_uring time 1500"},
		{Name: "clients as columns", Input: "TPS:\nclients  1  8\nHEAD  10  70\nv2  11  75", Samples: "HEAD, clients=1 tps 10; HEAD, clients=8 tps 70; v2, clients=1 tps 11; v2, clients=8 tps 75"},
		{Name: "psql", Input: " clients | mode | master_ms | patched_ms | ratio\n---------+------+---+---+---\n  4 | ro | 10.0 | 5.0 | 0.50\n(1 row)",
			Samples: "master, clients=4, mode=ro time 10; patched, clients=4, mode=ro time 5"},
		{Name: "decimal commas", Input: "ms;master;patched\n1;1.234,5;12,5\n2;1,250;13", Samples: "master time 1234.5; patched time 12.5; master time 1.25; patched time 13"},
		{Name: "tabs and deviations", Input: "query\tbefore\tafter\nq1 (ms)\t12.3 ± 0.4\t11 ± 1", Samples: "before, q1 time 12.3; after, q1 time 11"},
		{Name: "only averages", Input: "ms,master,patched\nmean,5.5,6.5\nstddev,0.1,0.2", Samples: "master time 5.5; patched time 6.5"},
		{Name: "a maximum without its runs", Input: "    master  patched\ntps  100  110\nmax latency (ms)  9.5  14",
			Samples: "master tps 100; patched tps 110; master time_max 9.5; patched time_max 14"},
		{Name: "a setting is no statistic", Input: "build | tps\nbaseline | 100\nmax_connections=50 | 110", Samples: "baseline tps 100; max_connections=50 tps 110"},
		{Name: "a blank line among the rows", Input: "run,master ms,patched ms\n1,4,3\n\n2,5,2", Samples: "master time 4; patched time 3; master time 5; patched time 2"},
		{Name: "average columns", Input: "build  avg (ms)  stddev\nmaster  5.5  0.1\npatched  6.5  0.2", Samples: "master time 5.5; patched time 6.5"},
		{Name: "rows of metrics", Input: "    master  patched\ntps  100  110\nlatency (ms)  2.5  2.2\nreads  7  3",
			Samples: "master tps 100; patched tps 110; master time 2.5; patched time 2.2; master reads 7; patched reads 3"},
		{Name: "qualified columns", Input: "ms | master cold | master warm | v1 cold | v1 warm\nq | 4 | 3 | 2 | 1",
			Samples: "master, q, column=cold time 4; master, q, column=warm time 3; v1, q, column=cold time 2; v1, q, column=warm time 1"},
		{Name: "row of changes", Input: "build | tps\nmaster | 100\npatched | 110\nchange | +25%", Samples: "master tps 100; patched tps 110", Notes: "stated-figure"},
		{Name: "single spaces", Input: "io_uring master\n10.5 ms 12.5 ms", Samples: "io_uring time 10.5; master time 12.5"},
		{Name: "no unit", Input: "Each run took 60 seconds.\n" + unitless, Samples: "master value 2; patched value 3", Notes: "unknown-unit"},
		{Name: "no header", Input: "master: 1 ms 2 ms\npatched: 3 ms 4 ms", Samples: "master time 1; master time 2; patched time 3; patched time 4", Notes: "runs-assumed"},
		{Name: "damaged row", Input: "t,master_ms,v1_ms\na,1,2\nb,1,2,3", Samples: "master, a time 1; v1, a time 2"},
		{Name: "a branch called dev", Input: "ms  main  dev\nq  1  2", Samples: "main, q time 1; dev, q time 2"},
		{Name: "aligned spanning header", Input: "           master      patched\nclients  tps  lat (ms)  tps  lat (ms)\n8        10   2.5       11   2.2",
			Samples: "master, clients=8 tps 10; master, clients=8 time 2.5; patched, clients=8 tps 11; patched, clients=8 time 2.2"},
		{Name: "unnamed average", Input: "In ms\nmaster  v1\n1  2\n3  4\n---  ---\n2  3", Samples: "master time 1; v1 time 2; master time 3; v1 time 4"},
		{Name: "pairs", Input: "ms|old|new|old|new\nq|1|2|3|4", Samples: "old, q, pair=1 time 1; new, q, pair=1 time 2; old, q, pair=2 time 3; new, q, pair=2 time 4"},
		{Name: "json", Input: "{\"a\": 1, \"b\": 2, \"c\": 3\n\"before\": {x, 1, 2\n\"after\": {x, 3, 4"},
		{Name: "a variant called worker", Input: "ms  master  worker\nq  9  2", Samples: "master, q time 9; worker, q time 2"},
		{Name: "long table", Input: "connections,tps,version\n0,9.5,master\n0,9.6,master\n0,9.7,patched"},
		{Name: "timed query", Input: " old | new\n-----+-----\n 1 | 2\n(1 row)\n\nTime: 1.5 ms"},
		{Name: "forks", Input: " fork | pages\n-----+-----\n main | 2\n fsm | 3"},
		{Name: "timings", Input: "On master\nTime: 1.5 ms\nTime: 1.6 ms"},
	}
}

func TestEachShapeGivesItsFiguresAndNotes(t *testing.T) {
	readertest.Reader(Read).CheckShapes(t, shapes())
}

func TestAnAmbiguousCommaNeedsTheFlag(t *testing.T) {
	readertest.Reader(Read).CheckDecimalFlag(t, ambiguous)
}

func TestTheUserMayNameTheUnit(t *testing.T) { readertest.Reader(Read).CheckValueFlag(t, unitless) }

func FuzzRead(f *testing.F) {
	readertest.Reader(Read).FuzzShapes(f, shapes())
}
