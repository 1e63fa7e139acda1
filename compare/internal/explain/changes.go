package explain

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/compare/internal/scope"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/stat"
	"github.com/pgverdict/pgverdict/measure"
)

// Changes are how the work differs between variants.
type Changes struct {
	// Moved are the totals that changed clearly, of those that an answer may mention.
	Moved []*judge.Comparison
	// Tables has, for those of them that one table accounts for, its name.
	Tables map[*judge.Comparison]string
	// Rankings set each candidate's statements against the baseline's.
	Rankings []Ranking
}

// What makes a change clear.
const (
	// clearPct is the least change that the interval must prove.
	clearPct = 10
	// clearFactor is the least change where there is no interval, as with one run a side.
	clearFactor = 2
	// Below either amount on both sides, a counter has only what autovacuum and the observer did.
	leastPerTransaction, leastTotal = 0.01, 100
	// Every new session, also one that takes a snapshot, reads some hundred rows and blocks of the catalogues.
	leastOverCatalogues = 50_000
)

// Changed picks from all comparisons the counters that moved clearly, and ranks the statements of each pair.
func Changed(rankings []Ranking, pairs []scope.Pair, all []*judge.Comparison, series []measure.Series) Changes {
	counted := group.Filter(all, func(c *judge.Comparison) bool { return c.Metric.View != nil && series[c.BaseSeries[0]].Derived })
	changes := Changes{Moved: movedCounters(counted), Tables: map[*judge.Comparison]string{}}
	for _, c := range changes.Moved {
		if table := tableBehind(c, counted); table != "" {
			changes.Tables[c] = table
		}
	}
	for _, pair := range pairs {
		means := map[string]*judge.Comparison{}
		for _, c := range counted {
			if c.Metric.Name == metric.MeanExecTime.Name && c.Base == pair.Base.Name && c.Candidate == pair.Candidate.Name {
				means[label.Key(label.Without(series[c.CandidateSeries[0]].Labels, label.Variant))] = c
			}
		}
		for _, base := range group.Filter(rankings, func(r Ranking) bool { return r.Variant == pair.Base.Name }) {
			at := slices.IndexFunc(rankings, func(r Ranking) bool { return r.Variant == pair.Candidate.Name && maps.Equal(r.Case, base.Case) })
			if at >= 0 {
				changes.Rankings = append(changes.Rankings, against(base, rankings[at], means))
			}
		}
	}
	return changes
}

// movedCounters allows for the number of those that may be mentioned, not for the thousands beside them.
func movedCounters(counted []*judge.Comparison) []*judge.Comparison {
	key := func(c *judge.Comparison) [4]string {
		return [4]string{c.Metric.Counter(), c.Base, c.Candidate, label.Key(c.Case)}
	}
	counted = group.Filter(counted, func(c *judge.Comparison) bool { return c.Metric.Noun != "" && IsOfWholeView(*c.Metric, c.Labels) })
	restated, slight := map[[4]string]bool{}, map[[4]string]bool{}
	for _, c := range counted {
		restated[key(c)], slight[key(c)] = restated[key(c)] || c.Metric.Total != "", slight[key(c)] || isSlight(c)
	}
	told := group.Filter(counted, func(c *judge.Comparison) bool {
		return (c.Metric.Total != "" || !restated[key(c)]) && !slight[key(c)] && !c.Ignored
	})
	tested := group.Filter(told, func(c *judge.Comparison) bool { return c.P != nil })
	adjusted := stat.BenjaminiHochberg(group.Map(tested, func(c *judge.Comparison) float64 { return *c.P }))
	return group.Filter(told, func(c *judge.Comparison) bool {
		at := slices.Index(tested, c)
		return IsClear(c) && (at < 0 || adjusted[at] <= judge.Discoveries().Level)
	})
}

func isSlight(c *judge.Comparison) bool {
	least := float64(leastTotal)
	if c.Metric.Total != "" {
		least = leastPerTransaction
	} else if slices.Contains([]string{"tup_returned", "blks_hit"}, c.Metric.Name) {
		least = leastOverCatalogues
	}
	return max(valueOf(c.BaseValue), valueOf(c.CandidateValue)) < least
}

func valueOf(centre *float64) float64 { return *cmp.Or(centre, new(0.0)) }

// IsClear reports a change that is both certain and large enough to be worth a word.
func IsClear(c *judge.Comparison) bool {
	switch {
	case c.CIPct != nil:
		return c.CIPct[0] >= clearPct || c.CIPct[1] <= -clearPct
	case c.ChangePct != nil:
		return c.Magnitude() >= judge.ToLog(100*(clearFactor-1))
	}
	return c.LeavesZero()
}

// tableBehind names the table that accounts for most of a total's change, or returns "".
func tableBehind(total *judge.Comparison, counted []*judge.Comparison) string {
	const most = 0.8
	difference := func(c *judge.Comparison) float64 { return valueOf(c.CandidateValue) - valueOf(c.BaseValue) }
	for _, c := range counted {
		if c.Metric.Name == total.Metric.Name && c.Base == total.Base && c.Candidate == total.Candidate && c.Labels[metric.Table] != "" &&
			label.Contains(c.Labels, total.Case) && difference(c)/difference(total) >= most {
			return c.Labels[metric.Table]
		}
	}
	return ""
}

// against ranks a candidate's statements, and those that only the baseline ran, by the time that they added.
func against(base, candidate Ranking, means map[string]*judge.Comparison) Ranking {
	if base.PerTransaction != candidate.PerTransaction {
		base, candidate = base.perRun(), candidate.perRun()
	}
	r := candidate
	r.Base, r.BaseTime, r.Statements = base.Variant, &base.Time, slices.Clone(candidate.Statements)
	r.SinceReset, r.SetAside = base.SinceReset || candidate.SinceReset, max(base.SetAside, candidate.SetAside)
	places := map[string]int{}
	for i, s := range r.Statements {
		places[label.Key(s.Labels)] = i
	}
	for _, old := range base.Statements {
		if at, both := places[label.Key(old.Labels)]; both {
			r.Statements[at].Base, r.Statements[at].Mean = old.Figures, means[label.Key(label.Merge(candidate.runLabels, old.Labels))]
		} else {
			r.Statements = append(r.Statements, Statement{Labels: old.Labels, Origin: old.Origin, Base: old.Figures})
		}
	}
	if base.wasReset || candidate.wasReset {
		return r.meansOnly()
	}
	for i, s := range r.Statements {
		if base.Time > 0 && candidate.Time > 0 && s.IsTimed() {
			r.Statements[i].AddedTime = new(s.Figures[Time] - s.Base[Time])
		}
	}
	slices.SortStableFunc(r.Statements, func(x, y Statement) int { return cmp.Compare(valueOf(y.AddedTime), valueOf(x.AddedTime)) })
	return r
}

// meansOnly keeps what a reset leaves comparable: the figures for each call of the statements that both sides have.
func (r Ranking) meansOnly() Ranking {
	means := func(figures map[string]float64) map[string]float64 {
		kept := maps.Clone(figures)
		maps.DeleteFunc(kept, func(name string, _ float64) bool { return name == Calls || name == Time || name == TimeShare })
		return kept
	}
	r.Statements = group.Map(group.Filter(r.Statements, func(s Statement) bool { return s.Base != nil && s.Figures != nil }), func(s Statement) Statement {
		s.Base, s.Figures = means(s.Base), means(s.Figures)
		return s
	})
	return r
}

// perRun undoes the division by transactions, for a side whose partner does not know its own.
func (r Ranking) perRun() Ranking {
	if !r.PerTransaction {
		return r
	}
	r.PerTransaction, r.Time = false, r.Time*r.transactions
	r.Statements = group.Map(r.Statements, func(s Statement) Statement {
		s.Figures = maps.Clone(s.Figures)
		for _, name := range []string{Calls, Time} {
			if value, known := s.Figures[name]; known {
				s.Figures[name] = value * r.transactions
			}
		}
		return s
	})
	return r
}

// Cause returns the statement that accounts for the most of the time that was added or saved, if
// it changed clearly and by a tenth or more of all the baseline's time.
func (r Ranking) Cause() (Statement, bool) {
	own := group.Filter(r.Statements, func(s Statement) bool { return s.AddedTime != nil && !isNested(s.Labels) })
	if len(own) == 0 {
		return Statement{}, false
	}
	s := own[0]
	if r.Time < *r.BaseTime {
		s = own[len(own)-1]
	}
	if max(*s.AddedTime, -*s.AddedTime) < clearPct**r.BaseTime/100 {
		return s, false
	}
	return s, s.Base == nil || s.Figures == nil || s.Mean != nil && IsClear(s.Mean) || r.PerTransaction && s.CallsChanged()
}

// CallsChanged reports about twice or half the calls. The mix of a load's scripts does not vary so much by chance.
func (s Statement) CallsChanged() bool {
	before, after := s.Base[Calls], s.Figures[Calls]
	return before > 0 && after > 0 && max(before/after, after/before) >= clearFactor-0.1
}
