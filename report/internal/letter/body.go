// Package letter draws a document as a mail. Mail clients drop scripts, SVG,
// embedded images and most CSS, so the body is tables with inline styles, and
// its pictures are bars made of table cells.
package letter

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// limit is on the encoded body, well below the 102 kB at which Gmail clips.
const limit = 60_000

const (
	font  = "font-family:Helvetica,Arial,sans-serif;font-size:14px;line-height:1.4;color:#1f2328"
	muted = "#59636e"
	rule  = "#d8dee4"
	// layout starts a table that is not data.
	layout = `<table role="presentation" width="100%" cellpadding="0" cellspacing="0" border="0"`
	// fixed keeps a table to its width whatever it holds: a word that is too long is broken. Each table
	// says it again, since some clients hand nothing down to one.
	fixed = "table-layout:fixed;word-wrap:break-word;overflow-wrap:break-word"
)

// inkOf is a tone's colour for text and bars, and a pale one to lie behind them.
func inkOf(tone doc.Tone) (strong, pale string) {
	switch tone {
	case doc.Bad:
		return "#b3400a", "#fdf0e9"
	case doc.Good:
		return "#0b7150", "#eaf5f0"
	case doc.Unsure:
		return "#855d00", "#fbf5e6"
	case doc.Level:
		return "#3d5a80", "#eef2f7"
	default:
		return "#1f2328", "#f3f5f7"
	}
}

func escape(text string) string { return html.EscapeString(label.Printable(doc.Clip(text))) }

// Body draws as much of the document as a mail has room for.
func Body(d *doc.Document) string {
	return d.Within(func(drawn string) bool { return len(quoted(drawn)) <= limit }, draw)
}

type body struct {
	strings.Builder
	variants []string
}

func (b *body) printf(format string, args ...any) { _, _ = fmt.Fprintf(b, format+"\n", args...) } // a Builder never fails

func draw(d *doc.Document) string {
	b := &body{variants: d.Variants}
	strong, pale := inkOf(d.Tone)
	b.printf(`<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><meta name="generator" content="pgverdict">`)
	b.printf(`<meta name="viewport" content="width=device-width,initial-scale=1"><title>%s</title></head>`, escape(d.Title))
	b.printf(`<body style="margin:0;padding:12px;background:#ffffff">%s style="max-width:720px;%s"><tr><td style="%s">`, layout, fixed, font)
	b.printf(`<p style="margin:0 0 8px;color:%s">%s</p>`, muted, escape(d.Title))
	for _, doubt := range d.Doubts {
		ink, ground := inkOf(doc.Unsure)
		b.printf(`<p style="margin:0 0 8px;padding:10px 16px;border-left:4px solid %s;background:%s">%s</p>`, ink, ground, escape(doubt))
	}
	b.printf(`%s style="%s"><tr><td bgcolor="%s" style="padding:14px 16px;border-left:4px solid %s;%s">`, layout, fixed, pale, strong, font)
	b.printf(`<p style="margin:0;font-size:19px"><b>%s</b></p>`, escape(d.Answer))
	for _, sentence := range d.Lead {
		b.printf(`<p style="margin:6px 0 0">%s</p>`, escape(sentence))
	}
	b.printf(`</td></tr></table>`)
	b.aside(d.Setup)
	if d.Pattern != "" {
		b.printf(`<p style="margin:8px 0 0;color:%s">Read as <code>%s</code></p>`, muted, escape(d.Pattern))
	}
	for _, section := range d.Sections {
		b.section(section)
	}
	b.printf(`</td></tr></table></body></html>`)
	return b.String()
}

func canDraw(chart doc.Chart) bool { return chart.Intervals != nil || chart.Histogram != nil }

// shows takes a brief's blocks, and of a page's the intervals, which text has no room for.
func shows(block doc.Block) bool {
	if len(block.Charts) > 0 {
		return block.Charts[0].Intervals != nil || block.Only != doc.Page && slices.ContainsFunc(block.Charts, canDraw)
	}
	return block.Only != doc.Page
}

func (b *body) section(section doc.Section) {
	if !section.Untitled && slices.ContainsFunc(section.Blocks, shows) {
		b.printf(`<h2 style="margin:24px 0 0;font-size:16px">%s</h2>`, escape(section.Title))
	}
	for _, block := range section.Blocks {
		if shows(block) {
			b.block(block)
		}
	}
}

func (b *body) block(block doc.Block) {
	switch {
	case block.Subheading != "":
		b.printf(`<h3 style="margin:16px 0 0;font-size:14px">%s</h3>`, escape(block.Subheading))
	case block.Paragraph != "":
		b.aside(block.Paragraph)
	case block.Code != "":
		b.printf(`<p style="margin:8px 0 0;white-space:pre-wrap;color:%s"><code>%s</code></p>`, muted, escape(block.Code))
	case block.Table != nil:
		b.table(block.Table)
	}
	for _, item := range block.List {
		b.printf(`<p style="margin:6px 0 0">%s</p>`, escape(item))
	}
	for _, note := range block.Notes {
		b.note(note)
	}
	for _, chart := range block.Charts {
		if canDraw(chart) {
			b.chart(chart)
		}
	}
}

func (b *body) aside(text string) {
	if text != "" {
		b.printf(`<p style="margin:8px 0 0;color:%s">%s</p>`, muted, escape(text))
	}
}

func (b *body) caption(text string) {
	b.printf(`<p style="margin:14px 0 4px"><b>%s</b></p>`, escape(text))
}

func (b *body) note(note doc.Note) {
	edge := rule
	if note.Warning {
		edge, _ = inkOf(doc.Unsure)
	}
	b.printf(`<p style="margin:10px 0 0;padding-left:10px;border-left:3px solid %s"><b>%d. %s</b>`, edge, note.Number, escape(note.Kind()))
	for _, line := range note.Brief() {
		b.printf(`<br>%s`, escape(line))
	}
	if note.Advice != "" {
		b.printf(`<br><span style="color:%s">%s</span>`, muted, escape(note.Advice))
	}
	b.printf(`</p>`)
}
