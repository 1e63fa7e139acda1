package cli

import (
	"github.com/spf13/cobra"

	"github.com/pgverdict/pgverdict/compare"
)

func (c *call) reportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "report INPUT...",
		Short: "Describe measurements: summaries, percentiles, I/O, timelines",
		Long: `Describes the inputs without comparing them. Files whose names differ only in
a run number or a date are repeats, and snapshots named as a pair (before/after,
pre/post, start/end) are subtracted.`,
		Example: `  pgverdict report run1.txt run2.txt run3.txt
  pgverdict report before.csv after.csv -o io.html
  psql -e -c '\timing on' -f queries.sql 2>&1 | pgverdict report -`,
		Args: needInputs,
		RunE: func(_ *cobra.Command, args []string) error {
			return c.run(job{inputs: args, analyse: compare.Describe})
		},
	}
	c.flags.addWriting(command)
	c.flags.addSweep(command)
	c.flags.addReading(command)
	return command
}
