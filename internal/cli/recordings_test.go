package cli_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rivo/uniseg"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/cli"
)

// eachCall runs a check on calls that cover the recordings in testdata.
func eachCall(t *testing.T, format string, check func(t *testing.T, out string)) {
	t.Chdir("../../testdata")
	calls := [][]string{
		{"compare", "experiments/prepared-vs-simple", "--base", "simple"}, {"inspect", "experiments/prepared-vs-simple"},
		{"compare", "pg_stat_io/pg17-pair", "pg_stat_io/pg18-pair"}, {"compare", "histogram/clean.csv", "histogram/clean-slow.csv"},
		{"compare", "verdicts/by-query"}, {"compare", "verdicts/other-load"}, {"compare", "verdicts/rounding"},
		{"compare", "verdicts/prewarm_master.txt", "verdicts/prewarm_patch.txt", "verdicts/prewarm_clzl.txt"},
	}
	for _, glob := range []string{"pgbench/*", "psql/*", "histogram/*", "pg_stat_io/*", "pg_stat_io/*-formats/*", "verdicts/*", "experiments/*-vs-*"} {
		paths, err := filepath.Glob(glob)
		if err != nil || len(paths) == 0 {
			t.Fatalf("nothing matches %s: %v", glob, err)
		}
		// What pgbench -i prints holds no run.
		for _, path := range slices.DeleteFunc(paths, func(p string) bool { return strings.HasSuffix(p, "-init.txt") || strings.HasSuffix(p, "-formats") }) {
			calls = append(calls, []string{"report", path})
		}
	}
	for _, args := range calls {
		t.Run(strings.Join(args, " "), func(t *testing.T) {
			var stdout, stderr strings.Builder
			if status := cli.Run(append(args, "--format", format), nil, &stdout, &stderr); status != 0 || stdout.Len() == 0 {
				t.Fatalf("exit status %d: %s", status, &stderr)
			}
			check(t, stdout.String())
		})
	}
}

func TestTextIsASCIIWithin72Columns(t *testing.T) {
	eachCall(t, "text", func(t *testing.T, out string) {
		// A note quotes a translated server's error as it was written.
		translated := strings.HasSuffix(t.Name(), "-server.txt")
		foreign := func(r rune) bool { return r < ' ' || r > '~' && !translated }
		for line := range strings.SplitSeq(out, "\n") {
			if width := uniseg.StringWidth(line); width > 72 || strings.ContainsFunc(line, foreign) || strings.Contains(line, "NaN") {
				t.Errorf("%d columns: %q", width, line)
			}
		}
	})
}

func TestJSONListsAreNeverNull(t *testing.T) {
	eachCall(t, "json", func(t *testing.T, out string) {
		var result compare.Result
		if err := json.Unmarshal([]byte(out), &result); err != nil {
			t.Fatal(err)
		}
		if nulls := nullLists("result", reflect.ValueOf(result)); len(nulls) > 0 {
			t.Errorf("%d lists are null, such as %s", len(nulls), nulls[0])
		}
	})
}

// nullLists relies on decoding to leave a slice nil only for null or an absent field.
func nullLists(path string, value reflect.Value) []string {
	var nulls []string
	switch value = reflect.Indirect(value); value.Kind() {
	case reflect.Slice:
		if value.IsNil() {
			return []string{path}
		}
		for i := range value.Len() {
			nulls = append(nulls, nullLists(fmt.Sprintf("%s[%d]", path, i), value.Index(i))...)
		}
	case reflect.Struct:
		for i := range value.NumField() {
			if field := value.Type().Field(i); field.IsExported() && !strings.Contains(field.Tag.Get("json"), ",omit") && field.Tag.Get("json") != "-" {
				nulls = append(nulls, nullLists(path+"."+field.Name, value.Field(i))...)
			}
		}
	}
	return nulls
}

func TestWordingAResultLeavesItAsItWas(t *testing.T) {
	for _, args := range [][]string{{"../../testdata/views/index-dropped", "--base", "master"}, {"../../testdata/example"}} {
		var alone, afterPage strings.Builder
		args = append([]string{"compare", "--format", "json"}, args...)
		cli.Run(append(slices.Clone(args), "-o", filepath.Join(t.TempDir(), "a.html")), nil, &afterPage, &afterPage)
		if status := cli.Run(args, nil, &alone, &alone); status != 0 || alone.String() != afterPage.String() {
			t.Errorf("%v: exit status %d, or the page changed the JSON: %.200s", args, status, &alone)
		}
	}
}
