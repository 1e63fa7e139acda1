package parse_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/parse"
)

func TestItemsShareTheirMapsOnlyOnRequest(t *testing.T) {
	const dump = "backend_type,object,context,reads,evictions\nstartup,relation,normal,0,0\n"
	files := tree{}
	for i, run := range []string{"r/run1/", "r/run2/"} {
		files[run+"out.txt"], files[run+"io.before.csv"], files[run+"io.after.csv"] = pgbench(4, "simple", 900+float64(i)), dump, dump
	}
	for _, share := range []bool{false, true} {
		set, err := parse.Read(files.inputs("r"), parse.Options{ShareMaps: share})
		if err != nil || len(set.IO) != 2 {
			t.Fatal(set, err)
		}
		seen, shared := map[uintptr]bool{}, 0
		sets.Visit(set, func(item sets.Item) {
			at := reflect.ValueOf(*item.Labels).Pointer()
			if seen[at] && at != 0 {
				shared++
			}
			seen[at] = true
		})
		set.IO[0].Counters["reads"] = 7
		if shared > 0 != share || set.IO[1].Counters["reads"] == 7 != share {
			t.Errorf("with ShareMaps %v, %d labels are shared, and the counters are %v", share, shared, set.IO[1].Counters)
		}
	}
}

func TestOfSeveralBrokenFilesTheFirstIsNamedOnAllCores(t *testing.T) {
	broken := "variant,time_ms\nmaster,1\npatched,2,3\nmaster,1\n"
	files := tree{"a.csv": "variant,time_ms\n" + strings.Repeat("master,1\n", 20_000) + "patched,2,3\nmaster,1\n", "b.csv": broken, "c.csv": broken}
	if _, err := parse.Read(files.inputs("a.csv b.csv c.csv"), parse.Options{}); err == nil || !strings.HasPrefix(err.Error(), "a.csv:20002: ") {
		t.Error(err)
	}
}

func TestATableOfTooManyColumnsIsRefusedByName(t *testing.T) {
	for content, want := range map[string]string{
		"variant,time_ms" + strings.Repeat(",c", 1599) + "\nmaster,1" + strings.Repeat(",1", 1599) + "\n": "a.csv:1: ",
		"so far\n" + strings.Repeat(",", 100_000) + "\n":                                                  "a.csv:2: ",
	} {
		_, err := parse.Read(tree{"a.csv": content}.inputs("a.csv"), parse.Options{})
		if err == nil || !strings.HasPrefix(err.Error(), want+"the line is over the limit of 1,600 columns") {
			t.Error(err)
		}
	}
}
