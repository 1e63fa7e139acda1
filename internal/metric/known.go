package metric

import (
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// known is filled while the package is initialised, and never changes afterwards.
var known = map[string]Metric{}

func define(m Metric) Metric {
	known[m.Name] = m
	return m
}

func duration(name, title string, traits Trait) Metric {
	return define(Metric{Name: name, Unit: unit.Milliseconds, Quantity: Duration, Title: title, Traits: traits})
}

func distribution(name, heading string, traits Trait) Metric {
	return define(Metric{Name: name, Unit: unit.Milliseconds, Quantity: Duration, Heading: heading, Traits: traits})
}

// The metrics that pgverdict itself names. Those of statistics views are in views.go.
var (
	TPS              = define(Metric{Name: "tps", Unit: unit.TPS, Spelled: unit.TPS, Quantity: Rate, Title: "Throughput"})
	LoadTime         = duration("load_time", "Load time", 0)
	LoadStepTime     = duration("load_step_time", "", Part)
	Time             = duration("time", "The time", 0)
	ExecutionTime    = duration("execution_time", "Execution time", 0)
	PlanningTime     = duration("planning_time", "", 0)
	ConnectionTime   = duration("connection_time", "", 0)
	LatencyAvg       = duration("latency_avg", "Average latency", Latency)
	LatencyStddev    = duration("latency_stddev", "", Latency|Spread)
	LagAvg           = duration("lag_avg", "", 0)
	StatementLatency = duration("statement_latency", "", Latency)
	FailedShare      = define(Metric{Name: "failed_pct", Unit: unit.Percent, Quantity: Share, Traits: Failure})
	SkippedShare     = define(Metric{Name: "skipped_pct", Unit: unit.Percent, Quantity: Share, Traits: Failure})
)

// The blocks that the top node of a plan counts: all that it used, those of them that it had to read, and those of temporary files that it wrote.
var (
	Buffers     = define(Metric{Name: "plan_buffers", Quantity: Amount})
	BuffersRead = define(Metric{Name: "plan_buffers_read", Quantity: Amount})
	TempBlocks  = define(Metric{Name: "plan_temp_blocks", Quantity: Amount})
)

// The metrics of distributions.
var (
	TransactionLatency = distribution("latency", "Transactions", Latency)
	ServiceTime        = distribution("service_time", "Service time: latency less the lag", Part)
	Lag                = distribution("lag", "Schedule lag", Part)
	IOLatency          = distribution("io_latency", "", Latency)
)

const perTransaction = "_per_txn"

// Of looks a metric up. One that is not pgverdict's own is judged by its words.
func Of(name string) Metric {
	if m, own := known[name]; own {
		return m
	}
	if total, each := strings.CutSuffix(name, perTransaction); each {
		return Of(total).PerTransaction()
	}
	whole, figure := SplitFigure(name)
	if _, ranked := PercentOf(name); ranked && known[whole].Quantity == Duration {
		m := known[whole].Figure(figure)
		m.Traits |= Percentile
		return m
	}
	if latest := lastJudged.Load(); latest != nil && latest.name == name {
		return latest.Metric
	}
	m := OfHeading(name)
	lastJudged.Store(&judged{name, m})
	return m
}

type judged struct {
	name string
	Metric
}

// lastJudged spares the series of a long table, which have one name, its judging.
var lastJudged atomic.Pointer[judged]

// PerTransaction returns the metric divided by a run's transactions.
func (m Metric) PerTransaction() Metric {
	m.Name, m.Total, m.Title = m.Name+perTransaction, m.Name, ""
	return m
}

// Counter is the metric's name, or that of its total if it is per transaction.
func (m Metric) Counter() string {
	if m.Total != "" {
		return m.Total
	}
	return m.Name
}

// Figure returns the metric of one figure of a distribution, such as "p99" or "max".
func (m Metric) Figure(figure string) Metric {
	m.Name, m.Title = m.Name+"_"+figure, ""
	return m
}

// SplitFigure undoes Figure: "io_latency_p99" gives "io_latency" and "p99".
func SplitFigure(name string) (distribution, figure string) {
	at := strings.LastIndexByte(name, '_')
	return name[:max(0, at)], name[at+1:]
}

// PercentOf returns 99.9 for "latency_p99.9". It reports false for a name that is no percentile of another.
func PercentOf(name string) (float64, bool) {
	whole, figure := SplitFigure(name)
	digits, isRank := strings.CutPrefix(figure, "p")
	if !isRank || whole == "" || !lex.StartsWithDigit(digits) {
		return 0, false
	}
	percent, err := strconv.ParseFloat(digits, 64)
	return percent, err == nil && percent <= 100
}

// OfSeries is Of for a series, whose own unit holds.
func OfSeries(s measure.Series) Metric {
	m := Of(s.Metric)
	if s.Derived {
		m = OfDerived(s.Metric)
	}
	m.Unit = s.Unit
	return m
}

// IsShare is a quick test for the quantity Share.
func IsShare(name string) bool { return known[name].Quantity == Share }
