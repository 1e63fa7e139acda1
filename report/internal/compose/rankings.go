package compose

import (
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// spot is a case, or the stretch of a curve, with its two values.
type spot struct {
	*compare.Comparison
	// where is empty for a case.
	where                   string
	change, base, candidate float64
}

// loss and lossInUnits are positive for a change for the worse.
func (s spot) loss() float64        { return worse(s.Comparison, math.Log1p(s.change/100)) }
func (s spot) lossInUnits() float64 { return worse(s.Comparison, s.candidate-s.base) }

func worse(x *compare.Comparison, change float64) float64 {
	if x.Better == measure.Higher {
		return -change
	}
	return change
}

// spots are the findings, or, where curves are judged, each one's worst or best stretch.
func (c *composer) spots(stretch func(*compare.Comparison) *compare.Stretch) []spot {
	all := make([]spot, 0, len(c.primary))
	for _, x := range c.primary {
		if s := stretch(x); s != nil {
			all = append(all, spot{x, phrase.Span(c.Sweep.X, s.From, s.To), s.ChangePct, s.BaseValue, s.CandidateValue})
		} else if x.ChangePct != nil {
			all = append(all, spot{x, "", *x.ChangePct, *x.BaseValue, *x.CandidateValue})
		}
	}
	return all
}

// ranking is one order of the spots.
type ranking struct {
	caption string
	stretch func(*compare.Comparison) *compare.Stretch
	weight  func(spot) float64
	// inUnits is set for differences, which cannot be ranked across units.
	inUnits bool
	brief   int
}

func worstStretch(x *compare.Comparison) *compare.Stretch { return x.Worst }
func bestStretch(x *compare.Comparison) *compare.Stretch  { return x.Best }

func worstByRatio() ranking { return ranking{"The worst, by ratio", worstStretch, spot.loss, false, 5} }

func bestByRatio() ranking {
	return ranking{"The best, by ratio", bestStretch, func(s spot) float64 { return -s.loss() }, false, 3}
}

// ranked leaves out the spots that went the other way.
func (c *composer) ranked(r ranking) []spot {
	spots := slices.DeleteFunc(c.spots(r.stretch), func(s spot) bool { return !(r.weight(s) > 0) })
	return group.HeaviestFirst(spots, r.weight)
}

// withHeadline keeps so many spots, and the headline's.
func (c *composer) withHeadline(spots []spot, most int) []spot {
	most = min(most, len(spots))
	return slices.Concat(spots[:most], group.Filter(spots[most:], func(s spot) bool { return c.isHeadline(s.Comparison) }))
}

// rankings lists the worst and the best spots, by ratio and by difference.
func (c *composer) rankings() doc.Section {
	section := doc.Section{ID: "rankings", Title: "Worst and best"}
	if !c.isLong() && !c.hasCurves() {
		return section
	}
	for _, r := range []ranking{
		worstByRatio(), {"The worst, by difference", worstStretch, spot.lossInUnits, true, 3},
		bestByRatio(), {"The best, by difference", bestStretch, func(s spot) float64 { return -s.lossInUnits() }, true, 2},
	} {
		units := [][]spot{c.ranked(r)}
		if r.inUnits {
			units = group.By(units[0], func(s spot) string { return s.Unit })
		}
		for _, alike := range units {
			section.Blocks = append(section.Blocks, fitToMedium(c.spotTable(r.caption, alike[:min(len(alike), 10)]), doc.Page)...)
			section.Blocks = append(section.Blocks, fitToMedium(c.spotTable(r.caption, c.withHeadline(alike, r.brief)), doc.Brief)...)
		}
	}
	if c.isLong() {
		section.Blocks = append(c.tenWorst(), section.Blocks...)
	}
	if c.hasCurves() && len(section.Blocks) > 0 {
		section.Blocks = append(section.Blocks, doc.Block{Paragraph: "A stretch is up to three neighbouring points that changed the same way, and its figures are those of the one " +
			"with the median change, or the smaller of two. It is a place to look, not a finding: the verdict is that of the whole curve, unless it says \"local\"."})
	}
	return section
}

func (c *composer) tenWorst() []doc.Block {
	const shown = 10
	return c.intervalChart("The ten worst, as a whole", worstFirst(c.primary)[:shown], func(x *compare.Comparison) doc.Interval {
		row := c.intervalOf(x, true)
		row.Link = c.links().to(x)
		return row
	})
}

// verdict keeps a curve's verdict from a stretch that belies it, and gives it as a remark instead.
func (s spot) verdict() (cell doc.Cell, remark string) {
	standing, local := s.Standing(), "local gain"
	agrees := standing == compare.Improved
	if s.loss() > 0 {
		local, agrees = "local loss", standing == compare.Regressed || standing == compare.Suspect
	}
	if s.where == "" || agrees || math.Abs(s.change) <= s.MarginPct && standing != compare.Improved && standing != compare.Regressed {
		return verdictCell(standing), ""
	}
	remark = "the whole curve: " + string(standing)
	if s.ChangePct != nil {
		remark += ", " + unit.Change(*s.ChangePct)
	}
	return doc.Cell{Text: local, Tone: doc.Unsure}, remark
}

func (c *composer) spotTable(caption string, spots []spot) *doc.Table {
	table := &doc.Table{Caption: caption, Columns: slices.Concat([]doc.Column{{}}, []doc.Column{{Title: "base", Numeric: true, Side: true}, {Title: "new", Numeric: true, Side: true}}, numeric("change"), []doc.Column{{Title: "verdict"}})}
	for _, s := range spots {
		base, candidate := quantity(&s.base, s.Unit), quantity(&s.candidate, s.Unit)
		if restsOnGap(s.Comparison) {
			base, candidate = words(unknown), words(unknown)
		}
		verdict, remark := s.verdict()
		table.Rows = append(table.Rows, doc.Row{Remark: remark, Cells: []doc.Cell{
			{Text: joined(": ", joined(", ", label.Title(c.telling(s.Case)), withoutTimeUnit(s.Metric)), joined(", ", s.Candidate, s.where)), Variant: s.Candidate, Link: c.links().to(s.Comparison)},
			base, candidate, number(unit.Change(s.change), s.change), verdict,
		}})
	}
	return table
}
