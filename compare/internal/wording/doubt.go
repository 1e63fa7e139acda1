package wording

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
)

// largeMargins is the size of a measured change that a reader would want to hear of, proven or not.
const largeMargins = 3

func isLarge(c *judge.Comparison) bool { return c.Magnitude() >= largeMargins*c.Margin() }

// leans reports a tested change that is not proven, but suspect or large.
func leans(c *judge.Comparison) bool {
	return c.Standing() != judge.Regressed && c.Better != measure.Neither &&
		(c.Standing() != c.Verdict || c.Verdict == judge.Inconclusive && c.CIPct != nil && c.Reason != judge.TooFewDigits && isLarge(c))
}

func looksWorse(c *judge.Comparison) bool {
	return c.Standing() == judge.Suspect || leans(c) && c.Worse(c.ShownPct()) > 0
}

// isLoneLoss reports a large loss that one run a side cannot prove.
func isLoneLoss(c *judge.Comparison) bool {
	return c != nil && c.Method == judge.SingleRun && c.ChangePct != nil && c.Better != measure.Neither && isLarge(c) && c.Worse(*c.ChangePct) > 0
}

func looksBetter(c *judge.Comparison) bool { return leans(c) && !looksWorse(c) }

// leaning words the changes that are not proven, the losses first.
func (t tally) leaning(who string) (Answer, bool) {
	worse, better := group.Filter(t.all, looksWorse), group.Filter(t.all, looksBetter)
	answer := Answer{Verdict: judge.Inconclusive, looksWorse: len(worse) > 0}
	switch {
	case len(worse) > 0:
		answer.Text, answer.Lead = fmt.Sprintf("%s looks %s, but that could be chance.", who, t.seems(worse, t.worse)), largestOf(worse)
		if len(better) > 0 {
			answer.Details = []string{fmt.Sprintf("It looks %s.", t.seems(better, t.better))}
		}
	case len(better) > 0:
		answer.Text, answer.Lead = fmt.Sprintf("%s looks %s, but that could be chance.", who, t.seems(better, t.better)), largestOf(better)
	}
	return answer, answer.Text != ""
}

func largestOf(some []*judge.Comparison) *judge.Comparison {
	return slices.MaxFunc(some, func(x, y *judge.Comparison) int { return cmp.Compare(x.Magnitude(), y.Magnitude()) })
}

// seems writes "slower than master in 4 of 12 cases, those with clients=32 or 64, by up to 16%".
func (t tally) seems(some []*judge.Comparison, way string) string {
	largest := largestOf(some)
	words := fmt.Sprintf("%s than %s in %s", way, largest.Base, t.share(some))
	switch where := neighbours(some, t.all); {
	case largest.ChangePct == nil || len(some) == 1 && !tooLong(largest):
		return fmt.Sprintf("%s (%s)", words, t.example(largest))
	case where != "":
		words += ", those with " + where
	}
	return fmt.Sprintf("%s, by %s%s", words, phrase.Agree(len(some), "", "up to "), phrase.Size(*largest.ChangePct))
}

// neighbours names the few values of one label that pick out exactly some of the comparisons, or returns "".
func neighbours(some, all []*judge.Comparison) string {
	const most = 4
	for _, name := range slices.Sorted(maps.Keys(some[0].Named())) {
		values := group.Unique(group.Map(some, func(c *judge.Comparison) string { return c.Case[name] }))
		picked := group.Filter(all, func(c *judge.Comparison) bool { return len(values) <= most && slices.Contains(values, c.Case[name]) })
		if len(picked) == len(some) && len(some) < len(all) && len(some) > 1 {
			slices.SortFunc(values, sets.OrderOf(values))
			if words := name + "=" + strings.Join(values, " or "); len(words) <= 60 {
				return words
			}
		}
	}
	return ""
}

// toSettle says what would prove or clear the comparisons that look worse.
func toSettle(worse []*judge.Comparison) []string {
	if len(worse) == 0 {
		return nil
	}
	runs := slices.Max(group.Map(worse, func(c *judge.Comparison) int { return min(c.NBase, c.NCandidate) }))
	how := fmt.Sprintf(", with %d or more runs a side in turns", max(10, 2*runs))
	switch worse[0].Method {
	case judge.Paired:
		how = ""
	case judge.History:
		how = ", in turns with an earlier build"
	default:
	}
	return []string{fmt.Sprintf("To settle what looks worse in %s, measure %s again by %s%s.",
		worse[0].Candidate, phrase.Agree(len(worse), "it", "those"), phrase.Agree(len(worse), "itself", "themselves"), how)}
}

// resolutionOf says once, for a typical one of the comparisons that are too noisy, what their runs can show.
func resolutionOf(all []*judge.Comparison, overall judge.Verdict) []string {
	primary := group.Filter(all, func(c *judge.Comparison) bool { return c.Primary })
	if len(primary) == 0 {
		primary = leadingDetails(all)
	}
	noisy := group.Filter(primary, func(c *judge.Comparison) bool {
		return c.ResolvesPct != nil && c.Standing() == judge.Inconclusive
	})
	if len(noisy) == 0 {
		return nil
	}
	slices.SortStableFunc(noisy, func(x, y *judge.Comparison) int { return cmp.Compare(*x.ResolvesPct, *y.ResolvesPct) })
	typical, opening := noisy[len(noisy)/2], "Here"
	if len(noisy) > 1 {
		opening = fmt.Sprintf("In a typical one of %d open comparisons", len(noisy))
	} else if len(primary) > 1 {
		opening = "In " + Subject(typical)
	}
	said := fmt.Sprintf("%s, %s.", opening, resolution(typical))
	switch {
	case overall != judge.Inconclusive || typical.Method == judge.History:
	case typical.Rounds == nil:
		said += " Four times the runs, made in turns, would at least halve that."
	default:
		said += " Four times the runs would at least halve that."
	}
	return []string{said}
}
