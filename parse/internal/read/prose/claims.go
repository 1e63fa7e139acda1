package prose

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

var (
	// averageLine matches "avg: 41.6 ms". Its groups are the statistic, a hedge such as "~", the number and the next word.
	averageLine = regexp.MustCompile(`(?i)^[\s(=>-]*(avg|average|mean|median)\b\.?(?: of \d+(?: runs)?)?(?: \(?(?:tps|time|ms)\)?)?\s*(?:[:=]|is|was)?\s*(~|about )?\s*(` + numberPattern + `) ?(\pL*)`)
	// ratioFigure matches "15%" and "about 2x". Its groups are the hedge, the number and the suffix.
	ratioFigure = regexp.MustCompile(`(?i)(~ ?|about |around |roughly |almost |nearly |over |under |than |below |< ?|> ?)?(\d+(?:\.\d+)?) ?(%|x\b)`)
	// conclusion matches the words with which authors draw a result from their figures.
	conclusion = regexp.MustCompile(`(?i)faster|slower|speed-?up|slow-?down|improve|regress|overhead|gain|drop|that'?s|that is|difference|change`)
	// afterChange is what may follow a figure that states a change, unlike "50% of the rows".
	afterChange = regexp.MustCompile(`(?i)^\s*($|[^\pL\s]|(faster|slower|quicker|better|worse|more|less|higher|lower|speed|slow|improve|regress|overhead|gain|drop|diff|change|increase|decrease|reduc|perf)|` +
		`(in|on|with|for|than|over|here|which|so|and|but)\b|of (the )?(` + lex.BaselineWords + `))`)
)

// repeatedRuns returns the runs of some blocks if all are of one metric and case, and otherwise nil.
func repeatedRuns(entries ...*entry) []block.Sample {
	runs := slices.Concat(group.Map(entries, (*entry).runs)...)
	if countSeries(runs) != 1 {
		return nil
	}
	return runs
}

// countSeries counts the different pairs of a metric and labels.
func countSeries(runs []block.Sample) int {
	return len(group.By(runs, func(s block.Sample) string { return s.Metric + label.Key(s.Labels) }))
}

// summary works out a statistic of some runs, in the most usual way.
func summary(s lex.Statistic, runs []block.Sample) float64 {
	return figure.Summarise(s, group.Map(runs, func(run block.Sample) figure.Printed { return figure.Printed{Value: run.Value} }))[0].Value
}

// textBelow returns the indexes of the first count lines below a block that are neither blank nor a rule.
func (e *entry) textBelow(doc *text.Doc, count int) []int {
	var lines []int
	for _, i := range e.below {
		if len(lines) < count && strings.Trim(doc.Lines[i].Text, " -=") != "" {
			lines = append(lines, i)
		}
	}
	return lines
}

// checkAverages claims the averages right below a block, and notes those that are wrong.
//
//	41.0 ms
//	43.0 ms
//	avg: 40.0 ms    noted; "avg: ~40 ms" is only claimed
func checkAverages(doc *text.Doc, e *entry) {
	for _, i := range e.textBelow(doc, 3) {
		m := averageLine.FindStringSubmatch(doc.Lines[i].Text)
		if m == nil {
			return
		}
		doc.Claim(i, i)
		runs := repeatedRuns(e)
		if len(runs) < 2 || m[2] != "" || e.original != nil || !allowsUnit(m[4], runs[0].Unit) {
			continue
		}
		what, computed := "the average", summary(lex.Mean, runs)
		if strings.EqualFold(m[1], "median") {
			what, computed = "the median", summary(lex.Median, runs)
		}
		right := false
		for _, stated := range possibleValues(m[3], m[4], runs[0].Unit) {
			if stated.Fits(computed-runs[0].Resolution/2, computed+runs[0].Resolution/2) {
				right, e.average = true, &stated
			} else if !right {
				e.average = &stated
			}
		}
		if !right {
			doc.Note(i, figure.MismatchNote(what, strings.TrimSpace(m[3]+" "+m[4]), unit.Format(computed, runs[0].Unit, 6)))
		}
	}
}

// allowsUnit reports whether an average may be of runs in the base unit, by the word
// after it. For times, "avg 1.2 s" and "avg 41 over 3 runs" may, and "avg 300 rows" may not.
func allowsUnit(word, base string) bool {
	if unit.IsTime(word) {
		return base == unit.Milliseconds
	}
	return slices.Contains([]string{"", "k", base, "over", "for", "across", "with"}, strings.ToLower(word))
}

// possibleValues lists what a stated average can mean, in the base unit. Below
// times, a bare "1,250" may have either decimal mark, and be in seconds or in ms.
func possibleValues(number, unitName, base string) []figure.Printed {
	var figures []figure.Printed
	for _, decimal := range []rune{',', '.'} {
		printed, valid := figure.Parse(number, decimal)
		if !valid {
			continue
		}
		factor, isTime := unit.ToMilliseconds(1, unitName)
		switch {
		case strings.EqualFold(unitName, "k"):
			factor = 1000
		case !isTime && base == unit.Milliseconds: // the runs may have been given in seconds
			figures = append(figures, figure.Printed{Value: printed.Value * 1000, Step: printed.Step * 1000})
			factor = 1
		case !isTime:
			factor = 1
		}
		figures = append(figures, figure.Printed{Value: printed.Value * factor, Step: printed.Step * factor})
	}
	return figures
}

// checkPercentages checks a change that the author states right below a comparison.
//
//	master: 40.0 ms
//	patched: 30.0 ms
//	That is 50% faster.    noted, since no way of working it out gives 50%
func checkPercentages(doc *text.Doc, s *section) {
	if s.comparison != nil || !s.groups[0].Baseline {
		return
	}
	for _, g := range s.groups[1:] {
		base, runs := repeatedRuns(s.groups[0].entries...), repeatedRuns(g.entries...)
		if base == nil || runs == nil || base[0].Metric != runs[0].Metric || g.Unpaired {
			continue
		}
		last := slices.MaxFunc(slices.Concat(g.entries, s.groups[0].entries), func(x, y *entry) int { return x.FirstLine - y.FirstLine })
		for _, i := range last.textBelow(doc, 2) {
			line := doc.Lines[i].Text
			concludes := len(s.groups) == 2 && !doc.Lines[i].Claimed && conclusion.MatchString(line)
			change := exactChangeIn(line)
			if change == nil || !concludes && !averageLine.MatchString(line) {
				continue
			}
			checkRatio(doc, i, change, typicalValues(s.groups[0], base), typicalValues(g, runs))
			draft, wrong := figure.CheckDirection(line, summary(lex.Mean, base), summary(lex.Mean, runs), runs[0].Better)
			if wrong && last == g.entries[len(g.entries)-1] {
				doc.Note(i, draft)
			}
		}
	}
}

// exactChangeIn returns the match of ratioFigure in a line that states one change
// without a hedge. It returns nil for "about 9% faster", "41 ms ± 2%" and "9% of the rows".
func exactChangeIn(line string) []string {
	figures := ratioFigure.FindAllStringSubmatch(line, -1)
	if len(figures) != 1 || figures[0][1] != "" || text.ContainsAny(line, "+-", "+/-", "±", "dev") {
		return nil
	}
	if !afterChange.MatchString(line[ratioFigure.FindStringIndex(line)[1]:]) {
		return nil
	}
	return figures[0]
}

// typicalValues lists what an author may have taken for a variant's figure: the
// mean, the median, either extreme, or the average that the text gives.
func typicalValues(g *variantBlocks, runs []block.Sample) []float64 {
	values := group.Map(runs, func(s block.Sample) float64 { return s.Value })
	all := []float64{summary(lex.Mean, runs), summary(lex.Median, runs), slices.Min(values), slices.Max(values), summary(lex.Mean, runs)}
	if average := g.entries[len(g.entries)-1].average; average != nil {
		all[4] = average.Value
	}
	return all
}

func checkRatio(doc *text.Doc, line int, m []string, base, candidate []float64) {
	stated, _ := figure.Parse(m[2], '.') // ratioFigure admits only digits and a point
	pairs := make([][2]figure.Printed, len(base))
	for i := range pairs {
		pairs[i] = [2]figure.Printed{{Value: base[i]}, {Value: candidate[i]}}
	}
	if draft, wrong := figure.CheckChange(stated, m[3], pairs); wrong {
		doc.Note(line, draft)
	}
}
