package explain

import (
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/measure"
)

// withoutIdleIO drops the rows of pg_stat_io that counted nothing in any run, which are most. One stays if it
// is the first of its run and object to have some counter, so that sums keep their keys and their origin.
func withoutIdleIO(set *measure.Set) *measure.Set {
	keys, busy := append([]string{process}, metric.StatIO.Keys...), map[string]bool{}
	placeOf := group.Remember(func(labels measure.Labels) ioPlace {
		return ioPlace{label.KeyOf(labels, keys), labels[label.Object], label.Key(label.Without(labels, keys...))}
	})
	counted := group.Remember(hasCounted)
	for i := range set.IO {
		if row := &set.IO[i]; counted(row.Counters) {
			busy[placeOf(row.Labels).row] = true
		}
	}
	known, namesOf := map[[3]string]uint64{}, group.Remember(counterBits())
	return &measure.Set{Counters: set.Counters, IO: group.Filter(set.IO, func(row measure.IO) bool {
		place, names := placeOf(row.Labels), namesOf(row.Counters)
		key := [3]string{row.Run, place.run, place.object}
		had, seen := known[key]
		if !seen || names&^had != 0 {
			known[key] = had | names
			return true
		}
		return busy[place.row]
	})}
}

// ioPlace has keys for what a row's labels say.
type ioPlace struct{ row, object, run string }

// counterBits returns a function that sets a bit for each counter that a row has. The view has far fewer than 64.
func counterBits() func(map[string]float64) uint64 {
	bits := map[string]uint64{}
	return func(counters map[string]float64) (all uint64) {
		for name := range counters {
			if bits[name] == 0 {
				next := len(bits) % 64
				bits[name] = 1 << next
			}
			all |= bits[name]
		}
		return all
	}
}

func hasCounted(counters map[string]float64) bool {
	for _, value := range counters {
		if value != 0 {
			return true
		}
	}
	return false
}
