// Package block holds what the readers hand over: the blocks of each file, and
// what is known of the file, before files are joined into a measure.Set.
//
// A file of results may have companions, such as a log or a pair of snapshots
// of the same run. It is then their leader.
package block

import (
	"slices"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/pace"
)

// Kind says what part a block plays in a run.
type Kind int

// The kinds. All but Results accompany results, if there are any.
const (
	Results Kind = iota
	Log
	Snapshots
	// Progress is what pgbench prints while it runs, without the summary.
	Progress
	Settings
	// Witness watched the server or the machine, and joins the runs of its time.
	Witness
	// Preparation is timed, but is no benchmark, as with SET.
	Preparation
)

// Block is a stretch of a file in one format. A reader ends a block at any
// line that it does not understand, blank lines aside, since that line may be
// the heading of something else.
type Block struct {
	Kind Kind
	// Format is the name in the table of formats, and Number counts from 1 within the file.
	Format string
	Number int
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
	// Baseline is set where such a block marks one variant as that, whatever its name.
	Baseline string
	// Loose marks a table that is not surely one of benchmark runs: no column is
	// named as a throughput or a time, or it is a monitor's samples, or it only
	// sums up runs. A table whose columns the user named is never loose.
	Loose bool
	// ByBenchmark marks what pgbench, sysbench or psql printed.
	ByBenchmark bool
	// Loads marks the time that loading data took, which is a result only where no benchmark followed.
	Loads bool
	// Typed marks what a person wrote, in which the ledger accounts for every number.
	Typed bool
	// Derived are the figures that its author worked out from the others.
	Derived []Derived
	// Labels hold for all of the block.
	Labels measure.Labels
	// Run is set when the block is one whole invocation, such as a pgbench
	// run. Its ID and Labels are filled in later.
	Run *measure.Run
	// OtherRuns says that each sample is all that is left of an invocation, as a bare tps line is.
	OtherRuns bool
	// PartOf is the invocation in another file that the block belongs to, if that is known.
	PartOf *measure.Run
	// Part is its place in a post.
	Part Part

	Samples Samples
	// Along is the name of a long history's column of dates, which the labels of its Samples lack. Each has its own in When.
	Along string
	// Builds are the labels that its Samples have in their Build instead.
	Builds    []string
	Timelines []measure.Timeline
	// Distributions are those of a log. Their labels are added to the run's.
	Distributions []measure.Distribution
	// Snapshots are in the order in which they were taken.
	Snapshots []Snapshot
	Settings  map[string]string
	// Pace is set for a run whose course is known, once its files are joined.
	Pace  *pace.Run
	Watch *Watch
}

// AreTyped reports whether a person wrote all the blocks.
func AreTyped(blocks []*Block) bool {
	return !slices.ContainsFunc(blocks, func(b *Block) bool { return !b.Typed })
}

// MostPastedRows is the longest table of runs that a person would paste. The ledger passes over longer ones.
const MostPastedRows = 500

// MayBePasted reports a block that is no longer than that.
func (b *Block) MayBePasted() bool { return b.LastLine-b.FirstLine <= MostPastedRows }

// Derived is an average, a spread or a difference, as it stands on the line of that number.
type Derived struct {
	Line int
	Text string
}

// Part is a block's place in a post or a mail: the side and the case that the
// text around it gives it. The zero value has none.
type Part struct {
	// Variants has one entry, or several if the block is a comparison in itself.
	Variants []measure.Variant
	// Case is the block's heading, where that tells cases apart.
	Case string
	// Quoted says that the block stands behind quote marks.
	Quoted bool
	// Repeats is the first line of the block that this one quotes, or 0.
	Repeats int
	// Prepares is the line of the heading that calls the block a warm-up or a load, or 0.
	Prepares int
	// CountedElsewhere says that the block was emptied, being only a quotation or a preparation.
	CountedElsewhere bool
}

// Sample is one value with all that says which series it belongs to.
type Sample struct {
	Traits
	Labels measure.Labels
	// Text is the number as it stands in its line. Readers of tables and of typed text set it, for the ledger.
	Text string
	measure.Sample
}

// Traits say what kind of figure a sample is.
type Traits struct {
	Metric string
	Unit   string
	Better measure.Direction
	Role   measure.Role
	// Unechoed marks the timing of a statement whose text is not known. Its
	// label "benchmark" is then only the result's header or the command tag,
	// or is absent.
	Unechoed bool
	// Silent marks a timing that psql printed with no result before it.
	// Unexplained says that others in its file have one, so it may have failed.
	Silent, Unexplained bool
	// Plan is set for an unechoed timing of EXPLAIN whose nodes were printed.
	Plan *Plan
	// Comment is the one that leads an echoed statement.
	Comment string
	// Tree is set for one of the samples of each plan.
	Tree *Tree
}

// TraitsOf are those of one of the catalogue's metrics.
func TraitsOf(m *metric.Metric, role measure.Role) Traits {
	return Traits{Metric: m.Name, Unit: m.Unit, Better: m.Better(), Role: role}
}

// NewSample makes a sample of such a metric, without labels.
func NewSample(m metric.Metric, role measure.Role, value measure.Sample) Sample {
	return Sample{Traits: TraitsOf(&m, role), Labels: measure.Labels{}, Sample: value}
}

// Series returns the one that the sample belongs to, without runs.
func (s *Sample) Series() measure.Series {
	return measure.Series{Metric: s.Metric, Unit: s.Unit, Better: s.Better, Role: s.Role, Labels: s.Labels, Unechoed: s.Unechoed}
}

// Counts reports a result or a detail, not mere setup.
func (t Traits) Counts() bool { return t.Role != measure.Setup }

// Snapshot is one reading of cumulative counters.
type Snapshot struct {
	measure.Origin
	// View is nil for latency histograms.
	View *metric.View
	// At is zero if the input does not say when it was taken.
	At lex.Moment
	// Whole says that the counts began with this reading, as a trace's do, so
	// that nothing is to be subtracted.
	Whole bool
	Rows  []Row
}

// Row is one row of a statistics view, or one histogram.
type Row struct {
	Labels measure.Labels
	Line   int
	// Values are keyed by the view's column names; NULL is absent.
	Values map[string]float64
	// Buckets are in milliseconds.
	Buckets []measure.Bucket
	// EdgeSlack is as in measure.Distribution.
	EdgeSlack float64
	// StatsReset is empty if it is NULL or was not selected.
	StatsReset string
	// TimeSlack is how far a statement's total time may be off, in milliseconds, where it comes from a rounded mean.
	TimeSlack float64
	key       string
}

// Key is that of its labels.
func (r *Row) Key() string {
	if r.key != "" {
		return r.key
	}
	return label.Key(r.Labels)
}

// SetLabels spares Key its work.
func (r *Row) SetLabels(labels label.Keyed) { r.Labels, r.key = labels.Labels, labels.Key }
