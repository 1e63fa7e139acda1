package page_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/internal/browsertest"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

func TestADateNeverBreaksAtItsHyphens(t *testing.T) {
	text := strings.Repeat("on 2026-03-02 <b> at ", 12)
	table := &doc.Table{Columns: []doc.Column{{Title: "night_of_2026-03-02"}, {}}, Rows: []doc.Row{{Cells: []doc.Cell{{Text: text}, {Text: text}}, Remark: text}}}
	d := &doc.Document{Answer: text, Lead: []string{text}, Sections: []doc.Section{section("a", "A", doc.Block{Paragraph: text}, doc.Block{Table: table})}}
	p := browsertest.OpenHTML(t, render(t, d), browsertest.Options{Width: 375})
	wantTexts(t, p, "h1", text)
	lines := browsertest.Eval[[]int](p, `(() => {
		const lines = [];
		while (find("2026-03-02")) lines.push(new Set([...getSelection().getRangeAt(0).getClientRects()].map(box => box.top)).size);
		return lines;
	})()`)
	if len(lines) < 6*12 || slices.Max(lines) != 1 {
		t.Errorf("the dates take %v lines", lines)
	}
}

func longTable(caption string, rows int, folded bool) doc.Block {
	table := &doc.Table{Caption: caption, Folded: folded, Columns: []doc.Column{{Title: "statement"}, {Title: "calls", Numeric: true}}}
	for i := range rows {
		table.Rows = append(table.Rows, doc.Row{Cells: []doc.Cell{{Text: fmt.Sprint(caption, "-row", i)}, figure("%.0f", float64(i))}})
	}
	return doc.Block{Table: table}
}

func TestPrintedTablesHaveTheirHeadingsOnEverySheetAndLongFoldsStayShut(t *testing.T) {
	trees := &doc.Trees{Caption: "Plans", Variants: [2]string{"master", "patched"}, Parts: make([]doc.TreePart, 1)}
	for range 80 {
		trees.Parts[0].Rows = append(trees.Parts[0].Rows, doc.TreeRow{Nodes: [2]*doc.TreeNode{{Title: "Scan"}, {Title: "Scan"}}})
	}
	p := browsertest.OpenHTML(t, render(t, &doc.Document{Answer: "Long.", Sections: []doc.Section{
		section("a", "A", longTable("open", 100, false), longTable("short", 3, true), longTable("long", 500, true), doc.Block{Trees: trees}),
	}}), browsertest.Options{})
	sheets := browsertest.Sheets(t, p)
	for row, heading := range map[string]string{"open-row": "statement calls", "Scan": "master patched"} {
		with := slices.DeleteFunc(slices.Clone(sheets), func(sheet string) bool { return !strings.Contains(sheet, row) })
		if len(with) < 2 || slices.ContainsFunc(with, func(sheet string) bool { return !strings.Contains(sheet, heading) }) {
			t.Errorf("want %q on each of several sheets: %q", heading, with)
		}
	}
	if all := strings.Join(sheets, " "); !strings.Contains(all, "short-row2") || strings.Contains(all, "long-row") || !strings.Contains(all, "long (not printed;") {
		t.Errorf("want the short fold, and a word on the long one: %s", all)
	}
	p.Run(`document.querySelectorAll(".folded")[1].open = true`)
	if all := strings.Join(browsertest.Sheets(t, p), " "); !strings.Contains(all, "long-row499") || strings.Contains(all, "not printed") {
		t.Error("a fold that the reader opened is not printed whole")
	}
}
