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
		words = append(words, s.Metric)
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
		"YAML":                  {"explain (analyze, format yaml) table t;\n- Plan: \n    Node Type: \"Result\"\n  Triggers: \n    - Time: 0.1\n  Execution Time: 2.500\n", "[2.5 explain (analyze, format yaml) table t execution_time]"},
	} {
		if got := sketch(read(t, c.input)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}
