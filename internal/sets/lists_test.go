package sets

import (
	"reflect"
	"slices"
	"testing"

	"github.com/pgverdict/pgverdict/measure"
)

// eachList calls visit with every list of the set, whether the table knows it or not.
func eachList(set *measure.Set, visit func(name string, list reflect.Value)) {
	for field, value := range reflect.ValueOf(set).Elem().Fields() {
		if value.Kind() == reflect.Slice {
			visit(field.Name, value)
		}
	}
}

func oneOfEach() *measure.Set {
	set := &measure.Set{}
	eachList(set, func(_ string, list reflect.Value) { list.Set(reflect.MakeSlice(list.Type(), 1, 1)) })
	return set
}

func TestEveryListOfTheModelIsCopied(t *testing.T) {
	if set, own := oneOfEach(), AsRead(oneOfEach()); !reflect.DeepEqual(*set, own) {
		t.Errorf("a list is missing from the table: %+v", own)
	}
}

func TestEveryListWithLabelsIsRelabelledAndFiltered(t *testing.T) {
	relabelled, emptied := oneOfEach(), oneOfEach()
	Visit(relabelled, func(item Item) { *item.Labels = measure.Labels{"seen": "yes"} })
	Keep(emptied, func(Item) bool { return false })
	asRead := []string{"Variants", "Files"}
	eachList(relabelled, func(name string, list reflect.Value) {
		if !slices.Contains(asRead, name) && list.Index(0).FieldByName("Labels").Len() != 1 {
			t.Errorf("%s is not relabelled", name)
		}
	})
	eachList(emptied, func(name string, list reflect.Value) {
		if (list.Len() == 1) != slices.Contains(asRead, name) {
			t.Errorf("%s has %d items left", name, list.Len())
		}
	})
}

func TestIOIsAViewOfTheCounters(t *testing.T) {
	rows := []measure.Counters{
		{View: "pg_stat_io", Labels: measure.Labels{"object": "relation"}, Run: "a", Origin: measure.Origin{Source: "io.csv", Line: 2},
			Values: map[string]float64{"reads": 7, "op_bytes": 8192}, SinceReset: true, WasReset: true,
			Start: new(measure.Instant(5)), Elapsed: new(1000.0), Excluded: Aborted},
		{View: "pg_stat_wal", Values: map[string]float64{"wal_fpi": 3}},
	}
	var set measure.Set
	AddCounters(&set, rows...)
	if len(set.IO) != 1 || *set.IO[0].OpBytes != 8192 || !reflect.DeepEqual(set.IO[0].Counters, map[string]float64{"reads": 7}) {
		t.Errorf("IO is %+v", set.IO)
	}
	if got := Counters(&set); !reflect.DeepEqual(got, rows) {
		t.Errorf("the rows come back as %+v", got)
	}
}
