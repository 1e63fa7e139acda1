package figure

import (
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
)

// Summarise works out a statistic in each usual way, such as a deviation over n-1
// and over n. The step is what the rounding of the figures may have changed.
func Summarise(s lex.Statistic, figures []Printed) []Printed {
	var values []float64
	var sum, logs, squares, step float64
	for _, f := range figures {
		values = append(values, f.Value)
		sum += f.Value
		logs += math.Log(f.Value)
		step = max(step, f.Step)
	}
	slices.Sort(values)
	count, n := len(values), float64(len(values))
	for _, v := range values {
		squares += (v - sum/n) * (v - sum/n)
	}
	ways := map[lex.Statistic][]float64{
		lex.Mean: {sum / n, math.Exp(logs / n)}, lex.Geomean: {math.Exp(logs / n)}, lex.Total: {sum},
		lex.Minimum: {values[0]}, lex.Maximum: {values[count-1]},
		lex.Median:    {(values[(count-1)/2] + values[count/2]) / 2, values[(count-1)/2], values[count/2]},
		lex.Deviation: {math.Sqrt(squares / (n - 1)), math.Sqrt(squares / n)},
	}[s]
	if s == lex.Total {
		step *= n
	}
	return group.Map(ways, func(value float64) Printed { return Printed{Value: value, Step: step} })
}
