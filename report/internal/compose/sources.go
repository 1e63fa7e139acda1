package compose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// places lists where a figure's parts were read. A file with many has only their count.
func (c *composer) places(origins []measure.Origin) string {
	const mostFiles, mostLines = 12, 5
	files := group.By(group.Unique(origins), func(o measure.Origin) string { return o.Source })
	var names []string
	for _, same := range files[:min(len(files), mostFiles)] {
		name := c.shortPlace(same[0])
		if len(same) > mostLines {
			name = fmt.Sprintf("%s (%s from line %d on)", c.shortPlace(measure.Origin{Source: same[0].Source}), unit.Plural(len(same), "place"), slices.Min(group.Map(same, lineOf)))
		} else {
			for _, other := range same[1:] {
				name += fmt.Sprintf(",%d", other.Line)
			}
		}
		names = append(names, name)
	}
	if more := len(files) - mostFiles; more > 0 {
		names = append(names, "and "+unit.Plural(more, "more file"))
	}
	return strings.Join(names, ", ")
}

func lineOf(o measure.Origin) int { return o.Line }

// sourceOf names the runs behind a series' figures. One that sums the rows of a view has no line of its own.
func (c *composer) sourceOf(series measure.Series) string {
	if c.options.Brief {
		return ""
	}
	view := metric.OfDerived(series.Metric).View
	isSum := series.Derived && view != nil && len(label.Only(series.Labels, view.Keys...)) < len(view.Keys) && series.Labels[metric.Query] == ""
	return c.places(group.Map(sets.Counted(series), func(run measure.Sample) measure.Origin {
		if isSum {
			run.Line = 0
		}
		return run.Origin
	}))
}

// sourced has the places of the measurements that share their labels.
type sourced struct {
	labels  measure.Labels
	origins []measure.Origin
}

// sourceAmong names all measurements of a kind, as sets.Item has it, that have the labels. It is for figures that pool runs or rows.
func (c *composer) sourceAmong(kind string, labels ...measure.Labels) string {
	if c.options.Brief {
		return ""
	}
	if c.byKind == nil {
		c.byKind = indexSources(&c.Set)
	}
	wanted := label.Merge(labels...)
	var origins []measure.Origin
	for _, alike := range c.byKind[kind] {
		if label.Contains(alike.labels, wanted) {
			origins = append(origins, alike.origins...)
		}
	}
	slices.SortStableFunc(origins, func(x, y measure.Origin) int {
		if x.Source == y.Source {
			return x.Line - y.Line
		}
		return label.Compare(x.Source, y.Source)
	})
	return c.places(origins)
}

func indexSources(set *measure.Set) map[string][]*sourced {
	byKind, known, keyOf := map[string][]*sourced{}, map[[2]string]*sourced{}, group.Remember(label.Key)
	own := *set // visiting writes the lists' lengths
	sets.VisitMeasured(&own, func(item sets.Item) {
		if item.Origin == nil || item.Excluded != nil && *item.Excluded != "" {
			return
		}
		key := [2]string{item.Kind, keyOf(*item.Labels)}
		if known[key] == nil {
			known[key] = &sourced{labels: *item.Labels}
			byKind[item.Kind] = append(byKind[item.Kind], known[key])
		}
		known[key].origins = append(known[key].origins, *item.Origin)
	})
	return byKind
}

// ofVariant is empty where there are no variants.
func ofVariant(name string) measure.Labels {
	if name == "" {
		return nil
	}
	return measure.Labels{label.Variant: name}
}
