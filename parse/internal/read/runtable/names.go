package runtable

import (
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/regexp"
)

// kind is what a column holds, going by its name alone.
type kind int

const (
	_ kind = iota // the name tells nothing
	// parameter is something that people choose for a run, such as "clients".
	parameter
	// repeat is the number of a run, and moment its date or time.
	repeat
	moment
	// incidental is an output of the run, or its serial number, that nobody compares.
	incidental
	// identifier names a build or a file: a factor, unless each row has its own.
	identifier
	// measurement is what the catalogue of metrics knows.
	measurement
)

// meaning is all that a column's name tells.
type meaning struct {
	kind kind
	metric.Metric
	// vague marks a name that tables of every trade have, such as "time" or "duration".
	vague bool
}

// anyWord matches a normalized name that has one of the words.
func anyWord(words string) *regexp.Regexp {
	return regexp.MustCompile(`(?:^|_)(?:` + words + `)(?:_|$)`)
}

func wholeName(names string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + names + `)$`) }

const (
	planNames        = `(?:chosen_|actual_|query_)?plan(?:_type|_node)?|(?:top_|plan_)node|node_type`
	transactionNames = `(?:total_|num_)?(?:transactions|txns|xacts)`
)

var (
	repeatName = wholeName(`(?:` + lex.RunWords + `|sample|loop)(?:_?(?:no|nr|num|number|id|idx|index))?`)
	momentName = wholeName(`(?:\w+_)?(?:date|datetime|timestamp|ts|epoch)(?:_\w+)?|\w+_at|day|when|started|finished|(?:start|end|begin|finish|stop|unix)_?time`)
	serialName = wholeName(`seq|seqno|id|row|row_?(?:id|no|num|number)|line|no|nr|idx|pid|unnamed_0|` +
		`(?:\w+_)?(?:transactions|tx|xacts)_(?:actually_)?processed|processed(?:_transactions)?|(?:initial_)?conn(?:ection)?_time(?:_ms)?`)
	identifierName = anyWord(`commit|sha|hash|rev|revision|uuid|log|logfile|file|filename|comment|comments|note|notes|seed|lsn`)
	commitName     = wholeName(`(?:(?:git|pg|postgres|postgresql|head|build|source|short|full)_?)*(?:commit|sha1?|hash|rev|revision)(?:_?(?:id|hash|sha1?))?`)
	settingWord    = anyWord(`limit|target|timeout|delay|sleep|think|warmup|interval|threshold|track|injected|naptime`)
	parameterWord  = anyWord(`variant|version|branch|build|patch|config|mode|method|test|benchmark|bench|case|query|workload|script|scan|dataset|` +
		lex.FactorWords + `|worker|scaling|selectivity|concurrency|buffers|batch|n`)
	releaseName = wholeName(`pg|postgres|postgresql|(?:pg_?)?ver|release|major|server`)
	vagueName   = wholeName(`times?|duration|elapsed|runtime|lat|s|h|us|ms|ns|hours?|minutes?|mins|seconds?|p\d+|bandwidth`)
	// outcomeName is what a run reports of itself, though nobody compares it.
	outcomeName = wholeName(planNames + `|(?:result|output|plan)_(?:hash|md5|checksum|rows|count|size)|checksum|digest|md5|uuid|lsn|log|log_?(?:file|path)|stdout|stderr|` +
		`(?:rows?|tuples|records)_(?:returned|affected|out)|(?:actual|returned|est|estimated)_rows|(?:total_)?cost|` + transactionNames)
	// namesPlan is an outcome that people also force, to compare plans.
	namesPlan = wholeName(planNames)
	// namesTransactions is one that people also set, as with pgbench -t.
	namesTransactions = wholeName(transactionNames)
	switchWord        = wholeName(`on|off|true|false|yes|no|t|f`)
	// foreignName belongs to a statistics view or a system monitor, whose rows are not runs.
	foreignName = wholeName(`queryid|calls|datid|datname|relid|stats_reset|backend_type|kb_read_s|rkb_s|bread_s|wait_event|cmd|lon|lng|longitude`)
)

// meaningOf judges a column by its heading. A word for a setting outweighs one for a measurement.
//
//	latency (ms)      measurement
//	latency_limit_ms  parameter
//	query_time        measurement, though "query" alone is a parameter
//	commit            identifier
func meaningOf(spelling string) meaning {
	name := lex.Identifier(spelling)
	m := meaning{Metric: metric.OfHeading(spelling), vague: vagueName.MatchString(name)}
	timed := m.Measures() && m.Quantity != metric.Amount
	switch {
	case name == "" || serialName.MatchString(name):
		m.kind = incidental
	case repeatName.MatchString(name):
		m.kind = repeat
	case momentName.MatchString(name):
		m.kind = moment
	case settingWord.MatchString(name) || releaseName.MatchString(name) || !timed && parameterWord.MatchString(name):
		m.kind = parameter
	case timed && m.Is(metric.Relative):
		m.kind = incidental
	case m.Measures() && !m.Is(metric.Relative):
		m.kind = measurement
	case identifierName.MatchString(name):
		m.kind = identifier
	}
	return m
}
