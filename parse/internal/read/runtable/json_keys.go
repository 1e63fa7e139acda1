package runtable

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/table"
)

const runsWords = `runs|reps|repeats|repetitions|iterations|trials|rounds|attempts`

// What the keys of JSON say, beyond what they would as the names of columns.
var (
	// runsKey holds repeats. A wrapperKey adds nothing to the names of what it holds.
	runsKey    = anyWord(runsWords + `|results|measurements`)
	wrapperKey = wholeName(`(?:(?:all|raw|bench|benchmark)_)?(?:` + runsWords + `|results?|measurements?|measured|metrics|data|values?|samples|raw|all|items|rows|records|entries|` +
		`benchmarks?|cases|tests|variants|summary|stats|statistics|pgbench|output)|`)
	settingsKey = anyWord(`config|configuration|settings|params|parameters|options|args|env|environment|thresholds|limits|budget`)
	machineKey  = wholeName(`(?:instance|machine|hardware|platform|system|host)(?:_info)?|sysinfo`)
	summaryKey  = anyWord(`summary|summaries|aggregates?|aggregated|overall|totals|comparisons?`)
	// detailKey holds what happened within one run.
	detailKey = anyWord(`progress|intervals?|timeline|timeseries|series|histogram|buckets|percentiles|quantiles|monitor|monitoring|tps_per_sec(?:ond)?`)
	// countKey is how many runs there are, and must not keep three from pairing with five.
	countKey    = wholeName(`(?:n_|num_|total_)?(?:` + runsWords + `|samples)|(?:run|iteration|repeat|sample)s?_count|count|p\d+`)
	factorKey   = wholeName(lex.FactorWords)
	numberedRun = wholeName(`(?:` + lex.RunWords + `)_?\d+`)
)

// key is what a key of JSON says.
type key struct {
	name string
	// measures says that it names a throughput or a time, or what a flag asks for.
	measures bool
	metric   metric.Metric

	// listsOther says that numbers under it are not those of a measure above it.
	listsOther bool

	isParameter, isWrapper, holdsSettings, holdsMachine, holdsSummary, holdsDetail, holdsRuns, prepares, numbersRun, isStatistic bool
}

var hump = regexp.MustCompile(`(\p{Ll}{2}|\d)(\p{Lu}\p{Ll})`)

// inWords makes "duration_Ms" of "durationMs".
func inWords(key string) string {
	return hump.ReplaceAllString(hump.ReplaceAllString(key, "${1}_$2"), "${1}_$2")
}

// keyOf remembers its answers, since every run repeats the keys of the first.
func (f *flattener) keyOf(spelling string) *key {
	if k := f.keys[spelling]; k != nil {
		return k
	}
	name, m := lex.Identifier(inWords(spelling)), meaningOf(inWords(spelling))
	timed := m.kind == measurement && (m.Quantity == metric.Rate || m.Quantity == metric.Duration)
	k := &key{
		name: name, metric: m.Metric, measures: f.asksFor(name) || timed && len(lex.Words(name)) <= maxNameWords,
		isWrapper: wrapperKey.MatchString(name), holdsSummary: summaryKey.MatchString(name), holdsRuns: runsKey.MatchString(name),
		holdsDetail: detailKey.MatchString(name),
		prepares:    lex.NamesPreparation(spelling), numbersRun: m.kind == repeat, isStatistic: namesStatistic(name),
	}
	k.holdsSettings = !k.measures && settingsKey.MatchString(name) && !strings.ContainsAny(name, "0123456789")
	k.holdsMachine = machineKey.MatchString(name)
	k.isParameter = m.kind == parameter
	k.listsOther = !k.measures && !k.isWrapper && (m.kind == repeat || m.kind == moment || m.kind == measurement || factorKey.MatchString(name))
	f.keys[spelling] = k
	return k
}

func childNamed(n *table.Node, name string) *table.Node {
	if i := slices.IndexFunc(n.Children, func(child *table.Node) bool { return child.Key == name }); i >= 0 {
		return n.Children[i]
	}
	return nil
}

// belongsElsewhere knows the objects of programs whose figures mean something else
// than their keys suggest: a plan of EXPLAIN, and hyperfine's times, which are seconds.
func belongsElsewhere(n *table.Node) bool {
	has := func(name string) bool { return childNamed(n, name) != nil }
	return n.Shape == table.Object &&
		(has("Plan") || has("Node Type") || has("Execution Time") || has("Planning Time") || has("command") && has("user") && has("system"))
}

func isNumber(n *table.Node) bool { return n.Shape == table.Scalar && table.HoldsNumber(n.Cell) }

// isList reports whether a node is an array of scalars.
func isList(n *table.Node) bool {
	return n.Shape == table.Array && len(n.Children) > 0 &&
		!slices.ContainsFunc(n.Children, func(item *table.Node) bool { return item.Shape != table.Scalar })
}
