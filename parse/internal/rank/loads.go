package rank

import (
	"slices"

	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// skipLoads passes over the files that only time the loading of data, if anything beside them is a benchmark, or may be one.
//
//	init.log, run1.log      init.log is skipped
//	init.log, numbers.txt   it is too, even if nothing says what the numbers are
//	init.log, README.md     it is the result
func skipLoads(files []*block.File) {
	loads := func(f *block.File) bool { return f.Path != "" && f.Has(func(b *block.Block) bool { return b.Loads }) }
	if !slices.ContainsFunc(files, func(f *block.File) bool { return !loads(f) && mayHoldRuns(f) }) {
		return
	}
	for _, file := range files {
		if loads(file) {
			file.Skipped, file.Failed = "it only loads the data for what lies beside it", len(file.Notes) > 0
			file.Blocks, file.Notes = nil, nil
		}
	}
}

func mayHoldRuns(file *block.File) bool {
	if file.Skipped != "" {
		return (len(file.Notes) > 0 || file.Broken != nil) && !IsToldByName(file) && !NamesWatcher(file)
	}
	printed := file.Has(func(b *block.Block) bool { return b.ByBenchmark && b.Kind != block.Preparation || b.Kind == block.Log })
	return printed || file.Stored != nil || file.Has(func(b *block.Block) bool { return b.Kind == block.Results }) && gradeOf(file) < told && !NamesMonitor(file)
}
