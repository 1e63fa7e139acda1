package prose

import (
	"maps"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// nameCases keeps the results of each side apart by their banners. A name has
// only the levels that it takes to do so, and none is given if no level does.
//
//	== scale 10 ==
//	-- results
//	-- seq scan, run 1
//	Time: 41.0 ms         the case "seq scan", or "scale 10, seq scan" if there are other scales
func nameCases(doc *text.Doc, sides [][]*entry) {
	sides = group.Filter(sides, func(side []*entry) bool { return len(side) > 0 })
	entries := slices.Concat(sides...)
	if len(entries) < 2 {
		return
	}
	names := bannerNames(doc, entries)
	nameOf := func(e *entry, levels []level) string {
		var parts []string
		for _, b := range e.banners {
			if name := names[b.index]; name != "" && slices.Contains(levels, b.level) {
				parts = append(parts, name)
			}
		}
		return strings.Join(parts, ", ")
	}
	// count returns how many cases some levels give, and how many results they leave without a name.
	count := func(levels []level) (cases, unnamed int) {
		for _, side := range sides {
			cases += len(group.By(side, func(e *entry) string { return nameOf(e, levels) }))
			unnamed += len(group.Filter(side, func(e *entry) bool { return nameOf(e, levels) == "" }))
		}
		return cases, unnamed
	}
	levels := levelsOf(entries, names)
	if !slices.ContainsFunc(sides, func(side []*entry) bool { return !areChatter(side) }) {
		levels = group.Filter(levels, func(l level) bool { return l.marks != "--" })
	}
	cases, unnamed := count(levels)
	if cases == len(sides) {
		return
	}
	for _, l := range slices.Clone(levels) {
		others := group.Filter(levels, func(other level) bool { return other != l })
		if fewer, more := count(others); fewer == cases && more == unnamed {
			levels = others
		}
	}
	for _, e := range entries {
		e.Part.Case = nameOf(e, levels)
	}
}

// areChatter reports comments that only accompany the repeats of one echoed statement: the
// times are alike, and most comments stand over a single one.
//
//	-- first try        100.2 ms
//	-- once more        99.8 ms
//	-- looks stable     101.1 ms
func areChatter(side []*entry) bool {
	const least, alike = 3, 1.05
	var values []float64
	var first measure.Labels
	for _, e := range side {
		for s := range e.Samples.All {
			if s.Role != measure.Primary {
				continue
			}
			if values = append(values, s.Value); first == nil {
				first = s.Labels
			}
			if s.Unechoed || s.Labels[label.Benchmark] == "" || !maps.Equal(s.Labels, first) {
				return false
			}
		}
	}
	return len(side) >= least && len(values) >= least && len(values) < 2*len(side) && slices.Max(values) < alike*slices.Min(values)
}

// levelsOf lists the levels that may name cases, those that are best done without
// first: plain lines and commands, then from the top down. Where the first result has
// no heading, a plain line is no evidence, nor is one that only stands between runs.
func levelsOf(entries []*entry, names map[int]string) []level {
	var all []banner
	for _, e := range entries {
		all = append(all, group.Filter(e.banners, func(b banner) bool { return names[b.index] != "" })...)
	}
	firstIsNamed := slices.ContainsFunc(entries[0].banners, func(b banner) bool { return names[b.index] != "" })
	var weak, strong []level
	for _, same := range group.By(all, func(b banner) level { return b.level }) {
		l := same[0].level
		separates := len(group.By(same, func(b banner) string { return names[b.index] })) == 1 &&
			len(group.By(same, func(b banner) int { return b.index })) == len(entries)-1 && len(entries) > 2
		switch {
		case !firstIsNamed && (l.isWeak() && !same[0].isTyped || separates):
		case l.isWeak():
			weak = append(weak, l)
		default:
			strong = append(strong, l)
		}
	}
	return append(weak, strong...)
}

var pairInName = regexp.MustCompile(`(?:^|[\s,;(\[])-{0,2}([\pL_][\pL\d_.-]*)=(?:'[^']*'|"[^"]*"|[^\s,;)\]=]+)[)\]]?`)

// bannerNames maps the lines of banners to their names. A key that every banner of
// a level has is left out, since package headings makes a label of it.
//
//	== simple clients=4 ==      "simple"
//	== prepared clients=4 ==    "prepared"
func bannerNames(doc *text.Doc, entries []*entry) map[int]string {
	names := map[int]string{}
	var all []banner
	for _, e := range entries {
		for _, b := range e.banners {
			// A line that was claimed names a variant, and its other words the section.
			if _, seen := names[b.index]; !seen && b.name != "" && !doc.Lines[b.index].Claimed {
				names[b.index], all = b.name, append(all, b)
			}
		}
	}
	for _, same := range group.By(all, func(b banner) level { return b.level }) {
		uses := map[string]int{}
		for _, b := range same {
			for _, m := range pairInName.FindAllStringSubmatch(b.name, -1) {
				uses[m[1]]++
			}
		}
		for _, b := range same {
			name := pairInName.ReplaceAllStringFunc(b.name, func(pair string) string {
				if b.hasLabels && uses[pairInName.FindStringSubmatch(pair)[1]] == len(same) {
					return ""
				}
				return pair
			})
			names[b.index] = fitToWidth(strings.Trim(name, " ,;|"), maxCase)
		}
	}
	return names
}

var onlyCaseWords = regexp.MustCompile(`(?i)^(?:(?:` + caseWords + `)[ +]*)+$`)

// separateCasesFromVariants takes the case out of the names of variants. It is
// what follows the first word, if that is a load or follows another variant's too.
//
//	== master clients=4 ==      "master", with the qualifier "clients=4"
//	== master clients=8 ==      "master"
//	== master jit=off ==        "master jit=off", unless there is "patched jit=off"
func separateCasesFromVariants(entries []*entry) {
	tails, heads := map[string][]string{}, map[string][]string{}
	named := group.Filter(entries, func(e *entry) bool { return e.heading.side != neither })
	for _, name := range group.Unique(group.Map(named, func(e *entry) string { return e.heading.name })) {
		head, tail, _ := strings.Cut(name, " ")
		tails[head], heads[tail] = append(tails[head], tail), append(heads[tail], head)
	}
	for _, e := range named {
		head, tail, _ := strings.Cut(e.heading.name, " ")
		isCase := func(tail string) bool { return onlyCaseWords.MatchString(tail) || len(heads[tail]) > 1 && tail != "" }
		allCases := !slices.ContainsFunc(tails[head], func(tail string) bool { return !isCase(tail) })
		if allCases && len(tails[head]) > 1 && qualifierOf([]string{tail}) != "" && findVariant(tail).side == neither {
			e.heading.name = head
		}
	}
}
