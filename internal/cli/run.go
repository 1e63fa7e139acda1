package cli

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/hide"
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
	// history are the inputs of --history.
	history []string
	// variants says that the inputs are, or hold, the sides of a comparison.
	variants bool
	analyse  func(*measure.Set, compare.Options) (*compare.Result, error)
	inspect  bool
}

// run reads, analyses and writes. Bad outputs are found before the work starts.
func (c *call) run(j job) error {
	c.began = time.Now()
	outputs, err := c.plannedOutputs()
	if err != nil {
		return err
	}
	if slices.Contains(j.inputs, "-") && slices.Contains(j.history, "-") {
		return errStdinTwice
	}
	c.flags.parse.Compare, c.flags.parse.Base = j.variants, c.flags.compare.Base
	c.flags.parse.Keep = c.flags.labelsInUse()
	reading := c.flags.parse
	reading.FoldDates = reading.History
	var history *measure.Set
	if len(j.history) > 0 {
		ofNights := reading
		ofNights.History, ofNights.FoldDates = true, true
		if history, err = c.read(j.history, ofNights, outputs); err != nil {
			return fmt.Errorf("--history: %w", err)
		}
		reading.Keep = slices.DeleteFunc(slices.Clone(reading.Keep), func(name string) bool { return name == c.flags.compare.X })
	}
	set, err := c.read(j.inputs, reading, outputs)
	if err != nil {
		return err
	}
	if err := c.hideSecrets(set, history); err != nil {
		return err
	}
	line := c.progressLine()
	defer line.stop()
	line.keepBusy("working out the result")
	notes := slices.Clone(set.Notes) // the rest, and the history, may go once the analysis has what it needs
	analysis := c.flags.compare
	analysis.ShareMaps, analysis.TakeSet, analysis.PackPoints, analysis.History = true, true, true, history
	analysis.DecimalPoint = reading.Decimal == '.'
	result, err := j.analyse(set, analysis)
	if err != nil {
		return withUnreadLine(err, notes)
	}
	options := c.flags.report
	options.Inspect, options.Command = j.inspect, strings.Join(append([]string{"pgverdict"}, group.Map(c.args, label.ShellWord)...), " ")
	shown := options
	shown.Width, shown.Color = terminalStyle(c.stdout)
	err = writeOutputs(outputs, result, options, line.stop)
	if err == nil && !slices.ContainsFunc(outputs, func(o output) bool { return o.fillsStdout }) {
		err = report.Write(c.stdout, c.flags.format, result, shown)
	}
	if err == nil {
		c.mentionMissingHeaders(outputs)
	}
	return err
}

// read refuses inputs that an output would replace.
func (c *call) read(args []string, options parse.Options, outputs []output) (*measure.Set, error) {
	line := c.progressLine()
	defer line.stop()
	inputs, err := inputsOf(args, &source.Walker{Stdin: c.stdin, Watch: line.start()})
	if err != nil {
		return nil, hide.Error(err, false)
	}
	options.HideConstants = false // hideSecrets does that, once all is read
	options.ShareMaps = true
	line.keepBusy("reading and joining the files")
	set, err := parse.Read(inputs, options)
	if err != nil {
		return nil, hide.Error(err, c.flags.parse.HideConstants)
	}
	if err := refuseOverwritingInputs(outputs, inputs, set.Files, c.stdin); err != nil {
		return nil, err
	}
	forgetOutputs(set, outputs)
	return set, nil
}

// withUnreadLine adds the first line that could not be read, which may be why something is missing.
func withUnreadLine(err error, notes []measure.Note) error {
	for _, n := range notes {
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
