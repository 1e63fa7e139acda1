package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/collect"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/hide"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/parse"
)

func (c *call) collectCommand() *cobra.Command {
	var e collect.Experiment
	var how collect.Call
	var dryRun bool
	command := &cobra.Command{
		Use:   "collect -o FOLDER --variant NAME=CONNINFO... [flags] [-- PGBENCH-OPTION...]",
		Short: "Make interleaved runs with pgbench or psql, and judge them",
		Long: `Runs your own pgbench on each variant, in rounds of a balanced order after a
warm-up. It saves each run with its log, the settings and the statistics views,
and ends with the verdict. It resets no statistics and changes no setting.

--sql runs psql in place of pgbench. The file's statements ARE EXECUTED, twice
in every run: timed, and under EXPLAIN ANALYZE. Nothing is rolled back.

The command of --before finds PGVERDICT_VARIANT, PGVERDICT_CASE and
PGVERDICT_ROUND (0 in the warm-up) in its environment, and the variant's server
in PGHOST, PGPORT and their kin.

Exit status: 0 whatever the verdict, 2 after a failure, 130 after an interrupt.
Finished runs are always kept, and --resume goes on.`,
		Example: `  pgverdict collect -o results --variant base=port=5432 --variant new=port=5433 -- -S -T30
  pgverdict collect -o results --variant base= --variant lz4="options='-c wal_compression=lz4'" \
      --before 'psql -Xqc checkpoint' --sweep clients=1,8,32 -- -n -T30
  pgverdict collect -o results --variant base= --variant nojit="options='-c jit=off'" --sql q.sql
  pgverdict collect -o results --resume`,
		RunE: func(command *cobra.Command, args []string) error {
			switch {
			case len(args) > 0 && command.ArgsLenAtDash() != 0:
				return fmt.Errorf("%q is no flag of collect; put pgbench's options after --", hide.Passwords(args[0]))
			case how.Folder == "":
				return fmt.Errorf("collect needs a folder for the runs, as in:\n%s", command.Example)
			case command.Flags().Changed("rounds") && e.Rounds < 1:
				return errors.New("--rounds: write 1 or more; a verdict takes 2, and a good one 5")
			}
			if e.Options = args; dryRun {
				return collect.DryRun(c.stdout, e, how)
			}
			return c.collect(e, how)
		},
	}
	set := command.Flags()
	set.SortFlags = false
	set.StringVarP(&how.Folder, "output", "o", "", "the `FOLDER` for the runs; it must be new or empty")
	set.StringArrayVar(&e.Variants, "variant", nil, "a variant as `NAME=CONNINFO`; two or more, the baseline first")
	set.StringArrayVar(&e.OwnOptions, "options", nil, "pgbench's options for one variant, as `NAME=OPTIONS` (repeatable)")
	set.StringVar(&e.Before, "before", "", "a shell `COMMAND` to run before each run, such as a restart")
	set.StringArrayVar(&e.Sweeps, "sweep", nil, "run at each value of clients or of a variable: `NAME=V1,V2` (repeatable)")
	set.StringVar(&e.SQL, "sql", "", "execute and time the statements of a `FILE`, and save their plans")
	set.IntVar(&e.Rounds, "rounds", 0, "the `NUMBER` of runs of each variant and case (default 5)")
	set.BoolVar(&e.UntilSettled, "until-settled", false, "look after 5, 10, 20 and 40 rounds, and stop at the first verdict")
	set.Var(timeFlag{&how.MaxTime}, "max-time", "start no round that would end later (default 1h under --until-settled)")
	set.Var(percentFlag{&e.MarginPct}, "margin", "the largest change that counts as none (default 2%)")
	set.BoolVar(&e.NoWarmUp, "no-warm-up", false, "leave the warm-up out, as when --before makes every run cold")
	set.StringSliceVar(&e.Samplers, "sample", nil, "also sample these `KINDS`: "+strings.Join(collect.Samplers(), ", "))
	set.StringArrayVar(&e.ServerLogs, "server-log", nil, "copy each run's stretch of the log at `[NAME=]PATH`, a file or a folder")
	set.BoolVar(&dryRun, "dry-run", false, "print the commands, and run none")
	set.BoolVar(&how.Resume, "resume", false, "go on with the experiment in FOLDER")
	return command
}

// collect makes the runs, and then does what compare would.
func (c *call) collect(e collect.Experiment, how collect.Call) error {
	how.Progress = c.stderr
	if file, isFile := c.stdin.(*os.File); isFile && term.IsTerminal(int(file.Fd())) {
		how.Terminal = file
	}
	how.Compare = func() (*compare.Result, error) {
		set, err := c.read([]string{how.Folder}, parse.Options{Compare: true}, nil)
		if err != nil {
			return nil, err
		}
		return compare.Compare(set, compare.Options{})
	}
	// A reader of the progress that goes away does not end the runs.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), interrupts()...)
	err := collect.Run(ctx, e, how)
	stop()
	signal.Reset(syscall.SIGPIPE)
	if errors.Is(err, collect.ErrInterrupted) {
		c.complain(err)
		c.status = statusInterrupted
		return nil
	} else if err != nil {
		return err
	}
	c.args, c.flags.format = []string{"compare", how.Folder}, "text"
	_, _ = fmt.Fprintf(c.stderr, "Done. For the page: pgverdict %s -o report.html\n\n", label.Printable(strings.Join(group.Map(c.args, label.ShellWord), " "))) // the verdict matters more
	return c.run(job{inputs: []string{how.Folder}, variants: true, analyse: compare.Compare})
}
