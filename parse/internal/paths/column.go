package paths

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
)

// column is the numbers that stand in one place of like paths.
type column struct {
	numbers []*number
	setting setting
	// values are the distinct numbers, ascending.
	values []int
	seen   contrast
}

func columnsOf(all []*number) []*column {
	return group.Map(group.By(all, func(n *number) string { return n.column }), func(same []*number) *column {
		texts := group.Unique(group.Map(same, func(n *number) string { return n.text }))
		values := wholeNumbers(texts)
		// The first run may have no number, as in "q1", "q1_2", "q1_3".
		if values[0] == 2 && slices.ContainsFunc(same, func(n *number) bool { return n.file.siblings[n.rest] }) {
			values = append([]int{1}, values...)
		}
		return &column{same, same[0].setting, values, contrastOf(same, texts)}
	})
}

// isChosen reports whether all the numbers are such as someone would pick.
func (c *column) isChosen() bool {
	return all(group.Map(c.values, strconv.Itoa), lex.IsRound)
}

// isID reports the numbers of processes or builds, which are one side's own, and days or times of day, which may be on all.
func (c *column) isID() bool {
	const firstID, firstMoment = 1000, 10_000
	return !c.isChosen() && (c.values[0] >= firstMoment && len(c.numbers[0].text) >= len("170215") || c.values[0] >= firstID && !c.isOnSeveralSides())
}

// followsSettings reports numbers of which several have settings of their own, while a few happen to share theirs.
//
//	1: select-only   2: tpcb-like   3: tpcb-like   4: tpcb-like with -C
func (c *column) followsSettings() bool {
	return slices.ContainsFunc(c.sequences(), func(same []*number) bool {
		same = group.Filter(same, func(n *number) bool { return len(n.file.content().series) > 0 })
		classes := group.By(same, func(n *number) string {
			return strings.Join(slices.Sorted(slices.Values(group.Map(n.file.content().series, func(s series) string { return s.key.Value().settings }))), "")
		})
		singles := len(group.Filter(classes, func(own []*number) bool { return len(own) == 1 }))
		return singles > 1 && singles < len(classes) && 2*singles >= len(classes)
	})
}

func (c *column) hasSeveralFilesEach() bool {
	return len(c.numbers) >= 2*len(c.values)*len(c.sequences())
}

// sequences groups the numbers that would be repeats of each other.
func (c *column) sequences() [][]*number {
	return group.By(c.numbers, func(n *number) [2]string { return [2]string{n.variant(), n.rest} })
}

// readsOtherRelations reports plans that are of other queries under each number.
func (c *column) readsOtherRelations() bool {
	hasPlans := slices.ContainsFunc(c.numbers, func(n *number) bool { return n.file.content().relations != nil })
	return hasPlans && slices.ContainsFunc(c.sequences(), func(same []*number) bool {
		queries := countDistinct(same, func(n *number) string { return strings.Join(n.file.content().relations, " ") })
		return queries > 1 && 2*queries > len(same) && !slices.ContainsFunc(same, func(n *number) bool { return n.file.content().relations == nil })
	})
}

// isShared reports whether the numbers could name cases: several variants have one in common, or there is just one variant.
func (c *column) isShared() bool {
	return !varies(c.numbers, (*number).variant) || c.isOnSeveralSides()
}

func (c *column) isOnSeveralSides() bool {
	sides := map[string]string{}
	return slices.ContainsFunc(c.numbers, func(n *number) bool {
		other, seen := sides[n.text]
		sides[n.text] = n.variant()
		return seen && other != n.variant()
	})
}

func (n *number) variant() string { return n.file.variant() }

// restated returns the label whose value each file's number is, or "".
func (c *column) restated() string {
	results := group.Filter(c.numbers, func(n *number) bool { return len(n.file.content().labels) > 0 })
	if len(results) == 0 {
		return ""
	}
	for _, key := range slices.Sorted(maps.Keys(results[0].file.content().labels)) {
		if !slices.ContainsFunc(results, func(n *number) bool { return n.file.content().labels[key] != strings.TrimLeft(n.text, "0") }) {
			return key
		}
	}
	return ""
}
