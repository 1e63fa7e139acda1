package pgbench

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/readertest"
)

func FuzzReadLoads(f *testing.F) { readertest.Reader(ReadLoads).FuzzRecordings(f, "tools/init") }

func TestEachLoadGivesItsTimeAndLabels(t *testing.T) {
	const done = "done in 1.07 s (create tables 0.07 s, server-side generate 1.00 s).\n"
	const read = "1070 map[generated_by:server init_steps:tg]"
	for name, c := range map[string]struct{ input, want string }{
		"recorded":     {readertest.Recording(t, "pgbench/pg13-init.txt"), "1070 map[generated_by:client init_steps:dtgvp scale:2]"},
		"only the end": {done + done, read + " " + read},
		"partitions":   {"creating tables...\ncreating 4 partitions...\n" + done, "1070 map[generated_by:server init_steps:tg partitions:4]"},
		"tellers":      {"100000 of 2000000000 tuples (0%) of pgbench_accounts done (x)\n100000 of 200000 tuples (50%) of pgbench_tellers done (x)\n" + done, "1070 map[generated_by:server init_steps:tg scale:20000]"},
		"failed":       {"creating tables...\npgbench: error: query failed\npgbench: detail: x\n" + done, read + " !aborted-run"},
		"cut":          {done + "creating tables...\n", read + " !truncated"},
		"begun again":  {"dropping old tables...\nvacuuming...\ndropping old tables...\n" + done, read + " !truncated"},
		"comma":        {done + "done in 1,07 s (vacuum 1,07 s).\n", read + " !bad-lines"},
		"no time":      {"creating tables...\ndone.\n", ""},
		"another's":    {"done in 3 s (all files 3 s).\n", ""},
	} {
		doc, blocks := readertest.Reader(ReadLoads).Read(t, c.input)
		var got []string
		for _, b := range blocks {
			if b.Samples.At(0).Role == measure.Primary {
				got = append(got, fmt.Sprint(b.Samples.At(0).Value, b.Labels))
			}
		}
		for _, n := range doc.Notes {
			got = append(got, "!"+n.Code)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}
