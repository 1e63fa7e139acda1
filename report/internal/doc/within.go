package doc

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/unit"
)

// Omitted is a table's footnote and what it leaves out, or is empty.
func (t *Table) Omitted() string {
	more := len(t.More) + t.Unworded
	if more == 0 {
		return t.Footnote
	}
	return strings.TrimSpace(t.Footnote + " Not shown: " + unit.Plural(more, "more row") + ". JSON and CSV have all.")
}

// Cut returns the table with its first rows and its totals, and the rest under More.
func (t *Table) Cut(rows int) *Table {
	cut := *t
	cut.Rows, cut.More = nil, nil
	all := t.Rows
	if len(t.More) > 0 {
		isTotal := func(row Row) bool { return row.Total }
		all = slices.Concat(slices.DeleteFunc(slices.Clone(t.Rows), isTotal), t.More, slices.DeleteFunc(slices.Clone(t.Rows), func(row Row) bool { return !isTotal(row) }))
	}
	totals := 0
	for i, row := range all {
		if i < rows || row.Total && totals < max(rows, 10) {
			cut.Rows = append(cut.Rows, row)
		} else {
			cut.More = append(cut.More, row)
		}
		if row.Total {
			totals++
		}
	}
	return &cut
}

// Within draws as much of the document as fits a format's limit on size. It
// shortens tables first and drops blocks last, and says what it left out.
func (d *Document) Within(fits func(drawn string) bool, draw func(*Document) string) string {
	var drawn string
	for _, room := range [][2]int{{500, 500}, {150, 200}, {50, 100}, {20, 60}, {10, 30}, {5, 12}, {3, 5}, {1, 1}} {
		if drawn = draw(d.shrunk(room[0], room[1])); fits(drawn) {
			break
		}
	}
	return drawn
}

func (d *Document) shrunk(rows, blocks int) *Document {
	small := *d
	small.Sections = slices.Clone(d.Sections)
	for i, section := range small.Sections {
		kept := slices.Clone(section.Blocks[:min(len(section.Blocks), blocks)])
		for j, block := range kept {
			if block.Table != nil {
				kept[j].Table = block.Table.Cut(rows)
			}
			if more := len(block.Notes) - 3*rows; more > 0 {
				kept[j].Notes = block.Notes[:3*rows]
				kept = append(kept, Block{Paragraph: "Not shown, for lack of room: " + unit.Plural(more, "more note") + "."})
			}
		}
		if len(section.Blocks) > blocks {
			kept = append(kept, Block{Paragraph: "The rest of this section is not shown, for lack of room; the page has it."})
		}
		small.Sections[i].Blocks = kept
	}
	return &small
}

// Brief returns a note's first few cases as sentences with their sources, and says how many more there are.
func (n Note) Brief() []string {
	const shown = 3
	var lines []string
	for _, c := range n.Cases[:min(len(n.Cases), shown)] {
		if c.Source != "" {
			c.Message += " (" + c.Source + ")"
		}
		lines = append(lines, c.Message)
	}
	if more := len(n.Cases) - shown; more > 0 {
		lines = append(lines, "And "+unit.Grouped(int64(more))+" more like it.")
	}
	return lines
}

// Kind is a note's code, with a word for a warning.
func (n Note) Kind() string {
	if n.Warning {
		return "warning, " + n.Code
	}
	return n.Code
}

// Aside is a row's remark and the notes that concern it, as text.
func (r Row) Aside() string {
	parts := []string{r.Remark}
	for _, link := range r.Notes {
		parts = append(parts, link.Code+", see note "+unit.Grouped(int64(link.Number)))
	}
	return strings.TrimPrefix(strings.Join(parts, "; "), "; ")
}

// Clip shortens a text that no reader of a summary would finish.
func Clip(text string) string { return ClipTo(text, 600) }

// ClipTo shortens a text to so many letters.
func ClipTo(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-3]) + "..."
	}
	return text
}

// Compact returns the histogram with each stretch of empty buckets as one, named "...".
func (h *Histogram) Compact() *Histogram {
	isEmpty := func(i int) bool {
		return i >= 0 && i < len(h.Buckets) && !slices.ContainsFunc(h.Series, func(s Counts) bool { return s.Values[i] != 0 })
	}
	compact := &Histogram{X: h.X, Y: h.Y}
	for _, series := range h.Series {
		compact.Series = append(compact.Series, Counts{Name: series.Name, Variant: series.Variant})
	}
	for i, bucket := range h.Buckets {
		if isEmpty(i) && isEmpty(i-1) {
			compact.Buckets[len(compact.Buckets)-1] = "..."
			continue
		}
		compact.Buckets = append(compact.Buckets, bucket)
		for n, series := range h.Series {
			compact.Series[n].Values = append(compact.Series[n].Values, series.Values[i])
		}
	}
	return compact
}

// Uniform returns what every row says in a foldable column, if they agree.
func (t *Table) Uniform(column int) (text string, agree bool) {
	var texts []string
	for _, row := range t.Rows {
		if !row.Total {
			texts = append(texts, row.Cells[column].Text)
		}
	}
	if !t.Columns[column].Foldable || len(slices.Compact(texts)) != 1 {
		return "", false
	}
	return texts[0], true
}
