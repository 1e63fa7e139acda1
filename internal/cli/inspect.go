package cli

import (
	"github.com/spf13/cobra"

	"github.com/pgverdict/pgverdict/compare"
)

func (c *call) inspectCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "inspect INPUT...",
		Short: "Show how each file is read",
		Long: `Lists each file's blocks with their format, lines and labels, the run that they
were joined to, and what was skipped. Give PATH#N to any command to use block N
alone.`,
		Example: `  pgverdict inspect results/
  pgverdict inspect results/ --pattern '{variant}/{benchmark}-{run}.txt'`,
		Args: needInputs,
		RunE: func(_ *cobra.Command, args []string) error {
			return c.run(job{inputs: args, analyse: compare.Describe, inspect: true})
		},
	}
	c.flags.addReading(command)
	c.flags.addWriting(command)
	return command
}
