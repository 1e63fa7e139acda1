package crosstab

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
)

// heading is what the name of a column or a row says about its cells.
type heading struct {
	// name is what is left without the unit, the quantity and the statistic;
	// title lacks only the unit.
	name, title    string
	unit, quantity string
	statistic      lex.Statistic
	variant        string
	labels         measure.Labels
	// asCase is the label that a row has instead, if it turns out not to name a quantity.
	asCase measure.Labels
	// noResults marks a column of labels or remarks.
	noResults bool
	// onlyMetric says that the name, but for its variant, is nothing but a quantity or a unit, as in "master tps".
	onlyMetric bool
}

var (
	token = regexp.MustCompile(`[^\s_,:()\[\]]+`)
	// term is a token, or a whole setting: max_wal_size=8GB is no maximum.
	term         = regexp.MustCompile(`[\w.]+=[^\s_,:()\[\]]*|` + token.String())
	emptyBracket = regexp.MustCompile(`[(\[][\s,]*[)\]]`)
	quotient     = regexp.MustCompile(`^(.{2,}?)(?: ?/ ?| - )(.{2,})$`)
	// runName matches "run", "try #2" and "3rd".
	runName = regexp.MustCompile(`(?i)^(` + lex.RunWords + `|sample|#)s?[ _.#-]*(no\.?|nr|\d*)$|^\d+(st|nd|rd|th)( run)?$|^r\d+$`)
	// genericName matches headings that say nothing of their cells, the empty one too.
	genericName = regexp.MustCompile(`(?i)^(|n|no\.?|nr|i|results?|version|variant|branch|build|patch|name)$`)
	// caseName matches the headings of what was run.
	caseName = regexp.MustCompile(`(?i)^(query|statement|test|case|test ?case|bench(mark)?|workload|script|dataset|scenario)( name)?$`)
	// factorName matches the headings of things that people set, not measure.
	factorName = regexp.MustCompile(`(?i)(^|[ _#])n?(` + lex.FactorWords + `|conn|rows|tuples|batch|selectivity|concurrency|method|mode|buffers)($|[ _])`)
)

// parseHeading takes apart the name of a column or a row.
//
//	                  name            quantity  unit  statistic
//	master lat (ms)   master          lat       ms
//	avg_tps_patched   patched                   tps   average
//	patched/master    patched/master                  change
func parseHeading(raw string) heading {
	var h heading
	var name, title strings.Builder
	end, previous := 0, ""
	places := term.FindAllStringIndex(raw, -1)
	words := group.Map(places, func(at []int) string { return strings.TrimSuffix(strings.ToLower(raw[at[0]:at[1]]), ".") })
	measuring := quantityTermLengths(raw, words)
	for i, at := range places {
		gap, spelled, word := raw[end:at[0]], raw[at[0]:at[1]], words[i]
		kept, inTitle := "", spelled
		switch statistic := lex.StatisticOf(strings.Trim(word, "%")); {
		case measuring[i] < 2 && isUnitWord(word, gap, previous):
			h.unit, inTitle = strings.TrimSuffix(spelled, "."), ""
		case word == "in" && unit.IsKnown(strings.Trim(raw[at[1]:], " )]")):
			inTitle = ""
		case word == "dev" && previous == "std":
		case statistic != "":
			if h.statistic != lex.Change {
				h.statistic = statistic
			}
			if strings.Contains(word, "%") {
				h.unit = "%"
			}
		case measuring[i] > 0:
			h.quantity = strings.TrimSpace(h.quantity + " " + word)
		default:
			kept = spelled
		}
		name.WriteString(gap + kept)
		title.WriteString(gap + inTitle)
		end, previous = at[1], word
	}
	h.name, h.title = trimName(name.String()+raw[end:]), trimName(title.String()+raw[end:])
	if h.quantity != "" {
		if first, _ := metric.Term(strings.Fields(h.quantity)); first.Is(metric.Difference) {
			h.quantity = h.unit + " " + h.quantity // "tps drop" has given its first word to the unit
		}
	}
	if isQuotient(h.name, nil) || h.title == "" && figure.IsRelative(h.unit) {
		h.statistic = lex.Change
	}
	return h
}

// hasName reports whether a heading says more than a unit, a quantity or a statistic.
var hasName = group.Memo(func(raw string) bool { return parseHeading(raw).name != "" })

// quantityTermLengths gives each word that says what was measured the length of its term, and the others 0.
//
//	master rows per s    0 3 3 3
//	patched tps drop     0 1 1
//	drop table (ms)      0 0 0
//	size                 0, as a factor may be called so; in "master size" it is 1
func quantityTermLengths(raw string, words []string) []int {
	lengths := make([]int, len(words))
	for i := 0; i < len(words); i++ {
		named, length := metric.Term(words[i:])
		if length > 1 && (named.Quantity == metric.Duration || strings.Contains(raw, "("+words[i+length-1])) {
			named, length = metric.Term(words[i : i+1])
		}
		switch {
		case named.Is(metric.Difference):
			if whole := metric.OfHeading(raw); !whole.Is(metric.Difference) || whole.Quantity == metric.Unknown {
				continue
			}
		case named.Is(metric.Choosable):
			if (factorName.MatchString(words[i]) || unit.IsKnown(words[i])) && !lex.NamesSide(raw) {
				continue
			}
		case !named.Measures():
			continue
		}
		copy(lengths[i:], slices.Repeat([]int{length}, length))
		i += length - 1
	}
	return lengths
}

func isDuration(quantity string) bool { return metric.OfHeading(quantity).Quantity == metric.Duration }

// isUnitWord tells the unit in "patched_ms" from the words in "sleep 10 ms" and "dirty pages".
func isUnitWord(word, gap, previous string) bool {
	if !unit.IsKnown(word) && word != "%" {
		return false
	}
	switch {
	case strings.ContainsAny(gap, "([") || previous == "in":
		return word != "min" || isDuration(previous) || previous == "in"
	case previous != "" && strings.Trim(previous, "0123456789.") == "" && word != "tps":
		return false
	case unit.IsTime(word):
		return word != "min" && word != "h" && word != "second" && (word != "s" || previous != "")
	}
	return word == "%" || unit.IsRate(word) || word == "ops" || previous != "" && len(word) == 2
}

func trimName(name string) string {
	name = emptyBracket.ReplaceAllString(name, "")
	name = strings.Trim(strings.Join(strings.Fields(name), " "), " _,:")
	if inner, ok := strings.CutPrefix(name, "("); ok && strings.IndexByte(inner, ')') == len(inner)-1 {
		return strings.TrimSuffix(inner, ")")
	}
	return strings.ReplaceAll(name, "__", "_")
}
