package block_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// randomSample has one of so many dates.
func randomSample(random *rand.Rand, dates int) (s block.Sample) {
	s.Metric, s.Silent = []string{"time", "tps", "reads"}[random.IntN(3)], random.IntN(9) == 0
	s.Value, s.Line, s.When = random.Float64(), random.IntN(1e7), fmt.Sprint(random.IntN(dates))
	if random.IntN(3) > 0 {
		s.Labels = measure.Labels{"query": fmt.Sprint(random.IntN(5))}
	}
	if random.IntN(4) == 0 {
		s.Text, s.Bounds = fmt.Sprint(s.Value), &measure.Bounds{}
	}
	return s
}

func TestSamplesBehaveAsASliceAtAnyLength(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, length := range []int{1, 5, 31, 32, 33, 300, 30_000} {
		var list block.Samples
		var want []block.Sample
		check := func(step string) {
			t.Helper()
			if !reflect.DeepEqual(list.List(), want) || !reflect.DeepEqual(slices.Collect(list.All), want) || list.ValueAt(0) != want[0].Value {
				t.Fatalf("%d samples differ after %s", length, step)
			}
		}
		for range length {
			want = append(want, randomSample(random, length))
			list.Add(want[len(want)-1])
		}
		check("Add")

		for range length {
			at := random.IntN(length)
			want[at] = randomSample(random, length)
			list.Set(at, want[at])
		}
		want[0].Labels = measure.Labels{"query": "first"}
		list.Relabel(0, want[0].Labels)
		check("Set")

		part, extra := list.Slice(length/3, length/2), randomSample(random, 1)
		extra.Text = "1.5"
		if part.Add(extra); !reflect.DeepEqual(part.List(), slices.Concat(want[length/3:length/2], []block.Sample{extra})) {
			t.Fatalf("a part of %d samples differs", length)
		}
		check("adding to a part")

		list.Shrink()
		quieten := func(s *block.Sample) { s.Text, s.Silent = "", false }
		list.Update(quieten)
		for i := range want {
			quieten(&want[i])
		}
		check("Update")
		if list.Any(func(t block.Traits) bool { return t.Silent }) || !list.Any(func(t block.Traits) bool { return t.Metric == want[length-1].Metric }) {
			t.Errorf("Any goes by other traits than those of the %d samples", length)
		}
	}
}
