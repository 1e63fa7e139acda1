package trend

import (
	"math"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/stat"
)

func (h *History) isShare() bool { return h.Metric.Quantity == metric.Share }

// lift gives a share of zero a logarithm. It is also the least difference that counts.
func (h *History) lift() float64 {
	if h.isShare() {
		return judge.ShareFloor
	}
	return 0
}

func (h *History) centre(runs sets.Runs) float64 {
	if h.isShare() {
		return stat.Mean(runs.Values())
	}
	return *judge.Centre(runs)
}

func (h *History) log(value float64) float64 { return math.Log(value + h.lift()) }

// level is the median of some logarithms, as a value.
func (h *History) level(logs []float64) float64 {
	if median := stat.Median(logs); median > h.log(0) {
		return math.Exp(median) - h.lift()
	}
	return 0 // exactly, whatever the rounding
}

// step is the difference of two values' logarithms.
func (h *History) step(from, to float64) float64 { return h.log(to) - h.log(from) }

// verdictOn judges the move between two values. least is the smallest step that counts.
func (h *History) verdictOn(from, to, least float64) judge.Verdict {
	const rounding = 1e-9
	if math.Abs(h.step(from, to)) < least || math.Abs(to-from) < h.lift()*(1-rounding) {
		return judge.NoChange
	}
	return h.terms.VerdictOn(h.step(from, to))
}

// verdictOnLevels judges the move between two levels.
func (h *History) verdictOnLevels(from, to float64) judge.Verdict {
	return h.verdictOn(from, to, h.terms.Margin()/2)
}

// weight puts the moves of all metrics on one scale. One more transaction in a hundred
// that fails weighs as much as a loss of 1%, however many times more that is than before.
func (h *History) weight(from, to float64) float64 {
	if h.isShare() {
		return math.Abs(to-from) / 100
	}
	return math.Abs(h.step(from, to))
}

// accepted returns a rule's reason for letting a regression pass, or "". A share has no ratio to hold against up_to.
func (h *History) accepted(from, to float64) string {
	fits := h.acceptance.UpToPct == 0 || !h.isShare() && math.Abs(judge.ToPercent(h.step(from, to))) <= h.acceptance.UpToPct
	if fits && h.verdictOnLevels(from, to) == judge.Regressed {
		return h.acceptance.Accept
	}
	return ""
}
