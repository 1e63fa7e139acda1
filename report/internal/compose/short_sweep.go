package compose

import (
	"slices"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// shortRanking has the worst spots of a sweep, or the best where all the news is good.
func (c *composer) shortRanking(rows int) []doc.Block {
	isLarge := func(s spot) bool { return isGain(s) || sizeOf(&s.change) > largeMargins*sizeOf(&s.MarginPct) }
	if gains := c.rankingOf(bestByRatio(), rows, isLarge); gains != nil && !c.hasLosses() {
		return gains
	}
	return c.rankingOf(worstByRatio(), rows, func(spot) bool { return true })
}

func isGain(s spot) bool { return s.Standing() == compare.Improved }

func (c *composer) hasLosses() bool {
	return slices.ContainsFunc(c.primary, func(x *compare.Comparison) bool {
		return x.Standing() == compare.Regressed || x.Standing() == compare.Suspect || c.isLargeLoss(x)
	})
}

// rankingOf has so many of a ranking's spots that pass a test. It takes regressions first, however small, and keeps their order.
func (c *composer) rankingOf(r ranking, rows int, pass func(spot) bool) []doc.Block {
	spots := group.Filter(c.ranked(r), pass)
	if len(spots) == 0 {
		return nil
	}
	weights := group.Map(spots, func(s spot) float64 {
		if s.Standing() == compare.Regressed && s.loss() > 0 {
			return 1
		}
		return 0
	})
	worded := worthWording(weights)
	table := c.spotTable(r.caption, group.Map(worded, func(i int) spot { return spots[i] }))
	for row, i := range worded {
		table.Rows[row].Weight = weights[i]
	}
	table = shortened(table, rows)
	table.Footnote = "" // the first table counts them all
	inOneUnit(table)
	return []doc.Block{{Table: table}}
}
