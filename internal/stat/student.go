package stat

import (
	"math"

	"github.com/aclements/go-moremath/mathx"
	"github.com/aclements/go-moremath/stats"
)

// maxDF keeps the incomplete beta function within the range in which it
// converges. Beyond it, t is normal to four digits.
const maxDF = 1e4

// twoSidedP is the chance of a t at least this far from zero. It goes to the
// beta function directly because 1-CDF loses the small values.
func twoSidedP(t, df float64) float64 {
	if math.IsInf(t, 0) {
		return 0
	}
	df = min(df, maxDF)
	return mathx.BetaInc(df/(df+t*t), df/2, 0.5)
}

// tQuantile takes a probability above one half. It uses Newton's method, since the library's
// bisection takes fifteen times as long, and a suite needs thousands of quantiles. The start is
// the expansion of Abramowitz and Stegun, 26.7.5; it lies below the root, so no step overshoots.
func tQuantile(probability, df float64) float64 {
	const mostSteps, tolerance = 100, 1e-9
	dist, z := stats.TDist{V: min(df, maxDF)}, math.Sqrt2*math.Erfinv(2*probability-1)
	t := z + z*(z*z+1)/(4*dist.V) + z*((5*z*z+16)*z*z+3)/(96*dist.V*dist.V)
	for range mostSteps {
		step := (probability - dist.CDF(t)) / dist.PDF(t)
		if t += step; math.Abs(step) < tolerance*t {
			break
		}
	}
	return t
}

// Interval is a difference of logarithms with its 95% confidence interval
// and two-sided p-value.
type Interval struct {
	Difference, Low, High, P float64
	// se and df are those of its test, or 0 if it is exact.
	se, df float64
}

// ConfidencePct is the level that each of several looks at growing data needs, for all of them together to keep 95%.
func ConfidencePct(looks int) float64 { return 100 - 5/float64(max(1, looks)) }

func upperTail(looks int) float64 { return 0.5 + ConfidencePct(looks)/200 }

// OneOf widens an interval to that level, and raises its p-value alike (Bonferroni).
func (i Interval) OneOf(looks int) Interval {
	if looks > 1 && i.se > 0 {
		wider := (tQuantile(upperTail(looks), i.df) - tQuantile(0.975, i.df)) * i.se
		i.Low, i.High, i.P = i.Low-wider, i.High+wider, min(1, i.P*float64(looks))
	}
	return i
}

// Reach is half the width of the interval.
func (i Interval) Reach() float64 { return (i.High - i.Low) / 2 }

func tInterval(difference, se, df float64) Interval {
	if se == 0 { // exact counts that never vary
		exact := Interval{Difference: difference, Low: difference, High: difference}
		if difference == 0 {
			exact.P = 1
		}
		return exact
	}
	reach := tQuantile(0.975, df) * se
	return Interval{difference, difference - reach, difference + reach, twoSidedP(difference/se, df), se, df}
}

// Paired tests the mean of differences that each come from one pair of runs.
func Paired(differences []float64) Interval {
	n := float64(len(differences))
	return tInterval(Mean(differences), Stddev(differences)/math.Sqrt(n), n-1)
}
