package trend

import (
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/internal/stat"
)

// findChanges gives a history its levels, its changes and its Newest.
func (h *History) findChanges(index int, settings pointSettings) (changes []Change) {
	failed := h.failedPoints()
	logs, latest := make([]float64, h.Points.Len()-failed), 0
	for i := range logs {
		logs[i] = h.log(h.Points.Get(i).Value)
	}
	for _, cut := range h.cutIntoLevels(logs) {
		before, after := h.Points.Get(cut.At-1), h.Points.Get(cut.At)
		changes = append(changes, Change{
			History: index, Point: cut.At, ChangePct: judge.ToPercent(h.step(before.Level, after.Level)), P: cut.P,
			Verdict: h.verdictOnLevels(before.Level, after.Level), Accepted: h.accepted(before.Level, after.Level), Also: settings.changes(h, before, after),
		})
		latest = cut.At
	}
	switch {
	case h.Ended:
	case failed > 0:
		h.Newest = &Newest{ChangePct: -100, UsualPct: judge.ToPercent(h.usualReach(logs)), StandsOut: true, Verdict: judge.Regressed, InARow: failed, Failed: true}
	case !h.short():
		h.judgeNewest(logs, latest)
	}
	return changes
}

// cutIntoLevels sets the stretches. The failed points, which have no logarithm, are in the last.
func (h *History) cutIntoLevels(logs []float64) []stat.Cut {
	cuts := stat.ChangePoints(logs, h.terms.Margin())
	for {
		start := 0
		h.Points.stretches = nil
		for _, cut := range append(slices.Clone(cuts), stat.Cut{At: h.Points.Len()}) {
			h.Points.stretches = append(h.Points.stretches, stretch{cut.At, h.level(logs[start:min(cut.At, len(logs))])})
			start = cut.At
		}
		// Between shares, a ratio can be large and the difference still too small.
		slight := slices.IndexFunc(cuts, func(cut stat.Cut) bool {
			return h.verdictOnLevels(h.Points.Get(cut.At-1).Level, h.Points.Get(cut.At).Level) == judge.NoChange
		})
		if slight < 0 {
			return cuts
		}
		cuts = slices.Delete(cuts, slight, slight+1)
	}
}

// usualReach takes the logarithms of the first points.
func (h *History) usualReach(logs []float64) float64 {
	residuals := make([]float64, 0, len(logs))
	for _, s := range h.Points.stretches {
		for level := h.log(s.level); len(residuals) < min(s.end, len(logs)); {
			residuals = append(residuals, logs[len(residuals)]-level)
		}
	}
	return stat.UsualReach(residuals, h.terms.Margin())
}

// judgeNewest sets the last point against the others from the start of its stretch on.
func (h *History) judgeNewest(logs []float64, start int) {
	end := len(logs) - 1
	usual, newest := h.level(logs[start:end]), h.last().Value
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
	for _, p := range slices.Backward(h.Points.from(start)) {
		if h.verdictOn(usual, p.Value, reach) == judge.NoChange || math.Signbit(h.step(usual, p.Value)) != math.Signbit(gap) {
			break
		}
		h.Newest.InARow++
	}
}
