package prose

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// placeUnderBanners gives each result the banners in force at it, and returns the results.
// A banner holds across tables and snapshots, until the next of its level.
//
//	== scale 10 ==
//	-- read only
//	tps = 812         under "scale 10" and "read only"
//	-- read write
//	tps = 305         under "scale 10" and "read write"
func placeUnderBanners(doc *text.Doc, entries []*entry, byPerson bool) []*entry {
	var results []*entry
	var lines []int
	for _, e := range entries {
		for _, i := range e.above {
			if len(e.Snapshots) == 0 || !caption.MatchString(withoutDecoration(doc.Lines[i].Text)) {
				lines = append(lines, i)
			}
		}
		if len(e.Snapshots) == 0 && e.Kind != block.Preparation {
			results, e.since, lines = append(results, e), lines, nil
		}
	}
	if len(results) == 0 {
		return nil
	}
	gaps := bannersBefore(doc, results, byPerson)
	dropTrailers(doc, gaps, append(lines, entries[len(entries)-1].below...))
	var path []banner
	for n, e := range results {
		gaps[n] = withoutChores(gaps[n], path)
		if len(path) > 0 && path[len(path)-1].prepares && (len(gaps[n]) > 0 || announcesMeasuring(doc, e.since)) {
			path = path[:len(path)-1]
		}
		path = descend(path, ranked(doc, withoutSpent(doc, gaps[n], e)))
		e.banners = path
	}
	return results
}

// withoutChores drops what a script says between runs. One that stands alone, and is
// marked as the heading in force is, may name a case; it goes below that heading.
//
//	== scan ==
//	-- sleeping 5 s       dropped
//	== sleeping 5 s ==    kept, as "scan, sleeping 5 s"
func withoutChores(gap, path []banner) []banner {
	if len(gap) != 1 || !gap[0].isChore || len(path) > 0 && path[len(path)-1].prepares {
		return group.Filter(gap, func(b banner) bool { return !b.isChore })
	}
	if len(path) == 0 {
		return gap
	}
	if !slices.ContainsFunc(path, func(b banner) bool { return b.level.marks == gap[0].level.marks && b.name != "" }) {
		return nil
	}
	chore := gap[0]
	chore.level.marks = "chore"
	return []banner{chore}
}

// bannersBefore returns the banners between each result and the one before it. Plain
// lines count too if one stands right above every result, and each recurs or the results show it.
//
//	btree / tps = 812 / hash / tps = 905 / btree / tps = 815 / hash / tps = 901
func bannersBefore(doc *text.Doc, results []*entry, byPerson bool) [][]banner {
	gaps := make([][]banner, len(results))
	var plain []banner
	for n, e := range results {
		if byPerson {
			gaps[n] = bannersOfPerson(doc, e.since, e)
			continue
		}
		var last *banner
		if gaps[n], last = bannersOfScript(doc, e.since, e); last != nil {
			plain = append(plain, *last)
		}
	}
	alike := group.By(plain, func(b banner) string { return b.name })
	if len(plain) == len(results) && (!slices.ContainsFunc(alike, func(same []banner) bool { return len(same) == 1 }) || len(results) <= maxSiblings && differLikeCases(results, plain)) {
		for n := range gaps {
			gaps[n] = append(gaps[n], plain[n])
		}
	}
	return gaps
}

// differLikeCases reports whether results that would be repeats differ by more than those do, under lines that differ in their words.
func differLikeCases(results []*entry, lines []banner) bool {
	const apart = 1.5
	return len(results) > 1 && slices.ContainsFunc(group.By(results, func(e *entry) string { return label.Key(e.Labels) }), func(alike []*entry) bool {
		values := group.Map(repeatedRuns(alike...), func(s block.Sample) float64 { return s.Value })
		names := group.By(alike, func(e *entry) string { return shapeOf(lines[slices.Index(results, e)].name) })
		return len(values) > 0 && len(names) > 1 && slices.Max(values) > apart*slices.Min(values)
	})
}

// dropTrailers drops the banners that report on a run instead of announcing one:
// they follow every result, and do not precede the first.
//
//	tps = 812
//	--- table size ---    dropped
//	tps = 840
//	--- table size ---
func dropTrailers(doc *text.Doc, gaps [][]banner, afterLast []int) {
	if len(gaps) < 2 {
		return
	}
	for _, i := range afterLast[:min(len(afterLast), maxBanner)] {
		trailer, heads := readBanner(doc, i)
		if !heads || trailer.name == "" {
			continue
		}
		isLike := func(b banner) bool { return b.level == trailer.level && shapeOf(b.name) == shapeOf(trailer.name) }
		hasMarks := func(b banner) bool { return b.level == trailer.level }
		// In the place of the first result's heading, it is that of a run that crashed.
		heading := len(gaps) == 2 && slices.ContainsFunc(gaps[0], hasMarks) && len(group.Filter(gaps[1], hasMarks)) == 1
		lacks := func(gap []banner) bool { return !slices.ContainsFunc(gap, isLike) }
		if heading || !lacks(gaps[0]) || slices.ContainsFunc(gaps[1:], lacks) {
			continue
		}
		for n := range gaps {
			gaps[n] = slices.DeleteFunc(gaps[n], isLike)
		}
	}
}

func shapeOf(name string) string { return digitRuns.ReplaceAllString(name, "0") }

// ranked tells the levels of banners that have the same marks and stand in a row. Of two
// that differ only in a number, the first had no result, and is dropped.
//
//	== scale 10 ==     rank 1
//	== query 1 ==      dropped
//	== query 2 ==      rank 0
func ranked(doc *text.Doc, gap []banner) []banner {
	var kept []banner
	below, shapes := map[string]int{}, map[string]bool{}
	for _, b := range slices.Backward(gap) {
		shape := shapeOf(doc.Lines[b.index].Text)
		if shapes[shape] || len(kept) == maxLevels {
			continue
		}
		b.level.rank = below[b.level.marks]
		below[b.level.marks]++
		kept, shapes[shape] = append(kept, b), true
	}
	slices.Reverse(kept)
	return kept
}

// maxLevels keeps a page of comments from being copied for every result.
const maxLevels = 12

// descend returns the banners in force after some more. One that names nothing, as
// "Run 2" does, announces more of the same, and ends only a warm-up.
func descend(path, gap []banner) []banner {
	keep := len(path)
	for _, b := range gap {
		at := slices.IndexFunc(path, func(old banner) bool {
			deeper := strings.HasPrefix(b.level.marks, "#") && strings.HasPrefix(old.level.marks, b.level.marks+"#")
			return old.isVariant && b.isVariant || (old.level == b.level || deeper) && (b.name != "" || old.name == "" || old.prepares || b.isVariant)
		})
		if at >= 0 {
			keep = min(keep, at)
		}
	}
	if len(gap) == 0 {
		return path
	}
	return slices.Concat(path[:keep], gap)
}
