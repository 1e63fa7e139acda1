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
	return Interval{difference, difference - reach, difference + reach, twoSidedP(difference/se, df)}
}

// Paired tests the mean of differences that each come from one pair of runs.
func Paired(differences []float64) Interval {
	n := float64(len(differences))
	return tInterval(Mean(differences), Stddev(differences)/math.Sqrt(n), n-1)
}
