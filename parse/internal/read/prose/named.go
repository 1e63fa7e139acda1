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

// findNamed returns the lists of named cases under variants' headings. Only
// names that recur make one, since a line of settings has the same form.
func findNamed(doc *text.Doc) []list {
	var lists []list
	seen := map[string]int{}
	for i := 0; i < len(doc.Lines); i++ {
		if namedIn(doc.Lines[i]) == nil || !slices.ContainsFunc(doc.Lines[max(0, i-2):i], namesVariant) {
			continue
		}
		l := list{first: i, names: map[int]string{}}
		for at := i; at < len(doc.Lines) && (hasName(doc.Lines[at]) || strings.TrimSpace(doc.Lines[at].Text) == ""); at++ {
			if m := namedIn(doc.Lines[at]); m != nil {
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

func hasName(line text.Line) bool {
	name, _, has := strings.Cut(line.Text, ": ")
	return has && !line.Claimed && len(line.Text) <= 200 && nameVariant(name).side == neither && numbersIn(line) == nil
}

func namedIn(line text.Line) []string {
	if line.Claimed || len(line.Text) > 200 || !strings.Contains(line.Text, ": ") {
		return nil
	}
	if m := namedLine.FindStringSubmatch(plainLine(line.Text)); m != nil && hasName(line) && !notACase.MatchString(m[1]) {
		return m
	}
	return nil
}

// noteUnread tells of the lines that stand among named cases, or are like them, and gave no result.
func noteUnread(doc *text.Doc, lists []list, cases map[string]int) {
	for i, line := range doc.Lines {
		if len(lists) > 0 && lists[0].last < i {
			lists = lists[1:]
		}
		among := len(lists) > 0 && lists[0].first <= i
		name, _, _ := strings.Cut(strings.TrimSpace(line.Text), ":")
		if !hasName(line) || among && lists[0].names[i] != "" || !among && notACase.MatchString(name) {
			continue
		}
		if among || cases[name] > 0 || isShort(name) && namedFigure.MatchString(line.Text) {
			doc.Note(i, note.MissingValues.Say("%.60q is like the results around it, but was not read as one.", strings.TrimSpace(line.Text)).
				Advise("Put each result right under its variant's heading, as in \"name: 12 ms\". If the run failed, the rest flatter this variant."))
		}
	}
}

// notACase matches statistics, the settings of a run, and other readers' lines.
var notACase = regexp.MustCompile(`(?i)\b(` + lex.StatisticWords + `|duration|warm-?up|interval|timeout|limit|rate)\b|_(timeout|delay)$|^time$`)
