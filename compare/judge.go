package compare

import (
	"fmt"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/stat"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// runs are the samples of a series that count.
type runs []measure.Sample

func counted(series measure.Series) runs {
	if !slices.ContainsFunc(series.Runs, func(s measure.Sample) bool { return s.Excluded != "" }) {
		return series.Runs
	}
	return slices.DeleteFunc(slices.Clone(series.Runs), func(s measure.Sample) bool { return s.Excluded != "" })
}

func (r runs) values() []float64 {
	values := make([]float64, len(r))
	for i, sample := range r {
		values[i] = sample.Value
	}
	return values
}

// side gives the runs their finest resolution: among 10.25 and 10.5, the
// second has lost a zero, not a digit.
func (r runs) side() stat.Side {
	side := stat.Side{Values: r.values(), Resolution: r[0].Resolution}
	for _, sample := range r {
		side.Resolution = min(side.Resolution, sample.Resolution)
	}
	return side
}

func (r runs) positive() bool {
	return !slices.ContainsFunc(r, func(s measure.Sample) bool { return s.Value <= 0 })
}

func (r runs) open() bool {
	return slices.ContainsFunc(r, func(s measure.Sample) bool { return s.Bounds != nil && s.Bounds.High == nil })
}

// centre is the geometric mean, or the mean of values that have none.
func (r runs) centre() *float64 {
	switch {
	case len(r) == 0 || r.open():
		return nil
	case len(r) == 1:
		return new(r[0].Value)
	case r.positive():
		return new(math.Exp(stat.Mean(stat.Logs(r.values()))))
	}
	return new(stat.Mean(r.values()))
}

func toPercent(logRatio float64) float64 { return 100 * math.Expm1(min(logRatio, 700)) }

func toLog(changePct float64) float64 { return math.Log(max(1+changePct/100, 1e-300)) }

// judge fills in a comparison's figures and verdict.
func (a *analysis) judge(c *Comparison) {
	base, candidate := counted(a.Series[c.BaseSeries[0]]), counted(a.Series[c.CandidateSeries[0]])
	c.NBase, c.NCandidate, c.Verdict = len(base), len(candidate), Inconclusive
	c.BaseValue, c.CandidateValue = base.centre(), candidate.centre()
	switch {
	case len(base) == 0:
		c.Method, c.Remark = NoRatio, "no run of "+c.Base+" can be used"
	case len(candidate) == 0:
		c.Method, c.Remark = NoRatio, "no run of "+c.Candidate+" can be used"
	case isShare(c.Metric):
		judgeShares(c, base, candidate)
	case base.open() || candidate.open() || a.boundsOnly[c.BaseSeries[0]]:
		judgeBounds(c, base, candidate)
	case !base.positive() || !candidate.positive():
		c.Method, c.Remark = NoRatio, "values of zero or less have no ratio"
		if (*c.BaseValue == 0 && candidate.positive()) != (*c.CandidateValue == 0 && base.positive()) {
			c.Remark = fmt.Sprintf("%s against %s in every run, which has no ratio", unit.Format(*c.CandidateValue, c.Unit, 3), unit.Format(*c.BaseValue, c.Unit, 3))
		}
	case len(base) == 1 || len(candidate) == 1:
		judgeSingle(c, base, candidate)
	default:
		judgeRuns(c, base, candidate)
	}
}

func judgeRuns(c *Comparison, base, candidate runs) {
	test := stat.Robust(base.side(), candidate.side())
	c.Method, c.BaseValue, c.CandidateValue = Welch, new(test.Base), new(test.Candidate)
	conclude(c, test.Interval)
	if len(test.TrimmedBase)+len(test.TrimmedCandidate) > 0 {
		c.Method = Trimmed
		for _, i := range test.TrimmedBase {
			c.TrimmedRuns = append(c.TrimmedRuns, base[i].Origin)
		}
		for _, i := range test.TrimmedCandidate {
			c.TrimmedRuns = append(c.TrimmedRuns, candidate[i].Origin)
		}
		if plain := stat.Welch(base.side(), candidate.side()); c.Verdict == NoChange && math.Abs(plain.Difference) >= c.margin() {
			c.Verdict, test = Inconclusive, plain
			c.untrimmedWorstPct = max(c.worse(toPercent(plain.Low)), c.worse(toPercent(plain.High)))
			c.Remark = fmt.Sprintf("%s with the trimmed runs; ", unit.Change(toPercent(plain.Difference)))
		}
	}
	step := max(base.side().Resolution, candidate.side().Resolution)
	if c.Verdict != NoChange && test.Coarse && math.Abs(test.Candidate-test.Base) <= step*(1+1e-6) {
		c.Verdict = Inconclusive // 0.020 against 0.021 may be 0.02049 against 0.02051
	}
	switch {
	case c.Verdict != Inconclusive || c.Better == measure.Neither:
	case test.Coarse:
		c.Remark += "the figures have too few digits to tell, however many runs"
	default:
		c.RunsNeeded = new(test.RunsNeeded(c.margin()))
		c.Remark += fmt.Sprintf("about %s runs a side would settle it", unit.Grouped(int64(*c.RunsNeeded)))
	}
}

func judgeSingle(c *Comparison, base, candidate runs) {
	difference := math.Log(*c.CandidateValue) - math.Log(*c.BaseValue)
	if c.noisePct > 0 {
		c.Method = AssumedNoise
		conclude(c, stat.Assumed(difference, c.noisePct/100, base.side(), candidate.side()))
		return
	}
	c.Method, c.ChangePct = SingleRun, new(toPercent(difference))
	c.BreakEvenPct = new(100 * stat.BreakEven(difference, len(base), len(candidate)))
	switch {
	case base[0].Bounds != nil && candidate[0].Bounds != nil && apart(base, candidate) == 0:
		c.Remark = "estimates; the buckets do not show a move"
	case math.Abs(difference) >= c.margin():
		c.Remark = "real unless runs vary by more than " + percent(*c.BreakEvenPct)
	}
}

// judgeBounds judges percentiles that have no estimates to test: some lie in
// an open bucket, or the sides' buckets do not line up.
func judgeBounds(c *Comparison, base, candidate runs) {
	c.Method, c.Remark = BucketBounds, "the bounds of the buckets do not settle it"
	gap := apart(base, candidate)
	if gap == 0 {
		return
	}
	c.provenRise, c.Remark = gap, fmt.Sprintf("%s in every run, by the bounds of the buckets", c.way(gap))
	if math.Abs(gap) > c.margin() {
		c.Remark = fmt.Sprintf("at least %s in every run, by the bounds of the buckets", c.move(toPercent(gap)))
	}
	if min(len(base), len(candidate)) > 1 || c.noisePct > 0 {
		c.Verdict = Improved
		if c.worse(gap) > 0 {
			c.Verdict = Regressed
		}
	}
}

// apart is the log ratio by which all of the candidate's bounds lie above or
// below all of the baseline's, or 0 if they overlap. Buckets are half-open, so
// bounds that touch are apart, by a hair.
func apart(base, candidate runs) float64 {
	const hair = 1e-12
	baseLow, baseHigh := base.hull()
	candidateLow, candidateHigh := candidate.hull()
	switch {
	case candidateLow >= baseHigh && baseHigh > 0:
		return max(hair, math.Log(candidateLow/baseHigh))
	case candidateHigh <= baseLow && candidateHigh > 0:
		return min(-hair, math.Log(candidateHigh/baseLow))
	}
	return 0
}

// hull is the range that holds every run for certain.
func (r runs) hull() (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, sample := range r {
		switch {
		case sample.Bounds == nil:
			low, high = min(low, sample.Value), max(high, sample.Value)
		case sample.Bounds.High == nil:
			low, high = min(low, sample.Bounds.Low), math.Inf(1)
		default:
			low, high = min(low, sample.Bounds.Low), max(high, *sample.Bounds.High)
		}
	}
	return low, high
}

// conclude records an interval and the verdict that follows from it.
func conclude(c *Comparison, interval stat.Interval) {
	c.Change, c.P = changeOf(interval, c.Better, c.margin()), &interval.P
	switch {
	case c.Verdict == NoChange && (interval.Low > 0 || interval.High < 0):
		c.Remark = c.move(*c.ChangePct) + ", within the margin"
	case c.Verdict == Inconclusive && c.Better == measure.Neither:
		c.Remark = "it is not known which direction is better"
	}
}

func changeOf(interval stat.Interval, better measure.Direction, margin float64) Change {
	change := Change{
		ChangePct: new(toPercent(interval.Difference)),
		CIPct:     &[2]float64{toPercent(interval.Low), toPercent(interval.High)},
		Verdict:   Inconclusive,
	}
	low, high := interval.Low, interval.High
	if better == measure.Higher {
		low, high = -high, -low
	}
	switch {
	case -margin < low && high < margin:
		change.Verdict = NoChange
	case better == measure.Neither:
	case low > 0:
		change.Verdict = Regressed
	case high < 0:
		change.Verdict = Improved
	}
	return change
}
