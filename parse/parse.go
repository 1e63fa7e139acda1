// Package parse reads collected PostgreSQL output into a measure.Set. It tells
// formats apart by content, and groups files into runs, cases and variants by
// their names, as docs/inputs.md and docs/grouping.md describe.
package parse

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/hide"
	"github.com/pgverdict/pgverdict/internal/hist"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/rank"
	"github.com/pgverdict/pgverdict/parse/internal/stored"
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

// Read reads the inputs. A file inside an input that is in no known format is
// skipped with a note; an input without any measurement is an error.
// Passwords are hidden, in the set and in errors.
func Read(inputs []Input, options Options) (*measure.Set, error) {
	set, err := readWithSecrets(inputs, options)
	if err != nil {
		return nil, hide.Error(err, options.HideConstants)
	}
	hide.PasswordsIn(set)
	if options.HideConstants && options.History {
		hide.ConstantsIn(hide.HistoryAlone, set)
	} else if options.HideConstants {
		hide.ConstantsIn(hide.Together, set)
	}
	if !options.ShareMaps {
		sets.Unshare(set)
	}
	return set, nil
}

func readWithSecrets(inputs []Input, options Options) (*measure.Set, error) {
	if len(inputs) == 0 {
		return nil, errors.New("there is no input to read")
	}
	if err := options.check(); err != nil {
		return nil, err
	}
	if len(options.Percentiles) == 0 {
		options.Percentiles = hist.DefaultPercentiles()
	}
	r, err := newReading(options)
	if err != nil {
		return nil, err
	}
	defer r.serverLogs.Close()
	all, err := r.load(inputs)
	if err != nil {
		return nil, err
	}
	places, files, err := r.arrangeInputs(all)
	if err != nil {
		return nil, err
	}
	if err := refuseUnpairable(files); err != nil {
		return nil, err
	}
	set, err := r.join(places, files)
	if err != nil {
		return nil, err
	}
	return set, r.refuseLostSides(all, set)
}

// refuseUnpairable lets a result that was stored without its constants stand only beside itself, as in old.json#a old.json#b.
func refuseUnpairable(files []*block.File) error {
	measuring := group.Filter(files, (*block.File).Measures)
	for _, file := range group.Filter(measuring, isStored) {
		isOther := func(other *block.File) bool { return other.Source != file.Source }
		if slices.ContainsFunc(measuring, isOther) && hide.LacksConstants(&file.Stored.Set) {
			return fmt.Errorf("%s: %w", file.Source, hide.ErrUnpairable)
		}
	}
	return nil
}

// load reads the files of all inputs. Of several errors, it returns the one that reading them one by one would have met first.
func (r *reading) load(inputs []Input) (all []loaded, err error) {
	r.workers = startWorkers()
	var unread error
	for i := 0; i < len(inputs) && unread == nil; i++ {
		all = append(all, loaded{Input: inputs[i]})
		all[i].files, unread = r.readFiles(inputs[i])
	}
	r.workers.finish()
	r.labels = label.Drafts{} // its index may be large, and nothing more is read
	for i := range all {
		if err = r.workers.firstFault(all[i].files); err == nil && i == len(all)-1 {
			err = unread
		}
		if err == nil {
			all[i].files, err = r.settleInput(all[i].Input, all[i].files)
		}
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

var errEarlierFile = errors.New("an earlier file could not be read")

func (r *reading) readFiles(input Input) (files []*block.File, err error) {
	for file, err := range input.Files {
		var read *block.File
		if err == nil && r.workers.failed.Load() {
			err = errEarlierFile
		} else if err == nil {
			read, err = r.readFile(file)
		}
		if err != nil {
			return files, err
		}
		files = append(files, read)
	}
	return files, nil
}

// settleInput decides which of an input's files count.
func (r *reading) settleInput(input Input, files []*block.File) ([]*block.File, error) {
	if len(r.records) > 0 {
		files = r.applyRecords(files)
	}
	promotePlain(files)
	if err := r.settleStored(&input, files); err != nil {
		return nil, err
	}
	for _, file := range group.Filter(files, func(f *block.File) bool { return f.Stored != nil && !r.History }) {
		for _, record := range group.Filter(file.Stored.Files, func(record measure.File) bool { return record.Skipped == "" }) {
			r.remembered[path.Base(record.Source)] = true
		}
	}
	fits := func(f *block.File) bool {
		return f.Record == nil && (r.Pattern == "" || r.fits(path.Join(input.Path, f.Path)) || f.Kind() != block.Results)
	}
	if err := rank.Sort(files, rank.Options{Base: r.Base, History: r.History, Remembered: r.remembered, Ranked: fits}); err != nil {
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
	r.logs.Await(files[0])
	return files, files[0].Pick(input.Block)
}

// settleStored keeps the variant that the input picks. After a stored result's name, a number is one too.
func (r *reading) settleStored(input *Input, files []*block.File) error {
	hasRaw := slices.ContainsFunc(files, func(f *block.File) bool { return f.Stored == nil && f.Measures() })
	if hasRaw || !slices.ContainsFunc(files, func(f *block.File) bool { return f.Stored != nil }) {
		if input.Variant != "" {
			return fmt.Errorf("%s#%s: only pgverdict's own JSON has variants to pick by name; give a block's number, or use --where", input.Path, input.Variant)
		}
	} else if input.Block != 0 {
		input.Variant, input.Block = strconv.Itoa(input.Block), 0
	}
	kept, err := stored.SkipRestating(files, r.History)
	for i := 0; i < len(kept) && err == nil && input.Variant != ""; i++ {
		err = stored.Pick(kept[i], input.Variant)
	}
	return err
}

func requireContent(path string, files []*block.File) error {
	for _, file := range files {
		if file.Skipped == "" {
			return nil
		}
	}
	switch len(files) {
	case 0:
		return fmt.Errorf("%s: there are no files in it", path)
	case 1:
		return errors.New(whyUnread(files[0]))
	}
	return fmt.Errorf("%s: none of its %d files holds a measurement.\n%s", path, len(files), whyUnread(rank.Likeliest(files)))
}

// whyUnread lists the formats only where no reader had anything to say.
func whyUnread(file *block.File) string {
	if len(file.Notes) == 0 {
		return fmt.Sprintf("%s: %s.\n%s", file.Source, file.Skipped, formatHint)
	}
	n := file.Notes[0]
	return strings.TrimSpace(fmt.Sprintf("%s: no measurement was found in it.\nLine %d: %s\n%s", file.Source, n.Line, n.Message, n.Advice))
}
