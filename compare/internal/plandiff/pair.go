package plandiff

import (
	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/compare/internal/pairing"
	"github.com/pgverdict/pgverdict/compare/internal/scope"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/plans"
	"github.com/pgverdict/pgverdict/measure"
)

// Unjudged is a query of the baseline whose plan could not be set against the candidate's.
type Unjudged struct {
	Labels, Case measure.Labels
	Pair         scope.Pair
	Origin       measure.Origin
	// Broken says that a side has plans, but no whole one. Otherwise the candidate has none.
	Broken bool
}

// Found is all that the plans of a set say.
type Found struct {
	Changes  []*Change
	Unjudged []Unjudged
}

// Compare pairs the queries' plans as their times are paired, and says how they differ.
func Compare(set *measure.Set, pairs []scope.Pair, comparisons []*judge.Comparison) (found Found) {
	indexes := group.Indexes(len(set.Plans))
	queries := group.By(indexes, func(i int) string { return label.Key(set.Plans[i].Labels) })
	standIns := group.Map(queries, func(own []int) measure.Series {
		first := set.Plans[own[0]]
		return measure.Series{Metric: plans.ShapeMetric, Role: measure.Primary, Labels: first.Labels, Runs: []measure.Sample{{Origin: first.Origin}}}
	})
	sides := pairing.SidesOf(standIns, set.Variants)
	for _, pair := range pairs {
		match := sides.Match(pair)
		for _, cases := range match.Metrics {
			for _, cell := range cases.Cells {
				old, series := standIns[cell.Base], standIns[cell.Candidate]
				c := &Change{Pair: pair}
				c.Labels, c.Case = pairing.LabelsOf(old, series, cases.Separating, nil)
				var hasBase, hasCandidate bool
				c.Base, hasBase = sideOf(set.Plans, queries[cell.Base], nil)
				if c.Candidate, hasCandidate = sideOf(set.Plans, queries[cell.Candidate], c.Base.Shapes); hasBase && hasCandidate {
					c.diff()
					found.Changes = append(found.Changes, c)
				} else {
					found.Unjudged = append(found.Unjudged, Unjudged{c.Labels, c.Case, pair, series.Runs[0].Origin, true})
				}
			}
		}
		for _, u := range group.Filter(match.Unmatched, func(u pairing.Unmatched) bool { return u.MissingFrom == pair.Candidate.Name }) {
			found.Unjudged = append(found.Unjudged, Unjudged{standIns[u.Series].Labels, u.Case, pair, standIns[u.Series].Runs[0].Origin, false})
		}
	}
	link(found.Changes, comparisons, set.Series)
	return found
}
