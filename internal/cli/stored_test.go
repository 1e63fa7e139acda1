package cli_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/cli"
	"github.com/pgverdict/pgverdict/measure"
)

const storedData = "../../testdata/"

func invoke(stdin []byte, args ...string) (status int, stdout []byte, stderr string) {
	var out, errs bytes.Buffer
	status = cli.Run(args, bytes.NewReader(stdin), &out, &errs)
	return status, out.Bytes(), errs.String()
}

func documentOf(t *testing.T, args ...string) []byte {
	t.Helper()
	status, out, stderr := invoke(nil, append(args, "--format", "json")...)
	if status == 2 {
		t.Fatalf("%v: %s", args, stderr)
	}
	return out
}

func decodedAs[T any](t *testing.T, data []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(data, &value); err != nil {
		t.Fatal(err)
	}
	return value
}

// inScratch makes a folder with these files the working one.
func inScratch(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, content := range files {
		putFile(t, name, []byte(content))
	}
}

func putFile(t *testing.T, name string, content []byte) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, content, 0o666); err != nil {
		t.Fatal(err)
	}
}

// conclusions lists what must not depend on how the runs were kept.
func conclusions(t *testing.T, data []byte) []string {
	result := decodedAs[compare.Result](t, data)
	var lines []string
	if result.Gate == nil || result.Gate.Outcome != compare.Undecided { // which quotes any one of its reasons
		lines = append(lines, result.Answer.Text)
	}
	if result.Gate != nil {
		lines = append(lines, "gate "+string(result.Gate.Outcome))
	}
	for _, c := range result.Comparisons {
		c.BaseSeries, c.CandidateSeries = nil, nil
		line, _ := json.Marshal(c)
		lines = append(lines, string(line))
	}
	for _, n := range result.Notes {
		if n.Code != "stored-baseline" {
			lines = append(lines, fmt.Sprint(n.Code, n.Severity, n.Origin, n.Message))
		}
	}
	return slices.Sorted(slices.Values(lines))
}

func sameConclusions(t *testing.T, how string, raw, stored []byte) {
	t.Helper()
	want, got := conclusions(t, raw), conclusions(t, stored)
	if !slices.Equal(want, got) {
		only := func(x, y []string) []string {
			rest := slices.DeleteFunc(slices.Clone(x), func(line string) bool { return slices.Contains(y, line) })
			return rest[:min(2, len(rest))]
		}
		t.Errorf("%s: %d lines against %d; only raw: %q\nonly stored: %q", how, len(want), len(got), only(want, got), only(got, want))
	}
}

func storedEqualsRaw(t *testing.T, base, next string) {
	t.Helper()
	folder := t.TempDir()
	old, recent := filepath.Join(folder, "old.json"), filepath.Join(folder, "new.json")
	putFile(t, old, documentOf(t, "report", base))
	putFile(t, recent, documentOf(t, "report", next))
	raw := documentOf(t, "check", "a="+base, "b="+next)
	for _, sides := range [][2]string{{old, next}, {base, recent}, {old, recent}} {
		sameConclusions(t, fmt.Sprint(base, next, sides), raw, documentOf(t, "check", "a="+sides[0], "b="+sides[1]))
	}
	both := filepath.Join(folder, "both.json")
	putFile(t, both, raw)
	sameConclusions(t, base+" alone", raw, documentOf(t, "check", both))
	sameConclusions(t, base+" picked", raw, documentOf(t, "check", both+"#a", "b="+next))
}

func TestStoredResultsGiveWhatTheRecordingsDid(t *testing.T) {
	for _, kind := range []string{"pgbench/*", "pgbench-log/*", "psql/*", "pg_stat_io/*", "histogram/*", "experiments/*/*", "tools/*/*", "hyperfine/*", "verdicts/*_*.txt", "verdicts/*/[mp]a[st]*"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			paths, _ := filepath.Glob(storedData + kind)
			paths = slices.DeleteFunc(paths, func(path string) bool {
				status, _, _ := invoke(nil, "report", path)
				return status != 0
			})
			if len(paths) < 2 {
				t.Fatal("the recordings are missing")
			}
			for i := 1; i < len(paths); i += 2 {
				storedEqualsRaw(t, paths[i-1], paths[i])
			}
		})
	}
}

func timed(times ...float64) string {
	var text strings.Builder
	for _, time := range times {
		fmt.Fprintf(&text, "Time: %.3f ms\n", time)
	}
	return text.String()
}

func TestStoredResultsKeepTheirCasesBesideFewerOrMore(t *testing.T) {
	for name, files := range map[string]map[string]string{
		"names":      {"x/q1.txt": timed(10, 11, 10.5), "x/q2.txt": timed(20, 21, 22), "y/q1.txt": timed(13, 13.1, 13.2)},
		"other name": {"x/q1.txt": timed(10, 11, 10.5), "y/q2.txt": timed(13, 13.1, 13.2)},
		"positions":  {"x/run1.txt": timed(1, 50, 900), "x/run2.txt": timed(1.1, 51, 910), "x/run3.txt": timed(1.2, 52, 905), "y/run1.txt": timed(1.3, 60, 901)},
		"headings":   {"x/out.txt": "work_mem=4MB\n" + timed(10, 11) + "work_mem=64MB\n" + timed(5, 5.1), "y/out.txt": "work_mem=64MB\n" + timed(7, 7.1)},
		"table":      {"x/t.csv": "clients,run,tps\n1,1,100\n1,2,101\n8,1,700\n8,2,705\n", "y/t.csv": "clients,run,tps\n8,1,600\n8,2,603\n"},
		"settings": {"x/run.txt": timed(10, 11), "x/postgresql.conf": "shared_buffers = 1GB\nwork_mem = 4MB\nmax_connections = 100\n",
			"y/run.txt": timed(12, 13), "y/postgresql.conf": "shared_buffers = 2GB\nwork_mem = 4MB\nmax_connections = 100\n"},
	} {
		t.Run(name, func(t *testing.T) {
			inScratch(t, files)
			storedEqualsRaw(t, "x", "y")
			storedEqualsRaw(t, "y", "x")
		})
	}
}

func TestAStoredSidePairsThoughItsFilesBoreItsFoldersName(t *testing.T) {
	inScratch(t, map[string]string{"master/master-q1.txt": timed(10, 11), "master/master-q2.txt": timed(20, 21), "patch/patch-q1.txt": timed(12, 13), "patch/patch-q2.txt": timed(22, 23)})
	putFile(t, "old.json", documentOf(t, "report", "master"))
	sameConclusions(t, "owners", documentOf(t, "compare", "master", "patch"), documentOf(t, "compare", "master=old.json", "patch"))
}

func TestAStoredPostIsComparedAsItWas(t *testing.T) {
	inScratch(t, map[string]string{"post.txt": "On the laptop:\n\nMaster:\n" + timed(10, 10.1, 10.2) + "\nPatched:\n" + timed(9, 9.1, 9.2) +
		"\nOn the server:\n\nMaster:\n" + timed(20, 20.1, 20.2) + "\nPatched:\n" + timed(25, 25.1, 25.2)})
	putFile(t, "post.json", documentOf(t, "report", "post.txt"))
	sameConclusions(t, "post", documentOf(t, "compare", "post.txt"), documentOf(t, "compare", "post.json"))
}

func twoSides(t *testing.T) {
	inScratch(t, map[string]string{"master/run.txt": timed(10, 10.1, 10.2), "patch/run.txt": timed(12, 12.1, 12.2)})
	putFile(t, "old.json", documentOf(t, "report", "master"))
	putFile(t, "both.json", documentOf(t, "compare", "master", "patch"))
}

func expectRun(t *testing.T, stdin []byte, command string, status int, want string) {
	t.Helper()
	got, out, stderr := invoke(stdin, strings.Fields(command)...)
	if text := strings.Join(strings.Fields(string(out)+stderr), " "); got != status || !strings.Contains(text, want) {
		t.Errorf("%s: status %d, want %d and %q in:\n%s%s", command, got, status, want, out, stderr)
	}
}

func TestStoredResultsAreInputsInEveryShape(t *testing.T) {
	twoSides(t)
	sorted, _ := json.Marshal(decodedAs[map[string]any](t, documentOf(t, "report", "master")))
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	_, _ = zipper.Write(sorted)
	_ = zipper.Close()
	expectRun(t, packed.Bytes(), "check - patch", 1, "stored-baseline")
	expectRun(t, sorted[:len(sorted)/2], "report -", 2, "this stored result is damaged")
	expectRun(t, bytes.Replace(sorted, []byte(`"schema":1`), []byte(`"schema":2`), 1), "report -", 2, "it has schema 2")
	expectRun(t, nil, "compare both.json patch", 2, "has the variants master, patch; pick one")
	expectRun(t, nil, "compare both.json#main patch", 2, "the variants are master, patch")
	expectRun(t, nil, "check both.json#master patch", 1, "The baseline master is a stored result")
	expectRun(t, nil, "inspect .", 0, "raw files lie beside it")
	putFile(t, "twice/1.json", sorted)
	putFile(t, "twice/2.json", sorted)
	expectRun(t, nil, "compare twice patch", 0, "duplicate-file")
	if bytes.Contains(documentOf(t, "compare", "both.json#master", "both.json#patch"), []byte("stored-baseline")) {
		t.Error("two sides that were stored together got the warning")
	}
}

func TestStoredFilesInAFolderAreRepeatsOrCasesWithRunsOfTheirOwn(t *testing.T) {
	inScratch(t, nil)
	for i, name := range []string{"q1-run1", "q1-run2", "q2-run1"} {
		putFile(t, "out.txt", []byte(timed(10+float64(i))))
		putFile(t, "kept/"+name+".json", documentOf(t, "report", "out.txt"))
	}
	result := decodedAs[compare.Result](t, documentOf(t, "report", "kept"))
	runs, ids := map[string]int{}, map[string]bool{}
	for _, series := range result.Series {
		for _, run := range series.Runs {
			runs[series.Labels["case"]], ids[run.Run] = runs[series.Labels["case"]]+1, true
		}
	}
	if !maps.Equal(runs, map[string]int{"q1": 2, "q2": 1}) || len(ids) != 3 {
		t.Errorf("runs by case are %v, with the IDs %v", runs, ids)
	}
	expectRun(t, nil, "report kept -o kept/q2-run1.json", 2, "one of the inputs")
}

// eachValue visits every value below a JSON value, with a way to replace it.
func eachValue(path string, value any, visit func(path string, value any, set func(any))) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			visit(path+"."+key, value[key], func(v any) { value[key] = v })
			eachValue(path+"."+key, value[key], visit)
		}
	case []any:
		for i := range value {
			visit(fmt.Sprintf("%s[%d]", path, i), value[i], func(v any) { value[i] = v })
			eachValue(fmt.Sprintf("%s[%d]", path, i), value[i], visit)
		}
	}
}

// measured is the part of a document that is read back.
func measured(t *testing.T, data []byte) map[string]any {
	kept := map[string]any{}
	for key, value := range decodedAs[map[string]any](t, data) {
		if items, isList := value.([]any); isList && slices.Contains(strings.Fields("variants series distributions io timelines runs settings files notes"), key) {
			kept[key] = slices.DeleteFunc(items, func(item any) bool { return item.(map[string]any)["derived"] == true })
		}
	}
	return kept
}

func schemaOne(t *testing.T) []byte {
	data, err := os.ReadFile(storedData + "schema1/comparison.json")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestSchemaOneOpensWhole(t *testing.T) {
	again := documentOf(t, "check", storedData+"schema1/comparison.json")
	opensWhole(t, "comparison.json", schemaOne(t), again)
	was, is := decodedAs[compare.Result](t, schemaOne(t)), decodedAs[compare.Result](t, again)
	for _, stored := range was.Comparisons {
		if !slices.ContainsFunc(is.Comparisons, func(c compare.Comparison) bool {
			return c.Metric == stored.Metric && reflect.DeepEqual(c.ChangePct, stored.ChangePct) && c.Verdict == stored.Verdict
		}) {
			t.Errorf("the comparison of %s %v is gone, or has changed", stored.Metric, stored.Labels)
		}
	}
	if is.Gate.Outcome == compare.Passed || len(was.Comparisons) == 0 {
		t.Errorf("the gate said %s, and now says %s", was.Gate.Outcome, is.Gate.Outcome)
	}
}

func TestADamagedStoredResultIsAnErrorNeverAPanic(t *testing.T) {
	document := measured(t, schemaOne(t))
	document["schema"], document["generator"] = 1, "pgverdict"
	causes := map[string]string{
		".series[0].runs=[]": "has no runs", ".series[0].runs[0].value=<nil>": "series[0].runs[0].value is null",
		".distributions[0].count=-1": "negative count", ".distributions[0].buckets[0].high=<nil>": "overlap", ".io[0].reads=-1": "negative reads",
	}
	tried := map[string]bool{}
	eachValue("", document, func(path string, value any, set func(any)) {
		kind := strings.Map(func(r rune) rune { return map[bool]rune{true: -1, false: r}['0' <= r && r <= '9'] }, path)
		if tried[kind] || strings.Contains(path, "labels.") || strings.Contains(path, "values.") || !strings.Contains(path, "[") {
			return
		}
		tried[kind] = true
		for _, wrong := range append([]any{nil}, map[reflect.Kind][]any{reflect.Float64: {-1}, reflect.Slice: {[]any{}}}[reflect.ValueOf(value).Kind()]...) {
			set(wrong)
			data, _ := json.Marshal(document)
			edit := fmt.Sprintf("%s=%v", path, wrong)
			status, _, stderr := invoke(data, "check", "-", "--format", "html")
			if cause := causes[edit]; cause != "" && (status != 2 || !strings.Contains(stderr, cause)) {
				t.Errorf("%s: status %d, %s", edit, status, stderr)
			}
			delete(causes, edit)
		}
		set(value)
	})
	if len(causes) > 0 {
		t.Errorf("never tried: %v", causes)
	}
}

func TestAStoredResultIsSkippedOnlyWhereItMayRestateRawFiles(t *testing.T) {
	twoSides(t)
	putFile(t, "mixed/master/old.json", documentOf(t, "report", "master"))
	putFile(t, "mixed/patch/new.txt", []byte(timed(12, 12.1, 12.2)))
	expectRun(t, nil, "check mixed", 1, "stored-baseline")
	putFile(t, "tree/master/run.txt", []byte(timed(10, 10.1, 10.2)))
	putFile(t, "tree/patch/run.txt", []byte(timed(12, 12.1, 12.2)))
	putFile(t, "tree/reports/last.json", documentOf(t, "compare", "tree"))
	expectRun(t, nil, "check tree --full", 1, "raw files lie beside it")
}

func TestEventsAndTheClockSurviveStoring(t *testing.T) {
	result := decodedAs[compare.Result](t, documentOf(t, "report", storedData+"pg_stat_wal/pg17-compression/off/run1"))
	start, err := result.Counters[0].Start.MarshalText()
	if err != nil || string(start) != "2026-12-25T12:24:19.477Z" {
		t.Fatalf("the counters start at %s: %v", start, err)
	}
	run := result.Runs[0]
	result.Events = []measure.Event{{Kind: "checkpoint", Labels: run.Labels, Run: run.ID, Origin: run.Origin, Time: *result.Counters[0].Start, Duration: new(250.0)}}
	stored, err := json.Marshal(result)
	if err != nil {
		t.Fatal(err)
	}
	inScratch(t, map[string]string{"stored.json": string(stored)})
	again := decodedAs[compare.Result](t, documentOf(t, "report", "stored.json"))
	if !reflect.DeepEqual(again.Events, result.Events) || !reflect.DeepEqual(again.Counters, result.Counters) {
		t.Errorf("they come back as %+v and %+v", again.Events, again.Counters)
	}
}
