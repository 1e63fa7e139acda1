package cli

import (
	"github.com/spf13/cobra"

	"github.com/pgverdict/pgverdict/compare"
)

func (c *call) trendCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "trend INPUT...",
		Short: "Follow a history, and find the points where it changed",
		Long: `Reads dated or numbered folders and files, stored JSON results, or a table with
a date column. Each metric and case is a history of its own. It tells where the
level changed, by how much, between which commits, and whether the newest result
stands out. What is wrong now comes first.

A history needs 10 points, and a change shows 5 to 10 points after it came. The
exit status is 0 whatever is found; to stop a build, use check --history.`,
		Example: `  pgverdict trend nightly/ -o history.html
  pgverdict trend history/*.json --config pgverdict.toml
  pgverdict trend results.csv --x commit --value tps`,
		Args: needInputs,
		RunE: func(command *cobra.Command, args []string) error {
			if err := c.flags.applyConfig(command); err != nil {
				return err
			}
			c.flags.parse.History = true
			return c.run(job{inputs: args, analyse: compare.Trend})
		},
	}
	set := command.Flags()
	set.StringVar(&c.flags.compare.X, "x", "", "the `LABEL` that orders the points (default: their dates)")
	set.Var(percentFlag{&c.flags.compare.MarginPct}, "margin", "steps of less than half of this are ignored (default 2%)")
	set.StringVar(&c.flags.config, "config", "", "read margins and rules from a TOML `FILE`")
	c.flags.addWriting(command)
	c.flags.addReading(command)
	return command
}
