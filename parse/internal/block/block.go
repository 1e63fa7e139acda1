// Package block holds what a reader finds in one file, before files are
// joined into runs, cases and variants.
package block

import (
	"time"

	"github.com/pgverdict/pgverdict/measure"
)

// Block is a stretch of a file in one format. A reader ends a block at any
// line that it does not understand, blank lines aside, since that line may be
// the heading of something else.
type Block struct {
	// FirstLine and LastLine are line numbers, inclusive.
	FirstLine, LastLine int
	// Content says in a few words what the block holds, for inspect.
	Content string
	// Heading is set where the block's own line says what it is of.
	Heading string
	// Compares says that the block is a comparison in itself, such as a table
	// with a column for each variant. Its samples have the label "variant",
	// and are compared with each other only.
	Compares bool
	// Labels hold for all of the block.
	Labels measure.Labels
	// Run is set when the block is one whole invocation, such as a pgbench
	// run. Its ID and Labels are filled in later.
	Run *measure.Run

	Samples   []Sample
	Timelines []measure.Timeline
	// Distributions are those of a log. Their labels are added to the run's.
	Distributions []measure.Distribution
	// Snapshots are in the order in which they were taken.
	Snapshots []Snapshot
	Settings  map[string]string
}

// Sample is one value with all that says which series it belongs to.
type Sample struct {
	Metric string
	Unit   string
	Better measure.Direction
	Role   measure.Role
	Labels measure.Labels
	// Unechoed marks the timing of a statement whose text is not known. Its
	// label "benchmark" is then only the result's header or the command tag,
	// or is absent.
	Unechoed bool
	// Silent marks a timing that no result precedes.
	Silent bool
	measure.Sample
}

// Snapshot is one reading of cumulative counters: either rows of pg_stat_io
// or latency histograms, never both.
type Snapshot struct {
	measure.Origin
	// At is the zero time if the input does not say when it was taken.
	At time.Time
	// Whole says that the counts began with this reading, as a trace's do, so
	// that nothing is to be subtracted.
	Whole      bool
	IO         []IORow
	Histograms []Histogram
}

// IORow is one row of pg_stat_io.
type IORow struct {
	Labels measure.Labels
	Line   int
	// Counters are keyed as in measure.IO; NULL is absent.
	Counters map[string]float64
	// OpBytes is 0 if the row has none.
	OpBytes float64
	// StatsReset is empty if it is NULL or was not selected.
	StatsReset string
}

// Histogram is the latencies under one set of labels, in milliseconds.
type Histogram struct {
	Labels     measure.Labels
	Line       int
	Buckets    []measure.Bucket
	StatsReset string
}
