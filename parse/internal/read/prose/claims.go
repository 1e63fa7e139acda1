package prose

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

var (
	averageLine = regexp.MustCompile(`(?i)^[\s(=>-]*(avg|average|mean|median)\b\.?(?: of \d+(?: runs)?)?(?: \(?(?:tps|time|ms)\)?)?\s*(?:[:=]|is|was)?\s*(~|about )?\s*(` + numberPattern + `) ?(\pL*)`)
	ratioFigure = regexp.MustCompile(`(?i)(~ ?|about |around |roughly |almost |nearly |over |under |than |below |< ?|> ?)?(\d+(?:\.\d+)?) ?(%|x\b)`)
	conclusion  = regexp.MustCompile(`(?i)faster|slower|speed-?up|slow-?down|improve|regress|overhead|gain|drop|that'?s|that is|difference|change`)
	// afterChange is what may follow a figure that states a change, unlike "50% of the rows".
	afterChange = regexp.MustCompile(`(?i)^\s*($|[^\pL\s]|(faster|slower|quicker|better|worse|more|less|higher|lower|speed|slow|improve|regress|overhead|gain|drop|diff|change|increase|decrease|reduc|perf)|` +
		`(in|on|with|for|than|over|here|which|so|and|but)\b|of (the )?(` + lex.BaselineWords + `))`)
	denial = regexp.MustCompile(`(?i)\b(no|not|non|never|without|n't)[ -]+(\w+ )?$|n't (\w+ )?$`)
)

// oneSeries returns a block's runs if they are repeats of one thing.
func oneSeries(entries ...*entry) []block.Sample {
	runs := slices.Concat(group.Map(entries, (*entry).runs)...)
	if len(group.By(runs, func(s block.Sample) string { return s.Metric + label.Key(s.Labels) })) != 1 {
		return nil
	}
	return runs
}

func mean(runs []block.Sample) float64 {
	total := 0.0
	for _, run := range runs {
		total += run.Value
	}
	return total / float64(len(runs))
}

func median(runs []block.Sample) float64 {
	sorted := slices.SortedFunc(slices.Values(runs), func(x, y block.Sample) int { return cmp.Compare(x.Value, y.Value) })
	return mean(sorted[(len(sorted)-1)/2 : len(sorted)/2+1])
}

// following returns the first few lines of text below a block.
func (e *entry) following(doc *text.Doc, count int) []int {
	var lines []int
	for _, i := range e.below {
		if len(lines) < count && strings.Trim(doc.Lines[i].Text, " -=") != "" {
			lines = append(lines, i)
		}
	}
	return lines
}

// checkAverages claims the averages below a block, and notes those that are wrong.
func checkAverages(doc *text.Doc, e *entry) {
	for _, i := range e.following(doc, 3) {
		m := averageLine.FindStringSubmatch(doc.Lines[i].Text)
		if m == nil {
			return
		}
		doc.Claim(i, i)
		runs := oneSeries(e)
		if len(runs) < 2 || m[2] != "" || e.original != nil || !measures(m[4], runs[0].Unit) {
			continue
		}
		what, computed := "the average", mean(runs)
		if strings.EqualFold(m[1], "median") {
			what, computed = "the median", median(runs)
		}
		right := false
		for _, figure := range readings(m[3], m[4], runs[0].Unit) {
			if figure.Fits(computed-runs[0].Resolution/2, computed+runs[0].Resolution/2) {
				right, e.average = true, &figure
			} else if !right {
				e.average = &figure
			}
		}
		if !right {
			doc.Note(i, figure.MismatchNote(what, strings.TrimSpace(m[3]+" "+m[4]), unit.Format(computed, runs[0].Unit, 6)))
		}
	}
}

// measures reports whether the word after a stated figure lets it be in the base unit.
func measures(word, base string) bool {
	if _, isTime := unit.ToMilliseconds(1, word); isTime {
		return base == unit.Milliseconds
	}
	return slices.Contains([]string{"", "k", base, "over", "for", "across", "with"}, strings.ToLower(word))
}

// readings lists what a stated number can mean, in the base unit.
func readings(number, unitName, base string) []figure.Printed {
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
			figures, factor = append(figures, figure.Printed{Value: printed.Value * 1000, Step: printed.Step * 1000}), 1
		case !isTime:
			factor = 1
		}
		figures = append(figures, figure.Printed{Value: printed.Value * factor, Step: printed.Step * factor})
	}
	return figures
}

// checkPercentages checks the ratio that the author draws right below a candidate.
func checkPercentages(doc *text.Doc, s *section) {
	if s.whole != nil || !s.groups[0].Baseline {
		return
	}
	for _, g := range s.groups[1:] {
		base, runs := oneSeries(s.groups[0].entries...), oneSeries(g.entries...)
		if base == nil || runs == nil || base[0].Metric != runs[0].Metric || g.Unpaired {
			continue
		}
		last := slices.MaxFunc(slices.Concat(g.entries, s.groups[0].entries), func(x, y *entry) int { return x.FirstLine - y.FirstLine })
		for _, i := range last.following(doc, 2) {
			line := doc.Lines[i].Text
			concludes := len(s.groups) == 2 && !doc.Lines[i].Claimed && conclusion.MatchString(line)
			figures := ratioFigure.FindAllStringSubmatch(line, -1)
			spread := strings.Contains(line, "+-") || strings.Contains(line, "+/-") || strings.Contains(line, "±") || strings.Contains(line, "dev")
			if len(figures) == 1 && figures[0][1] == "" && !spread && (concludes || averageLine.MatchString(line)) &&
				afterChange.MatchString(line[ratioFigure.FindStringIndex(line)[1]:]) {
				checkRatio(doc, i, figures[0], centres(s.groups[0], base), centres(g, runs))
				if note, wrong := figure.CheckDirection(line, mean(base), mean(runs), runs[0].Better); wrong && last == g.entries[len(g.entries)-1] {
					doc.Note(i, note)
				}
			}
		}
	}
}

// centres lists what an author may have taken for a variant's figure, the mean first.
func centres(g *variantBlocks, runs []block.Sample) []float64 {
	values := group.Map(runs, func(s block.Sample) float64 { return s.Value })
	all := []float64{mean(runs), median(runs), slices.Min(values), slices.Max(values), mean(runs)}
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
