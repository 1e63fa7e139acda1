package compare

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
)

// eachMeasurement visits the labels of everything that was measured. The kind
// is its metric, or stands in for one. Items are dropped where visit says so.
func (a *analysis) eachMeasurement(visit func(kind string, labels *measure.Labels) (keep bool)) {
	a.Series = keepIf(a.Series, func(s *measure.Series) bool { return visit(s.Metric, &s.Labels) })
	a.Distributions = keepIf(a.Distributions, func(d *measure.Distribution) bool { return visit(d.Metric, &d.Labels) })
	a.IO = keepIf(a.IO, func(r *measure.IO) bool { return visit("io", &r.Labels) })
	a.Timelines = keepIf(a.Timelines, func(t *measure.Timeline) bool { return visit("timeline "+t.Metric, &t.Labels) })
}

// eachAnnotation does the same for what only accompanies measurements.
func (a *analysis) eachAnnotation(visit func(labels *measure.Labels) (keep bool)) {
	a.Runs = keepIf(a.Runs, func(r *measure.Run) bool { return visit(&r.Labels) })
	a.Settings = keepIf(a.Settings, func(s *measure.Settings) bool { return visit(&s.Labels) })
	a.Notes = keepIf(a.Notes, func(n *measure.Note) bool { return visit(&n.Labels) })
}

func keepIf[T any](items []T, keep func(*T) bool) []T {
	kept := items[:0]
	for i := range items {
		if keep(&items[i]) {
			kept = append(kept, items[i])
		}
	}
	return kept
}

// labelValues maps each label in use to its values, sorted.
func (a *analysis) labelValues() map[string][]string {
	sets := map[string]map[string]bool{}
	a.eachMeasurement(func(_ string, labels *measure.Labels) bool {
		for name, value := range *labels {
			if sets[name] == nil {
				sets[name] = map[string]bool{}
			}
			sets[name][value] = true
		}
		return true
	})
	values := map[string][]string{}
	for name, set := range sets {
		values[name] = slices.SortedFunc(maps.Keys(set), label.Compare)
	}
	return values
}

// knownLabel returns the label that the user means by name, in any letter case.
func knownLabel(flag, name string, values map[string][]string) (string, error) {
	names := slices.Sorted(maps.Keys(values))
	if slices.Contains(names, name) {
		return name, nil
	}
	if i := slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(known, strings.ReplaceAll(name, " ", "_")) }); i >= 0 {
		return names[i], nil
	}
	if len(names) == 0 {
		return "", fmt.Errorf("%s: there is no label %q; these inputs have no labels at all", flag, name)
	}
	return "", fmt.Errorf("%s: there is no label %q; the labels are %s", flag, name, listed(names, 40))
}

// keepWhere applies the filters. Several values of one label are alternatives.
func (a *analysis) keepWhere(filters []string) error {
	if len(filters) == 0 {
		return nil
	}
	values := a.labelValues()
	wanted, unwanted := map[string][]string{}, map[string][]string{}
	for _, filter := range filters {
		name, value, found := strings.Cut(filter, "=")
		if !found {
			return fmt.Errorf("--where %s: write LABEL=VALUE or LABEL!=VALUE", filter)
		}
		name, negated := strings.CutSuffix(name, "!")
		name, err := knownLabel("--where "+filter, strings.TrimSpace(name), values)
		if err != nil {
			return err
		}
		if value = strings.TrimSpace(value); !slices.Contains(values[name], value) {
			return fmt.Errorf("--where %s: %s is never %q; its values are %s", filter, name, value, listed(values[name], 20))
		}
		if negated {
			unwanted[name] = append(unwanted[name], value)
		} else {
			wanted[name] = append(wanted[name], value)
		}
	}
	a.filter(wanted, unwanted)
	if len(a.Series)+len(a.Distributions)+len(a.IO) == 0 {
		return fmt.Errorf("--where: no measurement meets all of %s", strings.Join(filters, ", "))
	}
	return nil
}

// filter keeps an item that lacks a wanted label only if none of its kind and
// variant has it: clients=4 says nothing about a histogram.
func (a *analysis) filter(wanted, unwanted map[string][]string) {
	type use struct{ kind, variant, name string }
	used := map[use]bool{}
	a.eachMeasurement(func(kind string, labels *measure.Labels) bool {
		for name := range wanted {
			if (*labels)[name] != "" {
				used[use{kind, (*labels)[label.Variant], name}] = true
			}
		}
		return true
	})
	passes := func(kind string, labels *measure.Labels) bool {
		for name, values := range wanted {
			value := (*labels)[name]
			if !slices.Contains(values, value) && (value != "" || used[use{kind, (*labels)[label.Variant], name}]) {
				return false
			}
		}
		for name, values := range unwanted {
			if value, present := (*labels)[name]; present && slices.Contains(values, value) {
				return false
			}
		}
		return true
	}
	a.eachMeasurement(passes)
	a.eachAnnotation(func(labels *measure.Labels) bool { return passes("", labels) })
	left := a.labelValues()[label.Variant]
	a.Variants = slices.DeleteFunc(a.Variants, func(v measure.Variant) bool { return !slices.Contains(left, v.Name) })
}
