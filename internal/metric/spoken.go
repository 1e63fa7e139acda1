package metric

import "strings"

// spoken has the names that people would say otherwise. The columns of statistics views keep theirs, which their users know.
var spoken = map[string]string{
	ExecutionTime.Name: "execution time", PlanningTime.Name: "planning time", ConnectionTime.Name: "connection time",
	LoadTime.Name: "load time", LoadStepTime.Name: "time of the step", LatencyAvg.Name: "average latency", LatencyStddev.Name: "latency stddev",
	LagAvg.Name: "average lag", StatementLatency.Name: "statement latency", FailedShare.Name: "share of failures", SkippedShare.Name: "share of skips",
	ServiceTime.Name: "service time", IOLatency.Name: "I/O latency", IOTime.Name: "I/O time", MeanExecTime.Name: "mean time",
	StatementDuration.Name: "duration", StatementMean.Name: "mean duration",
}

// Spoken writes a metric's name for a sentence or a table: "p99 latency". Flags, rules, JSON and CSV have the name itself.
func Spoken(name string) string {
	if words, has := spoken[name]; has {
		return words
	}
	if total, each := strings.CutSuffix(name, perTransaction); each {
		return Spoken(total) + " per transaction"
	}
	whole, figure := SplitFigure(name)
	if _, ranked := PercentOf(name); (ranked || figure == "max" || figure == "mean") && known[whole].Quantity == Duration {
		return figure + " " + Spoken(whole)
	}
	return name
}

// IsOfHistogram reports a percentile that was estimated from a histogram of I/O. Such figures explain a benchmark's own.
func IsOfHistogram(name string) bool {
	whole, _ := SplitFigure(name)
	return whole == IOLatency.Name
}
