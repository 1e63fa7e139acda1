package pairing

import (
	"cmp"
	"maps"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
)

// LabelsOf returns all labels that two paired series share, and those of them that tell their case from others.
func LabelsOf(base, candidate measure.Series, separating []string) (all, own measure.Labels) {
	own = label.Only(candidate.Labels, separating...)
	// An incidental label, in which the two differ, names neither.
	maps.DeleteFunc(own, func(name, value string) bool { return cmp.Or(base.Labels[name], value) != value })
	return label.Merge(label.Shared(base.Labels, candidate.Labels), own), own
}
