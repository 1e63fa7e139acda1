package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/hist"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/measure"
)

func (c *call) checkCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "check BASE NEW | INPUT | --history INPUT NEW",
		Short: "Compare, and set the exit status for CI",
		Long: `Compares like compare, corrects for the number of comparisons, and holds every
run of NEW to the budgets. One INPUT without variants is held to the budgets
alone. Reports are written whatever the outcome.

With --history, NEW is judged against earlier results and the spread between
their nights. They are read as by trend, and --x then names what orders them.

Exit status:
  0  passed
  1  a regression, or a broken budget
  2  a wrong call, or input that cannot be used
  3  no judgement is possible, as with a missing benchmark or an aborted run`,
		Example: `  pgverdict check baseline.json patched/ -o junit.xml -o summary.md
  pgverdict check results/ --limit 'latency_p99<=20ms' --limit 'tps>=5000'
  pgverdict check master/ patched/ --config pgverdict.toml
  pgverdict check --history nightly/ tonight/`,
		Args: needInputs,
		RunE: func(command *cobra.Command, args []string) error {
			if err := c.flags.applyConfig(command); err != nil {
				return err
			}
			c.flags.addBudgetedPercentiles()
			if len(c.flags.history) > 0 {
				return c.run(job{inputs: args, history: c.flags.history, analyse: c.check})
			}
			// With budgets to check, q1.txt and q2.txt are cases, not variants in want of a baseline.
			variants := len(args) > 1 || len(c.flags.compare.Limits) == 0 || c.flags.compare.Base != ""
			return c.run(job{inputs: args, variants: variants, analyse: c.check})
		},
	}
	set := command.Flags()
	set.StringArrayVar(&c.flags.compare.Limits, "limit", nil, "a `BUDGET` such as 'latency_p99<=20ms' (repeatable)")
	set.BoolVar(&c.flags.compare.Strict, "strict", false, "exit 3 on an inconclusive comparison")
	set.StringArrayVar(&c.flags.history, "history", nil, "earlier results, an `INPUT` that takes the place of BASE (repeatable)")
	c.flags.addJudging(command)
	c.flags.addWriting(command)
	c.flags.addSweep(command)
	c.flags.addReading(command)
	return command
}

func (c *call) check(set *measure.Set, options compare.Options) (*compare.Result, error) {
	result, err := compare.Check(set, options)
	if err == nil {
		c.status = map[compare.Outcome]int{compare.Passed: statusDone, compare.Failed: statusFailed, compare.Undecided: statusUndecided}[result.Gate.Outcome]
	}
	return result, err
}

var budgetedMetric = regexp.MustCompile(`[\w.]+`)

// addBudgetedPercentiles computes each percentile that a budget names.
func (f *flags) addBudgetedPercentiles() {
	for _, limit := range f.compare.Limits {
		percent, named := metric.PercentOf(budgetedMetric.FindString(limit))
		if !named {
			continue
		}
		if len(f.parse.Percentiles) == 0 {
			f.parse.Percentiles = hist.DefaultPercentiles()
		}
		if !slices.Contains(f.parse.Percentiles, percent) {
			f.parse.Percentiles = append(f.parse.Percentiles, percent)
		}
	}
}
