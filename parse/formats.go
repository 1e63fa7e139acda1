package parse

import (
	"bufio"
	"strings"

	"github.com/pgverdict/pgverdict/parse/internal/assemble"
	"github.com/pgverdict/pgverdict/parse/internal/crosstab"
	"github.com/pgverdict/pgverdict/parse/internal/found"
	"github.com/pgverdict/pgverdict/parse/internal/histogram"
	"github.com/pgverdict/pgverdict/parse/internal/iostat"
	"github.com/pgverdict/pgverdict/parse/internal/oneliner"
	"github.com/pgverdict/pgverdict/parse/internal/pgbench"
	"github.com/pgverdict/pgverdict/parse/internal/post"
	"github.com/pgverdict/pgverdict/parse/internal/psql"
	"github.com/pgverdict/pgverdict/parse/internal/results"
	"github.com/pgverdict/pgverdict/parse/internal/settings"
	"github.com/pgverdict/pgverdict/parse/internal/text"
	"github.com/pgverdict/pgverdict/parse/internal/txnlog"
)

// format is one kind of input. Its reader claims the lines that it
// understands. It returns no blocks for text that is not its own, and an
// error for text that is its own but broken.
type format struct {
	name string
	// hint names the format to someone whose file was not recognised. It
	// is empty for what only accompanies measurements.
	hint string
	read func(*text.Doc) ([]found.Block, error)
	// readTable stands for read where the options for result tables are needed.
	readTable func(*text.Doc, results.Options) ([]found.Block, error)

	// A format whose files may not fit in memory has these in place of read.
	// It takes the whole of a file whose first bytes it detects.
	detect func(head []byte) bool
	stream func(r *reading, format string, file *assemble.File, content *bufio.Reader) error
}

// formats lists the readers in the order in which they get their turn.
func formats() []format {
	return []format{
		{name: "stored", hint: "its own JSON", detect: mayBeStored, stream: (*reading).readStored},
		{name: "pgbench-log", hint: "pgbench logs", detect: txnlog.Detect, stream: (*reading).streamLog},
		{name: "histogram", hint: "pg_stat_io_histogram", read: histogram.Read},
		{name: "pg_stat_io", hint: "pg_stat_io", read: iostat.Read},
		{name: "trace", hint: "biolatency and bpftrace histograms", read: histogram.ReadTrace},
		{name: "settings", read: settings.ReadTable},
		{name: "one-liner", hint: "lines such as \"name base=1ms patch=2ms\"", read: oneliner.Read},
		{name: "results", readTable: results.ReadCertain},
		{name: "crosstab", hint: "tables with variants side by side", read: crosstab.Read},
		{name: "pgbench", hint: "pgbench output", read: pgbench.Read},
		{name: "results", hint: "tables with a row for each run", readTable: results.Read},
		{name: "psql", hint: `psql \timing and EXPLAIN ANALYZE`, read: psql.Read},
		{name: "numbers", hint: "numbers under a heading", read: post.ReadNumbers},
		{name: "settings", read: settings.ReadShown},
		{name: "settings", read: settings.ReadFile},
		{name: "results", readTable: results.Explain},
	}
}

func formatHint() string {
	var hints []string
	for _, f := range formats() {
		if f.hint != "" {
			hints = append(hints, f.hint)
		}
	}
	return "pgverdict reads: " + strings.Join(hints, "; ")
}
