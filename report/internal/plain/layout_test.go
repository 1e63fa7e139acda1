package plain_test

import (
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/report/internal/doc"
	"github.com/pgverdict/pgverdict/report/internal/plain"
)

func expectLines(t *testing.T, block doc.Block, limit int, want ...string) {
	t.Helper()
	var out strings.Builder
	d := &doc.Document{Sections: []doc.Section{{Untitled: true, Blocks: []doc.Block{block}}}}
	if err := plain.Write(&out, d, plain.Options{Width: limit}); err != nil {
		t.Fatal(err)
	}
	if got := strings.Trim(out.String(), "\n"); got != strings.Join(want, "\n") {
		t.Errorf("got\n%s\nwant\n%s", got, strings.Join(want, "\n"))
	}
}

func TestColumnsCloseUpBeforeANameLeavesItsFigures(t *testing.T) {
	table := &doc.Table{Columns: make([]doc.Column, 4), Rows: []doc.Row{{Cells: []doc.Cell{{Text: "read_bytes"}, {Text: "10"}, {Text: "12"}, {Text: "+20%"}}}}}
	expectLines(t, doc.Block{Table: table}, 24, "read_bytes  10  12  +20%")
	expectLines(t, doc.Block{Table: table}, 22, "read_bytes  10 12 +20%")
	expectLines(t, doc.Block{Table: table}, 20, "read_bytes", "        10  12  +20%")
}

func TestVariantsShareABucketsLineAndEmptyStretchesTakeOne(t *testing.T) {
	bars := &doc.Histogram{Buckets: []string{"a", "b", "c", "d", "e", "f"}, Series: []doc.Counts{
		{Name: "old", Values: []int64{1, 0, 0, 0, 0, 9}}, {Name: "new", Values: []int64{0, 0, 0, 1, 0, 1}},
	}}
	expectLines(t, doc.Block{Charts: []doc.Chart{{Title: "Events", Histogram: bars}}}, 35,
		"Events:",
		"       old            new",
		"    a  1  #           0",
		"  ...  0              0",
		"    d  0              1  #",
		"    e  0              0",
		"    f  9  #########   1  #")
}
