package pgstat

import (
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/readertest"
)

const recordings = readertest.Testdata + "pg_stat_io"

func recorded(t testing.TB, name string) string {
	t.Helper()
	return readertest.Recording(t, "pg_stat_io/"+name)
}

func read(input string) (snapshots []block.Snapshot, codes string, err error) {
	return readertest.Snapshots(input, Read)
}

func onlyRows(t *testing.T, input string) []block.Row {
	t.Helper()
	snapshots, codes, err := read(input)
	if err != nil || codes != "" || len(snapshots) != 1 {
		t.Fatalf("%d snapshots, notes %q, error %v", len(snapshots), codes, err)
	}
	for i := range snapshots[0].Rows {
		snapshots[0].Rows[i].Line = 0
	}
	return snapshots[0].Rows
}

func TestEveryPsqlFormatGivesTheSameRows(t *testing.T) {
	want := onlyRows(t, recorded(t, "pg18-formats/csv.csv"))
	bytes := 0.0
	for _, row := range want {
		bytes += row.Values["read_bytes"]
	}
	if _, known := want[0].Values["extends"]; len(want) != 79 || bytes != 21046484992 || known {
		t.Fatalf("%d rows, %v bytes, first %v", len(want), bytes, want[0])
	}
	paths, _ := filepath.Glob(recordings + "/pg18-formats/*")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			if got := onlyRows(t, recorded(t, "pg18-formats/"+filepath.Base(path))); !reflect.DeepEqual(got, want) {
				t.Errorf("rows differ; the first is %v", got[0])
			}
		})
	}
}

func TestBlocksBecomeBytesWithOrWithoutHeader(t *testing.T) {
	input := recorded(t, "pg17-pair/after.csv")
	want := onlyRows(t, input)
	if row := want[0]; row.Values["op_bytes"] != 8192 || row.Values["reads"] == 0 || row.Values["read_bytes"] != 8192*row.Values["reads"] {
		t.Errorf("%v", row)
	}
	_, bare, _ := strings.Cut(input, "\n")
	stamped := "1798171035.5," + strings.ReplaceAll(strings.TrimSpace(bare), "\n", "\n1798171035.5,") + "\n"
	for _, input := range []string{bare, stamped} {
		if got := onlyRows(t, input); !reflect.DeepEqual(got, want) {
			t.Errorf("rows differ; the first is %v", got[0])
		}
	}
}

func TestSeriesHasASnapshotForEachTime(t *testing.T) {
	for name, want := range map[string]int{"pg16-series.csv": 7, "pg17-series-repeated-header.csv": 5, "pg18-series-watch.txt": 3} {
		snapshots, _, err := read(recorded(t, name))
		if err != nil || len(snapshots) != want || !snapshots[1].At.After(snapshots[0].At.Time) {
			t.Errorf("%s: %d snapshots, %v", name, len(snapshots), err)
		}
	}
}

func TestRowsFallIntoSnapshots(t *testing.T) {
	const keys = "backend_type,object,context,reads\n"
	for _, c := range []struct{ name, input, want, codes string }{
		{"key comes again", keys + "x,wal,init,1\ny,wal,init,2\nx,wal,init,3\n", "x, wal, init=1 y, wal, init=2 / x, wal, init=3 /", ""},
		{"key not selected", "backend_type|reads\na|1\nb|2\na|3\nb|4\n(4 rows)\n", "a=4 b=6 /", "rows-summed"},
		{"appended sums", "backend_type,reads\na,1\nb,2\na,3\nb,4\n", "a=1 b=2 / a=3 b=4 /", "snapshots-assumed"},
		{"sorted by key", "backend_type,reads,ts\na,1,1798171035\na,3,1798171036\nb,2,1798171035\nb,4,1798171036\n", "a=1 b=2 / a=3 b=4 /", ""},
		{"clock per row", "x,backend_type,reads\n2026-01-02 03:04:05.00001+00,a,1\n2026-01-02 03:04:05.00002+00,b,2\n", "a=1 b=2 /", ""},
		{"query and pid", "select pid, reads from pg_stat_io where object = 'wal' and hits = 0;\npid|reads\n7|1\n", "wal, pid=7=1 /", ""},
		{"pretty size", "backend_type,reads,read_bytes,ratio\na,1,8 kB,0.5\n", "a=1 /", "unused-columns"},
		{"null word", keys + "checkpointer,relation,normal,n/a\na,wal,init,2\n", "checkpointer, relation, normal=<nil> a, wal, init=2 /", "null-word"},
		{"capitalised", keys + "X,WAL,init,1\n", "x, wal, init=1 /", ""},
		{"empty last column", "backend_type,reads,\na,1,\n", "a=1 /", ""},
		{"break in a cell", "backend_type,remark,reads\na,\"cold\ncache\",1\n", "a, remark=cold cache=1 /", ""},
		{"quotation ends", "> backend_type|reads\n> a|1\nb|2\n", "a=1 /", ""},
		{"table of results", "variant,reads\nmaster,1\n", "", ""},
	} {
		snapshots, codes, err := read(c.input)
		var words []string
		for _, snapshot := range snapshots {
			for _, row := range snapshot.Rows {
				reads := "<nil>"
				if value, known := row.Values["reads"]; known {
					reads = fmt.Sprint(value)
				}
				words = append(words, label.Title(row.Labels)+"="+reads)
			}
			words = append(words, "/")
		}
		if got := strings.Join(words, " "); err != nil || got != c.want || codes != c.codes {
			t.Errorf("%s: %q, notes %q, error %v", c.name, got, codes, err)
		}
	}
}

func TestTwoSpellingsOfOneResetAreEqual(t *testing.T) {
	rows := onlyRows(t, "backend_type,reads,stats_reset\na,1,2026-01-02 08:34:05.5+05:30\nb,1,2026-01-02T03:04:05.50Z\n")
	if rows[0].StatsReset != "2026-01-02T03:04:05.5Z" || rows[1].StatsReset != rows[0].StatsReset {
		t.Errorf("%v", rows)
	}
}

func TestBadRowIsAnErrorWithItsLine(t *testing.T) {
	for _, row := range []string{"a,relation,normal,-1", "a,relation,normal,oops", "a,wal,normal,12x", "a,wal,normal,1.5", "a,wal,3", ",,,9"} {
		if _, _, err := read("backend_type,object,context,reads\n" + row + "\n"); err == nil || !strings.HasPrefix(err.Error(), "in:2: ") {
			t.Errorf("%s: %v", row, err)
		}
	}
}

func FuzzCountersAreNeverNegative(f *testing.F) {
	paths, _ := filepath.Glob(recordings + "/pg18-formats/*")
	for _, path := range paths {
		f.Add(recorded(f, "pg18-formats/"+filepath.Base(path))[:2000])
	}
	f.Add(recorded(f, "pg17-series.csv")[:1000])
	f.Fuzz(func(t *testing.T, input string) {
		snapshots, _, _ := read(input)
		for _, snapshot := range snapshots {
			for _, row := range snapshot.Rows {
				for name, value := range row.Values {
					if !(value >= 0) {
						t.Fatalf("%s = %v", name, value)
					}
				}
			}
		}
	})
}
