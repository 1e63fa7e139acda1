package pgbench

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/readertest"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

func read(t *testing.T, input string) (*text.Doc, []block.Block) {
	t.Helper()
	return readertest.Reader(Read).Read(t, input)
}

func sketch(doc *text.Doc, blocks []block.Block) string {
	return readertest.Sketch(doc, blocks, describe)
}

func FuzzRead(f *testing.F) { readertest.Reader(Read).FuzzRecordings(f, "pgbench") }

func describe(s block.Sample) string {
	words := []string{s.Metric, fmt.Sprint(s.Value), s.Labels["script"], s.Labels["statement"], s.Excluded}
	if s.Role != measure.Primary {
		words = append(words, "("+string(s.Role)+")")
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

func TestRecordingsGiveTheirKnownFigures(t *testing.T) {
	var recordings []map[string]json.RawMessage
	if err := json.Unmarshal([]byte(readertest.Recording(t, "expected.json")), &recordings); err != nil {
		t.Fatal(err)
	}
	checked := 0
	for _, recording := range recordings {
		path := strings.Trim(string(recording["path"]), `"`)
		if !strings.HasPrefix(path, "pgbench/") {
			continue
		}
		checked++
		doc, blocks := read(t, readertest.Recording(t, path))
		for key, metric := range map[string]string{"tps": "tps", "latency_avg_ms": "latency_avg", "script_tps": "tps"} {
			var want []float64
			if recording[key] == nil {
				continue
			}
			if err := json.Unmarshal(recording[key], &want); err != nil {
				t.Fatal(err)
			}
			got := readertest.Values(blocks, func(s block.Sample) bool {
				return s.Metric == metric && (s.Labels["script"] != "") == (key == "script_tps")
			})
			if !slices.Equal(got, want) {
				t.Errorf("%s: %s is %v, want %v", path, key, got, want)
			}
		}
		for _, block := range blocks {
			if aborted := block.Run.Excluded == "aborted"; aborted != (string(recording["aborted"]) == "true") {
				t.Errorf("%s: aborted is %t", path, aborted)
			}
		}
		for _, line := range readertest.Unclaimed(doc) {
			if !strings.HasPrefix(line, "== run") {
				t.Errorf("%s: %q is unclaimed", path, line)
			}
		}
	}
	if checked == 0 {
		t.Fatal("no recordings")
	}
}

func TestTrimmedAndDamagedOutputIsUnderstood(t *testing.T) {
	const in, ex = " (including connections establishing)\n", " (excluding connections establishing)\n"
	const run = "duration: 5 s\ntps = 7\n"
	for name, c := range map[string]struct{ input, want string }{
		"bare lines":         {"tps = 1\n\n  tps  =  2\nPatch:\ntps = 3", "[tps 1 | tps 2] [tps 3] <Patch:>"},
		"pairs":              {"tps = 10" + in + "tps = 11" + ex + "tps = 12" + in + "tps = 13" + in, "[tps 11 | tps 12 | tps 13] !connection-time !connection-time"},
		"reconnecting":       {"tps = 10" + in + "tps = 20" + ex, "[tps 20] !connection-time"},
		"no tps":             {"latency average: 1.5 ms\nlatency average = 2 ms\n", "[latency_avg 1.5] [latency_avg 2]"},
		"rate limit":         {"latency average = 2 ms\nrate limit schedule lag: avg 1.0 (max 3.0) ms\ntps = 5\n", "[tps 5 (detail) | latency_avg 2 | lag_avg 1 (detail)]"},
		"bad numbers":        {"tps = abc\ntps = inf\ntps = 1,234\ntps = 4\n", "[tps 4] !bad-lines !bad-lines !bad-lines"},
		"cut number":         {"tps = 123.456789\ntps = 12", "[tps 123.456789] !truncated"},
		"error before":       {run + "client 0 aborted in state 1: x\nDETAIL:  y\n" + run + run, "[tps 7] [tps 7 aborted] [tps 7] !aborted-run"},
		"error after":        {run + run + "client 0 aborted in state 1: x\n", "[tps 7] [tps 7 aborted] !aborted-run"},
		"closing line":       {run + "pgbench: fatal: Run was aborted; x\n" + run, "[tps 7 aborted] [tps 7] !aborted-run"},
		"short of target":    {"number of transactions actually processed: 5/10\ntps = 7\n", "[tps 7 aborted] !aborted-run"},
		"interrupted":        {"progress: 2.0 s, 5.0 tps, lat 1.0 ms stddev 1\nprogress: 1.0 s, 5.0 tps, lat 1.0 ms stddev 1\n" + run, "[] [tps 7]"},
		"setting as heading": {"number of clients: 4\nMaster:\ntps = 1\n", "[tps 1] <number of clients: 4> <Master:>"},
		"statements": {
			"SQL script 1: a.sql\n - statement latencies in milliseconds and failures:\n 0.001 0 \\set x 1\n 0.5 0 END;\n",
			`[statement_latency 0.001 a.sql 1: \set x 1 (setup) | statement_latency 0.5 a.sql 2: END; (detail)]`,
		},
	} {
		if got := sketch(read(t, c.input)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestSummaryGivesLabelsAndTimelines(t *testing.T) {
	_, blocks := read(t, "pgbench (15.3 (Debian 15.3-1), server 14.8 (Ubuntu))\n"+
		"progress: 1700000002.000 s, 5.0 tps, lat 1.000 ms stddev 0.1\nprogress: 1700000004.000 s, 0.0 tps, lat -nan ms stddev -nan\n"+
		"transaction type: TPC-B (sort of)\nmaximum number of tries: 1\nduration: 4 s\ntps = 2.5 (including reconnection times)\n")
	block := blocks[0]
	const want = "map[duration:4s pgbench_version:15.3 reconnect:yes server_version:14.8 workload:builtin: tpcb-like]"
	if got := fmt.Sprint(block.Labels); got != want {
		t.Errorf("labels are %s", got)
	}
	if *block.Run.Date != "2023-11-14T22:13:20Z" || *block.Run.Duration != 4000 {
		t.Errorf("the run is of %s and took %v", *block.Run.Date, *block.Run.Duration)
	}
	tps, latency := block.Timelines[0].Points[1], block.Timelines[1].Points[1]
	if tps.Start != 2000 || tps.End != 4000 || *tps.Value != 0 || latency.Value != nil {
		t.Errorf("the stall is %+v and %+v", tps, latency)
	}
}

func TestWrappedStatementDoesNotEndTheReport(t *testing.T) {
	const start = "UPDATE pgbench_accounts SET abalance = abalance + :delta"
	doc, err := text.Read("in", strings.NewReader("tps = 10.0\nstatement latencies in milliseconds:\n         0.500  "+start+"\nWHERE aid = :aid;\n         0.250  END;\n"))
	if err != nil {
		t.Fatal(err)
	}
	blocks, err := Read(doc)
	if err != nil || len(blocks) != 1 || blocks[0].Samples.Len() != 3 || !strings.HasSuffix(blocks[0].Samples.At(1).Labels["statement"], start+" WHERE aid = :aid;") {
		t.Errorf("got %+v, %v", blocks, err)
	}
}

func TestFiguresOfTwoVoicesAreNotOneBlock(t *testing.T) {
	doc, err := text.Read("in", strings.NewReader("> tps = 1\ntps = 2\n\f\ntps = 3\n"))
	if err != nil {
		t.Fatal(err)
	}
	if blocks, err := Read(doc); err != nil || len(blocks) != 3 {
		t.Errorf("got %+v, %v", blocks, err)
	}
}
