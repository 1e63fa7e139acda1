package compare

import (
	"maps"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/measure"
)

// formerVariant is the label that keeps the inputs apart once other labels make the variants.
const formerVariant = "input"

// regroup makes variants of the values of some labels.
func (a *analysis) regroup(by []string) error {
	values := a.labelValues()
	names := make([]string, len(by))
	for i, name := range by {
		var err error
		if names[i], err = knownLabel("--by", name, values); err != nil {
			return err
		}
	}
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
	a.eachMeasurement(func(_ string, labels *measure.Labels) bool {
		if old, variant := (*labels)[label.Variant], variantOf(*labels); variant != "" {
			seenNew, hasNew := newOf[old]
			seenOld, hasOld := oldOf[variant]
			oneToOne = oneToOne && (!hasNew || seenNew == variant) && (!hasOld || seenOld == old)
			newOf[old], oldOf[variant] = variant, old
		}
		return true
	})
	// Inputs that have no case in common are parts of one experiment.
	keepInputs := !oneToOne && !slices.Contains(names, label.Variant) && a.inputsOverlap()
	rewrite := func(labels *measure.Labels) bool {
		old, variant := (*labels)[label.Variant], variantOf(*labels)
		if oneToOne && variant == "" {
			variant = newOf[old]
		}
		*labels = maps.Clone(*labels)
		if delete(*labels, label.Variant); *labels == nil {
			*labels = measure.Labels{}
		}
		if variant != "" {
			(*labels)[label.Variant] = variant
		}
		if old != "" && keepInputs {
			(*labels)[formerVariant] = old
		}
		return true
	}
	a.eachMeasurement(func(_ string, labels *measure.Labels) bool { return rewrite(labels) })
	a.eachAnnotation(rewrite)
	baseline := ""
	bases := group.Filter(a.Variants, func(v measure.Variant) bool { return v.Baseline })
	if len(bases) == 0 {
		bases = group.Filter(a.Variants, func(v measure.Variant) bool { return lex.NamesBaseline(v.Name) })
	}
	if len(bases) == 1 && oneToOne {
		baseline = newOf[bases[0].Name]
	}
	a.Variants, a.options.By = nil, names
	for _, name := range slices.SortedFunc(maps.Keys(oldOf), label.Compare) {
		a.Variants = append(a.Variants, measure.Variant{Name: name, Baseline: name == baseline})
	}
	return nil
}

func (a *analysis) inputsOverlap() bool {
	owner, overlap := map[string]string{}, false
	if len(a.Variants) < 2 {
		return false
	}
	a.eachMeasurement(func(kind string, labels *measure.Labels) bool {
		key := kind + label.Key(label.Without(*labels, label.Variant))
		other, seen := owner[key]
		overlap, owner[key] = overlap || seen && other != (*labels)[label.Variant], (*labels)[label.Variant]
		return true
	})
	return overlap
}
