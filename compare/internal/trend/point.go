package trend

import (
	"iter"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/measure"
)

// Point is the runs of one date or build.
type Point struct {
	Value, Level float64
	// observation is the first run, and pooled is nil if there is no other.
	observation
	pooled *pooled
}

type pooled struct {
	runs    int
	commits []string
	// resolution is the finest of the runs'.
	resolution float64
}

// At is the point's value on the axis.
func (p Point) At() string { return p.at }

// Origin is that of the first run.
func (p Point) Origin() measure.Origin { return p.sample.Origin }

// Runs counts them.
func (p Point) Runs() int {
	if p.pooled != nil {
		return p.pooled.runs
	}
	return 1
}

// Commits are those that the runs name.
func (p Point) Commits() []string {
	switch {
	case p.pooled != nil:
		return p.pooled.commits
	case p.commit != "":
		return []string{p.commit}
	}
	return nil
}

func (p Point) resolution() float64 {
	if p.pooled != nil {
		return p.pooled.resolution
	}
	return p.sample.Resolution
}

func (h *History) pointOf(same []*observation) Point {
	p := Point{Value: same[0].sample.Value, observation: *same[0]}
	if len(same) > 1 {
		commits := group.Map(group.Filter(same, func(o *observation) bool { return o.commit != "" }), func(o *observation) string { return o.commit })
		p.Value = h.centre(group.Map(same, func(o *observation) measure.Sample { return *o.sample }))
		p.pooled = &pooled{len(same), group.Unique(commits), slices.Min(group.Map(same, func(o *observation) float64 { return o.sample.Resolution }))}
	}
	return p
}

// pointsIn yields the observations of each point. They must be in order.
func pointsIn(all []*observation) iter.Seq[[]*observation] {
	return func(yield func([]*observation) bool) {
		for from, to := 0, 1; to <= len(all); to++ {
			if to == len(all) || all[to].rank != all[from].rank {
				if !yield(all[from:to]) {
					return
				}
				from = to
			}
		}
	}
}
