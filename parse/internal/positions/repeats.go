package positions

import (
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
)

const (
	// apart is the least ratio between the times of two statements that shows them to be two.
	apart = 1.1
	// beyondNoise is how many times the usual disagreement of files a step must be.
	beyondNoise = 4
	// manyRepeats in a row are more than a script is likely to have of like statements.
	manyRepeats = 5
	// cold is the most that a first run is slower than its repeats.
	cold = 10
)

// startsOfStatements tells, for each position, whether another statement begins there.
// Equal neighbours with like times are repeats, unless most of their neighbours differ.
//
//	run1.txt  REINDEX 210 ms / REINDEX 204 ms / REINDEX 207 ms    one statement
//	run2.txt  count 1.0 ms / count 1.1 ms / count 50 ms           two, if the other files agree
func startsOfStatements(headers []string, whole []script) []bool {
	starts := make([]bool, len(headers))
	variants := group.By(whole, func(s script) string { return s.variant })
	for first, end := 0, 0; first < len(headers); first = end {
		for end < len(headers) && headers[end] == headers[first] {
			end++
		}
		alike := starts[first:end]
		for _, scripts := range variants {
			// One file cannot tell a slow repeat from another statement.
			if len(scripts) > 1 || len(alike) < 2*manyRepeats {
				markSteps(alike, group.Map(scripts, func(s script) []*timing { return s.timings[first:end] }))
			}
		}
		steps := len(group.Filter(alike, func(starts bool) bool { return starts }))
		for i := range alike {
			alike[i] = alike[i] || i == 0 || 2*steps > len(alike)-1
		}
	}
	return starts
}

// markSteps marks the positions at which the time rises, or falls, in every file of a variant.
func markSteps(starts []bool, files [][]*timing) {
	steps := make([][]float64, len(starts))
	var spreads []float64
	for i := 1; i < len(starts); i++ {
		for _, timings := range files {
			if x, y := timings[i-1], timings[i]; x.value > 0 && y.value > 0 && !x.excluded && !y.excluded {
				steps[i] = append(steps[i], math.Log(y.value/x.value))
			}
		}
		if steps[i] != nil {
			spreads = append(spreads, (slices.Max(steps[i])-slices.Min(steps[i]))/float64(len(steps[i])))
		}
	}
	least := math.Log(apart)
	if slices.Sort(spreads); len(starts) >= 2*manyRepeats && spreads != nil {
		least = max(least, 2*beyondNoise*spreads[len(spreads)/2])
	}
	for i, step := range steps {
		starts[i] = starts[i] || step == nil && i > 0 && len(starts) < 2*manyRepeats || step != nil && (slices.Min(step) > least || slices.Max(step) < -least)
	}
	warmsUp := len(starts) > manyRepeats && steps[1] != nil && slices.Max(steps[1]) < 0 && slices.Min(steps[1]) > -math.Log(cold)
	if warmsUp && !slices.Contains(starts[2:manyRepeats+1], true) {
		starts[1] = false
	}
}

// hasManyLevels reports times that no one statement gives, even cold or with a plan that flips: they
// lie on three levels or more, over ten times apart, and most differ clearly from the one before.
//
//	0.19, 46.4, 38.5, 23.3, 4.0 ms  five statements
func (s script) hasManyLevels() bool {
	const level, span, step = 2, 10, 1.5
	times := group.Map(s.timings, func(t *timing) float64 { return t.value })
	apart := func(values []float64, factor float64) (count int) {
		for i := 1; i < len(values); i++ {
			if max(values[i], values[i-1]) > factor*min(values[i], values[i-1]) {
				count++
			}
		}
		return count
	}
	return slices.Max(times) > span*slices.Min(times) && 2*apart(times, step) >= len(times) && apart(slices.Sorted(slices.Values(times)), level) > 1
}
