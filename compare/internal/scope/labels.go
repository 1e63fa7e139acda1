// Package scope narrows and regroups a set as the options ask, and settles which
// variants are set against which. It replaces labels, and never changes them in place.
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

// Labels maps each label of the measurements to its values, sorted.
type Labels map[string][]string

// LabelsOf lists the labels in use.
func LabelsOf(set *measure.Set) Labels {
	values := UnsortedLabelsOf(set)
	for _, known := range values {
		slices.Sort(known)
		slices.SortStableFunc(known, label.Compare)
	}
	return values
}

// UnsortedLabelsOf has the values in no fixed order, and is quicker where each run has its own time.
func UnsortedLabelsOf(set *measure.Set) Labels {
	seen, values := map[string]map[string]bool{}, Labels{}
	see := func(name, value string) {
		if known := seen[name]; known == nil {
			seen[name] = map[string]bool{value: true}
		} else if !known[value] {
			known[value] = true
		}
	}
	sets.VisitMeasured(set, func(item sets.Item) {
		for name, value := range *item.Labels {
			see(name, value)
		}
		for i := 0; item.Along != "" && i < len(item.Samples); i++ {
			see(item.Along, item.Samples[i].When)
		}
	})
	for _, series := range set.Series {
		if series.Variant != "" {
			see(label.Variant, series.Variant)
		}
	}
	for name, builds := range sets.Builds(set.Series) {
		for value := range builds {
			see(name, value)
		}
	}
	for name, known := range seen {
		values[name] = slices.AppendSeq(make([]string, 0, len(known)), maps.Keys(known))
	}
	return values
}

// Find returns the label that the user means by name, in any letter case.
func (values Labels) Find(flag, name string) (string, error) {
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
	return "", fmt.Errorf("%s: there is no label %q; the labels are %s", flag, name, phrase.Listed(names, 40))
}
