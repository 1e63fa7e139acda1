package judge

import (
	"cmp"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/pairing"
	"github.com/pgverdict/pgverdict/compare/internal/scope"
	"github.com/pgverdict/pgverdict/compare/internal/turns"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
)

// Basis is what the comparisons of one metric between two variants share. Copy it before changing it for one of them.
type Basis struct {
	Metric          *metric.Metric
	Base, Candidate string
	// Restated names the labels of a Case that its title can do without.
	Restated []string
	Terms
	Acceptance
}

// Comparison is a Judgement with what it is about, and what the rules say of it.
// compare.Comparison explains the fields that it shares. There can be 100,000, so the flags stand together.
type Comparison struct {
	*Basis
	Labels, Case                measure.Labels
	BaseSeries, CandidateSeries []int
	NBase, NCandidate           int
	// Origin is that of the candidate's first run.
	Origin measure.Origin
	Judgement
	PAdjusted *float64
	// ClearGapPct sets the candidate's best run against the baseline's median, where that alone shows a regression.
	ClearGapPct *float64
	// GapBase and GapCandidate are those two runs.
	GapBase, GapCandidate float64
	Rounds                []Round
	// Unpartnered counts the runs that a paired test had to do without.
	Unpartnered int
	// Worst and Best are set for a whole curve, and Gaps counts the points that it had to do without.
	Worst, Best *Stretch
	Gaps        int
	// Remark is the reason in words, for quoting. Nothing is decided by it.
	Remark string

	Order                              turns.Order
	Primary, Control, Ignored, Finding bool
	// Unpairable says that the runs were declared interleaved, but their numbers differ.
	Unpairable bool
	// PairingWouldSettle says that the order is unknown, and that rounds would give a verdict.
	PairingWouldSettle bool
	// OnCurve marks a repeated point of a curve that is also judged whole.
	OnCurve bool
	// Ungateable says that a rule gates it, though it has no better direction.
	Ungateable bool
	// named says that a rule names the metric in full.
	named bool
}

// Round indexes the runs of two series that were made together.
type Round struct {
	Base, Candidate int
	ChangePct       float64
}

// Standing is what reports and the gate call the comparison. One that only explains the answer keeps its verdict.
func (c *Comparison) Standing() Verdict {
	return Standing(c.Verdict, c.Finding || !c.Primary, c.ClearGapPct != nil)
}

// HasRepeats reports an interval that comes from the spread of repeated runs.
func (c *Comparison) HasRepeats() bool {
	return c.Method == Welch || c.Method == Trimmed || c.Method == Interleaved
}

// RestsOnGap reports a regression that its interval does not show.
func (c *Comparison) RestsOnGap() bool { return c.ClearGapPct != nil && c.Verdict != Regressed }

// ShownPct is the change that a sentence gives; 0 if there is none.
func (c *Comparison) ShownPct() float64 {
	if c.RestsOnGap() {
		return *c.ClearGapPct
	}
	return *cmp.Or(c.ChangePct, new(0.0))
}

// Magnitude is the size of that change, as a difference of logarithms.
func (c *Comparison) Magnitude() float64 {
	if c.Reason == Collapsed || c.LeavesZero() && c.isChange() {
		return math.Inf(1)
	}
	return math.Abs(ToLog(c.ShownPct()))
}

// WorstCase is the worse end of the interval in percent, positive if it is a loss.
func (c *Comparison) WorstCase() float64 {
	if c.CIPct == nil {
		return 0
	}
	worst := max(c.Worse(c.CIPct[0]), c.Worse(c.CIPct[1]))
	if c.Untrimmed != nil {
		return max(worst, c.Worse(ToPercent(c.Untrimmed.Low)), c.Worse(ToPercent(c.Untrimmed.High)))
	}
	return worst
}

// TrimmedRuns returns the runs of each side that the test set aside.
func (c *Comparison) TrimmedRuns(all []measure.Series) (base, candidate sets.Runs) {
	return picked{all[c.BaseSeries[0]].Runs, c.TrimmedBase}.runs(), picked{all[c.CandidateSeries[0]].Runs, c.TrimmedCandidate}.runs()
}

// LeavesZero reports a figure that is zero in every run of one side only.
func (c *Comparison) LeavesZero() bool { return c.Reason == FromZero || c.Reason == ToZero }

// Judge compares the series of a set.
type Judge struct {
	Series []measure.Series
	// BoundsOnly holds the indexes of the series whose estimates must not be compared.
	BoundsOnly map[int]bool
	// Terms hold where no rule says otherwise. Their Better is not used.
	Terms Terms
	Rules *Rules
	// Cases shares the labels of each case, unless it is nil.
	Cases *label.Parts
	Sweep *pairing.Sweep
	Clock *turns.Clock
}

// Compare judges the cases of one metric. short counts the curves that are too short to be judged whole.
func (j Judge) Compare(pair scope.Pair, cases pairing.Cases) (all []*Comparison, short int) {
	first := j.Series[cases.Cells[0].Candidate]
	basis := &Basis{Metric: new(metric.OfSeries(first)), Base: pair.Base.Name, Candidate: pair.Candidate.Name, Terms: j.Terms}
	basis.Better = first.Better
	if j.Sweep.JudgesCurves() && slices.Contains(cases.Separating, j.Sweep.X) && basis.Metric.Quantity != metric.Share {
		return j.curves(basis, pair, cases)
	}
	return j.cells(basis, pair, cases.Cells, cases.Separating), 0
}

// cells are weighed on all cores. The rules keep track of their use, and so take their turn on one.
func (j Judge) cells(basis *Basis, pair scope.Pair, cells []pairing.Cell, separating []string) []*Comparison {
	all := group.MapOnAllCores(cells, func(cell pairing.Cell) *Comparison { return j.about(basis, pair, cell, separating) })
	for _, c := range all {
		j.Rules.apply(c)
	}
	group.InParts(len(all), func(from, to int) {
		for i := from; i < to; i++ {
			j.weigh(all[i], pair, cells[i])
		}
	})
	return all
}

// weigh completes a comparison from the runs of its cell.
func (j Judge) weigh(c *Comparison, pair scope.Pair, cell pairing.Cell) {
	m, base, candidate := c.Metric, j.Series[cell.Base].Runs, j.Series[cell.Candidate].Runs
	s := sides{base: counted(base), candidate: counted(candidate), boundsOnly: j.BoundsOnly[cell.Base], nights: pair.Base.History}
	if !s.nights {
		s.turns = j.Clock.Of(base, candidate)
	}
	declared := pair.Base.Interleaved && pair.Candidate.Interleaved
	if declared && !s.turns.Order.IsDecided() {
		s.turns, c.Unpairable = turns.ByPosition(s.turns.Order, base, candidate), len(base) != len(candidate)
	}
	c.NBase, c.NCandidate, c.Order, c.Judgement = len(s.base.at), len(s.candidate.at), s.turns.Order, c.estimate(m, s)
	if c.named && m.Quantity == metric.Amount {
		c.Judgement = c.byCount(c.Judgement, s)
	}
	if rounds := len(s.turns.Base); c.Method == Interleaved {
		c.NBase, c.NCandidate, c.Unpartnered = rounds, rounds, c.NBase+c.NCandidate-2*rounds
	}
	if c.Primary && c.CIPct != nil {
		for i, at := range s.turns.Base {
			c.Rounds = append(c.Rounds, Round{at, s.turns.Candidate[i], 100 * (candidate[s.turns.Candidate[i]].Value/base[at].Value - 1)})
		}
		c.PairingWouldSettle = !declared && (c.Order == turns.Unknown || c.Order == turns.Sorted) && c.RunsNeeded != nil && c.wouldSettle(s)
	}
}

// about begins the comparison of two series.
func (j Judge) about(basis *Basis, pair scope.Pair, cell pairing.Cell, separating []string) *Comparison {
	old, series := j.Series[cell.Base], j.Series[cell.Candidate]
	all, own := pairing.LabelsOf(old, series, separating, j.Cases)
	primary := old.Role == measure.Primary || series.Role == measure.Primary
	if series.Derived && metric.IsOfHistogram(basis.Metric.Name) { // it needs enough events on both sides
		primary = old.Role == measure.Primary && series.Role == measure.Primary
	}
	c := &Comparison{
		Basis: basis, Labels: all, Case: own,
		Primary: primary && !pair.Candidate.Control, Control: primary && pair.Candidate.Control,
		BaseSeries: []int{cell.Base}, CandidateSeries: []int{cell.Candidate},
	}
	if series.Better != basis.Better {
		c.Basis = new(*basis)
		c.Better = series.Better
	}
	if len(series.Runs) > 0 {
		c.Origin = series.Runs[0].Origin
	}
	return c
}

// Named has the labels by which sentences call the case. They must not be changed.
func (c *Comparison) Named() measure.Labels {
	if len(c.Restated) == 0 {
		return c.Case
	}
	return label.Without(c.Case, c.Restated...)
}
