package page

import (
	"cmp"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/pgverdict/pgverdict/report/internal/doc"
)

const (
	// mapColumns is how many cells fit across a sheet of paper.
	mapColumns = 20
	// mapLetters is how many letters of headings do.
	mapLetters = 110
	// mapSlack is how many cells a map may have for each that is filled.
	mapSlack = 1.2
)

// mapSide is the rows of a map, or one candidate's columns.
type mapSide struct {
	// factors are listed from the outermost heading inwards.
	factors []int
	// places are the combinations of their values that occur, in order.
	places [][]int
	// ofPanel indexes places, for each panel.
	ofPanel []int
}

func newMapSide(g *doc.Grid, factors []int) mapSide {
	s := mapSide{factors: factors}
	all := make([][]int, len(g.Panels))
	for i, panel := range g.Panels {
		for _, f := range factors {
			all[i] = append(all[i], panel.At[f])
		}
	}
	s.places = slices.CompactFunc(slices.SortedFunc(slices.Values(all), slices.Compare), slices.Equal)
	for _, place := range all {
		i, _ := slices.BinarySearchFunc(s.places, place, slices.Compare)
		s.ofPanel = append(s.ofPanel, i)
	}
	return s
}

// span returns how many places the heading that starts at place i covers, at
// some depth. It is 0 if an earlier heading covers that place.
func (s mapSide) span(i, depth int) int {
	same := func(j int) bool { return slices.Equal(s.places[i][:depth+1], s.places[j][:depth+1]) }
	if i > 0 && same(i-1) {
		return 0
	}
	n := 1
	for i+n < len(s.places) && same(i+n) {
		n++
	}
	return n
}

// layOutMap groups the rows by the factor that the changes follow most, so that
// a regression which belongs to it is one block of colour. Other factors go
// across as long as they fit and leave few holes.
func layOutMap(g *doc.Grid, candidates int) (rows, columns mapSide) {
	order := byInfluence(g)
	down, across := slices.Clone(order), []int(nil)
	for _, f := range order[1:] {
		fewer := slices.DeleteFunc(slices.Clone(down), func(other int) bool { return other == f })
		more := append(slices.Clone(across), f)
		height, width := len(newMapSide(g, fewer).places), len(newMapSide(g, more).places)
		fits := width*candidates <= mapColumns && width*candidates*longest(g.Factors[f].Values) <= mapLetters
		if width > 1 && fits && float64(height*width) <= mapSlack*float64(len(g.Panels)) {
			down, across = fewer, more
		}
	}
	slices.SortStableFunc(down[1:], func(a, b int) int {
		return cmp.Compare(len(g.Factors[a].Values), len(g.Factors[b].Values))
	})
	return newMapSide(g, down), newMapSide(g, across)
}

func longest(texts []string) int {
	most := 0
	for _, text := range texts {
		most = max(most, utf8.RuneCountInString(text))
	}
	return most
}

func byInfluence(g *doc.Grid) []int {
	order, scores := make([]int, len(g.Factors)), make([]float64, len(g.Factors))
	for f := range g.Factors {
		order[f], scores[f] = f, influence(g, f)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return order
}

// influence is larger the better a factor's values gather cells of one shade.
// It only orders the map, and is never shown.
func influence(g *doc.Grid, factor int) float64 {
	if len(g.Factors[factor].Values) < 2 {
		return -1
	}
	within := evenness(g, func(p doc.Panel) int { return p.At[factor] })
	overall := evenness(g, func(doc.Panel) int { return 0 })
	return (within - overall) / float64(len(g.Factors[factor].Values)-1)
}

// evenness adds up the squared mean shade of each cell's group and candidate.
func evenness(g *doc.Grid, group func(doc.Panel) int) float64 {
	type key struct {
		group   int
		variant string
	}
	var keys []key
	sums, counts := map[key]int{}, map[key]int{}
	for _, panel := range g.Panels {
		for _, curve := range panel.Curves {
			if curve.Change == nil {
				continue
			}
			k := key{group(panel), curve.Variant}
			if counts[k]++; counts[k] == 1 {
				keys = append(keys, k)
			}
			sums[k] += shade(curve.Change)
		}
	}
	total := 0.0
	for _, k := range keys {
		total += math.Pow(float64(sums[k]), 2) / float64(counts[k])
	}
	return total
}
