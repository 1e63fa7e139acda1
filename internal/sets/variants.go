package sets

import (
	"cmp"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
)

// SplitVariants takes the variant out of each series' labels, and gives the sides of a case one map for the rest.
// A small map takes more room than a series and its run together.
func SplitVariants(all []measure.Series) {
	var parts label.Parts
	group.InParts(len(all), func(from, to int) {
		for i := from; i < to; i++ {
			if variant := all[i].Labels[label.Variant]; variant != "" {
				all[i].Variant, all[i].Labels = variant, parts.Without(all[i].Labels, label.Variant)
			}
		}
	})
}

// VariantOf is the variant of a series, whether that was split off or not.
func VariantOf(series measure.Series) string {
	return cmp.Or(series.Variant, series.Labels[label.Variant])
}

// LabelsOf has all labels of a series, with its variant. They must not be changed.
func LabelsOf(series measure.Series) measure.Labels {
	if series.Variant == "" {
		return series.Labels
	}
	labels := label.Merge(series.Labels)
	labels[label.Variant] = series.Variant
	return labels
}

// Whole is a series as it was before SplitVariants.
func Whole(series measure.Series) measure.Series {
	series.Labels, series.Variant = LabelsOf(series), ""
	return series
}
