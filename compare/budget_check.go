package compare

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/hist"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// heldRun is one run that a budget applies to.
type heldRun struct {
	measure.Sample
	series  measure.Series
	outcome Outcome
}

// checkBudget holds every run but the baseline's to a budget.
func (a *analysis) checkBudget(b budget) (GateCheck, error) {
	check := GateCheck{Kind: "budget", Name: b.name, Outcome: Undecided}
	var held []heldRun
	for _, series := range a.budgeted(b) {
		if err := b.checkUnit(series); err != nil {
			return check, err
		}
		for _, sample := range counted(series) {
			held = append(held, heldRun{sample, series, b.holds(sample)})
		}
	}
	if check.Message = a.whyIdle(b, len(held)); check.Message != "" {
		return check, nil
	}
	worst := slices.MaxFunc(held, func(x, y heldRun) int {
		order := cmp.Compare(x.Value, y.Value)
		if !b.ceiling {
			order = -order
		}
		return cmp.Or(cmp.Compare(x.outcome.gravity(), y.outcome.gravity()), order)
	})
	alike := len(group.Filter(held, func(r heldRun) bool { return r.outcome == worst.outcome }))
	check.Outcome, check.Origin = worst.outcome, worst.Origin
	where := place(worst.Origin)
	if title := shortTitle(label.Only(worst.series.Labels, append(identityLabels(), label.Benchmark)...)); title != "" {
		where = title + "; " + where
	}
	check.Message = fmt.Sprintf(map[Outcome]string{
		Passed:    "The budget %s holds in %s; the nearest is %s (%s).",
		Failed:    "The budget %s is broken in %s; the worst is %s (%s).",
		Undecided: "The budget %s cannot be judged in %s: the limit falls inside the bucket of %s (%s). Put it on a bucket's edge.",
	}[worst.outcome], b.text, agree(len(held), "the only run", fmt.Sprintf("%d of %d runs", alike, len(held))), valueInWords(worst.Sample, worst.series.Unit), where)
	return check, nil
}

// whyIdle explains a budget that selects no run or misspells a label, or returns "".
func (a *analysis) whyIdle(b budget, held int) string {
	values := a.labelValues()
	for _, name := range slices.Sorted(maps.Keys(b.unwanted)) {
		if values[name] == nil {
			return fmt.Sprintf("The budget %s names the label %s, which nothing has.", b.text, name)
		}
	}
	if held > 0 {
		return ""
	}
	idle := fmt.Sprintf("The budget %s matches no run, so it could never fail. ", b.text)
	for _, name := range slices.Sorted(maps.Keys(b.wanted)) {
		if !slices.ContainsFunc(values[name], func(value string) bool {
			return budget{wanted: map[string][]string{name: b.wanted[name]}}.selects(measure.Labels{name: value})
		}) {
			return idle + fmt.Sprintf("The values of %s are: %s.", name, cmp.Or(listed(values[name], 12), "none"))
		}
	}
	if isIOFigure(b.metric) && len(a.IO) > 0 {
		return idle + "The counter is not in these rows; a time needs track_io_timing, and a figure per transaction the run's output."
	}
	metrics := group.Map(group.By(a.Series, func(s measure.Series) string { return s.Metric }), func(same []measure.Series) string { return same[0].Metric })
	return idle + fmt.Sprintf("The metrics are: %s.", cmp.Or(listed(metrics, 15), "those of pg_stat_io"))
}

func valueInWords(sample measure.Sample, base string) string {
	switch {
	case sample.Bounds == nil:
		return unit.Format(sample.Value, base, 4)
	case sample.Bounds.High == nil:
		return unit.Duration(sample.Bounds.Low) + " or more"
	}
	return unit.Range(sample.Bounds.Low, *sample.Bounds.High)
}

// budgeted returns the series that a budget applies to, making them where the result has none.
func (a *analysis) budgeted(b budget) []measure.Series {
	isNew := func(labels measure.Labels) bool {
		return len(a.Comparisons)+len(a.Unmatched) == 0 || !slices.ContainsFunc(a.Variants, func(v measure.Variant) bool {
			return v.Baseline && v.Name == labels[label.Variant]
		})
	}
	series := group.Filter(a.Series, func(s measure.Series) bool {
		return s.Metric == b.metric && s.Role != measure.Setup && (!s.Derived || !isIOFigure(s.Metric))
	})
	switch {
	case len(series) > 0:
	case isShare(b.metric):
		series = a.shareSeries(b.metric)
	case isIOFigure(b.metric):
		return group.Filter(a.ioTotals(b), func(s measure.Series) bool { return isNew(s.Labels) })
	default:
		series = a.distributionFigures(b.metric)
	}
	return group.Filter(series, func(s measure.Series) bool { return b.selects(s.Labels) && isNew(s.Labels) })
}

func isIOFigure(metric string) bool {
	counter := strings.TrimSuffix(metric, perTxn)
	return counter == ioTime || slices.Contains(measure.IOCounters(), counter)
}

// ioTotals sums, for each run, the rows that a budget selects. A run whose
// counter is unknown, or whose time was not measured, has no total.
func (a *analysis) ioTotals(b budget) []measure.Series {
	counter, perTransaction := strings.CutSuffix(b.metric, perTxn)
	var all []measure.Series
	for _, run := range a.ioRuns() {
		rows := group.Filter(run.rows, func(row measure.IO) bool { return b.selects(row.Labels) })
		total, known := sumCounters(rows)[counter]
		selected := ioRun{rows: rows}
		if !known || perTransaction && run.transactions == nil || metric.Of(counter).Unit == unit.Milliseconds && (!selected.isTimed(false) || !selected.isTimed(true)) {
			continue
		}
		if perTransaction {
			total /= *run.transactions
		}
		all = append(all, measure.Series{Metric: b.metric, Unit: metric.Of(counter).Unit, Labels: run.labels, Runs: []measure.Sample{{Value: total, Origin: rows[0].Origin}}})
	}
	return all
}

// distributionFigures makes series of such figures as latency_max and io_latency_mean.
func (a *analysis) distributionFigures(metric string) []measure.Series {
	var all []measure.Series
	for _, d := range a.Distributions {
		sample := measure.Sample{Origin: d.Origin, Excluded: d.Excluded}
		last := hist.Contiguous(d.Buckets)
		switch figure, _ := strings.CutPrefix(metric, d.Metric+"_"); {
		case d.Count == 0 || figure == metric:
			continue
		case figure == "max" && d.Max != nil:
			sample.Value = *d.Max
		case figure == "max" && len(last) > 0:
			sample.Value, sample.Bounds = last[len(last)-1].Low, &last[len(last)-1].Bounds
		case figure == "mean" && d.Mean != nil:
			sample.Value = *d.Mean
		case figure == "mean" && d.MeanBounds != nil:
			sample.Value, sample.Bounds = d.MeanBounds.Low, d.MeanBounds
		default:
			continue
		}
		all = append(all, measure.Series{Metric: metric, Unit: d.Unit, Labels: d.Labels, Runs: []measure.Sample{sample}})
	}
	return all
}
