package freeform

import (
	"encoding/csv"
	"strings"
	"unicode/utf8"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// cell is a piece of a line, with the screen columns that it takes up.
type cell struct {
	text     string
	from, to int
}

// Style is the way in which a table parts its cells.
type Style int

// The styles, in the order in which to try them.
const (
	Bars Style = iota
	Tabs
	Semicolons
	Commas
	Gaps  // two spaces or more
	Words // single spaces
	// Styles is their number, to range over.
	Styles
)

// separators are the characters of which a header in this style has at least one.
func (s Style) separators() string {
	return [Styles]string{Bars: text.Bars, Tabs: "\t", Semicolons: ";", Commas: ",", Gaps: " \t", Words: " "}[s]
}

// IsDelimited reports whether the style is CSV or its like, which scripts write more often than people.
func (s Style) IsDelimited() bool { return s == Tabs || s == Semicolons || s == Commas }

// attached is what stays with the word before it: a remark in brackets, a unit or a spread.
const attached = ` ?[(\[][^()\[\]]*[)\]]| (?i:[mµun]?s|sec|tps|%)\b| +(±|\+/-) *\S+`

var (
	gapCell    = regexp.MustCompile(`\S+( \S+)*( +(±|\+/-) *\S+)?`)
	wordCell   = regexp.MustCompile(`\S+(` + attached + `)*`)
	wordsJoin  = regexp.MustCompile(attached)
	decoration = strings.NewReplacer("**", "", "`", "", `\_`, "_", "−", "-", "\u00a0", " ", "\u202f", " ")
)

var mayBeDecorated = regexp.AnyOf("**", "`", `\_`, "−", "\u00a0", "\u202f")

func tidy(s string) string {
	if mayBeDecorated.MatchString(s) {
		s = decoration.Replace(s)
	}
	return strings.TrimSpace(s)
}

// split cuts a line into cells. Even between single spaces, a figure keeps its
// unit and its remark: "master 12.3 ms (-4%)" has two cells.
func (s Style) split(line string) []cell {
	switch s {
	case Bars:
		return splitAtBars(line)
	case Gaps:
		if !text.ContainsAny(line, "±", "+/-") {
			return cellsBetween(line, true)
		}
		return cellsMatching(gapCell, line)
	case Words:
		if !wordsJoin.MatchString(line) {
			return cellsBetween(line, false)
		}
		return cellsMatching(wordCell, line)
	}
	fields := strings.Split(line, s.separators())
	if strings.Contains(line, `"`) {
		// Lazy quotes keep the commas of "key":"a, b" in one cell, so that JSON makes no table.
		reader := csv.NewReader(strings.NewReader(line))
		reader.Comma, reader.LazyQuotes = rune(s.separators()[0]), true
		fields, _ = reader.Read() // they accept any line
	}
	return group.Map(fields, func(field string) cell { return cell{text: tidy(field)} })
}

func splitAtBars(line string) []cell {
	line = strings.TrimRight(line, " \t")
	cells := make([]cell, 0, strings.Count(line, "|")+1)
	start, from, column := 0, 0, 0 // the byte and the column at which a cell begins, and the column of r
	for i, r := range line {
		if r == '|' || r >= utf8.RuneSelf && strings.ContainsRune(text.Bars, r) {
			if content := tidy(line[start:i]); from > 0 || content != "" {
				cells = append(cells, cell{content, from, column})
			}
			start, from = i+utf8.RuneLen(r), column+1
		}
		column++
	}
	if from > 0 && from < column {
		cells = append(cells, cell{tidy(line[start:]), from, column})
	}
	return cells
}

// cellsBetween is cellsMatching for a line without brackets, units or spreads, as most prose is. joins says that a single space parts no cells.
func cellsBetween(line string, joins bool) (cells []cell) {
	isSpace := func(i int) bool {
		return i >= len(line) || line[i] <= ' ' && strings.IndexByte(" \t\n\f\r", line[i]) >= 0
	}
	for from, to := 0, 0; from < len(line); from = to + 1 {
		for to = from; !isSpace(to) || joins && to > from && !isSpace(to+1) && line[to] == ' '; {
			to++
		}
		if to > from {
			cells = append(cells, cell{tidy(line[from:to]), from, to})
		}
	}
	return cells
}

func cellsMatching(pattern *regexp.Regexp, line string) []cell {
	var cells []cell
	for _, at := range pattern.FindAllStringIndex(line, -1) {
		cells = append(cells, cell{tidy(line[at[0]:at[1]]), at[0], at[1]})
	}
	return cells
}

// hasResults reports whether a cell after the first holds a figure, or a stand-in such as "n/a".
func hasResults(cells []cell) bool {
	for i, c := range cells {
		if i > 0 && figure.StandsForResult(c.text) {
			return true
		}
	}
	return false
}

// resemblesResults reports whether a row of the right width ends in two cells that
// begin with a digit. A row such as "q1 | 3..4 | 2..3" must not end its table unnoticed.
func resemblesResults(cells []cell, width int) bool {
	return len(cells) == width && width > 2 && lex.StartsWithDigit(cells[width-1].text) && lex.StartsWithDigit(cells[width-2].text)
}

// soleText returns "cold" for "| cold |  |  |", and nothing for a row with several cells filled.
func soleText(cells []cell) string {
	only := ""
	for _, c := range cells {
		if c.text != "" && only != "" {
			return ""
		}
		only += c.text
	}
	return only
}
