package label

import (
	"sync"

	"github.com/pgverdict/pgverdict/measure"
)

// Parts lets equal parts of sets share one map, on any core. None may change afterwards. The zero value is ready to use.
type Parts struct {
	// shards keep the cores from waiting for each other.
	shards [16]struct {
		sync.Mutex
		byHash map[uint64]measure.Labels
	}
}

// Only returns the labels that have one of the names, in a shared map. That may be the one given. A nil receiver makes a new one.
func (p *Parts) Only(labels measure.Labels, names []string) measure.Labels {
	if p == nil {
		return Only(labels, names...)
	}
	var hash uint64
	part := make(Draft, 0, 16)
	for name, value := range labels {
		if isAmong(name, names) {
			part, hash = append(part, Pair{name, value}), hash+HashPair(name, value)
		}
	}
	if len(part) == len(labels) && labels != nil {
		return labels
	}
	shard := &p.shards[hash>>60]
	shard.Lock()
	defer shard.Unlock()
	if shard.byHash == nil {
		shard.byHash = map[uint64]measure.Labels{}
	}
	known := shard.byHash[hash]
	if known == nil || !part.equals(known) {
		known = part.Labels()
		shard.byHash[hash] = known
	}
	return known
}

func (d Draft) equals(labels measure.Labels) bool {
	for _, pair := range d {
		if value, present := labels[pair.Name]; !present || value != pair.Value {
			return false
		}
	}
	return len(d) == len(labels)
}
