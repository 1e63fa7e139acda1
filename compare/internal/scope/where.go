package scope

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
)

// Where applies the filters. Several values of one label are alternatives.
func Where(set *measure.Set, filters []string) error {
	if len(filters) == 0 {
		return nil
	}
	values := LabelsOf(set)
	wanted, unwanted := map[string][]string{}, map[string][]string{}
	for _, filter := range filters {
		name, value, found := strings.Cut(filter, "=")
		if !found {
			return fmt.Errorf("--where %s: write LABEL=VALUE or LABEL!=VALUE", filter)
		}
		name, negated := strings.CutSuffix(name, "!")
		name, err := values.Find("--where "+filter, strings.TrimSpace(name))
		if err != nil {
			return err
		}
		if value = strings.TrimSpace(value); !slices.Contains(values[name], value) {
			return fmt.Errorf("--where %s: %s is never %q; its values are %s", filter, name, value, phrase.Listed(values[name], 20))
		}
		if negated {
			unwanted[name] = append(unwanted[name], value)
		} else {
			wanted[name] = append(wanted[name], value)
		}
	}
	sets.UnfoldBuilds(set, slices.AppendSeq(slices.Collect(maps.Keys(wanted)), maps.Keys(unwanted)))
	filter(set, wanted, unwanted)
	if !sets.Measures(set) {
		return fmt.Errorf("--where: no measurement meets all of %s", strings.Join(filters, ", "))
	}
	return nil
}

// filter keeps an item that lacks a wanted label only if none of its kind and
// variant has it: clients=4 says nothing about a histogram.
func filter(set *measure.Set, wanted, unwanted map[string][]string) {
	type use struct{ kind, variant, name string }
	used := map[use]bool{}
	sets.VisitMeasured(set, func(item sets.Item) {
		for name := range wanted {
			if labels := *item.Labels; labels[name] != "" || item.Along == name {
				used[use{item.Kind, labels[label.Variant], name}] = true
			}
		}
	})
	sets.Keep(set, func(item sets.Item) bool {
		labels := *item.Labels
		for name, values := range wanted {
			if name != item.Along && !slices.Contains(values, labels[name]) && (labels[name] != "" || used[use{item.Kind, labels[label.Variant], name}]) {
				return false
			}
		}
		for name, values := range unwanted {
			if value, present := labels[name]; present && slices.Contains(values, value) {
				return false
			}
		}
		return true
	})
	filterDates(set, wanted, unwanted)
	left := LabelsOf(set)[label.Variant]
	set.Variants = slices.DeleteFunc(set.Variants, func(v measure.Variant) bool { return !slices.Contains(left, v.Name) })
}

// filterDates filters the runs of the series that have their dates in them.
func filterDates(set *measure.Set, wanted, unwanted map[string][]string) {
	for i, series := range set.Series {
		if in, out := wanted[series.Along], unwanted[series.Along]; series.Along != "" && len(in)+len(out) > 0 {
			set.Series[i].Runs = group.Filter(series.Runs, func(run measure.Sample) bool {
				return (in == nil || slices.Contains(in, run.When)) && !slices.Contains(out, run.When)
			})
		}
	}
	set.Series = slices.DeleteFunc(set.Series, func(series measure.Series) bool { return series.Along != "" && len(series.Runs) == 0 })
}
