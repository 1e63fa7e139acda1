package label_test

import (
	"maps"
	"testing"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
)

func TestSameAndHashAgreeWithKey(t *testing.T) {
	all := []measure.Labels{nil, {}, {"a": ""}, {"a": "1"}, {"1": "a"}, {"a": "1", "b": "2"}, {"a": "2", "b": "1"}, {"a": "1", label.QueryName: "x"}, {label.QueryName: "y"}}
	var store label.Store
	for _, a := range all {
		for _, b := range all {
			if same := label.Key(a) == label.Key(b); label.Same(a, b) != same || (label.Hash(a) == label.Hash(b)) != same {
				t.Errorf("%v and %v", a, b)
			}
		}
		if kept := store.Share(a); !maps.Equal(kept, a) || len(a) > 0 && !label.AreOne(store.Share(maps.Clone(a)), kept) {
			t.Errorf("%v was stored as %v", a, kept)
		}
	}
}
