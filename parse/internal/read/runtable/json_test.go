package runtable

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// readJSON spells the samples as "metric value labels", with semicolons between them.
func readJSON(t *testing.T, content string, options Options) (string, *text.Doc) {
	t.Helper()
	doc := docOf(t, content+"\n")
	blocks, err := options.ReadJSON(doc)
	if err != nil {
		t.Fatalf("%v in\n%s", err, content)
	}
	var got []string
	for _, b := range blocks {
		for s := range b.Samples.All {
			got = append(got, strings.Join(strings.Fields(fmt.Sprintln(s.Metric, s.Value, strings.ReplaceAll(label.Pairs(s.Labels), ",", ""), s.Excluded)), " "))
		}
	}
	return strings.Join(got, "; "), doc
}

func TestRunsAreFoundInJSON(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"an array", `[{"clients": 8, "tps": 10.5}, {"clients": 8, "tps": "11.5"}]`, "tps 10.5 clients=8; tps 11.5 clients=8"},
		{"lines", "{\"run\": 2, \"time_s\": 1.234}\n\n{\"run\": 1, \"time_s\": 2e-3}", "time_s 2; time_s 1234"},
		{"a line of metadata first", "{\"host\": \"a\"}\n{\"tps\": 1}\n{\"tps\": 2}", "tps 1 host=a; tps 2 host=a"},
		{"a line that sums up", "{\"tps\": 1}\n{\"summary\": {\"tps\": 2}}\n{\"tps_mean\": 2}", "tps 1"},
		{"loading", `{"load": {"time_s": 31.5}, "runs": [{"load": {"clients": 8}, "tps": 1}]}`, "tps 1 load_clients=8"},
		{"a comment", "// second try\n[{\"tps\": 1}]", "tps 1"},
		{"only a unit", `{"unit": "s", "cold": [1.37], "warm": [0.21]}`, "timing 1370 group=cold; timing 210 group=warm"},
		{"deep", `{"meta": {"scale": 5, "free_kb": 20931}, "data": {"runs": [{"tps": 1}, {"tps": 2}]}}`, "tps 1 scale=5; tps 2 scale=5"},
		{"summaries", `{"tps": 2, "mean": 2, "tps_stddev": NaN, "n_runs": 2, "summary": {"tps": 2, "cv": 1}, "runs": [{"tps": 1}, {"tps": 3}]}`, "tps 1; tps 3"},
		{"sides", `{"master": [{"tps": 1}], "patched": [{"tps": 2}]}`, "tps 1 variant=master; tps 2 variant=patched"},
		{"sides of one run", `{"before": {"tps": 1}, "after": {"tps": 2}}`, "tps 1 variant=before; tps 2 variant=after"},
		{"groups in groups", `{"ro": {"a": [{"tps": 1}], "b": [{"tps": 2}]}, "rw": {"a": [{"tps": 3}]}}`, "tps 1 group=a group_2=ro; tps 2 group=b group_2=ro; tps 3 group=a group_2=rw"},
		{"groups of a parameter", `{"clients": {"1": {"tps": 1}, "8": {"tps": 2}}}`, "tps 1 clients=1; tps 2 clients=8"},
		{"numbered runs", `{"run2": {"tps": 2}, "run1": {"tps": 1}}`, "tps 1; tps 2"},
		{"cases with runs", `[{"query": "a", "times_ms": [1, 2], "median_ms": 1.5}, {"query": "b", "times_ms": [3]}]`, "times_ms 1 query=a; times_ms 2 query=a; times_ms 3 query=b"},
		{"lengths of runs", `[{"duration": 60, "runs": [{"tps": 1}]}, {"duration": 300, "runs": [{"tps": 2}]}]`, "tps 1 duration=60; tps 2 duration=300"},
		{"nested", `[{"config": {"clients": 8, "ramp_time": 5}, "metrics": {"tps": 1, "latency_us": {"p99": 2000}}}]`, "tps 1 clients=8 ramp_time=5; latency_us_p99 2 clients=8 ramp_time=5"},
		{"a value with its unit", `[{"run": 1, "latency": {"value": 1.5, "unit": "s"}}]`, "latency 1500"},
		{"a unit beside the numbers", `{"unit": "s", "times": [1.25, 1.37]}`, "times 1250; times 1370"},
		{"numbers under a measure", `{"tps": {"mean": 2, "values": [1, 3]}}`, "tps 1; tps 3"},
		{"sides under a measure", `{"tps": {"master": [1, 2], "patched": [3]}}`, "tps 1 variant=master; tps 2 variant=master; tps 3 variant=patched"},
		{"one figure for each side", `{"tps": {"master": 1, "patched": 3}}`, "tps 1 variant=master; tps 3 variant=patched"},
		{"cases under a measure", `{"time_ms": {"scan": [1], "query_2": [3]}}`, "time_ms 1 group=scan; time_ms 3 group=query_2"},
		{"sides in the measures", `{"old_tps": [1, 2], "new_tps": [3]}`, "tps 1 variant=old; tps 2 variant=old; tps 3 variant=new"},
		{"columns", `{"clients": [1, 8], "tps": [1, 2], "p99_ms": [3, 4]}`, "tps 1 clients=1; p99_ms 3 clients=1; tps 2 clients=8; p99_ms 4 clients=8"},
		{"one run", `{"tps": 512.3, "clients": 8, "transactions": 30738, "started_at": "2026-03-02T10:05:00Z"}`, "tps 512.3 clients=8"},
		{"a run's readings", `{"tps": 5, "latencies_ms": [1, 2], "progress": [{"tps": 4}], "samples": [{"t": 1, "tps": 6}]}`, "tps 5"},
		{"a run's plan", `[{"run": 1, "time_ms": 5, "plan": [{"Plan": {"Actual Total Time": 4}, "Execution Time": 4.5}]}]`, "time_ms 5"},
		{"a warm-up", `{"warmup": [{"tps": 1}], "runs": [{"tps": 2}]}`, "tps 2"},
		{"a warm-up's numbers", `{"warmup_ms": [9], "times_ms": [2]}`, "times_ms 2"},
		{"a run that failed", `[{"tps": 1}, {"error": "no space left"}]`, "tps 1; tps 0 failed"},
	} {
		if got, _ := readJSON(t, c.content, Options{}); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestOtherJSONIsLeftAlone(t *testing.T) {
	for _, content := range []string{
		`{"name": "app", "version": "1.0.0", "scripts": {"test": "jest"}}`,
		`{"cpu": {"cores": 8, "mhz": 2394.3}, "disks": [{"size_gb": 500, "iops": 3000, "throughput": 125}]}`,
		`{"clients": 8, "duration": 60, "poll_time_ms": 100, "target_tps": 500}`,
		`{"thresholds": {"tps": 500.5, "latency_ms": 3.3}}`,
		`{"tests": [{"name": "login", "duration": 0.013}, {"name": "logout", "duration": 0.027}]}`,
		`{"tests": [{"name": "login", "status": "passed", "duration_ms": 13}]}`,
		"{\"level\": \"info\", \"msg\": \"done\", \"latency_ms\": 1.37}\n{\"level\": \"info\", \"msg\": \"done\", \"latency_ms\": 1.41}",
		`[{"Plan": {"Node Type": "Result", "Actual Total Time": 0.013}, "Execution Time": 0.041}]`,
		`{"results": [{"command": "psql", "mean": 1.37, "user": 0.1, "system": 0.1, "times": [1.33, 1.41]}]}`,
		`{"clients": [1, 8], "tps": [1, 2, 3, 4]}`,
		`{"elapsed_s": 31.5, "commit":`, `[1.5, 2.5]`, `{"name": "app", "files": [`, `[section]`, `{"tps": 1}` + "\nand some words",
	} {
		got, doc := readJSON(t, content, Options{})
		if got != "" || slices.ContainsFunc(doc.Lines, func(line text.Line) bool { return line.Claimed }) {
			t.Errorf("got %q from %s", got, content)
		}
	}
}

func TestValueNamesTheFiguresOfJSON(t *testing.T) {
	for content, want := range map[string]string{
		`[1.5, 2.5]`:                        "took 1500; took 2500",
		`{"master": [1], "patched": [2]}`:   "took 1000 variant=master; took 2000 variant=patched",
		`{"query": "a", "elapsed_s": 31.5}`: "",
		`[{"name": "a", "took": 2}]`:        "took 2000 name=a",
		`{"ports": [80, 443], "cpus": [1]}`: "",
	} {
		if got, _ := readJSON(t, content, Options{Values: []string{"took:s"}}); got != want {
			t.Errorf("got %q from %s, want %q", got, content, want)
		}
	}
}

func TestBrokenJSONWithRunsIsAnError(t *testing.T) {
	for content, says := range map[string]string{
		"[{\"tps\": 1},\n{\"tps\": 2":               "t.csv:2: the JSON is cut off",
		"[{\"tps\": 1},\n{\"tps\": .5},\n{}]":       "t.csv:2: the JSON is not valid",
		"[{\"tps\": 1},\n{\"tps\": \"timeout\"}]\n": `t.csv:2: "timeout"`,
	} {
		if _, err := (Options{}).ReadJSON(docOf(t, content)); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v from %s", err, content)
		}
	}
}

func TestWhatJSONSetsAsideIsNoted(t *testing.T) {
	_, doc := readJSON(t, `{"total_time_s": 31.5, "warmup": [{"tps": 1}], "runs": [{"tps": 2}]}`, Options{})
	expectNote(t, doc, "set-aside", `"warmup"`)
	expectNote(t, doc, "summary-rows", `"total_time_s"`)
}

func FuzzReadJSON(f *testing.F) {
	f.Add(`{"clients": [1, 8], "tps": [1, 2], "old_ms": [1], "a": {"runs": [{"tps": 1, "x": {"y": null}}]}}`)
	f.Add("{\"run\": 1, \"time_ms\": NaN}\n{\"master\": {\"tps\": 2}}")
	f.Fuzz(func(t *testing.T, content string) {
		doc, err := text.Read("t.json", strings.NewReader(content))
		if err != nil {
			return
		}
		blocks, _ := Options{}.ReadJSON(doc)
		for _, b := range blocks {
			for s := range b.Samples.All {
				if s.Line < b.FirstLine || s.Line > b.LastLine {
					t.Errorf("unsound sample %+v", s)
				}
			}
		}
	})
}
