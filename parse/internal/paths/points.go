package paths

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

var (
	buildNumber = regexp.MustCompile(`\d+(?:\.\d+)*`)
	buildWord   = regexp.MustCompile(`(?i)build[-_.= #]?$`)
	commitHash  = regexp.MustCompile(`(^|[-_. ,+])g?([0-9a-f]{7,40})($|[-_. ,+])`)
)

// findPoints gives each file its Point in a history: the outermost date in the
// paths that differs, or else the outermost number. A Point that is set already
// stays if the path has neither.
func findPoints(files []*entry) {
	results := group.Filter(files, func(f *entry) bool { return f.kind != block.Settings })
	respellDates(files)
	left := takePoints(results, takeDates)
	if len(left) == len(results) {
		left = takePoints(results, takeBuilds)
	}
	dropPointNames(group.Filter(left, func(f *entry) bool { return f.Point != "" }), (*entry).own)
	dropHashes(results)
	dropShelves(results)
	dropStoredName(results)
}

// takePoints works down the tree, and returns the files that got no point.
func takePoints(files []*entry, take func([]*entry, int) []*entry) []*entry {
	for level := 0; ; level++ {
		at := group.Filter(files, func(f *entry) bool { return len(f.names) > level })
		if len(at) == 0 {
			return files
		}
		taken := take(at, level)
		dropPointNames(taken, func(f *entry) *name { return &f.names[level] })
		done := map[*entry]bool{}
		for _, file := range taken {
			done[file] = true
		}
		files = group.Filter(files, func(f *entry) bool { return !done[f] })
	}
}

func takeDates(files []*entry, level int) []*entry {
	dated := group.Filter(files, func(f *entry) bool { return f.names[level].date != "" })
	if len(group.By(dated, func(f *entry) string { return f.names[level].date })) < 2 && len(dated) == len(files) && len(files) > 1 {
		return nil
	}
	for _, file := range dated {
		file.Point = file.names[level].date
		file.names[level].dropWeekday(file.Point)
	}
	return dated
}

func hasHash(text string) bool {
	m := commitHash.FindStringSubmatch(text)
	return m != nil && strings.ContainsAny(m[2], "abcdef")
}

// buildNumbers returns where a name has numbers that may count builds.
// It passes over a commit, which the names beside it may give away though it has only digits.
func buildNumbers(whole string, amongHashes bool) [][]int {
	if at := commitHash.FindStringSubmatchIndex(whole); at != nil && (hasHash(whole) || amongHashes && at[5]-at[4] < len(whole)) {
		whole = whole[:at[4]] + strings.Repeat("x", at[5]-at[4]) + whole[at[5]:]
	}
	all := group.Filter(buildNumber.FindAllStringIndex(whole, -1), func(at []int) bool {
		return at[1] == len(whole) || strings.Contains(separators, whole[at[1]:at[1]+1])
	})
	if named := group.Filter(all, func(at []int) bool { return buildWord.MatchString(whole[:at[0]]) }); len(named) > 0 {
		return named
	}
	return group.Filter(all, func(at []int) bool {
		return strings.Contains(whole[at[0]:at[1]], ".") || !parameter.MatchString(strings.Trim(whole[:at[0]], separators+"="))
	})
}

// takeBuilds takes the first number that differs between the names, as in pg18-nightly-1041.
func takeBuilds(files []*entry, level int) []*entry {
	places := map[*entry][][]int{}
	hashed := group.Filter(files, func(f *entry) bool { return hasHash(f.names[level].whole) })
	for _, file := range files {
		places[file] = buildNumbers(file.names[level].whole, 2*len(hashed) > len(files))
	}
	for i := 0; ; i++ {
		numbered := group.Filter(files, func(f *entry) bool { return len(places[f]) > i })
		if 2*len(numbered) <= len(files) {
			return nil
		}
		number := func(f *entry) string { return f.names[level].whole[places[f][i][0]:places[f][i][1]] }
		if len(group.By(numbered, number)) < 2 {
			continue
		}
		for _, file := range numbered {
			at, n := places[file][i], &file.names[level]
			file.Point = number(file)
			n.rename(n.whole[:at[0]] + n.whole[at[1]:])
			n.addRepeat(file.Point)
		}
		return numbered
	}
}

func pointOf(f *entry) string { return f.Point }

// dropPointNames removes what only names a point, as a commit does in
// 2026-03-02-5f3a9c1. Left in, it would make each point a case of its own.
func dropPointNames(files []*entry, nameOf func(*entry) *name) {
	dropHashesIn(files, nameOf)
	for _, file := range files {
		if n := nameOf(file); onlyNumber.MatchString(n.words) {
			n.addRepeat(n.words)
			n.words = ""
		}
	}
	wordsOf := func(f *entry) string { return nameOf(f).words }
	points := group.By(files, pointOf)
	if len(points) < 3 || slices.ContainsFunc(points, func(same []*entry) bool { return len(group.By(same, wordsOf)) > 1 }) ||
		4*len(group.By(files, wordsOf)) <= 3*len(points) {
		return
	}
	for _, file := range files {
		nameOf(file).words = ""
	}
}

// dropHashes removes commits at any depth, as in 2026-03-02/5f3a9c1/run.txt.
func dropHashes(files []*entry) {
	for level := 0; len(files) > 0; level++ {
		files = group.Filter(files, func(f *entry) bool { return f.Point != "" && len(f.names) > level })
		dropHashesIn(files, func(f *entry) *name { return &f.names[level] })
	}
}

// dropHashesIn keeps hashes that run side by side night after night: they name queries or builds to compare.
func dropHashesIn(files []*entry, nameOf func(*entry) *name) {
	const overlapOfBuilds = 2
	hashOf := func(f *entry) string { return commitHash.FindStringSubmatch(nameOf(f).words)[2] }
	hashed := group.Filter(files, func(f *entry) bool { return commitHash.MatchString(nameOf(f).words) })
	// One commit in thirty has only digits.
	if lettered := group.Filter(hashed, func(f *entry) bool { return hasHash(nameOf(f).words) }); 2*len(lettered) <= len(hashed) {
		hashed = lettered
	}
	inCompany := map[string]int{}
	for _, point := range group.By(hashed, pointOf) {
		if hashes := group.By(point, hashOf); len(hashes) > 1 {
			for _, same := range hashes {
				inCompany[hashOf(same[0])]++
			}
		}
	}
	for _, file := range group.Filter(hashed, func(f *entry) bool { return inCompany[hashOf(f)] <= overlapOfBuilds }) {
		n := nameOf(file)
		m := commitHash.FindStringSubmatch(n.words)
		n.words = strings.Replace(n.words, m[0], m[1]+m[3], 1)
		n.tidy()
	}
}

// dropShelves removes the folders above the points where they only say when or how
// results were kept: 2025/ and 2026/, or stored nights here and raw ones there.
func dropShelves(files []*entry) {
	stored := func(f *entry) bool { return f.Stored != nil }
	mixed := len(group.By(files, stored)) == 2
	for level := 0; len(files) > 0; level++ {
		files = group.Filter(files, func(f *entry) bool {
			return f.Point != "" && len(f.names) > level+1 && f.names[level].repeat+f.names[level].date == ""
		})
		shelves := group.By(files, func(f *entry) string { return f.names[level].words })
		continued := mixed && (len(shelves) == 1 || len(shelves) == 2 && stored(shelves[0][0]) != stored(shelves[1][0]) && !overlap(shelves[0], shelves[1]))
		for _, file := range files {
			if n := &file.names[level]; continued || yearFolder.MatchString(n.whole) && strings.HasPrefix(file.Point, n.whole[:4]) {
				n.words = ""
			}
		}
	}
}

// overlap allows one point in common: the night that is both stored and still raw.
func overlap(x, y []*entry) bool {
	byPoint := func(f, g *entry) int {
		return slices.CompareFunc(strings.Split(f.Point, "."), strings.Split(g.Point, "."), label.Compare)
	}
	return byPoint(slices.MinFunc(x, byPoint), slices.MaxFunc(y, byPoint)) < 0 && byPoint(slices.MinFunc(y, byPoint), slices.MaxFunc(x, byPoint)) < 0
}

// dropStoredName removes a name that all stored results and no raw file has, so that the raw files continue them.
func dropStoredName(files []*entry) {
	stored := group.Filter(files, func(f *entry) bool { return f.Stored != nil })
	if len(group.By(stored, func(f *entry) string { return f.own().words })) != 1 || slices.ContainsFunc(files, func(f *entry) bool {
		return f.Stored == nil && slices.Contains(f.words(), stored[0].own().words)
	}) {
		return
	}
	for _, file := range stored {
		file.own().words = ""
	}
}
