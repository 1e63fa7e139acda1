package scope

import (
	"maps"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
)

// By makes variants of the values of some labels, and returns their names as the set spells them.
func By(set *measure.Set, by []string) ([]string, error) {
	if len(by) == 0 {
		return nil, nil
	}
	values := LabelsOf(set)
	names := make([]string, len(by))
	for i, name := range by {
		var err error
		if names[i], err = values.Find("--by", name); err != nil {
			return nil, err
		}
	}
	sets.UnfoldDates(set, names)
	sets.UnfoldBuilds(set, names)
	variantOf := func(labels measure.Labels) string {
		var parts []string
		for _, name := range names {
			if labels[name] != "" {
				parts = append(parts, labels[name])
			}
		}
		return strings.Join(parts, "/")
	}
	// The old variants, if they match the new ones one to one, only lend them their baseline.
	newOf, oldOf := map[string]string{}, map[string]string{}
	oneToOne := true
	sets.VisitMeasured(set, func(item sets.Item) {
		if old, variant := (*item.Labels)[label.Variant], variantOf(*item.Labels); variant != "" {
			seenNew, hasNew := newOf[old]
			seenOld, hasOld := oldOf[variant]
			oneToOne = oneToOne && (!hasNew || seenNew == variant) && (!hasOld || seenOld == old)
			newOf[old], oldOf[variant] = variant, old
		}
	})
	// Inputs that have no case in common are parts of one experiment.
	keepInputs := !oneToOne && !slices.Contains(names, label.Variant) && inputsOverlap(set)
	sets.Visit(set, func(item sets.Item) {
		old, variant := (*item.Labels)[label.Variant], variantOf(*item.Labels)
		if oneToOne && variant == "" {
			variant = newOf[old]
		}
		if slices.Contains(names, label.Case) { // it would keep the variants from pairing
			*item.Labels = label.Without(*item.Labels, label.Case)
		}
		if *item.Labels = label.Without(*item.Labels, label.Variant); variant != "" {
			(*item.Labels)[label.Variant] = variant
		}
		if old != "" && keepInputs {
			(*item.Labels)[label.Input] = old
		}
	})
	baseline := ""
	bases := group.Filter(set.Variants, func(v measure.Variant) bool { return v.Baseline })
	if len(bases) == 0 {
		bases = group.Filter(set.Variants, func(v measure.Variant) bool { return lex.NamesBaseline(v.Name) })
	}
	if len(bases) == 1 && oneToOne {
		baseline = newOf[bases[0].Name]
	}
	set.Variants = nil
	for _, name := range slices.SortedFunc(maps.Keys(oldOf), label.Compare) {
		set.Variants = append(set.Variants, measure.Variant{Name: name, Baseline: name == baseline})
	}
	return names, nil
}

func inputsOverlap(set *measure.Set) bool {
	owner, overlap := map[string]string{}, false
	sets.VisitMeasured(set, func(item sets.Item) {
		key, variant := item.Kind+label.Key(label.Without(*item.Labels, label.Variant)), (*item.Labels)[label.Variant]
		other, seen := owner[key]
		overlap, owner[key] = overlap || seen && other != variant, variant
	})
	return overlap && len(set.Variants) > 1
}
