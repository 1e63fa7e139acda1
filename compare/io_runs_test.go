package compare_test

import (
	"fmt"
	"testing"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/measure"
)

func TestAnUntimedRunIsLeftOutOnlyIfAnotherWasTimed(t *testing.T) {
	type wal struct{ writes, time float64 }
	for name, c := range map[string]struct {
		runs  []wal
		reads float64
	}{
		"the other run wrote no WAL": {[]wal{{1, 0}, {0, 0}}, 150},
		"the other run was timed":    {[]wal{{50, 0}, {50, 3}}, 200},
		"neither was timed":          {[]wal{{50, 0}, {50, 0}}, 150},
	} {
		var set measure.Set
		for i, w := range c.runs {
			run := fmt.Sprint("run", i)
			set.IO = append(set.IO,
				measure.IO{Run: run, Labels: measure.Labels{"object": "relation"}, Counters: map[string]float64{"reads": float64(100 * (i + 1)), "read_time": 5}},
				measure.IO{Run: run, Labels: measure.Labels{"object": "wal"}, Counters: map[string]float64{"writes": w.writes, "write_time": w.time}})
		}
		result, err := compare.Describe(&set, compare.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := result.IOProfiles[0].Total.Values["reads"]; got != c.reads {
			t.Errorf("%s: %v reads a run, want %v", name, got, c.reads)
		}
	}
}
