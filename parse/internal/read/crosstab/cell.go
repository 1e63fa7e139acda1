package crosstab

import (
	"encoding/csv"
	"regexp"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// cell is a piece of a line, with the screen columns that it takes up.
type cell struct {
	text     string
	from, to int
}

// style is the way in which a table parts its cells.
type style int

const (
	bars style = iota
	tabs
	semicolons
	commas
	gaps  // two spaces or more
	words // single spaces
	styles
)

// separators are the characters of which a header in this style has at least one.
func (s style) separators() string {
	return [styles]string{bars: text.Bars, tabs: "\t", semicolons: ";", commas: ",", gaps: " \t", words: " "}[s]
}

func (s style) delimited() bool { return s == tabs || s == semicolons || s == commas }

var (
	gapCell    = regexp.MustCompile(`\S+( \S+)*( +(±|\+/-) *\S+)?`)
	wordCell   = regexp.MustCompile(`\S+( ?[(\[][^()\[\]]*[)\]]| (?i:[mµun]?s|sec|tps|%)\b| +(±|\+/-) *\S+)*`)
	figureCell = regexp.MustCompile(`^[~≈]? ?([+-]?\d+(?:[.,']\d+| \d{3}\b)*) *([\pL/%×]*) *` +
		`(?:(?:±|\+/?-) *[\d.,]+ *([\pL/%]*))? *(?:\(([^()]*)\)|(faster|slower))?\*?$`)
	scaledCell  = regexp.MustCompile(`^(\d[\d.,]*)([kKM])( .*)?$`)
	missingCell = regexp.MustCompile(`(?i)^(-+|[–—?]|n/?a|null|nan|none|timeout|timed out|oom|fail(ed)?|error|crash(ed)?|dnf|skipped|[<>] ?\d.*)$`)
	decoration  = strings.NewReplacer("**", "", "`", "", `\_`, "_", "−", "-", "\u00a0", " ", "\u202f", " ")
)

func tidy(s string) string { return strings.TrimSpace(decoration.Replace(s)) }

func (s style) split(line string) []cell {
	switch s {
	case bars:
		return splitAtBars(line)
	case gaps:
		return matches(gapCell, line)
	case words:
		return matches(wordCell, line)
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
	var cells []cell
	runes, from := []rune(strings.TrimRight(line, " \t")), 0
	for i, r := range runes {
		if !strings.ContainsRune(bars.separators(), r) {
			continue
		}
		if content := tidy(string(runes[from:i])); from > 0 || content != "" {
			cells = append(cells, cell{content, from, i})
		}
		from = i + 1
	}
	if from > 0 && from < len(runes) {
		cells = append(cells, cell{tidy(string(runes[from:])), from, len(runes)})
	}
	return cells
}

func matches(pattern *regexp.Regexp, line string) []cell {
	var cells []cell
	for _, at := range pattern.FindAllStringIndex(line, -1) {
		cells = append(cells, cell{tidy(line[at[0]:at[1]]), at[0], at[1]})
	}
	return cells
}

// figureIn reads a cell such as "980 TPS", "12.3 ± 0.4 ms" or "95 (-21%)".
// The remark is what stands in brackets.
func figureIn(content string) (written figure.Written, remark string, ok bool) {
	m := figureCell.FindStringSubmatch(figure.FlattenDurations(content))
	if m == nil {
		return written, "", false
	}
	written = figure.Written{Number: m[1], Unit: strings.NewReplacer("×", "x", "X", "x").Replace(m[2])}
	if written.Unit == "" && m[3] != "%" {
		written.Unit = m[3]
	}
	return written, m[4], written.Unit == "" || isRelative(written.Unit) || unit.IsKnown(written.Unit)
}

// resultIn is figureIn for a cell that is known to hold a result. Elsewhere, "10k" names a case.
func resultIn(content string) (written figure.Written, remark string, ok bool) {
	m := scaledCell.FindStringSubmatch(content)
	if m == nil {
		return figureIn(content)
	}
	written, remark, ok = figureIn(m[1] + m[3])
	written.Number += m[2]
	return written, remark, ok
}

func isResult(content string) bool {
	_, _, ok := resultIn(content)
	return ok
}

func isFigure(content string) bool {
	_, _, ok := figureIn(content)
	return ok
}

func isRelative(unit string) bool { return unit == "%" || unit == "x" }

// hasResults reports whether a cell after the first holds a figure, or stands in for one.
func hasResults(cells []cell) bool {
	for i, c := range cells {
		if i > 0 && (isFigure(c.text) || missingCell.MatchString(c.text)) {
			return true
		}
	}
	return false
}

// resemblesResults reports whether a row ends in two cells that begin with a
// digit. One in an unknown spelling must not end its table unnoticed.
func resemblesResults(cells []cell, width int) bool {
	digitFirst := func(c cell) bool { return c.text != "" && '0' <= c.text[0] && c.text[0] <= '9' }
	return len(cells) == width && width > 2 && digitFirst(cells[width-1]) && digitFirst(cells[width-2])
}

// onlyText is the text of a row that has one cell filled, or empty.
func onlyText(cells []cell) string {
	only := ""
	for _, c := range cells {
		if c.text != "" && only != "" {
			return ""
		}
		only += c.text
	}
	return only
}
