package pairing

import (
	"cmp"
	"maps"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
)

// LabelsOf returns all labels that two paired series share, and those of them that tell their case from others.
func LabelsOf(base, candidate measure.Series, separating []string, store *label.Store) (all, own measure.Labels) {
	own = store.Only(candidate.Labels, separating)
	for name, value := range own {
		if cmp.Or(base.Labels[name], value) != value { // an incidental label, in which the two differ, names neither
			own = maps.Clone(own)
			delete(own, name)
		}
	}
	all = label.Shared(base.Labels, candidate.Labels)
	if maps.Copy(all, own); store != nil && len(all) == len(own) {
		return own, own
	}
	return all, own
}
