package post

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

var (
	rowKey = regexp.MustCompile(`^#?(\d+)[:).] `)
	// statistics is a legend such as min/avg/max.
	statistics = regexp.MustCompile(`(?i)\b(min|avg|mean|median|max|stddev|p\d\d) ?[/,] ?(min|avg|mean|median|max|stddev|p\d\d)\b`)
	// statedChange follows a figure, as in "1300 tps (+5%)".
	statedChange = regexp.MustCompile(` \([+-]?[\d.,]+ ?[%x]( faster| slower)?\)$`)
	twoGroups    = regexp.MustCompile(`^(\d{1,2}) (\d{3})([.,]\d+)? ?\pL*$`)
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
	content := strings.Join(strings.Fields(line.Text), " ")
	if strings.HasSuffix(content, ")") {
		content = statedChange.ReplaceAllString(content, "")
	}
	m := numberLine.FindStringSubmatch(content)
	if m != nil && m[1] != "" && (!isShort(m[1]) || averageLine.MatchString(content) || nameVariant(m[1]).side == neither) {
		return nil
	}
	return m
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
		l.items = append(l.items, listItem{line, m[1], cmp.Or(m[2], items[len(items)-1][2], lineUnit)})
	}
	l.last = line
}

// keepTelling drops a lone number without a unit, and the lists that may not be repeated runs.
func keepTelling(doc *text.Doc, lists []list, alone bool) []list {
	var kept []list
	for _, l := range lists {
		switch doubt := l.doubt(doc); {
		case doubt == "" && (len(l.items) > 1 || l.items[0].unit != "" || alone || l.heading != ""):
			kept = append(kept, l)
		case doubt != "" && !alone && (l.heading != "" || slices.ContainsFunc(doc.Lines[max(0, l.first-2):l.first], namesVariant)):
			doc.Note(l.first, measure.Note{
				Code: "bad-lines", Severity: measure.Warning,
				Message: fmt.Sprintf("The numbers from %.40q on were not used, since %s.", doc.Lines[l.first].Text, doubt),
				Advice:  "Write repeated runs one to a line, and different cases as a table with a header.",
			})
		}
	}
	return kept
}

// doubt says why a list may not be repeated runs, or is empty.
func (l list) doubt(doc *text.Doc) string {
	lines := l.last - l.first + 1
	if lines > 1 && lines != len(l.items) {
		return "rows of several may be of different things"
	}
	if lines < len(l.items) && slices.ContainsFunc(doc.Lines[max(0, l.first-6):l.first+1], func(line text.Line) bool { return statistics.MatchString(line.Text) }) {
		return "the text calls them statistics, not runs"
	}
	return ""
}

// cases returns the numbers in front of the list's lines, unless they count runs. "1:", "8:", "64:" are cases.
func (l list) cases(doc *text.Doc) map[int]string {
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
