package sets

import (
	"maps"

	"github.com/pgverdict/pgverdict/measure"
)

// Unshare gives each item maps of its own, so that a change to one reaches no other.
func Unshare(set *measure.Set) {
	Visit(set, func(item Item) { *item.Labels = maps.Clone(*item.Labels) })
	for i := range set.IO {
		set.IO[i].Counters = maps.Clone(set.IO[i].Counters)
	}
	for i := range set.Counters {
		set.Counters[i].Values = maps.Clone(set.Counters[i].Values)
	}
	for at, file := range set.Files {
		set.Files[at].Labels = maps.Clone(file.Labels)
		for i := range file.Blocks {
			file.Blocks[i].Labels = maps.Clone(file.Blocks[i].Labels)
		}
	}
}
