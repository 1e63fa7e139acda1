package pairing

import (
	"cmp"
	"maps"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
)

// LabelsOf returns all labels that two paired series share, and those of them that tell their case from others.
func LabelsOf(base, candidate measure.Series, separating []string, store *label.Store) (all, own measure.Labels) {
	// An incidental label, in which the two differ, names neither.
	differs := func(name, value string) bool { return cmp.Or(base.Labels[name], value) != value }
	own = store.Only(candidate.Labels, separating)
	size, incidental := len(own), false
	for name, value := range candidate.Labels {
		other, shared := base.Labels[name]
		if _, separates := own[name]; separates {
			incidental = incidental || differs(name, value)
		} else if shared && other == value {
			size++
		}
	}
	if incidental {
		own = maps.Clone(own)
		maps.DeleteFunc(own, differs)
	} else if size == len(own) {
		return own, own
	}
	all = make(measure.Labels, size)
	maps.Copy(all, own)
	for name, value := range candidate.Labels {
		if other, shared := base.Labels[name]; shared && other == value {
			all[name] = value
		}
	}
	return all, own
}
