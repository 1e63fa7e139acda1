package scope

import (
	"fmt"
	"maps"
	"slices"
	"strings"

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
	filter(set, wanted, unwanted)
	if !sets.Measures(set) {
		return fmt.Errorf("--where: no measurement meets all of %s", strings.Join(filters, ", "))
	}
	return nil
}

// filter keeps an item that lacks a wanted label only if none of its kind and
// variant has it: clients=4 says nothing about a histogram.
func filter(set *measure.Set, wanted, unwanted map[string][]string) {
	used, builds := map[use]bool{}, sets.Builds(set.Series)
	names := slices.AppendSeq(slices.Collect(maps.Keys(wanted)), maps.Keys(unwanted))
	// goesByRuns holds for a folded series whose runs each have their own value of a label that is asked about.
	goesByRuns := func(item sets.Item) bool {
		return item.Samples != nil && slices.ContainsFunc(names, func(name string) bool { return name == item.Along || builds[name] != nil })
	}
	sets.VisitMeasured(set, func(item sets.Item) {
		for name := range wanted {
			has := func(run measure.Sample) bool { value, _ := labelOf(item, &run, name); return value != "" }
			if (*item.Labels)[name] != "" || goesByRuns(item) && slices.ContainsFunc(item.Samples, has) {
				used[useOf(item, name)] = true
			}
		}
	})
	meets := func(item sets.Item, run *measure.Sample) bool {
		return !slices.ContainsFunc(names, func(name string) bool {
			value, present := labelOf(item, run, name)
			return present && slices.Contains(unwanted[name], value) ||
				wanted[name] != nil && !slices.Contains(wanted[name], value) && (value != "" || used[useOf(item, name)])
		})
	}
	sets.Keep(set, func(item sets.Item) bool { return goesByRuns(item) || meets(item, nil) })
	kept := set.Series[:0]
	for _, series := range set.Series {
		if item := sets.ItemOf(&series); goesByRuns(item) {
			series.Runs = slices.DeleteFunc(slices.Clone(series.Runs), func(run measure.Sample) bool { return !meets(item, &run) })
			if len(series.Runs) == 0 {
				continue
			}
		}
		kept = append(kept, series)
	}
	set.Series = kept
	left := LabelsOf(set)[label.Variant]
	set.Variants = slices.DeleteFunc(set.Variants, func(v measure.Variant) bool { return !slices.Contains(left, v.Name) })
}

type use struct{ kind, variant, name string }

func useOf(item sets.Item, name string) use {
	return use{item.Kind, (*item.Labels)[label.Variant], name}
}

// labelOf looks in one of the item's runs too, if that is not nil.
func labelOf(item sets.Item, run *measure.Sample, name string) (value string, present bool) {
	switch value, present = (*item.Labels)[name]; {
	case present || run == nil:
	case name == item.Along:
		return run.When, true
	default:
		value, present = sets.BuildOf(run)[name]
	}
	return value, present
}
