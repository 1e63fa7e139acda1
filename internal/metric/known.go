package metric

import (
	"strings"

	"github.com/pgverdict/pgverdict/internal/unit"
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

// The metrics that pgverdict itself names. Those of statistics views are in views.go.
var (
	TPS              = define(Metric{Name: "tps", Unit: unit.TPS, Spelled: unit.TPS, Quantity: Rate, Title: "Throughput"})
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

// The metrics of distributions.
var (
	TransactionLatency = duration("latency", "", Latency)
	ServiceTime        = duration("service_time", "", Part)
	Lag                = duration("lag", "", Part)
	IOLatency          = duration("io_latency", "", Latency)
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
	if whole, figure := SplitFigure(name); isRank(figure) && known[whole].Quantity == Duration {
		m := known[whole].Figure(figure)
		m.Traits |= Percentile
		return m
	}
	return OfHeading(name)
}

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

func isRank(figure string) bool {
	return len(figure) > 1 && figure[0] == 'p' && strings.Trim(figure[1:], "0123456789.") == ""
}
