package trend

import (
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
)

// isIdle reports a throughput that was measured as zero, even in a run that is known to have failed.
func (o *observation) isIdle() bool {
	m, sample := &o.metric, o.sample
	return m.Quantity == metric.Rate && m.Better() == measure.Higher && sample.Value == 0 && sample.Bounds == nil && sample.Excluded != sets.Missing
}

// hasLogarithm is true also of a share of zero, which is lifted.
func (o *observation) hasLogarithm() bool {
	return !sets.Runs{*o.sample}.Open() && (o.sample.Value > 0 || o.sample.Value == 0 && metric.IsShare(o.metric.Name))
}

// usable leaves out a history's runs without a logarithm, and tells where those are that were not excluded anyway.
// It keeps the zeros in which a throughput ends, since they are its news.
//
//	812  0  809  0  0    the first zero is left out
func usable(runs []*observation) (kept []*observation, unfit []measure.Origin) {
	lastWorking := -1
	for _, o := range runs {
		if o.hasLogarithm() {
			lastWorking = o.rank
		}
	}
	kept = runs[:0]
	for _, o := range runs {
		if o.hasLogarithm() || o.isIdle() && lastWorking >= 0 && o.rank > lastWorking {
			kept = append(kept, o)
		} else if o.sample.Excluded == "" {
			unfit = append(unfit, o.sample.Origin)
		}
	}
	return kept, unfit
}

func (t *Trend) noteUnfit(unfit []measure.Origin) {
	if len(unfit) > 0 {
		t.noteLeftOut(len(unfit), unfit[0], note.NoRatio, "not above zero, or known only as a lower limit", "Look at these runs with pgverdict report.")
	}
}

// isZeroThroughout is true of the share of failures in a case that never had any.
func (h *History) isZeroThroughout() bool {
	return h.Points.index(func(value float64) bool { return value != 0 }) < 0
}

// failedPoints counts the last points at which a throughput is zero.
func (h *History) failedPoints() int {
	if at := h.Points.index(func(value float64) bool { return value == 0 }); at >= 0 && !h.isShare() {
		return h.Points.Len() - at
	}
	return 0
}
