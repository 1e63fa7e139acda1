package cli_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
)

var update = flag.Bool("update", false, "write the golden files, the JSON Schema and the manual's table of notes anew")

// goldenCalls are run inside testdata. Between them they read every recording.
func goldenCalls(t *testing.T) [][]string {
	var calls [][]string
	for _, call := range []string{
		"compare example", "check example --limit latency_p99<=200ms", "inspect example",
		"compare experiments/prepared-vs-simple --base simple", "check experiments/same-vs-same --base a",
		"compare experiments/io-method-sweep --base sync", "compare experiments/untimed",
		"check tools/sysbench", "compare tools/init", "check hyperfine/two-commands.json", "compare hyperfine/parameters.json --base off",
		"compare pg_stat_io/pg17-pair pg_stat_io/pg18-pair", "compare pg_stat_io/pg18-scan-sync pg_stat_io/pg18-scan-worker pg_stat_io/pg18-scan-io_uring",
		"compare pg_stat_wal/pg17-compression --base off",
		"compare histogram/clean.csv histogram/clean-slow.csv", "report pgbench-log/pg18-stall-rate --skip 1s",
		"compare histogram-server/cache --base warm",
		"check verdicts/by-query", "check verdicts/other-load", "check verdicts/rounding", "check verdicts/io_method=sync verdicts/io_method=worker",
		"check verdicts/prewarm_master.txt verdicts/prewarm_patch.txt verdicts/prewarm_clzl.txt",
		"check verdicts/outlier_base.txt verdicts/outlier_patch.txt", "check verdicts/slow_tail_base.txt verdicts/slow_tail_patch.txt",
		"check verdicts/laptop_master.txt verdicts/laptop_clzl.txt --strict", "check verdicts/tps_drop_base.txt verdicts/tps_drop_patch.txt",
		"compare noise/interleaved-step.csv", "compare noise/one-after-the-other.csv", "check noise/collapse.csv", "compare noise/four-cells-down.csv",
		"report noise/identical-runs.csv", "trend noise/nights", "check --history noise/nights noise/slow-query.csv",
		"report server-logs/pg18.log", "compare server-logs/pg17.log server-logs/pg18.log --tz America/Chicago", "compare plans/pg18-text", "compare views/index-dropped", "compare views/wal-compression --base off",
		"check pgbench/pg18-plain.txt pgbench/pg18-aborted.txt --noise 3%", "check pgbench/pg18-retries.txt pgbench/pg18-failures-no-retry.txt",
	} {
		calls = append(calls, strings.Fields(call))
	}
	for glob, command := range map[string]string{
		"pgbench/*": "report", "pgbench-log/*": "report", "psql/*": "report", "histogram/*": "report", "verdicts/*.txt": "report",
		"pg_stat_*/*": "report", "pg_stat_io/*-formats/*": "report", "pasted/*": "report", "pasted/*.m*": "check", "pasted/*-*.txt": "check",
		"history/*": "trend", "histogram-server/forms/*": "report",
		"incidents/*": "report", "views/forms/*": "report", "views/versions/*": "report", "sysbench/*": "report", "hyperfine/*": "report",
	} {
		paths, err := filepath.Glob(glob)
		if err != nil || len(paths) == 0 {
			t.Fatalf("nothing matches %s: %v", glob, err)
		}
		for _, path := range paths {
			if !strings.HasSuffix(path, "-formats") {
				calls = append(calls, []string{command, filepath.ToSlash(path)})
			}
		}
	}
	return calls
}

var notInFileName = regexp.MustCompile(`[^\w.]+`)

func goldenFile(args []string) string {
	return filepath.Join("golden", notInFileName.ReplaceAllString(strings.Join(args, " "), "-")+".golden")
}

func TestGolden(t *testing.T) {
	t.Chdir(storedData)
	read, written := map[string]bool{}, map[string]bool{}
	for _, args := range goldenCalls(t) {
		got, sources := transcript(t, args)
		for _, source := range sources {
			read[source] = true
		}
		file := goldenFile(args)
		written[file] = true
		if *update {
			putFile(t, file, got)
		}
		if want, _ := os.ReadFile(file); !bytes.Equal(got, want) {
			t.Errorf("if this is meant, run go test ./internal/cli -update:\n%.3000s", diff.Diff(file, want, "now", got))
		}
	}
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		switch folder, _, nested := strings.Cut(filepath.ToSlash(path), "/"); {
		case err != nil || entry.IsDir() || !nested || slices.Contains([]string{"script", "schema1", "released", "example-setup"}, folder):
		case folder == "samples" || folder == "server-logs": // their readers' tests hold every figure
		case folder == "golden" && !written[path]:
			t.Errorf("no call writes %s; remove it", path)
		case folder != "golden" && !read[filepath.ToSlash(path)]:
			t.Errorf("no golden call reads %s", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// transcript returns a call's status, text and JSON, and the files that it read.
func transcript(t *testing.T, args []string) (golden []byte, sources []string) {
	status, text, stderr := invoke(nil, args...)
	golden = fmt.Appendf(nil, "$ pgverdict %s\nexit status %d\n%s%s", strings.Join(args, " "), status, stderr, text)
	if status == 2 {
		return golden, args
	}
	if args[0] != "inspect" {
		_, full, _ := invoke(nil, append(slices.Clone(args), "--full")...)
		golden = fmt.Appendf(golden, "\n$ the same with --full\n%s", full)
	}
	document := decodedAs[map[string]any](t, documentOf(t, args...))
	for _, file := range document["files"].([]any) {
		source := file.(map[string]any)["source"].(string)
		sources = append(sources, source, filepath.ToSlash(filepath.Dir(source))) // the messages of a mailbox lie below it
	}
	golden = append(golden, "\n-- JSON --\n"...)
	for _, name := range slices.Sorted(maps.Keys(document)) {
		items, isList := document[name].([]any)
		if !isList && document[name] != nil {
			items = []any{document[name]}
		}
		golden = append(golden, listing(t, name, items)...)
	}
	return golden, sources
}

// listing has a line for each item. A checksum stands for the end of a long line or list.
func listing(t *testing.T, name string, items []any) []byte {
	const longestLine, mostLines = 1200, 25
	var lines [][]byte
	for _, item := range items {
		out := bytes.NewBufferString(name + " ")
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(portable(item)); err != nil {
			t.Fatal(err)
		}
		line := out.Bytes()
		if len(line) > longestLine {
			line = fmt.Appendf(nil, "%s ... %.6x\n", bytes.ToValidUTF8(line[:longestLine], nil), sha256.Sum256(line))
		}
		lines = append(lines, line)
	}
	if len(lines) > mostLines {
		rest := lines[mostLines:]
		lines = append(lines[:mostLines], fmt.Appendf(nil, "%s ... %d more, %.6x\n", name, len(rest), sha256.Sum256(bytes.Join(rest, nil))))
	}
	return bytes.Join(lines, nil)
}

// portable leaves out nulls, which the schema's test looks after, and the last
// digits of fractions, which differ between processors.
func portable(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for name, field := range value {
			if value[name] = portable(field); field == nil {
				delete(value, name)
			}
		}
	case []any:
		for i := range value {
			value[i] = portable(value[i])
		}
	case float64:
		if value != float64(int64(value)) {
			rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 9, 64), 64)
			return rounded
		}
	}
	return value
}
