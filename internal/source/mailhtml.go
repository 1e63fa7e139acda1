package source

import (
	"strings"

	"golang.org/x/net/html"

	"github.com/pgverdict/pgverdict/internal/regexp"
)

// maxQuoteMarks keeps unclosed tags from making every line longer than the last.
const maxQuoteMarks = 32

var htmlSpace = regexp.MustCompile(`[ \t\r\n]+`)

// page lays out HTML as a plain mail would have it, with tables in Markdown.
type page struct {
	lines []mailLine
	line  strings.Builder
	// at is the saved line that is being read, and started the one on which line began.
	at, started          int
	quote, preformatted  int
	cells, rows          int
	hidden, spaceIsTaken bool
}

func htmlAsText(lines []mailLine) []mailLine {
	var source strings.Builder
	for _, line := range lines {
		source.WriteString(line.text + "\n")
	}
	var p page
	tokens := html.NewTokenizer(strings.NewReader(source.String()))
	for index := 0; index < len(lines) && tokens.Next() != html.ErrorToken; {
		p.at = lines[index].number
		index += strings.Count(string(tokens.Raw()), "\n")
		switch token := tokens.Token(); token.Type {
		case html.TextToken:
			p.text(token.Data)
		case html.StartTagToken, html.SelfClosingTagToken:
			p.tag(token.Data, 1)
		case html.EndTagToken:
			p.tag(token.Data, -1)
		default:
		}
	}
	p.endBlock()
	return p.lines
}

func (p *page) text(text string) {
	switch {
	case p.hidden:
	case p.preformatted > 0:
		for i, piece := range strings.Split(text, "\n") {
			if i > 0 {
				p.endLine()
				p.at++
			}
			p.write(piece)
		}
	case p.line.Len() == 0 || p.spaceIsTaken:
		p.write(strings.TrimLeft(htmlSpace.ReplaceAllString(text, " "), " "))
	default:
		p.write(htmlSpace.ReplaceAllString(text, " "))
	}
}

func (p *page) write(text string) {
	if p.line.Len() == 0 {
		p.started = p.at
	}
	if text != "" {
		p.line.WriteString(text)
		p.spaceIsTaken = strings.HasSuffix(text, " ")
	}
}

// tag handles a tag that opens, with a step of 1, or closes, with -1.
func (p *page) tag(name string, step int) {
	switch name {
	case "style", "script", "title":
		p.hidden = step > 0
	case "td", "th":
		if step > 0 {
			p.write(" | ")
			p.cells++
		}
	case "tr", "table":
		p.endRow()
		if name == "table" {
			p.rows = 0
		}
	case "br":
		if p.cells > 1 {
			p.write(" ")
		} else {
			p.endLine()
		}
	case "blockquote":
		p.endBlock()
		p.quote = max(0, p.quote+step)
	case "pre":
		p.endBlock()
		p.preformatted = max(0, p.preformatted+step)
	case "p", "div", "li", "ul", "ol", "hr", "h1", "h2", "h3", "h4", "h5", "h6":
		if p.cells == 0 {
			p.endBlock()
		}
	}
}

func (p *page) endRow() {
	cells := p.cells
	if p.cells = 0; cells > 0 {
		p.write(" |")
		p.rows++
	}
	p.endBlock()
	if cells > 0 && p.rows == 1 {
		p.write("|" + strings.Repeat("---|", cells))
		p.endLine()
	}
}

func (p *page) endBlock() {
	if p.line.Len() > 0 {
		p.endLine()
	}
}

func (p *page) endLine() {
	p.write("")
	p.lines = append(p.lines, mailLine{strings.Repeat("> ", min(p.quote, maxQuoteMarks)) + p.line.String(), p.started})
	p.line.Reset()
}
