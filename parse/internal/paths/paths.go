// Package paths reads meaning from the names of files and folders: which
// variant and case a file belongs to, and which files make up one run.
//
//	master/q1-run2.txt         variant master, case q1, second run
//	master/q1-run2.before.csv  a companion of that file, which is its leader
//	patched/q7-run1.txt        variant patched, case q7, first run
//
// Each component of a path becomes a name. One step after another gives some of its
// fields a role, for all files at once and on the evidence of their content. What is
// left names the case.
package paths

import (
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// Input is one argument of the command.
type Input struct {
	// Name is empty unless the user gave one.
	Name string
	Path string
}

// Options steer Arrange.
type Options struct {
	// Compare makes each of several inputs a variant, or finds the variants inside one.
	Compare bool
	// Base is the baseline's name, if the user gave it.
	Base string
	// Pattern is the value of --pattern, which replaces the guesses at variants, cases and runs.
	Pattern string
	// History takes dates and numbers in the paths for points in time.
	History bool
}

// Arrangement is what the paths say as a whole.
type Arrangement struct {
	// Variants are those that the inputs and the paths stand for.
	Variants []measure.Variant
	// Pattern states the reading, if a short one does.
	Pattern string
	Notes   []measure.Note
}

// arrangement is the work in progress.
type arrangement struct {
	Options
	inputs []Input
	files  []*entry
	stored storedCases
	labels label.Store
	// recorded says that the records of collect place the files.
	recorded bool
	// fromPaths says that a field of the paths gave the variants.
	fromPaths bool
	// inLabels are the variants that were cut out of a label's values.
	inLabels []string
	// strays are the results that have no variant, though their like do.
	strays []*entry
	doubts []doubt
	notes  []measure.Note
}

// Arrange gives each file its Place, and skips those that have none.
func Arrange(inputs []Input, used []*block.File, options Options) (Arrangement, error) {
	a := &arrangement{Options: options, inputs: inputs, stored: storedCasesOf(used)}
	a.files = group.Map(used, func(f *block.File) *entry { return &entry{File: f, kind: f.Kind()} })
	nameAfterPicks(inputs, used)
	var variants []string
	if inputsAreVariants(inputs, options.Compare) {
		variants = inputNames(inputs)
	}
	splitPaths(inputs, a.files, variants)
	if a.recorded = a.areRecorded(); !a.recorded {
		findSideFolders(a.files, options.Compare && variants == nil)
	}
	switch {
	case a.recorded:
		variants = a.applyRecords(variants)
	case options.Pattern != "":
		if err := a.applyPattern(); err != nil {
			return Arrangement{}, err
		}
	default:
		a.findRoles(variants == nil)
	}
	a.fillPlaces()
	a.setCopiesAside()
	pairByDate(a.files)
	join(a.files)
	joinRecorded(a.files)
	if options.Pattern == "" && !a.recorded {
		a.findCases()
	}
	return a.finish(variants), nil
}

// findRoles chooses what each field of the paths stands for.
func (a *arrangement) findRoles(withVariants bool) {
	if !a.History { // which seldom asks
		findContents(a.files)
	}
	dropLeadingFolders(a.files)
	if a.History {
		findPoints(a.files)
	}
	separateAtDots(a.files, a.Base)
	if withVariants {
		a.findVariants()
		separateAtDots(a.files, "") // the variants may be versions
	}
	a.findRepeats()
	a.dropSideWords()
}

// setAside skips some files.
func (a *arrangement) setAside(files []*entry, reason string) {
	for _, file := range files {
		file.Skipped, file.Notes = reason, nil
	}
	a.files = group.Filter(a.files, func(f *entry) bool { return f.Skipped == "" })
}

func (a *arrangement) finish(given []string) Arrangement {
	done := Arrangement{Notes: append(a.notes, group.Map(a.doubts, a.noteOf)...)}
	done.Variants = group.Map(given, func(name string) measure.Variant {
		return measure.Variant{Name: name, Baseline: a.Compare && name == given[0]}
	})
	for _, name := range a.inLabels {
		done.Variants = append(done.Variants, measure.Variant{Name: name})
	}
	if a.Pattern == "" && !a.History && a.inLabels == nil && !a.recorded {
		done.Pattern = a.describe(doubt{})
	}
	for _, file := range a.files {
		file.finishPlace(a.Options)
		if n := len(done.Variants); file.Skipped == "" && (n == 0 || done.Variants[n-1].Name != file.variant()) {
			done.Variants = append(done.Variants, measure.Variant{Name: file.variant()})
		}
	}
	return done
}

// inputsAreVariants reports whether each input is one variant. A comparison
// of a single input has to find its variants inside it.
func inputsAreVariants(inputs []Input, compare bool) bool {
	if compare {
		return len(inputs) > 1
	}
	return slices.ContainsFunc(inputs, func(in Input) bool { return in.Name != "" })
}

// countDistinct counts the different keys of the items.
func countDistinct[T any, K comparable](items []T, key func(T) K) int {
	seen := map[K]bool{}
	var latest K
	for i, item := range items {
		if k := key(item); i == 0 || k != latest {
			seen[k], latest = true, k
		}
	}
	return len(seen)
}

// varies reports whether they have more than one.
func varies[T any, K comparable](items []T, key func(T) K) bool {
	if len(items) < 2 {
		return false
	}
	first := key(items[0])
	return slices.ContainsFunc(items[1:], func(item T) bool { return key(item) != first })
}
