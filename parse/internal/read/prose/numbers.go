package prose

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

const (
	numberPattern = `\d{1,15}(?:[.,]\d{1,15}){0,5}`
	unitPattern   = `(?i:tps|txn?/s|qps|ns|[uµμm]s|m?secs?|s|seconds|min)`
	scalePattern  = `(?:[kKM]\b)?`
	itemPattern   = `(` + numberPattern + scalePattern + `) ?(` + unitPattern + `)?`
)

var (
	item = regexp.MustCompile(itemPattern)
	// numberLine is some numbers, after a run's number or a short heading if any.
	numberLine = regexp.MustCompile(`^(?:(?i:run|try|iteration) ?#?\d+ ?[:=-]? |#?\d+[:)] |\d+\. |([^:=]{1,60}?) ?[:=] ?)?` +
		`(` + itemPattern + `(?:(?:[,;]? | ?/ ?)` + itemPattern + `)*),?(?: \((` + unitPattern + `)\))?$`)
	unitMention = regexp.MustCompile(`(?i)\b(tps|transactions (?:per|/) ?s(?:ec(?:ond)?)?)\b|(?:\(|\[|\bin |\d ?)(ns|[uµm]s|msecs?|s|secs?|seconds|milliseconds|microseconds)\b`)
)

// list is a stretch of lines of bare numbers.
type list struct {
	first, last int
	heading     string
	items       []listItem
	// names maps lines to the cases that they name.
	names map[int]string
}

type listItem struct {
	line         int
	number, unit string
}

// ReadNumbers claims the lists of bare numbers that stand under a variant's
// heading, or that are all that a file holds.
func ReadNumbers(doc *text.Doc) ([]block.Block, error) {
	lists := append(findLists(doc), findNamed(doc)...)
	slices.SortStableFunc(lists, func(a, b list) int { return a.first - b.first })
	if len(lists) == 0 {
		return nil, nil
	}
	decimal, err := decimalMark(doc, lists)
	if err != nil {
		return nil, err
	}
	var blocks []block.Block
	unitName := ""
	for _, l := range lists {
		if unitName = cmp.Or(l.unitNearby(doc), unitName, l.unitAnywhere(doc)); unitName == "" && doc.Value == "" {
			doc.Note(l.first, measure.Note{Code: "bad-lines", Severity: measure.Warning,
				Message: "Nothing says what these numbers are, so they were not used; say it with --value time:ms or --value tps."})
			continue
		}
		block := block.Block{FirstLine: doc.Lines[l.first].Number, LastLine: doc.Lines[l.last].Number, Heading: l.heading, Labels: measure.Labels{}}
		cases := l.cases(doc)
		for _, it := range l.items {
			printed, _ := figure.Parse(it.number, decimal) // decimalMark has tried them all
			sample := sampleOf(printed, cmp.Or(it.unit, unitName), doc.Value, doc.Origin(it.line))
			if name := cases[it.line]; name != "" {
				sample.Labels[label.Case] = name
			}
			block.Samples = append(block.Samples, sample)
		}
		if len(cases) == 0 {
			l.noteAssumptions(doc, block.Samples)
		}
		block.Content = unit.Plural(len(l.items), "number") + " taken for " + block.Samples[0].Metric
		doc.Claim(l.first, l.last)
		blocks = append(blocks, block)
	}
	return blocks, nil
}

func sampleOf(printed figure.Printed, unitName, value string, origin measure.Origin) block.Sample {
	metric, givenUnit, _ := strings.Cut(value, ":")
	sample := block.Sample{Metric: cmp.Or(metric, "tps"), Unit: unit.TPS, Better: measure.Higher, Role: measure.Primary, Labels: measure.Labels{}}
	unitName = cmp.Or(unitName, givenUnit)
	if factor, isTime := unit.ToMilliseconds(1, unitName); isTime {
		sample.Metric, sample.Unit, sample.Better = cmp.Or(metric, "time"), unit.Milliseconds, measure.Lower
		printed = figure.Printed{Value: printed.Value * factor, Step: printed.Step * factor}
	} else if unitName == givenUnit && metric != "tps" && givenUnit != unit.TPS {
		sample.Unit, sample.Better = givenUnit, measure.Neither
	}
	sample.Sample = measure.Sample{Value: printed.Value, Resolution: printed.Step, Origin: origin}
	return sample
}

func mentionedUnit(line string) string {
	m := unitMention.FindStringSubmatch(line)
	if m == nil {
		return ""
	}
	return cmp.Or(m[2], unit.TPS)
}

// unitNearby looks at the list itself, its heading, and the average below it.
func (l list) unitNearby(doc *text.Doc) string {
	if name := cmp.Or(l.items[len(l.items)-1].unit, l.items[0].unit, mentionedUnit(l.heading)); name != "" || doc.Value != "" {
		return name
	}
	if next := l.last + 1; next < len(doc.Lines) && averageLine.MatchString(doc.Lines[next].Text) && mentionedUnit(doc.Lines[next].Text) != "" {
		return mentionedUnit(doc.Lines[next].Text)
	}
	for i := l.first - 1; i >= max(0, l.first-2); i-- {
		// "60s warm-up" says nothing about the figures.
		if m := unitMention.FindStringSubmatch(doc.Lines[i].Text); m != nil && !doc.Lines[i].Claimed && (m[0][0] < '0' || m[0][0] > '9') {
			return cmp.Or(m[2], unit.TPS)
		}
	}
	return ""
}

// unitAnywhere returns the unit that the text above speaks of, if it speaks of only one.
func (l list) unitAnywhere(doc *text.Doc) string {
	only := ""
	for _, line := range doc.Lines[max(0, l.first-100):l.first] {
		for _, m := range unitMention.FindAllStringSubmatch(line.Text, -1) {
			name := strings.ToLower(cmp.Or(m[2], unit.TPS))
			if m[0][0] >= '0' && m[0][0] <= '9' || doc.Value != "" {
				continue
			}
			if only != "" && only != name {
				return ""
			}
			only = name
		}
	}
	return only
}

// decimalMark settles one mark for all of a file's lists.
func decimalMark(doc *text.Doc, lists []list) (rune, error) {
	possible := map[rune]bool{'.': true, ',': true}
	var doubtful *listItem
	for _, l := range lists {
		for _, it := range l.items {
			for mark := range possible {
				if _, valid := figure.Parse(it.number, mark); !valid {
					delete(possible, mark)
				}
			}
			if len(possible) == 0 {
				return 0, doc.At(it.line, fmt.Errorf("%q is not written like the numbers before it; use one decimal mark throughout", it.number))
			}
			if doubtful == nil && strings.Contains(it.number, ",") {
				doubtful = &it
			}
		}
	}
	switch {
	case possible[doc.Decimal]:
		return doc.Decimal, nil
	case len(possible) == 2 && doubtful != nil:
		return 0, doc.At(doubtful.line, fmt.Errorf("the comma in %q could be a decimal mark or group thousands; say which with --decimal comma or --decimal point", doubtful.number))
	case possible['.']:
		return '.', nil
	}
	return ',', nil
}
