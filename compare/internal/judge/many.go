package judge

import (
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/stat"
)

// Correction allows for the number of comparisons: those whose adjusted p is at most the level are findings.
type Correction struct {
	Adjust func(p []float64) []float64
	Level  float64
}

// Discoveries is the correction for an answer, in which one finding in twenty may be false.
func Discoveries() Correction { return Correction{stat.BenjaminiHochberg, 0.05} }

// outcome is what the correction makes of a verdict.
type outcome struct {
	PAdjusted *float64
	// Finding says that a regression or an improvement survives the correction.
	Finding bool
}

// Apply corrects the primary comparisons apart from the rest, and of those the thousands of a view's statements apart from the others.
func (k Correction) Apply(all []*Comparison) {
	for _, family := range group.By(all, func(c *Comparison) [2]bool {
		return [2]bool{c.Primary, !c.Primary && c.Metric.View != nil && c.Case[metric.Query] != ""}
	}) {
		outcomes := k.correct(group.Map(family, func(c *Comparison) *Judgement { return &c.Judgement }))
		alone := group.Count(family, func(c *Comparison) bool { return c.P != nil }) == 1
		for i, c := range family {
			// A single comparison stands on its verdict.
			c.PAdjusted, c.Finding = outcomes[i].PAdjusted, outcomes[i].Finding || alone && c.isChange()
		}
	}
}

func (k Correction) correct(family []*Judgement) []outcome {
	tested := group.Filter(family, func(j *Judgement) bool { return j.P != nil })
	adjusted := k.Adjust(group.Map(tested, func(j *Judgement) float64 { return *j.P }))
	return group.Map(family, func(j *Judgement) outcome {
		o := outcome{Finding: j.isChange()}
		if j.P != nil {
			o.PAdjusted, o.Finding, adjusted = &adjusted[0], o.Finding && adjusted[0] <= k.Level, adjusted[1:]
		}
		return o
	})
}

func (c Change) isChange() bool { return c.Verdict == Regressed || c.Verdict == Improved }
