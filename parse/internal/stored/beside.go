package stored

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/paths"
)

// Settle skips the stored results that may only restate other files of their input.
// It returns those that are left, or the error of one that is damaged.
func Settle(files []*block.File, history bool) ([]*block.File, error) {
	all := group.Filter(files, func(f *block.File) bool { return f.Stored != nil })
	if len(all) == 0 {
		return nil, nil
	}
	restates := restating(group.Filter(files, func(f *block.File) bool { return f.Stored == nil && f.Measures() }), history)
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
		for tail := range tailsOf(file.Path) {
			raw.tails[tail], raw.folders[path.Clean(strings.TrimSuffix(file.Path, tail))] = true, true
		}
	}
	return raw
}

func tailsOf(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for more := true; more && yield(file); {
			_, file, more = strings.Cut(file, "/")
		}
	}
}

func (r rawFiles) lieBeside(stored *block.File) bool { return r.folders[path.Dir(stored.Path)] }

// wentInto compares the ends of paths, since the result was stored from another working folder.
func (r rawFiles) wentInto(stored *block.File) bool {
	return slices.ContainsFunc(stored.Stored.Files, func(was measure.File) bool {
		return was.Skipped == "" && (r.tails[was.Source] || slices.ContainsFunc(slices.Collect(tailsOf(was.Source)), func(tail string) bool { return r.paths[tail] }))
	})
}

// restating returns a test for the stored results that lie beside raw files or
// were made from them. In a history, a dated result yields only to its own day.
func restating(raw []*block.File, history bool) func(*block.File) bool {
	dayOf := func(f *block.File) string { day, _, _ := strings.Cut(paths.DateIn(f.Path), "T"); return day }
	byDay, onDay := map[string][]*block.File{}, map[string]rawFiles{}
	var dated []*block.File
	for i := 0; history && i < len(raw); i++ {
		if day := dayOf(raw[i]); day != "" {
			byDay[day], dated = append(byDay[day], raw[i]), append(dated, raw[i])
		}
	}
	for day, files := range byDay {
		onDay[day] = indexRaw(files)
	}
	all, allDated := indexRaw(raw), indexRaw(dated)
	return func(stored *block.File) bool {
		if day := dayOf(stored); history && day != "" && !stored.Stored.History {
			return onDay[day].lieBeside(stored) || allDated.wentInto(stored)
		}
		return all.lieBeside(stored) || all.wentInto(stored)
	}
}
