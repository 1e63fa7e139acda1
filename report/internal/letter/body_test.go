package letter

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/internal/browsertest"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

func tableOf(columns int, name string) (table *doc.Table, figures []string) {
	table = &doc.Table{Caption: name, Columns: []doc.Column{{}}, Rows: []doc.Row{{Cells: []doc.Cell{{Text: name}}, Remark: name}, {Cells: []doc.Cell{{Text: "all"}}, Total: true}}}
	for i := range columns {
		table.Columns = append(table.Columns, doc.Column{Title: name, Numeric: true, Under: i%5 == 4})
		for row := range table.Rows {
			figures = append(figures, fmt.Sprintf("%d,%03d.%d", 10+columns, i, row))
			table.Rows[row].Cells = append(table.Rows[row].Cells, doc.Cell{Text: figures[len(figures)-1]})
		}
	}
	return table, figures
}

func TestEveryKindOfBlockFitsAPhoneAndNoFigureIsLost(t *testing.T) {
	for _, name := range []string{"q1", strings.Repeat("W", 60), strings.Repeat("性能", 20)} {
		blocks := []doc.Block{
			{Subheading: name}, {Paragraph: name}, {Code: name}, {List: []string{name}},
			{Notes: []doc.Note{{Code: name, Cases: []doc.NoteCase{{Message: name, Source: name}}, Advice: name}}},
			{Charts: []doc.Chart{
				{Title: name, Intervals: &doc.Intervals{MarginLow: -2, MarginHigh: 2, Rows: []doc.Interval{{Label: name, Change: 1e6, Verdict: name}}}},
				{Title: name, Histogram: &doc.Histogram{Buckets: []string{name}, Series: []doc.Counts{{Name: name, Values: []int64{1e12}}, {Name: "b", Values: []int64{0}}}}},
			}},
		}
		var figures []string
		for _, columns := range []int{0, 1, 6, 24} {
			table, own := tableOf(columns, name)
			blocks, figures = append(blocks, doc.Block{Table: table}), append(figures, own...)
		}
		d := &doc.Document{Title: name, Doubts: []string{name}, Answer: name, Lead: []string{name}, Pattern: name, Sections: []doc.Section{{Title: name, Blocks: blocks}}}
		page := browsertest.OpenHTML(t, []byte(Body(d)), browsertest.Options{})
		for _, width := range []int{320, 375} {
			page.Resize(width)
			if faults := page.LayoutFaults(); len(faults) > 0 {
				t.Errorf("%.10s at %d pixels: %q", name, width, faults)
			}
		}
		shown := strings.Fields(strings.Join(page.Texts("td[align=right]"), " "))
		for _, figure := range figures {
			if !slices.Contains(shown, figure) {
				t.Errorf("%.10s: %s is not shown", name, figure)
			}
		}
	}
}
