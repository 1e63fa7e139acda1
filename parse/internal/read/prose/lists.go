package prose

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

var (
	rowKey = regexp.MustCompile(`^#?(\d+)[:).] `)
	// statistics is a legend such as min/avg/max.
	statistics = regexp.MustCompile(`(?i)\b(` + lex.StatisticWords + `|p\d\d) ?[/,] ?(` + lex.StatisticWords + `|p\d\d)\b`)
	// statedChange follows a figure, as in "1300 tps (+5%)".
	statedChange = regexp.MustCompile(` \([+-]?[\d.,]+ ?[%x]( faster| slower)?\)$`)
	// bareScale is a number such as 10k without a unit, which names a case.
	bareScale = regexp.MustCompile(`\d[kKM]$`)
	// uncertainty is the "± 1.2" after a figure, or the "~" before it.
	uncertainty = regexp.MustCompile(`(\d ?\pL+) ?(?:±|\+/?-) ?[\d.,]*\d(?: ?\pL+|%)?$|(: )~ ?`)
	twoGroups   = regexp.MustCompile(`^(\d{1,2}) (\d{3})([.,]\d+)? ?\pL*$`)
)

func findLists(doc *text.Doc) []list {
	var lists []list
	// alone says that the file has nothing but numbers; named, that a variant's heading stands before the line at searched.
	alone, named, searched := true, false, 0
	for i, line := range doc.Lines {
		content := strings.TrimSpace(line.Text)
		if content == "" {
			continue
		}
		m := numbersIn(line)
		if m == nil {
			alone = alone && strings.HasPrefix(content, "#") && !line.Claimed
			continue
		}
		for ; searched < i && !named; searched++ {
			named = namesVariant(doc.Lines[searched])
		}
		if searched = i + 1; !named && !alone && m[1] == "" {
			continue
		}
		if last := len(lists) - 1; last < 0 || m[1] != "" || lists[last].last != i-1 {
			lists = append(lists, list{first: i, heading: m[1]})
		}
		lists[len(lists)-1].add(i, m[2], m[len(m)-1])
	}
	return keepTelling(doc, lists, alone)
}

func namesVariant(line text.Line) bool {
	return !line.Claimed && len(line.Text) < 200 && nameVariant(line.Text).side != neither
}

// numbersIn matches numberLine, if the heading on the line, if any, names a variant.
func numbersIn(line text.Line) []string {
	if line.Claimed || len(line.Text) >= 2000 || !strings.ContainsAny(line.Text, "0123456789") {
		return nil
	}
	content := plainLine(line.Text)
	m := numberLine.FindStringSubmatch(content)
	if m != nil && bareScale.MatchString(m[2]) {
		return nil
	}
	if m != nil && m[1] != "" && (!isShort(m[1]) || averageLine.MatchString(content) || nameVariant(m[1]).side == neither) {
		return nil
	}
	return m
}

// plainLine has single spaces, durations in one unit, and no stated change at its end.
func plainLine(line string) string {
	content := figure.FlattenDurations(strings.Join(strings.Fields(line), " "))
	if strings.ContainsAny(content, "±+~") {
		content = uncertainty.ReplaceAllString(content, "$1$2")
	}
	if strings.HasSuffix(content, ")") {
		return statedChange.ReplaceAllString(content, "")
	}
	return content
}

func (l *list) add(line int, numbers, lineUnit string) {
	// "12 345" is one number, since no two runs are that far apart; "98 101" is two.
	if m := twoGroups.FindStringSubmatch(numbers); m != nil {
		high, _ := strconv.Atoi(m[1])
		if low, _ := strconv.Atoi(m[2]); low > 2*high || low < 100 {
			numbers = strings.Replace(numbers, " ", "", 1)
		}
	}
	items := item.FindAllStringSubmatch(numbers, -1)
	for _, m := range items {
		l.items = append(l.items, figure.Written{Number: m[1], Unit: cmp.Or(m[2], items[len(items)-1][2], lineUnit), Line: line})
	}
	l.last = line
}

// keepTelling drops a lone number without a unit, and the lists that may not be repeated runs.
func keepTelling(doc *text.Doc, lists []list, alone bool) []list {
	var kept []list
	for _, l := range lists {
		switch doubt := l.doubt(doc); {
		case doubt == "" && (len(l.items) > 1 || l.items[0].Unit != "" || alone || l.heading != ""):
			kept = append(kept, l)
		case doubt != "" && !alone && (l.heading != "" || slices.ContainsFunc(doc.Lines[max(0, l.first-2):l.first], namesVariant)):
			doc.Note(l.first, note.BadLines.Say("The numbers from %.40q on were not used, since %s.", doc.Lines[l.first].Text, doubt).
				Advise("Write repeated runs one to a line, and different cases as a table with a header."))
		}
	}
	return kept
}

// doubt says why a list may not be repeated runs, or is empty.
func (l list) doubt(doc *text.Doc) string {
	lines := l.last - l.first + 1
	if lines > 1 && lines != len(l.items) && !l.isWrapped(doc) {
		return "rows of several may be of different things"
	}
	if lines < len(l.items) && slices.ContainsFunc(doc.Lines[max(0, l.first-6):l.first+1], func(line text.Line) bool { return statistics.MatchString(line.Text) }) {
		return "the text calls them statistics, not runs"
	}
	return ""
}

// isWrapped reports whether rows of several numbers are one list. They have no
// keys and one unit, and lie as close together as runs do and cases seldom.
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

// isSweep reports whether each number is far beyond the one before, as for rising loads.
func isSweep(samples []block.Sample) bool {
	const step = 1.25
	rises, falls := len(samples) > 2, len(samples) > 2
	for i := 1; i < len(samples); i++ {
		rises = rises && samples[i].Value > step*samples[i-1].Value
		falls = falls && step*samples[i].Value < samples[i-1].Value
	}
	return rises || falls
}

// noteAssumptions tells where numbers that were taken for runs may be cases.
func (l list) noteAssumptions(doc *text.Doc, samples []block.Sample) {
	const advice = "If they are different cases, write them as a table with a header."
	switch lines := l.last - l.first + 1; {
	case isSweep(samples):
		doc.Note(l.first, note.MixedRuns.Say("These numbers were read as repeated runs, but each is far beyond the one before it.").Advise(advice))
	case lines > 1 && lines < len(l.items):
		doc.Note(l.first, note.RunsAssumed.Say("These rows of numbers lie close together, so all were read as repeated runs.").Advise(advice))
	}
}

// cases returns the numbers in front of the list's lines, unless they count runs. "1:", "8:", "64:" are cases.
func (l list) cases(doc *text.Doc) map[int]string {
	if l.names != nil {
		return l.names
	}
	keys, previous, counts := map[int]string{}, -1, true
	for i := l.first; i <= l.last; i++ {
		if m := rowKey.FindStringSubmatch(strings.TrimSpace(doc.Lines[i].Text)); m != nil {
			key, _ := strconv.Atoi(m[1])
			keys[i], previous, counts = m[1], key, counts && (previous < 0 || key == previous+1)
		}
	}
	if counts {
		return nil
	}
	return keys
}
