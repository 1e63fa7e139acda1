// Package hyperfine reads what hyperfine writes under --export-json, and turns down its other forms, which lack the runs.
package hyperfine

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/table"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

const (
	commandLabel = "command"
	wallClock    = "time_wall_clock"
	// nanosecond is the step of hyperfine's clock, in milliseconds.
	nanosecond = 1e-6
)

// benchmark is one command under one set of parameters.
type benchmark struct {
	command    string
	parameters measure.Labels
	runs       []measure.Sample
}

// Read returns one block for a file of hyperfine's JSON, or for several in a row.
func Read(doc *text.Doc) ([]block.Block, error) {
	if refuseSummaries(doc) || !slices.ContainsFunc(doc.Lines, func(line text.Line) bool { return text.ContainsAny(line.Text, `"command"`) }) {
		return nil, nil
	}
	tree := table.FindTree(doc)
	if tree == nil || !slices.ContainsFunc(tree.Values, isExport) {
		return nil, nil
	}
	if tree.Fault != nil {
		return nil, tree.Fault
	}
	b := block.Block{FirstLine: doc.Lines[0].Number, LastLine: doc.Lines[len(doc.Lines)-1].Number}
	for _, export := range tree.Values {
		benchmarks, err := readExport(doc, export)
		if err != nil {
			return nil, err
		}
		for i, name := range commandNames(benchmarks) {
			for _, run := range benchmarks[i].runs {
				sample := block.NewSample(metric.Time, measure.Primary, run)
				sample.Labels = label.Merge(measure.Labels{commandLabel: name}, benchmarks[i].parameters)
				b.Samples.Add(sample)
			}
		}
	}
	b.Content = unit.Plural(b.Samples.Len(), "run")
	doc.Claim(0, len(doc.Lines)-1)
	return []block.Block{b}, nil
}

// child is nil if there is none of that key, or no node.
func child(n *table.Node, key string) *table.Node {
	if n == nil {
		return nil
	}
	if i := slices.IndexFunc(n.Children, func(c *table.Node) bool { return c.Key == key }); i >= 0 {
		return n.Children[i]
	}
	return nil
}

func childrenOf(n *table.Node, key string) []*table.Node {
	return cmp.Or(child(n, key), &table.Node{}).Children
}

func cellOf(n *table.Node, key string) string {
	return strings.TrimSpace(cmp.Or(child(n, key), &table.Node{}).Cell)
}

// resultsOf also takes the bare list that "jq .results" leaves.
func resultsOf(export *table.Node) []*table.Node {
	if export.Shape == table.Array {
		return export.Children
	}
	return childrenOf(export, "results")
}

func isExport(n *table.Node) bool {
	return slices.ContainsFunc(resultsOf(n), func(result *table.Node) bool {
		has := func(key string) bool { return child(result, key) != nil }
		return has("command") && (has("mean") && has("user") && has("system") || child(child(result, "summary"), wallClock) != nil ||
			slices.ContainsFunc(childrenOf(result, "measurements"), func(m *table.Node) bool { return child(m, wallClock) != nil }))
	})
}

func readExport(doc *text.Doc, export *table.Node) ([]benchmark, error) {
	if !isExport(export) {
		return nil, doc.At(export.Line, errors.New("this JSON is not hyperfine's, as the rest of the file is; give it a file of its own"))
	}
	var benchmarks []benchmark
	for _, result := range resultsOf(export) {
		times, codes, err := runsOf(doc, result)
		if err != nil {
			return nil, err
		}
		command := cmp.Or(cellOf(result, "name"), cellOf(result, "command"))
		if command == "" || len(times) == 0 {
			return nil, doc.At(result.Line, errors.New("this result of hyperfine lacks its command or the time of each run; give the file as --export-json wrote it"))
		}
		b := benchmark{command: command, parameters: parametersOf(result)}
		for _, time := range times {
			seconds, err := strconv.ParseFloat(time.Cell, 64)
			if err != nil || !(seconds >= 0) || math.IsInf(seconds*1000, 0) {
				return nil, doc.At(time.Line, fmt.Errorf("%.40q is no time in seconds", time.Cell))
			}
			b.runs = append(b.runs, measure.Sample{Value: seconds * 1000, Resolution: nanosecond, Origin: doc.Origin(time.Line)})
		}
		if err := b.excludeFailed(doc, codes); err != nil {
			return nil, err
		}
		benchmarks = append(benchmarks, b)
	}
	return benchmarks, nil
}

// runsOf returns the times and the exit codes: two lists in 1.x, and an object for each run in 2.x.
func runsOf(doc *text.Doc, result *table.Node) (times, codes []*table.Node, err error) {
	times, codes = childrenOf(result, "times"), childrenOf(result, "exit_codes")
	for _, run := range childrenOf(result, "measurements") {
		clock := child(run, wallClock)
		if child(clock, "value") == nil || cellOf(clock, "unit") != "second" {
			return nil, nil, doc.At(run.Line, fmt.Errorf("this run has no %s in seconds", wallClock))
		}
		if times = append(times, child(clock, "value")); child(run, "exit_code") != nil {
			codes = append(codes, child(run, "exit_code"))
		}
	}
	return times, codes, nil
}

// parametersOf knows the one nameless parameter of versions before 1.11 too.
func parametersOf(result *table.Node) measure.Labels {
	parameters := measure.Labels{}
	if only := cellOf(result, "parameter"); only != "" {
		parameters["parameter"] = only
	}
	for _, parameter := range childrenOf(result, "parameters") {
		if parameter.Key != "" {
			parameters[parameter.Key] = cmp.Or(strings.TrimSpace(parameter.Cell), cellOf(parameter, "value"))
		}
	}
	return parameters
}

// excludeFailed leaves out the runs that --ignore-failure let through. Versions before 1.12 give no codes.
func (b benchmark) excludeFailed(doc *text.Doc, codes []*table.Node) error {
	if len(codes) == 0 {
		return nil
	}
	if len(codes) != len(b.runs) {
		return doc.At(codes[0].Line, fmt.Errorf("the result has %s for %s, so it is not known which runs failed",
			unit.Plural(len(codes), "exit code"), unit.Plural(len(b.runs), "time")))
	}
	var failed []*table.Node
	for i, code := range codes {
		if status, err := strconv.ParseFloat(code.Cell, 64); err != nil || status != 0 {
			b.runs[i].Excluded, failed = sets.Failed, append(failed, code)
		}
	}
	if len(failed) > 0 {
		how := "exit status " + failed[0].Cell
		if failed[0].Cell == "" {
			how = "a signal"
		}
		doc.Note(failed[0].Line, note.FailedCommand.Say("%d of %s of %.80q failed, %s with %s, and %s left out.", len(failed), unit.Plural(len(b.runs), "run"),
			b.command, phrase.Agree(len(failed), "ending", "the first"), how, phrase.Agree(len(failed), "is", "are")))
	}
	return nil
}
