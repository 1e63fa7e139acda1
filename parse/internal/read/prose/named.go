package prose

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// namedLine is a case and its figure, such as "COPY: 1200 ms" or "8 clients: 7000 tps".
var namedLine = regexp.MustCompile(`^(?:[-*] )?([^:=]{1,40}?) ?: ((?:` + itemPattern + `[,;]? )*` + numberPattern + scalePattern + ` ?` + unitPattern + `)$`)

// namedFigure is how such a line begins, whatever follows.
var namedFigure = regexp.MustCompile(`: +~?` + numberPattern + scalePattern + ` ?` + unitPattern + `\b`)

// findNamedLists returns the lists of named cases under variants' headings. Only
// names that recur make one, since a line of settings has the same form.
//
//	master:
//	load: 1200 ms
//	vacuum: 310 ms    a list of two cases, if another variant has one of them too
func findNamedLists(doc *text.Doc) []list {
	var lists []list
	seen := map[string]int{}
	for i := 0; i < len(doc.Lines); i++ {
		if matchNamedLine(doc.Lines[i]) == nil || !slices.ContainsFunc(doc.Lines[max(0, i-2):i], namesVariant) {
			continue
		}
		l := list{first: i, names: map[int]string{}}
		for at := i; at < len(doc.Lines) && (startsWithCaseName(doc.Lines[at]) || text.IsBlank(doc.Lines[at].Text)); at++ {
			if m := matchNamedLine(doc.Lines[at]); m != nil {
				l.add(at, m[2], "")
				l.names[at] = m[1]
				seen[m[1]]++
			}
			i = at
		}
		// Right above a program's output, they tell of its preparation.
		if l.last+1 == len(doc.Lines) || !doc.Lines[l.last+1].Claimed {
			lists = append(lists, l)
		}
	}
	lists = group.Filter(lists, func(l list) bool {
		return slices.ContainsFunc(l.items, func(it figure.Written) bool { return seen[l.names[it.Line]] > 1 })
	})
	if len(lists) > 0 {
		noteUnread(doc, lists, seen)
	}
	return lists
}

// startsWithCaseName reports a line such as "load: anything", whose name is neither a variant's nor a run's.
func startsWithCaseName(line text.Line) bool {
	name, _, has := strings.Cut(line.Text, ": ")
	return has && !line.Claimed && len(line.Text) <= 200 && findVariant(name).side == neither && matchNumberLine(line) == nil
}

// matchNamedLine returns the match of namedLine, or nil. "load: 12 ms" matches, and "warm-up: 30 s" does not.
func matchNamedLine(line text.Line) []string {
	if line.Claimed || len(line.Text) > 200 || !strings.Contains(line.Text, ": ") {
		return nil
	}
	if m := namedLine.FindStringSubmatch(normalizeNumberLine(line.Text)); m != nil && startsWithCaseName(line) && !notACase.MatchString(m[1]) {
		return m
	}
	return nil
}

// noteUnread notes the lines that stand among named cases, or are like them, and gave no result.
//
//	load: 1200 ms
//	index: crashed    noted
//	vacuum: 310 ms
func noteUnread(doc *text.Doc, lists []list, cases map[string]int) {
	for i, line := range doc.Lines {
		if len(lists) > 0 && lists[0].last < i {
			lists = lists[1:]
		}
		among := len(lists) > 0 && lists[0].first <= i
		name, _, _ := strings.Cut(strings.TrimSpace(line.Text), ":")
		if !startsWithCaseName(line) || among && lists[0].names[i] != "" || !among && notACase.MatchString(name) {
			continue
		}
		if among || cases[name] > 0 || isShort(name) && namedFigure.MatchString(line.Text) {
			doc.Note(i, note.MissingValues.Say("%.60q is like the results around it, but was not read as one.", strings.TrimSpace(line.Text)).
				Advise("Put each result right under its variant's heading, as in \"name: 12 ms\". If the run failed, the rest flatter this variant."))
		}
	}
}

// notACase matches statistics, the settings of a run, and other readers' lines.
var notACase = regexp.MustCompile(`(?i)\b(` + lex.StatisticWords() + `|duration|warm-?up|interval|timeout|limit|rate)\b|_(timeout|delay)$|^time$`)
