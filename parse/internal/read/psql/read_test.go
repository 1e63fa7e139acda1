package psql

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

func FuzzRead(f *testing.F) { readertest.Reader(Read).FuzzRecordings(f, "psql") }

func describe(s block.Sample) string {
	words := []string{fmt.Sprint(s.Value), s.Labels["benchmark"], s.Excluded}
	if s.Metric != "time" {
		words = append(words, strings.TrimPrefix(s.Metric, "\x00"))
	}
	if s.Role == measure.Setup {
		words = append(words, "(setup)")
	}
	if s.Unechoed {
		words[0] += "?"
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

func TestRecordingsGiveTheirKnownTimes(t *testing.T) {
	var recordings []map[string]json.RawMessage
	if err := json.Unmarshal([]byte(readertest.Recording(t, "expected.json")), &recordings); err != nil {
		t.Fatal(err)
	}
	checked := 0
	for _, recording := range recordings {
		path := strings.Trim(string(recording["path"]), `"`)
		if !strings.HasPrefix(path, "psql/") {
			continue
		}
		checked++
		doc, blocks := read(t, readertest.Recording(t, path))
		for _, metric := range []string{"time", "error_time", "planning_time", "execution_time"} {
			var want []float64
			if raw := recording[metric+"_ms"]; raw != nil {
				if err := json.Unmarshal(raw, &want); err != nil {
					t.Fatal(err)
				}
			}
			got := readertest.Values(blocks, func(s block.Sample) bool {
				return s.Excluded == "" && s.Metric == metric || s.Excluded == "failed" && metric == "error_time"
			})
			if !slices.Equal(got, want) {
				t.Errorf("%s: %s is %v, want %v", path, metric, got, want)
			}
		}
		for _, line := range readertest.Unclaimed(doc) {
			if !strings.HasPrefix(line, "-- ") {
				t.Errorf("%s: %q is unclaimed", path, line)
			}
		}
	}
	if checked == 0 {
		t.Fatal("no recordings")
	}
}

func TestSessionsAreUnderstood(t *testing.T) {
	const count = " count \n-------\n    10\n(1 row)\n\n"
	for name, c := range map[string]struct{ input, want string }{
		"prose is no statement": {"With the patch:\nTime: 1.2 s\nSelect the best\nTime: 3 ms", "[1200?] [3?] <With the patch:> <Select the best>"},
		"underlined heading":    {"Master\n------\nTime: 1,5 ms\n", "[1.5?] <Master> <------>"},
		"other text":            {"select 1;\nTime: 12:30:01\n", "<select 1;> <Time: 12:30:01>"},
		"two on a line":         {"db=> set a = 1; select ';' -- why\ndb-> , 2;\nSET\nTime: 1 ms\n" + count + "Time: 2 ms\n", "[1 set a = 1 (setup) | 2 select ';' , 2]"},
		"one request":           {"db=# set a = 1 \\; select 2;\n" + count + "Time: 2 ms\n", "[2 set a = 1 ; select 2]"},
		"dollar quotes":         {"do $x$ begin\n\n perform 1; end $x$ /* c */;\nDO\nTime: 2 ms\n", "[2 do $x$ begin perform 1; end $x$]"},
		"watch":                 {"db=# select 1 \\watch 1\n" + count + "Time: 1 ms\nFri Dec 25 04:16:19 2026 (every 1s)\n\n" + count + "Time: 2 ms\n", "[1 select 1 | 2 select 1]"},
		"echo without end":      {"SELECT count(*) FROM t\n" + count + "Time: 1 ms\n", "[1 SELECT count(*) FROM t]"},
		"headings after echo":   {"select 1;\nMaster:\nTime: 1 ms\n-- work_mem=4MB\nTime: 2 ms\n", "[1 select 1] [2 select 1] <Master:> <-- work_mem=4MB>"},
		"no echo":               {"BEGIN\nTime: 1 ms\nUPDATE 7\nTime: 2 ms\na|b\n1|2\n(1 row)\nTime: 3 ms\n", "[1? BEGIN (setup) | 2? UPDATE | 3? a, b]"},
		"statistics":            {"select pg_stat_reset();\nTime: 1 ms\nselect * from pg_stat_io join t on true;\nTime: 2 ms\n", "[1 select pg_stat_reset() (setup) | 2 select * from pg_stat_io join t on true]"},
		"silence":               {count + "Time: 1 ms\nTime: 2 ms\nTime: 3 ms\n", "[1? count | 2? | 3?]"},
		"failure":               {"WARNING:  ERROR: no\nDO\nTime: 1 ms\nFEHLER:  x\nZEILE 1: y\nTime: 2 ms\n", "[1? DO | 2? failed] !failed-statement"},
		"unaligned decoy":       {"select 'Time: 9.000 ms';\nTime: 9.000 ms\nTime: 1.000 ms\n", "[1 select 'Time: 9.000 ms']"},
		"prefixes":              {"q1: Time: 1.000 ms\nrun 2: Time: 2.000 ms\n", "[1? q1 | 2?]"},
		"damage":                {"Time: abc ms\nTime: 1 ms\nTime: 12.3", "[1?] !bad-lines !truncated"},
		"bare plan times":       {"Execution Time: 1.5 ms\nTotal runtime: 2 ms\n", "[1.5? execution_time | 2? execution_time]"},
		"JSON on one line":      {`[{"Plan": {}, "Planning Time": 0.1, "Execution Time": 2.5}]`, "[0.1? QUERY PLAN planning_time | 2.5? QUERY PLAN execution_time]"},
		"a plan without its indentation": {"Aggregate (cost=1..2 rows=1)\nOutput: count(*)\n-> Seq Scan on t (cost=0..1 rows=5)\nOdd Detail: 7\nJIT:\nFunctions: 3\nEmission Time: 1.250 ms\nExecution Time: 2.500 ms\nSettings: jit=off\n",
			"[2.5? QUERY PLAN execution_time] <Settings: jit=off>"},
		"a plan that a mail wrapped": {"Index Scan using i on\nt (cost=0.00..1.00 rows=1\nwidth=4)\n(actual time=0.1..0.2 rows=1 loops=1)\n\nPlanning Time: 0.100 ms\nExecution Time: 2.500 ms\n",
			"[0.1? QUERY PLAN planning_time | 2.5? QUERY PLAN execution_time]"},
		"a plan in comments":        {"-- QUERY PLAN\n-- Result  (cost=0..1 rows=1)\n--   Output: 1\n-- Execution Time: 2.500 ms\n-- fine\n", "[2.5? QUERY PLAN execution_time] <-- fine>"},
		"a plan without times":      {"Sort  (cost=1..2 rows=1)\n  Sort Key: a\npatched:\nExecution Time: 2.500 ms\n", "[2.5? QUERY PLAN execution_time] [0? QUERY PLAN plan] <patched:>"},
		"a plan and no timing":      {"Limit\n  ->  Seq Scan on t\nThat is all.\n", "[0? QUERY PLAN plan] <That is all.>"},
		"a sentence above a plan":   {"This is what master does.\nResult  (cost=0..1 rows=1)\nExecution Time: 2.500 ms\n", "[2.5? QUERY PLAN execution_time] <This is what master does.>"},
		"a heading above a plan":    {"Master\n------\nResult  (cost=0..1 rows=1)\nExecution Time: 2.500 ms\n", "[2.5? QUERY PLAN execution_time] <Master> <------>"},
		"rows that a footer counts": {" Result  (cost=0..1 rows=1)\n Execution Time: 2.500 ms\n Storage Reads: 4\n(3 rows)\n", "[2.5? QUERY PLAN execution_time]"},
		"a task's times":            {"Custom Scan (cost=0..0 rows=0)\n  ->  Task\n        Planning Time: 0.100 ms\n        Execution Time: 1.000 ms\nExecution Time: 2.500 ms\n", "[2.5? QUERY PLAN execution_time]"},
		"the end of a JSON plan":    {"  \"Shared Hit Blocks\": 4,\n  \"JIT\": {\"Functions\": 2},\n  \"Execution Time\": 2.500\npatched:\n", "[2.5? execution_time] <patched:>"},
		"JSON with a list laid out": {"[{\"Plan\": {\n\"Output\": [\n\"a\",\n\"b\"\n],\n\"Filter\": \"x\"},\n\"Execution Time\": 2.5}]\n", "[2.5? QUERY PLAN execution_time]"},
		"JIT alone":                 {" JIT:\n   Functions: 12\n   Emission Time: 120.019 ms\n Execution Time: 500.400 ms\n(4 rows)\nTime: 502.017 ms\n", "[500.4? execution_time | 502.017?]"},
		"a time wrapped unmarked":   {"Execution Time: 2.1\n48 ms\n", "!bad-lines <48 ms>"},
		"more languages":            {"Su\u0308re: 12,345 milisaniye\nזמן: 12.401 ms\nВремя: 90000000,000 мс (1 д. 01:00:00,000)\n", "[12.345? | 12.401? | 9e+07?]"},
		"pgAdmin": {"Total query runtime: 4210 ms.\n5200 rows retrieved.\nSuccessfully run. Total query runtime: 1 secs 234 msec.\n1 rows affected.\n" +
			"Query returned successfully in 1 min 24 secs.\nQuery returned successfully: 5 rows affected, 01:05 minutes execution time.\n", "[4210? | 1234? | 84000? | 65000?]"},
		"pgAdmin, retyped": {"Total query runtime: 4,210 ms.\nTotal query runtime: 3 fortnights\n", "!bad-lines !bad-lines"},
		"DataGrip":         {"5 rows retrieved starting from 1 in 1 m 2 s 34 ms (execution: 1 m 2 s, fetching: 34 ms)\n", "[62034?]"},
		"YAML":             {"explain (analyze, format yaml) table t;\n- Plan: \n    Node Type: \"Result\"\n  Triggers: \n    - Time: 0.1\n  Execution Time: 2.500\n", "[2.5 explain (analyze, format yaml) table t execution_time]"},
	} {
		if got := sketch(read(t, c.input)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}
