package sysbench

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/readertest"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

var read = readertest.Reader(Read).Read

func FuzzRead(f *testing.F) {
	f.Add(old)
	readertest.Reader(Read).FuzzRecordings(f, "sysbench")
}

// sketch has the primary figures, and marks the runs that are left out.
func sketch(doc *text.Doc, blocks []block.Block) string {
	var parts []string
	for _, b := range blocks {
		words := strings.Fields(b.Run.Excluded)
		for s := range b.Samples.All {
			if s.Role == measure.Primary {
				words = append(words, fmt.Sprint(s.Metric, "=", s.Value))
			}
		}
		parts = append(parts, fmt.Sprint(words))
	}
	return strings.TrimSpace(strings.Join(parts, " ") + " " + readertest.Sketch(doc, nil, nil))
}

func TestRecordingsGiveWhatTheyPrintAndLeaveNoLine(t *testing.T) {
	for name, want := range map[string]string{
		"aborted":         "[aborted] !aborted-run",
		"checkpoint":      "[tps=1531.15 latency_p95=0.7] !start-skipped",
		"cpu":             "!other-test",
		"forced-shutdown": "[aborted tps=512.11 latency_p95=0.7] !aborted-run",
		"no-percentile":   "[tps=1454.66]",
		"rate":            "[latency_avg=1.65 latency_p99=5.67]",
		"stall":           "[tps=22708.49 latency_p95=0.04]",
		"tpcc":            "[tps=96.92 latency_p95=64.47]",
		"tpcc-csv":        "[tps=80.48 latency_p95=78.6]",
	} {
		recording := readertest.Recording(t, "sysbench/"+name+".txt")
		if got := sketch(read(t, recording)); got != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
		if _, blocks := read(t, recording+recording); len(blocks) != 2*strings.Count(want, "[") {
			t.Errorf("%s twice gives %d runs", name, len(blocks))
		}
	}
}

// old is in the words of 0.5.
const old = `sysbench 0.5:  multi-threaded system evaluation benchmark

Running the test with following options:
Number of threads: 8
Report intermediate results every 10 second(s)
Threads started!

[  10s] threads: 8, tps: 90.00, reads: 1260.00, writes: 360.00, response time: 120.50ms (99%), errors: 0.20, reconnects:  0.10
[  20s] threads: 8, tps: 110.00, reads/s: 1540.00, writes/s: 440.00, response time: 101.25ms (99%)
OLTP test statistics:
    queries performed:
        read:                            28000
        write:                           8000
        other:                           4000
        total:                           40000
    transactions:                        2000   (100.00 per sec.)
    read/write requests:                 36000  (1800.00 per sec.)
    other operations:                    4000   (200.00 per sec.)
    ignored errors:                      2      (0.10 per sec.)
    reconnects:                          1      (0.05 per sec.)

General statistics:
    total time:                          20.0000s
    total number of events:              2000
    total time taken by event execution: 160.0000s
    response time:
         min:                                 10.00ms
         avg:                                 80.00ms
         max:                                300.00ms
         approx.  99 percentile:             111.00ms

Threads fairness:
    events (avg/stddev):           250.0000/1.00
    execution time (avg/stddev):   20.0000/0.01
`

func TestARunHasItsLabelsCountsAndTimelines(t *testing.T) {
	for input, want := range map[string]string{
		old: "map[clients:8 sysbench_version:0.5 threads:8 workload:sysbench: read-write] 2000 2 20000 tps 10000-20000 110 latency_p99 10000-20000 101.25",
		readertest.Recording(t, "sysbench/rate.txt"): "map[clients:2 rate:100 rate_limited:yes sysbench_version:1.0.20 threads:2 workload:sysbench: read-only] " +
			"210 0 2024 tps 1000-2000 113.05 latency_p99 1000-2000 5.57",
		readertest.Recording(t, "sysbench/tpcc-csv.txt"): "map[clients:2 sysbench_version:1.0.20 threads:2 workload:sysbench: read-write] " +
			"244 34 3031 tps 1000-2000 53.74 latency_p95 1000-2000 99.33",
		readertest.Recording(t, "sysbench/checkpoint.txt"): "map[clients:1 sysbench_version:1.0.20 threads:1 workload:sysbench: read-only] " +
			"3068 0 2004 tps 1000-2000 1562.69 latency_p95 1000-2000 0.69",
	} {
		_, blocks := read(t, input)
		b := blocks[0]
		got := fmt.Sprintf("%v %d %d %.0f", b.Labels, *b.Run.Transactions, *b.Run.Failed, *b.Run.Duration)
		for _, timeline := range b.Timelines {
			got += fmt.Sprintf(" %s %v-%v %v", timeline.Metric, timeline.Points[1].Start, timeline.Points[1].End, *timeline.Points[1].Value)
		}
		if got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}

func TestTrimmedAndDamagedOutputIsUnderstood(t *testing.T) {
	const tps, second = "transactions: 100 (10.00 per sec.)\n", "[ %ds ] thds: 2 tps: 9.00 qps: 9.00 (r/w/o: 9.00/0.00/0.00) lat (ms,95%%): 1.00 err/s: 0.00 reconn/s: 0.00\n"
	for name, c := range map[string]struct{ input, want string }{
		"0.5":            {old, "[tps=100 latency_p99=111] !reconnects"},
		"1.1":            {tps + "Throughput:\nevents/s (eps): 10.0000\ntime elapsed: 10.0s\nLatency (ms):\n95th percentile: 2.00\n", "[tps=10 latency_p95=2]"},
		"seconds in 0.4": {tps + "per-request statistics:\napprox. 95 percentile: 0.0125s\n", "[tps=10 latency_p95=12.5]"},
		"grep":           {tps + "95th percentile: 2.00\n" + tps + "95th percentile: 3.00\n", "[tps=10 latency_p95=2] [tps=10 latency_p95=3]"},
		"headings":       {"master:\n" + tps + "patched:\n" + tps + "\nmax: 5\n", "[tps=10] [tps=10] <master:> <patched:>"},
		"another's key":  {tps + "on the replica\n95th percentile: 2.00\ntransactions: 5\n", "[tps=10] <on the replica> <95th percentile: 2.00> <transactions: 5>"},
		"a heading":      {"Number of threads: 4\nmaster:\n" + tps, "[tps=10] <Number of threads: 4> <master:>"},
		"zero":           {tps + "95th percentile: 0.00\n", "[tps=10] !zero-latency"},
		"decimal comma":  {tps + "95th percentile: 2,50\n", "[tps=10] !bad-lines"},
		"grouped digits": {"SQL statistics:\ntransactions: 10,000 (1,000.00 per sec.)\n", "!bad-lines !truncated"},
		"cut latency":    {tps + "95th percentile: 12", "[tps=10] !truncated"},
		"typed to there": {tps + "95th percentile: 12.50", "[tps=10 latency_p95=12.5]"},
		"cut summary":    {strings.Split(old, "General")[0], "[tps=100] !reconnects !truncated"},
		"never began":    {strings.Split(old, "[")[0], "!truncated"},
		"interrupted":    {fmt.Sprintf(second+second+second, 1, 2, 1) + tps, "[interrupted] [tps=10]"},
		"prepare":        {"sysbench 1.0.20 (using system LuaJIT 2.1.0)\n\nCreating table 'sbtest1'...\nInserting 1000 records into 'sbtest1'\n" + tps, "[tps=10]"},
		"error after":    {old + "FATAL: `thread_done' function failed\n", "[aborted tps=100 latency_p99=111] !aborted-run"},
	} {
		if got := sketch(read(t, c.input)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestAPercentileIsKnownOnlyToItsBucket(t *testing.T) {
	_, blocks := read(t, "transactions: 1 (0.01 per sec.)\n95th percentile: 50.00\ntransactions: 1 (0.01 per sec.)\n95th percentile: 100000.00\n")
	if within, last := blocks[0].Samples.At(1), blocks[1].Samples.At(1); within.Resolution < 0.9 || last.Bounds == nil || last.Bounds.High != nil {
		t.Errorf("got %+v and %+v", within, last)
	}
}
