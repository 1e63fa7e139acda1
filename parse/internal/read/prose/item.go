package prose

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

const (
	// longestItem is in bytes, and longestRemark in words outside brackets.
	longestItem, longestRemark = 2000, 6
	// longestName is in words. A command may be longer than a heading.
	longestName = 14
)

var (
	listMark = regexp.MustCompile(`^(?:[-*+•]|\d{1,2}[.)]) +(?:\[[ xX]\] )?`)
	// beforeFigure parts a name from its figure, and between two figures of one list.
	beforeFigure = regexp.MustCompile(`(?: *[:=]| -{1,2} | [–—→]| ->| =>| took|\t| {2})\s*[\[{]?["'~≈]? ?$`)
	between      = regexp.MustCompile(`^(?:["']?[,;]? +["']?| ?/ ?)$`)
	// spread is the "± 1.2" after a figure, and rangeEnd the "-5 s" of "3-5 s".
	spread   = regexp.MustCompile(`^ ?(?:±|\+/?-) ?[\d.,]*\d(?: ?(\pL+)|%)?`)
	rangeEnd = regexp.MustCompile(`^ ?(?:[-–~:]|\.\.|to|or) ?\d`)
	// ofDifference follows a figure that is no result, but how far that is from another.
	ofDifference  = regexp.MustCompile(`(?i)^ ?(faster|slower|quicker|longer|shorter|more|less|fewer|better|worse|higher|lower|saved|extra|overhead|gain|diff|improve|regress)`)
	statisticWord = regexp.MustCompile(`(?i)\b(` + lex.StatisticWords() + `|p\d\d)\b`)
	unitInAside   = regexp.MustCompile(`^,? \((` + unit.AfterFigure + `)\)`)
	inBrackets    = regexp.MustCompile(`[(\[{]([^()\[\]{}]*)[)\]}]`)
	statedChange  = regexp.MustCompile(`^\s*\(([+-]?[\d.,]+) ?([%x])( faster| slower)?\)`)
)

// item is a line that is little but a name and its figures.
//
//   - master: 40.5 ms (+2%) {40.1, 40.5, 41.2}
//     name    stated  remark    figures
type item struct {
	index, indent int
	name, remark  string
	figures       []figure.Written
	// stated is the figure in front of a list of runs that it sums up.
	stated *figure.Written
	// bare says that nothing but a change follows the figures, and that a colon or an equals sign precedes them.
	bare bool
}

// unit is that of the item's last figure, from the figure itself or from the name.
func (it item) unit() string { return it.figures[len(it.figures)-1].Unit }

// isSpeed reports an item of times or of throughputs.
func (it item) isSpeed() bool { return unit.IsTime(it.unit()) || unit.IsRate(it.unit()) }

// itemAt reads the line at index i. Of several figures with names it takes the first time or
// throughput that is no setting, so that those before it belong to the name.
func itemAt(doc *text.Doc, i int) (item, bool) {
	line := doc.Lines[i]
	if line.Claimed || len(line.Text) > longestItem || !strings.ContainsAny(line.Text, "0123456789") || strings.Count(line.Text, "|") > 1 ||
		!text.ContainsAny(line.Text, ":", "=", "- ", "–", "—", "→", "took", "\t", "  ") || bareLine(line) != nil || shellTime.MatchString(line.Text) {
		return item{}, false
	}
	content := strings.TrimSpace(line.Text)
	indent := strings.Index(line.Text, content)
	content = figure.Plain(listMark.ReplaceAllString(content, ""))
	found := figure.Find(content, i)
	var first *item
	for at, f := range found[:min(len(found), longestName)] {
		mark := beforeFigure.FindString(content[:f.From])
		it := item{index: i, indent: indent, name: strings.Join(strings.Fields(content[:f.From-len(mark)]), " ")}
		if mark == "" || it.name == "" || len(strings.Fields(it.name)) > longestName || figure.IsRelative(f.Unit) || !it.readFigures(content, found[at:]) {
			continue
		}
		it.bare = it.bare && strings.ContainsAny(mark, ":=") && !strings.ContainsAny(it.name, ":=")
		if it.isSpeed() && (!f.IsRound() || !figure.NamesSetting(cmp.Or(f.Key, it.name))) {
			return it, true
		}
		if first == nil && !it.isSpeed() {
			first = &it
		}
	}
	if first == nil {
		return item{}, false
	}
	return *first, true
}

// readFigures takes the figures that follow each other, and the rest of the line. It reports false for a sentence, a range, a difference or statistics.
func (it *item) readFigures(content string, found []figure.Found) bool {
	count := 1
	for count < len(found) && between.MatchString(content[found[count-1].To:found[count].From]) && !figure.IsRelative(found[count].Unit) &&
		(found[count].Measured() != "" || found[count-1].Unit == "") {
		count++
	}
	rest, lineUnit := content[found[count-1].To:], found[0].Measured()
	rest = strings.TrimLeft(rest, `]}`)
	if word := strings.TrimSpace(rest); lineUnit == "" && unit.IsKnown(word) {
		lineUnit, rest = word, ""
	}
	for _, after := range []*regexp.Regexp{spread, unitInAside} {
		if m := after.FindStringSubmatch(rest); m != nil {
			if rest = rest[len(m[0]):]; unit.IsKnown(m[1]) {
				lineUnit = m[1]
			}
		}
	}
	it.figures = runsOf(found[:count], lineUnit)
	it.remark = strings.Trim(strings.TrimLeft(rest, `"']}`), ` ,;"'`)
	it.bare = statedChange.ReplaceAllString(it.remark, "") == ""
	it.takeListedRuns()
	areStatistics := count > 1 && len(statisticWord.FindAllString(it.remark, 2)) > 1
	return !areStatistics && !ofDifference.MatchString(rest) && !rangeEnd.MatchString(rest) && len(strings.Fields(inBrackets.ReplaceAllString(it.remark, ""))) <= longestRemark
}

// takeListedRuns puts a list in brackets in place of the one figure before it, if that lies within its range.
func (it *item) takeListedRuns() {
	const least = 3
	for _, m := range inBrackets.FindAllStringSubmatch(it.remark, -1) {
		list := m[1][strings.LastIndexByte(m[1], ':')+1:]
		if !strings.Contains(strings.TrimSpace(list), " ") {
			list = strings.ReplaceAll(list, ",", ", ")
		}
		if len(it.figures) != 1 || !numberLine.MatchString(strings.TrimSpace(list)) || statistics.MatchString(it.name+it.remark) {
			continue
		}
		runs := runsOf(figure.Find(list, it.index), it.unit())
		values := slices.Concat(group.Map(runs, func(w figure.Written) []float64 { return valuesOf(w.Readings()) })...)
		within := func(f figure.Printed) bool { return f.Fits(slices.Min(values), slices.Max(values)) }
		if len(runs) >= least && len(values) > 0 && runs[0].Unit == it.unit() && slices.ContainsFunc(it.figures[0].Readings(), within) {
			it.stated, it.figures = &it.figures[0], runs
		}
	}
}

func valuesOf(figures []figure.Printed) []float64 {
	return group.Map(figures, func(f figure.Printed) float64 { return f.Value })
}

// runsOf lists the numbers of a line. One without a unit takes that of the line's last, as in "41, 42 ms", or else lineUnit.
func runsOf(found []figure.Found, lineUnit string) []figure.Written {
	// "12 345" is one number, since no two runs are that far apart; "98 101" is two.
	if len(found) == 2 && found[0].Unit == "" && found[1].From == found[0].To+1 {
		if m := twoGroups.FindStringSubmatch(found[0].Number + " " + found[1].Number); m != nil {
			high, _ := strconv.Atoi(m[1])
			if low, _ := strconv.Atoi(m[2]); low > 2*high || low < 100 {
				found[1].Number = m[1] + found[1].Number
				found = found[1:]
			}
		}
	}
	return group.Map(found, func(f figure.Found) figure.Written {
		f.Unit = cmp.Or(f.Unit, found[len(found)-1].Unit, lineUnit)
		return f.Written
	})
}

// twoGroups matches "12 345", which may be one number or two.
var twoGroups = regexp.MustCompile(`^(\d{1,2}) (\d{3})([.,]\d+)?$`)

// wordsOfRemark is the remark without the changes and the times in it.
func wordsOfRemark(it item) string {
	remark := it.remark
	for _, f := range slices.Backward(figure.Find(remark, it.index)) {
		if figure.IsRelative(f.Unit) || f.Measured() != "" || !f.IsRound() {
			remark = remark[:f.From] + remark[f.To:]
		}
	}
	return strings.Join(group.Filter(wordsOf(remark), func(word string) bool {
		return strings.Trim(word, "+,;{}") != "" && word != "faster" && word != "slower"
	}), " ")
}
