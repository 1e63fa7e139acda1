package paths

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/measure"
)

var (
	placeholder = regexp.MustCompile(`\{(\w+)(?:=([^{}]+))?\}|\*`)
	brokenOr    = regexp.MustCompile(`\s+\|\s+`)
	lineBreak   = regexp.MustCompile(`\s*\n\s*`)
)

// patternOr stands between the alternatives of a pattern.
const patternOr = " | "

// pattern is a --pattern, with an expression for each alternative.
type pattern []*regexp.Regexp

// Fits returns a test for the paths that a --pattern matches.
func Fits(text string) (func(path string) bool, error) {
	p, err := compilePattern(text)
	return func(path string) bool {
		_, fits := p.match(path)
		return fits
	}, err
}

// applyPattern takes labels from the end of each path. {run} and {date} order
// the runs, and are no labels. The values of a label that stands twice are joined.
//
//	{variant}/{benchmark}-{run}.txt
//	out/master/q1-3.txt              variant=master, benchmark=q1, run 3
func (a *arrangement) applyPattern() error {
	p, err := compilePattern(a.Pattern)
	if err != nil {
		return err
	}
	var variants []string
	for _, file := range a.files {
		for i := range file.names[:len(file.names)-1] {
			file.names[i].labels = nil
		}
		parts, fits := p.match(path.Join(a.inputs[file.Input].Path, file.Path))
		file.Unmatched = !fits
		labels := measure.Labels{}
		for _, part := range parts {
			switch key := string(part.role); part.role {
			case asRun:
				file.Order += part.text + " "
			case asDate:
				file.Date, file.Order = part.text, part.text+" "+file.Order
			default:
				if labels[key] != part.text || part.role == asCase {
					labels[key] = strings.TrimPrefix(labels[key]+"/"+part.text, "/")
				}
			}
		}
		if file.isResults() && labels[label.Variant] != "" {
			variants = append(variants, labels[label.Variant])
		}
		file.Labels = a.labels.Share(label.Merge(file.Labels, labels))
	}
	if len(a.files) > 0 && !slices.ContainsFunc(a.files, func(f *entry) bool { return !f.Unmatched }) {
		return fmt.Errorf("--pattern %q fits no file; it must match the end of a path such as %s",
			a.Pattern, path.Join(a.inputs[a.files[0].Input].Path, a.files[0].Path))
	}
	a.findCompanionsVariants(group.Unique(variants))
	return nil
}

// findCompanionsVariants lets the companions that a pattern does not describe join their runs all the same.
func (a *arrangement) findCompanionsVariants(variants []string) {
	if len(variants) == 0 {
		return
	}
	for _, file := range group.Filter(a.files, func(f *entry) bool { return !f.isResults() && !slices.Contains(variants, f.variant()) }) {
		for i := range file.names {
			if c := findVariant(file.names[i].words, variants); c.variant != "" {
				a.setLabel(&file.Labels, label.Variant, c.variant)
				file.names[i].take(c.span)
				break
			}
		}
	}
	dropVariantNames(a.files)
}

// match returns what the first alternative that fits takes from a path.
func (p pattern) match(path string) ([]part, bool) {
	for _, expression := range p {
		if values := expression.FindStringSubmatch(path); values != nil {
			var parts []part
			for i, key := range expression.SubexpNames()[1:] {
				parts = append(parts, part{text: values[i+1], role: role(key)})
			}
			return parts, true
		}
	}
	return nil, false
}

func compilePattern(text string) (pattern, error) {
	// A report may have broken a long pattern into lines.
	text = lineBreak.ReplaceAllString(brokenOr.ReplaceAllString(strings.ToValidUTF8(text, "?"), patternOr), "")
	if rest := placeholder.ReplaceAllString(text, ""); strings.ContainsAny(rest, "{}") || !strings.Contains(text, "{") {
		return nil, fmt.Errorf("--pattern %q: write each label in braces, as in '{variant}/{benchmark}-{run}.txt'", text)
	}
	var p pattern
	for alternative := range strings.SplitSeq(text, patternOr) {
		// A date that begins with its year keeps its time of day, as in "q1_20260302_1005".
		loose := expressionOf(alternative)
		for _, expression := range group.Unique([]string{strings.Replace(loose, `<date>[`, `<date>(?:19|20)\d\d[-_.]?[01]\d[-_.]?[0-3][`, 1), loose}) {
			compiled, err := regexp.Compile(expression)
			if err != nil {
				return nil, fmt.Errorf("--pattern %q: %w", text, err)
			}
			p = append(p, compiled)
		}
	}
	return p, nil
}

// expressionOf lets a label take as much as it can, unless a later one lists its values:
// {case}_{variant=index,no_index} finds no_index in "q1_no_index".
func expressionOf(alternative string) string {
	places := placeholder.FindAllStringSubmatchIndex(alternative, -1)
	expression, end := `(?:^|/)`, 0
	for i, at := range places {
		expression, end = expression+regexp.QuoteMeta(alternative[end:at[0]]), at[1]
		yields := ""
		if slices.ContainsFunc(places[i+1:], func(later []int) bool { return later[4] >= 0 }) {
			yields = "?"
		}
		switch {
		case at[2] < 0:
			expression += `[^/]*` + yields
		case at[4] < 0:
			expression += `(?P<` + alternative[at[2]:at[3]] + `>[^/]+` + yields + `)`
		default:
			values := strings.Split(alternative[at[4]:at[5]], ",")
			slices.SortStableFunc(values, func(x, y string) int { return len(y) - len(x) })
			expression += `(?P<` + alternative[at[2]:at[3]] + `>` + strings.Join(group.Map(values, regexp.QuoteMeta), "|") + `)`
		}
	}
	return expression + regexp.QuoteMeta(alternative[end:]) + `$`
}
