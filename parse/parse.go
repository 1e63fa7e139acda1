// Package parse reads collected PostgreSQL output into a measure.Set. It tells
// formats apart by content, and groups files into runs, cases and variants by
// their names, as docs/inputs.md and docs/grouping.md describe.
package parse

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"time"

	"github.com/pgverdict/pgverdict/internal/hist"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/assemble"
	"github.com/pgverdict/pgverdict/parse/internal/layout"
	"github.com/pgverdict/pgverdict/parse/internal/results"
)

// Input is one file, or one tree of files.
type Input struct {
	// Name is the name of its variant. If it is empty, Path gives one.
	Name string
	// Path is where the input is, with slashes. It is never opened.
	Path string
	// Block, if not 0, keeps only the block of that number.
	Block int
	// Variant, if not empty, keeps only that variant of a stored result.
	Variant string
	// Files yields the input's files. Each is read before the next is asked for.
	Files iter.Seq2[File, error]
}

// Text is an Input of one file, which results and errors call by its path.
func Text(path string, content io.Reader) Input {
	return Input{Path: path, Files: func(yield func(File, error) bool) { yield(File{Source: path, Content: content}, nil) }}
}

// File is one file of an input.
type File struct {
	// Source is how results and errors refer to the file.
	Source string
	// Path is its place inside the input, with slashes; empty if it is the input.
	Path string
	// Content is UTF-8 text.
	Content io.Reader
	// Lines has the number to report for each line of Content, if that was
	// decoded from a file with other lines, such as a mail. It may be nil.
	Lines []int
	// Skipped is the reason why there is no Content, if there is one.
	Skipped string
}

// Options steer Read. The zero value reads files in order to describe them.
type Options struct {
	// Compare makes each of several inputs a variant, the first one the
	// baseline, or finds the variants inside a single input.
	Compare bool
	// History takes dates and build numbers, in paths and in tables, for points in time.
	History bool
	// Base is the baseline's name, which helps to find the variants.
	Base string
	// Pattern takes labels from paths, as in "{variant}/{benchmark}-{run}.txt".
	Pattern string
	// Decimal is '.' or ',' to settle numbers such as 1,234 that a table leaves open.
	Decimal rune
	// Percentiles are those that distributions carry, from 0 to 100. The
	// default is 50, 90, 95, 99 and 99.9.
	Percentiles []float64
	// Skip leaves out the start of each pgbench run that has a log or progress lines.
	Skip time.Duration
	// LogColumn is "lag" or "retries", to say what the seventh column of a log
	// is where no summary does. If it is empty, that is guessed.
	LogColumn string

	// Columns names the columns of a result table, in place of its header if it has one.
	Columns []string
	// Values are the columns that were measured, as NAME or NAME:UNIT. The
	// first also says what numbers without a name are.
	Values []string
	// Factors are the columns that tell cases apart. Keep are more of them,
	// which a table need not have, and which leave the others to be inferred.
	Factors, Keep []string
	// Better has "higher" or "lower", alone or after "NAME=".
	Better []string
	// Missing are the cells that mark a run without a result.
	Missing []string
	// Derive adds columns, each as "NAME=ARITHMETIC".
	Derive []string
}

func (o Options) tables() results.Options {
	return results.Options{
		Columns: o.Columns, Values: o.Values, Factors: o.Factors, Keep: o.Keep, Better: o.Better, Missing: o.Missing, Derive: o.Derive,
		History: o.History,
	}
}

func (o Options) check() error {
	if err := o.tables().Check(); err != nil {
		return err
	}
	for _, percent := range o.Percentiles {
		if !(percent >= 0 && percent <= 100) {
			return fmt.Errorf("%v is no percentile; they run from 0 to 100", percent)
		}
	}
	if o.Skip < 0 {
		return fmt.Errorf("a skip of %s is less than none", o.Skip)
	}
	if !slices.Contains([]string{"", "lag", "retries"}, o.LogColumn) {
		return fmt.Errorf("a log's seventh column is lag or retries, not %q", o.LogColumn)
	}
	return nil
}

// Read reads the inputs. A file inside an input that is in no known format is
// skipped with a note; an input without any measurement is an error.
func Read(inputs []Input, options Options) (*measure.Set, error) {
	if len(inputs) == 0 {
		return nil, errors.New("there is no input to read")
	}
	if err := options.check(); err != nil {
		return nil, err
	}
	if len(options.Percentiles) == 0 {
		options.Percentiles = hist.DefaultPercentiles()
	}
	r := newReading(options)
	var files []*assemble.File
	places := make([]layout.Input, len(inputs))
	for i, input := range inputs {
		read, err := r.readInput(input)
		if err != nil {
			return nil, err
		}
		for _, file := range read {
			file.Input = i
		}
		// Settings may be named beside the runs that they belong to, but are no variant.
		alone := options.Compare && input.Name == "" || i == len(inputs)-1 && !slices.ContainsFunc(files, (*assemble.File).Measures)
		if alone && !slices.ContainsFunc(read, (*assemble.File).Measures) {
			return nil, fmt.Errorf("%s: it holds settings, but no measurement. %s", input.Path, formatHint())
		}
		files, places[i] = append(files, read...), layout.Input{Name: input.Name, Path: input.Path}
	}
	return assemble.Set(places, files, assemble.Options{
		Layout:      layout.Options{Compare: options.Compare, Base: options.Base, Pattern: options.Pattern, History: options.History},
		Percentiles: options.Percentiles,
		Logs:        assemble.LogOptions{Skip: options.Skip, Column: options.LogColumn},
	})
}

func (r *reading) readInput(input Input) ([]*assemble.File, error) {
	var files []*assemble.File
	for file, err := range input.Files {
		if err != nil {
			return nil, err
		}
		read, err := r.readFile(file)
		if err != nil {
			return nil, err
		}
		files = append(files, read)
	}
	if err := settleStored(&input, files); err != nil {
		return nil, err
	}
	if err := requireContent(input.Path, files); err != nil {
		return nil, err
	}
	if input.Block == 0 {
		return files, nil
	}
	if files[0].Path == "" && files[0].Skipped == "" {
		files = files[:1] // a mail's text, without its attachments
	}
	if len(files) > 1 {
		return nil, fmt.Errorf("%s#%d: a block number needs a single file, and this holds %d", input.Path, input.Block, len(files))
	}
	return files, files[0].KeepBlock(input.Block)
}

func requireContent(path string, files []*assemble.File) error {
	for _, file := range files {
		if file.Skipped == "" {
			return nil
		}
	}
	switch len(files) {
	case 0:
		return fmt.Errorf("%s: there are no files in it", path)
	case 1:
		return fmt.Errorf("%s: %s. %s", files[0].Source, files[0].Skipped, formatHint())
	}
	return fmt.Errorf("%s: none of its %d files holds a measurement (%s: %s). %s",
		path, len(files), files[0].Source, files[0].Skipped, formatHint())
}
