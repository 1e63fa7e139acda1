package explain

import (
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/measure"
)

// withoutIdleIO drops the rows of pg_stat_io that counted nothing in any run, which are most. One stays if it
// is the first of its run and object to have just those counters, so that sums keep their keys and their origin.
func withoutIdleIO(set *measure.Set) *measure.Set {
	keys, busy := append([]string{process}, metric.StatIO.Keys...), map[string]bool{}
	placeOf := group.Remember(func(labels measure.Labels) ioPlace {
		return ioPlace{label.KeyOf(labels, keys), labels[label.Object], label.Key(label.Without(labels, keys...))}
	})
	counted := group.Remember(hasCounted)
	for i := range set.IO {
		if row := &set.IO[i]; !busy[placeOf(row.Labels).row] && counted(row.Counters) {
			busy[placeOf(row.Labels).row] = true
		}
	}
	type kind struct {
		run, labels, object string
		counters            uint64
	}
	seen, namesOf := map[kind]bool{}, group.Remember(hashOfNames)
	return &measure.Set{Counters: set.Counters, IO: group.Filter(set.IO, func(row measure.IO) bool {
		place := placeOf(row.Labels)
		own := kind{row.Run, place.run, place.object, namesOf(row.Counters)}
		isFirst := !seen[own]
		if isFirst {
			seen[own] = true
		}
		return isFirst || busy[place.row]
	})}
}

// ioPlace has keys for what a row's labels say.
type ioPlace struct{ row, object, run string }

func hashOfNames(counters map[string]float64) (hash uint64) {
	for name := range counters {
		hash += label.HashPair("", name)
	}
	return hash
}

func hasCounted(counters map[string]float64) bool {
	for _, value := range counters {
		if value != 0 {
			return true
		}
	}
	return false
}
