package diagnose

import (
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/measure"
)

// Points doubts runs that were read as hundreds of times below their rivals, and would be near them if their point marked thousands.
//
//	1.204   981    a doubt
//	1.204   150    none
type Points struct {
	Series []measure.Series
	// sure has the files that rule out thousands for a metric. It is filled when first needed.
	sure map[figuresOf]bool
}

type figuresOf struct{ source, metric string }

// InComparisons gives the first doubt about one that counts.
func (p *Points) InComparisons(comparisons []*judge.Comparison) []measure.Note {
	var runs []measure.Sample
	for _, c := range comparisons {
		if !c.Primary || c.Ignored {
			continue
		}
		runs = runs[:0]
		for _, side := range [][]int{c.BaseSeries, c.CandidateSeries} {
			for _, i := range side {
				runs = appendNearThousand(runs, p.Series[i].Runs)
			}
		}
		if doubt := p.Among(c.Metric.Name, runs...); doubt != nil {
			return doubt
		}
	}
	return nil
}

func appendNearThousand(near, runs []measure.Sample) []measure.Sample {
	for _, s := range runs {
		if s.Excluded == "" && (hasThreeDecimals(s) && s.Value < farApart || s.Resolution == 1 && s.Value < 1000 && farApart*s.Value > 1000) {
			near = append(near, s)
		}
	}
	return near
}

// Among looks at runs of one case.
func (p *Points) Among(metric string, runs ...measure.Sample) []measure.Note {
	if !slices.ContainsFunc(runs, hasThreeDecimals) || !slices.ContainsFunc(runs, func(s measure.Sample) bool { return s.Resolution == 1 }) {
		return nil
	}
	pointed, whole := measure.Sample{Value: math.Inf(1)}, measure.Sample{}
	for _, s := range runs {
		switch {
		case rulesOutThousands(s) || p.isSure(figuresOf{s.Source, metric}):
		case hasThreeDecimals(s) && s.Value < pointed.Value:
			pointed = s
		case s.Resolution == 1 && s.Value > whole.Value:
			whole = s
		}
	}
	if 1000*pointed.Value >= farApart*whole.Value {
		return nil
	}
	return []measure.Note{note.UnreadFigures.Say("The point in %.3f (%s) was read as a decimal point, but beside %.0f (%s) it may mark thousands.",
		pointed.Value, phrase.Place(pointed.Origin), whole.Value, phrase.Place(whole.Origin)).
		Advise("If it is a decimal point, pass --decimal point. Otherwise take it out of the figures, or read their files with --decimal comma, " +
			"which holds for all figures of a table that proves no other mark.").At(pointed.Origin)}
}

func (p *Points) isSure(these figuresOf) bool {
	if p.sure == nil {
		p.sure = map[figuresOf]bool{}
		for _, series := range p.Series {
			for _, s := range series.Runs {
				if rulesOutThousands(s) {
					p.sure[figuresOf{s.Source, series.Metric}] = true
				}
			}
		}
	}
	return p.sure[these]
}

func hasThreeDecimals(s measure.Sample) bool { return math.Abs(s.Resolution-0.001) < 1e-12 }

// rulesOutThousands holds for 0.250, 7.25 and 7250.
func rulesOutThousands(s measure.Sample) bool {
	if hasThreeDecimals(s) {
		return s.Value < 1
	}
	return s.Resolution > 0 && s.Resolution < 1 || s.Resolution == 1 && s.Value >= 1000
}
