package judge

import (
	"math"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/stat"
	"github.com/pgverdict/pgverdict/measure"
)

// Judgement is what an estimator makes of two sides.
type Judgement struct {
	Change
	Method Method
	Reason Reason
	// BaseValue and CandidateValue are the centres that were compared.
	BaseValue, CandidateValue *float64
	P, BreakEvenPct           *float64
	RunsNeeded                *int
	// ResolvesPct is the smallest change that runs which vary by VariationPct can show. It is set where RunsNeeded would mislead.
	ResolvesPct  *float64
	VariationPct float64
	// TrimmedBase and TrimmedCandidate index the runs of the two series that were set aside.
	TrimmedBase, TrimmedCandidate []int
	// Untrimmed is the plain interval, where trimming hides a difference.
	Untrimmed *stat.Interval
	// Proven is the log ratio that the bounds of buckets prove.
	Proven float64
	// Zeros counts the candidate's runs in which a throughput fell to zero, and RestPct is the regression of its others, if they have one.
	Zeros   int
	RestPct *float64
	// Drift is as in stat.Test.
	Drift float64
	// inSuite is set where the runs can stand for their case in a whole suite.
	inSuite *suitePart
}

// estimate picks the estimator that the runs allow.
func (t Terms) estimate(m *metric.Metric, s sides) Judgement {
	base, candidate := s.base.runs(), s.candidate.runs()
	j := Judgement{Change: Change{Verdict: Inconclusive}, Method: NoRatio, BaseValue: Centre(base), CandidateValue: Centre(candidate)}
	switch zeros := collapses(t.Better, base, candidate); {
	case len(base) == 0:
		j.Reason = NoBaseRun
	case len(candidate) == 0:
		j.Reason = NoCandidateRun
	case m.Quantity == metric.Share:
		return t.byShares(base, candidate, s.nights)
	case base.Open() || candidate.Open() || s.boundsOnly:
		return t.byBounds(j, base, candidate)
	case zeros > 0:
		return t.byCollapse(j, s, zeros)
	case base.RisesTo(candidate):
		j.Reason = FromZero
	case candidate.RisesTo(base):
		j.Reason = ToZero
	case !base.Positive() || !candidate.Positive():
		j.Reason = NotPositive
	case s.nights:
		return t.byHistory(j, base, candidate)
	case len(base) == 1 || len(candidate) == 1:
		return t.bySingleRun(j, base, candidate)
	default:
		return t.bySpread(s)
	}
	return j
}

// Centre is the geometric mean, or the mean of values that have none. It is nil if a run is unknown.
func Centre(r sets.Runs) *float64 {
	switch {
	case len(r) == 0 || r.Open():
		return nil
	case len(r) == 1:
		return new(r[0].Value)
	case r.Positive():
		return new(math.Exp(stat.Mean(stat.Logs(r.Values()))))
	}
	return new(stat.Mean(r.Values()))
}

// sideOf gives the runs their finest resolution: among 10.25 and 10.5, the
// second has lost a zero, not a digit.
func sideOf(r sets.Runs) stat.Side {
	side := stat.Side{Values: r.Values(), Resolution: r[0].Resolution}
	for _, sample := range r {
		side.Resolution = min(side.Resolution, sample.Resolution)
	}
	return side
}

// conclude makes a judgement of an interval between two centres.
func (t Terms) conclude(method Method, base, candidate float64, interval stat.Interval) Judgement {
	interval = interval.OneOf(t.Looks)
	j := Judgement{Change: t.changeOf(interval), Method: method, BaseValue: &base, CandidateValue: &candidate, P: &interval.P}
	switch {
	case j.Verdict == NoChange && (interval.Low > 0 || interval.High < 0):
		j.Reason = WithinMargin
	case j.Verdict == Inconclusive && t.Better == measure.Neither:
		j.Reason = NoDirection
	}
	return j
}

func (t Terms) bySingleRun(j Judgement, base, candidate sets.Runs) Judgement {
	difference := math.Log(*j.CandidateValue) - math.Log(*j.BaseValue)
	if t.NoisePct > 0 {
		return t.conclude(AssumedNoise, *j.BaseValue, *j.CandidateValue, stat.Assumed(difference, t.NoisePct/100, sideOf(base), sideOf(candidate)))
	}
	j.Method, j.ChangePct = SingleRun, new(ToPercent(difference))
	j.BreakEvenPct = new(100 * stat.BreakEven(difference, len(base), len(candidate)))
	switch {
	case base[0].Bounds != nil && candidate[0].Bounds != nil && apart(base, candidate) == 0:
		j.Reason = SameBuckets
	case math.Abs(difference) >= t.Margin():
		j.Reason = UnlessNoisy
	}
	return j
}

// byBounds judges percentiles that have no estimates to test: some lie in
// an open bucket, or the sides' buckets do not line up.
func (t Terms) byBounds(j Judgement, base, candidate sets.Runs) Judgement {
	j.Method, j.Reason, j.Proven = BucketBounds, BoundsOverlap, apart(base, candidate)
	if j.Proven == 0 {
		return j
	}
	if j.Reason = BoundsApart; min(len(base), len(candidate)) > 1 || t.NoisePct > 0 {
		j.Verdict = t.VerdictOn(j.Proven)
	}
	return j
}

// apart is the log ratio by which all of the candidate's bounds lie above or
// below all of the baseline's, or 0 if they overlap. Buckets are half-open, so
// bounds that touch are apart, by a hair.
func apart(base, candidate sets.Runs) float64 {
	const hair = 1e-12
	baseLow, baseHigh := base.Hull()
	candidateLow, candidateHigh := candidate.Hull()
	switch {
	case candidateLow >= baseHigh && baseHigh > 0:
		return max(hair, math.Log(candidateLow/baseHigh))
	case candidateHigh <= baseLow && candidateHigh > 0:
		return min(-hair, math.Log(candidateHigh/baseLow))
	}
	return 0
}

// ShareFloor is the least rise, in points, that matters. Added to each share,
// it gives zero a logarithm and keeps 2 in a million from being twice 1.
const ShareFloor = 0.1

// byShares gives a verdict on shares, which are often zero and so have no ratio.
func (t Terms) byShares(base, candidate sets.Runs, nights bool) Judgement {
	before, after := stat.Mean(base.Values()), stat.Mean(candidate.Values())
	j := Judgement{Change: Change{Verdict: Inconclusive}, Method: Shares, BaseValue: &before, CandidateValue: &after}
	lifted := func(r sets.Runs) stat.Side {
		return stat.Side{Values: group.Map(r.Values(), func(share float64) float64 { return share + ShareFloor })}
	}
	test := func(interval stat.Interval) {
		interval = interval.OneOf(t.Looks)
		j.P, j.Verdict = &interval.P, t.changeOf(interval).Verdict
	}
	switch difference := math.Log((after + ShareFloor) / (before + ShareFloor)); {
	case math.Abs(after-before) < ShareFloor:
		j.Verdict = NoChange
	case math.Abs(after-before) >= 5 && math.Abs(difference) >= math.Log(10):
		j.Verdict = t.VerdictOn(difference) // no run-to-run variation turns next to none into one in twenty
	case nights && len(base) >= MinNights:
		test(stat.Predicted(lifted(base), lifted(candidate)).Interval)
	case !nights && min(len(base), len(candidate)) > 1:
		test(stat.Welch(lifted(base), lifted(candidate)).Interval)
	case t.NoisePct > 0:
		test(stat.Assumed(difference, t.NoisePct/100, lifted(base), lifted(candidate)))
	}
	return j
}

// byCount judges a count that a rule gates, where it is zero throughout a side. Unlike a time, such a zero is exact.
func (t Terms) byCount(j Judgement, s sides) Judgement {
	switch base, candidate := s.base.runs(), s.candidate.runs(); {
	case j.Reason == FromZero:
		j.Verdict = t.VerdictOn(1)
	case j.Reason == ToZero:
		j.Verdict = t.VerdictOn(-1)
	case j.Reason == NotPositive && zerosIn(base) == len(base) && zerosIn(candidate) == len(candidate):
		j.Verdict, j.Reason = NoChange, BothZero
	}
	return j
}
