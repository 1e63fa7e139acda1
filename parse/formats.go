package parse

import (
	"strings"

	"github.com/pgverdict/pgverdict/parse/internal/found"
	"github.com/pgverdict/pgverdict/parse/internal/histogram"
	"github.com/pgverdict/pgverdict/parse/internal/iostat"
	"github.com/pgverdict/pgverdict/parse/internal/pgbench"
	"github.com/pgverdict/pgverdict/parse/internal/psql"
	"github.com/pgverdict/pgverdict/parse/internal/settings"
	"github.com/pgverdict/pgverdict/parse/internal/text"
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
}

// formats lists the readers in the order in which they get their turn.
func formats() []format {
	return []format{
		{"histogram", "pg_stat_io_histogram", histogram.Read},
		{"pg_stat_io", "pg_stat_io", iostat.Read},
		{"trace", "biolatency and bpftrace histograms", histogram.ReadTrace},
		{"settings", "", settings.ReadTable},
		{"pgbench", "pgbench output", pgbench.Read},
		{"psql", `psql \timing and EXPLAIN ANALYZE`, psql.Read},
		{"settings", "", settings.ReadFile},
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
