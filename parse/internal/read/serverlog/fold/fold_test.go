package fold

import (
	"strings"
	"testing"
	"unicode/utf8"
)

var foldings = map[string][]string{
	"UPDATE t SET b = b + $1 WHERE a IN ($2)": {
		"UPDATE t SET b=b + -5 WHERE a IN (1,2,3); -- job 7", "UPDATE t SET b = b+$2 WHERE a IN($1)",
		"/* a /* nested */ 'one */ UPDATE t\n\tSET b = b +1.5e-3 WHERE a IN ('x''y', E'\\'', $q$'$q$, -.5, NULL, x'ff', 0x1F, 1_000) ;;",
	},
	"INSERT INTO t (a, b) VALUES ($1, now()) RETURNING a": {
		"INSERT INTO t(a,b) VALUES(1, now()) RETURNING a", "INSERT INTO t (a, b) VALUES (1,now()), (-2,now()),(true,now()) RETURNING a",
	},
	"SELECT id / $1, a - $2, (b) - $3 FROM t1 WHERE c != $4 AND d = $5 AND e IS NOT NULL": {
		"SELECT id/1000, a-1, (b) -2 FROM t1 WHERE c!=3 AND d=-4 AND e IS NOT NULL", "SELECT id / $1, a - -1, (b)-$2 FROM t1 WHERE c != 'x' AND d =/**/ false AND e IS NOT NULL",
	},
	`SELECT s."T 1".a, t.*, $1::text, j ->> $2, j ? $3 FROM s."T 1"`:  {`SELECT s."T 1".a,t.*,'5' :: text,j->>'k',j?'k' FROM s."T 1"`},
	"SELECT $1, $2 WHERE a = ANY(ARRAY[$3]) AND (a, b) IN (($4, $5))": {"SELECT 1, 1 WHERE a = ANY (ARRAY[1, 2]) AND (a,b) IN ((1,2),(3,4))"},
	"SELECT a IN (SELECT $1, $2), f($3, $4) LIMIT $5":                 {"SELECT a IN (SELECT 1, 2), f(1, 2) LIMIT -1"},
	"SELECT $1": {"SELECT 'cut short", "SELECT $$cut short", "SELECT 'a\\' -- '"},
	"":          {" ; ", "-- ping"},
}

func TestFold(t *testing.T) {
	var f Folder
	for want, inputs := range foldings {
		for _, input := range append(inputs, want) {
			if got := f.Fold([]byte(input)); got != want {
				t.Errorf("%s\n got %s\nwant %s", input, got, want)
			}
		}
	}
}

func TestLongStatementsStayApart(t *testing.T) {
	var f Folder
	start := "SELECT " + strings.Repeat("ä, ", MaxLength)
	a, b := f.Fold([]byte(start+"FROM a")), f.Fold([]byte(start+"FROM b"))
	if a == b || len(a) > MaxLength+20 || !utf8.ValidString(a) {
		t.Errorf("%d bytes, ending in %q and %q", len(a), a[MaxLength-5:], b[MaxLength-5:])
	}
}

func FuzzFold(f *testing.F) {
	for _, inputs := range foldings {
		for _, input := range inputs {
			f.Add(input, "it's")
		}
	}
	f.Fuzz(func(t *testing.T, sql, value string) {
		var folder Folder
		if folded := folder.Fold([]byte(sql)); !utf8.ValidString(folded) || len(folded) > 3*MaxLength {
			t.Errorf("%q gives %q", sql, folded)
		}
		quoted := "SELECT '" + strings.ReplaceAll(value, "'", "''") + "' FROM t"
		if folded := folder.Fold([]byte(quoted)); folded != "SELECT $1 FROM t" {
			t.Errorf("%q gives %q", quoted, folded)
		}
	})
}
