package headings

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// result is the line of a primary figure, and the variant whose heading it stands under.
type result struct {
	line    int
	variant string
}

func resultsOf(blocks []*block.Block) []result {
	var results []result
	for _, b := range blocks {
		variant := ""
		if len(b.Part.Variants) == 1 {
			variant = b.Part.Variants[0].Name
		}
		for _, sample := range b.Samples {
			if sample.Role == measure.Primary && !b.Compares {
				results = append(results, result{sample.Line, variant})
			}
		}
	}
	slices.SortStableFunc(results, func(a, b result) int { return cmp.Compare(a.line, b.line) })
	return slices.Compact(results)
}

// freshStarts undoes what one variant set between its runs, where the next sets
// it between its runs too: that one began as the first did, in a new session.
// The assignments are in the order of their lines.
func freshStarts(results []result, all []block.Assignment) []block.Assignment {
	var undone []block.Assignment
	// earlier and later map the keys that a variant changed midway to the values that it began with.
	values, earlier, later := measure.Labels{}, measure.Labels{}, measure.Labels{}
	start, at := 0, 0
	for i, r := range results {
		opens := i == 0 || r.variant != results[i-1].variant
		if opens {
			start, earlier, later = r.line, later, measure.Labels{}
		}
		for ; at < len(all) && all[at].Line < r.line; at++ {
			a := all[at]
			if _, changed := later[a.Key]; !opens && !changed {
				later[a.Key] = values[a.Key]
				if first, repeats := earlier[a.Key]; repeats {
					undone, later[a.Key] = append(undone, block.Assignment{Line: start - 1, Key: a.Key, Value: first}), first
				}
			}
			delete(earlier, a.Key)
			values[a.Key] = a.Value
		}
	}
	return undone
}

var shellLoop = regexp.MustCompile(`\bfor +(\w+) +in +([\w. ]+?) *; *do\b(.*)`)

// loopValues gives each result below a line such as "for c in 1 8 32; do
// pgbench -c $c ..." its value, if there are as many results as values.
func loopValues(doc *text.Doc, results []result) []block.Assignment {
	var loops []text.Line
	for _, line := range doc.Lines {
		if len(line.Text) <= 400 && strings.Contains(line.Text, "for ") && shellLoop.MatchString(line.Text) {
			loops = append(loops, line)
		}
	}
	var all []block.Assignment
	for i, loop := range loops {
		for len(results) > 0 && results[0].line < loop.Number {
			results = results[1:]
		}
		count := slices.IndexFunc(results, func(r result) bool {
			return r.variant != results[0].variant || i+1 < len(loops) && r.line > loops[i+1].Number
		})
		if count < 0 {
			count = len(results)
		}
		if key, values := loopOver(loop.Text); len(values) == count {
			for n, value := range values {
				all = append(all, block.Assignment{Line: results[n].line - 1, Key: key, Value: value}, block.Assignment{Line: results[n].line, Key: key, Value: ""})
			}
		}
	}
	return all
}

// loopOver returns no values for a loop that only repeats its command, or that prints its variable.
func loopOver(line string) (key string, values []string) {
	m := shellLoop.FindStringSubmatch(line)
	key, values = strings.ToLower(m[1]), strings.Fields(m[2])
	body := strings.NewReplacer("{", "", "}", "", `"`, "", " ", "").Replace(m[3])
	counts := true
	for i, value := range values {
		counts = counts && value == strconv.Itoa(i+1)
	}
	switch {
	case !strings.Contains(body, "$"+m[1]) || strings.Contains(body, "echo") || strings.Contains(body, "printf"):
		return "", nil
	case strings.Contains(body, "pgbench") && strings.Contains(body, "-c$"+m[1]):
		return label.Clients, values
	case counts || slices.ContainsFunc(values, lex.NamesBaseline):
		return "", nil
	}
	return key, values
}
