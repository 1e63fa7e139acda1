// Package cli is the command line: flags, inputs, outputs and exit statuses.
package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/memory"
)

// The exit statuses.
const (
	statusDone      = 0
	statusFailed    = 1
	statusUnusable  = 2
	statusUndecided = 3
	// statusInterrupted is what a shell reports after Ctrl-C.
	statusInterrupted = 130
)

// call is one invocation of the program.
type call struct {
	args           []string
	stdin          io.Reader
	stdout, stderr io.Writer
	flags          flags
	status         int
	// began is when the reading did.
	began time.Time
}

// Run runs the command that args name, and returns its exit status.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	c := &call{args: args, stdin: stdin, stdout: stdout, stderr: stderr, status: statusDone}
	root := c.rootCommand()
	root.SetArgs(append([]string{}, args...)) // nil would mean the process's own
	if err := root.Execute(); err != nil {
		c.complain(err)
		return statusUnusable
	}
	return c.status
}

func (c *call) complain(err error) {
	lines := group.Map(strings.Split(strings.TrimSpace(err.Error()), "\n"), label.Printable)
	_, _ = fmt.Fprintln(c.stderr, "pgverdict:", strings.Join(lines, "\n")) // there is nowhere left to report to
}

func (c *call) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "pgverdict",
		Short: "Did PostgreSQL get slower, by how much, and how sure are we?",
		Long: `pgverdict tells whether PostgreSQL got slower, by how much, and how surely. It
works offline, on files; only collect, which makes the runs, reaches a server.

It reads pgbench's output and logs, psql's timings, EXPLAIN ANALYZE, server logs,
statistics views, latency histograms, result tables and mails, and tells them
apart by content.

An INPUT is a file, a folder, an archive, - for standard input, NAME=PATH or
NAME=GLOB to name a variant, PATH#N for block N as inspect lists it, or
FILE.json#VARIANT for one side of a stored comparison.

The manual in docs/ and the recorded runs in testdata/example come with the
source and with each release.`,
		Example: `  pgverdict compare master/ patched/ -o report.html
  pgverdict check master/ patched/ --limit 'latency_p99<=20ms'
  pgverdict report before.csv after.csv
  pgverdict inspect results/`,
		Version: version(), SilenceUsage: true, SilenceErrors: true,
	}
	root.SetUsageTemplate(helpEndingInExamples)
	root.SetIn(c.stdin)
	root.SetOut(c.stdout)
	root.SetErr(c.stderr)
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, command.CommandPath())
	})
	root.AddCommand(c.compareCommand(), c.checkCommand(), c.trendCommand(), c.reportCommand(), c.inspectCommand(), c.collectCommand())
	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() {
		if command.Name() == "completion" {
			command.Example = "  source <(pgverdict completion bash)\n  pgverdict completion fish > ~/.config/fish/completions/pgverdict.fish"
		}
	}
	return root
}

// Command returns the tree of commands, for generating completions and man pages.
func Command() *cobra.Command { return (&call{}).rootCommand() }

func needInputs(command *cobra.Command, args []string) error {
	if len(args) == 0 {
		return fmt.Errorf("%s needs a file or a folder to read, as in:\n%s", command.Name(), command.Example)
	}
	return nil
}

// Main is Run for the program itself, which sets the pace of the garbage collector unless its user has.
func Main() int {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") == "" {
		memory.Pace()
	}
	return Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
}
