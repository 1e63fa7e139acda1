package headings

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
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
		results = slices.Grow(results, b.Samples.Len())
		if len(b.Part.Variants) == 1 {
			variant = b.Part.Variants[0].Name
		}
		for sample := range b.Samples.All {
			if sample.Role == measure.Primary && !b.Compares {
				results = append(results, result{sample.Line, variant})
			}
		}
	}
	slices.SortStableFunc(results, func(a, b result) int { return cmp.Compare(a.line, b.line) })
	return slices.Compact(results)
}

// impliedResets undoes a setting that one variant changed between its runs, where
// the next variant changes it between its runs too. That one began as the first
// did, in a new session. The assignments must be in the order of their lines.
//
//	master:   Time: 41 ms, SET jit = off, Time: 30 ms
//	patched:  Time: 35 ms, SET jit = off, Time: 24 ms    the 35 ms are without jit=off
func impliedResets(results []result, all []block.Assignment) []block.Assignment {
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
					undone = append(undone, block.Assignment{Line: start - 1, Key: a.Key, Value: first})
					later[a.Key] = first
				}
			}
			delete(earlier, a.Key)
			values[a.Key] = a.Value
		}
	}
	return undone
}

var shellLoop = regexp.MustCompile(`\bfor +(\w+) +in +([\w. ]+?) *; *do\b(.*)`)

// loopValues gives each result below a shell loop its value of the loop's
// variable, if there are as many results as values.
//
//	for c in 4 16; do pgbench -c $c; done
//	tps = 812     clients=4
//	tps = 2950    clients=16
func loopValues(doc *text.Doc, results []result) []block.Assignment {
	if !doc.HasLine(func(line string) bool { return strings.Contains(line, "for ") }) {
		return nil
	}
	var loops []text.Line
	for _, line := range doc.Lines {
		if len(line.Text) <= maxLine && strings.Contains(line.Text, "for ") && shellLoop.MatchString(line.Text) {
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
		if key, values := parseLoop(loop.Text); len(values) == count {
			for n, value := range values {
				set := block.Assignment{Line: results[n].line - 1, Key: key, Value: value}
				unset := block.Assignment{Line: results[n].line, Key: key}
				all = append(all, set, unset)
			}
		}
	}
	return all
}

// parseLoop returns the label that a loop sets, and its values. It returns none if
// the loop only repeats its command, goes over variants, or prints headings of its own.
//
//	for mem in 4MB 64MB; do ./run $mem     mem: 4MB, 64MB
//	for i in 1 2 3; do ./run $i            none
//	for mem in 4MB 64MB; do echo $mem      none
func parseLoop(line string) (key string, values []string) {
	m := shellLoop.FindStringSubmatch(line)
	key, values = strings.ToLower(m[1]), strings.Fields(m[2])
	body := strings.NewReplacer("{", "", "}", "", `"`, "", " ", "").Replace(m[3])
	counts := true
	for i, value := range values {
		counts = counts && value == strconv.Itoa(i+1)
	}
	switch {
	case !strings.Contains(body, "$"+m[1]) || text.ContainsAny(body, "echo", "printf"):
		return "", nil
	case strings.Contains(body, "pgbench") && strings.Contains(body, "-c$"+m[1]):
		return label.Clients, values
	case counts || slices.ContainsFunc(values, lex.NamesBaseline):
		return "", nil
	}
	return key, values
}
