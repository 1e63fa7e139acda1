package gate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/describe"
	"github.com/pgverdict/pgverdict/compare/internal/explain"
	"github.com/pgverdict/pgverdict/compare/internal/latency"
	"github.com/pgverdict/pgverdict/compare/internal/scope"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// heldRun is one run that a budget applies to.
type heldRun struct {
	measure.Sample
	series  measure.Series
	outcome Outcome
}

// Check holds every run to the budget, but those of the variants that are exempt. It is one of all the budgets.
func (b Budget) Check(set *measure.Set, exempt []string, all []Budget) (Check, error) {
	check := Check{Kind: ofBudget, Name: b.name, Outcome: Undecided}
	var held []heldRun
	var excluded []measure.Sample
	slack := latency.SlackOf(set.Distributions)
	for _, series := range b.seriesIn(set, exempt) {
		if err := b.checkUnit(series); err != nil {
			return check, err
		}
		for _, sample := range series.Runs {
			if sample.Excluded != "" {
				excluded = append(excluded, sample)
				continue
			}
			sample = slack.Widen(sample)
			held = append(held, heldRun{sample, series, b.holds(sample)})
		}
	}
	if len(held) == 0 && len(excluded) > 0 {
		check.Origin = excluded[0].Origin
		check.Message = fmt.Sprintf("The budget %s cannot be judged: every run that it applies to is left out (%s).", b.text, excluded[0].Excluded)
		return check, nil
	}
	if check.Message = b.whyIdle(set, len(held)); check.Message != "" {
		return check, nil
	}
	worst := slices.MaxFunc(held, func(x, y heldRun) int {
		order := cmp.Compare(x.Value, y.Value)
		if !b.ceiling {
			order = -order
		}
		return cmp.Or(cmp.Compare(x.outcome.gravity(), y.outcome.gravity()), order)
	})
	if why, origin := b.withheldForLosses(set, held, all); why != "" && worst.outcome == Passed {
		check.Message, check.Origin = why, origin
		return check, nil
	}
	alike := len(group.Filter(held, func(r heldRun) bool { return r.outcome == worst.outcome }))
	check.Outcome, check.Origin = worst.outcome, worst.Origin
	where := phrase.Place(worst.Origin)
	if title := phrase.Title(label.Only(worst.series.Labels, append(label.Identity(), label.Benchmark)...)); title != "" {
		where = title + "; " + where
	}
	check.Message = fmt.Sprintf(map[Outcome]string{
		Passed:    "The budget %s holds in %s; the nearest is %s (%s).",
		Failed:    "The budget %s is broken in %s; the worst is %s (%s).",
		Undecided: "The budget %s cannot be judged in %s: the limit falls inside the bucket of %s (%s). Put it on a bucket's edge.",
	}[worst.outcome], b.text, phrase.Agree(len(held), "the only run", fmt.Sprintf("%d of %d runs", alike, len(held))), valueInWords(worst.Sample, worst.series.Unit), where)
	if share := slack[worst.Origin]; share > 0 && worst.outcome == Undecided {
		check.Message += fmt.Sprintf(" This view's true edges may be %s above its labels, so leave that much room.", unit.Share(share))
	}
	return check, nil
}

// whyIdle explains a budget that selects no run or misspells a label, or returns "".
func (b Budget) whyIdle(set *measure.Set, held int) string {
	values := scope.LabelsOf(set)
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
			return Budget{wanted: map[string][]string{name: b.wanted[name]}}.selects(measure.Labels{name: value})
		}) {
			return idle + fmt.Sprintf("The values of %s are: %s.", name, cmp.Or(phrase.Listed(values[name], 12), "none"))
		}
	}
	if view := metric.OfDerived(b.metric).View; view != nil && slices.ContainsFunc(sets.Counters(set), func(row measure.Counters) bool { return row.View == view.Name }) {
		return idle + "The counter is not in these rows; a time needs track_io_timing or track_wal_io_timing, and a figure per transaction the run's output."
	}
	metrics := group.Unique(group.Map(set.Series, func(s measure.Series) string { return s.Metric }))
	return idle + fmt.Sprintf("The metrics are: %s.", cmp.Or(phrase.Listed(metrics, 15), "those of pg_stat_io"))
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

// seriesIn returns the series that the budget applies to, making them where the set has none.
func (b Budget) seriesIn(set *measure.Set, exempt []string) []measure.Series {
	isHeld := func(s measure.Series) bool { return !slices.Contains(exempt, sets.VariantOf(s)) }
	m := metric.OfDerived(b.metric)
	series := group.Filter(set.Series, func(s measure.Series) bool {
		return s.Metric == b.metric && s.Role != measure.Setup && (!s.Derived || m.View == nil && !metric.IsLogged(s.Metric)) && isHeld(s)
	})
	switch {
	case len(series) > 0:
	case m.Quantity == metric.Share:
		series = describe.Shares(set.Runs, m)
	case m.View != nil:
		return group.Filter(explain.Totals(set, m, b.selects), isHeld)
	default:
		series = latency.Figures(set.Distributions, b.metric)
	}
	return group.Filter(series, func(s measure.Series) bool { return b.selects(sets.LabelsOf(s)) && isHeld(s) })
}
