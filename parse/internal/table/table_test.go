package table

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pgverdict/pgverdict/parse/internal/text"
)

func find(t testing.TB, input string) (*text.Doc, []*Table) {
	t.Helper()
	doc, err := text.Read("in", strings.NewReader(input))
	if err != nil {
		t.Fatal(err)
	}
	return doc, Find(doc, Wanted{Header: func(columns []Column) bool {
		return slices.ContainsFunc(columns, func(c Column) bool { return c.Name == "n" || c.Name == "reads" })
	}})
}

func findOne(t *testing.T, input string) (*text.Doc, *Table) {
	t.Helper()
	doc, tables := find(t, input)
	if len(tables) != 1 {
		t.Fatalf("found %d tables in %q", len(tables), input)
	}
	return doc, tables[0]
}

func TestRowsFarDownALongTableAreReadAsTheFirstAre(t *testing.T) {
	for _, form := range []struct{ head, rows string }{
		{" name |  n\n------+------\n", " a b  | 1234\n ab  .|    5\n.cd   |\n a\u00a0b  |    6\n v1.  |    7\n"},
		{"| name | n |\n", "| a b | 1234 |\n| \\N | 5 |\n"},
		{"name,n\n", "a b,1234\n\"a\nb\",5\n\"a,b\", 6\n[0,8),7\n"},
	} {
		_, short := findOne(t, form.head+form.rows)
		_, long := findOne(t, form.head+strings.Repeat(form.rows, 3000))
		if len(long.Rows) != 3000*len(short.Rows) || len(short.Rows) < 2 {
			t.Fatalf("%q: %d rows once, and %d in all", form.rows, len(short.Rows), len(long.Rows))
		}
		for i, row := range long.Rows {
			if want := short.Rows[i%len(short.Rows)].Cells; !slices.Equal(row.Cells, want) {
				t.Fatalf("row %d is %q, not %q", i, row.Cells, want)
			}
		}
	}
}

func TestEveryFormGivesTheSameCellsAndClaimsOnlyItself(t *testing.T) {
	for name, input := range map[string]string{
		"aligned":       " name |  n\n------+------\n a b  | 1234\n c    |\n(2 Zeilen)\n",
		"squeezed":      "name | n\n------+------\na b | 1234\nc |\n",
		"border 0":      "name  n\n---- ----\na b  1234\nc\n(2 行)\n",
		"boxed":         "+------+------+\n| name | n    |\n+------+------+\n| a b  | 1234 |\n| c    |      |\n+------+------+\n",
		"wrapped":       " name │ n\n──────┼─────\n a b  │ 123…\n      │…  4\n c    │\n",
		"markdown":      "| **name** | n |\n|:--|--:|\n| `a b` | 1234 |\n| c | |\n",
		"commented":     "-- name | n\n-- -----+---\n-- a b | 1234\n-- c |\n",
		"csv":           "Name,N\n\"a b\",1234\n,\nc,\n",
		"copy":          "name\tn\na b\t1234\nc\t\\N\n",
		"expanded":      "-[ RECORD 1 ]\nname | a b\nn    | 1234\n-[ RECORD 2 ]\nname | c\nn    |\n",
		"expanded 0":    "* Record 1\nname a b\nn    1234\n* Record 2\nname c\nn\n",
		"expanded csv":  "name,a b\nn,1234\nname,c\nn,\n",
		"expanded old":  "-[ RECORD 1 ]\nname | a b\nn    | 123\n     ; 4\n-[ RECORD 2 ]\nname | c\nn    |\n",
		"wrapped 0":     "* Record 1\nname a b\nn    123.\n    .4\n* Record 2\nname c\nn\n",
		"expanded json": "-[ RECORD 1 ]\njson_agg | [{\"name\":\"a b\",\"n\":1234}, +\n         |  {\"name\":\"c\"}]\n",
		"pretty json":   "[\n {\n  \"name\": \"a b\",\n  \"n\": 1234\n },\n {\"name\": \"c\"}\n]\n",
		"json by line":  "{\"name\":\"a b\",\"n\":1234}\n{\"name\":\"c\",\"n\":null}\n",
	} {
		t.Run(name, func(t *testing.T) {
			doc, table := findOne(t, "Well, see:\n\n"+input+"\nThanks, all\n")
			if err := table.Accept(); err != nil || len(doc.Notes) > 0 {
				t.Fatal(err, doc.Notes)
			}
			var cells [][]string
			for _, row := range table.Rows {
				cells = append(cells, row.Cells)
			}
			if want := [][]string{{"a b", "1234"}, {"c", ""}}; !reflect.DeepEqual(cells, want) {
				t.Errorf("cells = %q", cells)
			}
			if table.First != 2 || table.Last != len(doc.Lines)-3 {
				t.Errorf("lines %d to %d of %d", table.First, table.Last, len(doc.Lines))
			}
		})
	}
}

func TestDamagedRowIsAnErrorWithItsLine(t *testing.T) {
	for _, input := range []string{"a,b,n\nx,y,1\nx,2\nx,y,3\n", "a,b,n\nx,y,1\noops\nx,y,3\n", "a|n\nx|1\nx|2|3\n", "a | n\n--+--\n  ; 2\n  ; 3\nx | 4\n", "[\n{\"n\":1},\n{\"n\":1x},\n{\"n\":3}]\n"} {
		_, tables := find(t, input)
		if err := tables[0].Accept(); err == nil || !strings.HasPrefix(err.Error(), "in:3: ") {
			t.Errorf("%q: %v", input, err)
		}
	}
}

func TestCutTableKeepsItsWholeRowsAndWarns(t *testing.T) {
	for _, input := range []string{
		"a,b,n\nx,y,1\nx,y",
		"a|n\nx|1\n(2 rows)\n",
		" a |  n\n---+------\n x |   12\n y | 12",
		"n,at\n1,2026-01-02 03:04:05+00\n2,2026-01-02 03:0",
		"[{\"n\":1},\n{\"n\":2",
		"-[ RECORD 1 ]\na | x\nn | 1\n-[ RECORD 2 ]\na | y\n",
	} {
		doc, table := findOne(t, input)
		if err := table.Accept(); err != nil || len(table.Rows) != 1 || len(doc.Notes) != 1 || doc.Notes[0].Code != "truncated" {
			t.Errorf("%q: %v, %v, %v", input, err, table.Rows, doc.Notes)
		}
	}
}

func TestWatchGivesEachTableItsTimeAndTheFirstOnesQuery(t *testing.T) {
	_, tables := find(t, "db=# select n from t\ndb-# where a = 'x' \\watch 1\n"+
		"Fri Dec 25 04:17:47 2026 (every 1s)\n\n n\n---\n 1\n(1 row)\n\n"+
		"Title\tFri 25 Dec 2026 04:17:48 AM UTC (every 1s)\n\n n\n---\n 2\n(1 row)\n")
	if len(tables) != 2 || tables[0].First != 0 || tables[1].At.Sub(tables[0].At.Time) != time.Second || tables[1].Equalities()["a"] != "x" {
		t.Errorf("%+v", tables)
	}
}

func TestOnlyEqualitiesThatHoldForEveryRowCount(t *testing.T) {
	for query, want := range map[string]map[string]string{
		"select * from t where T.A = 'it''s'::text and 7 = pid and n >= 0;": {"a": "it's", "pid": "7"},
		"select * from t where a = 'x' and b = 'y' or c = 'z'":              {},
		"select * from t where (a = 'x' or a = 'y') and (b in ('z'))":       {"b": "z"},
		"select * from t where not a = 'x' and not (b = 'y') and c = d":     {},
		"select sum(n) filter (where a = 'x') from t -- where b = 'y'":      {},
		"select 1 from t where a = 'x' union select 2 from t":               {},
		"copy (select * from t where a = 'x' order by 1) to stdout":         {"a": "x"},
	} {
		if got := (&Table{Query: query}).Equalities(); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %v", query, got)
		}
	}
}

func TestWholeTableDecidesTheDecimalMark(t *testing.T) {
	for _, c := range []struct {
		rows    string
		decimal rune
		want    float64
		failure string
	}{
		{rows: "1.500|2.250", want: 2250},
		{rows: "1,500|2,250", want: 2250},
		{rows: "1.500|2,250", want: 2.25},
		{rows: "1\u202f500|2,250", want: 2.25},
		{rows: "20728|2,250", want: 2.25},
		{rows: "1|2,250\n2|0,5", want: 2.25},
		{rows: "1|2.250", want: 2.25},
		{rows: "1|2.250", decimal: ',', want: 2250},
		{rows: "1|2,250", decimal: '.', want: 2250},
		{rows: "1|2,250", failure: "--decimal"},
		{rows: "1|2,5\n1|0.5\n1|0.25", failure: "does not fit"},
		{rows: "1|NaN", failure: "not a number"},
	} {
		doc, table := findOne(t, "n|ms\n"+c.rows+"\n")
		doc.Decimal = c.decimal
		var got float64
		numbers, err := table.Numbers([]NumberColumn{{Index: 0, Integer: true}, {Index: 1}})
		if err == nil {
			got, _, err = numbers.Value(table.Rows[0], NumberColumn{Index: 1})
		}
		if got != c.want || (err == nil) != (c.failure == "") || err != nil && !strings.Contains(err.Error(), c.failure) {
			t.Errorf("%q: %v, %v", c.rows, got, err)
		}
	}
}

func FuzzTablesAreRectangularAndApart(f *testing.F) {
	paths, _ := filepath.Glob("../../../testdata/pg_stat_io/pg18-formats/*")
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(data[:2000]))
	}
	f.Fuzz(func(t *testing.T, input string) {
		doc, tables := find(t, input)
		end := 0
		for _, table := range tables {
			if table.First < end || table.Last < table.First || table.Last >= len(doc.Lines) {
				t.Fatalf("lines %d to %d after %d", table.First, table.Last, end)
			}
			end = table.Last + 1
			for _, row := range table.Rows {
				if len(row.Cells) != table.Width {
					t.Fatalf("%q in a table of %d columns", row.Cells, table.Width)
				}
			}
		}
	})
}
