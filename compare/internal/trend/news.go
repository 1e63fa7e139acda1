package trend

import (
	"cmp"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/internal/group"
)

// urgency orders news, the most urgent first.
type urgency int

const (
	// failure is a throughput of zero.
	failure urgency = iota
	// presentLoss is a loss that lasts, or several bad points in a row.
	presentLoss
	// badPoint is a single newest point, which may be chance.
	badPoint
	acceptedLoss
	// unjudgedChange is one of a metric without a direction.
	unjudgedChange
	// pastLoss was repaired, took back a gain, or is of a history that has ended.
	pastLoss
	gain
)

// news is one thing that an answer could lead with.
type news struct {
	history *History
	urgency urgency
	// weight orders news of equal urgency.
	weight float64
	// change is nil for news of the newest points, and changes are all of the history's.
	change  *Change
	changes []Change
}

// gatherNews returns the news of the histories that are not ignored, the worst first.
func (t *Trend) gatherNews() []news {
	var all []news
	for _, own := range group.By(t.Changes, func(c Change) int { return c.History }) {
		all = append(all, t.Histories[own[0].History].newsOfChanges(own))
	}
	for i := range t.Histories {
		if h := &t.Histories[i]; h.Newest != nil && h.Newest.Verdict == judge.Regressed {
			all = append(all, h.newsOfNewest())
		}
	}
	all = slices.DeleteFunc(all, func(n news) bool { return n.history.Ignored })
	slices.SortStableFunc(all, worseFirst)
	return all
}

func worseFirst(x, y news) int {
	return cmp.Or(cmp.Compare(x.urgency, y.urgency), cmp.Compare(y.weight, x.weight))
}

func (h *History) newsOfNewest() news {
	if h.Newest.Failed {
		return news{history: h, urgency: failure, weight: float64(h.Newest.InARow)}
	}
	n := news{history: h, urgency: badPoint, weight: h.weight(h.Newest.usual, h.last().Value)}
	switch {
	case h.Newest.Accepted != "":
		n.urgency = acceptedLoss
	case h.Newest.InARow > 1:
		n.urgency = presentLoss
	}
	return n
}

// newsOfChanges picks the change to tell of. Losses that last add up, and the largest stands for them.
func (h *History) newsOfChanges(changes []Change) news {
	now := h.last().Level
	each := make([]news, len(changes))
	for i, change := range changes {
		before, after := h.Points.Get(change.Point-1).Level, h.Points.Get(change.Point).Level
		each[i] = news{history: h, urgency: pastLoss, weight: h.weight(before, after), change: &changes[i], changes: changes}
		best := h.bestLevelFrom(changes[i:])
		switch {
		case change.Verdict == judge.Improved:
			each[i].urgency = gain
		case change.Verdict == judge.Inconclusive:
			each[i].urgency = unjudgedChange
		case !h.Ended && h.netVerdict() != judge.NoChange && h.verdictOnLevels(before, best) == judge.Regressed:
			each[i].urgency, each[i].weight = presentLoss, h.weight(before, best)
		}
	}
	lead := slices.MinFunc(each, worseFirst)
	if lead.urgency == presentLoss {
		first := each[slices.IndexFunc(each, func(n news) bool { return n.urgency == presentLoss })]
		before := h.Points.Get(first.change.Point - 1).Level
		if lead.weight = h.weight(before, now); h.accepted(before, now) != "" {
			lead.urgency = acceptedLoss
		}
	}
	return lead
}

// bestLevelFrom is the best of the levels that some changes led to.
func (h *History) bestLevelFrom(changes []Change) float64 {
	levels := group.Map(changes, func(c Change) float64 { return h.Points.Get(c.Point).Level })
	return slices.MinFunc(levels, func(x, y float64) int { return cmp.Compare(h.terms.Worse(x), h.terms.Worse(y)) })
}

// netVerdict is on the last level against the first.
func (h *History) netVerdict() judge.Verdict {
	return h.verdictOnLevels(h.Points.Get(0).Level, h.last().Level)
}
