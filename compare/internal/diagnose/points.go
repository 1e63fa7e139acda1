package diagnose

import (
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/measure"
)

// OpenPoints has the files whose point was taken for a decimal one without proof.
type OpenPoints map[string]bool

// OpenPointsIn goes by the readers' notes, which a stored result keeps too.
func OpenPointsIn(notes []measure.Note) OpenPoints {
	open := OpenPoints{}
	for _, n := range notes {
		if note.DecimalAssumed.Is(n) {
			open[n.Source] = true
		}
	}
	return open
}

// InComparisons gives the first doubt about one that counts.
func (open OpenPoints) InComparisons(series []measure.Series, comparisons []*judge.Comparison) []measure.Note {
	if len(open) == 0 {
		return nil
	}
	for _, c := range comparisons {
		if !c.Primary || c.Ignored {
			continue
		}
		var runs []measure.Sample
		for _, i := range slices.Concat(c.BaseSeries, c.CandidateSeries) {
			runs = append(runs, series[i].Runs...)
		}
		if doubt := open.Among(runs); doubt != nil {
			return doubt
		}
	}
	return nil
}

// Among doubts a run that was read as hundreds of times below another of its case, and would be near it if its point marked thousands.
//
//	1.204   981    a doubt
//	1.204   150    none
func (open OpenPoints) Among(runs []measure.Sample) []measure.Note {
	var pointed, whole measure.Sample
	for _, s := range runs {
		if open[s.Source] && digitsOf(s) >= 1000 && (pointed.Value == 0 || s.Value < pointed.Value) {
			pointed = s
		}
	}
	for _, s := range runs {
		isWhole := math.Round(s.Resolution/pointed.Resolution) == 1000
		if isWhole && digitsOf(s) > 0 && digitsOf(s) < 1000 && s.Value > whole.Value {
			whole = s
		}
	}
	if digitsOf(pointed) >= farApart*digitsOf(whole) {
		return nil
	}
	return []measure.Note{note.UnreadFigures.Say("The point in %.3f (%s) was read as a decimal point, but beside %.0f (%s) it may mark thousands.",
		digitsOf(pointed)/1000, phrase.Place(pointed.Origin), digitsOf(whole), phrase.Place(whole.Origin)).
		Advise("If it is a decimal point, pass --decimal point. Otherwise read its file with --decimal comma.").At(pointed.Origin)}
}

// digitsOf is a figure as it was printed, in whatever unit, but without its point. It is 0 for one that does not count, or was not printed.
func digitsOf(s measure.Sample) float64 {
	if s.Resolution == 0 || s.Excluded != "" {
		return 0
	}
	return math.Round(s.Value / s.Resolution)
}
