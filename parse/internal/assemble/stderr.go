package assemble

import (
	"fmt"
	"path"
	"regexp"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/paths"
)

// placeErrors ties errors that were saved apart from the output, as with
// 2>run1.err, to the timings that they spoil, or warns that it cannot.
func (a *assembly) placeErrors(all []*File) {
	timed := map[string][]*File{}
	for _, file := range a.files {
		if file.Kind == paths.Results {
			folder := path.Dir(file.Source)
			timed[folder] = append(timed[folder], file)
		}
	}
	for _, file := range all {
		aborted := file.Kind == paths.Progress && file.leader == nil &&
			slices.ContainsFunc(file.Blocks, func(b Block) bool { return b.Run != nil && b.Run.Excluded == "aborted" })
		switch {
		case aborted && len(timed) > 0:
			a.noteLooseErrors(file, file.Blocks[0].FirstLine, "an aborted run")
		case len(file.errorLines) > 0 && !a.excludeSilent(file, timed[path.Dir(file.Source)]):
			a.noteLooseErrors(file, file.errorLines[0], unit.Plural(len(file.errorLines), "failed statement"))
		}
	}
}

// excludeSilent succeeds if the errors' sibling has exactly as many timings without a result.
func (a *assembly) excludeSilent(errors *File, beside []*File) bool {
	if len(beside) > 1 {
		beside = group.Filter(beside, func(f *File) bool { return paths.Stem(f.Source) == paths.Stem(errors.Source) })
	}
	if len(beside) != 1 {
		return false
	}
	var silent []*block.Sample
	for _, block := range beside[0].Blocks {
		for i := range block.Samples {
			if block.Samples[i].Silent && counts(block.Samples[i]) {
				silent = append(silent, &block.Samples[i])
			}
		}
	}
	if len(silent) != len(errors.errorLines) {
		return false
	}
	beside[0].Notes = slices.DeleteFunc(beside[0].Notes, func(n measure.Note) bool { return n.Code == "silent-statement" })
	for i, sample := range silent {
		sample.Excluded = "failed"
		beside[0].Notes = append(beside[0].Notes, measure.Note{
			Code: "failed-statement", Severity: measure.Warning, Origin: sample.Origin, Advice: "Correct the statement and measure it again.",
			Message: fmt.Sprintf("This statement has no result, and %s:%d has an error, so its time is left out.", errors.Source, errors.errorLines[i]),
		})
	}
	errors.Skipped = "it holds only the errors of " + beside[0].Source
	return true
}

func (a *assembly) noteLooseErrors(file *File, line int, what string) {
	a.set.Notes = append(a.set.Notes, measure.Note{
		Code: "loose-errors", Severity: measure.Warning, Origin: measure.Origin{Source: file.Source, Line: line},
		Message: fmt.Sprintf("This file reports %s, but it is not clear which measurement that spoils. None was left out for it.", what),
		Advice:  "Save errors in the same file as the output (2>&1).",
	})
}

var digits = regexp.MustCompile(`\d+`)

// noteMissingRuns warns of a file without results among its like, as a crash leaves behind.
func (a *assembly) noteMissingRuns(all []*File) {
	shape := func(f *File) string { return fmt.Sprint(f.Input, digits.ReplaceAllString(f.Source, "0")) }
	measured := map[string]bool{}
	for _, file := range a.files {
		measured[shape(file)] = measured[shape(file)] || file.Kind == paths.Results
	}
	for _, file := range all {
		if file.Skipped != "" && !file.Unmatched && file.Path != "" && measured[shape(file)] {
			a.set.Notes = append(a.set.Notes, measure.Note{
				Code: "missing-run", Severity: measure.Warning, Origin: measure.Origin{Source: file.Source},
				Message: "This file is named like the runs beside it, but has no result. The run may have crashed.",
				Advice:  "Look into the file, and remove it once you know why.",
			})
		}
	}
}
