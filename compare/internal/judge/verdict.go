// Package judge turns runs into verdicts, by the method of docs/method.md. It
// returns typed reasons, and writes no sentence.
package judge

import (
	"math"

	"github.com/pgverdict/pgverdict/internal/stat"
	"github.com/pgverdict/pgverdict/measure"
)

// Verdict is what a confidence interval says against the margin.
type Verdict string

// The verdicts.
const (
	Regressed    Verdict = "regressed"
	Improved     Verdict = "improved"
	NoChange     Verdict = "no change"
	Inconclusive Verdict = "inconclusive"
	// Suspect is never that of an interval; see Standing.
	Suspect Verdict = "suspect"
)

// Method is the estimator that was used.
type Method string

// The methods.
const (
	Welch        Method = "welch"
	Trimmed      Method = "trimmed"
	Interleaved  Method = "interleaved"
	History      Method = "history"
	Paired       Method = "paired"
	AssumedNoise Method = "assumed-noise"
	SingleRun    Method = "single-run"
	BucketBounds Method = "bucket-bounds"
	Shares       Method = "shares"
	NoRatio      Method = "no-ratio"
)

// Reason qualifies a verdict. Package wording has a remark for each.
type Reason int

// The reasons.
const (
	Plain Reason = iota
	// WithinMargin is a difference that is sure, but too small to count.
	WithinMargin
	NoDirection
	// TooFewRuns comes with RunsNeeded, and TooNoisy with ResolvesPct too. TooFewDigits is beyond the help of more runs.
	TooFewRuns
	TooNoisy
	TooFewDigits
	// Drifted is a change that a drift under a fixed order may explain, however many rounds there are.
	Drifted
	// NightsVary comes with ResolvesPct, and TooFewNights has no interval.
	NightsVary
	TooFewNights
	NoBaseRun
	NoCandidateRun
	NotPositive
	// FromZero and ToZero mean that all runs of one side are zero, and none of the other.
	FromZero
	ToZero
	BothZero
	// Collapsed is a throughput that fell to zero; it comes with Zeros.
	Collapsed
	// UnlessNoisy is a single run's change beyond the margin; it comes with BreakEvenPct.
	UnlessNoisy
	// SameBuckets is a single run's estimate whose bounds overlap the other's.
	SameBuckets
	BoundsOverlap
	// BoundsApart comes with Proven.
	BoundsApart
)

// Terms are what runs are judged by.
type Terms struct {
	Better measure.Direction
	// NoisePct is the run-to-run variation that stands in where a side has one run, or 0.
	MarginPct, NoisePct float64
	// Looks is how often the runs may have been judged while they were collected. Above 1, it widens the intervals.
	Looks int
}

// Margin is a difference of logarithms.
func (t Terms) Margin() float64 { return math.Log1p(t.MarginPct / 100) }

// Worse returns a change with its sign set so that positive is bad.
func (t Terms) Worse(change float64) float64 {
	if t.Better == measure.Higher {
		return -change
	}
	return change
}

// VerdictOn gives the verdict on a change that is known to be real.
func (t Terms) VerdictOn(change float64) Verdict {
	switch {
	case t.Better == measure.Neither:
		return Inconclusive
	case t.Worse(change) > 0:
		return Regressed
	}
	return Improved
}

// Change is a ratio with its interval, in percent. Either may be unknown.
type Change struct {
	ChangePct *float64
	CIPct     *[2]float64
	Verdict   Verdict
}

// changeOf is the verdict rule.
func (t Terms) changeOf(interval stat.Interval) Change {
	change := Change{new(ToPercent(interval.Difference)), &[2]float64{ToPercent(interval.Low), ToPercent(interval.High)}, Inconclusive}
	switch {
	case -t.Margin() < interval.Low && interval.High < t.Margin():
		change.Verdict = NoChange
	case interval.Low > 0:
		change.Verdict = t.VerdictOn(interval.Low)
	case interval.High < 0:
		change.Verdict = t.VerdictOn(interval.High)
	}
	return change
}

// ToPercent turns a difference of logarithms into a change.
func ToPercent(logRatio float64) float64 { return 100 * math.Expm1(min(logRatio, 700)) }

// ToLog is the inverse of ToPercent.
func ToLog(changePct float64) float64 { return math.Log(max(1+changePct/100, 1e-300)) }

// Standing is the one word for a verdict once the number of comparisons is allowed for.
func Standing(verdict Verdict, finding, clearGap bool) Verdict {
	switch {
	case clearGap:
		return Regressed
	case verdict == Regressed && !finding:
		return Suspect
	case verdict == Improved && !finding:
		return Inconclusive
	}
	return verdict
}
