package trend

import (
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/stat"
)

// findChanges gives a history its levels, its changes and its Newest.
func (h *History) findChanges(index int, settings pointSettings) (changes []Change) {
	failed := h.failedPoints()
	logs := group.Map(h.Points[:len(h.Points)-failed], func(p Point) float64 { return h.log(p.Value) })
	stretch := 0
	for _, cut := range h.cutIntoLevels(logs) {
		before, after := h.Points[cut.At-1], h.Points[cut.At]
		changes = append(changes, Change{
			History: index, Point: cut.At, ChangePct: judge.ToPercent(h.step(before.Level, after.Level)), P: cut.P,
			Verdict: h.verdictOnLevels(before.Level, after.Level), Accepted: h.accepted(before.Level, after.Level), Also: settings.changes(h, before, after),
		})
		stretch = cut.At
	}
	switch {
	case h.Ended:
	case failed > 0:
		h.Newest = &Newest{ChangePct: -100, UsualPct: judge.ToPercent(h.usualReach(logs)), StandsOut: true, Verdict: judge.Regressed, InARow: failed, Failed: true}
	case !h.short():
		h.judgeNewest(logs, stretch)
	}
	return changes
}

// cutIntoLevels sets each point's Level. The failed points, which have no logarithm, keep the last.
func (h *History) cutIntoLevels(logs []float64) []stat.Cut {
	cuts := stat.ChangePoints(logs, h.terms.Margin())
	for {
		start := 0
		for _, cut := range append(slices.Clone(cuts), stat.Cut{At: len(h.Points)}) {
			for level := h.level(logs[start:min(cut.At, len(logs))]); start < cut.At; start++ {
				h.Points[start].Level = level
			}
		}
		// Between shares, a ratio can be large and the difference still too small.
		slight := slices.IndexFunc(cuts, func(cut stat.Cut) bool {
			return h.verdictOnLevels(h.Points[cut.At-1].Level, h.Points[cut.At].Level) == judge.NoChange
		})
		if slight < 0 {
			return cuts
		}
		cuts = slices.Delete(cuts, slight, slight+1)
	}
}

// usualReach takes the logarithms of the first points.
func (h *History) usualReach(logs []float64) float64 {
	residuals := make([]float64, len(logs))
	for i := range logs {
		residuals[i] = logs[i] - h.log(h.Points[i].Level)
	}
	return stat.UsualReach(residuals, h.terms.Margin())
}

// judgeNewest sets the last point against the others from the start of its stretch on.
func (h *History) judgeNewest(logs []float64, stretch int) {
	end := len(logs) - 1
	usual, newest := h.level(logs[stretch:end]), h.last().Value
	reach := h.usualReach(logs[:end])
	gap, verdict := h.step(usual, newest), h.verdictOn(usual, newest, reach)
	h.Newest = &Newest{
		ChangePct: judge.ToPercent(gap), UsualPct: judge.ToPercent(max(reach, h.step(usual, usual+h.lift()))),
		StandsOut: verdict != judge.NoChange, Verdict: verdict, usual: usual,
	}
	if !h.Newest.StandsOut {
		return
	}
	h.Newest.Accepted = h.accepted(usual, newest)
	for _, p := range slices.Backward(h.Points[stretch:]) {
		if h.verdictOn(usual, p.Value, reach) == judge.NoChange || math.Signbit(h.step(usual, p.Value)) != math.Signbit(gap) {
			break
		}
		h.Newest.InARow++
	}
}
