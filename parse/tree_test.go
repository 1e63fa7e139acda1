package parse_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse"
)

// tree maps paths to the contents of files.
type tree map[string]string

// inputs takes each root for a file of the tree, or else for a folder.
func (files tree) inputs(roots string) []parse.Input {
	var inputs []parse.Input
	for root := range strings.FieldsSeq(roots) {
		inputs = append(inputs, parse.Input{Path: root, Files: func(yield func(parse.File, error) bool) {
			for _, name := range slices.Sorted(maps.Keys(files)) {
				inside, found := strings.CutPrefix(name+"/", root+"/")
				if found && !yield(parse.File{Source: name, Path: strings.TrimSuffix(inside, "/"), Content: strings.NewReader(files[name])}, nil) {
					return
				}
			}
		}})
	}
	return inputs
}

func (files tree) compare(roots, pattern string, options compare.Options) (*compare.Result, error) {
	set, err := parse.Read(files.inputs(roots), parse.Options{Compare: true, Base: options.Base, Pattern: pattern})
	if err != nil {
		return nil, err
	}
	return compare.Compare(set, options)
}

func (files tree) compared(t *testing.T, roots string) *compare.Result {
	t.Helper()
	result, err := files.compare(roots, "", compare.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func (files tree) described(t *testing.T, roots string, merge ...string) *compare.Result {
	t.Helper()
	set, err := parse.Read(files.inputs(roots), parse.Options{})
	if err != nil {
		t.Fatal(err)
	}
	result, err := compare.Describe(set, compare.Options{Merge: merge})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// recorded loads the files of testdata that match the globs.
func recorded(t *testing.T, globs ...string) tree {
	t.Helper()
	files := tree{}
	for _, glob := range globs {
		paths, _ := filepath.Glob("../testdata/" + glob) // a bad glob loads nothing, and reading fails
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err == nil && strings.HasSuffix(path, ".gz") {
				data, err = gunzip(data)
			}
			if err != nil {
				t.Fatal(err)
			}
			files[strings.TrimPrefix(filepath.ToSlash(path), "../testdata/")] = string(data)
		}
	}
	return files
}

func gunzip(data []byte) ([]byte, error) {
	plain, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(plain)
}

func hasNote(result *compare.Result, code string) bool {
	return slices.ContainsFunc(result.Notes, func(n measure.Note) bool { return n.Code == code })
}

// checkNotes takes codes that must be raised, and codes after "!" that must not.
func checkNotes(t *testing.T, result *compare.Result, codes string) {
	t.Helper()
	for code := range strings.FieldsSeq(codes) {
		if bare, unwanted := strings.CutPrefix(code, "!"); hasNote(result, bare) == unwanted {
			t.Errorf("want %s among the notes %+v", code, result.Notes)
		}
	}
}

// runs makes a file of one throughput for each path.
func runs(paths string) tree {
	files := tree{}
	for i, path := range strings.Fields(paths) {
		files[path] = fmt.Sprintf("tps = %d.250000 (without initial connection time)\n", 1000+i)
	}
	return files
}

// mirrored is runs with the same names in r/master and r/patch.
func mirrored(names string) tree {
	var paths []string
	for name := range strings.FieldsSeq(names) {
		paths = append(paths, "r/master/"+name, "r/patch/"+name)
	}
	return runs(strings.Join(paths, " "))
}

func pgbench(clients int, mode string, tps float64) string {
	return fmt.Sprintf("pgbench (18.1)\ntransaction type: <builtin: select only>\nscaling factor: 10\nquery mode: %s\n"+
		"number of clients: %d\nnumber of threads: 1\nduration: 10 s\nnumber of transactions actually processed: %.0f\n"+
		"latency average = 1.000 ms\ntps = %f (without initial connection time)\n", mode, clients, 10*tps, tps)
}

// timed writes each statement, if there is one, above its time.
func timed(statement string, times ...float64) string {
	var out strings.Builder
	for _, time := range times {
		fmt.Fprintf(&out, "%sTime: %.3f ms\n", statement, time)
	}
	return out.String()
}
