package cli

import (
	"github.com/spf13/cobra"

	"github.com/pgverdict/pgverdict/compare"
)

func (c *call) compareCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "compare BASE NEW... | INPUT",
		Short: "Judge variants against a baseline",
		Long: `Each argument is one variant, and the first is the baseline. With one argument
the variants are inside it, and the baseline is the one whose name says so
(master, main, base, before, old, ...) or the one that --base names.

Each change gets a 95% interval and one of four verdicts: regressed, improved,
no change (within the margin), or inconclusive, with the runs that would settle
it. The exit status is 0 whatever the verdict.`,
		Example: `  pgverdict compare master/ patched/ -o report.html
  pgverdict compare old=a.txt v2=b.txt v3=c.txt --margin 1%
  pgverdict compare results/ --pattern '{variant}/{benchmark}-{run}.txt'`,
		Args: needInputs,
		RunE: func(command *cobra.Command, args []string) error {
			if err := c.flags.applyConfig(command); err != nil {
				return err
			}
			return c.run(job{inputs: args, variants: true, analyse: compare.Compare})
		},
	}
	c.flags.addJudging(command)
	c.flags.addWriting(command)
	c.flags.addSweep(command)
	c.flags.addReading(command)
	return command
}
