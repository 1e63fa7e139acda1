package stored

import (
	"path"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/paths"
)

// SkipRestating skips the stored results that may only restate other files of
// their input, and would count their runs twice.
//
//	out/run1.txt
//	out/run2.txt
//	out/report.json  skipped
//
// It returns those that are left, or the error of one that is damaged.
func SkipRestating(files []*block.File, history bool) ([]*block.File, error) {
	all := group.Filter(files, func(f *block.File) bool { return f.Stored != nil })
	if len(all) == 0 {
		return nil, nil
	}
	restates := restatingTest(group.Filter(files, func(f *block.File) bool { return f.Stored == nil && f.Measures() }), history)
	hasPoints := slices.ContainsFunc(all, func(f *block.File) bool { return !f.Stored.History })
	for _, file := range all {
		switch {
		case restates(file):
			file.Stored, file.Skipped = nil, "it is a report that pgverdict wrote, and raw files lie beside it"
		case file.Stored.History && hasPoints:
			file.Stored, file.Skipped = nil, "it is a history that pgverdict wrote, and single results lie beside it"
		case file.Stored.Err != nil:
			return nil, file.Stored.Err
		}
	}
	return group.Filter(all, func(f *block.File) bool { return f.Stored != nil }), nil
}

// rawFiles indexes the raw measurements of one input, to tell which stored results may restate them.
type rawFiles struct {
	// folders have raw files in or below them; paths are those files', and tails the ends of the paths.
	folders, paths, tails map[string]bool
}

func indexRaw(files []*block.File) rawFiles {
	raw := rawFiles{map[string]bool{}, map[string]bool{}, map[string]bool{}}
	for _, file := range files {
		raw.paths[file.Path], raw.folders["."] = true, true
		for _, tail := range tailsOf(file.Path) {
			raw.tails[tail], raw.folders[path.Clean(strings.TrimSuffix(file.Path, tail))] = true, true
		}
	}
	return raw
}

// tailsOf returns "a/b/c", "b/c" and "c" for "a/b/c".
func tailsOf(file string) []string {
	var tails []string
	for more := true; more; {
		tails = append(tails, file)
		_, file, more = strings.Cut(file, "/")
	}
	return tails
}

func (r rawFiles) lieBeside(stored *block.File) bool { return r.folders[path.Dir(stored.Path)] }

// wentInto reports whether a stored result was made from any of the files. It
// compares the ends of paths, since the result may have been stored from another
// working folder: its /tmp/out/raw/run1.txt is raw/run1.txt here.
func (r rawFiles) wentInto(stored *block.File) bool {
	isHere := func(tail string) bool { return r.paths[tail] }
	return slices.ContainsFunc(stored.Stored.Files, func(was measure.File) bool {
		return was.Skipped == "" && (r.tails[was.Source] || slices.ContainsFunc(tailsOf(was.Source), isHere))
	})
}

func dayOf(f *block.File) string {
	day, _, _ := strings.Cut(paths.DateIn(f.Path), "T")
	return day
}

// restatingTest returns a test for the stored results that lie beside raw files or
// were made from them. In a history, only raw files of its own day count as beside
// a dated result.
//
//	2026-03-01.json      used
//	2026-03-02.json      restates
//	2026-03-02/run1.txt
func restatingTest(raw []*block.File, history bool) func(*block.File) bool {
	var dated []*block.File
	if history {
		dated = group.Filter(raw, func(f *block.File) bool { return dayOf(f) != "" })
	}
	onDay := map[string]rawFiles{}
	for _, files := range group.By(dated, dayOf) {
		onDay[dayOf(files[0])] = indexRaw(files)
	}
	all, allDated := indexRaw(raw), indexRaw(dated)
	return func(stored *block.File) bool {
		if day := dayOf(stored); history && day != "" && !stored.Stored.History {
			return onDay[day].lieBeside(stored) || allDated.wentInto(stored)
		}
		return all.lieBeside(stored) || all.wentInto(stored)
	}
}
