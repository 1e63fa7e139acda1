package compare

import (
	"github.com/pgverdict/pgverdict/measure"
)

// IOProfile is the I/O of one variant in one case, as the mean over its runs.
type IOProfile struct {
	Variant string         `json:"variant"`
	Case    measure.Labels `json:"case"`
	Runs    int            `json:"runs"`
	measure.Origin
	// SinceReset says that a run counts from a reset, not from a snapshot.
	SinceReset bool `json:"since_reset"`
	// ReadsWait says that reads are requests of any size and that read_time is
	// only the wait for them, as from PostgreSQL 18 on.
	ReadsWait bool `json:"reads_wait"`
	// RunTime is in milliseconds. It and Transactions come from the output beside the snapshots.
	RunTime      *float64 `json:"run_time"`
	Transactions *float64 `json:"transactions"`
	// Rows are those that did anything, the most I/O time first.
	Rows []IOFigures `json:"rows"`
	// Objects sum the rows of each object, so that WAL stands apart.
	Objects []IOFigures `json:"objects"`
	// Backends sum the rows of each backend type, the most I/O time first.
	Backends []IOFigures `json:"backends"`
	Total    IOFigures   `json:"total"`
}

// IOFigures are some rows' counters, and the figures that follow from them.
type IOFigures struct {
	Labels measure.Labels `json:"labels"`
	// Values are keyed as docs/io.md lists; one that is not known is absent.
	Values map[string]float64 `json:"values"`
	measure.Origin
}

// Latency is the distributions of one variant in one case, pooled over its runs.
type Latency struct {
	Variant string         `json:"variant"`
	Case    measure.Labels `json:"case"`
	Runs    int            `json:"runs"`
	// Pooled has no Run, and the Origin of the first. For logs, each of its
	// percentiles is the median of those of the runs.
	Pooled measure.Distribution `json:"pooled"`
	// Slower bounds the share of events that took 1, 10 and 100 ms or more.
	Slower []Tail `json:"slower"`
	// Unsupported names the percentiles with fewer than ten events beyond them.
	Unsupported []string `json:"unsupported"`
	// Story puts the modes in words.
	Story string `json:"story"`
}

// Tail bounds the fraction of events that took at least so many milliseconds.
type Tail struct {
	AtLeast float64 `json:"at_least"`
	Low     float64 `json:"low"`
	High    float64 `json:"high"`
}

// Description sums up the runs of one series that were not excluded.
type Description struct {
	// Series indexes the result's Series.
	Series int `json:"series"`
	// Case holds the labels that tell the series from others of its variant.
	Case measure.Labels `json:"case"`
	N    int            `json:"n"`
	Mean float64        `json:"mean"`
	// Geomean is nil unless all values are positive.
	Geomean *float64 `json:"geomean"`
	// CVPct is the sample standard deviation as a percentage of the mean.
	CVPct *float64 `json:"cv_pct"`
	Min   float64  `json:"min"`
	Max   float64  `json:"max"`
	// Percentiles are over runs, as percentile_cont computes them.
	Percentiles map[string]float64 `json:"percentiles"`
}
