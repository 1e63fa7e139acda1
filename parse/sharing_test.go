package parse_test

import (
	"reflect"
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
