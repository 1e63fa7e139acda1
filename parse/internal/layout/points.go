package layout

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
)

var (
	buildNumber = regexp.MustCompile(`^(\D*)(\d+)($|[-_. ,+].*)`)
	commitHash  = regexp.MustCompile(`(^|[-_. ,+])g?([0-9a-f]{7,40})($|[-_. ,+])`)
)

// findPoints gives each file its Point in a history: the outermost date in the
// paths that differs, or else the outermost number. A Point that is set already
// stays if the path has neither.
func findPoints(files []*File) {
	results := group.Filter(files, func(f *File) bool { return f.Kind != Settings })
	left := takePoints(results, takeDates)
	if len(left) == len(results) {
		left = takePoints(results, takeBuilds)
	}
	dropPointNames(group.Filter(left, func(f *File) bool { return f.Point != "" }), (*File).own)
}

// takePoints works down the tree, and returns the files that got no point.
func takePoints(files []*File, take func([]*File, int) []*File) []*File {
	for level := 0; ; level++ {
		at := group.Filter(files, func(f *File) bool { return len(f.names) > level })
		if len(at) == 0 {
			return files
		}
		taken := take(at, level)
		dropPointNames(taken, func(f *File) *name { return &f.names[level] })
		done := map[*File]bool{}
		for _, file := range taken {
			done[file] = true
		}
		files = group.Filter(files, func(f *File) bool { return !done[f] })
	}
}

func takeDates(files []*File, level int) []*File {
	dated := group.Filter(files, func(f *File) bool { return f.names[level].date != "" })
	if len(group.By(dated, func(f *File) string { return f.names[level].date })) < 2 && len(dated) == len(files) && len(files) > 1 {
		return nil
	}
	for _, file := range dated {
		file.Point = file.names[level].date
	}
	return dated
}

func takeBuilds(files []*File, level int) []*File {
	parts := func(f *File) []string { return buildNumber.FindStringSubmatch(f.names[level].whole) }
	numbered := group.Filter(files, func(f *File) bool {
		m := parts(f)
		return m != nil && !parameter.MatchString(strings.Trim(m[1], separators+"="))
	})
	if 2*len(numbered) <= len(files) || len(group.By(numbered, func(f *File) string { return parts(f)[2] })) < 2 {
		return nil
	}
	for _, file := range numbered {
		m, n := parts(file), &file.names[level]
		file.Point = m[2]
		*n = parseName(m[1]+m[3], n.side != Unpaired)
		n.addRepeat(m[2])
	}
	return numbered
}

// dropPointNames removes what only names a point, as a commit does in
// 2026-03-02-5f3a9c1. Left in, it would make each point a case of its own.
func dropPointNames(files []*File, nameOf func(*File) *name) {
	for _, file := range files {
		n := nameOf(file)
		if m := commitHash.FindStringSubmatch(n.words); m != nil && strings.ContainsAny(m[2], "abcdef") {
			n.words = strings.Replace(n.words, m[0], m[1]+m[3], 1)
			n.tidy()
		} else if onlyNumber.MatchString(n.words) {
			n.addRepeat(n.words)
			n.words = ""
		}
	}
	pointOf := func(f *File) string { return f.Point }
	wordsOf := func(f *File) string { return nameOf(f).words }
	points := group.By(files, pointOf)
	if len(points) < 3 || slices.ContainsFunc(points, func(same []*File) bool { return len(group.By(same, wordsOf)) > 1 }) ||
		4*len(group.By(files, wordsOf)) <= 3*len(points) {
		return
	}
	for _, file := range files {
		nameOf(file).words = ""
	}
}
