package paths

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

var (
	buildNumber = regexp.MustCompile(`\d+(?:\.\d+)*`)
	buildWord   = regexp.MustCompile(`(?i)build[-_.= #]?$`)
	commitHash  = regexp.MustCompile(`(^|[-_. ,+])g?([0-9a-f]{7,40})($|[-_. ,+])`)
)

// findPoints gives each file its Point in a history: the outermost date in the
// paths that differs, or else the outermost number. What only names the point
// is then taken out, so that all points have the same cases.
//
//	2026-03-02-5f3a9c1/q1.txt  point 2026-03-02, leaving q1
//	build-1041/q1.txt          point 1041, leaving q1, if no path has a date
//
// A Point that is set already stays if the path has neither.
func findPoints(files []*entry) {
	results := group.Filter(files, func(f *entry) bool { return f.kind != block.Settings })
	respellDates(files)
	left := takePoints(results, takeDates)
	if len(left) == len(results) {
		left = takePoints(results, takeBuilds)
	}
	dropPointNames(group.Filter(left, func(f *entry) bool { return f.Point != "" }), (*entry).own)
	dropHashes(results)
	dropArchiveFolders(results)
	dropStoredName(results)
}

// takePoints offers the files to take, level by level from the top, until it
// returns them as having a point. It returns the files that got none.
func takePoints(files []*entry, take func([]*entry, int) []*entry) []*entry {
	for level := 0; ; level++ {
		at := reachingLevel(files, level)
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

// takeDates makes points of the dates at one level, unless all files have the
// same one, as in export-2026-03-09/, which holds a whole history.
func takeDates(files []*entry, level int) []*entry {
	dated := group.Filter(files, func(f *entry) bool { return f.names[level].date != "" })
	dates := countDistinct(dated, func(f *entry) string { return f.names[level].date })
	if dates < 2 && len(dated) == len(files) && len(files) > 1 {
		return nil
	}
	for _, file := range dated {
		file.Point = file.names[level].date
		file.names[level].dropWeekday(file.Point)
	}
	return dated
}

// hasHash reports whether the text has a commit's hash that is no plain number.
func hasHash(text string) bool {
	if len(text) < len("5f3a9c1") {
		return false
	}
	m := commitHash.FindStringSubmatch(text)
	return m != nil && strings.ContainsAny(m[2], "abcdef")
}

// buildNumbers returns where a name has numbers that may count builds.
//
//	pg18-nightly-1041  1041; a number after "pg" or "clients" is a parameter
//	r7-build-52        52; the word "build" outweighs all else
//	1041-5f3a9c1       1041
//
// amongHashes says that most names beside it have a commit, so that the 5731902
// of "1042-5731902" is one too.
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
		if countDistinct(numbered, number) < 2 {
			continue
		}
		for _, file := range numbered {
			at, n := places[file][i], &file.names[level]
			file.Point = number(file)
			n.reparse(n.whole[:at[0]] + n.whole[at[1]:])
			n.addRepeat(file.Point)
		}
		return numbered
	}
}

func pointOf(f *entry) string { return f.Point }

func isStored(f *entry) bool { return f.Stored != nil }

// dropPointNames removes what stands beside a point and only names it: a commit,
// a number, or words that are new at nearly every point. Left in, they would
// make each point a case of its own.
//
//	2026-03-02-fix-locks/
//	2026-03-03-new-planner/
//	2026-03-04-revert/       three points of one case
func dropPointNames(files []*entry, nameOf func(*entry) *name) {
	dropHashesIn(files, nameOf)
	for _, file := range files {
		if n := nameOf(file); onlyNumber.MatchString(n.words) {
			n.addRepeat(n.words)
			n.dropWords()
		}
	}
	wordsOf := func(f *entry) string { return nameOf(f).words }
	points := group.By(files, pointOf)
	severalAtOnePoint := slices.ContainsFunc(points, func(same []*entry) bool { return varies(same, wordsOf) })
	if len(points) < 3 || severalAtOnePoint || 4*countDistinct(files, wordsOf) <= 3*len(points) {
		return
	}
	for _, file := range files {
		nameOf(file).dropWords()
	}
}

// dropHashes removes commits at any depth, as in 2026-03-02/5f3a9c1/run.txt.
func dropHashes(files []*entry) {
	for level := 0; len(files) > 0; level++ {
		files = group.Filter(files, func(f *entry) bool { return f.Point != "" && len(f.names) > level })
		dropHashesIn(files, func(f *entry) *name { return &f.names[level] })
	}
}

// dropHashesIn moves the commit from one name of each file to its Commit. A hash stays if it
// stands beside another at three points or more, since it then names a query or
// a build to compare.
//
//	2026-03-02/5f3a9c1.txt, 2026-03-03/b20e7d4.txt  one case
//	5f3a9c1.txt and b20e7d4.txt in every night      two cases
func dropHashesIn(files []*entry, nameOf func(*entry) *name) {
	const overlapOfBuilds = 2
	hashOf := func(f *entry) string { return commitHash.FindStringSubmatch(nameOf(f).words)[2] }
	hashed := group.Filter(files, func(f *entry) bool { return commitHash.MatchString(nameOf(f).words) })
	// One commit in thirty has only digits.
	lettered := group.Filter(hashed, func(f *entry) bool { return hasHash(nameOf(f).words) })
	if 2*len(lettered) <= len(hashed) {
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
	commits := group.Filter(hashed, func(f *entry) bool { return inCompany[hashOf(f)] <= overlapOfBuilds })
	// A hash that is the same at all points may as well name a query.
	changes := varies(commits, hashOf) || countDistinct(commits, pointOf) == 1
	for _, file := range commits {
		if changes {
			file.Commit = cmp.Or(file.Commit, hashOf(file))
		}
		n := nameOf(file)
		m := commitHash.FindStringSubmatchIndex(n.words)
		n.take(span{m[3], m[5], incidental})
	}
}

// dropArchiveFolders removes the folders above the points that only say when or
// how results were kept. In neither of these rows do the folders become cases:
//
//	2025/2025-12-31.txt   2026/2026-01-01.txt
//	kept/2026-03-01.json  raw/2026-03-02.txt
func dropArchiveFolders(files []*entry) {
	mixed := countDistinct(files, isStored) == 2
	for level := 0; len(files) > 0; level++ {
		files = group.Filter(files, func(f *entry) bool {
			return f.Point != "" && len(f.names) > level+1 && f.names[level].repeat+f.names[level].date == ""
		})
		folders := group.By(files, func(f *entry) string { return f.names[level].words })
		storedAndRaw := len(folders) == 2 && isStored(folders[0][0]) != isStored(folders[1][0])
		continued := mixed && (len(folders) == 1 || storedAndRaw && !pointsOverlap(folders[0], folders[1]))
		for _, file := range files {
			if n := &file.names[level]; continued || yearFolder.MatchString(n.whole) && strings.HasPrefix(file.Point, n.whole[:4]) {
				n.dropWords()
			}
		}
	}
}

// pointsOverlap reports whether two stretches of a history overlap by more than
// one point, which may be the night that is both stored and still raw.
func pointsOverlap(x, y []*entry) bool {
	byPoint := func(f, g *entry) int {
		return slices.CompareFunc(strings.Split(f.Point, "."), strings.Split(g.Point, "."), label.Compare)
	}
	startsBeforeEnd := func(a, b []*entry) bool {
		return byPoint(slices.MinFunc(a, byPoint), slices.MaxFunc(b, byPoint)) < 0
	}
	return startsBeforeEnd(x, y) && startsBeforeEnd(y, x)
}

// dropStoredName removes a name that all stored results have and no raw file
// has, so that the raw files continue their history.
//
//	2026-03-01/report.json
//	2026-03-02/report.json  "report" names no case
//	2026-03-03/q1.txt
func dropStoredName(files []*entry) {
	stored := group.Filter(files, isStored)
	if countDistinct(stored, func(f *entry) string { return f.own().words }) != 1 {
		return
	}
	words := stored[0].own().words
	if slices.ContainsFunc(files, func(f *entry) bool { return !isStored(f) && slices.Contains(f.words(), words) }) {
		return
	}
	for _, file := range stored {
		file.own().dropWords()
	}
}
