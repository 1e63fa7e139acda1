package label

import (
	"encoding/binary"
	"hash/maphash"
	"maps"
	"sync"

	"github.com/pgverdict/pgverdict/measure"
)

// Store lets equal sets share one map, which must not change afterwards. The zero value is ready to use.
type Store struct {
	byHash map[uint64]measure.Labels
	// shared has the places of the maps that it has returned.
	shared  map[uintptr]measure.Labels
	changed map[change]measure.Labels
	// given is the latest that was asked about, and kept the answer.
	given, kept measure.Labels
}

type change struct {
	of          uintptr
	name, value string
}

// Share returns the first map that it was given with these labels.
func (s *Store) Share(labels measure.Labels) measure.Labels {
	if s.byHash == nil {
		s.byHash, s.shared, s.changed = map[uint64]measure.Labels{}, map[uintptr]measure.Labels{}, map[change]measure.Labels{}
	} else if AreOne(labels, s.given) {
		return s.kept
	}
	if s.given, s.kept = labels, s.shared[Place(labels)]; s.kept != nil {
		return s.kept
	}
	hash := Hash(labels)
	if s.kept = s.byHash[hash]; s.kept == nil || !maps.Equal(s.kept, labels) {
		s.byHash[hash], s.shared[Place(labels)], s.kept = labels, labels, labels
	}
	return s.kept
}

// With returns the labels with one more, or with another value for it.
func (s *Store) With(labels measure.Labels, name, value string) measure.Labels {
	labels = s.Share(labels)
	c := change{Place(labels), name, value}
	if s.changed[c] == nil {
		s.changed[c] = s.Share(Merge(labels, measure.Labels{name: value}))
	}
	return s.changed[c]
}

// Draft is a set of labels that is being read, and needs no map of its own.
type Draft []Pair

// Pair is one label.
type Pair struct{ Name, Value string }

// Set adds a label, or gives it another value.
func (d *Draft) Set(name, value string) {
	for i := range *d {
		if (*d)[i].Name == name {
			(*d)[i].Value = value
			return
		}
	}
	*d = append(*d, Pair{name, value})
}

// Get returns "" for a label that is absent.
func (d Draft) Get(name string) string {
	for _, pair := range d {
		if pair.Name == name {
			return pair.Value
		}
	}
	return ""
}

// Labels returns a new map.
func (d Draft) Labels() measure.Labels {
	labels := make(measure.Labels, len(d))
	for _, pair := range d {
		labels[pair.Name] = pair.Value
	}
	return labels
}

// Drafts gives one map to the drafts that were written alike, on any core. The zero value is ready to use.
type Drafts struct {
	// shards keep the cores from waiting for each other.
	shards [16]struct {
		sync.Mutex
		made map[string]Keyed
	}
}

// Keyed is a map that must not be changed, and its Key.
type Keyed struct {
	Labels measure.Labels
	Key    string
}

// Finish shares none if its receiver is nil.
func (all *Drafts) Finish(d Draft) measure.Labels { return all.finish(d, false).Labels }

// FinishKeyed also works out the Key, once for each map.
func (all *Drafts) FinishKeyed(d Draft) Keyed { return all.finish(d, true) }

func (all *Drafts) finish(d Draft, keyed bool) Keyed {
	if all == nil {
		all = &Drafts{}
	}
	written, ends := make([]byte, 0, 256), make([]int, 0, 16)
	for _, pair := range d {
		written = append(binary.AppendUvarint(written, uint64(len(pair.Name))), pair.Name...)
		written = append(binary.AppendUvarint(written, uint64(len(pair.Value))), pair.Value...)
		ends = append(ends, len(written))
	}
	shard := &all.shards[maphash.Bytes(seed, written)>>60]
	shard.Lock()
	defer shard.Unlock()
	made, known := shard.made[string(written)]
	if known && (made.Key != "" || !keyed) {
		return made
	}
	text := string(written)
	if !known {
		made.Labels = make(measure.Labels, len(d))
		for i, pair := range d {
			made.Labels[pair.Name] = text[ends[i]-len(pair.Value) : ends[i]] // the draft's own would hold on to the file's text
		}
	}
	if keyed {
		made.Key = Key(made.Labels)
	}
	if shard.made == nil {
		shard.made = map[string]Keyed{}
	}
	shard.made[text] = made
	return made
}
