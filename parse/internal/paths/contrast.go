package paths

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
)

// contrast is how the results differ under the numbers of a column, all else being equal.
type contrast struct {
	// compared is false if the files' own labels keep all the numbers apart already.
	compared bool
	// single says that no number has more than one run of a series.
	single bool
	// spread is the usual factor between the highest and the lowest, the first aside, which may be cold.
	spread float64
	// steady is that factor where it is no noise, and else 1. It is none if the runs under each
	// number lie close together, which sets tight, or if every variant has the same ups and downs.
	steady float64
	tight  bool
}

// profile has the logarithms of one variant's results in one case, by number.
type profile struct {
	cell
	// numbers are places among those of the column, and ascend.
	numbers []int
	logs    [][]float64
}

type cell struct {
	rest, variant string
	seriesKey
}

func (p *profile) add(number int, logs []float64) {
	at, found := slices.BinarySearch(p.numbers, number)
	if found {
		p.logs[at] = append(p.logs[at], logs...)
	} else {
		p.numbers, p.logs = slices.Insert(p.numbers, at, number), slices.Insert(p.logs, at, slices.Clip(logs))
	}
}

// profilesOf takes the numbers with their distinct texts.
func profilesOf(c []*number, texts []string) (profiles []*profile) {
	order, byCell := map[string]int{}, map[cell]*profile{}
	for _, text := range slices.SortedFunc(slices.Values(texts), label.Compare) {
		order[text] = len(order)
	}
	var p *profile
	for _, n := range c {
		for _, s := range n.file.content().series {
			if at := (cell{n.rest, n.variant(), s.key.Value()}); p == nil || p.cell != at {
				if p = byCell[at]; p == nil {
					p = &profile{cell: at}
					byCell[at], profiles = p, append(profiles, p)
				}
			}
			p.add(order[n.text], s.logs)
		}
	}
	return profiles
}

func contrastOf(c []*number, texts []string) contrast {
	profiles := profilesOf(c, texts)
	single := !slices.ContainsFunc(profiles, func(p *profile) bool {
		return slices.ContainsFunc(p.logs, func(logs []float64) bool { return len(logs) > 1 })
	})
	profiles = group.Filter(profiles, func(p *profile) bool { return len(p.numbers) > 1 })
	spreads, tights := group.Map(profiles, func(p *profile) float64 { return rangeOf(p.warm()) }), group.Map(profiles, (*profile).tightSpread)
	// The variants may differ in a setting, and so in their series.
	followed := group.Map(group.By(profiles, func(p *profile) [3]string { return [3]string{p.rest, p.metric, p.load} }), sharedSpread)
	if len(spreads) == 0 {
		return contrast{spread: 1, steady: 1}
	}
	tight, follows := median(tights), median(followed)
	if tight > 0 { // a change may have evened out one side
		tight = tights[len(tights)/2]
	}
	return contrast{true, single, math.Exp(median(spreads)), math.Exp(max(tight, follows)), tight > 0}
}

func (p *profile) means() []float64 { return group.Map(p.logs, mean) }

// warm leaves out the first of three or more.
func (p *profile) warm() []float64 {
	means := p.means()
	return means[min(1, len(means)-2):]
}

// tightSpread is the range of the means, if the runs under each number vary far less, and else 0.
func (p *profile) tightSpread() float64 {
	const leastRuns, times = 3, 4
	var within []float64
	for _, logs := range p.logs {
		if len(logs) < leastRuns {
			return 0
		}
		within = append(within, rangeOf(slices.Sorted(slices.Values(logs))[len(logs)/4:len(logs)-len(logs)/4]))
	}
	between, rest := rangeOf(p.means()), rangeOf(p.warm())
	switch {
	case between <= times*slices.Max(within):
		return 0
	case between > 2*rest && between < math.Log(wild): // a cold start does not explain more
		return rest
	}
	return between
}

// bestMatched returns profiles that have the same numbers: those of the most variants, and of these the longest.
func bestMatched(profiles []*profile) []*profile {
	const leastNumbers = 3
	matched := group.Filter(group.By(profiles, func(p *profile) string { return fmt.Sprint(p.numbers) }), func(same []*profile) bool {
		return len(same) > 1 && len(same[0].numbers) >= leastNumbers
	})
	if len(matched) == 0 {
		return nil
	}
	variantsOf := func(same []*profile) int { return len(group.By(same, func(p *profile) string { return p.variant })) }
	return slices.MaxFunc(matched, func(x, y []*profile) int {
		return cmp.Or(variantsOf(x)-variantsOf(y), len(x[0].numbers)-len(y[0].numbers))
	})
}

// sharedSpread is the range of the ups and downs that all profiles have in common, if they explain nearly all, and else 0.
func sharedSpread(profiles []*profile) float64 {
	const unexplained = 0.1
	if profiles = bestMatched(profiles); profiles == nil {
		return 0
	}
	curves := group.Map(profiles, func(p *profile) []float64 {
		warm := p.warm()
		level := mean(warm)
		return group.Map(warm, func(value float64) float64 { return value - level })
	})
	shared := make([]float64, len(curves[0]))
	var explained, left float64
	for i := range shared {
		shared[i] = mean(group.Map(curves, func(curve []float64) float64 { return curve[i] }))
		for _, curve := range curves {
			explained, left = explained+shared[i]*shared[i], left+(curve[i]-shared[i])*(curve[i]-shared[i])
		}
	}
	// Two points agree by chance too often to be held to the same bar.
	if left > unexplained*explained*min(1, float64(len(shared)-1)/4) {
		return 0
	}
	return rangeOf(shared)
}

func rangeOf(values []float64) float64 { return slices.Max(values) - slices.Min(values) }

func mean(values []float64) float64 {
	sum := 0.0
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}

// median sorts the values. It is the lower one, so that half of the cells are no majority.
func median(values []float64) float64 {
	slices.Sort(values)
	return values[(len(values)-1)/2]
}
