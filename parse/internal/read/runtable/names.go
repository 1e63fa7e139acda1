package runtable

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/parse/internal/figure"
)

// kind is what a column holds, going by its name alone.
type kind int

const (
	_ kind = iota // the name tells nothing
	// parameter is something that people choose for a run.
	parameter
	repeat
	moment
	// incidental is an output of the run, or its serial number, that nobody compares.
	incidental
	// identifier names a build or a file: a factor, unless each row has its own.
	identifier
	counter
	rate
	duration
)

func (k kind) measures() bool { return k == rate || k == duration || k == counter }

// meaning is all that a column's name tells.
type meaning struct {
	kind kind
	// unit is as the name spells it, or empty.
	unit string
	// spread marks a deviation or an extreme, and latency a mean latency.
	spread, latency bool
	// vague marks a name that tables of every trade have.
	vague bool
}

// anyWord matches a normalized name that has one of the words.
func anyWord(words string) *regexp.Regexp {
	return regexp.MustCompile(`(?:^|_)(?:` + words + `)(?:_|$)`)
}

func wholeName(names string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + names + `)$`) }

const perTime = `(?:[num]?s|m?sec|second|min|minute|h|hour)`

var (
	repeatName = wholeName(`(?:run|rep|repeat|repetition|iter|iteration|trial|round|attempt|try|pass|sample|loop)(?:_?(?:no|nr|num|number|id|idx|index))?`)
	momentName = wholeName(`(?:\w+_)?(?:date|datetime|timestamp|ts|epoch)(?:_\w+)?|\w+_at|day|when|started|finished|(?:start|end|begin|finish|stop|unix)_?time`)
	serialName = wholeName(`seq|seqno|id|row|row_?(?:id|no|num|number)|line|no|nr|idx|pid|unnamed_0|` +
		`(?:\w+_)?(?:transactions|tx|xacts)_(?:actually_)?processed|processed(?:_transactions)?|(?:initial_)?conn(?:ection)?_time(?:_ms)?`)
	identifierName = anyWord(`commit|sha|hash|rev|revision|uuid|log|logfile|file|filename|comment|comments|note|notes|seed|lsn`)
	settingWord    = anyWord(`limit|target|timeout|delay|sleep|think|warmup|interval|threshold|track|injected|naptime`)
	parameterWord  = anyWord(`variant|version|branch|build|patch|config|mode|method|test|benchmark|bench|case|query|workload|script|scan|dataset|` +
		`clients?|connections?|conns|threads?|jobs|workers?|scale|scaling|size|partitions|selectivity|concurrency|buffers|mem|batch|n`)
	rateWord = anyWord(`[km]?(?:tps|qps)|rps|tpm|tpmc|nopm|iops|throughput|bandwidth|mbps|per_` + perTime + `|(?:[kmg]i?b|ops|rows|tx|txn|req|queries)_(?:s|sec)`)
	// slashed is a rate such as tuples/s, whose normalized name would end like a duration's.
	slashed        = regexp.MustCompile(`(?i)(\pL+) ?/ ?(` + perTime + `)[)\]]?$`)
	durationWord   = anyWord(`times?|timings?|duration|elapsed|runtime|walltime|latency|latencies|lat`)
	latencyWord    = anyWord(`latency|latencies|lat`)
	percentileWord = anyWord(`p(?:50|75|9\d+)|9\d+th`)
	spreadWord     = anyWord(`stddev|stdev|std|sd|dev|deviation|variance|stderr|cv|mad|iqr|ci|min|max`)
	relativeWord   = anyWord(`pct|percent|ratio|change|diff|speedup|cv`)
	counterWord    = anyWord(`failed|failures|errors|retried|retries|skipped|deadlocks|reads|writes|hits|fsyncs|evictions|blks|wal_(?:bytes|records|fpi)`)
	vagueName      = wholeName(`times?|timing|duration|elapsed|runtime|lat|s|h|us|ms|ns|hours?|minutes?|mins|seconds?|p\d+|bandwidth`)
	// foreignName belongs to a statistics view or a system monitor, whose rows are not runs.
	foreignName = wholeName(`queryid|calls|datid|datname|relid|stats_reset|backend_type|device|kb_read_s|rkb_s|bread_s|wait_event|cmd|lon|lng|longitude`)
)

func meaningOf(spelling string) meaning {
	name := normalize(spelling)
	m := meaning{spread: spreadWord.MatchString(name), vague: vagueName.MatchString(name)}
	timeUnit := timeUnitIn(spelling)
	per := slashed.FindStringSubmatch(spelling)
	timed := durationWord.MatchString(name) || percentileWord.MatchString(name)
	switch {
	case name == "" || serialName.MatchString(name):
		m.kind = incidental
	case repeatName.MatchString(name):
		m.kind = repeat
	case momentName.MatchString(name):
		m.kind = moment
	case settingWord.MatchString(name):
		m.kind = parameter
	case (timed || rateWord.MatchString(name)) && (relativeWord.MatchString(name) || strings.Contains(spelling, "%")):
		m.kind = incidental
	case rateWord.MatchString(name):
		m.kind, m.unit = rate, strings.Trim(rateWord.FindString(name), "_")
	case per != nil && !timed && !figure.IsTime(per[1]):
		m.kind, m.unit = rate, normalize(per[0])
	case timed || timeUnit != "":
		m.kind, m.unit = duration, timeUnit
		m.latency = latencyWord.MatchString(name) && !percentileWord.MatchString(name)
		m.spread = m.spread && timeUnit != "min"
	case parameterWord.MatchString(name):
		m.kind = parameter
	case counterWord.MatchString(name) && !relativeWord.MatchString(name):
		m.kind = counter
	case identifierName.MatchString(name):
		m.kind = identifier
	}
	return m
}

// mayMeasure reports whether a name is that of a throughput or a duration. It
// is asked of every word of a text, so it looks for a stem first.
func mayMeasure(spelling string, words []string) bool {
	hasStem := slices.ContainsFunc(words, func(word string) bool {
		return figure.IsTime(word) || slices.ContainsFunc(stems[:], func(stem string) bool { return strings.Contains(word, stem) })
	})
	if !hasStem {
		return false
	}
	kind := meaningOf(spelling).kind
	return kind == rate || kind == duration
}

var stems = [...]string{"ps", "pm", "tim", "lat", "dur", "thr", "band", "9", "50", "75"}

// timeUnitIn finds the unit in a name such as time_ms, "Time (s)" or p99_us_avg.
func timeUnitIn(spelling string) string {
	words := wordsOf(strings.NewReplacer("'s", "", "’s", "").Replace(spelling))
	for i, word := range slices.Backward(words) {
		// Outside brackets, "min" is a minimum; and a lone letter is a unit only at the end of a name.
		bracketed := strings.HasSuffix(spelling, ")") || strings.HasSuffix(spelling, "]")
		if figure.IsTime(word) && (word != "min" || bracketed) && (len(word) > 1 || i > 0 && i == len(words)-1) {
			return word
		}
	}
	return ""
}
