package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/source"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse"
	"github.com/pgverdict/pgverdict/report"
)

// job is what sets one command apart from the others.
type job struct {
	inputs []string
	// variants says that the inputs are, or hold, the sides of a comparison.
	variants bool
	analyse  func(*measure.Set, compare.Options) (*compare.Result, error)
	inspect  bool
}

// run reads, analyses and writes. Bad outputs are found before the work starts.
func (c *call) run(j job) error {
	outputs, err := plannedOutputs(c.flags.format, c.flags.outputs)
	if err != nil {
		return err
	}
	line := &progressLine{out: c.stderr, columns: terminalColumns, now: time.Now, onInterrupt: beforeInterrupt}
	inputs, err := inputsOf(j.inputs, &source.Walker{Stdin: c.stdin, Watch: line.start()})
	if err != nil {
		return err
	}
	c.flags.parse.Compare, c.flags.parse.Base = j.variants, c.flags.compare.Base
	c.flags.parse.Keep = c.flags.labelsInUse()
	set, err := parse.Read(inputs, c.flags.parse)
	line.stop()
	if err != nil {
		return err
	}
	if err := refuseOverwritingInputs(outputs, inputs, set.Files, c.stdin); err != nil {
		return err
	}
	forgetOutputs(set, outputs)
	result, err := j.analyse(set, c.flags.compare)
	if err != nil {
		return withUnreadLine(err, set)
	}
	options := c.flags.report
	options.Inspect, options.Command = j.inspect, strings.Join(append([]string{"pgverdict"}, group.Map(c.args, label.ShellWord)...), " ")
	if err := writeOutputs(outputs, result, options); err != nil {
		return err
	}
	options.Width, options.Color = terminalStyle(c.stdout)
	return report.Write(c.stdout, c.flags.format, result, options)
}

// withUnreadLine adds the first line that could not be read, which may be why something is missing.
func withUnreadLine(err error, set *measure.Set) error {
	for _, n := range set.Notes {
		if note.BadLines.Is(n) {
			return fmt.Errorf("%w\n%s:%d: %s", err, n.Source, n.Line, n.Message)
		}
	}
	return err
}

// terminalStyle uses a wide terminal, up to the width at which prose still reads well.
func terminalStyle(w io.Writer) (width int, color bool) {
	file, isFile := w.(*os.File)
	if !isFile || !term.IsTerminal(int(file.Fd())) {
		return 0, false
	}
	if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns > 72 {
		width = min(columns-1, 120)
	}
	return width, os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}
