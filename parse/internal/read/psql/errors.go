package psql

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/paths"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// PlaceErrors ties errors that were saved apart from the output, as with
// 2>run1.err, to the timings that they spoil. It returns a note for each file of
// errors that it cannot place. A file that is left with an unexplained timing, one
// without a result where others have one, gets a note too.
func PlaceErrors(files []*block.File) []measure.Note {
	timed := sync.OnceValue(func() map[string][]*block.File {
		timed := map[string][]*block.File{}
		for _, file := range files {
			if file.Skipped == "" && file.Stored == nil && file.Kind() == block.Results {
				timed[path.Dir(file.Source)] = append(timed[path.Dir(file.Source)], file)
			}
		}
		return timed
	})
	var notes []measure.Note
	for _, file := range files {
		if lines := file.ErrorLines; len(lines) > 0 && !excludeSilent(file, timed()[path.Dir(file.Source)]) {
			notes = append(notes, note.LooseErrors.Say("This file reports %s, but it is not clear which measurement that spoils. None was left out for it.",
				unit.Plural(len(lines), "failed statement")).At(measure.Origin{Source: file.Source, Line: lines[0]}))
		}
	}
	for _, file := range files {
		silent := samplesOf(file, func(t block.Traits) bool { return t.Unexplained })
		if silent = slices.DeleteFunc(silent, func(s block.Sample) bool { return s.Excluded != "" }); len(silent) > 0 {
			file.Notes = append(file.Notes, note.SilentStatement.Say("No result precedes this timing (%d in the file are like it), though others have one. "+
				"It is counted, but its statement may have failed unseen.", len(silent)).At(silent[0].Origin))
		}
	}
	return notes
}

// excludeSilent excludes the timings without a result in the file beside the errors,
// if they are exactly as many as the errors. It reports whether it did.
//
//	run1.out  (1 row) / Time: 4.1 ms / Time: 0.2 ms
//	run1.err  ERROR:  division by zero               leaves out the 0.2 ms
func excludeSilent(errors *block.File, beside []*block.File) bool {
	if len(beside) > 1 {
		beside = group.Filter(beside, func(f *block.File) bool { return paths.Stem(f.Source) == paths.Stem(errors.Source) })
	}
	if len(beside) != 1 {
		return false
	}
	isSilent := func(t block.Traits) bool { return t.Silent && t.Counts() }
	silent := samplesOf(beside[0], isSilent)
	if len(silent) != len(errors.ErrorLines) {
		return false
	}
	for _, b := range beside[0].Blocks {
		b.Samples.Update(func(s *block.Sample) {
			if isSilent(s.Traits) {
				s.Excluded = sets.Failed
			}
		})
	}
	for i, sample := range silent {
		beside[0].Notes = append(beside[0].Notes, note.FailedStatement.Say("This statement has no result, and %s:%d has an error, so its time is left out.",
			errors.Source, errors.ErrorLines[i]).At(sample.Origin))
	}
	errors.Skipped = "it holds only the errors of " + beside[0].Source
	return true
}

func samplesOf(file *block.File, wanted func(block.Traits) bool) (samples []block.Sample) {
	for _, b := range file.Blocks {
		if b.Samples.Any(wanted) {
			samples = append(samples, b.Samples.Filter(func(s block.Sample) bool { return wanted(s.Traits) })...)
		}
	}
	return samples
}

// ErrorLines returns the numbers of the lines on which psql reports a failed statement.
func ErrorLines(doc *text.Doc) []int {
	var numbers []int
	for _, line := range doc.Lines {
		if !mayBeFailure(line.Text) {
			continue
		}
		// A server's log has the same words, after a prefix of its own.
		if at := failure.FindString(line.Text); at != "" && (strings.HasPrefix(at, "psql:") || !strings.Contains(at, ": ")) {
			numbers = append(numbers, line.Number)
		}
	}
	return numbers
}
