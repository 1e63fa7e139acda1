package compare

import (
	"maps"
	"slices"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
)

// identityLabels say what was measured, so they are never what an experiment changed.
func identityLabels() []string {
	return []string{label.Section, label.Case, label.Script, label.Statement, label.BackendType, label.Object, label.Context, label.IOType, label.Tracer, formerVariant}
}

// metricKey tells apart the series that can be compared at all.
type metricKey struct{ name, unit string }

// side is one variant's series, as indexes.
type side struct {
	metrics  []metricKey
	byMetric map[metricKey][]int
	// varying holds the labels that have several values anywhere in the variant.
	varying []string
}

// sideKey is a variant's section and name.
type sideKey [2]string

func keyOf(v measure.Variant) sideKey { return sideKey{v.Section, v.Name} }

func (a *analysis) sides() map[sideKey]*side {
	sides := map[sideKey]*side{}
	for _, variant := range a.Variants {
		sides[keyOf(variant)] = &side{byMetric: map[metricKey][]int{}}
	}
	type variantLabel struct {
		variant sideKey
		name    string
	}
	first := map[variantLabel]string{}
	for i, series := range a.Series {
		if series.Role == measure.Setup {
			continue
		}
		variant := sideKey{series.Labels[label.Section], series.Labels[label.Variant]}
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
		for name, value := range series.Labels {
			if seen, known := first[variantLabel{variant, name}]; !known {
				first[variantLabel{variant, name}] = value
			} else if seen != value && !slices.Contains(s.varying, name) {
				s.varying = append(s.varying, name)
			}
		}
	}
	return sides
}

func (a *analysis) labelsOf(indexes []int) []measure.Labels {
	sets := make([]measure.Labels, len(indexes))
	for i, index := range indexes {
		sets[i] = a.Series[index].Labels
	}
	return sets
}

// separating returns the labels that tell a metric's cases apart: those that vary within any of the sides.
func (a *analysis) separating(metric metricKey, sides ...*side) []string {
	names := identityLabels()
	for _, s := range sides {
		names = slices.Concat(names, s.varying, label.Varying(a.labelsOf(s.byMetric[metric])))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (a *analysis) compareVariants(pairs []variantPair) {
	sides := a.sides()
	for _, pair := range pairs {
		base, candidate := sides[keyOf(pair.base)], sides[keyOf(pair.candidate)]
		first := len(a.Comparisons)
		changed := map[string][2]*string{}
		metrics := slices.Clone(base.metrics)
		for _, metric := range candidate.metrics {
			if base.byMetric[metric] == nil {
				metrics = append(metrics, metric)
			}
		}
		for _, metric := range metrics {
			separating := a.separating(metric, base, candidate)
			cells := a.match(pair, base.byMetric[metric], candidate.byMetric[metric], separating)
			if len(cells) > 0 { // the other labels are the same in all cells
				maps.Copy(changed, differingLabels(a.Series[cells[0].base].Labels, a.Series[cells[0].candidate].Labels, separating))
			}
			if a.Sweep != nil && a.Sweep.Judged && slices.Contains(separating, a.Sweep.X) && !isShare(metric.name) {
				a.Comparisons = append(a.Comparisons, a.compareCurves(pair, cells, separating)...)
				continue
			}
			for _, each := range cells {
				c := a.comparisonOf(pair, each, separating)
				a.applyRules(&c)
				a.judge(&c)
				a.Comparisons = append(a.Comparisons, c)
			}
		}
		if len(a.Comparisons) > first || len(a.Settings) > 0 {
			a.listSettingChanges(pair, changed)
		}
	}
}

// cell is the indexes of two series that are alike but for their variant.
type cell struct {
	base, candidate int
	// x is set for the point of a curve.
	x string
}

func (a *analysis) comparisonOf(pair variantPair, c cell, separating []string) Comparison {
	old, series := a.Series[c.base], a.Series[c.candidate]
	own := label.Only(series.Labels, separating...)
	primary := old.Role == measure.Primary || series.Role == measure.Primary
	return Comparison{
		Metric: series.Metric, Unit: series.Unit, Better: series.Better, Base: pair.base.Name, Candidate: pair.candidate.Name,
		Labels: label.Merge(label.Shared(old.Labels, series.Labels), own), Case: own,
		Primary: primary && !pair.candidate.Control, Control: primary && pair.candidate.Control,
		BaseSeries: []int{c.base}, CandidateSeries: []int{c.candidate},
	}
}

// match pairs the series of one metric that agree in every separating label.
// A label that is empty throughout the baseline, as a table's column can be,
// matches every value.
func (a *analysis) match(pair variantPair, base, candidate []int, separating []string) []cell {
	matching := slices.DeleteFunc(slices.Clone(separating), func(name string) bool {
		return !slices.ContainsFunc(base, func(i int) bool {
			value, present := a.Series[i].Labels[name]
			return !present || value != ""
		})
	})
	caseOf := func(i int) string { return label.KeyOf(a.Series[i].Labels, matching) }
	baseByKey, used := map[string]int{}, map[int]bool{}
	for _, i := range base {
		baseByKey[caseOf(i)] = i
	}
	var cells []cell
	for _, j := range candidate {
		i, found := baseByKey[caseOf(j)]
		if !found {
			a.listUnmatched(j, pair.base.Name, separating)
			continue
		}
		used[i], cells = true, append(cells, cell{base: i, candidate: j})
	}
	for _, i := range base {
		if !used[i] {
			a.listUnmatched(i, pair.candidate.Name, separating)
		}
	}
	return cells
}

func (a *analysis) listUnmatched(index int, missingFrom string, separating []string) {
	if series := a.Series[index]; series.Role == measure.Primary && !isShare(series.Metric) && !a.isIgnored(series) {
		a.Unmatched = append(a.Unmatched, Unmatched{
			Metric: series.Metric, Case: label.Only(series.Labels, separating...),
			Variant: series.Labels[label.Variant], MissingFrom: missingFrom, Series: index,
		})
	}
}
