package cli_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/internal/cli"
	"github.com/pgverdict/pgverdict/internal/regexp"
)

func TestResultsAreTheSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var history, series, cases strings.Builder
	cases.WriteString("build;query;time_ms\n")
	history.WriteString("date,query,time_ms\n")
	for i := range 3000 {
		fmt.Fprintf(&history, "2026-%02d-%02d,q%d,%d.%d\n", 1+i/1000, 1+i%1000/50, i%50, 10+i%50+i/1500*(i%5), i*7%10)
		if i%3 == 0 {
			series.WriteString("ts,backend_type,object,context,reads,remark_no\n")
		}
		fmt.Fprintf(&series, "%d,worker %d,relation,normal,%d,1\n", 1772445600+i/3, i%3, i%3*i)
	}
	for i := range 9000 {
		fmt.Fprintf(&cases, "%s;q%d;%d,%d\n", []string{"master", "patched"}[i%2], i/2%1200, 10+i/2%1200+i%7*i%5, i*7%10)
	}
	folder := t.TempDir()
	for name, content := range map[string]string{"history.csv": history.String(), "io.csv": series.String(), "cases.csv": cases.String()} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	scripted := t.TempDir()
	for i := range 300 {
		content := fmt.Sprintf("Run %d\npgbench (18.1)\nnumber of clients: %d\ntps = %d.250000 (without initial connection time)\n", i/6+1, 1+i/2%3, 900+i*7%50)
		if err := os.WriteFile(filepath.Join(scripted, fmt.Sprintf("%s_%d_%d.log", []string{"master", "patched"}[i%2], 1+i/2%3, i/6+1)), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, args := range [][]string{
		{"compare", scripted}, {"compare", filepath.Join(folder, "cases.csv")},
		{"compare", "../../testdata/example"}, {"report", "../../testdata/psql"}, {"report", "../../testdata/pg_stat_io"},
		{"trend", filepath.Join(folder, "history.csv")}, {"report", filepath.Join(folder, "io.csv")},
	} {
		var first []byte
		for _, cores := range []int{1, 2, 7} {
			runtime.GOMAXPROCS(cores)
			var out, errors bytes.Buffer
			if status := cli.Run(append(args, "--format", "json"), nil, &out, &errors); status != 0 {
				t.Fatalf("%v: %s", args, errors.String())
			}
			if first == nil {
				first = out.Bytes()
			} else if !bytes.Equal(first, out.Bytes()) {
				t.Errorf("%v differs on %d cores", args, cores)
			}
		}
	}
}

// This package imports all that declare any.
func TestEveryExpressionCompiles(t *testing.T) {
	if err := regexp.CompileAll(); err != nil {
		t.Error(err)
	}
}
