package prose

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

var (
	// rowKey matches the number in front of a line, as in "8: 812 tps".
	rowKey = regexp.MustCompile(`^#?(\d+)[:).] `)
	// statistics is a legend such as min/avg/max.
	statistics = regexp.MustCompile(`(?i)\b(` + lex.StatisticWords() + `|p\d\d) ?[/,] ?(` + lex.StatisticWords() + `|p\d\d)\b`)
	// patchNumber names a variant, and numbers no row.
	patchNumber = regexp.MustCompile(`^000\d:`)
	// bareScale is a number such as 10k without a unit, which names a case.
	bareScale = regexp.MustCompile(`\d[kKM]$`)
	// uncertainty is the "± 1.2" after a figure, and changeAfter the "(+5%)".
	uncertainty = regexp.MustCompile(`(\d ?\pL+) ?(?:±|\+/?-) ?[\d.,]*\d(?: ?\pL+|%)?$`)
	changeAfter = regexp.MustCompile(` \([+-]?[\d.,]+ ?[%x]( faster| slower)?\)$`)
)

// findLists returns the stretches of lines that hold only numbers. They count after a
// line that names a variant, or in a file that has nothing else but comments.
//
//	master:
//	41.0 ms
//	42.1 ms                   one list of two lines
//	patched: 35.2, 35.9 ms    another, with its own heading
func findLists(doc *text.Doc, variants map[int]item) []list {
	var lists []list
	// alone says that there has been nothing but numbers and comments; named,
	// that a variant's heading stands before the line at searched.
	alone, named, searched := true, false, 0
	for i, line := range doc.Lines {
		content := strings.TrimSpace(line.Text)
		if content == "" {
			continue
		}
		if it, isVariant := variants[i]; isVariant {
			lists = append(lists, list{first: i, heading: it.name})
			lists[len(lists)-1].addItem(it)
			searched = i + 1
			continue
		}
		m := bareLine(line)
		if m == nil {
			alone = alone && strings.HasPrefix(content, "#") && !line.Claimed
			continue
		}
		for ; searched < i && !named; searched++ {
			named = namesVariant(doc.Lines[searched])
		}
		searched = i + 1
		if !named && !alone {
			continue
		}
		if last := len(lists) - 1; last < 0 || lists[last].last != i-1 {
			lists = append(lists, list{first: i})
		}
		l := &lists[len(lists)-1]
		l.items, l.last = append(l.items, runsOf(figure.Find(m[1], i), m[2])...), i
	}
	return keepLikelyRuns(doc, lists, alone)
}

func namesVariant(line text.Line) bool {
	return !line.Claimed && len(line.Text) < 200 && findVariant(line.Text).side != neither
}

// bareLine returns the match of numberLine, or nil. Brackets around a list do not matter, and a spread or a change after the figures.
func bareLine(line text.Line) []string {
	if line.Claimed || len(line.Text) >= longestItem || !strings.ContainsAny(line.Text, "0123456789") {
		return nil
	}
	content := figure.FlattenDurations(text.Fold(line.Text))
	if strings.ContainsAny(content[:1], "[{") && strings.Contains(content, ", ") {
		content = strings.NewReplacer("[", "", "]", "", "{", "", "}", "", "'", "").Replace(content)
	}
	if strings.ContainsAny(content, "±+)") {
		content = changeAfter.ReplaceAllString(uncertainty.ReplaceAllString(content, "$1"), "")
	}
	if m := numberLine.FindStringSubmatch(content); m != nil && !bareScale.MatchString(m[1]) && !patchNumber.MatchString(content) {
		return m
	}
	return nil
}

func (l *list) addItem(it item) {
	l.items, l.last = append(l.items, it.figures...), it.index
	if it.stated != nil {
		l.stated = append(l.stated, *it.stated)
	}
}

// keepLikelyRuns drops a lone number with neither unit nor heading, such as a year in
// a mail, and the lists in doubt. Of these it notes those right under a variant's name.
func keepLikelyRuns(doc *text.Doc, lists []list, alone bool) []list {
	var kept []list
	for _, l := range lists {
		switch doubt := l.reasonToDoubt(doc); {
		case doubt == "" && (len(l.items) > 1 || l.items[0].Unit != "" || alone || l.heading != ""):
			kept = append(kept, l)
		case doubt != "" && !alone && (l.heading != "" || slices.ContainsFunc(doc.Lines[max(0, l.first-2):l.first], namesVariant)):
			doc.Note(l.first, note.UnreadFigures.Say("The answer leaves out the numbers from line %d of %s on, since %s.", doc.Lines[l.first].Number, doc.Source, doubt).
				Advise("Write repeated runs one to a line, and different cases as a table with a header."))
		}
	}
	return kept
}

// reasonToDoubt says why a list may not be repeated runs, or is empty.
//
//	1: 812 840              rows of several, which may be
//	8: 2950 3010            of different things
//
//	min/avg/max
//	master: 39/41/45 ms     statistics
func (l list) reasonToDoubt(doc *text.Doc) string {
	lines := l.last - l.first + 1
	if lines > 1 && lines != len(l.items) && !l.isWrapped(doc) {
		return "rows of several may be of different things"
	}
	isLegend := func(line text.Line) bool { return statistics.MatchString(line.Text) }
	if lines < len(l.items) && slices.ContainsFunc(doc.Lines[max(0, l.first-6):l.first+1], isLegend) {
		return "the text calls them statistics, not runs"
	}
	return ""
}

// isWrapped reports whether rows of several numbers are one list. They have no
// keys and one unit, and lie within 15%, as runs do and cases seldom.
//
//	41.0 42.1 41.7
//	40.8 41.3         true
func (l list) isWrapped(doc *text.Doc) bool {
	const apart = 1.15
	var values []float64
	for _, it := range l.items {
		printed, valid := figure.Parse(it.Number, '.')
		if !valid || it.Unit != l.items[0].Unit || rowKey.MatchString(strings.TrimSpace(doc.Lines[it.Line].Text)) {
			return false
		}
		values = append(values, printed.Value)
	}
	return slices.Max(values) <= apart*slices.Min(values)
}

// isSweep reports whether each number is over 25% beyond the one before, as 812, 1590 and 2950 are for a rising load.
func isSweep(samples []block.Sample) bool {
	const step = 1.25
	rises, falls := len(samples) > 2, len(samples) > 2
	for i := 1; i < len(samples); i++ {
		rises = rises && samples[i].Value > step*samples[i-1].Value
		falls = falls && step*samples[i].Value < samples[i-1].Value
	}
	return rises || falls
}

var twoOrOne = regexp.MustCompile(`[:=] +\d{3} \d{3}\b`)

// noteAssumptions tells where numbers that were taken for runs may be cases.
func (l list) noteAssumptions(doc *text.Doc, samples []block.Sample) {
	const apart = 1.25
	const advice = "If they are different cases, write them as a table with a header."
	switch lines := l.last - l.first + 1; {
	case len(samples) == 2 && twoOrOne.MatchString(doc.Lines[l.first].Text) && math.Abs(math.Log(samples[0].Value/samples[1].Value)) > math.Log(apart):
		doc.Note(l.first, note.UnreadFigures.Say("In line %d of %s, \"%s %s\" was read as two runs, but may be one number.",
			doc.Lines[l.first].Number, doc.Source, samples[0].Text, samples[1].Text).Advise("Remove the space, or put a comma before it."))
	case isSweep(samples):
		doc.Note(l.first, note.MixedRuns.Say("These numbers were read as repeated runs, but each is far beyond the one before it.").Advise(advice))
	case lines > 1 && lines < len(l.items):
		doc.Note(l.first, note.RunsAssumed.Say("These rows of numbers lie close together, so all were read as repeated runs.").Advise(advice))
	}
}

// cases maps the list's lines to the names of their cases. The numbers in front are
// such names, unless they count runs: "1:", "8:", "64:" are cases, and "1:", "2:", "3:" are not.
func (l list) cases(doc *text.Doc) map[int]string {
	if l.names != nil {
		return l.names
	}
	keys, previous, counts := map[int]string{}, -1, true
	for i := l.first; i <= l.last; i++ {
		if m := rowKey.FindStringSubmatch(strings.TrimSpace(doc.Lines[i].Text)); m != nil {
			key, _ := strconv.Atoi(m[1])
			counts = counts && (previous < 0 || key == previous+1)
			keys[i], previous = m[1], key
		}
	}
	if counts {
		return nil
	}
	return keys
}
