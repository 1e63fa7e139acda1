package label

import (
	"maps"
	"strings"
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
type Draft []struct{ name, value string }

// Set adds a label, or gives it another value.
func (d *Draft) Set(name, value string) {
	for i := range *d {
		if (*d)[i].name == name {
			(*d)[i].value = value
			return
		}
	}
	*d = append(*d, struct{ name, value string }{name, value})
}

// Get returns "" for a label that is absent.
func (d Draft) Get(name string) string {
	for _, pair := range d {
		if pair.name == name {
			return pair.value
		}
	}
	return ""
}

// Drafts gives one map to the drafts that were written alike, on any core. The zero value is ready to use.
type Drafts struct {
	mutex sync.Mutex
	made  map[string]measure.Labels
}

// Finish returns a map that must not be changed. With a nil receiver it shares none.
func (all *Drafts) Finish(d Draft) measure.Labels {
	if all == nil {
		all = &Drafts{}
	}
	key := make([]byte, 0, 256)
	for _, pair := range d {
		key = append(append(append(append(key, pair.name...), '\n'), pair.value...), '\n') // no line holds one
	}
	all.mutex.Lock()
	defer all.mutex.Unlock()
	labels := all.made[string(key)]
	if labels == nil {
		labels = make(measure.Labels, len(d))
		for _, pair := range d {
			labels[pair.name] = strings.Clone(pair.value) // or it would hold on to the file's text
		}
		if all.made == nil {
			all.made = map[string]measure.Labels{}
		}
		all.made[string(key)] = labels
	}
	return labels
}
