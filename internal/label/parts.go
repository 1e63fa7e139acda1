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
	return p.share(labels, func(name string) bool { return isAmong(name, names) })
}

// Without is like Only for all labels but one.
func (p *Parts) Without(labels measure.Labels, dropped string) measure.Labels {
	return p.share(labels, func(name string) bool { return name != dropped })
}

func (p *Parts) share(labels measure.Labels, keeps func(name string) bool) measure.Labels {
	part := make(Draft, 0, 16)
	for name, value := range labels {
		if keeps(name) {
			part = append(part, Pair{name, value})
		}
	}
	if len(part) == len(labels) && labels != nil {
		return labels
	}
	var hash uint64
	for _, pair := range part {
		hash += HashPair(pair.Name, pair.Value)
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
