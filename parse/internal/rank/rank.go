// Package rank settles which files of a folder count: results do, and the companions
// of their runs, but not the warm-up, copies, summaries and all else that lies beside them.
package rank

import (
	"path"
	"slices"
	"sync"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// grade says how surely a file holds the results of a benchmark. The lowest that an input has is used.
type grade int

const (
	// measured is what a program printed, or a table of runs.
	measured grade = iota
	// pasted is the same inside a document. Companions rank with it, so that they outrank loose tables but no results.
	pasted
	// loose is a table or a list that may be of anything.
	loose
	// told is a README, a summary or a script.
	told
)

func gradeOf(file *block.File) grade {
	name := path.Base(file.Path)
	isSure := func(b *block.Block) bool {
		return !b.Loose && b.Kind == block.Results && (b.Run != nil || b.Samples.Any(block.Traits.Counts))
	}
	printed := file.Has(func(b *block.Block) bool { return isSure(b) && b.ByBenchmark })
	switch isDocument := document.MatchString(name); {
	case file.Stored != nil:
		return measured
	case backup.MatchString(name), isDocument && (summary.MatchString(name) || manual.MatchString(file.Path)),
		!printed && (script.MatchString(name) || summary.MatchString(name) && file.Kind() == block.Results):
		return told
	case file.Kind() != block.Results:
		return pasted
	case !file.Has(isSure):
		return loose
	case isDocument:
		return pasted
	}
	return measured
}

// Options steer Sort.
type Options struct {
	// Base is the baseline's name, if the user gave it. History says that dates are points in time.
	Base    string
	History bool
	// Remembered has the names of the files that went into a stored result, which must pair with their like.
	Remembered map[string]bool
	// Ranked reports whether a file takes part.
	Ranked func(*block.File) bool
}

// Sort skips the files of one input that rank below its results, and those that only prepare them.
// It returns the error of a broken file that may be a result.
//
//	master/run1.log    used
//	master/warmup.log  set aside
//	master/sizes.csv   skipped, and so is README.md
func Sort(files []*block.File, options Options) error {
	skipLoads(group.Filter(files, options.Ranked))
	inside := group.Filter(files, func(f *block.File) bool { return f.Path != "" && f.Measures() && options.Ranked(f) })
	remembered := func(f *block.File) bool { return options.Remembered[path.Base(f.Path)] }
	setPreparationAside(slices.DeleteFunc(slices.Clone(inside), func(f *block.File) bool { return remembered(f) && lex.NamesPreparation(stem(f)) }), options)
	inside = group.Filter(inside, (*block.File).Measures)
	grades := group.MapOnAllCores(inside, gradeOf)
	best := slices.Min(append(grades, told))
	lead := sync.OnceValue(func() leaders { return leadersAmong(inside, best) })
	for i, file := range inside {
		if own := grades[i]; own > best && !remembered(file) && !lead().admit(file, own) {
			file.Skipped, file.Notes = reasons[own]+", and results lie beside it", nil
		}
	}
	for _, file := range group.Filter(files, func(f *block.File) bool { return f.Broken != nil }) {
		if best > pasted || lead().areLike(file) {
			return file.Broken
		}
	}
	return nil
}

var reasons = [...]string{pasted: "it is a document", loose: "its figures may be of anything", told: "it is a README, a summary, a script or a backup"}
