// Package markdown draws a document for a job summary or a pull request.
package markdown

import (
	"fmt"
	"io"
	"strings"

	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// limit stays below the 65,536 characters of a comment on GitHub.
const limit = 60_000

// Write draws as much of the document as fits.
func Write(w io.Writer, d *doc.Document) error {
	_, err := io.WriteString(w, d.Within(func(drawn string) bool { return len(drawn) <= limit }, draw))
	return err
}

var (
	special = strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "$", `\$`,
		"<", "&lt;", ">", "&gt;", "&", "&amp;", "#", `\#`, "://", `\://`, "www.", `www\.`)
	// A mention would notify somebody, and no escape stops that.
	mention    = regexp.MustCompile(`@(\w)`)
	blockStart = regexp.MustCompile(`^(\d*)([-+=.)])( |$|[-=])`)
)

// escape keeps text from being read as markup.
func escape(text string) string {
	escaped := special.Replace(strings.TrimSpace(doc.Clip(text)))
	return blockStart.ReplaceAllString(mention.ReplaceAllString(escaped, "@&#8203;$1"), `$1\$2$3`)
}

func draw(d *doc.Document) string {
	var out strings.Builder
	fmt.Fprintf(&out, "<!-- pgverdict -->\n## %s\n\n", escape(d.Title))
	for _, doubt := range d.Doubts {
		fmt.Fprintf(&out, "> %s\n\n", escape(doubt))
	}
	fmt.Fprintf(&out, "**%s**\n\n", escape(d.Answer))
	list(&out, d.Lead)
	if d.Setup != "" {
		fmt.Fprintf(&out, "%s\n\n", escape(d.Setup))
	}
	if d.Pattern != "" {
		fmt.Fprintf(&out, "%s\n\n", escape("Read as "+d.Pattern))
	}
	for _, section := range d.Sections {
		titled := section.Untitled
		for _, block := range section.Blocks {
			if block.Only == doc.Page || len(block.Charts) > 0 {
				continue
			}
			if !titled {
				fmt.Fprintf(&out, "### %s\n\n", escape(section.Title))
				titled = true
			}
			drawBlock(&out, block)
		}
	}
	return strings.TrimRight(out.String(), "\n") + "\n"
}

func drawBlock(out *strings.Builder, block doc.Block) {
	switch {
	case block.Subheading != "":
		fmt.Fprintf(out, "#### %s\n\n", escape(block.Subheading))
	case block.Paragraph+block.Code != "":
		fmt.Fprintf(out, "%s\n\n", escape(block.Paragraph+block.Code))
	case block.Table != nil:
		table(out, block.Table)
	}
	list(out, block.List)
	for _, note := range block.Notes {
		fmt.Fprintf(out, "%d. **%s:** %s", note.Number, escape(note.Kind()), escape(note.Brief()[0]))
		for _, line := range note.Brief()[1:] {
			fmt.Fprintf(out, "\n    - %s", escape(line))
		}
		if note.Advice != "" {
			fmt.Fprintf(out, "\n    - *%s*", escape(note.Advice))
		}
		out.WriteString("\n\n")
	}
}

func list(out *strings.Builder, items []string) {
	for _, item := range items {
		fmt.Fprintf(out, "- %s\n", escape(item))
	}
	if len(items) > 0 {
		out.WriteString("\n")
	}
}

func table(out *strings.Builder, t *doc.Table) {
	if t.Caption != "" {
		fmt.Fprintf(out, "%s:\n\n", escape(t.Caption))
	}
	line := func(cell func(i int, column doc.Column) string) {
		for i, column := range t.Columns {
			if !column.PageOnly {
				fmt.Fprintf(out, "| %s ", cell(i, column))
			}
		}
		out.WriteString("|\n")
	}
	line(func(_ int, column doc.Column) string { return escape(column.Title) })
	line(func(_ int, column doc.Column) string {
		return map[bool]string{true: "--:", false: ":--"}[column.Numeric]
	})
	for _, row := range t.Rows {
		line(func(i int, _ doc.Column) string {
			text := escape(row.Cells[i].Text)
			if text != "" && (row.Total || row.Cells[i].Tone == doc.Bad) {
				text = "**" + text + "**"
			}
			if aside := row.Aside(); i == len(t.Columns)-1 && aside != "" {
				if text == "" {
					return escape(aside)
				}
				text += " (" + escape(aside) + ")"
			}
			return text
		})
	}
	out.WriteString("\n")
	if omitted := t.Omitted(); omitted != "" {
		fmt.Fprintf(out, "%s\n\n", omitted)
	}
}
