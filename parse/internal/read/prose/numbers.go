package prose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

const (
	numberPattern = `\d{1,15}(?:[.,]\d{1,15}){0,5}`
	itemPattern   = numberPattern + `(?:[kKM]\b)? ?` + unit.AfterFigure + `?`
)

// numberLine matches some numbers, after a run's number if any: "run 2: 41.0 ms",
// "41, 42 (ms)". Its groups are the numbers, and a unit in brackets.
var numberLine = regexp.MustCompile(`^(?:(?i:` + lex.RunWords + `) ?#?\d+ ?[:=-]? ~?|#?\d+[:)] |\d+\. )?` +
	`(` + itemPattern + `(?:(?:[,;]? | ?/ ?)` + itemPattern + `)*),?(?: \((` + unit.AfterFigure + `)\))?$`)

// list is a stretch of lines of bare numbers.
type list struct {
	first, last int
	heading     string
	items       []figure.Written
	// stated are the figures that sum up the items of their lines.
	stated []figure.Written
	// names maps lines to the cases that they name.
	names map[int]string
}

// ReadNumbers claims the lists of bare numbers that stand under a variant's
// heading, or that are all that a file holds. A list without a unit takes that of
// the list before it, or the only one that the text names.
//
//	All times are in ms.
//	master: 41.0, 42.1     a block of two times
//	patched: 35.2, 35.9    another
func ReadNumbers(doc *text.Doc) ([]block.Block, error) {
	var stretches [][]item
	if slices.ContainsFunc(doc.Lines, func(line text.Line) bool { return !line.Claimed && mayNameSide(line.Text) }) {
		stretches = stretchesOf(doc)
	}
	variants := variantItems(doc, stretches)
	lists := append(findLists(doc, variants), findNamedLists(doc, stretches, variants)...)
	slices.SortStableFunc(lists, func(a, b list) int { return a.first - b.first })
	return blocksOf(doc, lists)
}

// mayNameSide is a quick test that spares most logs the search for items.
func mayNameSide(line string) bool {
	return lex.MayNameBaseline(line) || len(line) < maxBanner && lex.NamesChange(line)
}

// blocksOf reads the figures of some lists, and claims their lines.
func blocksOf(doc *text.Doc, lists []list) ([]block.Block, error) {
	if len(lists) == 0 {
		return nil, nil
	}
	var marks figure.Evidence
	for _, l := range lists {
		for _, it := range l.items {
			marks.Weigh(it, false)
		}
	}
	decimal, err := marks.SettleResults(doc)
	if err != nil {
		return nil, err
	}
	var blocks []block.Block
	// A list lends its unit only to those of its name: "master lat: 3 ms" to "patched lat: 2", and not to "master rows: 100".
	lent := map[string]string{}
	for _, l := range lists {
		name := shapeOf(findVariant(l.heading).qualifier)
		unitName := cmp.Or(l.unitNearby(doc), lent[name], l.unitAnywhere(doc))
		lent[name] = unitName
		if unitName == "" && doc.Value == "" {
			doc.Note(l.first, note.BadLines.Say("Nothing says what these numbers are, so they were not used; say it with --value time:ms or --value tps."))
			continue
		}
		b := block.Block{FirstLine: doc.Lines[l.first].Number, LastLine: doc.Lines[l.last].Number, Heading: l.heading, Labels: measure.Labels{}}
		for _, w := range l.stated {
			b.Derived = append(b.Derived, block.Derived{Line: doc.Lines[w.Line].Number, Text: w.Number})
		}
		cases := l.cases(doc)
		var meanings []metric.Metric
		for _, it := range l.items {
			printed, err := it.Read(doc, decimal)
			if err != nil {
				return nil, err
			}
			kind := kindOfList(cmp.Or(it.Unit, unitName), doc.Value)
			sample := kind.Sample(kind.Convert(printed), measure.Labels{}, doc.Origin(it.Line))
			if name := cases[it.Line]; name != "" {
				sample.Labels[label.Case] = name
			}
			b.Samples.Add(sample)
			meanings = append(meanings, metric.OfHeading(cases[it.Line]).In(sample.Unit))
		}
		// A latency that a person lists beside a throughput need not restate it.
		distinct := group.Filter(group.Unique(meanings), func(m metric.Metric) bool { return m.Quantity != metric.Rate })
		for i, meaning := range meanings {
			sample := b.Samples.At(i)
			if sample.Role = meaning.RoleAmong(distinct); sample.Unit == unit.Bytes {
				sample.Role = measure.Detail
			}
			b.Samples.Set(i, sample)
		}
		if len(cases) == 0 {
			l.noteAssumptions(doc, b.Samples.List())
		}
		b.Content = unit.Plural(len(l.items), "number") + " taken for " + b.Samples.At(0).Metric
		doc.Claim(l.first, l.last)
		blocks = append(blocks, b)
	}
	return blocks, nil
}

// kindOfList joins the unit that the text gives with the name from --value: "s" and "load:ms" give load, in seconds.
func kindOfList(word, value string) figure.Kind {
	if word == "" {
		return figure.ParseKind(value)
	}
	if strings.EqualFold(word, "qps") {
		word = unit.TPS // a query is then the transaction
	}
	if !unit.IsTime(word) && !strings.EqualFold(word, unit.TPS) {
		return figure.KindOfUnit(word)
	}
	name, _, _ := strings.Cut(value, ":")
	return figure.ParseKind(name + ":" + word)
}

// unitsNamedIn lists the units of time and of throughput that a line speaks of.
func unitsNamedIn(line string) []string {
	return group.Filter(unit.NamedIn(line), func(word string) bool {
		return unit.IsTime(word) || unit.IsRate(word)
	})
}

// unitNearby finds a list's unit in its numbers or its heading. Without --value it
// also tries the average below it and the two lines above.
func (l list) unitNearby(doc *text.Doc) string {
	words := append([]string{l.items[len(l.items)-1].Unit, l.items[0].Unit}, unitsNamedIn(l.heading)...)
	if word := cmp.Or(words...); word != "" || doc.Value != "" {
		return word
	}
	if next := l.last + 1; next < len(doc.Lines) {
		if m := averageLine.FindStringSubmatch(doc.Lines[next].Text); m != nil {
			words = unitsNamedIn(doc.Lines[next].Text)
			if unit.IsKnown(m[4]) {
				words = append(words, m[4])
			}
		}
	}
	for i := l.first - 1; i >= max(0, l.first-2); i-- {
		if !doc.Lines[i].Claimed {
			words = append(words, unitsNamedIn(doc.Lines[i].Text)...)
		}
	}
	return cmp.Or(words...)
}

// unitAnywhere returns the unit that the text above speaks of, if it speaks of only one.
func (l list) unitAnywhere(doc *text.Doc) string {
	var words []string
	for _, line := range doc.Lines[max(0, l.first-100):l.first] {
		words = append(words, unitsNamedIn(line.Text)...)
	}
	if doc.Value != "" || len(group.By(words, strings.ToLower)) != 1 {
		return ""
	}
	return words[0]
}
