package advice

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/compare/internal/pairing"
	"github.com/pgverdict/pgverdict/compare/internal/scope"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
)

// narrowed is a set as it would be read under --factors.
type narrowed struct {
	columns
	set measure.Set
}

// narrow leaves out the columns that look like no factors. It reports whether there are any.
func narrow(set *measure.Set, keep []string) (narrowed, bool) {
	n := narrowed{columns: sortColumns(set, keep)}
	if len(n.surplus) == 0 || len(n.factors) == 0 {
		return n, false
	}
	n.set = sets.AsRead(set)
	_, err := scope.Merge(&n.set, n.surplus)
	return n, err == nil
}

func (n narrowed) advice() string {
	return fmt.Sprintf("--factors %s, since the table has too many columns to pair its rows", label.ShellWord(strings.Join(n.factors, ",")))
}

func (n narrowed) caveat() string {
	return fmt.Sprintf("That leaves out %s, which is right unless %s what was run.", phrase.Listed(n.surplus, 8), phrase.Agree(len(n.surplus), "it says", "they say"))
}

// pairedShare is the share of the results of two variants that have a partner.
func pairedShare(set *measure.Set, pairs ...scope.Pair) float64 {
	sides, paired, alone := pairing.SidesOf(set.Series, set.Variants), 0, 0
	for _, pair := range pairs {
		match := sides.Match(pair)
		alone += len(match.Unmatched)
		for _, cases := range match.Metrics {
			paired += 2 * len(group.Filter(cases.Cells, func(c pairing.Cell) bool { return set.Series[c.Base].Role == measure.Primary }))
		}
	}
	return float64(paired) / float64(max(1, paired+alone))
}

// helps reports whether most results pair without the surplus columns, and far fewer with them.
func helps(before, after float64) bool { return before < 0.5 && after >= max(0.5, 1.5*before) }

// Factors doubts a reading in which a table's columns keep most rows from pairing, and names the
// --factors that pairs them. Flags name the labels in keep.
func Factors(set *measure.Set, pairs []scope.Pair, unmatched []pairing.Unmatched, keep []string) []measure.Note {
	results := group.Count(set.Series, func(s measure.Series) bool { return s.Role == measure.Primary && !s.Derived })
	if 2*len(unmatched) <= results {
		return nil
	}
	n, found := narrow(set, keep)
	if len(n.factors) == 0 {
		return nil
	}
	before, after := pairedShare(set, pairs...), 0.0
	if found {
		after = pairedShare(&n.set, pairs...)
	}
	if !helps(before, after) {
		return n.doubtWithoutRemedy(before, group.Count(unmatched, func(u pairing.Unmatched) bool { return u.Variant == pairs[0].Base.Name }))
	}
	share := "all"
	if after < 1 {
		share = fmt.Sprintf("%d%% of the", int(100*after))
	}
	return []measure.Note{note.GroupingDoubt.Say("Pass %s. Then %s results pair.", n.advice(), share).Advise(n.caveat()).At(n.origin)}
}

// doubtWithoutRemedy is for a large table of which next to nothing pairs, and whose factors could not be told.
// If nothing pairs, the answer says so itself. lost counts the baseline's results without a partner; a candidate may well have new cases.
func (c columns) doubtWithoutRemedy(paired float64, lost int) []measure.Note {
	const many, nextToNothing = 100, 0.1
	if lost <= many || paired == 0 || paired >= nextToNothing || len(c.odd) == 0 {
		return nil
	}
	return []measure.Note{note.GroupingDoubt.Say("Under a tenth of the table's results pair. Columns such as %s may have been drawn at random, or come out of the runs.",
		phrase.And(c.odd[:min(len(c.odd), 3)])).
		Advise("Use --factors to name the columns that say what was run.").At(c.origin)}
}

// isNeeded tries the narrowing on the variants that the set has, or that a label makes.
func (n narrowed) isNeeded(whole *measure.Set, by []string, base string) bool {
	var shares [2]float64
	for i, set := range []*measure.Set{whole, &n.set} {
		trial := sets.AsRead(set)
		_, err := scope.By(&trial, by)
		at := slices.IndexFunc(trial.Variants, func(v measure.Variant) bool { return v.Name == base })
		if err != nil || at < 0 {
			return false
		}
		others := slices.Delete(slices.Clone(trial.Variants), at, at+1)
		shares[i] = pairedShare(&trial, group.Map(others[:min(len(others), mostTried)], func(v measure.Variant) scope.Pair {
			return scope.Pair{Base: trial.Variants[at], Candidate: v}
		})...)
	}
	return helps(shares[0], shares[1])
}

// factorsFirst completes an error about the variants, if no choice of them would pair without --factors. Otherwise it returns nil.
func factorsFirst(err error, set *measure.Set, variants, keep []string) error {
	n, found := narrow(set, keep)
	if !found {
		return nil
	}
	if len(variants) > 0 {
		if base, pairs := firstThatPairs(&n.set, variants, nil); pairs && n.isNeeded(set, nil, base) {
			return fmt.Errorf("pass %s.\n%s\nBesides, %w.\nPick one, as in --base %s", n.advice(), n.caveat(), err, label.ShellWord(base))
		}
		return nil
	}
	choices := byChoices(&n.set)
	if !slices.ContainsFunc(choices, func(c choice) bool { return n.isNeeded(set, []string{c.by}, c.base) }) {
		return nil
	}
	return fmt.Errorf("pass %s.\n%s\nBesides, %w, as far as names tell. Add what makes the variants:\n  %s",
		n.advice(), n.caveat(), err, strings.Join(group.Map(choices, choice.String), "\n  "))
}
