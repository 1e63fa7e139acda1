package block

import (
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/measure"
)

// Clock puts a time of a file on the clock that all inputs share. It reports false if the offset is not known.
type Clock func(lex.Moment) (measure.Instant, bool)

// Watch is what a block of the kind Witness saw of the server or the machine, by the
// clock of its own file. It has Waits, or Ticks and Gauges, or neither if it is a server's log.
type Watch struct {
	// First and Last are its earliest and latest times. They are zero if it has none.
	First, Last lex.Moment
	// IsLog marks a server's log, which its reader keeps. Zones are all the abbreviations that its times carry.
	IsLog bool
	Zones []string
	// DayInDoubt says that its dates, such as 03/04/26, were read with the month first, but may have the day first.
	DayInDoubt bool

	// Waits ascend in time. One without sessions says that none was at work.
	Waits []WaitSample
	// Unseen counts the samples that had no row, and so no time either.
	Unseen int

	// Ticks ascend in time. Each gauge has a value for each of them.
	Ticks  []Tick
	Gauges []Gauge
}

// Rank puts logs before wait samples, and those before monitors.
func (w *Watch) Rank() int {
	switch {
	case w.IsLog:
		return 0
	case w.Waits != nil:
		return 1
	}
	return 2
}

// WaitSample is one look at pg_stat_activity.
type WaitSample struct {
	At       lex.Moment
	Line     int
	Sessions []Session
}

// Session is one row of it, which may count several that are alike.
type Session struct {
	// Activity is shared between the rows that have the same.
	*Activity
	// PID is 0 if it was not selected. Count is 1 unless the query counted.
	PID, Count int32
	// Blockers are what pg_blocking_pids() gave, or nil.
	Blockers *[]int
}

// Activity has the columns of pg_stat_activity that say what a session does. Each is empty if it is NULL or was not selected.
type Activity struct {
	WaitType, WaitEvent, State, Backend, Application string
}

// Tick is one report of a system monitor. It covers the time from From to At.
type Tick struct {
	From, At lex.Moment
	Line     int
}

// Gauge is one figure of a system monitor, in its metric's unit. A value that is not known is NaN.
type Gauge struct {
	Metric metric.Metric
	// Device is empty for the machine as a whole.
	Device string
	Values []float64
}
