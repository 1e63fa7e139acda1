package prose

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// sumsUp matches the name of a statistic or of a change, with the words that go with one.
var sumsUp = regexp.MustCompile(`(?i)^\W*(` + lex.StatisticWords() + `|diff|difference|delta|change|gain|speedup|improvement|overhead|noise|saved|savings?)\b`)

// namesQuantity reports a name that says only what was measured, as "execution time" and "TPS" do.
func namesQuantity(name string) bool { return quantityName.MatchString(name) }

const quantityWords = `(?:(?:planning|execution|elapsed|run|query|wall|real|total)[ _]?)?(?:time|latency|duration|tps|qps|throughput)(?: \(\pL+\))?$`

var (
	quantityName = regexp.MustCompile(`(?i)^\W*` + quantityWords)
	// quantityAfter matches the key of a figure behind its name, as in "8 clients, TPS".
	quantityAfter = regexp.MustCompile(`(?i)[,;:] *["']?(?:execution time|time|duration|tps)$`)
)

// caseList makes a list of a stretch's items, each of which names its case. It reports false if none is a time
// or a throughput, which numbers without a unit are if unitless is set or their heading names one.
//
//	load: 1200 ms
//	wal: 31 MB      a detail
//	clients: 8      left to the ledger
func caseList(doc *text.Doc, stretch []item, unitless bool) (list, bool) {
	stem := sharedStem(stretch)
	unitless = unitless || followsUnit(doc, stretch[0].index)
	isResult := func(it item) bool {
		return it.isSpeed() || unitless && it.unit() == "" && it.bare && !countName.MatchString(it.name)
	}
	stretch = group.Filter(stretch, func(it item) bool {
		isSize := unit.Parse(it.unit()).Dimension == unit.Volume && !it.figures[0].IsRound()
		return !lex.NamesWarmUp(it.name) && !lex.MentionsMoment(it.name) && (isSize || isResult(it))
	})
	// An average below runs is theirs.
	if len(stretch) > 0 && followsFigures(doc, stretch[0].index) || len(stretch) > 2 && !sumsUp.MatchString(stretch[0].name) {
		stretch = slices.DeleteFunc(stretch, func(it item) bool { return averageLine.MatchString(it.name + ": 1") })
	}
	if !slices.ContainsFunc(stretch, isResult) {
		return list{}, false
	}
	l := list{first: stretch[0].index, names: map[int]string{}}
	if lex.NamesSide(stem) && !followsVariant(doc, l.first) {
		l.heading = strings.TrimSuffix(stem, ".")
	}
	for _, same := range group.By(stretch, func(it item) string { return it.name }) {
		for _, it := range same {
			name := quantityAfter.ReplaceAllString(strings.TrimPrefix(it.name, stem), "")
			if len(same) > 1 {
				name = strings.TrimSpace(name + " " + wordsOfRemark(it))
			}
			l.names[it.index] = name
		}
	}
	for _, it := range stretch {
		l.addItem(it)
	}
	return l, true
}

// countName matches what people count or set, and so write without a unit.
var countName = regexp.MustCompile(`(?i)^(number of |scal\w+ )?(clients|connections|threads|jobs|workers|partitions|scale|size|factor|rows|runs|duration)$`)

// followsUnit reports whether a short heading right above a line names the unit of what follows, as "TPS:" does.
func followsUnit(doc *text.Doc, index int) bool {
	return slices.ContainsFunc(doc.Lines[max(0, index-2):index], func(line text.Line) bool {
		return !line.Claimed && len(strings.Fields(line.Text)) <= 4 && !strings.ContainsAny(line.Text, "0123456789") && len(unitsNamedIn(line.Text)) == 1
	})
}

func followsFigures(doc *text.Doc, index int) bool {
	for index--; index >= 0 && strings.Trim(doc.Lines[index].Text, " -=") == ""; {
		index--
	}
	return index >= 0 && (doc.Lines[index].Claimed || bareLine(doc.Lines[index]) != nil)
}

// followsVariant reports whether a variant's heading stands just above the line at index, with no other item between.
func followsVariant(doc *text.Doc, index int) bool {
	const reach = 3
	for i := index - 1; i >= max(0, index-reach); i-- {
		if _, isItem := itemAt(doc, i); isItem || namesVariant(doc.Lines[i]) {
			return !isItem
		}
	}
	return false
}

// findNamedLists returns the lists of named cases under variants' headings. Only
// names that recur make one, since a line of settings has the same form.
//
//	master:
//	load: 1200 ms
//	vacuum: 310 ms    a list of two cases, if another variant has one of them too
func findNamedLists(doc *text.Doc, stretches [][]item, variants map[int]item) []list {
	var lists []list
	for _, stretch := range stretches {
		if slices.ContainsFunc(stretch, func(it item) bool { return variants[it.index].name != "" }) {
			continue
		}
		// Right above a program's output, they tell of its preparation.
		l, isList := caseList(doc, stretch, false)
		if isList && (l.heading != "" || followsVariant(doc, stretch[0].index)) && !followsFigures(doc, l.first) && (l.last+1 == len(doc.Lines) || !doc.Lines[l.last+1].Claimed) {
			lists = append(lists, l)
		}
	}
	uses := countNames(lists)
	lists = group.Filter(lists, func(l list) bool {
		return slices.ContainsFunc(l.items, func(it figure.Written) bool { return uses[l.names[it.Line]] > 1 })
	})
	noteFailures(doc, lists, uses)
	return lists
}

func countNames(lists []list) map[string]int {
	uses := map[string]int{}
	for _, l := range lists {
		for _, name := range l.names {
			uses[name]++
		}
	}
	return uses
}

// noteFailures notes the cases that have words in place of a result, such as "index: crashed".
func noteFailures(doc *text.Doc, lists []list, cases map[string]int) {
	for i := 0; i < len(doc.Lines) && len(lists) > 0; i++ {
		line := listMark.ReplaceAllString(strings.TrimSpace(doc.Lines[i].Text), "")
		name, rest, _ := strings.Cut(line, ": ")
		isRead := slices.ContainsFunc(lists, func(l list) bool { return l.names[i] != "" })
		if !doc.Lines[i].Claimed && rest != "" && !isRead && (cases[name] > 0 || figure.IsMissing(rest)) {
			doc.Note(i, note.MissingValues.Say("%.60q is like the results around it, but was not read as one.", line).
				Advise("Put each result right under its variant's heading, as in \"name: 12 ms\". If the run failed, the rest flatter this variant."))
		}
	}
}
