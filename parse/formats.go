package parse

import (
	"bufio"
	"cmp"

	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/runrecord"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/read/activity"
	"github.com/pgverdict/pgverdict/parse/internal/read/crosstab"
	"github.com/pgverdict/pgverdict/parse/internal/read/histogram"
	"github.com/pgverdict/pgverdict/parse/internal/read/hyperfine"
	"github.com/pgverdict/pgverdict/parse/internal/read/oneliner"
	"github.com/pgverdict/pgverdict/parse/internal/read/pgbench"
	"github.com/pgverdict/pgverdict/parse/internal/read/pgbench/txnlog"
	"github.com/pgverdict/pgverdict/parse/internal/read/pgstat"
	"github.com/pgverdict/pgverdict/parse/internal/read/prose"
	"github.com/pgverdict/pgverdict/parse/internal/read/psql"
	"github.com/pgverdict/pgverdict/parse/internal/read/runtable"
	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog"
	"github.com/pgverdict/pgverdict/parse/internal/read/settings"
	"github.com/pgverdict/pgverdict/parse/internal/read/sysbench"
	"github.com/pgverdict/pgverdict/parse/internal/read/system"
	"github.com/pgverdict/pgverdict/parse/internal/stored"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// format is a row of the table of inputs. To add one, write its reader in a
// package under internal/read, and give it a row in textFormats.
type format struct {
	// name is what inspect calls the reader's blocks. A reader of several formats names them itself.
	name string
	// read claims the lines that it understands. It returns no blocks for text
	// that is not its own, and an error for text that is its own but broken.
	read   func(*text.Doc) ([]block.Block, error)
	writer writer
	// weighsFigures marks a reader that takes a text or leaves it by its figures, and not by the shapes of its lines alone.
	weighsFigures bool
	// opens, if set, knows the first line of a file that is likely to be wholly this reader's.
	opens func(line string) bool
}

// readInto gives a file the blocks that the format's reader finds in it.
func (f format) readInto(file *block.File, doc *text.Doc) error {
	blocks, err := f.read(doc)
	if err != nil && f.writer == byBenchmark {
		return err
	} else if err != nil {
		return postpone(file, err)
	}
	for i := range blocks {
		b := &blocks[i]
		b.Format, b.Typed, b.ByBenchmark = cmp.Or(f.name, b.Format), f.writer == byPerson, f.writer == byBenchmark
		b.Loose = b.Loose || b.Typed
		file.Blocks = append(file.Blocks, b)
	}
	return nil
}

// writer is who writes a format, which says how much its marks prove.
type writer int

const (
	// byBenchmark is surely a result, and so an error in it ends the call.
	byBenchmark writer = iota
	// byAnyProgram is a table or a dump, such as monitors write too.
	byAnyProgram
	// byPerson is typed, and counts only where there is nothing better.
	byPerson
)

// textFormats lists the readers in the order of their turns. Each sees only the
// lines that those before it left, so the more exact the marks of a format, the
// earlier it stands. One with both an exact and a loose form has a row for each.
func textFormats(tables runtable.Options) []format {
	return []format{
		// Known by fixed column names; later readers would take these for results.
		{name: "histogram", read: histogram.Read, writer: byAnyProgram},
		{read: pgstat.Read, writer: byAnyProgram, opens: pgstat.Opens},
		{name: metric.WALPosition.Name, read: pgstat.ReadPositions, writer: byAnyProgram},

		{name: "sysbench", read: sysbench.Read, writer: byBenchmark},
		{name: "hyperfine", read: hyperfine.Read, writer: byAnyProgram},
		{name: "trace", read: histogram.ReadTrace, writer: byAnyProgram},
		{name: "settings", read: settings.ReadTable, writer: byAnyProgram},
		{name: "results", read: tables.ReadJSON, writer: byAnyProgram, weighsFigures: true},
		{name: "psql", read: psql.ReservePlans, writer: byBenchmark},

		// Comparisons that an author wrote. Stacked one-liners look like a table,
		// and the factors in a table of runs look like variants side by side.
		{name: "one-liner", read: oneliner.Read, writer: byPerson},
		{name: "results", read: tables.ReadCertain, writer: byAnyProgram, weighsFigures: true},
		{name: "crosstab", read: crosstab.Read, writer: byPerson, weighsFigures: true},

		// Output of programs. psql goes last, since it takes any table for a query's result.
		{name: pgbench.Format, read: pgbench.Read, writer: byBenchmark, opens: pgbench.Opens},
		{name: "results", read: tables.Read, writer: byAnyProgram, weighsFigures: true},
		{name: "psql", read: psql.Read, writer: byBenchmark},

		// No marks of their own: what is left over.
		{name: "numbers", read: prose.ReadNumbers, writer: byPerson, weighsFigures: true},
		{name: "time", read: prose.ReadShellTimes, writer: byAnyProgram},
		{name: "settings", read: settings.ReadAlone, writer: byAnyProgram},
	}
}

// lastResorts have their turn only on a file in which the others found no result, and nothing that looks like one.
// The last word is advice on making a table of the file.
func lastResorts(tables runtable.Options) []format {
	return []format{
		{name: "pgbench-init", read: pgbench.ReadLoads, writer: byBenchmark},
		{name: "crosstab", read: crosstab.ReadPlain, writer: byPerson},
		{name: "numbers", read: prose.ReadPlainItems, writer: byPerson},
		{name: "results", read: tables.Explain, writer: byAnyProgram},
	}
}

// yieldsTo reports whether a block leaves a last resort nothing to do. Snapshots may stand around a
// load, but what is typed around them only tells how they were taken.
func (f format) yieldsTo(b *block.Block) bool {
	return b.Kind == block.Results || b.Kind == block.Progress || f.writer == byPerson && b.Kind != block.Settings
}

// streamedFormat takes the whole of a file whose first bytes it detects, before
// that is cut into lines. It is for files that may not fit in memory as lines.
type streamedFormat struct {
	detect func(head []byte) bool
	stream func(r *reading, file *block.File, content *bufio.Reader) error
}

func streamedFormats() []streamedFormat {
	return []streamedFormat{
		{runrecord.IsStamped, (*reading).streamRecord},
		{stored.MayBe, (*reading).streamStored},
		{txnlog.Detect, (*reading).streamLog},
		{serverlog.Detect, (*reading).streamServerLog},
		// Last, since any other text may have samples in it.
		{hasSamples, (*reading).streamSamples},
	}
}

// sampleFormat is what a sampler prints. Its reader takes its lines out of a stream, and leaves the others to the next.
type sampleFormat struct {
	detect func(head []byte) bool
	// read returns no block, but a note, for samples that cannot be used.
	read func(*text.Stream) (*block.Block, error)
}

func sampleFormats() []sampleFormat {
	return []sampleFormat{
		{system.DetectIostat, system.ReadIostat},
		{system.DetectVmstat, system.ReadVmstat},
		{activity.Detect, activity.Read},
	}
}

// formatHint is for someone whose file was not recognised.
const formatHint = "pgverdict reads the output of pgbench, sysbench, psql and EXPLAIN ANALYZE, hyperfine's JSON,\n" +
	"server logs, statistics views, wait samples, latency histograms, tables of results, and posts;\n" +
	"docs/inputs.md has the forms."
