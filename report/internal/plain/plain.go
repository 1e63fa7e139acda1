// Package plain draws a document as text that survives a mailing list: ASCII
// apart from the user's own labels, and within a fixed width.
package plain

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// DefaultWidth leaves room for a few levels of quoting in a mail.
const DefaultWidth = 72

// Options steer Write.
type Options struct {
	// Width is DefaultWidth if it is 0.
	Width int
	// Color adds a terminal's colour codes.
	Color bool
}

// Lines counts those that a document takes at the default width.
func Lines(d *doc.Document) int {
	var out strings.Builder
	_ = Write(&out, d, Options{}) // a Builder never fails
	return strings.Count(out.String(), "\n")
}

type printer struct {
	Options
	out strings.Builder
}

// Write draws the document.
func Write(w io.Writer, d *doc.Document, options Options) error {
	options.Width = cmp.Or(options.Width, DefaultWidth)
	p := &printer{Options: options}
	for _, doubt := range d.Doubts {
		for _, line := range wrap(doubt, p.Width) {
			p.line(p.paint(line, doc.Unsure, false))
		}
		p.line("")
	}
	for _, line := range wrap(d.Answer, p.Width) {
		p.line(p.paint(line, d.Tone, true))
	}
	for _, sentence := range d.Lead {
		if len(d.Lead) > 3 {
			p.paragraph("- ", "  ", sentence)
		} else {
			p.paragraph("", "", sentence)
		}
	}
	if d.Setup != "" {
		p.paragraph("", "  ", d.Setup)
	}
	if d.Pattern != "" {
		p.paragraph("", "  ", "Read as "+d.Pattern)
	}
	for _, section := range d.Sections {
		p.section(section)
	}
	_, err := io.WriteString(w, p.out.String())
	return err
}

func (p *printer) section(section doc.Section) {
	titled := section.Untitled
	tight := false
	for _, block := range section.Blocks {
		if block.Only == doc.Page {
			continue
		}
		if !titled {
			p.line("")
			p.line(p.paint(section.Title, doc.Plain, true))
			p.line(strings.Repeat("-", len(section.Title)))
			titled, tight = true, true
		}
		if !tight {
			p.line("")
		}
		p.block(block)
		tight = block.Subheading != ""
	}
}

func (p *printer) block(block doc.Block) {
	switch {
	case block.Subheading != "":
		p.paragraph("== ", "   ", block.Subheading)
	case block.Paragraph != "":
		p.paragraph("", "", block.Paragraph)
	case block.Code != "":
		p.paragraph("    ", "      ", block.Code)
	case block.Table != nil:
		p.table(block.Table)
	}
	for _, item := range block.List {
		p.paragraph("- ", "  ", item)
	}
	for _, note := range block.Notes {
		p.note(note)
	}
	p.charts(block.Charts)
}

func (p *printer) note(note doc.Note) {
	first := fmt.Sprintf("[%d] ", note.Number)
	indent := strings.Repeat(" ", len(first))
	lines := note.Brief()
	p.paragraph(first, indent, note.Kind()+": "+lines[0])
	for _, line := range lines[1:] {
		p.paragraph(indent, indent, line)
	}
	if note.Advice != "" {
		p.paragraph(indent+"-> ", indent+"   ", note.Advice)
	}
}

func (p *printer) paragraph(first, indent, text string) {
	for _, line := range wrap(text, p.Width-len(indent)) {
		p.line(first + line)
		first = indent
	}
}

func (p *printer) line(text string) {
	p.out.WriteString(strings.TrimRight(text, " "))
	p.out.WriteByte('\n')
}

func (p *printer) paint(text string, tone doc.Tone, bold bool) string {
	var codes []string
	if bold {
		codes = append(codes, "1")
	}
	if colour := map[doc.Tone]string{doc.Bad: "31", doc.Good: "32", doc.Unsure: "33"}[tone]; colour != "" {
		codes = append(codes, colour)
	}
	if !p.Color || len(codes) == 0 {
		return text
	}
	return "\x1b[" + strings.Join(codes, ";") + "m" + text + "\x1b[0m"
}
