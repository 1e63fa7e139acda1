package label

import (
	"hash/maphash"
	"math/bits"
	"reflect"

	"github.com/pgverdict/pgverdict/measure"
)

// Place is equal for items that share one map of labels, for as long as that is in use.
func Place(labels measure.Labels) uintptr { return reflect.ValueOf(labels).Pointer() }

// AreOne reports whether two items share one map.
func AreOne(a, b measure.Labels) bool { return Place(a) == Place(b) }

// Same reports whether two sets have the same Key, without making it.
func Same(a, b measure.Labels) bool {
	if AreOne(a, b) {
		return true
	}
	for name, value := range a {
		if other, present := b[name]; name != QueryName && (!present || other != value) {
			return false
		}
	}
	return keyed(a) == keyed(b)
}

func keyed(labels measure.Labels) int {
	if _, named := labels[QueryName]; named {
		return len(labels) - 1
	}
	return len(labels)
}

var seed = maphash.MakeSeed()

// Hash is equal for sets that are the Same. It differs from one call of the program to the next.
func Hash(labels measure.Labels) (hash uint64) {
	for name, value := range labels {
		if name != QueryName {
			hash += HashPair(name, value)
		}
	}
	return hash
}

// HashPair is the part of Hash that one label makes.
func HashPair(name, value string) uint64 {
	return (bits.RotateLeft64(maphash.String(seed, name), 32) | 1) * maphash.String(seed, value) // turned, so that a=b differs from b=a
}
