package letter

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// table keeps narrow enough for a phone: it says once what all rows agree on,
// and puts an interval under its change.
func (b *body) table(t *doc.Table) {
	var stacks [][]int
	var agreed []string
	for i, column := range t.Columns {
		switch text, uniform := t.Uniform(i); {
		case column.PageOnly:
		case uniform:
			agreed = append(agreed, column.Title+": "+text)
		case column.Under && len(stacks) > 1:
			stacks[len(stacks)-1] = append(stacks[len(stacks)-1], i)
		default:
			stacks = append(stacks, []int{i})
		}
	}
	b.caption(t.Caption)
	b.printf(`<table width="100%%" cellpadding="3" cellspacing="0" border="0" style="border-collapse:collapse;%s;font-size:13px">`, font)
	b.printf(`<tr valign="bottom" style="color:%s;font-size:12px">`, muted)
	for _, stack := range stacks {
		title := escape(t.Columns[stack[0]].Title)
		for _, i := range stack[1:] {
			title += below(t.Columns[i].Title)
		}
		b.printf(`<th align="%s">%s</th>`, map[bool]string{true: "right", false: "left"}[t.Columns[stack[0]].Numeric], title)
	}
	b.printf(`</tr>`)
	for _, row := range t.Rows {
		b.printf(`<tr valign="top" style="border-top:1px solid %s">`, rule)
		for _, stack := range stacks {
			b.printf(`<td%s>%s</td>`, map[bool]string{true: ` align="right"`}[t.Columns[stack[0]].Numeric], stacked(row, stack))
		}
		b.printf(`</tr>`)
	}
	b.printf(`</table>`)
	b.aside(strings.Join(agreed, "; "))
	b.aside(t.Omitted())
}

// stacked draws some of a row's cells as one.
func stacked(row doc.Row, stack []int) string {
	cell := row.Cells[stack[0]]
	text := escape(cell.Text)
	if strong, _ := inkOf(cell.Tone); cell.Tone != doc.Plain || row.Total {
		text = fmt.Sprintf(`<b style="color:%s">%s</b>`, strong, text)
	}
	if stack[0] == 0 {
		text += below(row.Aside())
	}
	for _, i := range stack[1:] {
		text += below(row.Cells[i].Text)
	}
	return cmp.Or(text, "&nbsp;")
}

func below(text string) string {
	if text == "" {
		return ""
	}
	return fmt.Sprintf("\n"+`<br><span style="font-size:12px;color:%s">%s</span>`, muted, escape(text))
}
