package collect

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/runrecord"
)

// DryRun prints the commands of the runs that are still to be made. It starts nothing, and writes no file.
func DryRun(out io.Writer, e Experiment, call Call) error {
	c, err := open(e, call)
	if err != nil {
		return err
	}
	lines := append(group.Map(c.outline(), func(line string) string { return "# " + line }),
		"# psql also saves the settings, and the statistics views before and after each run.")
	var turns []turn
	for round := 1; round <= c.lastRound(); round++ {
		if turns = append(turns, c.pending(round)...); len(turns) > 0 && round == c.nextLook(round) {
			break
		}
	}
	if !c.NoWarmUp && len(turns) > 0 {
		turns = append(c.round(0), turns...)
	}
	for _, t := range turns {
		lines = append(append(lines, "", "# "+t.String()), c.commandsOf(t)...)
	}
	if c.UntilSettled {
		lines = append(lines, "", "# More rounds follow unless these give a verdict.")
	}
	_, err = fmt.Fprintln(out, strings.Join(group.Map(lines, label.Printable), "\n"))
	return err
}

func (c *collection) commandsOf(t turn) (lines []string) {
	folder := filepath.Join(c.Folder, t.folder())
	into := func(file string) string { return " > " + label.ShellWord(filepath.Join(folder, file)) }
	if c.Before != "" {
		lines = append(lines, c.beforeCommand(t).String())
	}
	if vacuum := t.variant.vacuum(); vacuum != nil && c.SQL == "" {
		lines = append(lines, vacuum.String()+"  # with an empty script, for its vacuum")
	}
	for _, name := range group.Unique(c.Samplers) {
		sampler, file := t.variant.sampler(name)
		lines = append(lines, sampler.String()+into(file)+" &")
	}
	load, results := c.load(t, folder)
	lines = append(lines, load.String()+into(results))
	if log := t.variant.serverLog; log != "" {
		lines = append(lines, "# what is new in "+log+" is copied")
	}
	if c.SQL != "" && c.Before != "" {
		lines = append(lines, c.beforeCommand(t).String())
	}
	if c.SQL != "" {
		lines = append(lines, t.explained(c.script).String()+into(runrecord.Plans)+"  # with EXPLAIN ANALYZE before each query")
	}
	return lines
}
