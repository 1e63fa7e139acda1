package compare

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/describe"
	"github.com/pgverdict/pgverdict/compare/internal/explain"
	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/compare/internal/latency"
	"github.com/pgverdict/pgverdict/compare/internal/scope"
	"github.com/pgverdict/pgverdict/compare/internal/trend"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// The names of the two sides under Options.History. The label keeps variants within a night apart, as cases.
const (
	historyName = "history"
	tonightName = "new"
	sideLabel   = "side"
)

// addHistory makes the set one variant, and the nights of a history its baseline.
func (s *stages) addHistory(history *measure.Set) error {
	if s.options.Base != "" || len(s.options.By) > 0 || s.options.Interleaved {
		return errors.New("--history is the baseline, so --base, --by and --interleaved do not go with it")
	}
	past, err := beginHistory(history, s.options)
	if err != nil {
		return fmt.Errorf("--history: %w", err)
	}
	sets.DropHistory(&s.set)
	name := variantsToCases(&s.set)
	if name == "" || name == historyName {
		name = tonightName
	}
	variantsToCases(&past.set)
	nameCasesAlike(&s.set, &past.set)
	if scope.LabelsOf(&s.set)[sideLabel] != nil {
		rules := group.Map(s.options.Rules, aboutSides)
		s.rules, past.rules = judge.NewRules(rules), judge.NewRules(rules)
	}
	tonight := slices.Concat(s.set.Series, describe.LossSeries(s.set.Runs), explain.Counted(&s.set).Series)
	percentiles, _ := latency.Percentiles(s.set.Distributions) // their notes are raised when the set is described
	tonight = append(tonight, group.Map(percentiles, func(p latency.Percentile) measure.Series { return p.Series })...)
	baseline, err := trend.BaselineOf(&past.set, past.seriesOfNights(tonight), tonight, s.options.X, s.terms.MarginPct, past.rules)
	if err != nil {
		return fmt.Errorf("--history: %w", err)
	}
	nights, runs := measure.Set{Settings: baseline.Settings, Plans: baseline.Plans, Notes: append(baseline.Notes, notesOnReading(past.set.Notes)...)}, past.set.Runs
	nights.Series = baseline.TakeSeries()
	nights.Runs = lastRates(nights.Series, runs)
	s.set.Variants = []measure.Variant{{Name: historyName, Baseline: true, History: true}, {Name: name}}
	setVariant(&s.set, name)
	setVariant(&nights, historyName)
	sets.Append(&s.set, nights)
	s.options.X = "" // it has ordered the nights, and names no curve
	return nil
}

func setVariant(set *measure.Set, name string) {
	sets.Visit(set, func(item sets.Item) { *item.Labels = label.Merge(*item.Labels, measure.Labels{label.Variant: name}) })
}

// variantsToCases frees the label of the variant. It returns the only variant's name, if there was just one.
func variantsToCases(set *measure.Set) string {
	names := scope.LabelsOf(set)[label.Variant]
	sets.Visit(set, func(item sets.Item) {
		old := (*item.Labels)[label.Variant]
		if *item.Labels = label.Without(*item.Labels, label.Variant); old != "" && len(names) > 1 {
			(*item.Labels)[sideLabel] = old
		}
	})
	if len(names) == 1 {
		return names[0]
	}
	return ""
}

// aboutSides lets a rule that names a variant find it among the cases.
func aboutSides(r Rule) judge.Rule {
	if name, named := r.Labels[label.Variant]; named {
		r.Labels = label.Merge(label.Without(r.Labels, label.Variant), measure.Labels{sideLabel: name})
	}
	return judge.Rule(r)
}

// nameCasesAlike gives the files of a lone benchmark the case that they have beside others.
//
//	history   tpcb-run1.txt                    no case, since nothing needed one
//	tonight   tpcb-run1.txt, select-run1.txt   the cases tpcb and select
func nameCasesAlike(both ...*measure.Set) {
	cases := slices.Concat(group.Map(both, func(set *measure.Set) []string { return scope.LabelsOf(set)[label.Case] })...)
	for _, set := range both {
		names := map[string]string{}
		for _, file := range group.Filter(set.Files, func(f measure.File) bool { return slices.Contains(cases, f.Name) }) {
			names[file.Source] = file.Name
		}
		sets.Visit(set, func(item sets.Item) {
			if item.Origin == nil && len(item.Samples) > 0 {
				item.Origin = &item.Samples[0].Origin
			}
			if item.Origin != nil && names[item.Origin.Source] != "" && (*item.Labels)[label.Case] == "" {
				*item.Labels = label.Merge(*item.Labels, measure.Labels{label.Case: names[item.Origin.Source]})
			}
		})
	}
}

// seriesOfNights are those that were read, and those derived from them that count. Shares are
// made wherever tonight has them, since failures may be new.
func (s *stages) seriesOfNights(tonight []measure.Series) []measure.Series {
	s.addPercentiles(measure.Primary) // tonight's decide whether they count
	s.addNamedCounters()
	for _, share := range []metric.Metric{metric.FailedShare, metric.SkippedShare} {
		if slices.ContainsFunc(tonight, func(series measure.Series) bool { return series.Derived && series.Metric == share.Name }) {
			s.set.Series = append(s.set.Series, describe.Shares(s.set.Runs, share)...)
		}
	}
	return group.Filter(s.set.Series, func(series measure.Series) bool {
		return series.Role == measure.Primary || series.Role == measure.Detail && (!series.Derived || trend.IsNamed(series, s.rules))
	})
}

// lastRates keeps, of all the nights' runs, the rate limit of each series' last, so that a changed rate
// is seen. The other nights forget their runs, whose IDs may be those of tonight's.
func lastRates(nights []measure.Series, all []measure.Run) []measure.Run {
	limited := map[string]measure.Run{}
	for _, run := range group.Filter(all, func(run measure.Run) bool { return run.RateLimited }) {
		limited[run.ID] = measure.Run{ID: historyName + "/" + run.ID, Labels: run.Labels, Origin: run.Origin, RateLimited: true, RateBounds: run.RateBounds}
	}
	kept := map[string]measure.Run{}
	for _, series := range nights {
		last := limited[series.Runs[len(series.Runs)-1].Run]
		for i := range series.Runs {
			series.Runs[i].Run = last.ID
		}
		kept[last.ID] = last
	}
	delete(kept, "")
	return group.Map(slices.Sorted(maps.Keys(kept)), func(id string) measure.Run { return kept[id] })
}

// notesOnReading passes on the doubts about how a history was read, and what may become one. It only counts
// its other warnings: one aborted run must not stop the gate on every later night.
func notesOnReading(notes []measure.Note) []measure.Note {
	kept := group.Filter(notes, func(n measure.Note) bool { return note.IsDoubt(n) || note.DecimalAssumed.Is(n) })
	warnings := group.Filter(notes, func(n measure.Note) bool { return n.Severity == measure.Warning && !n.Derived && !note.IsDoubt(n) })
	if len(warnings) > 0 {
		codes := group.Unique(group.Map(warnings, func(n measure.Note) string { return n.Code }))
		kept = append(kept, note.HistoryWarnings.Say("Reading the history raised %s: %s.", unit.Plural(len(warnings), "warning"), phrase.Listed(codes, 5)).At(warnings[0].Origin))
	}
	return kept
}
