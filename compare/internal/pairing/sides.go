// Package pairing goes by labels alone: which series are set against each other,
// which have no partner, what differs between the sides, and how a sweep is laid out.
package pairing

import (
	"maps"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
)

// metricKey tells apart the series that can be compared at all.
type metricKey struct{ name, unit string }

// side is one variant's series, as indexes.
type side struct {
	metrics  []metricKey
	byMetric map[metricKey][]int
	// varying holds the labels that have several values anywhere in the variant, and varyingIn those that vary within a metric.
	varying   []string
	varyingIn map[metricKey][]string
}

// sideKey is a variant's section and name.
type sideKey [2]string

func keyOf(v measure.Variant) sideKey { return sideKey{v.Section, v.Name} }

// Sides has the series of each variant.
type Sides struct {
	series []measure.Series
	sides  map[sideKey]*side
	// Parts lets the labels of a case be shared, unless it is nil.
	Parts *label.Parts
}

// SidesOf indexes the series that may be compared.
func SidesOf(all []measure.Series, variants []measure.Variant) Sides {
	sides, labels := map[sideKey]*side{}, map[*side][]measure.Labels{}
	for _, variant := range variants {
		sides[keyOf(variant)] = &side{byMetric: map[metricKey][]int{}}
	}
	for i, series := range all {
		if series.Role == measure.Setup {
			continue
		}
		variant := sideKey{series.Labels[label.Section], sets.VariantOf(series)}
		if sides[variant] == nil { // a section within a variant is only a case
			variant[0] = ""
		}
		if sides[variant] == nil {
			sides[variant] = &side{byMetric: map[metricKey][]int{}}
		}
		s, key := sides[variant], metricKey{series.Metric, series.Unit}
		if s.byMetric[key] == nil {
			s.metrics = append(s.metrics, key)
		}
		s.byMetric[key] = append(s.byMetric[key], i)
		labels[s] = group.Append(labels[s], series.Labels)
	}
	group.EachOnAllCores(slices.Collect(maps.Keys(labels)), func(s *side) {
		s.varying, s.varyingIn = withSeveralValues(labels[s]), map[metricKey][]string{}
		for key, indexes := range s.byMetric {
			s.varyingIn[key] = label.Varying(group.Map(indexes, func(i int) measure.Labels { return all[i].Labels }))
		}
	})
	return Sides{series: all, sides: sides}
}

// withSeveralValues is label.Varying, but does not take the lack of one for a value.
func withSeveralValues(all []measure.Labels) (names []string) {
	first := measure.Labels{}
	for _, labels := range all {
		for name, value := range labels {
			if seen, known := first[name]; !known {
				first[name] = value
			} else if seen != value && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// separating returns the labels that tell a metric's cases apart: those that vary within any of the sides.
func (s Sides) separating(metric metricKey, sides ...*side) []string {
	names := label.Identity()
	for _, own := range sides {
		names = slices.Concat(names, own.varying, own.varyingIn[metric])
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Cases returns a function, for any core, that gives the labels which tell a series from the others of its variant.
func (s Sides) Cases() func(measure.Series) measure.Labels {
	all, known := slices.Collect(maps.Values(s.sides)), map[metricKey][]string{}
	for _, own := range all {
		for _, key := range own.metrics {
			if known[key] == nil {
				known[key] = s.separating(key, all...)
			}
		}
	}
	return func(series measure.Series) measure.Labels {
		return s.Parts.Only(series.Labels, known[metricKey{series.Metric, series.Unit}])
	}
}
