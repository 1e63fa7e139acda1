package pairing

import (
	"maps"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/scope"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
)

// Cell is the indexes of two series that are alike but for their variant.
type Cell struct{ Base, Candidate int }

// Cases are the cells of one metric, and the labels that tell them apart.
type Cases struct {
	Cells      []Cell
	Separating []string
	// loose are those of the cells that differ in an incidental label.
	loose []Cell
	// outcome is the label that they were paired without, if it is a column's.
	outcome string
}

// pairs is how the series of one metric fall.
type pairs struct {
	cells, loose            []Cell
	onlyBase, onlyCandidate []int
	outcome                 string
}

// Unmatched is a primary series that the other side has nothing like.
type Unmatched struct {
	Metric               string
	Case                 measure.Labels
	Variant, MissingFrom string
	Series               int
}

// Match is how the series of two variants pair up.
type Match struct {
	Metrics   []Cases
	Unmatched []Unmatched
	// differing has the labels that are constant within each side, and not the same on both.
	differing map[string]values
	// rateInferred says that the rate is among them, though no label gives it.
	rateInferred bool
}

// Match pairs the series of two variants, metric by metric.
func (s Sides) Match(pair scope.Pair) Match {
	base, candidate := s.sides[keyOf(pair.Base)], s.sides[keyOf(pair.Candidate)]
	m := Match{differing: map[string]values{}}
	for _, key := range group.Unique(slices.Concat(base.metrics, candidate.metrics)) {
		separating := s.separating(key, base, candidate)
		found := s.cells(base.byMetric[key], candidate.byMetric[key], separating)
		found = s.pairDespiteIncidentals([2][]int{base.byMetric[key], candidate.byMetric[key]}, found, separating)
		found = s.pairShortenedNames(found, separating)
		cells := found.cells
		m.Unmatched = slices.Concat(m.Unmatched, s.unmatched(found.onlyCandidate, pair.Base.Name, separating), s.unmatched(found.onlyBase, pair.Candidate.Name, separating))
		if len(cells) > 0 { // the other labels are the same in all cells
			m.Metrics = append(m.Metrics, Cases{cells, separating, found.loose, found.outcome})
			maps.Copy(m.differing, differingLabels(s.series[cells[0].Base].Labels, s.series[cells[0].Candidate].Labels, separating))
		}
	}
	return m
}

// cells pairs the series that agree in every separating label. A label that is
// empty throughout the baseline matches every value.
//
//	master,  ,120
//	patched,8,100    both rows are set against master's
//	patched,16,90
func (s Sides) cells(base, candidate []int, separating []string) pairs {
	var cells []Cell
	var onlyCandidate []int
	matching := group.Filter(separating, func(name string) bool {
		return slices.ContainsFunc(base, func(i int) bool {
			value, present := s.series[i].Labels[name]
			return !present || value != ""
		})
	})
	keyOf := func(i int) string { return label.KeyOf(s.series[i].Labels, matching) }
	baseByKey, used := make(map[string]int, len(base)), make(map[int]bool, min(len(base), len(candidate)))
	for n, key := range group.MapOnAllCores(base, keyOf) {
		baseByKey[key] = base[n]
	}
	for n, key := range group.MapOnAllCores(candidate, keyOf) {
		if i, found := baseByKey[key]; found {
			used[i], cells = true, group.Append(cells, Cell{i, candidate[n]})
		} else {
			onlyCandidate = append(onlyCandidate, candidate[n])
		}
	}
	return pairs{cells: cells, onlyBase: group.Filter(base, func(i int) bool { return !used[i] }), onlyCandidate: onlyCandidate}
}

func (s Sides) unmatched(indexes []int, missingFrom string, separating []string) []Unmatched {
	all := slices.Grow([]Unmatched(nil), len(indexes))
	for _, i := range indexes {
		if series := s.series[i]; series.Role == measure.Primary && !metric.IsShare(series.Metric) {
			all = append(all, Unmatched{series.Metric, s.Parts.Only(series.Labels, separating), sets.VariantOf(series), missingFrom, i})
		}
	}
	return all
}

// Batches has each unmatched result by itself. Where they are too many to read one by one, it has
// one batch for each variant and the side that lacks its results.
func Batches(all []Unmatched) [][]Unmatched {
	const mostListed = 200
	if len(all) > mostListed {
		return group.By(all, func(u Unmatched) [2]string { return [2]string{u.Variant, u.MissingFrom} })
	}
	return group.Map(all, func(u Unmatched) []Unmatched { return []Unmatched{u} })
}
