package letter

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/report/internal/doc"
)

func (b *body) table(t *doc.Table) {
	t, legend := withShortTitles(t)
	stacks, agreed := stacksOf(t)
	b.caption(t.Caption)
	if len(stacks) > 0 {
		b.fitToPhone(t, stacks)
	}
	b.aside(strings.Join(legend, "; "))
	b.aside(strings.Join(agreed, "; "))
	b.aside(t.Omitted())
}

// fitToPhone gives each row's name a line of its own if the columns are too wide. If they
// still are, it draws them as several tables, each with the names.
func (b *body) fitToPhone(t *doc.Table, stacks []stack) {
	names, figures := stacks[0], stacks[1:]
	crowded := false
	for _, row := range t.Rows {
		name := row.Cells[names.columns[0]].Text
		names.least, crowded = max(names.least, wordWidth(name)+padding), crowded || textWidth(name) > longestName
	}
	names.most = max(names.most, names.least)
	beside, above := splitToFit(figures, phoneWidth-names.least), splitToFit(figures, phoneWidth)
	crowded = crowded || len(above) < len(beside) || slices.ContainsFunc(beside, func(part []stack) bool { return names.least+leastOf(part) > phoneWidth })
	switch {
	case len(figures) == 0:
		b.part(t, stacks, nil, true)
	case crowded:
		if title := t.Columns[names.columns[0]].Title; title != "" {
			b.printf(`<p style="margin:0;padding:3px;font-size:12px;color:%s"><b>%s</b></p>`, muted, escape(title))
		}
		for i, part := range above {
			b.part(t, part, &names, i == 0)
		}
	default:
		for i, part := range beside {
			b.part(t, append([]stack{names}, part...), nil, i == 0)
		}
	}
}

// withShortTitles returns the table with its short titles, and what they stand for, if one of the full ones is long.
func withShortTitles(t *doc.Table) (short *doc.Table, legend []string) {
	const longestTitle = 100
	if !slices.ContainsFunc(t.Columns, func(c doc.Column) bool { return c.Short != "" && !c.PageOnly && textWidth(c.Title) > longestTitle }) {
		return t, nil
	}
	short = new(*t)
	short.Columns = slices.Clone(t.Columns)
	for i, column := range t.Columns {
		if column.Short != "" && column.Short != column.Title && !column.PageOnly {
			legend, short.Columns[i].Title = append(legend, column.Short+": "+column.Title), column.Short
		}
	}
	return short, legend
}

// part draws some stacks as a table, with the names above each row unless they are nil. The first part has the rows' remarks.
func (b *body) part(t *doc.Table, stacks []stack, names *stack, first bool) {
	gap := map[bool]string{false: ";margin-top:12px"}[first]
	b.printf(`<table width="100%%" cellpadding="%d" cellspacing="0" border="0" style="border-collapse:collapse;%s;%s;font-size:13px%s">`, padding/2, fixed, font, gap)
	b.printf(`<tr valign="bottom" style="color:%s;font-size:12px">`, muted)
	for i, percent := range percentsOf(stacks) {
		column := t.Columns[stacks[i].columns[0]]
		title := escape(column.Title)
		for _, under := range stacks[i].columns[1:] {
			title += below(t.Columns[under].Title)
		}
		b.printf(`<th width="%d%%" align="%s">%s</th>`, percent, map[bool]string{true: "right", false: "left"}[column.Numeric], title)
	}
	b.printf(`</tr>`)
	for _, row := range t.Rows {
		b.printf(`<tr valign="top" style="border-top:1px solid %s">`, rule)
		if names != nil {
			b.printf(`<td colspan="%d">%s</td></tr><tr valign="top">`, len(stacks), stacked(row, *names))
		}
		for _, s := range stacks {
			b.printf(`<td%s>%s</td>`, map[bool]string{true: ` align="right"`}[t.Columns[s.columns[0]].Numeric], stacked(row, s))
		}
		b.printf(`</tr>`)
		if aside := row.Aside(); first && aside != "" {
			b.printf(`<tr><td colspan="%d" style="padding-top:0;font-size:12px;color:%s">%s</td></tr>`, len(stacks), muted, escape(aside))
		}
	}
	b.printf(`</table>`)
}

// stacked draws some of a row's cells as one.
func stacked(row doc.Row, s stack) string {
	cell := row.Cells[s.columns[0]]
	text := escape(cell.Text)
	if strong, _ := inkOf(cell.Tone); isBold(row, cell) {
		text = fmt.Sprintf(`<b style="color:%s">%s</b>`, strong, text)
	}
	for _, i := range s.columns[1:] {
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
