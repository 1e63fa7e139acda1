package parse_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse"
)

func TestWhatASessionChangesIsNotPooled(t *testing.T) {
	query := "select count(*) from t;\n"
	sides := func(content string) tree { return tree{"r/master/a": content, "r/patch/a": content} }
	for _, g := range []grouping{
		{name: "a variable", files: sides("\\set n 5\n" + timed(query, 1, 2) + "\\set n 9\n" + timed(query, 3, 4)), want: "n=5 2v2; n=9 2v2"},
		{name: "a database", files: sides("\\c big\n" + timed(query, 1, 2) + "\\c small\n" + timed(query, 3, 4)), want: "database=big 2v2; database=small 2v2"},
		{name: "a setting that ends like a remark", files: sides("wal_log=on\n" + timed("", 1, 2) + "wal_log=off\n" + timed("", 3, 4)), want: "wal_log=off 2v2; wal_log=on 2v2"},
		{name: "a SET on one side", want: "2v2", notes: "settings-differ",
			files: tree{"r/master/a": timed(query, 1, 2), "r/patch/a": "set enable_seqscan=off;\nSET\n" + timed(query, 3, 4)}},
		{name: "groups that nothing tells apart", files: sides(timed("", 10, 10.1, 10.2, 20, 20.1, 20.2)), want: "6v6", notes: "mixed-runs"},
		{name: "a short file", want: "benchmark=statement 1 2v2; benchmark=statement 2 2v1", notes: "truncated",
			files: tree{"r/master/1": timed("", 1, 9), "r/master/2": timed("", 1.1, 9.1), "r/patch/1": timed("", 1.2, 9.2), "r/patch/2": timed("", 1.3)}},
	} {
		t.Run(g.name, g.check)
	}
}

func TestErrorsInAFileOfTheirOwnSpoilTheirRun(t *testing.T) {
	failure := "psql:q.sql:2: ERROR:  relation \"t\" does not exist\n"
	good := tree{"r/master/run1.out": timed("", 50), "r/master/run2.out": timed("", 51), "r/patch/run1.out": timed("", 52)}
	good["r/patch/run2.out"], good["r/patch/run2.err"] = timed("", 0.3), failure
	grouping{files: good, want: "2v1", notes: "failed-statement"}.check(t)
	good["r/patch/run2.err"] = failure + failure
	grouping{files: good, want: "2v2", notes: "loose-errors"}.check(t)
}

func TestADoubtIsRaisedOnlyIfNoFileBesideItSettlesIt(t *testing.T) {
	const (
		silent   = " count\n-------\n     1\n(1 row)\n\nTime: 50.000 ms\nTime: 0.300 ms\n"
		progress = "progress: 1.0 s, 500.0 tps, lat 2.000 ms stddev 0.100\nprogress: 2.0 s, 501.0 tps, lat 2.000 ms stddev 0.100\n"
		summary  = "number of clients: 1\nduration: 2 s\ntps = 500.500000 (without initial connection time)\n"
	)
	for want, files := range map[string]tree{
		"silent-statement":              {"r/run1.out": silent},
		"skipped-file failed-statement": {"r/run1.out": silent, "r/run1.err": "psql:q.sql:2: ERROR:  division by zero\n"},
		"truncated":                     {"r/run1.err": progress},
		"":                              {"r/run1.err": progress, "r/run1.out": summary},
	} {
		set, err := parse.Read(files.inputs("r"), parse.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(group.Map(set.Notes, func(n measure.Note) string { return n.Code }), " "); got != want {
			t.Errorf("the notes are %q, want %q", got, want)
		}
	}
}

func TestSavedSettingsAreComparedWithoutTheirSecrets(t *testing.T) {
	files := mirrored("run1 run2")
	files["r/master/settings.csv"] = "name,setting,unit\nshared_buffers,16384,8kB\ndata_checksums,off,\nprimary_conninfo,host=a password=hunter2,\n"
	files["r/patch/postgresql.conf"] = "shared_buffers = 1GB\ndata_checksums = on\nprimary_conninfo = 'host=a password=hunter3'\n"
	files["r/patch/postgresql.auto.conf"] = "shared_buffers = '128MB'\n"
	result := files.compared(t, "r/master r/patch")
	if changes := result.SettingChanges; len(changes) != 1 || changes[0].Name != "data_checksums" {
		t.Errorf("the changes are %+v, want data_checksums alone", changes)
	}
	if stored, err := json.Marshal(result); err != nil || strings.Contains(string(stored), "hunter") {
		t.Errorf("a password is in the result, or %v", err)
	}
}
