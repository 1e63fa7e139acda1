package hist

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pgverdict/pgverdict/measure"
)

func eachSeed(t *testing.T, property func(*rand.Rand) error) {
	t.Helper()
	for seed := range uint64(300) {
		if err := property(rand.New(rand.NewPCG(seed, 1))); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

// latencies draws a fast hump and a slow one, sorted.
func latencies(r *rand.Rand) []float64 {
	events, slow, sigma := make([]float64, 1+r.IntN(1500)), r.Float64()/2, 0.2+r.Float64()
	for i := range events {
		events[i] = 0.01 * math.Exp(sigma*r.NormFloat64())
		if r.Float64() < slow {
			events[i] *= 60
		}
	}
	slices.Sort(events)
	return events
}

// binned counts events on random edges. The last bucket is open, and empty ones may be left out.
func binned(r *rand.Rand, events []float64) []measure.Bucket {
	edges, factor := []float64{0, 0.001 * float64(1+r.IntN(8))}, []float64{1.5, 2, 2, 4, 10}[r.IntN(5)]
	for range 3 + r.IntN(12) {
		edges = append(edges, edges[len(edges)-1]*factor)
	}
	edges = append(edges, math.Inf(1))
	var buckets []measure.Bucket
	sparse := r.IntN(2) == 0
	for i, high := range edges[1:] {
		b := bounds(edges[i], high)
		if count := within(events, b); count > 0 || !sparse {
			buckets = append(buckets, measure.Bucket{Bounds: b, Count: count})
		}
	}
	return buckets
}

func within(sorted []float64, b measure.Bounds) int64 {
	from, _ := slices.BinarySearch(sorted, b.Low)
	to, _ := slices.BinarySearch(sorted, upper(b))
	return int64(to - from)
}

// holdsExactly requires every event to be counted once, in the bucket where it lies.
func holdsExactly(buckets []measure.Bucket, sorted []float64) error {
	for _, bucket := range buckets {
		if want := within(sorted, bucket.Bounds); bucket.Count != want {
			return fmt.Errorf("[%v, %v) has %d events, want %d", bucket.Low, upper(bucket.Bounds), bucket.Count, want)
		}
	}
	if Total(buckets) != int64(len(sorted)) {
		return fmt.Errorf("%d events, want %d", Total(buckets), len(sorted))
	}
	return nil
}

func both(a, b []float64) []float64 { return slices.Sorted(slices.Values(slices.Concat(a, b))) }

func TestMergingKeepsEveryEvent(t *testing.T) {
	eachSeed(t, func(r *rand.Rand) error {
		a, b := latencies(r), latencies(r)
		return holdsExactly(Contiguous(Merge(binned(r, a), binned(r, b))), both(a, b))
	})
}

func TestAligningKeepsEveryEventAndGivesEqualEdges(t *testing.T) {
	eachSeed(t, func(r *rand.Rand) error {
		a, b := latencies(r), latencies(r)
		aligned := Align(binned(r, a), binned(r, b))
		if !slices.EqualFunc(aligned[0], aligned[1], func(x, y measure.Bucket) bool { return x.Low == y.Low && upper(x.Bounds) == upper(y.Bounds) }) {
			return fmt.Errorf("the edges differ: %v", aligned)
		}
		if err := holdsExactly(aligned[0], a); err != nil {
			return err
		}
		return holdsExactly(aligned[1], b)
	})
}

func TestSubtractingLeavesTheLaterEventsAndNoticesAFall(t *testing.T) {
	eachSeed(t, func(r *rand.Rand) error {
		early, late := latencies(r), latencies(r)
		before, after := binned(r, early), binned(r, both(early, late))
		difference, rose := Subtract(after, before)
		if _, backwards := Subtract(before, after); !rose || backwards {
			return fmt.Errorf("subtracted forwards: %v, backwards: %v", rose, backwards)
		}
		return holdsExactly(difference, late)
	})
}

func TestTheTruePercentilesAndMeanLieWithinTheirBounds(t *testing.T) {
	eachSeed(t, func(r *rand.Rand) error {
		events := latencies(r)
		d := measure.Distribution{Buckets: binned(r, events)}
		Describe(&d, DefaultPercentiles())
		for _, percent := range DefaultPercentiles() {
			truth := events[(int(math.Round(10*percent))*len(events)+999)/1000-1]
			p := d.Percentiles[Name(percent)]
			if truth < p.Low || truth >= upper(p.Bounds) {
				return fmt.Errorf("p%v is %v, outside [%v, %v)", percent, truth, p.Low, upper(p.Bounds))
			}
			if (p.Value == nil) != (p.High == nil) || p.Value != nil && !(*p.Value >= p.Low && *p.Value <= *p.High) {
				return fmt.Errorf("the estimate of p%v does not fit [%v, %v)", percent, p.Low, upper(p.Bounds))
			}
		}
		mean := 0.0
		for _, event := range events {
			mean += event / float64(len(events))
		}
		if mean < d.MeanBounds.Low || mean > upper(*d.MeanBounds) {
			return fmt.Errorf("the mean %v is outside its bounds", mean)
		}
		share := float64(within(events, measure.Bounds{Low: 1})) / float64(len(events))
		if low, high := ShareAbove(d.Buckets, 1); share < low || share > high {
			return fmt.Errorf("%v of the events took 1 ms or more, outside [%v, %v]", share, low, high)
		}
		return nil
	})
}

func TestOneDistributionBinnedTwoWaysShowsNoGap(t *testing.T) {
	eachSeed(t, func(r *rand.Rand) error {
		events := latencies(r)
		if edge, gap := LargestGap(binned(r, events), binned(r, events)); gap != 0 {
			return fmt.Errorf("a gap of %v at %v", gap, edge)
		}
		return nil
	})
}

func TestARealGapShowsWithoutSharedEdges(t *testing.T) {
	fast := []measure.Bucket{{Bounds: bounds(1, 2), Count: 90}, {Bounds: bounds(2, 4), Count: 10}}
	slow := []measure.Bucket{{Bounds: bounds(0.5, 3), Count: 50}, {Bounds: bounds(3, 9), Count: 50}}
	_, rise := LargestGap(fast, slow)
	_, fall := LargestGap(slow, fast)
	if math.Abs(rise-0.4) > 1e-9 || fall != -rise {
		t.Errorf("the gaps are %v and %v, want 0.4 and -0.4", rise, fall)
	}
}
