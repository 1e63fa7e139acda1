package report_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse"
)

func inputOf(name string, folder fs.FS) parse.Input {
	return parse.Input{Path: name, Files: func(yield func(parse.File, error) bool) {
		_ = fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, _ error) error {
			if entry.IsDir() || strings.HasSuffix(path, ".gz") {
				return nil
			}
			if content, err := fs.ReadFile(folder, path); !yield(parse.File{Source: name + "/" + path, Path: path, Content: bytes.NewReader(content)}, err) {
				return fs.SkipAll
			}
			return nil
		})
	}}
}

// allReports has what each analysis of a folder comes to, in each format that words labels in its own way.
func allReports(t *testing.T, name string, folder fs.FS, take bool) (reports []string) {
	t.Helper()
	for step, analyse := range []func(*measure.Set, compare.Options) (*compare.Result, error){compare.Describe, compare.Compare, compare.Check} {
		set, err := parse.Read([]parse.Input{inputOf(name, folder)}, parse.Options{Compare: true, ShareMaps: true, Keep: []string{"workers"}})
		if err != nil || len(set.Series) == 0 {
			return nil
		}
		first, last, metric := set.Series[0].Labels["variant"], set.Series[len(set.Series)-1].Labels["variant"], set.Series[0].Metric
		if first == last {
			return nil
		}
		options := compare.Options{ShareMaps: true, TakeSet: take, Base: first}
		if step == 2 {
			options.Limits = []string{metric + "{variant=" + last + "}<=1", metric + "{variant!=nobody}>=1", metric + "{variant=nobody}>=1"}
			options.Rules = []compare.Rule{{Labels: measure.Labels{"variant": first}, Ignore: true}}
		}
		result, err := analyse(set, options)
		if err != nil {
			reports = append(reports, err.Error())
			continue
		}
		for _, format := range []string{"text", "html", "json", "csv"} {
			reports = append(reports, written(t, format, result))
		}
	}
	return reports
}

func TestTakingTheSetChangesNoReport(t *testing.T) {
	file := func(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }
	table := func(header string, rows int, row func(i int) string) fstest.MapFS {
		for i := range rows {
			header += "\n" + row(i)
		}
		return fstest.MapFS{"t.csv": file(header + "\n")}
	}
	var cold strings.Builder
	for run, ms := range []float64{90, 10.1, 10.2, 10, 10.3, 10.1, 10.2} {
		fmt.Fprintf(&cold, "Seq Scan on t  (cost=0.00..9.00 rows=1 width=4) (actual time=0.010..%.3f rows=1 loops=1)\n  Buffers: shared %s=500\nExecution Time: %.3f ms\n\n",
			ms, []string{"read", "hit"}[min(run, 1)], ms)
	}
	sides := []string{"master", "patched"}
	folders := map[string]fs.FS{
		"apart":   fstest.MapFS{"master.csv": file("query,time_ms\na,5\nb,6\n"), "patched.csv": file("query,time_ms\nc,5\nd,6\n")},
		"cold":    fstest.MapFS{"master.txt": file(cold.String()), "patched.txt": file(strings.ReplaceAll(cold.String(), "10.", "11."))},
		"partly":  fstest.MapFS{"master.csv": file("query,time_ms\na,5\nb,6\n"), "patched.csv": file("query,time_ms\na,5\nd,6\n")},
		"outcome": table("variant,query,how,time_ms", 8, func(i int) string { return fmt.Sprintf("%s,q%d,way%d,%d", sides[i/4], i%4, i, 5+i) }),
		"loose": table("variant,workers,rows,time_ms", 12, func(i int) string {
			return fmt.Sprintf("%s,%s,%d,%d", sides[min(1, i/4)], []string{"", "8", "16"}[i/4], 100*(1+i%4), 5+i)
		}),
		"mixed": table("variant,query,time_ms", 12, func(i int) string { return fmt.Sprintf("%s,q%d,%d", sides[i/6], i/2%3, 5+i%2*30*i) }),
	}
	folders["example"] = os.DirFS("../testdata/example")
	paths, _ := filepath.Glob("../testdata/[^gr]*/*") // neither golden nor released
	for _, path := range paths {
		if content, err := os.ReadFile(path); err == nil {
			folders[path] = fstest.MapFS{filepath.Base(path): file(string(content))}
		} else {
			folders[path] = os.DirFS(path)
		}
	}
	compared := 0
	for name, folder := range folders {
		want, got := allReports(t, name, folder, false), allReports(t, name, folder, true)
		if compared += len(want); len(got) != len(want) {
			t.Fatalf("%s: %d reports, not %d", name, len(got), len(want))
		}
		for i := range want {
			if got[i] != want[i] {
				t.Errorf("%s: report %d differs", name, i)
			}
		}
	}
	if compared < 300 {
		t.Errorf("only %d reports were compared", compared)
	}
}
