package label_test

import (
	"cmp"
	"maps"
	"strings"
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

func TestALabelIsAddedWithoutChangingTheMapThatOthersShare(t *testing.T) {
	var store label.Store
	first := measure.Labels{"variant": "master"}
	one, other := store.With(first, "case", "q1"), store.With(measure.Labels{"variant": "master"}, "case", "q1")
	if !label.AreOne(one, other) || label.Pairs(one) != "case=q1, variant=master" || len(first) != 1 || store.With(first, "case", "q2")["case"] != "q2" {
		t.Errorf("%v and %v from %v", one, other, first)
	}
}

func TestThePartsOfSetsThatAreEqualAreShared(t *testing.T) {
	var parts label.Parts
	names := []string{"benchmark", "clients", "scale"}
	first := parts.Only(measure.Labels{"variant": "master", "benchmark": "select 1", "clients": "8"}, names)
	if again := parts.Only(measure.Labels{"variant": "patch", "benchmark": "select 1", "clients": "8"}, names); !label.AreOne(first, again) {
		t.Errorf("%v is not shared with %v", again, first)
	}
	for _, other := range []measure.Labels{{"benchmark": "select 1", "clients": "8", "query_name": "q1"}, {"benchmark": "select 1", "clients": "8", "scale": ""}, {"clients": "8"}, {}} {
		if got := parts.Only(label.Merge(other, measure.Labels{"variant": "patch"}), names); got == nil || !maps.Equal(got, other) {
			t.Errorf("%v became %v", other, got)
		}
	}
}

func TestOnlyEqualDraftsShareAMap(t *testing.T) {
	var drafts label.Drafts
	finish := func(name, value string) measure.Labels {
		return drafts.Finish(label.Draft{{Name: name, Value: value}})
	}
	if first := finish("a", "bc"); !label.AreOne(first, finish("a", "bc")) || label.Pairs(finish("ab", "c")) != "ab=c" {
		t.Error("they were told apart wrongly")
	}
}

func TestACommonStartLeavesTheOrderOfNumbersAlone(t *testing.T) {
	names := []string{"a/run", "a/run2", "a/run10", "a/run010x", "a/run19", "a/run100", "a/runs", "ab1"}
	for i, a := range names {
		for j, b := range names {
			if got := label.Compare(a, b); got != cmp.Compare(i, j) {
				t.Errorf("%s against %s: %d", a, b, got)
			}
		}
	}
}

func TestADraftGetsItsKeyWheneverThatIsAskedFor(t *testing.T) {
	var drafts label.Drafts
	draft := label.Draft{{Name: "b", Value: strings.Repeat("x", 200)}, {Name: "a", Value: ""}, {Name: "c", Value: "3"}}
	first := drafts.Finish(draft)
	if keyed := drafts.FinishKeyed(draft); !maps.Equal(first, draft.Labels()) || !label.AreOne(keyed.Labels, first) || keyed.Key != label.Key(first) {
		t.Errorf("got %v, and then %q", first, keyed)
	}
}
