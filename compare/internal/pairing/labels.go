package pairing

import (
	"cmp"
	"maps"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
)

// LabelsOf returns all labels that two paired series share, and those of them that tell their case from others.
func LabelsOf(base, candidate measure.Series, separating []string, parts *label.Parts) (all, own measure.Labels) {
	own = parts.Only(candidate.Labels, separating)
	for name, value := range own {
		if cmp.Or(base.Labels[name], value) != value { // an incidental label, in which the two differ, names neither
			own = maps.Clone(own)
			delete(own, name)
		}
	}
	if parts != nil && !shareMoreThan(own, base.Labels, candidate.Labels) {
		return own, own
	}
	all = label.Shared(base.Labels, candidate.Labels)
	maps.Copy(all, own)
	return all, own
}

func shareMoreThan(own, base, candidate measure.Labels) bool {
	for name, value := range base {
		if _, isOwn := own[name]; !isOwn {
			if other, present := candidate[name]; present && other == value {
				return true
			}
		}
	}
	return false
}
