package paths

import (
	"fmt"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/unit"
)

// rank is low for a column that is likely to count runs.
func (c *column) rank() int {
	switch {
	case c.setting == hash || c.isID():
		return 0
	case c.setting == attached || !countsUp(c.values):
		return math.MaxInt32
	case !c.seen.compared:
		return math.MaxInt16
	}
	return 1 + int(math.Log(c.seen.spread)/math.Log(alike))
}

// The factors by which the results under a column's numbers must differ to speak against repeats.
const (
	// alike is as much as repeats usually differ by.
	alike = 1.25
	// unlike is more than a quiet machine gives.
	unlike = 1.5
	// apart is more than a noisy machine gives, and farApart more than a disturbed one.
	apart, farApart = 2.0, 2.5
	// gross is enough to question a name that says "run".
	gross = 3
	// wild is more than a cold cache usually gives.
	wild = 10
)

func (a *arrangement) settle(c *column) {
	r, against := c.role(a.stored)
	if against != "" {
		a.doubtNumbers(c, r, against)
	}
	for _, n := range c.numbers {
		if n.setting != dated {
			n.takeAs(r)
		}
	}
}

// role weighs the numbers' names against the results under them. It also returns what speaks against its choice, if anything.
//
//	select-1, select-2        repeats, unless the results follow the number
//	10/, 25/, 50/             cases, since they do not count up
//	8.log, 16.log             the label clients, if that is what the files say
//	run1, run2                cases only if each holds tight runs, far from the other's
func (c *column) role(stored storedCases) (chosen role, against string) {
	switch c.setting {
	case hash:
		return c.hashRole(), ""
	case attached:
		return asCase, c.likeRepeats()
	case dated:
		return asRun, c.unlikeRepeats(gross)
	default:
	}
	chosen = c.roleByName()
	doubtful, sure := apart, farApart
	if c.setting == afterRunWord {
		doubtful, sure = gross, gross+1
	}
	if chosen == asRun && c.isShared() && c.namesCases(sure) {
		chosen = asCase
	}
	// A stored result's cases are settled, and the raw files beside it must be read alike to pair with them.
	if kept, known := stored.keeps(c.numbers[0]); known && c.setting >= alone && len(c.values) > 1 {
		switch {
		case kept:
			return asCase, ""
		case chosen == asCase && c.seen.spread >= alike:
			return asRun, "only to pair with a stored result that pools them"
		}
		chosen = asRun
	}
	if chosen != asRun {
		return chosen, ""
	}
	return asRun, c.unlikeRepeats(doubtful)
}

// namesCases reports whether the content overrules numbers that are named as repeats.
func (c *column) namesCases(factor float64) bool {
	if c.setting == afterRunWord {
		return c.seen.tight && c.seen.steady >= factor || c.readsOtherRelations()
	}
	// Runs that agree from day to day are not parted by noise.
	if c.seen.tight && slices.ContainsFunc(c.numbers[0].file.names, func(n name) bool { return n.date != "" }) && c.hasSeveralFilesEach() {
		factor = alike
	}
	return c.seen.steady >= factor || c.readsOtherRelations() || c.followsSettings()
}

// unlikeRepeats says what speaks against repeats, if the results differ steadily by some factor.
// Runs that merely scatter have notes of their own, unless nothing but their numbers calls them runs.
func (c *column) unlikeRepeats(factor float64) string {
	switch seen := c.seen; {
	case seen.steady >= factor && seen.tight:
		return fmt.Sprintf("the runs under each agree, and are %s times apart from the others", unit.Short(seen.steady, 2))
	case seen.steady >= factor && c.setting != afterRunWord && c.setting != dated, seen.steady >= wild:
		return fmt.Sprintf("the results follow them alike in every variant, by a factor of %s", unit.Short(seen.steady, 2))
	case seen.spread > gross && c.setting >= alone:
		return fmt.Sprintf("their results are %s times apart", unit.Short(seen.spread, 2))
	}
	return ""
}

func (c *column) roleByName() role {
	values, how, seen := c.values, c.setting, c.seen
	second := how > afterOutputWord && slices.ContainsFunc(c.numbers, func(n *number) bool { return n.file.hasRepeat() })
	chosen, isID := c.isChosen(), c.isID()
	const firstVersion = 9
	switch {
	case len(values) == 1:
		switch {
		case isID:
			return asRun
		case how < besideWord && !second:
			return incidental
		}
		return asCase
	case countsUp(values) && (!second || how == alone):
		return asRun
	case how < besideWord && !second && !seen.compared && c.restated() != "":
		return role(c.restated())
	case how == afterRunWord && (!chosen || seen.spread < unlike), how == afterOutputWord && (!chosen || !seen.compared):
		return asRun
	case seen.spread >= unlike:
		return asCase
	case isID || !chosen && !c.isShared():
		return asRun
	case how == alone && !second && areConsecutive(values) && values[0] < firstVersion:
		return asRun
	}
	return asCase
}

// likeRepeats speaks against cases such as test1, test2 and test3, with one run each and nothing to tell them apart.
func (c *column) likeRepeats() string {
	const least = 3
	if values, seen := c.values, c.seen; len(values) < least || !countsUp(values) || !seen.compared || !seen.single || seen.spread > alike || c.numbers[0].file.hasRepeat() {
		return ""
	}
	return "they count up, over equal settings and like results"
}

// hashRole drops a commit that each side has to itself, and takes an id that is new in every file for a repeat.
func (c *column) hashRole() role {
	sides := group.By(c.numbers, (*number).variant)
	switch texts := countDistinct(c.numbers, func(n *number) string { return n.text }); {
	case len(sides) < 2 || c.isShared():
		return asCase
	case texts == len(sides):
		return incidental
	case texts == len(c.numbers) && c.seen.spread < unlike:
		return asRun
	}
	return asCase
}
