package wording

import (
	"fmt"
	"math"
	"strings"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
)

// Remark puts the reason for a comparison's standing in a few words, or is empty.
func Remark(c *judge.Comparison) string {
	switch {
	case c.Gaps > 0:
		return fmt.Sprintf("without %s where a side has no usable value", unit.Plural(c.Gaps, "point"))
	case c.Method == judge.Shares:
		return fmt.Sprintf("%s of a run's transactions, against %s", unit.Share(*c.CandidateValue/100), unit.Share(*c.BaseValue/100))
	case c.ClearGapPct != nil:
		return gapInWords(c)
	case c.Standing() != c.Verdict:
		return couldBeChance
	case c.Unpartnered > 0:
		return strings.TrimSuffix("from "+RunsInWords(c)+"; "+reasonInWords(c), "; ")
	case c.Untrimmed != nil:
		return unit.Change(judge.ToPercent(c.Untrimmed.Difference)) + " with the trimmed runs; " + reasonInWords(c)
	}
	return reasonInWords(c)
}

func gapInWords(c *judge.Comparison) string {
	words := fmt.Sprintf("a clear gap: its best run, %s, is %s than the median of %s, %s",
		unit.Format(c.GapCandidate, c.Metric.Unit, 4), move(c, *c.ClearGapPct), c.Base, unit.Format(c.GapBase, c.Metric.Unit, 4))
	if c.RestsOnGap() {
		words += "; with the disturbed runs, the mean is " + move(c, *c.ChangePct)
	}
	return words
}

const couldBeChance = "among so many comparisons, this could be chance"

// MeanRemark is Remark for a geometric mean.
func MeanRemark(s judge.Summary) string {
	switch {
	case len(s.TrimmedBase) > 0:
		return "without the highest and the lowest fifth of the suite's runs"
	case s.Standing() != s.Verdict:
		return couldBeChance
	}
	return ""
}

// Mean writes "time of patch is 3.0% slower (between 2.5% and 3.5% slower)".
func Mean(s judge.Summary) string {
	mean := *s.First
	mean.Change = s.Change
	return fmt.Sprintf("%s of %s is %s (%s)", phrase.Subject(mean.Metric.Name, label.Only(mean.Case, label.Section)), mean.Candidate, move(&mean, *s.ChangePct), RangeInWords(&mean))
}

// resolution writes "runs vary by 30%, so 5 a side resolve only about 55%".
func resolution(c *judge.Comparison) string {
	if c.Method == judge.History {
		return fmt.Sprintf("nights differ by %s, so one night resolves only about %s", phrase.Percent(c.VariationPct), phrase.Size(*c.ResolvesPct))
	}
	vary, some := "runs vary", fmt.Sprintf("%d a side", min(c.NBase, c.NCandidate))
	if c.Method == judge.Interleaved {
		vary, some = "the ratio varies", unit.Plural(c.NBase, "round")
	}
	return fmt.Sprintf("%s by %s, so %s resolve only about %s", vary, phrase.Percent(c.VariationPct), some, phrase.Size(*c.ResolvesPct))
}

func reasonInWords(c *judge.Comparison) string {
	switch c.Reason {
	case judge.WithinMargin:
		return move(c, *c.ChangePct) + ", within the margin"
	case judge.NoDirection:
		return "it is not known which direction is better"
	case judge.TooFewRuns:
		return fmt.Sprintf("about %s runs a side would settle it", unit.Grouped(int64(*c.RunsNeeded)))
	case judge.TooNoisy, judge.NightsVary:
		return resolution(c)
	case judge.TooFewNights:
		return fmt.Sprintf("its history has %d of the %d nights needed", c.NBase, judge.MinNights)
	case judge.Drifted:
		return "the machine drifted, and one side always went first"
	case judge.TooFewDigits:
		return "the figures have too few digits to tell, however many runs"
	case judge.NoBaseRun:
		return "no run of " + c.Base + " can be used"
	case judge.NoCandidateRun:
		return "no run of " + c.Candidate + " can be used"
	case judge.NotPositive:
		return "values of zero or less have no ratio"
	case judge.FromZero, judge.ToZero:
		return Centres(c) + " in every run, which has no ratio"
	case judge.BothZero:
		return "0 in every run of both sides"
	case judge.Collapsed:
		runs := phrase.Agree(c.NCandidate, "its only run", "every run")
		if c.Zeros < c.NCandidate {
			runs = fmt.Sprintf("%d of %d runs", c.Zeros, c.NCandidate)
		}
		if c.RestPct != nil {
			runs += " and " + move(c, *c.RestPct) + " in the others"
		}
		return fmt.Sprintf("%s in %s, against %s", unit.Format(0, c.Metric.Unit, 3), runs, unit.Format(*c.BaseValue, c.Metric.Unit, 3))
	case judge.UnlessNoisy:
		return "real unless runs vary by more than " + phrase.Percent(*c.BreakEvenPct)
	case judge.SameBuckets:
		return "estimates; the buckets do not show a move"
	case judge.BoundsOverlap:
		return "the bounds of the buckets do not settle it"
	case judge.BoundsApart:
		proven := way(c, c.Proven)
		if math.Abs(c.Proven) > c.Margin() {
			proven = "at least " + move(c, judge.ToPercent(c.Proven))
		}
		return proven + " in every run, by the bounds of the buckets"
	default:
		return ""
	}
}

// Subject names a comparison: "time (q2)".
func Subject(c *judge.Comparison) string { return phrase.Subject(c.Metric.Name, c.Named()) }

// Centres writes "12 ms against 10 ms".
func Centres(c *judge.Comparison) string {
	return unit.Format(*c.CandidateValue, c.Metric.Unit, 3) + " against " + unit.Format(*c.BaseValue, c.Metric.Unit, 3)
}

func way(c *judge.Comparison, changePct float64) string {
	return phrase.Way(*c.Metric, c.Better, changePct)
}

func move(c *judge.Comparison, changePct float64) string {
	return phrase.Move(*c.Metric, c.Better, changePct)
}

// Outcome writes the change, or what is known in its place.
func Outcome(c *judge.Comparison) string {
	if c.ChangePct == nil {
		return c.Remark
	}
	if c.RestsOnGap() {
		return move(c, *c.ClearGapPct) + " even in its best run"
	}
	return move(c, *c.ChangePct)
}

// claim writes "patch is 3.0% slower than master", or the same of a metric.
func claim(c *judge.Comparison, relation string) string {
	if c.Metric.IsSpeed() {
		return fmt.Sprintf("%s is %s %s", c.Candidate, relation, c.Base)
	}
	return fmt.Sprintf("%s of %s is %s that of %s", Subject(c), c.Candidate, relation, c.Base)
}

// seeming writes "patch looks 12% slower than master", or the same of a metric.
func seeming(c *judge.Comparison) string {
	if c.Metric.IsSpeed() {
		return fmt.Sprintf("%s looks %s than %s", c.Candidate, Outcome(c), c.Base)
	}
	return fmt.Sprintf("%s of %s looks %s than that of %s", Subject(c), c.Candidate, Outcome(c), c.Base)
}

// RunsInWords writes "5 runs a side".
func RunsInWords(c *judge.Comparison) string {
	if c.Method == judge.Paired {
		return unit.Plural(c.NBase, "pair") + " of points"
	}
	if c.Method == judge.History {
		return fmt.Sprintf("%s against %s", unit.Plural(c.NCandidate, "run"), unit.Plural(c.NBase, "night"))
	}
	if c.Method == judge.Interleaved {
		rounds := unit.Plural(c.NBase, "interleaved round")
		if c.Unpartnered > 0 {
			rounds += fmt.Sprintf(", without %s that had no partner", unit.Plural(c.Unpartnered, "run"))
		}
		return rounds
	}
	if c.NBase == c.NCandidate {
		return phrase.Agree(c.NBase, "one run", unit.Plural(c.NBase, "run")) + " a side"
	}
	return fmt.Sprintf("%s against %d", unit.Plural(c.NCandidate, "run"), c.NBase)
}

// RangeInWords writes the interval from its better end to its worse.
func RangeInWords(c *judge.Comparison) string {
	best, worst := c.CIPct[0], c.CIPct[1]
	if c.Worse(best) > c.Worse(worst) {
		best, worst = worst, best
	}
	switch {
	case way(c, best) != way(c, worst):
		return fmt.Sprintf("between %s and %s", move(c, best), move(c, worst))
	case c.Worse(worst) < 0:
		best, worst = worst, best
	}
	if !phrase.IsFactor(best) && phrase.IsFactor(*c.ChangePct) { // in the terms of the change itself
		return fmt.Sprintf("between %s and %s", phrase.Factor(best), move(c, worst))
	}
	if !phrase.IsFactor(best) {
		return fmt.Sprintf("between %s and %s %s", phrase.Percent(best), phrase.Percent(worst), way(c, worst))
	}
	if phrase.Size(best) == phrase.Size(worst) {
		return "close to " + move(c, worst)
	}
	return fmt.Sprintf("between %s and %s", phrase.Size(best), move(c, worst))
}
